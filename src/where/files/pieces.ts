/**
 * Cuts a file into the pieces that can be returned: a definition with its doc comment, a part of a long one, a run of
 * imports, or the text in between. Every line that is not blank is in exactly one piece. It knows nothing of a query.
 */
import type { Definition, LineRange, Outline } from "../../syntax/types.js";
import type { Lines } from "../../text/lines.js";
import { isCallable, isMinor } from "./symbols.js";

export type FilePiece = LineRange & {
  /** Index in the outline of the innermost definition that holds the whole piece. */
  owner?: number;
  /** `part` is less than the whole of its owner; `preamble` is imports, or the licence above them. */
  shape: "definition" | "part" | "preamble" | "text";
};

/** Some 450 tokens: most functions stay whole, and the default budget still holds several places. */
export const LONGEST_PIECE_CHARS = 1600;
/** A function of which other functions are more than this is a module in all but name. */
const MODULE_SHARE = 0.6;
const LICENCE = /copyright|licen[sc]e/i;

/** `isByFunction` is for a flow, whose hops are functions: a small class is taken apart, and a long function is not. */
export function cutPieces(lines: Lines, outline: Outline, longestChars: number, isByFunction = false): FilePiece[] {
  const children = new Map<number | undefined, number[]>();
  outline.definitions.forEach(({ parent }, index) => {
    const siblings = children.get(parent) ?? [];
    children.set(parent, siblings);
    siblings.push(index);
  });
  const preambles = preamblesOf(lines, outline);
  const depths = new Map(outline.breaks.map(({ line, depth }) => [line, depth]));
  const pieces: FilePiece[] = [];

  const addText = (startLine: number, endLine: number, shape: FilePiece["shape"], owner?: number) => {
    for (const range of split(lines, { startLine, endLine }, depths, longestChars)) {
      pieces.push({ ...range, owner, shape });
    }
  };
  const addBetween = (startLine: number, endLine: number, owner?: number) => {
    if (owner !== undefined) return addText(startLine, endLine, "part", owner);
    let next = startLine;
    for (const preamble of preambles) {
      if (preamble.startLine < next || preamble.endLine > endLine) continue;
      addText(next, preamble.startLine - 1, "text");
      addText(preamble.startLine, preamble.endLine, "preamble");
      next = preamble.endLine + 1;
    }
    addText(next, endLine, "text");
  };
  const addInside = (range: LineRange, owner?: number) => {
    let next = range.startLine;
    for (const index of children.get(owner) ?? []) {
      const child = outline.definitions[index] as Definition;
      // Definitions that share a line, as in minified code, go with the first of them.
      if (child.startLine < next || child.endLine > range.endLine) continue;
      addBetween(next, child.startLine - 1, owner);
      const whole = trimmed(lines, child);
      const isLong = sizeOf(lines, whole) > longestChars;
      const members = (children.get(index) ?? [])
        .map((each) => outline.definitions[each]!)
        .filter((each) => !isMinor(each));
      const memberChars = members.reduce((sum, each) => sum + sizeOf(lines, each), 0);
      const isTakenApart = isCallable(child)
        ? memberChars > MODULE_SHARE * sizeOf(lines, whole)
        : isLong || memberChars > 0;
      if (isByFunction ? isTakenApart : isLong) addInside(child, index);
      else pieces.push({ ...whole, owner: index, shape: "definition" });
      next = child.endLine + 1;
    }
    addBetween(next, range.endLine, owner);
  };
  addInside({ startLine: 1, endLine: lines.count });
  return pieces;
}

function preamblesOf(lines: Lines, { comments: [first], imports }: Outline): LineRange[] {
  const isLicence = first && first.startLine <= 3 && LICENCE.test(lines.text.slice(first.start, first.end));
  return isLicence ? [first, ...imports] : imports;
}

/** Fills each part at least a third, then ends it at the shallowest statement, blank line or indentation in reach. */
function* split(lines: Lines, whole: LineRange, depths: Map<number, number>, longestChars: number) {
  let rest = trimmed(lines, whole);
  while (rest.startLine < rest.endLine && sizeOf(lines, rest) > longestChars) {
    const start = lines.startOf(rest.startLine);
    const lastLine = Math.max(rest.startLine + 1, lines.lineAt(start + longestChars));
    const firstLine = Math.min(lastLine, lines.lineAt(start + longestChars / 3) + 1);
    let best = { line: lastLine, cost: Infinity };
    for (let line = firstLine; line <= lastLine; line++) {
      const cost = costOfCutting(lines, line, depths);
      if (cost <= best.cost) best = { line, cost };
    }
    yield trimmed(lines, { startLine: rest.startLine, endLine: best.line - 1 });
    rest = trimmed(lines, { startLine: best.line, endLine: rest.endLine });
  }
  if (rest.startLine <= rest.endLine) yield rest;
}

/** Any statement is a better place than any other line, and a blank line above breaks a tie. */
function costOfCutting(lines: Lines, line: number, depths: Map<number, number>): number {
  const notAStatement = 1000;
  const followsBlank = isBlank(lines, line - 1);
  const depth = depths.get(line);
  if (depth !== undefined) return 2 * depth + (followsBlank ? 0 : 1);
  const indent = lines.slice(line).search(/[^\s)\]}]/);
  return indent < 0 ? Infinity : notAStatement * (followsBlank ? 1 : 2) + indent;
}

export function trimmed(lines: Lines, { startLine, endLine }: LineRange): LineRange {
  while (startLine <= endLine && isBlank(lines, startLine)) startLine++;
  while (endLine > startLine && isBlank(lines, endLine)) endLine--;
  return { startLine, endLine };
}

function isBlank(lines: Lines, line: number): boolean {
  return !/\S/.test(lines.slice(line));
}

export function sizeOf(lines: Lines, { startLine, endLine }: LineRange): number {
  return lines.endOf(endLine) - lines.startOf(startLine);
}
