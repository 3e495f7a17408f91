// Ranking accuracy: npx tsx bench/accuracy.mjs --repos CLONES [--ablate] [--no-terms] [--semantic] [--embedder MODEL]
// [--checkouts DIR] CASES.jsonl...
// accuracy/measures.mjs describes the cases. It runs the sources and not the build, so that --ablate can set each weight
// to 0 in turn, and --try span.logic=0.2 to another value. Writes bench/results/accuracy-CASES.json.
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { openWorkspace } from "../src/index.js";
import * as weights from "../src/where/weights.js";
import { measuresOf } from "./accuracy/measures.mjs";
import { byCheckout, checkOut, groupsOf, readCases } from "./support/cases.mjs";
import { exitWithUsage, mean, printTable, saveResults, withScratch } from "./support/measure.mjs";

const { values: flags, positionals: caseFiles } = parseArgs({
  allowPositionals: true,
  options: {
    repos: { type: "string", default: "." },
    checkouts: { type: "string" },
    ablate: { type: "boolean" },
    try: { type: "string", multiple: true, default: [] },
    semantic: { type: "boolean", default: false },
    embedder: { type: "string" },
    "no-terms": { type: "boolean" },
  },
});
if (!flags.repos || caseFiles.length === 0) exitWithUsage("npx tsx bench/accuracy.mjs --repos CLONES CASES.jsonl...");
const WEIGHTS = {
  file: { table: weights.FILE_WEIGHTS, tool: "searchCode" },
  role: { table: weights.ROLE_DISCOUNTS, tool: "searchCode" },
  span: { table: weights.SPAN_WEIGHTS, tool: "selectContext" },
  guessedFile: { table: weights.GUESSED_FILE_WEIGHTS, tool: "selectContext" },
  guessedSpan: { table: weights.GUESSED_SPAN_WEIGHTS, tool: "selectContext" },
  flow: { table: weights.FLOW_WEIGHTS, tool: "selectContext" },
};
const BASELINE = "as shipped";

const cases = caseFiles.flatMap((path) =>
  readCases(path)
    .map((each) => ({ ...each, set: basename(path, ".jsonl") }))
    .filter(({ places, relevant, keywords, hunks }) => places ?? relevant ?? keywords ?? hunks)
    .map((each) => (flags["no-terms"] ? { ...each, terms: undefined } : each)),
);
const variants = [BASELINE, ...flags.try, ...(flags.ablate ? ablations() : [])];
const scores = [];
await withScratch(async (scratch) => {
  for (const group of byCheckout(cases)) {
    const options = {
      offline: true,
      semantic: flags.semantic,
      embedder: flags.embedder,
      stateDir: join(scratch, "state"),
    };
    const workspace = openWorkspace(checkOut(group[0], flags.repos, flags.checkouts ?? scratch), options);
    for (const variant of variants) await withWeights(variant, (tool) => scoreCases(workspace, group, variant, tool));
    await workspace.close();
  }
});
report();

function ablations() {
  const inUse = ([name, weight]) => weight !== 0 && (flags.semantic || name !== "meaning");
  const zeroed = (group) =>
    Object.entries(WEIGHTS[group].table)
      .filter(inUse)
      .map(([name]) => `${group}.${name}=0`);
  if (cases.some(({ terms }) => terms)) return ["guessedFile", "guessedSpan", "flow"].flatMap(zeroed);
  return [...zeroed("file"), zeroed("role").join(), ...zeroed("span")];
}

/** Tells `work` which tool the variant is about; the baseline is about both. */
async function withWeights(variant, work) {
  const changes = variant === BASELINE ? [] : variant.split(",").map((change) => change.split(/[.=](?=[a-z])|=/));
  const before = Object.values(WEIGHTS).map(({ table }) => [table, { ...table }]);
  for (const [group, name, value] of changes) WEIGHTS[group].table[name] = Number(value);
  await work(WEIGHTS[changes[0]?.[0]]?.tool);
  for (const [table, weights] of before) Object.assign(table, weights);
}

async function scoreCases(workspace, group, variant, onlyTool) {
  for (const each of group) {
    const replies = new Map();
    for (const [measure, { tool, input, score }] of Object.entries(measuresOf(each))) {
      if (onlyTool && tool !== onlyTool) continue;
      const key = JSON.stringify([tool, input]);
      if (!replies.has(key)) replies.set(key, await workspace[tool](input));
      scores.push({ variant, set: each.set, repo: each.repo, measure, value: score(replies.get(key)) });
    }
  }
}

function report() {
  const suffix = (flags["no-terms"] ? "-no-terms" : "") + (flags.semantic ? "-semantic" : "");
  const baseline = scores.filter(({ variant }) => variant === BASELINE);
  for (const [set, rows] of groupsOf(baseline, (row) => row.set)) {
    const table = [...groupsOf(rows, ({ repo }) => repo), ["all cases", rows]].map(([repo, its]) => ({
      repo,
      ...meansOf(its, ({ measure }) => measure),
    }));
    printTable(table);
    saveResults(`accuracy-${set}${suffix}`, { repositories: table });
  }
  if (variants.length === 1) return;
  const table = [...groupsOf(scores, ({ variant }) => variant)].map(([variant, rows]) => ({
    variant: variant.startsWith("role.") && variant.includes(",") ? "role.*=0" : variant,
    ...meansOf(rows, ({ measure }) => measure),
  }));
  printTable(table);
  if (flags.ablate) saveResults(`accuracy-ablation${suffix}`, { variants: table });
}

function meansOf(rows, keyOf) {
  return Object.fromEntries(
    [...groupsOf(rows, keyOf)].map(([key, group]) => [key, mean(group.map(({ value }) => value))]),
  );
}
