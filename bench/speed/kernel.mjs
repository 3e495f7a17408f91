// The Linux tree as a workload.
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { WHEREFORE } from "./contenders.mjs";
import { envIn, median, withServer } from "../support/measure.mjs";

const QUESTIONS = [
  "how does the scheduler pick the next task",
  "tcp retransmission timeout backoff",
  "where is a page fault handled on x86",
  "ext4 journal commit",
  "how is an rcu grace period detected",
  "usb hub port reset",
  "oom killer choose a victim process",
  "futex wake waiters",
  "parse the kernel command line",
  "nvme submission queue doorbell",
  "copy_process",
  "bpf verifier register bounds",
  "slab allocator free object to the per cpu list",
  "how does epoll wait for events",
  "load a module and resolve its symbols",
];

/** The tree named on the command line. */
export function kernelTree(script) {
  const dir = process.argv[2] && resolve(process.argv[2]);
  const problem =
    !dir || !existsSync(join(dir, "Kconfig"))
      ? `Usage: node bench/${script} LINUX_TREE (such as Debian's linux-source-6.1, unpacked)`
      : existsSync(join(dir, ".gitignore")) &&
        /^\/\*$/m.test(readFileSync(join(dir, ".gitignore"), "utf8")) &&
        "Debian's .gitignore ignores the whole tree: remove its line `/*` first.";
  if (!problem) return dir;
  console.error(problem);
  process.exit(2);
}

/** One server on an empty cache: its first answer, then a new question for every call. `between` runs after each. */
export function askServer(dir, home, { flags = [], between = async () => {} } = {}) {
  const command = [...WHEREFORE.server, "--format", "json", "--state-dir", join(home, "state"), ...flags];
  return withServer(command, { cwd: dir, env: envIn(home) }, async ({ ask, peakMb }) => {
    const put = async (name, query) => {
      const { ms, text } = await ask({ name, arguments: WHEREFORE.tools[name](query) });
      return { ms, isPartial: JSON.parse(text).gaps.some(({ kind }) => kind === "indexUnfinished") };
    };
    const start = performance.now();
    const first = await put("select_context", QUESTIONS[0]);
    for (let answer = first; answer.isPartial; ) answer = await put("search_code", QUESTIONS[0]);
    const completeMs = performance.now() - start;
    const warm = { search_code: [], select_context: [] };
    for (const [i, question] of QUESTIONS.slice(1).entries()) {
      const tool = i % 2 ? "search_code" : "select_context";
      warm[tool].push((await put(tool, question)).ms);
      await between();
    }
    return {
      first,
      completeMs,
      searchMs: median(warm.search_code),
      selectMs: median(warm.select_context),
      peakMb: peakMb(),
    };
  });
}
