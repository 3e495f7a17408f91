/** A question and the caller's guesses as things to look for, each weighed by its rarity in this project. */
import { cachedTermsOf } from "../../text/cached-terms.js";
import { Guess } from "../../text/guess.js";
import { keywordsOf } from "../../text/keywords.js";
import { wordsOf } from "../../text/terms.js";

/** Plain data. `worth` is a word's weight times its rarity. */
export type Asked = {
  question: string;
  words: WeightedText[];
  guesses: WeightedText[];
  /** The words inside the guesses, which also count where a guess as a whole is wrong. */
  guessParts: WeightedText[];
};

/** `text` is a search term, or for a guess what the caller typed. */
type WeightedText = { text: string; worth: number };

/** Which of the words, guesses and parts a text holds, as one bit each. */
export type Held = readonly [words: number, guesses: number, guessParts: number];
export const NOTHING_HELD: Held = [0, 0, 0];

/** A `Held` has 32 bits for each of its three lists. */
const MOST_SOUGHT = 32;

export function askedFrom(
  question: string,
  terms: readonly string[],
  rarity: { ofTerm(term: string): number; ofGuess(guess: string): number },
): Asked {
  const weighed = (text: string) =>
    keywordsOf([{ text, weight: 1 }])
      .filter(({ isDerived }) => !isDerived)
      .map(({ term, weight }) => ({ text: term, worth: Math.min(1, weight) * rarity.ofTerm(term) }));
  const words = weighed(question).slice(0, MOST_SOUGHT);
  const guessParts = weighed(terms.join(" ")).filter(({ text }) => !words.some((word) => word.text === text));
  const guesses = terms.slice(0, MOST_SOUGHT).map((text) => ({ text, worth: rarity.ofGuess(text) }));
  return { question, words, guesses, guessParts: guessParts.slice(0, MOST_SOUGHT) };
}

export class AskedMatcher {
  readonly asked: Asked;
  readonly #bits: Map<string, [family: 0 | 2, bit: number]>;
  readonly #ofWords = new Map<string, Held>();
  readonly #guesses: Guess[];
  readonly #families: readonly WeightedText[][];
  readonly #totals: number[];

  constructor(asked: Asked) {
    const bitsOf = (list: WeightedText[], family: 0 | 2) =>
      list.map(({ text }, at): [string, [0 | 2, number]] => [text, [family, 1 << at]]);
    this.asked = asked;
    this.#bits = new Map([...bitsOf(asked.words, 0), ...bitsOf(asked.guessParts, 2)]);
    this.#guesses = asked.guesses.map(({ text }) => new Guess(text));
    this.#families = [asked.words, asked.guesses, asked.guessParts];
    this.#totals = this.#families.map((list) => list.reduce((sum, { worth }) => sum + worth, 0));
  }

  heldBy(text: string): Held {
    let [words, parts] = [0, 0];
    for (const word of wordsOf(text)) {
      let held = this.#ofWords.get(word);
      if (!held) this.#ofWords.set(word, (held = this.heldByTerms(cachedTermsOf(word))));
      words |= held[0];
      parts |= held[2];
    }
    return [words, this.#guesses.reduce((bits, guess, at) => (guess.isIn(text) ? bits | (1 << at) : bits), 0), parts];
  }

  heldByTerms(terms: Iterable<string>): Held {
    const held: [number, number, number] = [0, 0, 0];
    for (const term of terms) {
      const place = this.#bits.get(term);
      if (place) held[place[0]] |= place[1];
    }
    return held;
  }

  /** From 0 to 1 for the words, the guesses and their parts: how much of each, by worth, any of the texts holds. */
  shares(...held: readonly Held[]): [words: number, guesses: number, guessParts: number] {
    const shareOf = (family: 0 | 1 | 2) => {
      const bits = held.reduce((all, each) => all | each[family], 0);
      const worth = this.#families[family]?.reduce((sum, each, at) => (bits & (1 << at) ? sum + each.worth : sum), 0);
      return (worth ?? 0) / (this.#totals[family] || 1);
    };
    return [shareOf(0), shareOf(1), shareOf(2)];
  }

  /** Whether some code has a number that the question or a guess has, as when a limit or a timeout is asked about. */
  holdsNumber(code: string): boolean {
    const { question, guesses } = this.asked;
    const asked = [question, ...guesses.map(({ text }) => text)].flatMap(numbersIn);
    return numbersIn(code).some((number) => asked.includes(number));
  }

  /** The shares of the words, the guesses and their parts as one number from 0 to 1. */
  share(...held: readonly Held[]): number {
    const [words, guesses, parts] = this.shares(...held);
    return this.#guesses.length === 0 ? words : 0.45 * words + 0.35 * guesses + 0.2 * parts;
  }
}

/** Not the digits of a name, such as `utf8`. */
function numbersIn(text: string): string[] {
  return text.replace(/(?<=\d)[_,](?=\d{3})/g, "").match(/(?<![\w.])\d+/g) ?? [];
}
