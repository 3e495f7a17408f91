/** Says how two versions of a piece of code differ. */
import type { Step } from "../../evidence/results.js";
import { differencesOf } from "../code/align.js";
import type { CodePiece } from "./piece.js";
import { withoutFormatting, type Token } from "../code/tokens.js";
import type { Version } from "../code/version.js";

/** Undefined if the change left it alone. An edit to its comments counts as reformatting. */
export function changeBetween(
  before: CodePiece,
  after: CodePiece,
): Exclude<Step["change"], "introduced" | "restored" | "removed"> | undefined {
  const isSamePath = before.version.path === after.version.path;
  if (after.shape === "file") return isSamePath ? undefined : "moved";
  const isSameText = textOf(before) === textOf(after);
  if (!isSameText && !areEqual(withoutFormatting(tokensOf(before)), withoutFormatting(tokensOf(after))))
    return "modified";
  if (!isSamePath) return "moved";
  if (!isInPlace(before, after)) return "moved";
  return isSameText && indentOf(before) === indentOf(after) ? undefined : "reformatted";
}

/** Whether the earlier piece stands between the unchanged lines above and below the later one. */
function isInPlace(before: CodePiece, after: CodePiece): boolean {
  const partners = after.version.linesIn(before.version);
  const [now, old] = [linesOf(after), linesOf(before)];
  const above = partners.subarray(0, now.startLine - 1).findLast((partner) => partner >= 0) ?? -1;
  const below = partners.subarray(now.endLine).find((partner) => partner >= 0) ?? before.version.lines.count;
  return old.endLine > above && old.startLine <= below + 1;
}

/** Whether they differ by more than layout, comments and names that changed throughout the file. */
export function differInLogic(before: CodePiece, after: CodePiece): boolean {
  const [old, now] = [withoutFormatting(tokensOf(before)), withoutFormatting(tokensOf(after))];
  if (old.length !== now.length) return true;
  const renames = new Map<string, string>();
  for (const [at, name] of old.entries()) {
    if ((renames.get(name) ?? now[at]) !== now[at]) return true;
    renames.set(name, now[at]!);
  }
  const isRenamed = (from: string, to: string) =>
    [from, to].every((name) => /^[\p{L}_$]/u.test(name) && !KEYWORD_VALUES.test(name)) &&
    isRenamedInFile(from, to, before.version, after.version);
  return [...renames].some(([from, to]) => from !== to && !isRenamed(from, to));
}

/**
 * A name that is swapped in one place only, or that the file only ever calls, is another value or function. So is one
 * that is declared in another way, as when a variable takes the place of a constant.
 */
function isRenamedInFile(from: string, to: string, { structure: old }: Version, { structure: now }: Version): boolean {
  const growth = (name: string) => now.placesOf(name).length - old.placesOf(name).length;
  if (growth(from) > -2 || growth(to) < 2) return false;
  const isDeclared = (at: number) => old.tokens[at + 1]?.text !== "(" || old.unitAround(at)?.name === at;
  const followers = new Set(now.placesOf(to).map((at) => now.tokens[at + 1]?.text));
  const usedAlike = old.placesOf(from).filter((at) => followers.has(old.tokens[at + 1]?.text));
  return usedAlike.length >= 2 && old.placesOf(from).some(isDeclared);
}

const KEYWORD_VALUES = /^(?:true|false|null|nil|none|undefined|and|or|break|continue)$/i;

/** Whether the line that opens it differs, as against its body. */
export function differInHead(before: CodePiece, after: CodePiece): boolean {
  const head = (piece: CodePiece) => {
    const { start, end } = piece.version.tokenRangeOf(piece);
    const [unit] = piece.shape === "range" ? [] : piece.version.structure.unitsIn({ start, end: start + 1 });
    return withoutFormatting(piece.version.structure.tokens.slice(start, Math.min(end, unit?.headEnd ?? end)));
  };
  return !areEqual(head(before), head(after));
}

export function editSize(before: Version | undefined, after: Version): { linesInFile: number; hunksInFile: number } {
  if (!before) return { linesInFile: after.lines.count, hunksInFile: 1 };
  if (before.id === after.id) return { linesInFile: 0, hunksInFile: 0 };
  const hunks = differencesOf(after.linesIn(before), before.lines.count);
  const linesInFile = hunks.reduce((sum, [from, to, oldFrom, oldTo]) => sum + to - from + oldTo - oldFrom, 0);
  return { linesInFile, hunksInFile: hunks.length };
}

export function linesOf({ version, from, to }: CodePiece): { startLine: number; endLine: number } {
  return { startLine: version.lines.lineAt(from), endLine: version.lines.lineAt(Math.max(from, to - 1)) };
}

export function textOf({ version, from, to }: CodePiece): string {
  return version.text.slice(from, to);
}

function tokensOf(piece: CodePiece): Token[] {
  const { start, end } = piece.version.tokenRangeOf(piece);
  return piece.version.structure.tokens.slice(start, end);
}

/** Undefined for a piece that starts in the middle of a line. */
function indentOf({ version, from }: CodePiece): string | undefined {
  const lead = version.text.slice(version.text.lastIndexOf("\n", from) + 1, from);
  return /\w/.test(lead) ? undefined : lead;
}

function areEqual(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((item, at) => item === b[at]);
}
