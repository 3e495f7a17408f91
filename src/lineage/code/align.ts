/**
 * Pairs the equal items of two sequences, in order. Items that occur once on each side are paired first (the patience
 * method): a plain diff would pair the braces and `return`s of unrelated functions, and is slow on a rewritten file.
 */
import { diffArrays } from "diff";
import { firstWhere } from "../../text/sorted.js";

/** For each item of `a`, the index of its partner in `b`, or -1. */
export function align(a: readonly string[], b: readonly string[]): Int32Array {
  const partners = new Int32Array(a.length).fill(-1);
  const pending: Window[] = [[0, a.length, 0, b.length]];
  for (let window = pending.pop(); window; window = pending.pop()) {
    let [aFrom, aTo, bFrom, bTo] = window;
    while (aFrom < aTo && bFrom < bTo && a[aFrom] === b[bFrom]) partners[aFrom++] = bFrom++;
    while (aFrom < aTo && bFrom < bTo && a[aTo - 1] === b[bTo - 1]) partners[--aTo] = --bTo;
    if (aFrom === aTo || bFrom === bTo) continue;
    const anchors = longestInOrder(uniquePairs(a, b, [aFrom, aTo, bFrom, bTo]));
    if (anchors.length === 0) {
      for (const [inA, inB] of plainPairs(a.slice(aFrom, aTo), b.slice(bFrom, bTo)))
        partners[aFrom + inA] = bFrom + inB;
      continue;
    }
    for (const [inA, inB] of anchors) {
      partners[inA] = inB;
      if (aFrom < inA && bFrom < inB) pending.push([aFrom, inA, bFrom, inB]);
      [aFrom, bFrom] = [inA + 1, inB + 1];
    }
    pending.push([aFrom, aTo, bFrom, bTo]);
  }
  return partners;
}

/** Indexes, with exclusive ends: `aFrom`..`aTo` stands where `bFrom`..`bTo` does. */
export type Window = [aFrom: number, aTo: number, bFrom: number, bTo: number];

/** The runs that found no partner. */
export function differencesOf(partners: Int32Array, lengthOfB: number): Window[] {
  const differences: Window[] = [];
  let aFrom = 0;
  let bFrom = 0;
  for (let inA = 0; inA <= partners.length; inA++) {
    const inB = partners[inA] ?? lengthOfB;
    if (inB < 0) continue;
    if (inA > aFrom || inB > bFrom) differences.push([aFrom, inA, bFrom, inB]);
    aFrom = inA + 1;
    bFrom = inB + 1;
  }
  return differences;
}

type Pair = [inA: number, inB: number];
const REPEATED = -1;

function uniquePairs(a: readonly string[], b: readonly string[], [aFrom, aTo, bFrom, bTo]: Window): Pair[] {
  const placesIn = (items: readonly string[], from: number, to: number) => {
    const places = new Map<string, number>();
    for (let at = from; at < to; at++) places.set(items[at]!, places.has(items[at]!) ? REPEATED : at);
    return places;
  };
  const inB = placesIn(b, bFrom, bTo);
  const pairs: Pair[] = [];
  for (const [item, place] of placesIn(a, aFrom, aTo)) {
    const other = inB.get(item) ?? REPEATED;
    if (place !== REPEATED && other !== REPEATED) pairs.push([place, other]);
  }
  return pairs;
}

function longestInOrder(pairs: readonly Pair[]): Pair[] {
  type LinkedPair = { pair: Pair; previous: LinkedPair | undefined };
  const tails: LinkedPair[] = [];
  for (const pair of pairs) {
    const at = firstWhere(tails, (tail) => tail.pair[1] >= pair[1]);
    tails[at] = { pair, previous: tails[at - 1] };
  }
  const run: Pair[] = [];
  for (let link = tails.at(-1); link; link = link.previous) run.push(link.pair);
  return run.reverse();
}

/** Past this, two runs with no unique item in common are unrelated. */
const MOST_EDITS = 200;

function* plainPairs(a: string[], b: string[]): Generator<Pair> {
  const inB = new Set(b);
  if (!a.some((item) => inB.has(item))) return;
  let [atA, atB] = [0, 0];
  for (const { added, removed, count } of diffArrays(a, b, { maxEditLength: MOST_EDITS }) ?? []) {
    if (!added && !removed) for (let i = 0; i < count; i++) yield [atA + i, atB + i];
    if (!added) atA += count;
    if (!removed) atB += count;
  }
}
