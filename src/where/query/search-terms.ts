/** A query's words and the caller's guesses as one list of terms, each weighed by how rare the workspace makes it. */
import { compareText } from "../../evidence/signals.js";
import type { Guess } from "../../text/guess.js";
import { rarityOf } from "../../text/rarity.js";
import { partsOf } from "../../text/terms.js";
import type { CodeIndex } from "../index/code-index.js";
import { type GuessCounts, GuessLookUp } from "../index/guess-postings.js";
import { QUERY_WEIGHTS } from "../weights.js";
import type { Query } from "./query.js";

/** File numbers in order, and how often each file has the term. A count that is in doubt is a fraction. */
export type TermCounts = { readonly files: Int32Array; readonly counts: Int32Array | Float32Array };

export type SearchTerm = {
  /** As the index spells it. */
  term: string;
  /** As the query spells it, in lower case. */
  word: string;
  guess?: Guess;
  /** Its weight times its rarity. Those of one query sum to 1. */
  share: number;
  body: TermCounts;
  path: TermCounts;
  /** In the names that a file defines. It is not looked up for a guess, where it earns nothing. */
  definition: TermCounts;
};

const NOWHERE: TermCounts = { files: new Int32Array(0), counts: new Int32Array(0) };
/** Of a long report, only the most telling words are kept. */
const MOST_WORDS = 40;

/** Only those that some file may hold. */
export function searchTermsOf({ keywords, guesses }: Query, index: CodeIndex): SearchTerm[] {
  const { rarityFloor, rarityPower, guess: guessWeight } = QUERY_WEIGHTS;
  const rarity = (files: number) => files && (rarityOf(files, index.files.length) + rarityFloor) ** rarityPower;
  const words = keywords.flatMap(({ term, word, weight }) => {
    const [body, path] = [index.postings("body", term), index.postings("path", term)];
    const share = weight * rarity(body.files.length || path.files.length);
    return share > 0 ? [{ term, word, share, body, path }] : [];
  });
  const strongest = new Set(
    words.toSorted((a, b) => b.share - a.share || compareText(a.term, b.term)).slice(0, MOST_WORDS),
  );
  const terms: SearchTerm[] = words
    .filter((each) => strongest.has(each))
    .map((each) => ({ ...each, definition: index.postings("definition", each.term) }));

  const lookUp = new GuessLookUp(index);
  for (const guess of guesses) {
    const term = partsOf(guess.text).join("");
    const body = countsOf(lookUp.countsOf(guess, "body"));
    const inPath = countsOf(lookUp.countsOf(guess, "path"));
    const named = inPath.files.filter((file) => guess.isIn(index.files[file]!.path));
    const path = { files: named, counts: named.map(() => 1) };
    const share = guessWeight * rarity(Math.ceil(body.holders) || named.length);
    if (share > 0) terms.push({ term, word: term, guess, share, body, path, definition: NOWHERE });
  }
  const total = terms.reduce((sum, { share }) => sum + share, 0);
  return terms.map((term) => ({ ...term, share: term.share / total }));
}

/** Where a file has a guess's words but not as one name, at most this many occurrences count. */
const MOST_APART = 3;

/** `holders` is about how many files have the guess. */
function countsOf({ most, asOneName }: GuessCounts): TermCounts & { holders: number } {
  const files: number[] = [];
  const counts: number[] = [];
  let holders = 0;
  for (let file = 0; file < most.length; file++) {
    if (most[file] === 0) continue;
    files.push(file);
    counts.push(asOneName[file] || QUERY_WEIGHTS.wordsApart * Math.min(most[file]!, MOST_APART));
    holders += asOneName[file] ? 1 : QUERY_WEIGHTS.wordsApart;
  }
  return { files: new Int32Array(files), counts: new Float32Array(counts), holders };
}
