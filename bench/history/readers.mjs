// Sixteen readers of one PostgreSQL store, first alone and then while a writer uploads new commits to the same repository.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { openWorkspace } from "../../dist/index.js";
import { run } from "../support/measure.mjs";
import { percentile } from "../support/cpu.mjs";
import { generateQueries } from "./generate.mjs";

const READERS = 16;
const NEW_COMMITS = 3000;
const ALONE_MS = 8000;

/** Each reader is a workspace of its own, with its own connections, in this process. */
export async function readersBesideWriter({ command, options: { cwd, env } }, scratch) {
  const ahead = cloneAhead(cwd, join(scratch, "ahead"), env);
  const readers = Array.from({ length: READERS }, () =>
    openWorkspace(cwd, { store: "postgres", env, stateDir: join(scratch, "state") }),
  );
  const queries = generateQueries(20_000, 11);
  const readDuring = async (phase, other) => {
    const answers = [];
    let isOver = false;
    const read = async (reader) => {
      while (!isOver) {
        const start = performance.now();
        const { gaps } = await reader.searchHistory({ query: queries.pop() });
        answers.push({ ms: performance.now() - start, hasGap: gaps.length > 0 });
      }
    };
    const start = performance.now();
    const [uploaded] = await Promise.all([other.finally(() => (isOver = true)), ...readers.map(read)]);
    const seconds = (performance.now() - start) / 1000;
    const at = (share) =>
      percentile(
        answers.map(({ ms }) => ms),
        share,
      );
    const withGaps = answers.filter(({ hasGap }) => hasGap).length;
    return {
      phase,
      readers: READERS,
      seconds,
      answers: answers.length,
      withGaps,
      p50Ms: at(0.5),
      p95Ms: at(0.95),
      uploaded,
    };
  };
  try {
    for (const reader of readers) await reader.searchHistory({ query: queries.pop() });
    const alone = await readDuring("alone", new Promise((resolve) => setTimeout(resolve, ALONE_MS)));
    const upload = run(command("index", "--json"), { cwd: ahead, env });
    return [
      alone,
      await readDuring(
        "beside a writer",
        upload.then(({ text }) => JSON.parse(text).history.added),
      ),
    ];
  } finally {
    await Promise.all(readers.map((reader) => reader.close()));
  }
}

function cloneAhead(source, dir, env) {
  execFileSync("git", ["clone", "--quiet", "--shared", source, dir], { env });
  const commits = generateQueries(NEW_COMMITS, 13).map((text, i) => {
    const data = `data ${text.length}\n${text}\n`;
    const header = `commit refs/heads/main\ncommitter A <a@example.com> ${1_600_000_000 + i} +0000\n`;
    return `${header}${data}${i === 0 ? "from refs/heads/main^0\n" : ""}M 644 inline new.js\n${data}`;
  });
  execFileSync("git", ["fast-import", "--quiet"], { cwd: dir, env, input: commits.join("") });
  return dir;
}
