/** The piece of code that is being followed, in one version of one file, and how it is found in another. */
import { differencesOf } from "../code/align.js";
import { isNameOrLiteral } from "../code/bag.js";
import { findCounterpart, type Match, type FilePair } from "./counterpart.js";
import { weightOf } from "./likeness.js";
import type { TokenRange, CodeUnit } from "../code/units.js";
import type { CharacterRange, Version } from "../code/version.js";

export type CodePiece = CharacterRange & {
  readonly version: Version;
  /** `chain`: a unit with its `else` or `catch` parts. `head`: a unit without its body. `range`: any run of lines. */
  readonly shape: "unit" | "chain" | "head" | "range" | "file";
};

export type FoundPiece = { piece: CodePiece; score: number };

/** What a caller means by these lines. Undefined if the file holds nothing to follow. */
export function pieceAt(version: Version, startLine: number, endLine: number): CodePiece | undefined {
  const { lines, structure } = version;
  const tokenRange = version.tokensOn(startLine, endLine);
  if (tokenRange.start === tokenRange.end) {
    if (!version.isProse && /\w/.test(lines.slice(startLine, endLine)))
      return pieceAt(version.asProse(), startLine, endLine);
    // A blank line belongs with the code below it.
    const nearest = structure.tokens[tokenRange.start] ?? structure.tokens.at(-1);
    return nearest && pieceAt(version, nearest.line, nearest.line);
  }
  const units = structure.unitsIn(tokenRange);
  const isDecorator = (unit: CodeUnit) => /^[@#]$/.test(structure.tokens[unit.start]!.text) && unit.name === undefined;
  const first = units.find((unit) => !isDecorator(unit)) ?? units[0];
  const of = (shape: CodePiece["shape"], part: TokenRange) => ({ version, shape, ...version.extentOf(part) });
  if (!first) {
    const closed = structure.unitAround(tokenRange.start);
    return closed ? of("unit", closed) : of("range", tokenRange);
  }
  if (startLine === endLine) return of("unit", first);
  const lastLine = structure.tokens[tokenRange.end - 1]!.line;
  const last = structure.chainOf(first).find(({ end }) => structure.tokens[end - 1]!.line === lastLine);
  if (!last) return of("range", tokenRange);
  return of(last === first ? "unit" : "chain", { start: first.start, end: last.end });
}

export function headOf(version: Version, unit: CodeUnit): CodePiece {
  const end = Math.max(unit.start + 1, unit.headEnd);
  return { version, shape: "head", ...version.extentOf({ start: unit.start, end }) };
}

export function wholeFile(version: Version): CodePiece {
  return { version, shape: "file", from: 0, to: version.text.length };
}

const LEAST_MARGIN = 48;
const MOST_MARGIN = 4000;

/** The piece with enough around it to occur once in its file. Where another version holds that once too, it is untouched. */
export function uniquePassageOf({ version, shape, from, to }: CodePiece): string | undefined {
  for (let margin = LEAST_MARGIN; shape !== "file" && margin <= MOST_MARGIN; margin *= 4) {
    if (to + margin > version.text.length) return undefined;
    const passage = version.text.slice(Math.max(0, from - margin), to + margin);
    if (version.occurrences(passage, 2) === 1) return passage;
  }
  return undefined;
}

/** The usual case, and cheap: the same characters between the same neighbours, once in each version. */
export function findUntouched(piece: CodePiece, other: Version): CodePiece | undefined {
  if (piece.shape === "file") return wholeFile(other);
  const { text, isProse } = piece.version;
  const version = isProse ? other.asProse() : other;
  if (other.text === text) return { ...piece, version };
  for (let margin = LEAST_MARGIN; margin <= MOST_MARGIN; margin *= 4) {
    const from = Math.max(0, piece.from - margin);
    const passage = text.slice(from, piece.to + margin);
    const at = other.text.indexOf(passage);
    // At the end of the file there is no neighbour to show that the other version's block ends here too.
    if (at < 0 || (piece.to + margin > text.length && !other.text.endsWith(passage))) return undefined;
    const isRepeated =
      other.text.includes(passage, at + 1) || text.indexOf(passage) < from || text.includes(passage, from + 1);
    if (!isRepeated) return { ...piece, version, from: piece.from + at - from, to: piece.to + at - from };
  }
  return undefined;
}

/** The same characters may lie inside a comment or a string in another version, where they can only be read as prose. */
export function withTokens(piece: CodePiece): CodePiece | undefined {
  if (piece.shape === "file") return piece;
  const { start, end } = piece.version.tokenRangeOf(piece);
  if (start < end) return piece;
  return piece.version.isProse ? undefined : withTokens({ ...piece, version: piece.version.asProse(), shape: "range" });
}

/** The piece in `files.before`; or else, as `original`, what it is a copy of. */
export function findPiece(piece: CodePiece, files: FilePair): { found?: FoundPiece; original?: FoundPiece } {
  if (piece.shape === "range") return findRange(piece, files);
  const { match, original } = findCounterpart({ version: piece.version, unit: unitOf(piece) }, files);
  const asFound = ({ version, unit, score }: Match): FoundPiece => {
    if (piece.shape === "head") return { piece: headOf(version, unit), score };
    const end = piece.shape === "chain" ? version.structure.chainOf(unit).at(-1)!.end : unit.end;
    return { piece: { version, shape: piece.shape, ...version.extentOf({ start: unit.start, end }) }, score };
  };
  return { found: match && asFound(match), original: original && asFound(original) };
}

/** Whatever stands in the piece's place, like it or not: for a change that is known to have kept the meaning. */
export function findByPosition(piece: CodePiece, other: Version): FoundPiece | undefined {
  const version = piece.version.isProse ? other.asProse() : other;
  const line = piece.version.lines.lineAt(piece.from) - 1;
  const hunks = differencesOf(piece.version.linesIn(other), other.lines.count);
  const [from = 0, to = 0, oldFrom = 0, oldTo = 0] = hunks.find(([start, end]) => start <= line && line < end) ?? [];
  if (oldFrom === oldTo) return undefined;
  const oldLine = oldFrom + Math.floor(((line - from) * (oldTo - oldFrom)) / (to - from)) + 1;
  const found = pieceAt(version, oldLine, oldLine);
  return found && { piece: found, score: 0 };
}

/** The inside of a function, as a range. */
export function bodyOf(piece: CodePiece): CodePiece | undefined {
  const unit = piece.shape === "unit" ? unitOf(piece) : undefined;
  if (unit?.kind !== "function" || unit.end - unit.headEnd < LEAST_BODY_TOKENS) return undefined;
  return { version: piece.version, shape: "range", ...piece.version.extentOf({ start: unit.headEnd, end: unit.end }) };
}

/** A shorter body is too plain to say where it came from. */
const LEAST_BODY_TOKENS = 12;

/** The unit that a piece starts with. */
export function unitOf(piece: CodePiece): CodeUnit {
  const { structure } = piece.version;
  const tokenRange = piece.version.tokenRangeOf(piece);
  const [unit] = structure.unitsIn({ start: tokenRange.start, end: tokenRange.start + 1 });
  const isWhole = unit && (unit.headEnd <= tokenRange.end || unit.kind !== "statement");
  return isWhole ? unit : structure.fragment(tokenRange);
}

/** A range is followed by its weightiest statements. */
const MOST_MEMBERS = 12;
/** Below this share of a range's weight, what was found is a stray line and not the range. */
const LEAST_RANGE_SHARE = 0.25;

function findRange(piece: CodePiece, files: FilePair): { found?: FoundPiece; original?: FoundPiece } {
  const { version } = piece;
  const tokenRange = version.tokenRangeOf(piece);
  const members = membersOf(version, tokenRange)
    .map(({ unit, isClipped }) => {
      const part = isClipped ? version.structure.fragment({ start: unit.start, end: unit.headEnd }) : unit;
      return { unit, isClipped, weight: weightOf({ version, unit: part }) };
    })
    .sort((a, b) => b.weight - a.weight);
  const searched = members
    .filter(({ unit }, rank) => rank < MOST_MEMBERS || unit.start === tokenRange.start || unit.end === tokenRange.end)
    .map((member) => ({ ...member, ...findCounterpart({ version, unit: member.unit }, files) }));
  const total = searched.reduce((sum, { weight }) => sum + weight, 0);

  const rangeAround = (kind: "match" | "original"): FoundPiece | undefined => {
    const parts = searched.flatMap(({ weight, isClipped, [kind]: match }) => {
      if (!match) return [];
      const { start, headEnd, end } = match.unit;
      return { weight, score: match.score, start, end: isClipped ? Math.min(end, headEnd + 1) : end };
    });
    const reach = 2 * (tokenRange.end - tokenRange.start);
    const near = parts.filter(({ start, end }) => start < parts[0]!.end + reach && end > parts[0]!.start - reach);
    const weight = near.reduce((sum, part) => sum + part.weight, 0);
    if (near.length === 0 || weight < LEAST_RANGE_SHARE * total) return undefined;
    const covering = {
      start: Math.min(...near.map(({ start }) => start)),
      end: Math.max(...near.map(({ end }) => end)),
    };
    const score = near.reduce((sum, part) => sum + part.score * part.weight, 0) / (total || 1);
    return { piece: { version: files.before, shape: "range", ...files.before.extentOf(covering) }, score };
  };
  return { found: rangeAround("match"), original: rangeAround("original") };
}

/** The outermost units in a range of tokens. Of one that runs past its end, only the head is a member. */
function membersOf({ structure }: Version, tokenRange: TokenRange): { unit: CodeUnit; isClipped: boolean }[] {
  const members = [];
  let covered = tokenRange.start;
  for (const unit of structure.unitsIn(tokenRange)) {
    if (unit.start < covered) continue;
    const isClipped = unit.end > tokenRange.end;
    if (isClipped && unit.headEnd > tokenRange.end) {
      members.push({ unit: structure.fragment({ start: unit.start, end: tokenRange.end }), isClipped: false });
      break;
    }
    members.push({ unit, isClipped });
    covered = isClipped ? unit.headEnd : unit.end;
  }
  return members.length > 0 ? members : [{ unit: structure.fragment(tokenRange), isClipped: false }];
}

/** The distinct names and literals in a piece. */
export function wordsIn(piece: CodePiece): string[] {
  const { start, end } = piece.version.tokenRangeOf(piece);
  const named = piece.version.structure.tokens.slice(start, end).filter(isNameOrLiteral);
  const words = named.map(({ text, type }) => (type === "string" ? text.slice(1, -1) : text));
  return [...new Set(words)].filter((word) => word !== "");
}
