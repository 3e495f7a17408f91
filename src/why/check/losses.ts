/** What the checked change removes and adds, once its moves and renames are set aside. It reads no history. */
import { commentsOf } from "../../syntax/comments.js";
import type { Comment } from "../../syntax/types.js";
import { firstWhere } from "../../text/sorted.js";
import { type WordEdit, type WordHunk, range, textsAt } from "./word-edit.js";
import { namesHarm } from "./fix.js";
import { type CountsByText, isName, isValue, runsOver, type Totals, totalsOf, type Word } from "./words.js";

/** A hunk of the checked change that may lose a fix, because it does more than move or rename code. All indexes are in `edit.before`. */
export type Loss = WordHunk & {
  edit: WordEdit;
  /** The removed words that did not move elsewhere. */
  lost: number[];
  /**
   * Those of them that go from code that stays: no import, no part of a definition that goes as a whole, and not
   * renamed. Where the hunk only lengthens a condition, the word that ended it.
   */
  dropped: number[];
  /** The dropped names that the change writes nowhere else. */
  goneNames: Set<string>;
  /** A comment that warns of a harm, and the words of the statement that it stands on, some of which are dropped. */
  warning?: { comment: Comment; words: number[] };
};

/** A name that a change brings to this many places is a deliberate sweep through the code. */
const SWEEP_HUNKS = 10;
const LONGEST_LINE_WORDS = 30;
/** An import only follows from the code that uses it. */
const IMPORT =
  /^\s*(?:import\b|from \S+ import|(?:pub )?use\s|#\s*include|package\s|using [\w.]+;|require[ (_]|(?:const|let|var) [^=]+= require\()/;

export function lossesOf(edits: readonly WordEdit[]): { losses: Loss[]; totals: Totals } {
  const totals = totalsOf(edits);
  const sweeping = sweepingNames(edits);
  const renames = renamesIn(edits);
  const written = new Set(edits.flatMap(({ after, hunks }) => hunks.flatMap(({ added }) => textsAt(after, added))));
  const losses = edits.flatMap((edit) => {
    const { before, after, oldFile } = edit;
    const isInKept = inKeptCode(edit);
    let comments: Comment[] | undefined;
    return edit.hunks.flatMap((hunk): Loss[] => {
      const { removed, added, window } = hunk;
      const isMoreThanMove = [...hunk.runs].some(([run, count]) => count * (totals.runs.get(run) ?? 0) > 0);
      if (!isMoreThanMove || (oldFile && textsAt(after, added).some((text) => sweeping.has(text)))) return [];
      const lost = removed.filter((at) => runsOver(before, at, at + 1).every((run) => (totals.runs.get(run) ?? 0) < 0));
      const isRenamed = (at: number) => (hunk.words.get(renames.get(before[at]!.text) ?? "") ?? 0) > 0;
      const fromKept = lost.filter((at) => isInKept(at) && !isRenamed(at));
      const goneNames = new Set(
        textsAt(
          before,
          fromKept.filter((at) => isName(before[at]!) && !written.has(before[at]!.text)),
        ),
      );
      for (const text of restOfLines(before, window[0], window[1])) goneNames.delete(text);
      const lengthens = removed.length === 0 && window[0] > 0 && /^(?:and|or)$/.test(after[added[0]!]!.text);
      const dropped = lengthens ? [window[0] - 1] : goneNames.size > 0 || changesOnlyValues(edit, hunk) ? fromKept : [];
      if (goneNames.size > 0) comments ??= commentsOf(oldFile!.path, oldFile!.text).filter(({ isDoc }) => !isDoc);
      return [{ ...hunk, edit, lost, dropped, goneNames, warning: comments && warningOn(edit, dropped, comments) }];
    });
  });
  return { losses, totals };
}

/** The words that share a line with the first or the last of a stretch, as `a` does in `a && a.b`. */
function restOfLines(words: readonly Word[], from: number, to: number): string[] {
  const left = words
    .slice(Math.max(0, from - LONGEST_LINE_WORDS), from)
    .filter(({ line }) => line === words[from]?.line);
  const right = words.slice(to, to + LONGEST_LINE_WORDS).filter(({ line }) => line === words[to - 1]?.line);
  return [...left, ...right].map(({ text }) => text);
}

/** An operator, a number or a truth value takes the place of another. */
export function changesOnlyValues({ before, after }: WordEdit, { removed, added }: WordHunk): boolean {
  return (
    removed.length === 1 && added.length <= 1 && [before[removed[0]!]!, ...added.map((at) => after[at]!)].every(isValue)
  );
}

/** The names that the change brings to many places, in files that did not have them. */
function sweepingNames(edits: readonly WordEdit[]): Set<string> {
  const places: CountsByText = new Map();
  for (const { before, after, hunks } of edits) {
    const known = new Set(before.map(({ text }) => text));
    for (const { added } of hunks.filter(({ removed }) => removed.length > 0)) {
      const names = textsAt(
        after,
        added.filter((at) => isName(after[at]!)),
      ).filter((text) => !known.has(text));
      for (const name of new Set(names)) places.set(name, (places.get(name) ?? 0) + 1);
    }
  }
  return new Set([...places].filter(([, count]) => count >= SWEEP_HUNKS).map(([name]) => name));
}

/** A name is renamed when another takes its place beside the same neighbour, more than once in the change. */
function renamesIn(edits: readonly WordEdit[]): Map<string, string> {
  const seen = new Set<string>();
  const renames = new Map<string, string>();
  const namesAt = (words: readonly Word[], indexes: readonly number[]) =>
    indexes
      .filter((at) => isName(words[at]!) && !isValue(words[at]!))
      .map((at) => ({ name: words[at]!.text, sides: [`${words[at - 1]?.text} _`, `_ ${words[at + 1]?.text}`] }));
  for (const { before, after, hunks } of edits) {
    for (const { removed, added } of hunks) {
      const arrivals = new Map(namesAt(after, added).flatMap(({ name, sides }) => sides.map((side) => [side, name])));
      for (const { name, sides } of namesAt(before, removed)) {
        for (const other of new Set(sides.map((side) => arrivals.get(side)))) {
          if (other && other !== name && seen.has(`${name} ${other}`)) renames.set(name, other);
          seen.add(`${name} ${other}`);
        }
      }
    }
  }
  return renames;
}

/** Whether a word's surroundings stay. A definition that goes as a whole takes its fixes with it. */
function inKeptCode({ oldFile, newFile, before, hunks }: WordEdit): (at: number) => boolean {
  if (!oldFile || !newFile) return () => false;
  const removedStarts = new Set(hunks.flatMap(({ removed }) => removed.map((at) => before[at]!.start)));
  const isImport = (line: number) => IMPORT.test(oldFile.lines.slice(line).slice(0, 200));
  return (at) => {
    const { structure } = oldFile;
    const { tokens } = structure;
    for (let unit = structure.unitAround(structure.tokenFrom(before[at]!.start)); unit; unit = unit.parent) {
      const isGone = unit.name !== undefined && removedStarts.has(tokens[unit.name]!.start);
      if (isGone || isImport(tokens[unit.start]!.line)) return false;
    }
    return true;
  };
}

function warningOn(
  { oldFile, before }: WordEdit,
  dropped: readonly number[],
  comments: readonly Comment[],
): Loss["warning"] {
  for (const line of new Set(dropped.map((at) => before[at]!.line))) {
    const comment = comments[firstWhere(comments, ({ endLine }) => endLine >= line - 1)];
    if (!comment || comment.startLine > line || !namesHarm(oldFile!.text.slice(comment.start, comment.end))) continue;
    const [unit] = oldFile!.structure.unitsIn(oldFile!.tokensOn(line, line));
    if (!unit) continue;
    const { from, to } = oldFile!.extentOf(unit);
    const indexAt = (offset: number) => firstWhere(before, ({ start }) => start >= offset);
    return { comment, words: range(indexAt(from), indexAt(to)) };
  }
  return undefined;
}
