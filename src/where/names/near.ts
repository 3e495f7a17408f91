/** What to say when a search finds little or nothing: an empty reply reads as "it does not exist". */
import { distance } from "fastest-levenshtein";
import type { Call } from "../../evidence/call.js";
import { compareText } from "../../evidence/signals.js";
import { abridged, counted } from "../../text/display.js";
import type { Guess } from "../../text/guess.js";
import { stemOf, termsOfWord, wordsOf } from "../../text/terms.js";
import { definedTerm } from "../index/fields.js";
import { openFile } from "../files/open-file.js";
import type { CodeSearch } from "../query/request.js";
import type { TermCounts } from "../query/search-terms.js";
import type { RankedFile } from "../rank/file-ranking.js";

const LISTED = 3;
const FILES_READ = 10;
const MOST_CHECKED_BYTES = 2 ** 20;

/** What was searched, and what is near. */
export function nothingFound(search: CodeSearch, noun: string, call: Call): string[] {
  const { index, isInScope, matcher, shownQuery: query } = search;
  const searched = index.files.filter(({ path }) => isInScope(path)).length;
  const notes = [`no ${noun} for "${abridged(query.title, 60)}" in ${counted(searched, "file")}`];
  if (query.guesses.length > 0) notes.push(...notFound(search, [], call));
  const rarest = matcher.terms.toSorted((a, b) => b.share - a.share)[0];
  const outside = Array.from(rarest?.body.files ?? [], (file) => index.files[file]!.path).filter(
    (path) => !isInScope(path),
  );
  if (outside.length > 0)
    return [...notes, `outside include, there are matches in ${outside.slice(0, LISTED).join(", ")}`];
  const near = nearNames(search, call);
  return near.length > 0 ? [...notes, `near: ${near.join(", ")}`] : notes;
}

/** The guesses that no file in the scope has; with no guesses, such words of the question. */
export function notFound(search: CodeSearch, read: readonly RankedFile[], call: Call): string[] {
  const { query, shownQuery } = search;
  const isShown = ({ text }: Guess) => shownQuery.guesses.some((each) => each.text === text);
  const absent = query.guesses.filter((guess) => isShown(guess) && isNowhere(search, guess, read, call));
  const words = query.guesses.length > 0 ? absent.map(({ text }) => text) : unmatchedWords(search);
  return words.length > 0 ? [`not found: ${words.map((word) => abridged(word, 40)).join(", ")}`] : [];
}

/** The index cannot tell a phrase from its scattered words, so files are read. False if there is too much to read. */
function isNowhere(
  { index, matcher, workspace, isInScope }: CodeSearch,
  guess: Guess,
  read: readonly RankedFile[],
  call: Call,
): boolean {
  const at = matcher.terms.findIndex((term) => term.guess === guess);
  const term = matcher.terms[at];
  if (!term) return index.unindexed.length === 0;
  if (read.some(({ matches }) => matches.terms.includes(at))) return false;
  const inScope = ({ files }: TermCounts) =>
    Array.from(files, (number) => index.files[number]!).filter(({ path }) => isInScope(path));
  const unread = inScope(term.body).filter((file) => !read.some((each) => each.file === file));
  if (inScope(term.path).length > 0 || unread.reduce((sum, { size }) => sum + size, 0) > MOST_CHECKED_BYTES)
    return false;
  return (
    index.unindexed.length === 0 && !unread.some((file) => guess.isIn(openFile(workspace, file, call)?.text ?? ""))
  );
}

/** A report always has many words that no file has, and they say nothing. */
function unmatchedWords({ shownQuery: query, matcher, index }: CodeSearch): string[] {
  const known = new Set(matcher.terms.map(({ term }) => term));
  const words = query.keywords
    .filter(({ term, isDerived }) => !isDerived && !known.has(term) && index.postings("body", term).files.length === 0)
    .map(({ word }) => query.names.find(({ name }) => definedTerm(name) === word)?.name ?? word);
  return query.isReport ? [] : words.slice(0, LISTED);
}

/** Defined names that share a word with the query or are one typo from it, the closest first; else such words. */
function nearNames(search: CodeSearch, call: Call): string[] {
  const { index, shownQuery: query, workspace, isInScope } = search;
  const wanted = definedTerm(query.names[0]?.name ?? query.title).slice(0, 100);
  const words = query.keywords.filter(({ isDerived }) => !isDerived).slice(0, 5);
  const isKnown = (word: string) => index.postings("body", stemOf(word)).files.length > 0;
  const corrected = words.flatMap(({ word }) => (isKnown(word) ? [] : typosOf(word).filter(isKnown).slice(0, LISTED)));
  const terms = new Set([...words.map(({ term }) => term), ...corrected.map(stemOf)]);
  const votes = new Map<number, number>();
  for (const term of terms) {
    const { files } = index.postings("definition", term);
    for (const file of files) votes.set(file, (votes.get(file) ?? 0) + 1 / files.length);
  }
  const files = [...votes].sort((a, b) => b[1] - a[1] || a[0] - b[0]).map(([file]) => index.files[file]!);
  const near = files
    .filter(({ path }) => isInScope(path))
    .slice(0, FILES_READ)
    .flatMap((file) => {
      const opened = openFile(workspace, file, call);
      return (opened?.declarations ?? [])
        .filter(({ name }) => termsOfWord(name).some((term) => terms.has(term)))
        .map(({ name, offset }) => ({
          label: `${name} (${file.path}:${opened?.lines.lineAt(offset)})`,
          apart: distance(wanted, definedTerm(name)),
        }));
    });
  near.sort((a, b) => a.apart - b.apart || compareText(a.label, b.label));
  const labels =
    near.length > 0 ? near.map(({ label }) => label) : corrected.flatMap((word) => spelling(search, word, call));
  return [...new Set(labels)].slice(0, LISTED);
}

/** The index knows only stems, so a correction that has a known stem may be no word at all. This is a file's own word. */
function spelling({ index, workspace, isInScope }: CodeSearch, word: string, call: Call): string[] {
  const term = stemOf(word);
  const file = Array.from(index.postings("body", term).files, (number) => index.files[number]!).find(({ path }) =>
    isInScope(path),
  );
  const text = (file && openFile(workspace, file, call)?.text) ?? "";
  const written = [...new Set(wordsOf(text))].filter((each) => termsOfWord(each).includes(term));
  return written.sort((a, b) => a.length - b.length).slice(0, 1);
}

/** Every spelling that is one edit away. */
function typosOf(word: string): string[] {
  if (!/^[a-z]{4,24}$/.test(word)) return [];
  const typos = new Set<string>();
  for (let at = 0; at <= word.length; at++) {
    const [before, after] = [word.slice(0, at), word.slice(at)];
    typos.add(before + after.slice(1, 2) + after.slice(0, 1) + after.slice(2)).add(before + after.slice(1));
    for (const letter of "abcdefghijklmnopqrstuvwxyz")
      typos.add(before + letter + after).add(before + letter + after.slice(1));
  }
  return [...typos];
}
