/** How likely it is that two units, in two versions, are the same piece of code. */
import { type Bag, bagOf, overlap, sharedWeight } from "./bag.js";
import { scopeOf, type Unit } from "./units.js";
import type { Version } from "./version.js";

export type Site = { readonly version: Version; readonly unit: Unit };

export type Likeness = {
  /** From 0 to 1, of the units' own tokens. */
  readonly text: number;
  /** `text`, with the evidence of their surroundings. `SAME_CODE` or more makes a match. */
  readonly score: number;
};

export const SAME_CODE = 0.75;

/** The nearer a candidate is, the less it needs to look the same. */
const WEIGHTS = {
  sameFile: 0.05,
  sameScope: 0.2,
  sameNeighbours: 0.25,
  /** The diff pairs their first lines. It settles ties between repeated lines. */
  pairedByDiff: 0.05,
  /** In one scope a name is an identity, whatever became of the body. */
  sameName: 0.3,
  sameParameters: 0.3,
};
/** Short statements look alike by chance: one of this weight counts for half. */
const CHANCE_WEIGHT = 1;
const NEIGHBOUR_TOKENS = 24;

/** `isSameFile` also holds across a rename. */
export function likeness(a: Site, b: Site, isSameFile: boolean): Likeness {
  const [ours, theirs] = [profileOf(a), profileOf(b)];
  const scope = scopeLikeness(a, b, isSameFile);
  const text = textLikeness(a, b);
  const weight = Math.min(ours.whole.total, theirs.whole.total);
  let score = text * (1 - (1 - scope) * (CHANCE_WEIGHT / (CHANCE_WEIGHT + weight)));
  score += WEIGHTS.sameScope * scope * (a.unit.name === undefined ? 1 : 0.25);
  score += (WEIGHTS.sameNeighbours * (overlap(ours.above, theirs.above) + overlap(ours.below, theirs.below))) / 2;
  if (isSameFile) score += WEIGHTS.sameFile;
  if (isSameFile && a.version.linesIn(b.version)[lineOf(a) - 1] === lineOf(b) - 1) score += WEIGHTS.pairedByDiff;
  if (haveOneName(a, b)) {
    const parameters = overlap(ours.parameters, theirs.parameters);
    score += scope * (WEIGHTS.sameName + WEIGHTS.sameParameters * parameters ** 2);
  }
  return { text, score };
}

/** A loop does not become a condition, nor a block a function; but a statement may grow into either. */
export function areComparable(a: Unit, b: Unit): boolean {
  return a.kind === b.kind;
}

function textLikeness(a: Site, b: Site): number {
  const [ours, theirs] = [profileOf(a), profileOf(b)];
  if (ours.body.total === 0 || theirs.body.total === 0) {
    if (a.unit.kind === "statement") return grownLikeness(ours.whole, theirs.whole);
  }
  const body = grownLikeness(ours.body, theirs.body);
  if (a.unit.name !== undefined) {
    return 0.25 * overlap(ours.name, theirs.name) + 0.15 * overlap(ours.parameters, theirs.parameters) + 0.6 * body;
  }
  if (ours.head.total === 0 && theirs.head.total === 0) return body;
  const head = grownLikeness(ours.head, theirs.head);
  // An edit tends to change the condition or the body, and leave the other.
  return 0.65 * Math.max(head, body) + 0.35 * Math.min(head, body);
}

/** Code grows by additions, so holding all of the other counts for something. */
function grownLikeness(a: Bag, b: Bag): number {
  const smaller = Math.min(a.total, b.total);
  return smaller === 0 ? overlap(a, b) : 0.75 * overlap(a, b) + (0.25 * sharedWeight(a, b)) / smaller;
}

function scopeLikeness(a: Site, b: Site, isSameFile: boolean): number {
  const [ourScope, theirScope] = [scopeOf(a.unit), scopeOf(b.unit)];
  if (!ourScope && !theirScope) return isSameFile ? 1 : 0;
  if (!ourScope || !theirScope) return 0;
  const ours = { version: a.version, unit: ourScope };
  const theirs = { version: b.version, unit: theirScope };
  const isNamesake = haveOneName(ours, theirs);
  if (isNamesake && isSameFile) return 0.8 + 0.2 * overlap(profileOf(ours).parameters, profileOf(theirs).parameters);
  const body = overlap(profileOf(ours).body, profileOf(theirs).body);
  return isNamesake ? 0.4 + 0.6 * body : body * (isSameFile ? 0.9 : 0.7);
}

function haveOneName(a: Site, b: Site): boolean {
  return a.unit.name !== undefined && a.version.structure.nameOf(a.unit) === b.version.structure.nameOf(b.unit);
}

function lineOf({ version, unit }: Site): number {
  return version.structure.tokens[unit.start]!.line;
}

export function weightOf(site: Site): number {
  return profileOf(site).whole.total;
}

type Part = "whole" | "head" | "body" | "name" | "parameters" | "above" | "below";
const profiles = new WeakMap<Unit, Record<Part, Bag>>();

function profileOf({ version, unit }: Site): Record<Part, Bag> {
  let profile = profiles.get(unit);
  if (!profile) {
    const { tokens } = version.structure;
    const { start, headEnd, end, name = headEnd } = unit;
    const isControl = unit.kind !== "statement" && unit.name === undefined;
    const body = bagOf(tokens, headEnd, end);
    profile = {
      whole: bagOf(tokens, start, end),
      head: bagOf(tokens, isControl ? start + 1 : start, headEnd),
      body,
      name: bagOf(tokens, name, Math.min(name + 1, headEnd)),
      parameters: bagOf(tokens, name + 1, headEnd),
      above: bagOf(tokens, start - NEIGHBOUR_TOKENS, start),
      below: bagOf(tokens, end, end + NEIGHBOUR_TOKENS),
    };
    profiles.set(unit, profile);
  }
  return profile;
}
