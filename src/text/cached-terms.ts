/** `termsOfWord` for ranking, which meets the same words in one query after another. Never change the result. */
import { LONGEST_WORD, termsOfWord } from "./terms.js";

const MOST_CACHED_WORDS = 100_000;
const cachedTerms = new Map<string, string[]>();

export function cachedTermsOf(word: string): string[] {
  if (word.length > LONGEST_WORD) return termsOfWord(word);
  let terms = cachedTerms.get(word);
  if (!terms) {
    if (cachedTerms.size >= MOST_CACHED_WORDS) cachedTerms.clear();
    // A slice of a file would keep the whole file in memory, so the key is a copy.
    const copy = Buffer.from(word).toString();
    cachedTerms.set(copy, (terms = termsOfWord(copy)));
  }
  return terms;
}
