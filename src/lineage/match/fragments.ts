/** Where lines were joined or split, a statement's tokens stand in the middle of another line. This finds them there. */
import { LRUCache } from "lru-cache";
import { align } from "../code/align.js";
import { isNameOrLiteral } from "../code/bag.js";
import type { UnitInFile } from "./likeness.js";
import { withoutFormatting } from "../code/tokens.js";
import type { TokenRange, CodeUnit } from "../code/units.js";
import type { Version } from "../code/version.js";

const LONGEST_HUNK_TOKENS = 3000;
const LEAST_SHARE_PAIRED = 0.7;
/** Fewer words than this in a row occur by chance, and so do those that occur more often than this. */
const LEAST_WORDS = 3;
const MOST_REPEATS = 3;

/** Every statement of a hunk needs the same one. */
const alignments = new LRUCache<string, Int32Array>({ max: 200 });

export function fragmentsFor(site: UnitInFile, version: Version, isSameFile: boolean): CodeUnit[] {
  if (site.unit.kind !== "statement") return [];
  const inPlace = isSameFile ? alignedInHunk(site, version) : undefined;
  return (inPlace ? [inPlace] : repeatsOf(site, version)).map((tokenRange) => unitAt(version, tokenRange));
}

/** Where a part of one statement stands in another version of that statement. */
export function fragmentWithin(part: UnitInFile, ours: TokenRange, theirs: UnitInFile): CodeUnit | undefined {
  const aligned = alignedRange(part, ours, theirs.version, theirs.unit) ?? valueInPlaceOf(part, ours, theirs);
  return aligned && unitAt(theirs.version, aligned);
}

/** A lone value has nothing in common with the value that it replaced, but what stands on either side. */
function valueInPlaceOf({ version, unit }: UnitInFile, ours: TokenRange, theirs: UnitInFile): TokenRange | undefined {
  const [now, old] = [version.structure.tokens, theirs.version.structure.tokens];
  const isLone = withoutFormatting(now.slice(unit.start, unit.end)).length === 1;
  const start = theirs.unit.start + unit.start - ours.start;
  const haveOneLength = ours.end - ours.start === theirs.unit.end - theirs.unit.start;
  const isInPlace = [-2, -1, 1].every((offset) => now[unit.start + offset]?.text === old[start + offset]?.text);
  return isLone && haveOneLength && isInPlace ? { start, end: start + 1 } : undefined;
}

function unitAt({ structure }: Version, { start, end }: TokenRange): CodeUnit {
  const [whole] = structure.unitsIn({ start, end: start + 1 });
  const isWhole = whole?.kind === "statement" && whole.end >= end && whole.end - end <= 1;
  return isWhole ? whole : structure.fragment({ start, end });
}

/** By a diff of the tokens between the nearest unchanged lines above and below. */
function alignedInHunk(site: UnitInFile, version: Version): TokenRange | undefined {
  const { version: home, unit } = site;
  const partners = home.linesIn(version);
  const { tokens } = home.structure;
  let above = tokens[unit.start]!.line - 2;
  let below = tokens[unit.end - 1]!.line;
  while (above >= 0 && partners[above]! < 0) above--;
  while (below < partners.length && partners[below]! < 0) below++;
  const ours = home.tokensOn(above + 2, below);
  const theirs = version.tokensOn((partners[above] ?? -1) + 2, partners[below] ?? version.lines.count);
  return alignedRange(site, ours, version, theirs);
}

function alignedRange(
  { version: home, unit }: UnitInFile,
  ours: TokenRange,
  version: Version,
  theirs: TokenRange,
): TokenRange | undefined {
  if (Math.max(ours.end - ours.start, theirs.end - theirs.start) > LONGEST_HUNK_TOKENS) return undefined;

  const texts = (file: Version, { start, end }: TokenRange) =>
    file.structure.tokens.slice(start, end).map(({ text, type }) => (type === "string" ? text.slice(1, -1) : text));
  const key = [
    home.id,
    home.path,
    home.isProse,
    ours.start,
    ours.end,
    version.id,
    version.path,
    version.isProse,
    theirs.start,
    theirs.end,
  ].join();
  const paired = alignments.get(key) ?? align(texts(home, ours), texts(version, theirs));
  alignments.set(key, paired);
  const partnersOfUnit = paired.subarray(unit.start - ours.start, unit.end - ours.start).filter((at) => at >= 0);
  if (partnersOfUnit.length === 0) return undefined;
  const aligned = { start: theirs.start + partnersOfUnit[0]!, end: theirs.start + partnersOfUnit.at(-1)! + 1 };
  const longer = Math.max(
    withoutFormatting(home.structure.tokens.slice(unit.start, unit.end)).length,
    aligned.end - aligned.start,
  );
  return partnersOfUnit.length >= LEAST_SHARE_PAIRED * longer ? aligned : undefined;
}

/** The very same tokens, anywhere in the file. */
function repeatsOf({ version: home, unit }: UnitInFile, { structure }: Version): TokenRange[] {
  const wanted = home.structure.tokens.slice(unit.start, unit.end);
  if (";,".includes(wanted.at(-1)!.text)) wanted.pop();
  if (wanted.filter(isNameOrLiteral).length < LEAST_WORDS) return [];
  const anchor = wanted.findIndex(isNameOrLiteral);
  const repeats = structure
    .placesOf(wanted[anchor]!.text)
    .map((at) => ({ start: at - anchor, end: at - anchor + wanted.length }))
    .filter(({ start }) => wanted.every(({ text }, at) => structure.tokens[start + at]?.text === text));
  return repeats.length <= MOST_REPEATS ? repeats : [];
}
