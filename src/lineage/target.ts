/** The piece of a file that a caller's lines and text mean. */
import { WhereforeError } from "../evidence/errors.js";
import { inline, shown } from "../text/display.js";
import { checkRange, formatPlace } from "../workspace/place.js";
import { headOf, type CodePiece, pieceAt, unitOf, wholeFile } from "./match/piece.js";
import type { Target } from "./types.js";
import type { TokenRange } from "./code/units.js";
import type { CharacterRange, Version } from "./code/version.js";

export function pieceFor(version: Version, { path, line, endLine, text }: Target): CodePiece {
  if (line === undefined) {
    if (!text?.trim()) return wholeFile(version);
    throw new WhereforeError("badArgument", "The argument text is given without line", "give the line that holds it");
  }
  if (version.text === "") {
    const message = `${inline(path)} is empty, binary or too large to trace by line`;
    throw new WhereforeError("badArgument", message, "leave the line out");
  }
  const range = checkRange(path, version.lines.count, line, endLine);
  if (!text?.trim()) return pieceAt(version, range.startLine, range.endLine) ?? wholeFile(version);
  const meant = find(version, text, range.startLine, range.endLine);
  if (meant) return statementAt(version, meant);
  const elsewhere = find(version, text, 1, version.lines.count);
  throw new WhereforeError(
    "badArgument",
    `The text ${shown(text)} is not on ${inline(formatPlace(path, range.startLine, range.endLine))}`,
    elsewhere ? `it is on line ${version.lines.lineAt(elsewhere.from)}` : "copy a part of the line, or leave text out",
  );
}

/** Spacing never counts, and letter case only where it tells two places apart. */
function find({ lines }: Version, text: string, startLine: number, endLine: number): CharacterRange | undefined {
  const characters = Array.from(text.replace(/\s/g, ""), (each) => each.replace(/[\\^$.*+?()[\]{}|]/, "\\$&"));
  const [pattern, within] = [characters.join("\\s*"), lines.slice(startLine, endLine)];
  const match = new RegExp(pattern).exec(within) ?? new RegExp(pattern, "i").exec(within);
  if (!match) return undefined;
  const from = lines.startOf(startLine) + match.index;
  return { from, to: from + match[0].length };
}

/** The comment, the one statement of several, or the line that opens a block without its body. */
function statementAt(version: Version, meant: CharacterRange): CodePiece {
  const { lines, structure } = version;
  const [startLine, endLine] = [lines.lineAt(meant.from), lines.lineAt(meant.to - 1)];
  // The text may start inside a token, such as a string.
  const last = structure.tokenFrom(meant.to) - 1;
  const isInCode = last >= 0 && version.extentOf({ start: last, end: last + 1 }).to > meant.from;
  const piece = pieceAt(isInCode ? version : version.asProse(), startLine, endLine) ?? wholeFile(version);
  if (!isInCode || startLine < endLine || piece.shape !== "unit") return piece;
  const onLine = version.tokensOn(startLine, endLine);
  const part = statementsIn(version, onLine).find(({ end }) => end > last) ?? onLine;
  if (part.end - part.start < onLine.end - onLine.start) return { version, shape: "unit", ...version.extentOf(part) };
  const unit = unitOf(piece);
  const hasBodyBelow = unit.headEnd >= onLine.end - 1 && unit.end > onLine.end;
  return hasBodyBelow ? headOf(version, unit) : piece;
}

/** Cut at each `;` that is not inside round brackets, as those of a `for` are. */
function statementsIn({ structure: { tokens } }: Version, { start, end }: TokenRange): TokenRange[] {
  const statements: TokenRange[] = [];
  for (let from = start, at = start; at < end; at++) {
    if (tokens[at]!.text === "(") at = Math.min(Math.max(at, tokens[at]!.mate), end - 1);
    if (tokens[at]!.text !== ";" && at < end - 1) continue;
    statements.push({ start: from, end: at + 1 });
    from = at + 1;
  }
  return statements;
}
