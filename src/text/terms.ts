/** Text to search terms: one spelling for a word, whatever its case, accents, inflection or place in an identifier. */
import { stemmer } from "stemmer";

const WORD = /[\p{L}\p{N}\p{M}_$]+/gu;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]+/gu;
const PART = /\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{N}+|\p{L}+/gu;
export const LONGEST_WORD = 100;

/** The terms of a text, in order and with repeats. */
export function termsOf(text: string): string[] {
  return wordsOf(text).flatMap(termsOfWord);
}

/** The distinct terms of a text, without the words that carry no subject. */
export function keyTermsOf(text: string): string[] {
  return [...new Set(termsOf(text))].filter((term) => !STOP_TERMS.has(term));
}

/** Identifiers and words, as written. */
export function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}

/** `parseHTTPHeaders` gives `pars`, `http`, `header` and, as a whole, `parsehttpheaders`. */
export function termsOfWord(word: string): string[] {
  // Scripts with no spaces are matched by overlapping pairs of characters.
  const pairs: string[] = [];
  const spaced = word.replace(UNSPACED, (run) => {
    for (let i = 0; i < Math.max(1, run.length - 1); i++) pairs.push(run.slice(i, i + 2));
    return "_";
  });
  if (spaced.length > LONGEST_WORD) return pairs;
  const parts = partsOf(spaced);
  const stems = parts.map(stemOf);
  return parts.length > 1 ? [...pairs, ...stems, parts.join("")] : [...pairs, ...stems];
}

/** The lower-case words inside an identifier, without accents. */
export function partsOf(identifier: string): string[] {
  const plain = identifier.normalize("NFKD").replace(/\p{M}/gu, "");
  return (plain.match(PART) ?? []).map((part) => part.toLowerCase());
}

export function stemOf(lowerCaseWord: string): string {
  return lowerCaseWord.length > 3 ? stemmer(lowerCaseWord) : lowerCaseWord;
}

export const STOP_TERMS: ReadonlySet<string> = new Set(
  `a about also an and any are as at be been being but by can could did do does doing for from had has have here how i if
  in into is it its just may me might my of on or our s should so some such t than that the their them then there these
  they this those to us was we were what when where whether which while who why will with would you your`
    .split(/\s+/)
    .map(stemOf),
);
