/** Finds what a unit was in an earlier version of a file, or of another file. It reads nothing. */
import { align } from "./align.js";
import { isTelling } from "./bag.js";
import { areComparable, type Likeness, likeness, SAME_CODE, type Site } from "./likeness.js";
import type { Unit } from "./units.js";
import type { Version } from "./version.js";

/** A file that the code may have come from. */
export type Provider = {
  readonly before: Version;
  /** Absent if the change deleted it. */
  readonly after?: Version;
  /** Whether `after` is the file that holds the code now. */
  readonly isSameFile: boolean;
};

export type Match = Site & Likeness;
export type Search = {
  match?: Match;
  /** Much the same code, which lives on elsewhere: the unit is a copy of it. */
  original?: Match;
};

const SHORTLIST = 16;
const CONTEXT_TOKENS = 24;
const COPY_LIKENESS = 0.8;

export function findCounterpart(site: Site, provider: Provider): Search {
  const { isSameFile } = provider;
  const sites = shortlist(site, provider.before);
  const fragment = isSameFile && fragmentFor(site, provider.before);
  const matches = (fragment ? [...sites, fragment] : sites)
    .map((candidate) => ({ ...candidate, ...likeness(site, candidate, isSameFile) }))
    .filter(({ score }) => score >= SAME_CODE)
    .sort((a, b) => b.score - a.score);
  let original: Match | undefined;
  for (const match of matches) {
    if (!hasBetterHeir(site, match, provider)) return { match };
    if (match.text >= COPY_LIKENESS) original ??= match;
  }
  return { original };
}

/** Whether other code continues the candidate better than `site` does, and has no better past of its own. */
function hasBetterHeir(site: Site, candidate: Match, { before, after }: Provider): boolean {
  return [...new Set([after ?? site.version, site.version])].some((version) => {
    const isSameFile = version === after;
    const rivals = shortlist(candidate, version).filter(
      ({ unit }) => version !== site.version || unit.start !== site.unit.start,
    );
    const fragment = isSameFile && !before.structure.units.includes(candidate.unit) && fragmentFor(candidate, version);
    if (fragment && (fragment.unit.end <= site.unit.start || fragment.unit.start >= site.unit.end))
      rivals.push(fragment);
    return rivals.some((rival) => {
      const { score } = likeness(rival, candidate, isSameFile);
      if (score <= candidate.score) return false;
      return !shortlist(rival, before).some((other) => likeness(rival, other, isSameFile).score > score);
    });
  });
}

/** The units of `version` that share the most words with a unit and its surroundings, and those of the same name. */
function shortlist({ version: home, unit }: Site, version: Version): Site[] {
  const { tokens, units } = version.structure;
  const sharedBefore = (start: number, end: number) => {
    const wanted = new Set(
      home.structure.tokens.slice(Math.max(0, start), end).flatMap((token) => (isTelling(token) ? token.text : [])),
    );
    const counts = new Int32Array(tokens.length + 1);
    for (let at = 0; at < tokens.length; at++) {
      const token = tokens[at]!;
      counts[at + 1] = counts[at]! + (token.type !== "mark" && wanted.has(token.text) ? 1 : 0);
    }
    return (from: number, to: number) => counts[Math.min(to, tokens.length)]! - counts[Math.max(0, from)]!;
  };
  const own = sharedBefore(unit.start, unit.end);
  const around = sharedBefore(unit.start - CONTEXT_TOKENS, unit.end + CONTEXT_TOKENS);
  const length = unit.end - unit.start;
  const name = home.structure.nameOf(unit);
  const firstLine = home.lines.slice(home.structure.tokens[unit.start]!.line).trim();
  const promise = (other: Unit) => {
    const { start, end } = other;
    const shared = Math.min(own(start, end), length) / (length + end - start);
    const context = around(start - CONTEXT_TOKENS, end + CONTEXT_TOKENS) / (length + end - start + 4 * CONTEXT_TOKENS);
    const isNamesake = name !== undefined && version.structure.nameOf(other) === name;
    const opensAlike = version.text.startsWith(firstLine, tokens[start]!.start);
    return shared + context + (isNamesake || opensAlike ? 1 : 0);
  };
  return units
    .filter((other) => areComparable(unit, other))
    .map((other) => ({ version, unit: other, promise: promise(other) }))
    .sort((a, b) => b.promise - a.promise)
    .slice(0, SHORTLIST);
}

const LONGEST_HUNK_TOKENS = 4000;
const FRAGMENT_SHARE = 0.7;

/**
 * Where lines were joined or split, a statement's tokens stand in the middle of another line. They are looked for
 * between the nearest lines above and below that did not change.
 */
function fragmentFor({ version: home, unit }: Site, version: Version): Site | undefined {
  if (unit.kind !== "statement") return undefined;
  const partners = home.linesIn(version);
  const { tokens } = home.structure;
  let above = tokens[unit.start]!.line - 2;
  let below = tokens[unit.end - 1]!.line;
  while (above >= 0 && partners[above]! < 0) above--;
  while (below < partners.length && partners[below]! < 0) below++;
  const between = (file: Version, lineAbove: number, lineBelow: number) =>
    file.stretchOf({ from: file.lines.startOf(lineAbove + 2), to: file.lines.startOf(lineBelow + 1) });
  const ours = between(home, above, below);
  const theirs = between(version, partners[above] ?? -1, partners[below] ?? version.lines.count);
  if (Math.max(ours.end - ours.start, theirs.end - theirs.start) > LONGEST_HUNK_TOKENS) return undefined;

  const texts = (file: Version, { start, end }: typeof ours) =>
    file.structure.tokens.slice(start, end).map(({ text, type }) => (type === "string" ? text.slice(1, -1) : text));
  const paired = align(texts(home, ours), texts(version, theirs));
  const images = [...paired.subarray(unit.start - ours.start, unit.end - ours.start)].filter((at) => at >= 0);
  if (images.length === 0) return undefined;
  const [start, end] = [theirs.start + images[0]!, theirs.start + images.at(-1)! + 1];
  if (images.length < FRAGMENT_SHARE * Math.max(unit.end - unit.start, end - start)) return undefined;
  const [whole] = version.structure.unitsIn({ start, end: start + 1 });
  const isWholeUnit = whole?.kind === "statement" && whole.end >= end && whole.end - end <= 1;
  return { version, unit: isWholeUnit ? whole : version.structure.fragment({ start, end }) };
}
