// Each limit, passed under a small heap. A command must refuse or name a gap, and the hook must exit 0 in silence.
import { closeSync, linkSync, mkdirSync, openSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { git } from "../support/git.mjs";
import { EXECUTABLE, envIn, run, timed } from "../support/measure.mjs";
import { FAILURES, withForge } from "./forge.mjs";
import { LINE_IN_A_PULL, makeProject } from "./project.mjs";

export const HEAP_CAP_MB = 256;
const SILENCE = /^$/;

export function limits(scratch, problems) {
  let forgeFailure;
  return withForge(
    () => forgeFailure,
    async (forge) => {
      const env = { ...envIn(scratch), ...forge.env };
      const linked = makeProject(scratch, env, forge).addWorktree("linked").dir;
      const [large, crowded] = [largeFileIn(join(scratch, "large"), env), manyFilesIn(join(scratch, "crowded"))];
      const manyTerms = Array.from({ length: 33 }, (_, i) => `term${i}`).join("|");
      const hookOn = (file_path, content) => ({
        args: ["hook", "claude"],
        input: JSON.stringify({ tool_input: { file_path, content } }),
      });
      const why = (failure) => ({ args: ["why", LINE_IN_A_PULL], failure });
      const cases = [
        ["budget of 100,001", large, { args: ["context", "backoff", "--budget", "100001"] }, /from 300 to 100000/],
        ["query over 64 KiB", large, { args: ["context", "x ".repeat(33_000)] }, /over 64 KiB/],
        ["33 terms", large, { args: ["context", "backoff", "--terms", manyTerms] }, /at most 32/],
        ["41 turns", large, { args: ["investigate", "a.js:1", "--max-turns", "41"] }, /from 1 to 40/],
        ["600 MB file, searched", large, { args: ["search", "backoff"] }, /skippedFile \(huge\.js is over 2 MiB/],
        ["600 MB file, read by range", large, { args: ["read", "huge.js:6000000"] }, /^6000000 backoff/m],
        ["600 MB file, given to the hook", large, hookOn("huge.js"), SILENCE],
        ["hook event of 200 MB", large, hookOn("a.js", "x".repeat(2e8)), SILENCE],
        ["501,000 files", crowded, { args: ["search", "backoff"] }, /500,?000/],
        ["501,000 files, given to the hook", crowded, hookOn("0/0"), SILENCE],
        ["time limit of 0.05 s", crowded, { args: ["search", "x", "--timeout", "0.05"] }, /timeout|indexUnfinished/],
        ["a forge that hangs, from a worktree", linked, why(FAILURES.hang), /GitHub did not answer in time/],
        ["a forge's rate limit, from a worktree", linked, why(FAILURES.rateLimit), /rate limit was reached/],
      ];
      const rows = [];
      for (const [limit, cwd, { args, input, failure }, expected] of cases) {
        forgeFailure = failure;
        const command = [process.execPath, `--max-old-space-size=${HEAP_CAP_MB}`, EXECUTABLE, ...args];
        const { ms, value: said } = await timed(() =>
          run(command, { cwd, env, input }).then(
            ({ text }) => text,
            ({ message }) => message,
          ),
        );
        const isClear = expected.test(said) && !/exited with (?!2:)/.test(said);
        if (!isClear) problems.push(`${limit}: ${said}`);
        rows.push({ limit, isClear, seconds: ms / 1000 });
      }
      return rows;
    },
  );
}

/** A repository whose file grew to 600 MB after it was committed. */
function largeFileIn(dir, env) {
  mkdirSync(dir);
  for (const name of ["a.js", "huge.js"]) writeFileSync(join(dir, name), "const backoff = 1;\n");
  for (const args of [["init"], ["add", "."], ["commit", "--message", "Add the backoff"]]) git(dir, args, { env });
  const huge = openSync(join(dir, "huge.js"), "w");
  for (let i = 0; i < 600; i++) writeSync(huge, `backoff ${"x".repeat(91)}\n`.repeat(10_000));
  closeSync(huge);
  return dir;
}

function manyFilesIn(dir) {
  for (let n = 0; n <= 500; n++) {
    const folder = join(dir, `${n}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "0"), "x");
    for (let i = 1; i < 1000; i++) linkSync(join(folder, "0"), join(folder, `${i}`));
  }
  return dir;
}
