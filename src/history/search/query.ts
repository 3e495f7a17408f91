/** A query as weighted terms. */
import { cachedTermsOf } from "../../text/cached-terms.js";
import { Guess } from "../../text/guess.js";
import { keywordsOf } from "../../text/keywords.js";
import { STOP_TERMS, wordsOf } from "../../text/terms.js";

export type QueryTerm = {
  /** For a guess, its text between quotation marks, which is no word's term. */
  term: string;
  /** The query's word that it came from, as written. */
  word: string;
  weight: number;
  /** The whole of an identifier with several parts. */
  isName: boolean;
  /** From `context`: it lifts a commit that matches the query, and finds none by itself. */
  isContext: boolean;
  /** A guess, or another spelling of the query's words: it costs nothing if no commit holds it. */
  isOptional: boolean;
  guess?: Guess;
};

/** Of a pasted issue, the opening says what it is about. */
const MOST_TERMS = 120;
const MOST_CONTEXT_TERMS = 60;
/** A guess is in the code's language, and a question seldom is. */
const GUESS_WEIGHT = 2;

export function queryTermsOf(text: string, context = "", guesses: readonly string[] = []): QueryTerm[] {
  const terms = weighted(text, false, MOST_TERMS);
  const taken = new Set(terms.map(({ term }) => term));
  const refining = weighted(context, true, MOST_CONTEXT_TERMS).filter(
    ({ term }) => !taken.has(term) && !STOP_TERMS.has(term),
  );
  const guessed = guesses.map((word) => ({
    term: `"${word}"`,
    word,
    weight: GUESS_WEIGHT,
    isName: false,
    isContext: false,
    isOptional: true,
    guess: new Guess(word),
  }));
  return [...terms, ...guessed, ...refining];
}

/** The parts of `parseHeader` together weigh only as much as the whole, which is far better evidence. */
function weighted(text: string, isContext: boolean, most: number): QueryTerm[] {
  const written = new Map<string, { word: string; isName: boolean; limit: number }>();
  for (const word of new Set(wordsOf(text))) {
    const terms = cachedTermsOf(word);
    // With several terms the last is the whole word, except in a script that is matched by pairs of characters.
    const parts = terms.length > 2 && /^\w+$/.test(terms.at(-1) ?? "") ? terms.length - 1 : 0;
    terms.forEach((term, i) => {
      const limit = i < parts ? 1 / parts : 1;
      if (limit > (written.get(term)?.limit ?? 0)) written.set(term, { word, isName: parts > 0 && i === parts, limit });
    });
  }
  return keywordsOf([{ text, weight: 1 }])
    .sort((a, b) => Number(a.isDerived) - Number(b.isDerived))
    .slice(0, most)
    .map(({ term, weight, isDerived }) => {
      const { word = term, isName = false, limit = 1 } = written.get(term) ?? {};
      return { term, word, weight: Math.min(weight, limit), isName, isContext, isOptional: isDerived };
    });
}
