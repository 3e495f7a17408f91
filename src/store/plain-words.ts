/** Words as a team store holds them: split and in lower case, but not stemmed. This is part of the stored format. */
import { LRUCache } from "lru-cache";
import { LONGEST_WORD, partsOf, stemOf, termsOfWord } from "../text/terms.js";

const known = new LRUCache<string, readonly string[]>({ max: 100_000 });

/** `parseHeaders` gives `parse`, `headers` and `parseheaders`. */
export function plainWordsOf(word: string): readonly string[] {
  let words = known.get(word);
  if (!words) {
    // A copy, because a slice would keep the whole patch that it was cut from alive.
    const copy = Buffer.from(word).toString();
    const parts = copy.length > LONGEST_WORD ? [] : partsOf(copy);
    const stems = new Set(parts.map(stemOf));
    words = [...parts, ...termsOfWord(copy).filter((term) => !stems.has(term))];
    known.set(copy, words);
  }
  return words;
}

/** The parts of an identifier joined in lower case, if it has several. */
export function wholeNameOf(word: string): string | undefined {
  const words = plainWordsOf(word);
  return words.length > 2 && words.slice(0, -1).join("") === words.at(-1) ? words.at(-1) : undefined;
}
