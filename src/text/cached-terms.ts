/** The one cache of words cut into terms. Ranking and indexing meet the same words again and again. */
import { LONGEST_WORD, partsOf, termsOfWord } from "./terms.js";

/** `seenIn` is the last call of `distinctTerms` that met the term: comparing it is much cheaper than asking a set. */
type Mark = { term: string; seenIn: number };
type CachedWord = { word: string; terms: string[]; marks?: Mark[]; parts?: string[] };

const MOST_CACHED_WORDS = 150_000;
const entries = new Map<string, CachedWord>();
const marks = new Map<string, Mark>();
let calls = 0;

/** As `termsOfWord`. Never change the result. */
export function cachedTermsOf(word: string): string[] {
  return entryOf(word).terms;
}

/** As `partsOf`. Never change the result. */
export function cachedPartsOf(word: string): string[] {
  const entry = entryOf(word);
  return (entry.parts ??= partsOf(entry.word));
}

/** The terms of all these words, each once. */
export function distinctTerms(words: readonly string[]): string[] {
  // Only between calls, or a term could get a second mark and be given twice.
  if (marks.size >= 2 * MOST_CACHED_WORDS) for (const known of [entries, marks]) known.clear();
  const call = ++calls;
  const found: string[] = [];
  for (const word of words) {
    const entry = entryOf(word);
    for (const mark of (entry.marks ??= entry.terms.map(markOf))) {
      if (mark.seenIn === call) continue;
      mark.seenIn = call;
      found.push(mark.term);
    }
  }
  return found;
}

function entryOf(word: string): CachedWord {
  if (word.length > LONGEST_WORD) return { word, terms: termsOfWord(word) };
  let entry = entries.get(word);
  if (!entry) {
    if (entries.size >= MOST_CACHED_WORDS) entries.clear();
    // A slice of a file would keep the whole file in memory. Short slices are copies already.
    const copy = word.length > 12 ? Buffer.from(word).toString() : word;
    entries.set(copy, (entry = { word: copy, terms: termsOfWord(copy) }));
  }
  return entry;
}

function markOf(term: string): Mark {
  const mark = marks.get(term) ?? { term, seenIn: 0 };
  marks.set(term, mark);
  return mark;
}
