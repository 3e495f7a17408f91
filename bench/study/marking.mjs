// Marks an agent's answer. The tasks of tasks.jsonl are model-labelled. Each has `repo`, `ref` (one for a repository),
// and by its `kind`:
//   where, flow     `query`, and `places` as [path, first line, last line]
//   change          `question`, `since`, and the `commits` that made the change
//   line, question  `file` and `line`, or `question`; `expect`, which is "recovered" where a reason is recorded; the
//                   `commits` that record it; and `reasons`, which point at phrases that state it
// A pointer's `at` gives offsets in the message of `commit`, or in the file `path`: at `commit`, or else at `ref`.
import { git } from "../support/git.mjs";

/** How many lines outside a place an answer may point. */
const LEEWAY_LINES = { where: 8, flow: 40 };
const LEAST_SHARE_OF_FLOW = 0.75;
const SHORT_ID_CHARS = 7;

export function isRight(task, answer, checkout) {
  const { kind, places, commits = [], expect, reasons, ref } = task;
  const ids = commits.map((commit) => commit.slice(0, SHORT_ID_CHARS));
  if (kind === "change") return ids.some((id) => answer.startsWith(id));
  if (kind === "where") return placesHit(task, linesNamedIn(answer).slice(0, 1)) > 0;
  if (kind === "flow") return placesHit(task, linesNamedIn(answer)) / places.length >= LEAST_SHARE_OF_FLOW;
  const declines = answer.startsWith("NO REASON") || answer.startsWith("FALSE PREMISE");
  if (expect !== "recovered") return declines;
  const isQuoted = (pointer) => wordsOf(answer).includes(wordsOf(phraseAt(pointer, ref, checkout)));
  return !declines && (reasons.some(isQuoted) || ids.some((id) => answer.includes(id)));
}

function linesNamedIn(answer) {
  return [...answer.matchAll(/([\w./@+-]+):(\d+)/g)].map(([, path, line]) => ({ path, line: Number(line) }));
}

function placesHit({ kind, places }, named) {
  const isHit = ([file, first, last]) =>
    named.some(({ path, line }) => path === file && Math.max(first - line, line - last) <= LEEWAY_LINES[kind]);
  return places.filter(isHit).length;
}

function phraseAt({ commit, path, at }, ref, checkout) {
  const args = path ? ["cat-file", "blob", `${commit ?? ref}:${path}`] : ["log", "-1", "--format=%B", commit];
  return git(checkout, args).slice(...at);
}

function wordsOf(text) {
  return (
    text
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join(" ") ?? ""
  );
}
