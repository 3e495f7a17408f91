/** Chooses the passage of a message, or the lines of a diff, that hold the most of a query. */
import type { Quote, Source } from "../../evidence/source.js";
import type { DiffLine, Hunk } from "../../git/diff.js";
import type { FilePatch } from "../../git/patches.js";
import type { Field } from "../../store/commit-terms.js";
import { wordsOf } from "../../text/terms.js";
import { roleOfPath } from "../../where/roles.js";
import { clipped } from "../rationale/excerpt.js";
import { type Extent, paragraphsOf } from "../rationale/passages.js";
import { enclosingName, searchedHunks } from "./commit-words.js";
import { distinctTerms } from "./read-terms.js";

/** Each term's share of the query. */
export type Shares = ReadonlyMap<string, number>;
export type Excerpt = {
  quote: Quote;
  /** How much of the query it holds, from 0 to 1. */
  share: number;
};

const PASSAGE_CHARACTERS = 320;
const LONGEST_SEARCHED_MESSAGE = 50_000;
const WINDOW_LINES = 6;
const WINDOW_CHARACTERS = 480;
const LONGEST_LINE = 1000;
/** Among equal matches: source before its tests and docs, and the side of the diff that the index found. */
const SOURCE_BONUS = 0.2;
const SIDE_BONUS = 0.1;
const ONE_LINE_BONUS = 0.05;

/** The best run of sentences; with no match, the opening. Undefined for an empty text. */
export function bestPassage(source: Source, shares: Shares): Excerpt | undefined {
  const { text } = source;
  const pieces = piecesOf(source);
  const found = pieces.map(({ start, end }) => termsIn(text.slice(start, end), shares));
  let best: (Extent & { share: number }) | undefined;
  pieces.forEach((first, from) => {
    if (best && found[from]?.length === 0) return;
    let to = from;
    while ((pieces[to + 1]?.end ?? Infinity) - first.start <= PASSAGE_CHARACTERS) to++;
    const share = shareOf(found.slice(from, to + 1).flat(), shares);
    if (!best || share > best.share) best = { start: first.start, end: (pieces[to] as Extent).end, share };
  });
  if (!best) return undefined;
  const { start, end } = clipped(best, text);
  return { quote: source.quote(start, end), share: best.share };
}

/** A few lines around the best match among the changed lines. `matches` says on which side each term is expected. */
export function bestLines(
  patches: readonly FilePatch[],
  shares: Shares,
  matches: ReadonlyMap<string, readonly Field[]>,
): Excerpt | undefined {
  const mayMatch = prefilter(shares);
  let best: { patch: FilePatch; hunk: Hunk; at: number; share: number; points: number } | undefined;
  for (const patch of patches) {
    if (!mayMatch(patch.text)) continue;
    const bonus = roleOfPath(patch.path) === "source" ? SOURCE_BONUS : 0;
    for (const hunk of searchedHunks(patch)) {
      const isSearched = ({ sign, text }: DiffLine) => sign !== " " && text.length <= LONGEST_LINE && mayMatch(text);
      const found = hunk.lines.map((line) => (isSearched(line) ? termsIn(line.text, shares) : []));
      const inHeading = termsIn(enclosingName(hunk), shares);
      const firstChange = hunk.lines.findIndex((line) => line.sign !== " ");
      found.forEach((terms, at) => {
        const near = at === firstChange ? inHeading : [];
        if (terms.length + near.length === 0) return;
        const share = shareOf([...found.slice(at, at + WINDOW_LINES - 2).flat(), ...near], shares);
        const side = hunk.lines[at]?.sign === "+" ? "added" : "removed";
        const onSide = terms.filter((term) => matches.get(term)?.includes(side));
        const points =
          share * (1 + bonus) + SIDE_BONUS * shareOf(onSide, shares) + ONE_LINE_BONUS * shareOf(terms, shares);
        if (!best || points > best.points) best = { patch, hunk, at, share, points };
      });
    }
  }
  if (!best) return undefined;
  const { start, end } = clipped(windowAround(best.hunk, best.at, mayMatch), best.patch.text);
  return { quote: best.patch.source.quote(start, end), share: best.share };
}

export function shareOf(terms: Iterable<string>, shares: Shares): number {
  const held = new Set(terms);
  // Summed in the query's order, so that equal sets give equal sums.
  return [...shares].reduce((sum, [term, share]) => sum + (held.has(term) ? share : 0), 0);
}

/** Sentences, and lines of code; where the text has no prose, as in a bot's message, its lines. */
function piecesOf(source: Source): Extent[] {
  const within = { start: 0, end: Math.min(source.text.length, LONGEST_SEARCHED_MESSAGE) };
  const linesOf = ({ start, end }: Extent) =>
    [...source.text.slice(start, end).matchAll(/\S[^\n]*/g)].map((line) => ({
      start: start + line.index,
      end: start + line.index + line[0].length,
    }));
  const pieces = paragraphsOf(source, within).flatMap((each): Extent[] =>
    each.kind === "code" ? linesOf(each) : each.sentences,
  );
  if (pieces.length === 0) return linesOf(within);
  const subject = source.address.kind === "commit" ? linesOf({ start: 0, end: pieces[0]?.end ?? 0 })[0] : undefined;
  if (!subject) return pieces;
  subject.end = `${source.text}\n`.indexOf("\n", subject.start);
  const rest = pieces.filter(({ end }) => end > subject.end);
  return [subject, ...rest];
}

/** Takes changed lines and further matches first, then a line of context if there is room. */
function windowAround(hunk: Hunk, at: number, mayMatch: (text: string) => boolean): Extent {
  const { lines } = hunk;
  let [first, last] = [at, at];
  const fits = (from: number, to: number) =>
    to - from < WINDOW_LINES && (lines[to]?.end ?? Infinity) - (lines[from]?.start ?? -Infinity) <= WINDOW_CHARACTERS;
  for (let ahead = at + 1; ahead < at + WINDOW_LINES - 2; ahead++) {
    if (fits(first, ahead) && lines[ahead]?.sign !== " " && mayMatch(lines[ahead]?.text ?? "")) last = ahead;
  }
  const isChange = (line: DiffLine | undefined) => line !== undefined && line.sign !== " " && line.text.trim() !== "";
  if (isChange(lines[first - 1]) && fits(first - 1, last)) first--;
  while (isChange(lines[last + 1]) && fits(first, last + 1)) last++;
  if (last - first < 2 && lines[first - 1]?.text.trim() && fits(first - 1, last)) first--;
  const isByHeading = !mayMatch(lines[at]?.text ?? "");
  return { start: isByHeading ? hunk.start : (lines[first] as DiffLine).start, end: (lines[last] as DiffLine).end };
}

function termsIn(text: string, shares: Shares): string[] {
  return distinctTerms(wordsOf(text)).filter((term) => shares.has(term));
}

/** Far cheaper than cutting a line into terms. A stem differs from its word only in its last letter or two. */
function prefilter(shares: Shares): (text: string) => boolean {
  const starts = [...shares.keys()].map((term) =>
    term
      .slice(0, Math.max(2, Math.min(5, term.length - 1)))
      .split("")
      .join("_?"),
  );
  const pattern = new RegExp(`${starts.join("|")}|[^\\0-\\x7f]`, "i");
  return (text) => pattern.test(text);
}
