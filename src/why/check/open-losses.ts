/** The losses of one file that its history has not yet accounted for, compared with one patch after another. */
import type { FileDiff, Hunk } from "../../git/diff/parse.js";
import type { Loss } from "./losses.js";
import {
  type CountsByText,
  growth,
  runsOf,
  runsOver,
  shareOf,
  type Totals,
  totalsOf,
  wasWritten,
  type Word,
  wordsOf,
} from "./words.js";

/** A line that a patch wrote, or with no `line` the file that it added, and which may only have moved there. */
export type Arrival = { line?: number; losses: Loss[] };

/** Of a patch's hunk, the share of runs that a loss must take back for the two to be compared in full. */
const WORTH_COMPARING = 0.3;
/** When a loss and a hunk have this share of their runs in opposite directions, the loss reverses it, and no older patch is read. */
const TAKEN_BACK = 0.8;
/** Further back in a file's history, only the author of a dropped word is still looked for. */
const RECENT_PATCHES = 200;
/** The same goes for its history under a former name, once it has had this many patches under the present one. */
const YOUNG_FILE_PATCHES = 30;
/** Of the runs that a loss takes out, the share that a copy elsewhere in the file has. */
const REPEATED = 0.7;
/** Fewer lines are seldom moved in from another file, and looking costs a read of the whole commit. */
const LEAST_MOVED_LINES = 6;
/** On each side of a loss, and the share of them that a hunk in the same place has. */
const SURROUNDINGS = { words: 6, share: 0.8 };

export class OpenLosses {
  /** Each with the lost words whose author is not known yet. */
  readonly #open = new Map<Loss, Set<number>>();
  readonly #byRun = new Map<string, Loss[]>();
  readonly #repeated: ReadonlySet<Loss>;
  readonly #isThorough: boolean;
  /** The losses with dropped words that no patch has yet been seen to write. */
  readonly #unexplained: Set<Loss>;
  #patches = 0;

  constructor(losses: readonly Loss[], isThorough: boolean) {
    // With nothing removed, all that is left to look for is a commit that took the added words out.
    this.#isThorough = isThorough || losses.every(({ lost }) => lost.length === 0);
    this.#unexplained = new Set(losses.filter(({ dropped }) => dropped.length > 0));
    this.#repeated = new Set(losses.filter(isRepeatedInFile));
    for (const loss of losses) {
      const names = loss.lost.filter((at) => loss.edit.before[at]!.kind !== "syntax");
      this.#open.set(loss, new Set(names.length > 0 ? names : loss.lost));
      for (const run of loss.runs.keys()) if (!this.#byRun.get(run)?.push(loss)) this.#byRun.set(run, [loss]);
    }
  }

  get isSettled(): boolean {
    return this.#isThorough ? this.#open.size === 0 : [...this.#open.values()].every(({ size }) => size === 0);
  }

  /** The losses that this patch bears on, and what it may have brought from elsewhere. */
  compare(patch: FileDiff): { losses: Loss[]; arrivals: Arrival[] } {
    const hunks = patch.hunks.map((hunk) => ({ hunk, ...growthIn(hunk, patch.path) }));
    const totals = totalsOf(hunks);
    const losses = new Set<Loss>();
    const followed = () =>
      [...this.#open.keys()].filter((loss) => this.#unexplained.has(loss) || this.#patches < YOUNG_FILE_PATCHES);
    const arrivals: Arrival[] = patch.status === "added" && followed().length > 0 ? [{ losses: followed() }] : [];
    for (const { hunk, runs, after } of hunks) {
      // Where a hunk's context is only comments, the runs at its edge have empty words, and so can match nothing.
      const wholeRuns = [...runs.keys()].filter((run) => run === run.trim()).length;
      for (const [loss, count] of this.#opposing(runs)) {
        const isWritten = (at: number) => wasWritten(loss.edit.before, at, totals);
        const written = loss.dropped.filter(isWritten);
        if (written.length > loss.dropped.length / 2 && patch.status !== "added") this.#unexplained.delete(loss);
        if (written.length > 0 || count >= WORTH_COMPARING * wholeRuns) losses.add(loss);
        if (!hasSurroundingsOf(loss, after) || (patch.status !== "added" && this.#repeated.has(loss))) continue;
        const unknown = this.#open.get(loss)!;
        const wasUnknown = new Set(unknown);
        for (const at of unknown) if (isWritten(at)) unknown.delete(at);
        const isTakenBack = count >= TAKEN_BACK * Math.max(loss.runs.size, runs.size);
        if (isTakenBack || (loss.added.length === 0 && unknown.size === 0)) this.#open.delete(loss);
        const word = isTakenBack ? undefined : written.find((at) => wasUnknown.has(at));
        const line = lineThatMayHaveMoved(hunk, loss, word);
        if (line) arrivals.push({ line, losses: [loss] });
      }
    }
    if (++this.#patches >= RECENT_PATCHES)
      for (const loss of this.#open.keys()) if (!this.#unexplained.has(loss)) this.#open.delete(loss);
    return { losses: [...losses], arrivals };
  }

  /** For each open loss, how many of these runs it changes the other way. */
  #opposing(runs: CountsByText): Map<Loss, number> {
    const counts = new Map<Loss, number>();
    for (const [run, count] of runs) {
      for (const loss of this.#byRun.get(run) ?? []) {
        if (count * loss.runs.get(run)! < 0 && this.#open.has(loss)) counts.set(loss, (counts.get(loss) ?? 0) + 1);
      }
    }
    return counts;
  }
}

/** The same words may have been added in another place, which accounts for nothing. */
function hasSurroundingsOf({ edit: { before }, window: [from, to] }: Loss, hunk: readonly Word[]): boolean {
  const around = [
    ...before.slice(Math.max(0, from - SURROUNDINGS.words), from),
    ...before.slice(to, to + SURROUNDINGS.words),
  ];
  return (
    around.length === 0 || shareOf(around, ({ text }) => hunk.some((word) => word.text === text)) >= SURROUNDINGS.share
  );
}

/** The file keeps the same words in another place, so a patch alone may not show which of the two it wrote. */
function isRepeatedInFile({ edit, runs, lost }: Loss): boolean {
  if (lost.length === 0) return false;
  const gone = [...runs].filter(([, count]) => count < 0);
  return shareOf(gone, ([run]) => runsOf(edit.after).has(run)) >= REPEATED;
}

function lineThatMayHaveMoved(
  { lines }: Hunk,
  { edit, added, dropped }: Loss,
  word: number | undefined,
): number | undefined {
  if (word === undefined || added.length > dropped.length) return undefined;
  const written = lines.filter(({ sign }) => sign === "+");
  const text = edit.oldFile!.lines.slice(edit.before[word]!.line).trim();
  return written.length < LEAST_MOVED_LINES ? undefined : written.find((each) => each.text.trim() === text)?.newLine;
}

function growthIn({ lines }: Hunk, path: string): Totals & { after: Word[] } {
  const side = (without: string) => {
    // The hunk may start inside a block comment.
    const kept = lines.filter(({ sign, text }) => sign !== without && !/^\s*\*(?:\s|\/|$)/.test(text));
    return wordsOf(kept.map(({ text }) => text).join("\n"), path);
  };
  const [before, after] = [side("+"), side("-")];
  // Most of a small hunk is the same on both sides.
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head]!.text === after[head]!.text) head++;
  while (head + tail < shortest && before.at(-1 - tail)!.text === after.at(-1 - tail)!.text) tail++;
  const [old = [], now = []] = [before, after].map((words) =>
    words.slice(head, words.length - tail).map(({ text }) => text),
  );
  return {
    runs: growth(runsOver(before, head, before.length - tail), runsOver(after, head, after.length - tail)),
    words: growth(old, now),
    after,
  };
}
