/** How well one stretch of a file answers the query. File ranking and span ranking measure it in the same way. */
import { firstWhere } from "../../text/sorted.js";
import { oncePer } from "../../workspace/workspace.js";
import type { Declaration } from "../index/declarations.js";
import { type Matcher, type Matches, saturated } from "../query/matching.js";
import type { OpenFile } from "../files/open-file.js";
import { CURVES } from "../weights.js";

const USUAL_PASSAGE_CHARS = 800;
const LONGEST_PASSAGE_CHARS = 2000;

/** BM25 of the text between two offsets, as a share of the query: from 0 to 1. */
export function termMatchIn(matcher: Matcher, { offsets, terms }: Matches, start: number, end: number): number {
  const first = firstWhere(offsets, (offset) => offset >= start);
  if (!(offsets[first]! < end)) return 0;
  const counts = new Map<number, number>();
  for (let i = first; offsets[i]! < end; i++) counts.set(terms[i]!, (counts.get(terms[i]!) ?? 0) + 1);
  const length = (end - start) / USUAL_PASSAGE_CHARS;
  let sum = 0;
  for (const [term, count] of counts) sum += matcher.terms[term]!.share * saturated(count, length, CURVES.passage);
  return sum;
}

/** What is between one line that looks like a definition and the next: the stand-in for a span, with no parse. */
export type CodePassage = { start: number; end: number; termMatch: number; declaration?: Declaration };

/** Those that hold something of the query, best first. */
export function passagesOf(matcher: Matcher, file: OpenFile, matches: Matches): CodePassage[] {
  const { text, declarations } = file;
  const starts = startsOf(file);
  const passages: CodePassage[] = [];
  for (let i = -1; i < declarations.length; i++) {
    const declaration = declarations[i];
    const limit = starts[i + 1] ?? text.length;
    for (let start = starts[i] ?? 0; start < limit; start += LONGEST_PASSAGE_CHARS) {
      const end = Math.min(limit, start + LONGEST_PASSAGE_CHARS);
      const termMatch = termMatchIn(matcher, matches, start, end);
      if (termMatch > 0) passages.push({ start, end, termMatch, declaration });
    }
  }
  return passages.sort((a, b) => b.termMatch - a.termMatch);
}

/** Where each declaration's passage starts. */
const startsOf = oncePer(({ text, declarations }: OpenFile) =>
  declarations.map(({ offset }, i) => startOfCommentAbove(text, offset, declarations[i - 1]?.offset ?? 0)),
);

const ABOVE_A_DEFINITION = /[ \t]*(?:\/[/*]|\*|#|--|@|\[)/y;

function startOfCommentAbove(text: string, offset: number, floor: number): number {
  let start = offset;
  while (start > floor + 1) {
    const above = text.lastIndexOf("\n", start - 2) + 1;
    ABOVE_A_DEFINITION.lastIndex = above;
    if (above <= floor || !ABOVE_A_DEFINITION.test(text)) break;
    start = above;
  }
  return start;
}
