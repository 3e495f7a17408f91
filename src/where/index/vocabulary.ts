/**
 * Counts the terms of a text as `termsOf` would give them, but from bytes and without making strings. Each distinct
 * word is split once and each distinct part is stemmed once. A property test holds the two to the same answer.
 */
import { LONGEST_WORD, stemOf, termsOf } from "../../text/terms.js";
import { HashTable, HIGH_SEED, hashOf, IntList, LOW_SEED, nextHigh, nextLow } from "./hashing.js";

const [JOINER, DIGIT, UPPER, LOWER, WIDE] = [1, 2, 3, 4, 5];
/** Zero for a byte that ends a word. A word with `WIDE` bytes is left to `termsOf`, which may find several in it. */
const KINDS = Uint8Array.from({ length: 256 }, (_, byte) => {
  const patterns = [/[_$]/, /\d/, /[A-Z]/, /[a-z]/, /[\x80-\xff]/];
  return patterns.findIndex((pattern) => pattern.test(String.fromCharCode(byte))) + 1;
});
const LETTER_S = 0x73;
/** Sets the bit that makes an ASCII letter lower-case; digits have it already. */
const TO_LOWER = 0x20;

export class Vocabulary {
  /** The two lanes of each term's hash. Term ids start at 1. */
  readonly hashes = new IntList();
  readonly #terms = new HashTable();
  readonly #parts = new HashTable();
  readonly #words = new HashTable();
  /** For each word: its count in the current text, its term ids, then a zero. */
  readonly #entries = new IntList();
  readonly #seenWords = new IntList();
  readonly #counts = new IntList();
  readonly #seenTerms = new IntList();
  #bytes = Buffer.allocUnsafe(0);

  constructor() {
    for (const list of [this.hashes, this.hashes, this.#entries, this.#counts]) list.push(0);
  }

  /** One more than the highest term id. */
  get size(): number {
    return this.#counts.length;
  }

  /** `utf8` is the text as it was read, if that is at hand: copying is many times faster than encoding. */
  countText(text: string, utf8?: Buffer): void {
    const mostBytes = utf8?.length ?? text.length * 3;
    if (this.#bytes.length <= mostBytes) this.#bytes = Buffer.allocUnsafe(mostBytes * 2 + 1);
    const length = utf8 ? utf8.copy(this.#bytes) : this.#bytes.write(text);
    this.#bytes[length] = 0;
    this.#countWords(length);
    this.#spreadWords();
  }

  countTerm(term: string): void {
    this.#count(this.#termOfText(term), 1);
  }

  /** Appends each counted term's id and count to `pairs`, and starts afresh. Gives the sum of the counts. */
  drainInto(pairs: IntList): number {
    const counts = this.#counts.items;
    const seen = this.#seenTerms;
    let total = 0;
    for (let i = 0; i < seen.length; i++) {
      const term = seen.items[i]!;
      pairs.push(term);
      pairs.push(counts[term]!);
      total += counts[term]!;
      counts[term] = 0;
    }
    seen.length = 0;
    return total;
  }

  #countWords(length: number): void {
    const bytes = this.#bytes;
    const kinds = KINDS;
    for (let at = 0; at < length; at++) {
      let byte = bytes[at]!;
      if (kinds[byte] === 0) continue;
      const start = at;
      let high = HIGH_SEED;
      let low = LOW_SEED;
      do {
        high = nextHigh(high, byte);
        low = nextLow(low, byte);
        byte = bytes[++at]!;
      } while (kinds[byte] !== 0);
      const entry = this.#words.get(high, low) || this.#addWord(high, low, start, at);
      if (this.#entries.items[entry]!++ === 0) this.#seenWords.push(entry);
    }
  }

  #spreadWords(): void {
    const entries = this.#entries.items;
    const seen = this.#seenWords;
    for (let i = 0; i < seen.length; i++) {
      const entry = seen.items[i]!;
      for (let at = entry + 1; entries[at] !== 0; at++) this.#count(entries[at]!, entries[entry]!);
      entries[entry] = 0;
    }
    seen.length = 0;
  }

  #count(term: number, times: number): void {
    const counts = this.#counts.items;
    if (counts[term] === 0) this.#seenTerms.push(term);
    counts[term]! += times;
  }

  #addWord(high: number, low: number, start: number, end: number): number {
    const bytes = this.#bytes;
    const entry = this.#entries.length;
    this.#entries.push(0);
    let at = start;
    while (at < end && KINDS[bytes[at]!] !== WIDE) at++;
    if (at < end) {
      for (const term of termsOf(bytes.toString("utf8", start, end))) this.#entries.push(this.#termOfText(term));
    } else if (end - start <= LONGEST_WORD) {
      this.#addParts(start, end);
    }
    this.#entries.push(0);
    this.#words.add(high, low, entry);
    return entry;
  }

  #addParts(start: number, end: number): void {
    const bytes = this.#bytes;
    let wholeHigh = HIGH_SEED;
    let wholeLow = LOW_SEED;
    let parts = 0;
    for (let at = start; at < end; ) {
      if (KINDS[bytes[at]!] === JOINER) {
        at++;
        continue;
      }
      const from = at;
      let high = HIGH_SEED;
      let low = LOW_SEED;
      for (const to = endOfPart(bytes, from); at < to; at++) {
        const byte = bytes[at]! | TO_LOWER;
        high = nextHigh(high, byte);
        low = nextLow(low, byte);
        wholeHigh = nextHigh(wholeHigh, byte);
        wholeLow = nextLow(wholeLow, byte);
      }
      const isOwnStem = KINDS[bytes[from]!] === DIGIT;
      this.#entries.push(
        isOwnStem ? this.#termOf(high, low) : this.#parts.get(high, low) || this.#addStem(high, low, from, at),
      );
      parts++;
    }
    if (parts > 1) this.#entries.push(this.#termOf(wholeHigh, wholeLow));
  }

  #addStem(high: number, low: number, start: number, end: number): number {
    const stem = stemOf(this.#bytes.toString("latin1", start, end).toLowerCase());
    const term = this.#termOfText(stem);
    this.#parts.add(high, low, term);
    return term;
  }

  #termOfText(text: string): number {
    const [high, low] = hashOf(text);
    return this.#termOf(high, low);
  }

  #termOf(high: number, low: number): number {
    const known = this.#terms.get(high, low);
    if (known !== 0) return known;
    const term = this.#counts.length;
    this.#counts.push(0);
    this.hashes.push(high);
    this.hashes.push(low);
    this.#terms.add(high, low, term);
    return term;
  }
}

/** Splits as `partsOf` does: `parse|HTTP|Header`, `URLs`, `utf|8`. */
function endOfPart(bytes: Buffer, start: number): number {
  const kind = KINDS[bytes[start]!];
  let at = start + 1;
  while (KINDS[bytes[at]!] === kind) at++;
  if (kind !== UPPER || KINDS[bytes[at]!] !== LOWER) return at;
  if (at - start > 1) return bytes[at] === LETTER_S && KINDS[bytes[at + 1]!] !== LOWER ? at + 1 : at - 1;
  while (KINDS[bytes[at]!] === LOWER) at++;
  return at;
}
