// node bench/reasons.mjs --repos CLONES [--archive OWNER/NAME] CASES.jsonl...
// Scores the built library's reasons and origins, offline, and prints a table for each file. A case is a JSON line:
//   line      { repo, ref, kind: "line", file, line, expect, quotes }
//   question  { repo, ref, kind: "question", question, terms?, expect, quotes }
//   origin    { repo, ref, kind, file, line, endLine, introduced }
//   message   { text, statesReason }
// `expect` is "recovered" where a reason is recorded, and `quotes` then lists phrases, any of which states it.
// `introduced` is a commit's full id. A message is traced as the commit of a file of one line. Other cases are skipped.
// --archive names a clone in CLONES that holds the repository's threads, as training/archive.ts describes.
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { tsImport } from "tsx/esm/api";
import { openWorkspace } from "../dist/index.js";
import { byCheckout, checkOut, groupsOf, readCases } from "./support/cases.mjs";
import { git } from "./support/git.mjs";
import { EXECUTABLE, envIn, exitWithUsage, mean, printTable, run, withScratch } from "./support/measure.mjs";

/** A longer quote would hold the phrase without pointing it out. */
const LONGEST_QUOTE_CHARS = 600;
const SECONDS_A_DAY = 86_400;

const { values: flags, positionals: caseFiles } = parseArgs({
  allowPositionals: true,
  options: { repos: { type: "string", default: "." }, archive: { type: "string" } },
});
if (caseFiles.length === 0)
  exitWithUsage("node bench/reasons.mjs --repos CLONES [--archive OWNER/NAME] CASES.jsonl...");

for (const path of caseFiles) {
  const cases = readCases(path);
  const having = (field) => cases.filter((each) => field in each);
  const scores = [];
  const scoreIn = async (prepare, group, score) => scores.push(...(await scoresOf(prepare, group, score)));
  for (const group of byCheckout(having("expect"))) await scoreIn(indexedCheckout, group, scoreReason);
  for (const group of groupsOf(having("introduced"), ({ repo }) => repo).values())
    await scoreIn(plainCheckout, group, scoreOrigin);
  if (having("statesReason").length > 0) await scoreIn(repositoryOfMessages, having("statesReason"), scoreMessage);
  if (scores.length === 0) throw new Error(`${path} has no line, question, origin or message case`);
  const measured = scores.flatMap((each) => Object.entries(each)).filter(([, value]) => value !== undefined);
  const rows = [...groupsOf(measured, ([measure]) => measure)].map(([measure, all]) => ({
    [basename(path)]: measure,
    cases: all.length,
    mean: mean(all.map(([, value]) => value)),
  }));
  printTable(rows);
}

function scoresOf(prepare, group, score) {
  return withScratch(async (scratch) => {
    const options = { offline: true, env: envIn(scratch), stateDir: join(scratch, "state") };
    const workspace = openWorkspace(await prepare(group, scratch), options);
    const scores = [];
    try {
      for (const [index, each] of group.entries()) scores.push(await score(workspace, each, index));
    } finally {
      await workspace.close();
    }
    return scores;
  });
}

function plainCheckout([first], scratch) {
  return checkOut(first, flags.repos, scratch);
}

async function indexedCheckout([first], scratch) {
  const [dir, env] = [checkOut(first, flags.repos, scratch), envIn(scratch)];
  if (flags.archive) {
    const { readArchive } = await tsImport("../training/archive.ts", import.meta.url);
    const { cloneOf } = await tsImport("../training/cases.ts", import.meta.url);
    const archive = { dir: cloneOf(flags.repos, flags.archive), commit: "HEAD" };
    if (!archive.dir) throw new Error(`${flags.repos} has no clone of ${flags.archive}`);
    git(dir, ["remote", "set-url", "origin", `https://github.com/${first.repo}.git`]);
    await readArchive(dir, first.repo, archive, env.WHEREFORE_CACHE_DIR);
  }
  await run([process.execPath, EXECUTABLE, "index", "--offline"], { cwd: dir, env });
  return dir;
}

/** The commits are a day apart, and no file shares a word with a message. */
function repositoryOfMessages(messages, scratch) {
  const dir = join(scratch, "messages");
  const sized = (text) => [`data ${Buffer.byteLength(text)}`, text];
  const commands = messages.flatMap(({ text }, index) => [
    "commit refs/heads/main",
    `committer Bench <bench@example.com> ${1_500_000_000 + index * SECONDS_A_DAY} +0000`,
    ...sized(text),
    `M 644 inline ${fileOfMessage(index)}`,
    ...sized(`export const item${index} = ${index};\n`),
  ]);
  git(scratch, ["init", "--quiet", "--initial-branch=main", dir]);
  git(dir, ["fast-import", "--quiet"], { input: commands.join("\n") });
  git(dir, ["checkout", "--quiet", "--force", "main"]);
  return dir;
}

function fileOfMessage(index) {
  return `item${index}.js`;
}

/** docs/measurements.md defines the measures. One that does not apply to the case is undefined. */
async function scoreReason(workspace, { kind, file, line, question, terms, expect, quotes }) {
  const report = await (kind === "line" ? workspace.traceLine({ file, line }) : workspace.askWhy({ question, terms }));
  const holdsPhrase = (text, ignored) =>
    quotes.some((phrase) => text.replace(ignored, "").includes(phrase.replace(ignored, "")));
  const [hasReason, isClaimed] = [expect === "recovered", report.status === "recovered"];
  const areRight = report.reasons.map(({ quote }) => quote.length <= LONGEST_QUOTE_CHARS && holdsPhrase(quote, /\s/g));
  return {
    [`${kind}Shown`]: hasReason ? holdsPhrase(report.text, /[^\p{L}\p{N}]/gu) : undefined,
    [`${kind}Found`]: hasReason ? isClaimed && areRight.slice(0, 3).includes(true) : undefined,
    [`${kind}Tokens`]: report.tokens,
    trusted: isClaimed ? areRight[0] === true : undefined,
    declined: hasReason ? undefined : !isClaimed,
  };
}

async function scoreOrigin(workspace, { kind, file, line, endLine, ref, introduced }) {
  const report = await workspace.traceLine({ file, line, endLine, ref });
  const isRight = report.origin?.commit === introduced;
  return { origin: isRight, [`${kind}Origin`]: isRight };
}

async function scoreMessage(workspace, { statesReason }, index) {
  const { status } = await workspace.traceLine({ file: fileOfMessage(index), line: 1 });
  const isClaimed = status === "recovered";
  return { precision: isClaimed ? statesReason : undefined, recall: statesReason ? isClaimed : undefined };
}
