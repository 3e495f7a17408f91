// A generated repository that changes while it is asked about, and the right answer to each question.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const MODULES = 120;
const SYLLABLES = ["bal", "cor", "dun", "fen", "gim", "hol", "jat", "kiv", "lor", "mup", "nax"];

const nameOf = (i) => `${SYLLABLES[i % 11]}${SYLLABLES[Math.floor(i / 11)]}ix`;
const pathOf = (i) => `src/${i % 8}/${nameOf(i)}.js`;

/** Line 2 never changes. Later versions have other sizes, or the same size, and move the second function. */
function textOf(i, version) {
  const name = nameOf(i);
  const guard = `export function ${name}(queue) {\n  if (queue.${name}Depth > ${i + 100}) return null;\n  return queue.shift();\n}\n`;
  return `${guard}${"\n".repeat(1 + (Math.floor(version / 2) % 3))}export const ${name}Version = ${version};\n`;
}

export function seededRandom(seed) {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

export function makeProject(scratch, env) {
  const dir = join(scratch, "project");
  const git = (args, input) => execFileSync("git", args, { cwd: dir, env, input, encoding: "utf8" });
  const data = (text) => `data ${text.length}\n${text}\n`;
  const versions = Array.from({ length: MODULES }, () => 0);
  const history = versions.map((_, i) => {
    const message = `Limit the ${nameOf(i)} queue\n\nCheck the ${nameOf(i)} depth so that a full queue does not crash the worker.\n`;
    return `commit refs/heads/main\ncommitter Bench <> ${1.7e9 + i} +0000\n${data(message)}M 100644 inline ${pathOf(i)}\n${data(textOf(i, 0))}`;
  });
  mkdirSync(dir);
  git(["init", "--quiet", "--initial-branch=main"]);
  git(["fast-import", "--quiet"], history.join(""));
  git(["reset", "--quiet", "--hard"]);
  const commits = git(["rev-list", "--reverse", "main"]).trim().split("\n");

  function edit(random) {
    const i = random(MODULES);
    writeFileSync(join(scratch, "next"), textOf(i, ++versions[i]));
    renameSync(join(scratch, "next"), join(dir, pathOf(i)));
  }

  /** Asks one question, and throws unless the answer is right for a state that the disk had during the call. */
  async function askAndCheck(ask, random) {
    const i = random(MODULES);
    const [name, path] = [nameOf(i), pathOf(i)];
    const atStart = [...versions];
    const wasOnDisk = ({ path: other, text, line, startLine = line, endLine = line }) => {
      const j = versions.findIndex((_, each) => pathOf(each) === other);
      const during = Array.from({ length: versions[j] - atStart[j] + 1 }, (_, n) => textOf(j, atStart[j] + n));
      return during.some(
        (whole) =>
          whole
            .split("\n")
            .slice(startLine - 1, endLine)
            .join("\n")
            .trim() === text.trim(),
      );
    };
    const isFresh = (pieces) => pieces[0]?.path === path && pieces.every(wasOnDisk);
    const isReason = ({ reasons }) => reasons[0]?.commit === commits[i] && reasons[0].quote.includes("so that");
    const questions = [
      ["select_context", { query: `${name} depth` }, ({ spans }) => isFresh(spans)],
      ["select_context", { query: name, why: true, budgetTokens: 400 }, ({ spans }) => isFresh(spans)],
      ["search_code", { query: `${name}Version`, kind: "definition" }, ({ hits }) => isFresh(hits)],
      ["search_code", { query: name }, ({ hits }) => isFresh(hits)],
      ["read_code", { files: path }, ({ spans }) => isFresh(spans)],
      ["trace_line", { file: path, line: 2 }, isReason],
      ["ask_why", { question: `why is the ${name} depth checked` }, isReason],
      ["search_history", { query: name }, ({ citations }) => citations[0]?.commit === commits[i]],
      ["investigate", { file: path, line: 2 }, isReason],
      [
        "check_change",
        { range: `${commits[i]}..${commits[Math.min(i + 1, MODULES - 1)]}` },
        ({ findings }) => findings.length === 0,
      ],
    ];
    const [tool, input, isRight] = questions[random(questions.length)];
    const result = JSON.parse((await ask({ name: tool, arguments: input })).text);
    assert(
      isRight(result) && result.tokens <= result.budgetTokens,
      `${tool} ${JSON.stringify(input)} gave:\n${result.text}`,
    );
    return result;
  }

  return { dir, edit, askAndCheck };
}
