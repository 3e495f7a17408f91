/**
 * Scores every commit that holds a query's terms (BM25F without term counts) and picks the best. It sees only postings
 * and commit times, and its result does not depend on row numbers or on commits outside the set.
 */
import { type Field, PART, PART_OF } from "../../store/commit-terms.js";
import type { CommitSet } from "../../store/local.js";
import { OCCURRENCES, occurrenceIn, type PostingBlock, rowIn } from "../../store/postings.js";

export type TermPostings = {
  postings: readonly PostingBlock[];
  /** Its share of the query. */
  share: number;
  weighing: Weighing;
};
/** For one commit and one term: the points that each field earned. */
export type FieldPoints = Partial<Record<Field, number>>;

/** By what a commit says, or by what it did. */
export type Weighing = keyof typeof FIELD_WEIGHTS;

const FIELD_WEIGHTS = {
  // A subject names the change; a changed line may hold a word by chance.
  said: { subject: 2, body: 1, paths: 0.5, added: 0.7, removed: 0.7, touched: 0.35 },
  // A change of behaviour edits code that was there, and its message often speaks of something else.
  done: { subject: 1, body: 0.7, paths: 1, added: 0.6, removed: 1, touched: 0.8 },
} satisfies Record<string, Record<Field, number>>;
/** In terms. */
const USUAL_SIZES: Record<Field, number> = { subject: 8, body: 30, paths: 10, added: 40, removed: 25, touched: 30 };
/** How much of a field's weight depends on its size: a word among thousands says little about the commit. */
const SIZE_EFFECT = 0.6;
/** The strength at which a term earns half of its points. */
const HALF_STRENGTH = 1;
export const ROUTINE_FACTOR = 0.4;
const NEARLY_AS_MUCH = 0.6;
/** Strengths are whole numbers, so that their sum is the same in any order. */
const UNIT = 1000;

const strengthsBy = (weights: Record<Field, number>) =>
  Uint16Array.from(OCCURRENCES, ({ field, size }) => {
    const dilution = 1 - SIZE_EFFECT + SIZE_EFFECT * Math.sqrt(size / USUAL_SIZES[field]);
    return Math.max(1, Math.round((UNIT * weights[field]) / dilution));
  });
const STRENGTHS = { said: strengthsBy(FIELD_WEIGHTS.said), done: strengthsBy(FIELD_WEIGHTS.done) };
const IS_ROUTINE = Uint8Array.from(OCCURRENCES, ({ isRoutine }) => Number(isRoutine));
const IS_MESSAGE = Uint8Array.from(OCCURRENCES, ({ field }) => Number(field === "subject" || field === "body"));
const saturated = (strength: number) => strength / (strength + HALF_STRENGTH * UNIT);

/** How many commits of the set hold the term anywhere, and how many in their message. */
export function countHolders(
  postings: readonly PostingBlock[],
  { times }: CommitSet,
): { commits: number; messages: number } {
  const seen = new Uint8Array(times.length);
  let commits = 0;
  let messages = 0;
  for (const block of postings) {
    for (const entry of block.entries) {
      const row = rowIn(block, entry);
      if (!times[row]) continue;
      const before = seen[row] as number;
      if (before === 0) commits++;
      if (before < 2 && IS_MESSAGE[occurrenceIn(entry)]) messages++;
      seen[row] = Math.max(before, 1 + (IS_MESSAGE[occurrenceIn(entry)] as number));
    }
  }
  return { commits, messages };
}

/** The newest `limit` rows among those that hold nearly as much of the query as any does. */
export function newestRows(terms: readonly TermPostings[], { times }: CommitSet, limit: number): number[] {
  const held = new Float32Array(times.length);
  for (const { postings, share } of terms) {
    const rows = new Set(postings.flatMap((block) => Array.from(block.entries, (entry) => rowIn(block, entry))));
    for (const row of rows) if (times[row]) held[row] = (held[row] as number) + share;
  }
  const least = NEARLY_AS_MUCH * held.reduce((most, each) => Math.max(most, each), 0);
  return topRows(
    held.map((each) => Number(each > least)),
    times,
    limit,
  );
}

/** The best `limit` rows, newest first among equals, and any more that tie with the last of them. */
export function bestRows(
  terms: readonly TermPostings[],
  context: readonly TermPostings[],
  scope: CommitSet,
  limit: number,
): number[] {
  const { times } = scope;
  const scores = new Float32Array(times.length);
  const strengths = new Uint16Array(times.length);
  const isRoutine = new Uint8Array(times.length);
  const add = ({ postings, share, weighing }: TermPostings, among: ArrayLike<number>) => {
    const strengthOf = STRENGTHS[weighing];
    for (const block of postings) {
      for (const entry of block.entries) {
        const row = rowIn(block, entry);
        if (!among[row]) continue;
        strengths[row] = (strengths[row] as number) + (strengthOf[occurrenceIn(entry)] as number);
        if (IS_ROUTINE[occurrenceIn(entry)]) isRoutine[row] = 1;
      }
      for (const entry of block.entries) {
        const row = rowIn(block, entry);
        if (!strengths[row]) continue;
        scores[row] = (scores[row] as number) + share * saturated(strengths[row]);
        strengths[row] = 0;
      }
    }
  };
  for (const term of terms) add(term, times);
  for (const term of context) add(term, scores);
  for (let row = isRoutine.indexOf(1); row >= 0; row = isRoutine.indexOf(1, row + 1)) {
    scores[row] = (scores[row] as number) * ROUTINE_FACTOR;
  }
  return topRows(scores, times, limit);
}

function topRows(scores: Float32Array, times: Uint32Array, limit: number): number[] {
  const order = (a: number, b: number) =>
    (scores[b] as number) - (scores[a] as number) || (times[b] as number) - (times[a] as number);
  let best: number[] = [];
  let least = Number.MIN_VALUE;
  let room = 4 * limit;
  const trim = () => {
    const last = best.sort(order)[limit - 1];
    if (last === undefined) return;
    best = best.filter((row) => order(row, last) <= 0);
    least = scores[last] as number;
    room = 4 * best.length;
  };
  for (let row = 1; row < scores.length; row++) if ((scores[row] as number) >= least && best.push(row) >= room) trim();
  trim();
  return best;
}

/** What one term earned each of these rows. The points of a row add up to what `bestRows` gave it for the term. */
export function fieldPoints({ postings, share, weighing }: TermPostings, rows: CommitSet): Map<number, FieldPoints> {
  const found = new Map<number, [Field, number][]>();
  for (const block of postings) {
    for (const entry of block.entries) {
      const row = rowIn(block, entry);
      const occurrence = rows.times[row] ? OCCURRENCES[occurrenceIn(entry)] : undefined;
      if (occurrence)
        found.set(row, [
          ...(found.get(row) ?? []),
          [occurrence.field, STRENGTHS[weighing][occurrenceIn(entry)] as number],
        ]);
    }
  }
  const points = new Map<number, FieldPoints>();
  for (const [row, fields] of found) {
    const total = fields.reduce((sum, [, strength]) => sum + strength, 0);
    points.set(
      row,
      Object.fromEntries(fields.map(([field, strength]) => [field, (share * saturated(total) * strength) / total])),
    );
  }
  return points;
}

/** The rows that first added a term, and those that removed it if none has added or touched it since. */
export function firstAndLastRows(
  { postings }: TermPostings,
  { times }: CommitSet,
): { first: number[]; last: number[] } {
  const found = { first: [] as number[], last: [] as number[] };
  let [firstTime, lastTime] = [Infinity, 0];
  for (const block of postings) {
    for (const entry of block.entries) {
      const row = rowIn(block, entry);
      const time = times[row];
      const field = OCCURRENCES[occurrenceIn(entry)]?.field;
      if (!time || !field || PART_OF[field] !== PART.hunks) continue;
      if (field === "added" && time < firstTime) [firstTime, found.first] = [time, []];
      if (field === "added" && time === firstTime) found.first.push(row);
      if (time > lastTime) [lastTime, found.last] = [time, []];
      if (field === "removed" && time === lastTime) found.last.push(row);
    }
  }
  return found;
}
