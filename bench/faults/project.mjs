// A generated repository whose checkouts change while they are asked about, and the right answer to each question.
import assert from "node:assert/strict";
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { git } from "../support/git.mjs";

const MODULES = 118;
const SYLLABLES = ["bal", "cor", "dun", "fen", "gim", "hol", "jat", "kiv", "lor", "mup", "nax"];

const nameOf = (i) => `${SYLLABLES[i % 11]}${SYLLABLES[Math.floor(i / 11)]}ix`;
const pathOf = (i) => `src/${i % 8}/${nameOf(i)}.js`;
const subjectOf = (i) => `Limit the ${nameOf(i)} queue`;
const reasonOf = (i) => `Check the ${nameOf(i)} depth so that a full queue does not crash the worker.`;
/** With a forge, every fourth module has its reason only in the pull request of its own number. */
const isInPull = (i, forge) => forge !== undefined && i % 4 === 3;

export const LINE_IN_A_PULL = `${pathOf(3)}:2`;

/** The last commit adds a guard to this file, and every checkout has an uncommitted edit that removes it. */
export const UNDONE_FIX = { path: "header.js", reason: "A long header exhausts memory, because it is split first." };
const GUARD = "  if (header.length > MAX_HEADER) {\n    throw new RangeError(tooLong);\n  }\n";
const parserWith = (guard) => `export function parse(header) {\n${guard}  return header.split(separator);\n}\n`;

/** Line 2 never changes. Later versions have other sizes, or the same size, move the last line, and name their checkout. */
function textOf(i, version, checkout) {
  const name = nameOf(i);
  const guard = `export function ${name}(queue) {\n  if (queue.${name}Depth > ${i + 100}) return null;\n  return queue.shift();\n}\n`;
  const gap = "\n".repeat(1 + (Math.floor(version / 2) % 3));
  return `${guard}${gap}export const ${name}Version = ${version === 0 ? 0 : `"${checkout} ${version}"`};\n`;
}

export function seededRandom(seed) {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

/** The main checkout of a history of 120 commits. `forge` is from forge.mjs, and may be left out. */
export function makeProject(scratch, env, forge) {
  const dir = join(scratch, "project");
  const modules = Array.from({ length: MODULES }, (_, i) => i);
  const messageOf = (i) => (isInPull(i, forge) ? `${subjectOf(i)} (#${i})` : `${subjectOf(i)}\n\n${reasonOf(i)}`);
  const data = (text) => `data ${text.length}\n${text}\n`;
  const history = [
    ...modules.map((i) => [messageOf(i), pathOf(i), textOf(i, 0)]),
    ["Add the parser", UNDONE_FIX.path, parserWith("")],
    [`Fix long headers\n\n${UNDONE_FIX.reason}`, UNDONE_FIX.path, parserWith(GUARD)],
  ].map(
    ([message, path, text], n) =>
      `commit refs/heads/main\ncommitter Bench <> ${1.7e9 + n} +0000\n${data(`${message}\n`)}M 100644 inline ${path}\n${data(text)}`,
  );
  const run = (args, input) => git(dir, args, { env, input });
  mkdirSync(dir);
  run(["init", "--initial-branch=main"]);
  run(["fast-import", "--quiet"], history.join(""));
  run(["reset", "--hard"]);
  const commits = run(["rev-list", "--reverse", "main"]).trim().split("\n");
  if (forge) run(["remote", "add", "origin", forge.remote]);
  for (const i of modules.filter((each) => isInPull(each, forge)))
    forge.addPull({ number: i, title: subjectOf(i), body: reasonOf(i), commit: commits[i] });

  function addWorktree(name) {
    run(["worktree", "add", "--detach", join(scratch, name)]);
    return checkoutIn(join(scratch, name), { env, commits, forge });
  }
  return { ...checkoutIn(dir, { env, commits, forge }), addWorktree };
}

function checkoutIn(dir, { env, commits, forge }) {
  const versions = Array.from({ length: MODULES }, () => 0);
  writeFileSync(join(dir, UNDONE_FIX.path), parserWith(""));

  function edit(random) {
    const i = random(MODULES);
    writeFileSync(`${dir}.next`, textOf(i, ++versions[i], basename(dir)));
    renameSync(`${dir}.next`, join(dir, pathOf(i)));
  }

  /** Whether a span or a hit is a slice of a version that its file has had since `atStart`. */
  function wasOnDisk({ path, text, line, startLine = line, endLine = line }, atStart) {
    const i = versions.findIndex((_, each) => pathOf(each) === path);
    const during = Array.from({ length: versions[i] - atStart[i] + 1 }, (_, n) => atStart[i] + n);
    return during.some((version) => {
      const lines = textOf(i, version, basename(dir)).split("\n");
      const slice = lines.slice(startLine - 1, endLine).join("\n");
      return slice.trim() === text.trim();
    });
  }

  /** `[tool, input, isRight]` for each thing to ask about one module. */
  function questionsOn(i) {
    const [name, path] = [nameOf(i), pathOf(i)];
    const atStart = [...versions];
    const isFresh = (pieces) => pieces[0]?.path === path && pieces.every((piece) => wasOnDisk(piece, atStart));
    const isFromCommit = ({ reasons }) => reasons[0]?.commit === commits[i] && reasons[0].quote.includes(reasonOf(i));
    // When the forge fails, the right answer claims nothing and says why.
    const isFromPull = ({ reasons: [reason], gaps }) =>
      reason
        ? reason.url === forge.pullUrl(i) && reason.quote.includes(reasonOf(i))
        : gaps.some(({ detail }) => detail.includes("GitHub"));
    const isReason = isInPull(i, forge) ? isFromPull : isFromCommit;
    return [
      ["select_context", { query: `${name} depth` }, ({ spans }) => isFresh(spans)],
      ["select_context", { query: "what is the limit", terms: [`${name}_depth`] }, ({ spans }) => isFresh(spans)],
      ["select_context", { query: name, why: true, budgetTokens: 400 }, ({ spans }) => isFresh(spans)],
      ["search_code", { query: `${name}Version`, kind: "definition" }, ({ hits }) => isFresh(hits)],
      ["search_code", { query: name }, ({ hits }) => isFresh(hits)],
      ["read_code", { files: path }, ({ spans }) => isFresh(spans)],
      ["trace_line", { file: path, line: 2 }, isReason],
      ["ask_why", { question: isInPull(i, forge) ? `why ${path}:2` : `why is the ${name} depth checked` }, isReason],
      ["search_history", { query: name }, ({ citations }) => citations[0]?.commit === commits[i]],
      ["investigate", { file: path, line: 2 }, isReason],
      ["check_change", { range: `${commits[i]}..${commits[i + 1]}` }, ({ findings }) => findings.length === 0],
    ];
  }

  /** Asks one question, and throws unless the answer is right for a state that the disk had during the call. */
  async function askAndCheck(ask, random) {
    const questions = questionsOn(random(MODULES));
    const [tool, input, isRight] = questions[random(questions.length)];
    const result = JSON.parse((await ask({ name: tool, arguments: input })).text);
    assert(
      isRight(result) && result.tokens <= result.budgetTokens,
      `${tool} ${JSON.stringify(input)} in ${basename(dir)} gave:\n${result.text}`,
    );
    return result;
  }

  return { dir, env, edit, askAndCheck, anyPath: (random) => pathOf(random(MODULES)) };
}
