// node bench/random-lines.mjs [--seed WORD] [--lines N] REPO...
// Traces a seeded sample of ordinary source lines and prints every reason claimed, for a reader to judge. Labelled
// cases are chosen to be interesting, so they cannot show how often a plain line gets a reason that is not its own.
import { basename, resolve } from "node:path";
import { parseArgs } from "node:util";
import { openWorkspace } from "../dist/index.js";
import { envIn, printTable, saveResults, withScratch } from "./speed/measure.mjs";
import { sampleLines } from "./speed/sample-lines.mjs";

const { values, positionals: dirs } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: "string", default: "1" }, lines: { type: "string", default: "200" } },
});
if (dirs.length === 0) {
  console.error("Usage: node bench/random-lines.mjs [--seed WORD] [--lines N] REPO...");
  process.exit(2);
}

const rows = [];
const claims = [];
for (const dir of dirs) {
  const repo = basename(resolve(dir));
  const row = { repo, recovered: 0, partial: 0, not_recoverable: 0 };
  await withScratch(async (scratch) => {
    const workspace = openWorkspace(dir, { offline: true, env: envIn(scratch), stateDir: scratch });
    for (const { file, line, code } of sampleLines(dir, values.seed, Math.ceil(Number(values.lines) / dirs.length))) {
      const { status, confidence, reasons } = await workspace.traceLine({ file, line });
      row[status]++;
      if (status !== "recovered") continue;
      const [{ kind, commit, quote }] = reasons;
      claims.push({ repo, place: `${file}:${line}`, kind, commit, confidence });
      console.log(`${repo} ${file}:${line}  ${code}\n    ${kind}, ${confidence}: ${quote.replace(/\s+/g, " ")}\n`);
    }
    await workspace.close();
  });
  rows.push(row);
}
printTable(rows);
saveResults("random-lines", { seed: values.seed, repos: rows, claims });
