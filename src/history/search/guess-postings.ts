/** The commits that may hold one of the caller's guesses. The index has no word order, so only their text can confirm it. */
import { PART_OF } from "../../store/commit-terms.js";
import type { LocalIndex, CommitSet } from "../../store/local.js";
import { OCCURRENCES, occurrenceIn, type PostingBlock, rowIn } from "../../store/postings.js";
import { partsOf, STOP_TERMS, stemOf, termsOfWord, wordsOf } from "../../text/terms.js";
import { countHolders } from "./match.js";

/** A word that fewer commits hold is also looked for inside longer terms, which takes a pass over all of them. */
const FEW_HOLDERS = 10;
const SHORTEST_FRAGMENT = 4;

/** Where all its words are in one part of a commit, or it is written as one word. One entry for each commit and field. */
export function guessPostings(index: LocalIndex, commitSet: CommitSet, text: string): PostingBlock[] {
  const parts = partsOf(text);
  const joined = parts.join("");
  // The whole of a name is left out, since the guess may be a part of a longer one.
  const all = [...new Set(wordsOf(text).flatMap(termsOfWord))].filter((term, _, terms) =>
    terms.length > 1 && /^\w+$/.test(term) ? parts.some((part) => stemOf(part) === term) : true,
  );
  const distinctive = all.filter((term) => !STOP_TERMS.has(term));
  const found = [
    intersection(
      (distinctive.length > 0 ? distinctive : all).map((term) => index.postings(commitSet, term)),
      commitSet,
    ),
  ];
  if (parts.length > 1)
    for (const term of new Set([joined, stemOf(joined)])) found.push(index.postings(commitSet, term));
  else if (joined.length >= SHORTEST_FRAGMENT && countHolders(found.flat(), commitSet).commits < FEW_HOLDERS)
    for (const term of index.termsHolding(joined)) found.push(index.postings(commitSet, term));
  return union(found.flat());
}

/** The entries of the rarest term, for the commits that hold every term in the same part. */
function intersection(terms: readonly PostingBlock[][], commitSet: CommitSet): PostingBlock[] {
  const partIn = (entry: number) => PART_OF[OCCURRENCES[occurrenceIn(entry)]?.field ?? "touched"];
  let shared: Uint8Array | undefined;
  for (const postings of terms) {
    const held = new Uint8Array(commitSet.times.length);
    for (const block of postings) {
      for (const entry of block.entries) {
        const row = rowIn(block, entry);
        held[row] = (held[row] as number) | (partIn(entry) & (shared?.[row] ?? 255));
      }
    }
    shared = held;
  }
  const counts = terms.map((postings) => countHolders(postings, commitSet).commits);
  return (terms[counts.indexOf(Math.min(...counts))] ?? []).map((block) => ({
    ...block,
    entries: block.entries.filter((entry) => (shared?.[rowIn(block, entry)] ?? 0) & partIn(entry)),
  }));
}

function union(postings: readonly PostingBlock[]): PostingBlock[] {
  const blocks = new Map<number, Map<number, number>>();
  for (const block of postings) {
    const entries = blocks.get(block.firstRow) ?? new Map<number, number>();
    blocks.set(block.firstRow, entries);
    for (const entry of block.entries)
      entries.set(rowIn(block, entry) * OCCURRENCES.length + occurrenceIn(entry), entry);
  }
  return [...blocks].map(([firstRow, entries]) => ({ firstRow, entries: Uint32Array.from(entries.values()) }));
}
