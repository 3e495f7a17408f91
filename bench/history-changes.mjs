// node bench/history-changes.mjs --repos CLONES
// Describes a changed behaviour to search_history, and counts how often the commit that changed it leads. The cases, in
// history/changes.jsonl, are model-labelled. Writes bench/results/history-changes.json.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { openWorkspace } from "../dist/index.js";
import { byCheckout, checkOut, groupsOf, readCases } from "./support/cases.mjs";
import { envIn, exitWithUsage, mean, printTable, saveResults, withScratch } from "./support/measure.mjs";

const MOST_TRIES = 100;

const { repos } = parseArgs({ options: { repos: { type: "string" } } }).values;
if (!repos) exitWithUsage("node bench/history-changes.mjs --repos CLONES");
const outcomes = [];
for (const group of byCheckout(readCases(new URL("history/changes.jsonl", import.meta.url)))) {
  await withScratch(async (scratch) => {
    const options = { offline: true, env: envIn(scratch), stateDir: join(scratch, "state") };
    const workspace = openWorkspace(checkOut(group[0], repos, scratch), options);
    for (const each of group) {
      outcomes.push({ asked: "with terms", ...(await outcomeOf(workspace, each)) });
      outcomes.push({ asked: "without terms", ...(await outcomeOf(workspace, { ...each, terms: undefined })) });
    }
    await workspace.close();
  });
}
const rows = [...groupsOf(outcomes, ({ asked }) => asked)].map(([asked, all]) => ({
  asked,
  cases: all.length,
  first: mean(all.map(({ place }) => place === 0)),
  inFirstThree: mean(all.map(({ place }) => place >= 0 && place < 3)),
  tokens: mean(all.map(({ tokens }) => tokens)),
}));
printTable(rows);
saveResults("history-changes", { rows });

/** A search indexes its range for a few seconds and then answers, so it is repeated until the range is done. */
async function outcomeOf(workspace, { question, terms, since, ref, commits }) {
  const request = { query: question, terms, range: `${since}..${ref}` };
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const { citations, tokens, gaps } = await workspace.searchHistory(request);
    if (!gaps.some(({ kind }) => kind === "indexUnfinished"))
      return { place: citations.findIndex(({ commit }) => commits.includes(commit)), tokens };
  }
  throw new Error(`The index of ${request.range} was never finished`);
}
