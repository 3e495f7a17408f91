/** The words of a commit that are worth searching, by field. Plain functions: the same commit gives the same words. */
import type { FileDiff, Hunk } from "../../git/diff/parse.js";
import type { Routine } from "../../store/commit-terms.js";
import { cut } from "../../text/display.js";
import { wordsOf } from "../../text/terms.js";
import { isAuthoredPath, isGeneratedMark } from "../../syntax/roles.js";
import { withoutTrailers } from "../../git/trailers.js";

type HunkWords = { added: string[]; removed: string[]; touched: string[]; lines: number; routine?: Routine };

/** A longer line is a paragraph, minified code or data, and may have an image or a key inlined. */
const LONG_LINE = 1000;
const ENCODED_RUN = /[A-Za-z0-9+/=]{60,}/g;
const LONGEST_MESSAGE = 200_000;
const MARK_LINES = 5;
/** A line of a key, a certificate or an inlined image. */
const ENCODED_LINE = /^\W*[A-Za-z0-9+/=]{60,}(?:\\n)?\W*$/;
/** Committed by mistake as often as not, and its values need not look like secrets. */
const SECRETS_FILE = /(?:^|\/)\.env(?!\.(?:example|sample|template))(?:\.[\w.-]+)?$|\.(?:pem|key|crt)$/i;
const DIGEST = /^(?=\D*\d)(?:[0-9a-f]{16,}|[A-Za-z0-9]{40,})$/;

export function splitMessage(message: string): { subject: string; body: string } {
  const text = cut(message, LONGEST_MESSAGE).trim();
  const end = text.indexOf("\n");
  if (end < 0) return { subject: text, body: "" };
  return { subject: text.slice(0, end).trim(), body: withoutTrailers(text.slice(end)).trim() };
}

/**
 * Counted over the whole commit, so that code which only moved is neither added nor removed. `clean` sees each side
 * of each file before it is cut into words.
 */
export function hunkWords(files: readonly FileDiff[], clean: (text: string) => string = (text) => text): HunkWords {
  const growth = new Map<string, number>();
  const grow = (words: readonly string[], by: number) => {
    for (const word of words) growth.set(word, (growth.get(word) ?? 0) + by);
  };
  let lines = 0;
  let reformatted = 0;
  for (const file of files) {
    const hunks = searchedHunks(file);
    const [before, after] = [sideOf(hunks, "-"), sideOf(hunks, "+")];
    lines += before.length + after.length;
    if (hunks.length > 0 && hunks.every(isSameCode)) {
      reformatted++;
      continue;
    }
    grow(searchedWords(clean(before.join("\n"))), -1);
    grow(searchedWords(clean(after.join("\n"))), 1);
    grow(wordsOf(clean(hunks.map(enclosingName).join("\n"))), 0);
  }
  const words: HunkWords = { added: [], removed: [], touched: [], lines };
  for (const [word, by] of growth) {
    if (word.length < 16 || !DIGEST.test(word)) words[by > 0 ? "added" : by < 0 ? "removed" : "touched"].push(word);
  }
  if (reformatted > 0 && reformatted >= files.length * 0.8) words.routine = "formatting";
  return words;
}

/** Whether lines that would be searched were not read. */
export function hidesLines({ path, isTooLarge }: FileDiff): boolean {
  return Boolean(isTooLarge) && isAuthoredPath(path);
}

function searchedWords(text: string): string[] {
  const bare = (line: string) => (line.length > LONG_LINE ? line.replace(ENCODED_RUN, " ") : line);
  return wordsOf(text.length > LONG_LINE ? text.split("\n").map(bare).join("\n") : text);
}

/** None for a generated file, or a file of secrets. */
export function searchedHunks({ path, hunks }: FileDiff): Hunk[] {
  if (SECRETS_FILE.test(path)) return [];
  const top = hunks[0]?.lines.slice(0, MARK_LINES).filter((line) => line.newLine <= MARK_LINES) ?? [];
  if (!isAuthoredPath(path) || top.some((line) => isGeneratedMark(cut(line.text, LONG_LINE)))) return [];
  const isEncoded = (text: string) =>
    text.length >= 60 && text.length <= 200 && ENCODED_LINE.test(text) && /\d/.test(text);
  return hunks.flatMap((hunk) => {
    const lines = hunk.lines.filter((line) => !isEncoded(line.text));
    const encoded = hunk.lines.length - lines.length;
    // One such line may be an alphabet. Several are a key, whose short last line would pass for a word.
    return encoded === 0 ? hunk : encoded === 1 ? { ...hunk, lines } : [];
  });
}

function sideOf(hunks: readonly Hunk[], sign: "+" | "-"): string[] {
  const side: string[] = [];
  for (const { lines } of hunks) {
    for (const line of lines) if (line.sign === sign) side.push(line.text);
  }
  return side;
}

/** But for what formatters change: spacing, quotes, commas and semicolons. A line that moved past others is a change. */
function isSameCode(hunk: Hunk): boolean {
  const bare = (sign: "+" | "-") =>
    sideOf([hunk], sign)
      .join("")
      .replace(/[\s'",;]+/g, "");
  return bare("-") === bare("+");
}

/**
 * The definition that a hunk changes, if its first change is indented: git's heading is only the last one above it.
 * Git cuts a heading at 80 characters, even inside a secret, so only what precedes any value is used.
 */
export function enclosingName({ heading, lines }: Hunk): string {
  const change = lines.find(({ sign, text }) => sign !== " " && text.trim() !== "");
  if (!change || !/^\s/.test(change.text)) return "";
  return heading.replace(/^func \([^)]*\)/, "").split(/[(=:{"'`]/, 1)[0] ?? "";
}
