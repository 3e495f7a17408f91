/** One statement can be made of two: a variable is inlined, or two conditions become one. The walk follows only the likelier. */
import { linesOf } from "./difference.js";
import { headOf, withTokens, type CodePiece, unitOf, wordsIn } from "./piece.js";
import type { CodeUnit } from "../code/units.js";
import type { Version } from "../code/version.js";

const NEAR_LINES = 12;
/** Of the words that the edit brought, the share that the other statement must have held. */
const LEAST_SHARE = 0.6;

/** The statement beside `before` that the change took out, and whose words it put into `after`. */
export function statementJoinedWith(before: CodePiece, after: CodePiece): CodePiece | undefined {
  const [was, is] = [statementOf(before), statementOf(after)];
  if (!was || !is) return undefined;
  const [known, kept] = [wordsIn(was), wordsIn(is)];
  const gained = kept.filter((word) => !known.includes(word));
  if (gained.length === 0) return undefined;

  const { version } = before;
  const own = unitOf(before);
  const { startLine, endLine } = linesOf(was);
  const near = version.tokensOn(
    Math.max(1, startLine - NEAR_LINES),
    Math.min(version.lines.count, endLine + NEAR_LINES),
  );
  const partners = version.linesIn(after.version);
  const isInlined = (from: CodeUnit, into: readonly string[]) =>
    namesAssigned(version, from).some((name) => into.includes(name) && !kept.includes(name));
  for (const unit of version.structure.unitsIn(near)) {
    const other = headOf(version, unit);
    const isGone = partners[linesOf(other).startLine - 1]! < 0;
    if (!isGone || unit.name !== undefined || (other.from < was.to && was.from < other.to)) continue;
    const words = wordsIn(other);
    if (gained.filter((word) => words.includes(word)).length < LEAST_SHARE * gained.length) continue;
    if ((unit.kind === "if" && own.kind === "if") || isInlined(own, words) || isInlined(unit, known)) return other;
  }
  return undefined;
}

/** Of a block, the line that opens it. */
function statementOf(piece: CodePiece): CodePiece | undefined {
  if (piece.shape === "file" || piece.shape === "range" || piece.version.isProse || withTokens(piece) !== piece)
    return undefined;
  const unit = unitOf(piece);
  return unit.name === undefined ? headOf(piece.version, unit) : undefined;
}

/** The value may be wrapped onto a line of its own, and so be a unit inside the assignment. */
function namesAssigned({ structure }: Version, unit: CodeUnit): string[] {
  const { start, headEnd } = unit.parent?.kind === "statement" && unit.end <= unit.parent.headEnd ? unit.parent : unit;
  const head = structure.tokens.slice(start, headEnd);
  const sign = head.findIndex(({ text }) => text === "=");
  if (sign < 0 || head[sign + 1]?.text === "=") return [];
  return head.slice(0, sign).flatMap(({ text, type }) => (type === "word" ? text : []));
}
