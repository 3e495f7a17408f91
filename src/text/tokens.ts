/**
 * Token counting, with exactly gpt-tokenizer's counts. That package takes a quarter of a second to load a vocabulary,
 * which is most of a first answer, so this uses a table made from its data. A test compares them.
 */
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { packRanks, Ranks } from "./ranks.js";

export const TOKENIZERS = ["o200k_base", "cl100k_base"] as const;
type TokenizerName = (typeof TOKENIZERS)[number];
export type TokenCounter = (text: string) => number;

const counters = new Map<TokenizerName, TokenCounter>();

export function loadTokenCounter(name: TokenizerName): Promise<TokenCounter> {
  const counter = counters.get(name) ?? createCounter(name);
  counters.set(name, counter);
  return Promise.resolve(counter);
}

const BEYOND_ASCII = /[\x80-\uffff]/;
const CONTRACTION = "'(?:[sSdDmMtT]|[lL][lL]|[vV][eE]|[rR][eE])";
/** What each tokenizer's pattern comes to for ASCII text. The whole ones are slow both to compile and to run. */
const ASCII_PIECES: Record<TokenizerName, RegExp> = {
  o200k_base: new RegExp(
    String.raw`[^\r\nA-Za-z\d]?(?:[A-Z]+[a-z]*|[a-z]+)(?:${CONTRACTION})?|\d{1,3}| ?[^\sA-Za-z\d]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+`,
    "g",
  ),
  cl100k_base: new RegExp(
    String.raw`${CONTRACTION}|[^\r\nA-Za-z\d]?[A-Za-z]+|\d{1,3}| ?[^\sA-Za-z\d]+[\r\n]*|\s+$|\s*[\r\n]|\s+(?!\S)|\s`,
    "g",
  ),
};
/** Both patterns end a piece here whatever surrounds it, so the parts can be counted apart. */
const BETWEEN_LINES = /(?<=\n)(?=[A-Za-z0-9])/;
/** Longer pieces are rare, and go to gpt-tokenizer, whose merging is not quadratic. */
const LONGEST_OWN_PIECE = 1000;
/** A remembered part keeps alive the whole text that it was cut from, so those texts are what is bounded. */
const REMEMBERED_CHARACTERS = 8 * 2 ** 20;

const load = createRequire(import.meta.url);

function createCounter(name: TokenizerName): TokenCounter {
  const ranks = new Ranks(tableOf(name));
  const bytes = Buffer.alloc(LONGEST_OWN_PIECE * 3);
  // Fitting a reply counts the same lines many times, and lines repeat the same pieces.
  const known = new Map<string, number>();
  let knownCharacters = 0;

  const sumOf = (parts: string[], count: TokenCounter) => {
    let sum = 0;
    for (const part of parts) {
      let tokens = known.get(part);
      if (tokens === undefined) known.set(part, (tokens = count(part)));
      sum += tokens;
    }
    return sum;
  };
  const countPiece = (piece: string) =>
    piece.length > LONGEST_OWN_PIECE ? countByPackage(name, piece) : ranks.countTokens(bytes, bytes.write(piece));
  const countLine = (line: string) =>
    sumOf(line.match(BEYOND_ASCII.test(line) ? unicodePieces(name) : ASCII_PIECES[name]) ?? [], countPiece);

  return (text) => {
    knownCharacters += text.length;
    if (knownCharacters > REMEMBERED_CHARACTERS) {
      known.clear();
      knownCharacters = text.length;
    }
    return sumOf(text.split(BETWEEN_LINES), countLine);
  };
}

let patterns: typeof import("gpt-tokenizer/encodingParams/constants") | undefined;

function unicodePieces(name: TokenizerName): RegExp {
  patterns ??= load("gpt-tokenizer/encodingParams/constants") as NonNullable<typeof patterns>;
  return name === "o200k_base" ? patterns.O200K_TOKEN_SPLIT_REGEX : patterns.CL100K_TOKEN_SPLIT_REGEX;
}

/** The build puts the table beside the bundle. Run from source, there is none. */
function tableOf(name: TokenizerName): Uint8Array {
  const built = new URL(`./${name}.ranks`, import.meta.url);
  if (existsSync(built)) return readFileSync(built);
  return packRanks(readFileSync(load.resolve(`gpt-tokenizer/data/${name}.tiktoken`), "latin1"));
}

function countByPackage(name: TokenizerName, piece: string): number {
  const { countTokens } = load(`gpt-tokenizer/encoding/${name}`) as typeof import("gpt-tokenizer/encoding/o200k_base");
  return countTokens(piece, { disallowedSpecial: new Set() });
}
