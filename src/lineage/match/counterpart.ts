/** Finds what a unit was in an earlier version of a file, or of another file. It reads nothing. */
import { statementBeforeExtraction } from "./extraction.js";
import { fragmentsFor, fragmentWithin } from "./fragments.js";
import { areHalvesOf, type Likeness, likeness, SAME_CODE, type UnitInFile } from "./likeness.js";
import { shortlist } from "./shortlist.js";
import type { TokenRange } from "../code/units.js";
import type { Version } from "../code/version.js";

/** A file that the code may have come from. */
export type FilePair = {
  readonly before: Version;
  /** Absent if the change deleted it. */
  readonly after?: Version;
  /** Whether `after` is the file that holds the code now. */
  readonly isSameFile: boolean;
};

export type Match = UnitInFile & Likeness;
type Counterparts = {
  match?: Match;
  /** Much the same code, which lives on elsewhere: the unit is a copy of it. */
  original?: Match;
};

const SHORTLIST = 10;
const RIVALS = 5;
const UNMOVED_LINES_ABOVE = 2;
/** Only a unit in the same definition scores this much. */
const UNMOVED_MARGIN = 0.55;
const COPY_LIKENESS = 0.8;

export function findCounterpart(site: UnitInFile, files: FilePair): Counterparts {
  const unmoved = files.isSameFile && findUnmoved(site, files.before);
  if (unmoved) return { match: unmoved };
  let original: Match | undefined;
  for (const match of matchesIn(files.before, site, files.isSameFile)) {
    if (match.score < SAME_CODE) break;
    if (!hasBetterSuccessor(site, match, files)) return { match };
    if (match.text >= COPY_LIKENESS) original ??= match;
  }
  return { match: throughStatement(site, files) ?? throughExtraction(site, files), original };
}

/** Saves the search where only what follows it changed: the diff pairs it and the lines above. */
function findUnmoved(site: UnitInFile, before: Version): Match | undefined {
  const { version, unit } = site;
  const { tokens } = version.structure;
  const partners = version.linesIn(before);
  const line = tokens[unit.start]!.line;
  const shift = partners[line - 1]! + 1 - line;
  const run = partners.subarray(Math.max(0, line - 1 - UNMOVED_LINES_ABOVE), tokens[unit.end - 1]!.line);
  if (run[0]! < 0 || run.some((partner, at) => partner !== run[0]! + at)) return undefined;
  const [twin] = before.structure.unitsIn(before.tokensOn(line + shift, line + shift));
  if (twin?.kind !== unit.kind || twin.end - twin.start !== unit.end - unit.start) return undefined;
  const match = { version: before, unit: twin, ...likeness(site, { version: before, unit: twin }, true) };
  return match.text > 0.99 && match.score >= SAME_CODE + UNMOVED_MARGIN ? match : undefined;
}

/** An argument or an operand says little alone, and its neighbours change; but it goes where its statement goes. */
function throughStatement(site: UnitInFile, files: FilePair): Match | undefined {
  const { version, unit } = site;
  const { parent } = unit;
  if (unit.kind !== "statement" || !parent || unit.end > parent.headEnd) return undefined;
  const { match: whole } = findCounterpart({ version, unit: parent }, files);
  const part = whole && fragmentWithin(site, parent, whole);
  return part && { ...whole, unit: part };
}

function throughExtraction(site: UnitInFile, { before, isSameFile }: FilePair): Match | undefined {
  const unit = isSameFile ? statementBeforeExtraction(site, before) : undefined;
  return unit && { version: before, unit, ...likeness(site, { version: before, unit }, true), score: SAME_CODE };
}

/** Whether other code continues the candidate better than `site` does, and has no better predecessor of its own. */
function hasBetterSuccessor(site: UnitInFile, candidate: Match, { before, after }: FilePair): boolean {
  return [...new Set([after ?? site.version, site.version])].some((version) =>
    matchesIn(version, candidate, version === after, RIVALS).some((rival) => {
      if (rival.score <= candidate.score) return false;
      if (version === site.version && areOneSuccessor(site, rival, candidate)) return false;
      return matchesIn(before, rival, version === after, RIVALS).every(({ score }) => score <= rival.score);
    }),
  );
}

/** A statement is no rival of its own parts, nor one half of a split condition of the other. */
function areOneSuccessor(site: UnitInFile, rival: UnitInFile, candidate: UnitInFile): boolean {
  if (site.unit.start === rival.unit.start) return true;
  if (site.unit.kind === "statement") return overlaps(site.unit, rival.unit);
  return areHalvesOf(site, rival, candidate);
}

/** Best first. */
function matchesIn(version: Version, site: UnitInFile, isSameFile: boolean, most = SHORTLIST): Match[] {
  const units = [...shortlist(site, version, most), ...fragmentsFor(site, version, isSameFile)];
  const matches = units.map((unit) => ({ version, unit, ...likeness(site, { version, unit }, isSameFile) }));
  // A wrapper such as `const (…)` resembles a statement only through the member that does so better.
  const isWrapper = ({ unit, text }: Match) =>
    unit.kind === "statement" && matches.some((inner) => inner.unit.parent === unit && inner.text > text);
  return matches.filter((match) => !isWrapper(match)).sort((a, b) => b.score - a.score);
}

function overlaps(a: TokenRange, b: TokenRange): boolean {
  return a.start < b.end && b.start < a.end;
}
