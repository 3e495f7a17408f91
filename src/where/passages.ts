/** How well one stretch of a file answers the query. File ranking and span ranking measure it in the same way. */
import { type Matcher, type Matches, overlapOf, saturated } from "./matching.js";
import type { OpenFile } from "./open-file.js";

const USUAL_PASSAGE_CHARS = 800;
const LONGEST_PASSAGE_CHARS = 2000;
const PHRASE_CHARS = 24;

/** Each from 0 to 1, as a share of the query. `phrases` counts the terms that stand next to another of them. */
export type Evidence = { terms: number; phrases: number };

export function evidenceIn(matcher: Matcher, matches: Matches, start: number, end: number): Evidence {
  const { offsets, terms } = matches;
  const evidence = { terms: 0, phrases: 0 };
  const first = firstAtOrAfter(offsets, start);
  if (!(offsets[first]! < end)) return evidence;
  const counts = new Map<number, number>();
  const paired = new Set<number>();
  for (let i = first; i < offsets.length && offsets[i]! < end; i++) {
    const term = terms[i]!;
    counts.set(term, (counts.get(term) ?? 0) + 1);
    if (i > first && terms[i - 1] !== term && offsets[i]! - offsets[i - 1]! <= PHRASE_CHARS) {
      paired.add(term).add(terms[i - 1]!);
    }
  }
  const length = (end - start) / USUAL_PASSAGE_CHARS;
  for (const [term, count] of counts) {
    const { share } = matcher.terms[term]!;
    evidence.terms += share * saturated(count, length, 0.8, 0.4);
    if (paired.has(term)) evidence.phrases += share;
  }
  return evidence;
}

/** From 0 to 1: how much of the query a name says, and how little else. */
export function nameMatchOf(matcher: Matcher, name: string): number {
  const { ofName, ofQuery } = overlapOf(matcher, name);
  return ofQuery * ofName ** 0.5;
}

/** What is between one line that looks like a definition and the next: the stand-in for a span, with no parse. */
export type Passage = Evidence & { start: number; end: number; nameMatch: number; name?: string; nameOffset?: number };

export function passagesOf(matcher: Matcher, file: OpenFile, matches: Matches): Passage[] {
  const { text, declarations } = file;
  const starts = declarations.map(({ offset }, i) =>
    startOfCommentAbove(text, offset, declarations[i - 1]?.offset ?? 0),
  );
  const passages: Passage[] = [];
  for (let i = -1; i < declarations.length; i++) {
    const declaration = declarations[i];
    const limit = starts[i + 1] ?? text.length;
    for (let start = starts[i] ?? 0; start < limit; start += LONGEST_PASSAGE_CHARS) {
      const end = Math.min(limit, start + LONGEST_PASSAGE_CHARS);
      const { terms, phrases } = evidenceIn(matcher, matches, start, end);
      if (terms === 0) continue;
      const nameMatch = declaration ? nameMatchOf(matcher, declaration.name) : 0;
      passages.push({
        terms,
        phrases,
        start,
        end,
        nameMatch,
        name: declaration?.name,
        nameOffset: declaration?.offset,
      });
    }
  }
  return passages;
}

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

export function firstAtOrAfter(sorted: ArrayLike<number>, value: number): number {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (sorted[middle]! < value) low = middle + 1;
    else high = middle;
  }
  return low;
}
