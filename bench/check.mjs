// node bench/check.mjs REPO...
// Measures check_change on reversed fixes, on ordinary commits and against trace_line's time. Writes bench/results/check.json.
// The findings on ordinary commits go to stderr, to be read.
import { execFileSync } from "node:child_process";
import { basename, join, resolve } from "node:path";
import { openWorkspace } from "../dist/index.js";
import { gitIn, ordinaryCommits, reversedFixes } from "./check/samples.mjs";
import { EXECUTABLE, envIn, median, printTable, run, saveResults, timed, withScratch } from "./speed/measure.mjs";
import { sampleLines } from "./speed/sample-lines.mjs";

/** Shared among the repositories. One with too few fixes leaves its share to those after it. */
const TOTAL = { fixes: 120, ordinary: 200 };
const LARGE_DIFF = { count: 3, leastLines: 400, mostLines: 600 };
const TRACED_LINES = 5;

const dirs = process.argv.slice(2).map((dir) => resolve(dir));
if (dirs.length === 0) {
  console.error("Usage: node bench/check.mjs REPO...");
  process.exit(2);
}
const repos = [];
const sum = (field) => repos.reduce((total, { counts }) => total + counts[field], 0);
for (const [at, dir] of dirs.entries()) {
  const share = (field) => Math.ceil((TOTAL[field] - sum(field)) / (dirs.length - at));
  repos.push(await withScratch((scratch) => measure(dir, scratch, share("fixes"), share("ordinary"))));
  console.error(JSON.stringify(repos.at(-1)));
}
const ratio = (check, trace) => median(repos.map(({ times }) => times[check] / times[trace]).filter(Number.isFinite));
const measures = [
  { measure: "reversed fixes cited", value: sum("cited") / sum("fixes"), of: sum("fixes"), target: "0.8 or more" },
  {
    measure: "ordinary commits with a finding",
    value: sum("flagged") / sum("ordinary"),
    of: sum("ordinary"),
    target: "0.15 or less",
  },
  {
    measure: "500-line diff / trace_line, from the CLI",
    value: ratio("checkCliMs", "traceCliMs"),
    target: "10 or less",
  },
  {
    measure: "500-line diff / trace_line, in a running process",
    value: ratio("checkMs", "traceMs"),
    target: "10 or less",
  },
];
printTable(repos.map(({ repo, counts, times }) => ({ repo, ...counts, ...times })));
printTable(measures);
saveResults("check", { measures, repos });

async function measure(source, scratch, fixCount, ordinaryCount) {
  const cwd = join(scratch, "repo");
  execFileSync("git", ["clone", "--quiet", "--shared", source, cwd]);
  const [git, env] = [gitIn(cwd), envIn(scratch)];
  const workspace = openWorkspace(cwd, { offline: true, env });
  const check = ({ range }) => workspace.checkChange({ range, budgetTokens: 20_000 });
  const [fixes, ordinary] = [reversedFixes(git, fixCount), ordinaryCommits(git, ordinaryCount)];
  const missed = [];
  const flagged = [];
  for (const fix of fixes) {
    const reasons = (await check(fix)).findings.flatMap((finding) => finding.reasons);
    if (!reasons.some(({ kind, commit }) => kind !== "comment" && commit === fix.id)) missed.push(fix.id);
  }
  for (const commit of ordinary) {
    const { findings, text } = await check(commit);
    if (findings.length === 0) continue;
    flagged.push(commit.id);
    console.error(`${commit.id.slice(0, 8)} ${commit.subject}\n${text}\n`);
  }

  // Older than the commits above, so that nothing of them is in memory.
  const large = ordinaryCommits(git, LARGE_DIFF.count, { ...LARGE_DIFF, after: ordinary.at(-1)?.id });
  const lines = sampleLines(cwd, "check", TRACED_LINES);
  const cli = (...args) => run([process.execPath, EXECUTABLE, "--offline", ...args], { cwd, env });
  const medianMs = async (items, work) => {
    const samples = [];
    for (const item of items) samples.push((await timed(() => work(item))).ms);
    return median(samples);
  };
  const times = {
    traceMs: await medianMs(lines, ({ file, line }) => workspace.traceLine({ file, line })),
    checkMs: await medianMs(large, check),
    traceCliMs: await medianMs(lines.slice(0, LARGE_DIFF.count), ({ file, line }) => cli("why", `${file}:${line}`)),
    checkCliMs: await medianMs(large, ({ range }) => cli("check", range)),
  };
  await workspace.close();
  const counts = {
    fixes: fixes.length,
    cited: fixes.length - missed.length,
    ordinary: ordinary.length,
    flagged: flagged.length,
  };
  return { repo: basename(source), counts, times, missed, flagged };
}
