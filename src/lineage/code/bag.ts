/** Weighs the words of a range of tokens, so that two ranges can be compared whatever their layout. */
import type { Token } from "./tokens.js";

export type Bag = { readonly weights: ReadonlyMap<string, number>; readonly total: number };

/** Says little about which statement this is. */
const COMMON_WORD = 0.3;
const OPERATOR = 0.25;
/** Two words in a row: without it, order would count for nothing. */
const WORD_PAIR = 0.3;
/** A long body is known by its start. */
const MOST_TOKENS = 1500;

const COMMON_WORDS = new Set(
  `if else elif for while do try catch except finally switch case return new this self var let const final static public
  private protected export pub mut def fn func function void int in is not and or as`.split(/\s+/),
);
const PART = /[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\0-\x7f]/g;
const SEPARATORS = "()[]{},;.:";

export function bagOf(tokens: readonly Token[], start: number, end: number): Bag {
  const weights = new Map<string, number>();
  let total = 0;
  const add = (feature: string, weight: number) => {
    weights.set(feature, (weights.get(feature) ?? 0) + weight);
    total += weight;
  };
  let previous = "";
  for (let at = Math.max(0, start); at < Math.min(end, start + MOST_TOKENS, tokens.length); at++) {
    const { text, type } = tokens[at]!;
    if (type === "mark") {
      if (!SEPARATORS.includes(text)) add(text, OPERATOR);
    } else if (COMMON_WORDS.has(text)) {
      add(text, COMMON_WORD);
    } else {
      // By its parts, a name is still recognised after a change of prefix or of case.
      const parts = text.match(PART) ?? [type === "string" ? text.slice(1, -1) : text];
      for (const part of parts) add(part.toLowerCase(), 1 / Math.sqrt(parts.length));
      const word = parts.at(-1)!.toLowerCase();
      if (previous) add(`${previous} ${word}`, WORD_PAIR);
      previous = word;
    }
  }
  return { weights, total };
}

/** From 0 to 1: the share of their weight that two bags have in common. */
export function overlap(a: Bag, b: Bag): number {
  return a.total + b.total === 0 ? 1 : (2 * sharedWeight(a, b)) / (a.total + b.total);
}

export function sharedWeight(a: Bag, b: Bag): number {
  const [small, large] = a.weights.size <= b.weights.size ? [a, b] : [b, a];
  let shared = 0;
  // Unlike a loop over its entries, this makes no array for each.
  small.weights.forEach((weight, feature) => (shared += Math.min(weight, large.weights.get(feature) ?? 0)));
  return shared;
}

export function isNameOrLiteral({ text, type }: Token): boolean {
  return type !== "mark" && !COMMON_WORDS.has(text);
}
