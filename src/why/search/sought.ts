/** Finds a query's terms and guesses in a text, and says how much of the query that is. */
import type { RankedTerm } from "../../history/search/rank.js";
import { distinctTerms } from "../../text/cached-terms.js";
import { wordsOf } from "../../text/terms.js";

export class Sought {
  readonly terms: readonly RankedTerm[];
  readonly #byTerm: ReadonlyMap<string, RankedTerm>;
  readonly #guesses: readonly RankedTerm[];
  readonly #mayHoldWord: RegExp;

  constructor(terms: readonly RankedTerm[]) {
    this.terms = terms;
    this.#byTerm = new Map(terms.map((each) => [each.term, each]));
    this.#guesses = terms.filter(({ guess }) => guess);
    // Far cheaper than cutting a line into terms. A stem is how its word starts, but for the last letter of some, and any
    // letter that is not ASCII may turn out to be one of a term's, with an accent.
    const starts = terms.flatMap(({ term, guess }) => (guess ? [] : term.replace(/(?<=...)[ie]$|(?<=b)l$/, "")));
    this.#mayHoldWord = new RegExp(
      [...starts.map((start) => start.split("").join("[_$]*")), "[^\\0-\\x7f]"].join("|"),
      "i",
    );
  }

  /** False only if `in` would find nothing. */
  mayBeIn(text: string): boolean {
    return this.#mayHoldWord.test(text) || this.#guesses.some(({ guess }) => guess?.isIn(text));
  }

  in(text: string): RankedTerm[] {
    const words = this.#mayHoldWord.test(text) ? distinctTerms(wordsOf(text)) : [];
    const guessed = this.#guesses.filter(({ guess }) => guess?.isIn(text));
    return [...words.flatMap((term) => this.#byTerm.get(term) ?? []), ...guessed];
  }

  /** From 0 to 1. Summed in the query's order, so that equal sets give equal sums. */
  shareOf(held: readonly RankedTerm[]): number {
    return this.terms.reduce((sum, each) => sum + (held.includes(each) ? each.share : 0), 0);
  }

  shareIn(text: string): number {
    return this.shareOf(this.in(text));
  }
}
