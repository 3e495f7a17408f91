/**
 * Looks a caller's guess up in the index, so that no file is read for it. The index knows words and not their order,
 * so a file that it gives may hold the guess's words apart: `Guess` tells, from the text.
 */
import type { Guess } from "../../text/guess.js";
import { partsOf, stemOf, termsOfWord, wordsOf } from "../../text/terms.js";
import type { IndexField } from "./fields.js";
import type { IndexedFile } from "./segment.js";
import type { CodeIndex, Postings } from "./snapshot.js";

/** A shorter word lies by chance inside too many others, so it is only looked up whole. */
const SHORTEST_INSIDE = 4;
const LONGEST_SPLIT = 40;
const MOST_SPLIT_WORDS = 4;
/** A guess may stop inside a word's ending, as `authoriz` and `expira` do, and the index holds only stems. */
const ENDINGS = ["e", "ed", "y", "n", "on", "ion", "tion", "ation", "nt", "ent", "t", "ty", "ity", "al", "le"];

/** The files that may hold a guess, also inside longer names and in other spellings, in path order. */
export function filesWithGuess(index: CodeIndex, guess: Guess): IndexedFile[] {
  return Array.from(guessPostings(index, guess, "body").files, (number) => index.files[number]!);
}

/** The same by number, each with the most occurrences that it can have. */
export function guessPostings(index: CodeIndex, guess: Guess, field: IndexField): Postings {
  const { most } = new GuessLookUp(index).countsOf(guess, field);
  const files = most.map((_, number) => number).filter((number) => most[number]! > 0);
  return { files, counts: files.map((number) => most[number]!) };
}

/** By file number: the most occurrences that it can have, and how many it has as one name. */
export type GuessCounts = { most: Int32Array; asOneName: Int32Array };

/** The guesses of one request share words, so what is found for each word is kept. */
export class GuessLookUp {
  readonly #index: CodeIndex;
  readonly #spellings = new Map<string, string[][]>();
  readonly #counts = new Map<string, Int32Array>();

  constructor(index: CodeIndex) {
    this.#index = index;
  }

  /** A guess with no word may be in any file. */
  countsOf(guess: Guess, field: IndexField): GuessCounts {
    const words = wordsOf(guess.text).flatMap((word) => (/^[\w$]+$/.test(word) ? partsOf(word) : word));
    const asOneName = this.#countsOf(words.join(""), field, false);
    const most = new Int32Array(asOneName.length).fill(words.length > 0 ? 2 ** 30 : 1);
    for (const word of words) {
      const counts = this.#countsOf(word, field, field === "body");
      for (let i = 0; i < most.length; i++) most[i] = Math.min(most[i]!, counts[i]!);
    }
    for (let i = 0; i < most.length; i++) most[i] = Math.max(most[i]!, asOneName[i]!);
    return { most, asOneName };
  }

  #countsOf(word: string, field: IndexField, maySplit: boolean): Int32Array {
    const key = `${field} ${maySplit} ${word}`;
    let counts = this.#counts.get(key);
    if (counts) return counts;
    counts = maySplit ? this.#countsOf(word, field, false).slice() : new Int32Array(this.#index.files.length);
    this.#counts.set(key, counts);
    for (const terms of maySplit ? this.#splitsOf(word) : this.#spellingsOf(word)) {
      const [rarest, ...others] = terms
        .map((term) => this.#index.postings(field, term))
        .sort((a, b) => a.files.length - b.files.length);
      const cursors = others.map(() => 0);
      rarest?.files.forEach((file, i) => {
        let count = rarest.counts[i]!;
        for (let other = 0; other < others.length; other++) {
          const { files, counts: theirs } = others[other]!;
          while (files[cursors[other]!]! < file) cursors[other]!++;
          count = files[cursors[other]!] === file ? Math.min(count, theirs[cursors[other]!]!) : 0;
        }
        counts[file] = Math.max(counts[file]!, count);
      });
    }
    return counts;
  }

  /** Each is the terms that a file must all have to hold the word, as it is or inside another. */
  #spellingsOf(word: string): string[][] {
    if (!/^[a-z\d]+$/.test(word)) return [termsOfWord(word)];
    let spellings = this.#spellings.get(word);
    if (spellings) return spellings;
    const terms = [word, stemOf(word)];
    if (word.length >= SHORTEST_INSIDE) {
      terms.push(...ENDINGS.map((ending) => stemOf(word + ending)));
      for (const stem of this.#index.stemsHolding(word.replace(/(?<=.{4})[esy]$/, ""))) terms.push(stem);
    }
    this.#spellings.set(word, (spellings = [...new Set(terms)].map((term) => [term])));
    return spellings;
  }

  /** The same for a word that the code writes as several: `ratelimit` is in `rateLimitExceeded`. */
  #splitsOf(word: string, mostWords = MOST_SPLIT_WORDS): string[][] {
    const splits: string[][] = [];
    if (mostWords < 2 || word.length > LONGEST_SPLIT || !/^[a-z]+$/.test(word)) return splits;
    // Nearly any two letters are a variable somewhere, so a word that short is tried only at an end.
    const isKnown = (part: string) => this.#index.mayHave(stemOf(part));
    for (let at = mostWords === MOST_SPLIT_WORDS ? 2 : 3; at <= word.length - 2; at++) {
      const [head, rest] = [word.slice(0, at), word.slice(at)];
      if (!isKnown(head)) continue;
      if (isKnown(rest)) splits.push([stemOf(head), stemOf(rest)]);
      if (at > 2) for (const tail of this.#splitsOf(rest, mostWords - 1)) splits.push([stemOf(head), ...tail]);
    }
    return splits;
  }
}
