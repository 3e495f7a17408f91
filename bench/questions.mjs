// node bench/questions.mjs --repos CLONES [--embedder NAME|DIR]...
// Puts the model-labelled questions of questions/cases.jsonl to search_history: by words alone, with --semantic, and with
// each further embedder. Writes bench/results/questions.json. It uses the usual cache folder, which holds the models.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { openWorkspace } from "../dist/index.js";
import { byCheckout, checkOut, readCases } from "./support/cases.mjs";
import { git } from "./support/git.mjs";
import {
  EXECUTABLE,
  exitWithUsage,
  mean,
  median,
  printTable,
  saveResults,
  timed,
  withScratch,
} from "./support/measure.mjs";

const { values: flags } = parseArgs({
  options: { repos: { type: "string" }, embedder: { type: "string", multiple: true, default: [] } },
});
if (!flags.repos) exitWithUsage("node bench/questions.mjs --repos CLONES [--embedder NAME|DIR]...");
const groups = byCheckout(readCases(new URL("questions/cases.jsonl", import.meta.url)));

const variants = [
  { name: "words", options: {} },
  { name: "--semantic", options: { semantic: true } },
  ...flags.embedder.map((embedder) => ({ name: embedder, options: { semantic: true, embedder } })),
];
const rows = [];
await withScratch(async (scratch) => {
  for (const { name, options } of variants) {
    const outcomes = [];
    for (const asked of groups) {
      const dir = checkOut(asked[0], flags.repos, scratch);
      outcomes.push(...(await askAll(dir, asked, { ...options, stateDir: join(scratch, "state") })));
    }
    rows.push({ variant: name, ...summaryOf(outcomes) });
  }
  // The indexes of these checkouts would otherwise stay in the cache.
  for (const [first] of groups)
    execFileSync(process.execPath, [
      EXECUTABLE,
      "--offline",
      "clean",
      "--workspace",
      checkOut(first, flags.repos, scratch),
    ]);
});
const [words] = rows;
const results = rows.map((row) => ({
  ...row,
  searchRatio: row.searchMs / words.searchMs,
}));
printTable(results);
saveResults("questions", { repositories: groups.map(([{ repo }]) => repo), results });

async function askAll(dir, asked, options) {
  const modelFlags = [
    ...(options.semantic ? ["--semantic"] : []),
    ...(options.embedder ? ["--embedder", options.embedder] : []),
  ];
  execFileSync(process.execPath, [EXECUTABLE, "index", "--workspace", dir, ...modelFlags]);
  const workspace = openWorkspace(dir, { ...options, offline: true });
  const outcomes = [];
  for (const { question, answers } of asked.filter((each) => each.answers.length > 0)) {
    await workspace.searchHistory({ query: question });
    const search = await timed(() => workspace.searchHistory({ query: question }));
    const rank = search.value.citations.findIndex(
      ({ commit }) => commit && holdsAny(git(dir, ["log", "-1", "--format=%B", commit]), answers),
    );
    outcomes.push({ reciprocalRank: rank < 0 ? 0 : 1 / (rank + 1), ms: search.ms });
  }
  await workspace.close();
  return outcomes;
}

/** An answer is a few words of someone else's, so a case holds only their length and the start of their SHA-256. */
function holdsAny(text, answers) {
  const flat = text.replace(/\s+/g, " ");
  return answers.some(([length, hash]) => {
    for (let at = 0; at + length <= flat.length; at++) {
      if (
        createHash("sha256")
          .update(flat.slice(at, at + length))
          .digest("hex")
          .startsWith(hash)
      )
        return true;
    }
    return false;
  });
}

function summaryOf(outcomes) {
  return {
    questions: outcomes.length,
    searchMrr: mean(outcomes.map(({ reciprocalRank }) => reciprocalRank)),
    searchMs: median(outcomes.map(({ ms }) => ms)),
  };
}
