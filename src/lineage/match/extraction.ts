/** Naming a part of a statement splits it in two, and what is left may be too little like the original to match it. */
import { isNameOrLiteral } from "../code/bag.js";
import type { UnitInFile } from "./likeness.js";
import type { TokenRange, CodeUnit } from "../code/units.js";
import type { Version } from "../code/version.js";

/** Of the old statement's words, the share that the two new ones must hold between them. */
const LEAST_SHARE_KEPT = 0.9;
/** Fewer words than this are kept by chance. */
const LEAST_WORDS = 3;
const ASSIGNS = /^:?=$/;

/** The statement of `before` that became an assignment to a new name, and `site` just below, which uses that name. */
export function statementBeforeExtraction({ version, unit }: UnitInFile, before: Version): CodeUnit | undefined {
  if (unit.kind !== "statement") return undefined;
  const { tokens } = version.structure;
  const [first, last] = [tokens[unit.start]!.line, tokens[unit.end - 1]!.line];
  const partners = version.linesIn(before);
  // The old statement must be all that stood between the unchanged lines around the two.
  const [above = -1, below = -1] = [partners[first - 3], partners[last]];
  if (above < 0 || below < 0 || below - above < 2 || partners[first - 2]! >= 0) return undefined;
  const replaced = before.tokensOn(above + 2, below);
  const [old] = before.structure.unitsIn(replaced);
  if (old?.kind !== "statement" || old.end < replaced.end - 1) return undefined;

  const assignment = version.tokensOn(first - 1, first - 1);
  const sign = tokens.slice(assignment.start, assignment.end).findIndex(({ text }) => ASSIGNS.test(text));
  const names = namesAndLiteralsIn(version, { start: assignment.start, end: assignment.start + Math.max(0, sign) });
  const [ours, theirs] = [namesAndLiteralsIn(version, unit), namesAndLiteralsIn(before, old)];
  if (!names.some((name) => ours.includes(name) && !theirs.includes(name))) return undefined;
  const both = new Set([...ours, ...namesAndLiteralsIn(version, assignment)]);
  const kept = theirs.filter((word) => both.has(word));
  return kept.length >= Math.max(LEAST_WORDS, LEAST_SHARE_KEPT * theirs.length) ? old : undefined;
}

function namesAndLiteralsIn({ structure }: Version, { start, end }: TokenRange): string[] {
  return structure.tokens.slice(start, end).flatMap((token) => (isNameOrLiteral(token) ? token.text : []));
}
