/** Whether a change undoes a commit, from the two edits alone. It knows nothing of what the commit says. */
import { type WordEdit, type WordHunk, range, textsAt } from "./word-edit.js";
import { changesOnlyValues, type Loss } from "./losses.js";
import { type CountsByText, isName, runsOf, shareOf, type Totals, wasWritten } from "./words.js";

export type Undoing = {
  loss: Loss;
  /** The commit's own. */
  hunk: WordHunk;
  /**
   * `reversed`: the code is as it was before the commit, or with `partlyReversed` one place is. `dropped`: a check or
   * a call of the commit's is gone, and nothing does its work. `unwrapped`: one call inside its statement is.
   * `weakened`: its condition or its value now says something else.
   * `warned`: a statement is gone that only a comment speaks for.
   */
  how: "reversed" | "partlyReversed" | "dropped" | "unwrapped" | "weakened" | "warned";
  /** The commit's words that the loss removes, as indexes in `loss.edit.before`. None where the commit only removed. */
  words: number[];
};

/** A commit's edit to the file that is checked, and its totals over all its files. Those are absent for a large commit. */
export type Earlier = { edit: WordEdit; totals?: Totals };

/**
 * Shares of runs. Of those that a hunk added: how many the file still has, and how many of these go. Of those that it
 * removed, how many come back. `ofCommit` is for its runs, and for its words, in all files.
 */
const REVERSED = { stillThere: 0.5, gone: 0.7, back: 0.6, ofLoss: 0.4, ofCommit: 0.6, ofCommitIfExact: 0.3 };
/** For one hunk alone to count as reversed, it and the loss must each take back this share of the other. */
const EXACTLY = 0.8;
/** Shares of the names that the commit wrote in one place, and of the words that the change removes there. */
const DROPPED = { gone: 0.5, ofLoss: 0.5, ofWarned: 0.6 };
/** With no check among its words, a hunk must be this much of its commit to be the fix, and not a detail of it. */
const MAIN_PART = 0.5;
/** Words on each side of what is dropped, and the share of them that must stay. */
const NEIGHBOURS = { count: 10, kept: 0.7 };
/** How far on each side of a loss the commit's words are looked for. */
const NEAR_WORDS = 40;
const CHECKS = /^(?:if|unless|guard|try|catch|except|rescue|finally|ensure|defer|assert)$/;
const EXITS = /^(?:return|throw|raise|goto|break|continue|panic|abort|exit|next)$/;

/** `change` is the whole change's totals. */
export function undoingOf(loss: Loss, change: Totals, { edit, totals }: Earlier): Undoing | undefined {
  const opposed = (hunk: WordHunk) => [...hunk.runs].filter((run) => isOpposed(run, loss.runs)).length;
  const [hunk] = edit.hunks
    .filter((each) => opposed(each) > 0 && !standsElsewhere(edit, each, loss))
    .sort((a, b) => opposed(b) - opposed(a));
  if (!hunk) return undefined;
  const { before } = loss.edit;
  const isTheirs = (at: number) => wasWritten(before, at, { runs: edit.runs, words: hunk.words });
  const isWhole = totals && isTakenBack(totals, change, REVERSED.ofCommit);
  const isPart =
    totals &&
    isTakenBack(hunk, loss, EXACTLY) &&
    isTakenBack(loss, hunk, EXACTLY) &&
    isTakenBack(totals, change, REVERSED.ofCommitIfExact);
  if ((isWhole || isPart) && isHunkReversed(loss, change, hunk, totals)) {
    const words = loss.removed.filter(isTheirs);
    return {
      loss,
      hunk,
      how: isWhole ? "reversed" : "partlyReversed",
      words: words.length > 0 || loss.added.length > loss.removed.length ? words : loss.removed,
    };
  }
  const words = loss.dropped.filter(isTheirs);
  if (words.length === 0 || !neighboursStay(loss, words)) return undefined;
  if (totals) {
    const [from, to] = loss.window;
    const theirs = range(Math.max(0, from - NEAR_WORDS), Math.min(before.length, to + NEAR_WORDS)).filter(isTheirs);
    const isMainPart = hunk.runs.size >= MAIN_PART * totals.runs.size;
    if (isDropped(loss, words, theirs, isMainPart)) return { loss, hunk, how: "dropped", words };
    const isUnwrapped =
      words.length === loss.removed.length && loss.added.length === 0 && before[words[0]!]!.kind === "call";
    if (isMainPart && isUnwrapped) return { loss, hunk, how: "unwrapped", words };
    if (isMainPart && isWeakened(loss, theirs, textsAt(edit.before, hunk.removed)))
      return { loss, hunk, how: "weakened", words };
  }
  const warned = loss.warning?.words ?? [];
  const isWarned =
    shareOf(warned, isTheirs) >= DROPPED.ofWarned &&
    shareOf(warned, (at) => loss.removed.includes(at)) >= DROPPED.ofWarned;
  return isWarned && shareGone(loss, warned) >= DROPPED.gone ? { loss, hunk, how: "warned", words } : undefined;
}

/** Of all the runs or words that a commit changed, the share that the change takes back. */
export function shareUndone(commit: CountsByText, change: CountsByText): number {
  return shareOf([...commit], (entry) => isOpposed(entry, change));
}

/** The same words may have been added in several places, each by its own commit. */
function standsElsewhere(
  { newFile, after }: WordEdit,
  { window: [, , from, to] }: WordHunk,
  { edit, window }: Loss,
): boolean {
  if (!newFile || !edit.oldFile) return false;
  const partners = newFile.linesIn(edit.oldFile);
  const lines = [...new Set(after.slice(Math.max(0, from - 1), to + 1).map(({ line }) => line))];
  const linesNow = lines.map((line) => partners[line - 1]! + 1).filter((line) => line > 0);
  const [first, last] = [edit.before[window[0] - 1]?.line ?? 1, edit.before[window[1]]?.line ?? Infinity];
  return linesNow.length > lines.length / 2 && !linesNow.some((line) => first <= line && line <= last);
}

function isOpposed([text, count]: [string, number], counts: CountsByText): boolean {
  return count * (counts.get(text) ?? 0) < 0;
}

/**
 * The words count too, each as often as it was added: `done(); return;` can become `return done();`, and a check can be
 * written anew in another file. Neither leaves any of the runs.
 */
function isTakenBack(earlier: Totals, later: Totals, share: number): boolean {
  const words = [...earlier.words].filter(([text]) => text !== "}");
  const isUndone = ([text, count]: [string, number]) => (later.words.get(text) ?? 0) / count <= -1;
  return (words.length === 0 || shareOf(words, isUndone) >= share) && shareUndone(earlier.runs, later.runs) >= share;
}

function isHunkReversed(loss: Loss, change: Totals, hunk: WordHunk, commit: Totals): boolean {
  const lasting = [...hunk.runs].filter(([run, count]) => count * (commit.runs.get(run) ?? 0) > 0);
  const isUndone = (run: [string, number]) => isOpposed(run, loss.edit.runs) && isOpposed(run, change.runs);
  const [added, removed] = [lasting.filter(([, count]) => count > 0), lasting.filter(([, count]) => count < 0)];
  const stillThere = added.filter(([run]) => runsOf(loss.edit.before).has(run));
  return (
    stillThere.length >= REVERSED.stillThere * added.length &&
    (added.length === 0 || shareOf(stillThere, isUndone) >= REVERSED.gone) &&
    (removed.length === 0 || shareOf(removed, isUndone) >= REVERSED.back) &&
    shareOf([...loss.runs], (run) => isOpposed(run, commit.runs)) >= REVERSED.ofLoss
  );
}

/** `words` are those of `theirs`, the commit's words in this place, that the loss drops. */
function isDropped(loss: Loss, words: readonly number[], theirs: readonly number[], isMainPart: boolean): boolean {
  const { before, after } = loss.edit;
  const checkLines = new Set(theirs.filter((at) => CHECKS.test(before[at]!.text)).map((at) => before[at]!.line));
  if (loss.added.some((at) => after[at]!.kind !== "syntax")) {
    // Most code that is put another way does what it did. A check whose very condition goes is the exception.
    const losesCondition = words.some((at) => checkLines.has(before[at]!.line) && loss.goneNames.has(before[at]!.text));
    return (
      losesCondition &&
      isMainPart &&
      words.length >= DROPPED.ofLoss * loss.removed.length &&
      shareGone(loss, theirs) >= DROPPED.gone
    );
  }
  const dropsCall = words.some((at) => before[at]!.kind === "call");
  return (dropsCheck(loss, words) || (isMainPart && dropsCall)) && shareGone(loss, theirs) >= DROPPED.gone;
}

export function dropsCheck({ edit }: Loss, words: readonly number[]): boolean {
  return textsAt(edit.before, words).some((text) => CHECKS.test(text));
}

/** Of the distinct names among these words, the share that the change drops and writes nowhere else. */
function shareGone({ edit: { before }, goneNames }: Loss, words: readonly number[]): number {
  const names = new Set(
    textsAt(
      before,
      words.filter((at) => isName(before[at]!)),
    ),
  );
  return shareOf([...names], (name) => goneNames.has(name));
}

/** `replaced` is what the commit took out. */
function isWeakened(loss: Loss, theirs: readonly number[], replaced: readonly string[]): boolean {
  const { edit, removed, added } = loss;
  const written = textsAt(edit.before, theirs);
  const [old, now] = [edit.before[removed[0]!]?.text, edit.after[added[0]!]?.text];
  // A check that turns input away is loosened by a further `and`; one that lets input through, by a further `or`.
  if (old === undefined)
    return written.includes("if") && now === (written.some((text) => EXITS.test(text)) ? "and" : "or");
  if (!changesOnlyValues(edit, loss)) {
    const { kind, line } = edit.before[removed[0]!]!;
    const isInCondition = theirs.some((at) => edit.before[at]!.text === "if" && edit.before[at]!.line === line);
    return isInCondition && kind === "name" && !old.startsWith('"') && removed.length === 1 && added.length === 1;
  }
  if (!/^\d/.test(old)) return written.some((text) => CHECKS.test(text));
  // A limit that is raised again keeps the fix.
  return replaced.length === 1 && Math.sign(Number(old) - Number(replaced[0])) === Math.sign(Number(old) - Number(now));
}

/** Where the code around them goes too, the whole part was rewritten, and may well do the same in another way. */
function neighboursStay({ lost, edit }: Loss, words: readonly number[]): boolean {
  const [first, last] = [words[0]!, words.at(-1)! + 1];
  const around = [
    ...range(Math.max(0, first - NEIGHBOURS.count), first),
    ...range(last, Math.min(edit.before.length, last + NEIGHBOURS.count)),
  ];
  return around.length === 0 || shareOf(around, (at) => !lost.includes(at)) >= NEIGHBOURS.kept;
}
