/** Picks the few units of a file that are worth comparing with a unit. It scans the whole file, so it is the hot loop of a trace. */
import { isNameOrLiteral } from "../code/bag.js";
import type { UnitInFile } from "./likeness.js";
import type { TokenRange, Structure, CodeUnit } from "../code/units.js";
import type { Version } from "../code/version.js";

const CONTEXT_TOKENS = 24;

/** The units of the same kind that share the most words with a unit and its surroundings, or its name or first line. */
export function shortlist(site: UnitInFile, version: Version, most: number): CodeUnit[] {
  const { version: home, unit } = site;
  // Among many repeats of one line, the one that the diff pairs it with must not be lost.
  const line = home.path === version.path ? home.linesIn(version)[home.structure.tokens[unit.start]!.line - 1]! + 1 : 0;
  const paired = line > 0 ? version.structure.unitsIn(version.tokensOn(line, line)) : [];
  return [...new Set([...paired.filter(({ kind }) => kind === unit.kind), ...mostAlike(site, version, most)])];
}

function mostAlike({ version: home, unit }: UnitInFile, version: Version, most: number): CodeUnit[] {
  const { structure, text } = version;
  const { tokens } = structure;
  const surroundings = { start: unit.start - CONTEXT_TOKENS, end: unit.end + CONTEXT_TOKENS };
  const own = countWords(home.structure, unit, structure, "own");
  const around = countWords(home.structure, surroundings, structure, "around");
  const length = unit.end - unit.start;
  const name = home.structure.nameOf(unit);
  const firstLine = home.lines.slice(home.structure.tokens[unit.start]!.line).trim();
  const best: { unit: CodeUnit; likeness: number }[] = [];
  let least = -1;
  for (const other of structure.units) {
    if (other.kind !== unit.kind) continue;
    const { start, end } = other;
    const lengths = length + end - start;
    const context =
      around[Math.min(end + CONTEXT_TOKENS, tokens.length)]! - around[Math.max(0, start - CONTEXT_TOKENS)]!;
    let likeness = Math.min(own[end]! - own[start]!, length) / lengths + context / (lengths + 4 * CONTEXT_TOKENS);
    if (name !== undefined && structure.nameOf(other) === name) likeness += 0.25;
    if (likeness + 0.25 > least && text.startsWith(firstLine, tokens[start]!.start)) likeness += 0.25;
    if (likeness <= least) continue;
    best.splice(best.findLastIndex((each) => each.likeness >= likeness) + 1, 0, { unit: other, likeness });
    best.length = Math.min(best.length, most);
    least = best[most - 1]?.likeness ?? -1;
  }
  return best.map((each) => each.unit);
}

/** Reused, since a new pair for each search would keep the garbage collector busier than the search. */
const counts = { own: new Int32Array(0), around: new Int32Array(0) };

/** For each token of `other`, how many before it are words of `tokenRange` in `home`. Valid until the slot is next used. */
function countWords(home: Structure, tokenRange: TokenRange, other: Structure, slot: keyof typeof counts): Int32Array {
  const size = other.tokens.length + 1;
  if (counts[slot].length < size) counts[slot] = new Int32Array(size);
  const before = counts[slot].fill(0, 0, size);
  const words = home.tokens.slice(Math.max(0, tokenRange.start), tokenRange.end).filter(isNameOrLiteral);
  for (const word of new Set(words.map(({ text }) => text))) for (const at of other.placesOf(word)) before[at + 1] = 1;
  for (let at = 1, sum = 0; at < size; at++) before[at] = sum += before[at]!;
  return before;
}
