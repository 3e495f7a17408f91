// node bench/check.mjs [--keep] REPO...
// Measures check_change on reversed fixes, refactorings and ordinary commits, and writes bench/results/check.json.
// With --keep, the other repositories' saved results stay, and all are scored again by the labels.
// A finding on an ordinary commit that bench/check/labels.json does not judge yet goes to stderr, to be read.
import { readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { openWorkspace } from "../dist/index.js";
import { gitIn, ordinaryCommits, refactorings, reversedFixes } from "./check/samples.mjs";
import { sharedClone } from "./support/git.mjs";
import { envIn, exitWithUsage, printTable, saveResults, withScratch } from "./support/measure.mjs";

const readJson = (path) => JSON.parse(readFileSync(new URL(path, import.meta.url), "utf8"));
const EACH_REPOSITORY = { fixes: 15, refactorings: 20, ordinary: 60 };
/** By "COMMIT FIX", in short ids: whether a reviewer would want that finding. Model-labelled, from both diffs. */
const LABELS = readJson("check/labels.json");

const { values, positionals } = parseArgs({ options: { keep: { type: "boolean" } }, allowPositionals: true });
const dirs = positionals.map((dir) => resolve(dir));
if (dirs.length === 0 && !values.keep) exitWithUsage("node bench/check.mjs [--keep] REPO...");
const saved = values.keep ? readJson("results/check.json").repos : [];
const repos = saved.filter(({ repo }) => !dirs.some((dir) => basename(dir) === repo));
for (const dir of dirs) {
  repos.push(await withScratch((scratch) => measure(dir, scratch)));
  console.error(JSON.stringify(repos.at(-1)));
}
const all = (field) => repos.flatMap((repo) => repo[field]);
const sum = (field) => all(field).reduce((total, count) => total + count, 0);
const row = (name, count, of, target) => ({ measure: name, count, of, value: count / of, target });
const wanted = all("findings").filter((key) => LABELS[key]?.wanted);
const measures = [
  row("reversed fixes cited", sum("fixes") - all("missed").length, sum("fixes"), "0.92 or more"),
  row("refactorings with a finding", all("flaggedRefactorings").length, sum("refactorings"), "0.04 or less"),
  row(
    "ordinary commits with a finding",
    new Set(all("findings").map((key) => key.split(" ")[0])).size,
    sum("ordinary"),
  ),
  row("their findings that a reviewer would want", wanted.length, all("findings").length, "0.75 or more"),
  row("their findings not labelled", all("findings").filter((key) => !LABELS[key]).length, all("findings").length),
];
printTable(measures);
saveResults("check", { measures, repos });

async function measure(source, scratch) {
  const cwd = sharedClone(source, join(scratch, "repo"), "--no-checkout");
  const git = gitIn(cwd);
  git(["commit-graph", "write", "--reachable", "--changed-paths"]); // it changes no answer, and halves the run
  const workspace = openWorkspace(cwd, { offline: true, env: envIn(scratch) });
  const check = ({ range }) => workspace.checkChange({ range, budgetTokens: 20_000 });
  const short = (id) => id.slice(0, 8);
  const fixes = reversedFixes(git, EACH_REPOSITORY.fixes);
  const tidyings = refactorings(git, EACH_REPOSITORY.refactorings);
  const ordinary = ordinaryCommits(git, EACH_REPOSITORY.ordinary);
  const [missed, flaggedRefactorings, findings] = [[], [], []];
  for (const fix of fixes) {
    // A fix that was cherry-picked is in the history twice, and either copy will do.
    const isCopy = (id) =>
      git(["log", "-1", "--format=%an %at %s", id]) === git(["log", "-1", "--format=%an %at %s", fix.id]);
    if (!(await check(fix)).findings.some(({ commit }) => commit === fix.id || isCopy(commit)))
      missed.push(short(fix.id));
  }
  for (const commit of new Map([...tidyings, ...ordinary].map((each) => [each.id, each])).values()) {
    const result = await check(commit);
    const isIn = (list) => list.some(({ id }) => id === commit.id);
    const keys = result.findings.map((finding) => `${short(commit.id)} ${short(finding.commit)}`);
    if (keys.length > 0 && isIn(tidyings)) flaggedRefactorings.push(short(commit.id));
    if (!isIn(ordinary)) continue;
    findings.push(...keys);
    if (keys.some((key) => !LABELS[key])) console.error(`${short(commit.id)} ${commit.subject}\n${result.text}\n`);
  }
  await workspace.close();
  const counts = { fixes: fixes.length, refactorings: tidyings.length, ordinary: ordinary.length };
  return {
    repo: basename(source),
    head: short(git(["rev-parse", "HEAD"])),
    ...counts,
    missed,
    flaggedRefactorings,
    findings,
  };
}
