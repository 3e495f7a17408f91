/** Finds comments without a grammar, in one pass, so that history code can afford it on every old version of a file. */
import { type Extent, Lines } from "../text/lines.js";
import { COMMENT_SYNTAX } from "./comment-syntax.js";
import { type Language, languageOf } from "./languages.js";
import { blank } from "./rules/rule.js";
import type { Comment } from "./types.js";

/** Runs of adjacent comment lines, and docstrings, in order. A file in an unknown language has none. */
export function commentsOf(path: string, text: string): Comment[] {
  const language = languageOf(path, text);
  return language ? commentRuns(scanComments(text, language), new Lines(text), language) : [];
}

export function scanComments(text: string, language: Language): Extent[] {
  const extents: Extent[] = [];
  for (const { index, 1: comment } of text.matchAll(COMMENT_SYNTAX[language].scanner)) {
    if (comment) extents.push({ start: index, end: index + comment.length });
  }
  return extents;
}

/** Joins comments that continue one another: same marker, same column, next line, and no code before the second. */
export function commentRuns(extents: Extent[], lines: Lines, language: Language): Comment[] {
  const { text } = lines;
  const { doc, documented } = COMMENT_SYNTAX[language];
  const runs: Comment[] = [];
  for (const { start, end } of extents) {
    if (start === 0 && text.startsWith("#!")) continue;
    const startLine = lines.lineAt(start);
    const isDoc = doc?.test(text.slice(start, start + 8)) ?? false;
    const comment = { startLine, endLine: lines.lineAt(end - 1), isDoc, start, end };
    const last = runs.at(-1);
    if (last && continues(last, comment, lines)) Object.assign(last, { end, endLine: comment.endLine });
    else runs.push(comment);
  }
  if (documented) {
    for (const run of runs) run.isDoc ||= standsAlone(run, lines) && documented.test(lines.slice(run.endLine + 1));
  }
  return runs;
}

/** Whether nothing but white space shares the comment's lines. */
export function standsAlone({ start, end, startLine, endLine }: Comment, lines: Lines): boolean {
  return isBlank(lines.text, lines.startOf(startLine), start) && isBlank(lines.text, end, lines.endOf(endLine));
}

function continues(run: Comment, next: Comment, lines: Lines): boolean {
  const { text } = lines;
  if (next.startLine !== run.endLine + 1 || !standsAlone(next, lines)) return false;
  const columnOf = ({ start, startLine }: Comment) => start - lines.startOf(startLine);
  const isBlock = ({ start }: Comment) => /^(?:\/\*|\{-|<!|[\w"'@=])/.test(text.slice(start, start + 2));
  // Haddock marks only the first line of a run.
  const sameSort = run.isDoc === next.isDoc || (run.isDoc && text.startsWith("-- ", run.start));
  return sameSort && columnOf(run) === columnOf(next) && !isBlock(run) && !isBlock(next);
}

/** Stops at the first mark, so that many comments on one huge line cost no more than the line. */
function isBlank(text: string, start: number, end: number): boolean {
  for (let at = end - 1; at >= start; at--) if (text.charCodeAt(at) > 32) return false;
  return true;
}

/** The text with spaces in place of its comments, so that every line and offset stays. */
export function withoutComments(path: string, text: string): string {
  return blankedOut(text, commentsOf(path, text));
}

/** The same for extents that are at hand, which must be in order. */
export function blankedOut(text: string, extents: readonly Extent[]): string {
  const parts = extents.map(
    ({ start, end }, i) => text.slice(extents[i - 1]?.end, start) + blank(text.slice(start, end)),
  );
  return parts.join("") + text.slice(extents.at(-1)?.end);
}
