/** Finds a query's terms in a text. */
import { cachedTermsOf } from "../../text/cached-terms.js";
import { firstWhere } from "../../text/sorted.js";
import { partsOf, STOP_TERMS, wordsOf } from "../../text/terms.js";
import type { CodeIndex } from "../index/code-index.js";
import type { Query } from "./query.js";
import { type TermCounts, type SearchTerm, searchTermsOf } from "./search-terms.js";

/** Each occurrence of a search term, in order: where its word starts, and its index in `Matcher.terms`. */
export type Matches = { offsets: number[]; terms: number[] };

type Curve = { halfAt: number; lengthShare: number };

const PREFIX_CHARS = 5;

export class Matcher {
  readonly terms: readonly SearchTerm[];
  /** When the query is one name of several words, such as `parseHeader`: the term for all of it. */
  readonly wholeName: SearchTerm | undefined;
  readonly hasGuesses: boolean;
  readonly #indexes: Map<string, number>;
  readonly #ofNames = new Map<string, number[]>();
  readonly #ofWords = new Map<string, number[]>();
  /** Finds the words that may hold a term. Splitting and stemming every word instead is ten times slower. */
  readonly #candidates: RegExp;

  constructor(query: Query, index: CodeIndex) {
    this.terms = searchTermsOf(query, index);
    this.hasGuesses = this.terms.some(({ guess }) => guess);
    const parts = query.class === "name" ? partsOf(wordsOf(query.text).at(-1) ?? "") : [];
    this.wholeName =
      parts.length > 1 ? this.terms.find(({ term, guess }) => !guess && term === parts.join("")) : undefined;
    this.#indexes = new Map(this.terms.flatMap(({ term, guess }, i) => (guess ? [] : [[term, i] as const])));
    const prefixes = new Set([...this.#indexes.keys()].map(prefixOf).filter((prefix) => /^\w+$/.test(prefix)));
    this.#candidates = new RegExp([...prefixes, "[\\u00c0-\\uffff]"].join("|"), "gi");
  }

  /** The indexes of the terms in a definition's name. */
  termsInName(name: string): number[] {
    let found = this.#ofNames.get(name);
    if (!found) {
      found = [...this.#termsIn(name)];
      for (const [i, { guess, term }] of this.terms.entries())
        if (name.length >= term.length && guess?.isIn(name)) found.push(i);
      this.#ofNames.set(name, found);
    }
    return found;
  }

  #termsIn(word: string): number[] {
    let found = this.#ofWords.get(word);
    if (!found) {
      found = [];
      for (const term of cachedTermsOf(word)) {
        const at = this.#indexes.get(term);
        if (at !== undefined) found.push(at);
      }
      this.#ofWords.set(word, found);
    }
    return found;
  }

  /** With the number of the text's file, a guess that the index rules out is not looked for. */
  matchesIn(text: string, file?: number): Matches {
    const { offsets, terms } = this.#wordsIn(text);
    const words = offsets.length;
    for (const [term, { guess, body }] of this.terms.entries()) {
      if (!guess || (file !== undefined && !holds(body, file))) continue;
      for (const offset of guess.offsetsIn(text)) {
        offsets.push(offset);
        terms.push(term);
      }
    }
    if (offsets.length === words) return { offsets, terms };
    const count = this.terms.length;
    // Each pair is packed into one number, so that the sort needs no comparing function.
    const packed = new Float64Array(offsets.length);
    for (let i = 0; i < packed.length; i++) packed[i] = offsets[i]! * count + terms[i]!;
    packed.sort();
    for (let i = 0; i < packed.length; i++) {
      offsets[i] = Math.floor(packed[i]! / count);
      terms[i] = packed[i]! - offsets[i]! * count;
    }
    return { offsets, terms };
  }

  #wordsIn(text: string): Matches {
    const matches: Matches = { offsets: [], terms: [] };
    const candidates = this.#candidates;
    let end = 0;
    for (candidates.lastIndex = 0; candidates.test(text); candidates.lastIndex = end) {
      let start = candidates.lastIndex - 1;
      const floor = end;
      end = start + 1;
      if (!isWordUnit(text.charCodeAt(start))) continue;
      while (start > floor && isWordUnit(text.charCodeAt(start - 1))) start--;
      while (end < text.length && isWordUnit(text.charCodeAt(end))) end++;
      for (const term of this.#termsIn(text.slice(start, end))) {
        matches.offsets.push(start);
        matches.terms.push(term);
      }
    }
    return matches;
  }
}

function holds({ files }: TermCounts, file: number): boolean {
  return files[firstWhere(files, (each) => each >= file)] === file;
}

/** BM25's diminishing return: 0 for no occurrence, and towards 1 for many. A text of the usual length has `length` 1. */
export function saturated(count: number, length: number, { halfAt, lengthShare }: Curve): number {
  return count / (count + halfAt * (1 - lengthShare + lengthShare * length));
}

/** What every spelling of a term starts with: stemming may have rewritten a last `e`, `i` or `l`. */
function prefixOf(term: string): string {
  return term.replace(/(?<=..)[eil]$/, "").slice(0, PREFIX_CHARS);
}

const WORD_UNITS = Uint8Array.from({ length: 128 }, (_, unit) => Number(/[\w$]/.test(String.fromCharCode(unit))));

function isWordUnit(unit: number): boolean {
  return unit < 128 ? WORD_UNITS[unit] === 1 : /[\p{L}\p{N}\p{M}\p{Cs}]/u.test(String.fromCharCode(unit));
}

/** From 0 to 1: how much of the query some terms are, however often each comes. */
export function shareOf(matcher: Matcher, terms: Iterable<number>): number {
  let share = 0;
  for (const term of new Set(terms)) share += matcher.terms[term]!.share;
  return share;
}

/** From 0 to 1: how much of the query a name says, and how little else. */
export function nameMatchOf(matcher: Matcher, name: string): number {
  const found = new Set(matcher.termsInName(name));
  if (found.size === 0) return 0;
  const terms = cachedTermsOf(name);
  // The last term of a name of several words is the name as a whole.
  const words = terms.filter((term) => !STOP_TERMS.has(term)).length - Number(terms.length > 1);
  return shareOf(matcher, found) * Math.sqrt(found.size / Math.max(found.size, words));
}
