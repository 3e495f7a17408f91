/** What a commit did to a query's words: the place in its diff where most of them were added or removed. */
import type { Quote } from "../../evidence/source.js";
import type { DiffLine, Hunk } from "../../git/diff/parse.js";
import type { FilePatch } from "../../git/diff/patches.js";
import { enclosingName, searchedHunks } from "../../history/index/commit-words.js";
import type { RankedTerm } from "../../history/search/rank.js";
import { isProse, roleOfPath } from "../../syntax/roles.js";
import type { Extent } from "../../text/lines.js";
import { clipped } from "../passages/cut.js";
import type { Excerpt } from "./passage.js";
import { Sought } from "./sought.js";

export type Changes = Excerpt & {
  /** The first quoted line's number after the commit. */
  line: number;
  /** From 0 to 1: how strongly the query's words changed in the quoted place, and anywhere in the commit. */
  together: number;
  anywhere: number;
  /** The added line that matches best, or failing that the removed one: by it, one can see whether the change still holds. */
  keyLine: { path: string; line: DiffLine };
};

/** A changed line, `at` in its hunk. `held` has the terms of each line of that hunk. */
type ScoredLine = { patch: FilePatch; hunk: Hunk; held: RankedTerm[][]; at: number; points: number; own: number };
type Strengths = Map<RankedTerm, number>;

/** How much a term counts, by what the commit did to it. */
const STRENGTH = { addedOrRemoved: 1, onEditedLine: 0.7, inPathOrHeading: 0.8, nearby: 0.5 };
/** A behaviour is changed by replacing lines, more often than by only adding or removing some. */
const EDIT = { replaces: 1, removes: 0.9, adds: 0.7, wholeFile: 0.6 };
/** Tests and docs tell of a behaviour, and do not change it. */
const OUTSIDE_SOURCE = 0.5;
const NEAR_LINES = 4;
/** A larger diff has the common words everywhere, so it is read only around the weightiest that it holds. */
const LARGE_DIFF_CHARACTERS = 40_000;
const MOST_ANCHORS = 3;
const ANCHORS_A_HUNK = 10;
const QUOTED_LINES = 4;
const QUOTED_CHARACTERS = 300;
const LEAD_CHARACTERS = 120;

/** `inDiff` are the terms that the index found there. Undefined if no changed line has any of the query in or near it. */
export function changesTo(
  patches: readonly FilePatch[],
  sought: Sought,
  inDiff: readonly RankedTerm[],
): Changes | undefined {
  const isLarge = patches.reduce((sum, { text }) => sum + text.length, 0) > LARGE_DIFF_CHARACTERS;
  const anchors = isLarge ? new Sought(inDiff.toSorted((a, b) => b.share - a.share).slice(0, MOST_ANCHORS)) : sought;
  const anywhere: Strengths = new Map();
  let best: ScoredLine | undefined;
  let bestAdded: ScoredLine | undefined;
  for (const patch of patches.filter(({ text }) => anchors.mayBeIn(text))) {
    const role = roleOfPath(patch.path);
    const fileWeight = role === "test" || role === "example" || isProse(patch.path) ? OUTSIDE_SOURCE : 1;
    const inPath = sought.in(patch.path);
    for (const hunk of searchedHunks(patch)) {
      if (!anchors.mayBeIn(patch.text.slice(hunk.start, hunk.end))) continue;
      const held = isLarge ? heldNear(anchors, hunk, sought) : hunk.lines.map(({ text }) => sought.in(text));
      const around: Strengths = new Map(sought.in(enclosingName(hunk)).map((term) => [term, STRENGTH.inPathOrHeading]));
      const isInHeading = around.size > 0;
      for (const term of inPath) raise(around, term, STRENGTH.inPathOrHeading);
      const growth = growthIn(hunk, held);
      hunk.lines.forEach(({ sign, text }, at) => {
        if (sign === " " || text.trim() === "") return;
        const near = strengthsNear(hunk, held, growth, at);
        if (near.size === 0 && !isInHeading) return;
        const weight = fileWeight * EDIT[editAt(patch, hunk, at)];
        for (const [term, strength] of around) raise(near, term, strength);
        for (const [term, strength] of near) raise(anywhere, term, weight * strength);
        const points = weight * pointsOf(near, sought);
        const own = fileWeight * sought.shareOf(held[at] ?? []);
        const place = { patch, hunk, held, at, points, own };
        if (!best || (points - best.points || own - best.own) > 0) best = place;
        if (sign === "+" && (!bestAdded || (own - bestAdded.own || points - bestAdded.points) > 0)) bestAdded = place;
      });
    }
  }
  if (!best) return undefined;
  best = centred(best, sought);
  const { patch, hunk, at } = bestAdded ?? best;
  const keyLine = { path: patch.path, line: hunk.lines[at] as DiffLine };
  // Of code that moved to another file, its new place is the one to open.
  const hasMoved = bestAdded && patch !== best.patch && bestAdded.own >= best.own && best.own > 0;
  const { quote, line } = quoteAround((hasMoved && bestAdded) || best, sought);
  return {
    quote,
    line,
    keyLine,
    share: sought.shareIn(quote.text),
    together: best.points,
    anywhere: pointsOf(anywhere, sought),
  };
}

/** The terms of the lines near the first few anchors. The other lines count as holding none. */
function heldNear(anchors: Sought, { lines }: Hunk, sought: Sought): RankedTerm[][] {
  const held: RankedTerm[][] = [];
  for (let at = 0, found = 0; at < lines.length && found < ANCHORS_A_HUNK; at++) {
    if (anchors.in(lines[at]?.text ?? "").length === 0) continue;
    found++;
    for (let i = Math.max(0, at - NEAR_LINES); i <= at + NEAR_LINES; i++) held[i] ??= sought.in(lines[i]?.text ?? "");
  }
  return Array.from(lines, (_, at) => held[at] ?? []);
}

/** The same place, at the changed line of it that holds the most. */
function centred(place: ScoredLine, sought: Sought): ScoredLine {
  let best = place;
  for (let at = place.at - NEAR_LINES; at <= place.at + NEAR_LINES; at++) {
    const own = place.hunk.lines[at]?.sign === " " ? 0 : sought.shareOf(place.held[at] ?? []);
    if (own > best.own) best = { ...place, at, own };
  }
  return best;
}

function editAt({ status }: FilePatch, { lines }: Hunk, at: number): keyof typeof EDIT {
  if (status === "added" || status === "deleted") return "wholeFile";
  const signs = lines.slice(Math.max(0, at - NEAR_LINES), at + NEAR_LINES + 1).map(({ sign }) => sign);
  return !signs.includes("-") ? "adds" : signs.includes("+") ? "replaces" : "removes";
}

/** For each term, how many more of the hunk's lines hold it after the commit than before. */
function growthIn({ lines }: Hunk, held: readonly RankedTerm[][]): Map<RankedTerm, number> {
  const growth = new Map<RankedTerm, number>();
  lines.forEach(({ sign }, at) => {
    for (const term of sign === " " ? [] : (held[at] ?? []))
      growth.set(term, (growth.get(term) ?? 0) + (sign === "+" ? 1 : -1));
  });
  return growth;
}

function strengthsNear({ lines }: Hunk, held: RankedTerm[][], growth: Map<RankedTerm, number>, at: number): Strengths {
  const strengths: Strengths = new Map();
  for (let i = at - NEAR_LINES; i <= at + NEAR_LINES; i++) {
    for (const term of held[i] ?? []) {
      const changed = growth.get(term) ? STRENGTH.addedOrRemoved : STRENGTH.onEditedLine;
      raise(strengths, term, lines[i]?.sign === " " ? STRENGTH.nearby : changed);
    }
  }
  return strengths;
}

function raise(strengths: Strengths, term: RankedTerm, strength: number): void {
  if (strength > (strengths.get(term) ?? 0)) strengths.set(term, strength);
}

function pointsOf(strengths: Strengths, { terms }: Sought): number {
  return terms.reduce((sum, term) => sum + term.share * (strengths.get(term) ?? 0), 0);
}

/** Grows from the line towards further matches, then towards the other side of its edit, then other changed lines. */
function quoteAround({ patch, hunk, held, at }: ScoredLine, sought: Sought): { quote: Quote; line: number } {
  const { lines } = hunk;
  const lineAt = (i: number) => lines[i] as DiffLine;
  let [first, last] = [at, at];
  const take = (i: number) => {
    const [from, to] = [Math.min(first, i), Math.max(last, i)];
    if (to - from < QUOTED_LINES && lineAt(to).end - lineAt(from).start <= QUOTED_CHARACTERS)
      [first, last] = [from, to];
  };
  const near = [1, -1, 2, -2, 3, -3].map((away) => at + away).filter((i) => lines[i]?.text.trim());
  const changed = near.filter((i) => lineAt(i).sign !== " ");
  const isNew = (term: RankedTerm) => !held.slice(first, last + 1).some((terms) => terms.includes(term));
  for (const i of changed.filter((each) => lineAt(each).sign !== lineAt(at).sign).slice(0, 1)) take(i);
  for (const i of [...changed, ...near]) if (held[i]?.some(isNew)) take(i);
  for (const i of changed) if (last - first < 2) take(i);
  const isLong = lineAt(at).text.length > QUOTED_CHARACTERS;
  const extent = isLong ? aroundMatch(lineAt(at), sought) : { start: lineAt(first).start, end: lineAt(last).end };
  const { start, end } = clipped(extent, patch.text);
  return { quote: patch.source.quote(start, end), line: lineAt(first).newLine };
}

/** Of a line that is too long to quote whole, from a few words before its best match. */
function aroundMatch({ text, start, end }: DiffLine, sought: Sought): Extent {
  const starts = [
    0,
    ...[...text.matchAll(new RegExp(`.{${LEAD_CHARACTERS}}\\S{0,40}\\s?`, "gsu"))].map(
      ({ 0: piece, index }) => index + piece.length,
    ),
  ];
  const shares = starts.map((from) => sought.shareIn(text.slice(from, from + 2 * LEAD_CHARACTERS)));
  const from = starts[shares.indexOf(shares.reduce((most, each) => Math.max(most, each)))] ?? 0;
  const to = starts.find((at) => at >= from + 2 * LEAD_CHARACTERS) ?? text.length;
  const offset = end - text.length;
  return { start: from === 0 ? start : offset + from, end: offset + text.slice(0, to).trimEnd().length };
}
