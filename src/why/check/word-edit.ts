/** What an edit did to one file, word by word. It reads nothing. The checked change and an old fix are both described so. */
import { align, differencesOf, type Window } from "../../lineage/code/align.js";
import type { Version } from "../../lineage/code/version.js";
import { growth, runsOver, type Totals, totalsOf, type Word, wordsOf } from "./words.js";

/** Changed words that stand close together. */
export type WordHunk = Totals & {
  /** Indexes in `WordEdit.before` and `WordEdit.after`. */
  window: Window;
  removed: number[];
  added: number[];
};

export type WordEdit = Totals & {
  /** One is absent where the file was added or deleted. */
  oldFile?: Version;
  newFile?: Version;
  before: Word[];
  after: Word[];
  hunks: WordHunk[];
};

/** Changes with fewer unchanged words between them are one hunk. */
const NEAR_WORDS = 12;
/** Rust keeps its tests in the file that they test. */
const TEST_MODULE = /^mod tests? \{$[^]*?(?:^\}$|(?![^]))/m;

export function editBetween(oldFile: Version | undefined, newFile: Version | undefined): WordEdit {
  const isSame = oldFile?.text === newFile?.text;
  const [before = [], after = []] = isSame ? [] : [oldFile, newFile].map(wordsOfFile);
  const partners = alignWords(before, after);
  const kept = new Set(partners);
  const windows: Window[] = [];
  for (const window of differencesOf(partners, after.length)) {
    const last = windows.at(-1);
    if (last && window[0] - last[1] < NEAR_WORDS) [last[1], last[3]] = [window[1], window[3]];
    else windows.push(window);
  }
  const hunks = windows.map((window): WordHunk => {
    const [oldFrom, oldTo, newFrom, newTo] = window;
    const removed = range(oldFrom, oldTo).filter((at) => partners[at]! < 0);
    const added = range(newFrom, newTo).filter((at) => !kept.has(at));
    const runs = growth(runsOver(before, oldFrom, oldTo), runsOver(after, newFrom, newTo));
    return { window, removed, added, runs, words: growth(textsAt(before, removed), textsAt(after, added)) };
  });
  return { oldFile, newFile, before, after, hunks, ...totalsOf(hunks) };
}

export function textsAt(words: readonly Word[], indexes: readonly number[]): string[] {
  return indexes.map((at) => words[at]!.text);
}

export function range(from: number, to: number): number[] {
  return Array.from({ length: Math.max(0, to - from) }, (_, i) => from + i);
}

function wordsOfFile(file: Version | undefined): Word[] {
  if (!file) return [];
  const blank = (tests: string) => tests.replace(/[^\n]/g, " ");
  return wordsOf(file.path.endsWith(".rs") ? file.text.replace(TEST_MODULE, blank) : file.text, file.path);
}

/** By lines first, which is quicker and keeps to the code's own structure, and by words only between the lines that stay. */
function alignWords(before: readonly Word[], after: readonly Word[]): Int32Array {
  const [old, now] = [linesOf(before), linesOf(after)];
  const partners = new Int32Array(before.length).fill(-1);
  const linePartners = align(old.texts, now.texts);
  linePartners.forEach((partner, line) => {
    if (partner < 0) return;
    for (let at = old.starts[line]!, other = now.starts[partner]!; at < old.starts[line + 1]!; )
      partners[at++] = other++;
  });
  for (const [oldFrom, oldTo, newFrom, newTo] of differencesOf(linePartners, now.texts.length)) {
    const [from, otherFrom] = [old.starts[oldFrom]!, now.starts[newFrom]!];
    const paired = align(
      textsAt(before, range(from, old.starts[oldTo]!)),
      textsAt(after, range(otherFrom, now.starts[newTo]!)),
    );
    paired.forEach((partner, at) => (partners[from + at] = partner < 0 ? -1 : otherFrom + partner));
  }
  return partners;
}

/** `starts` has one more entry, for the end. */
function linesOf(words: readonly Word[]): { texts: string[]; starts: number[] } {
  const texts: string[] = [];
  const starts: number[] = [];
  words.forEach(({ text, line }, at) => {
    if (line === words[at - 1]?.line) return void (texts[texts.length - 1] += ` ${text}`);
    texts.push(text);
    starts.push(at);
  });
  return { texts, starts: [...starts, words.length] };
}
