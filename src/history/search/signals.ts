/** The ranking signals that need a commit's message, and so are added only to the nominees. */
import type { Signal } from "../../evidence/signals.js";
import type { Commit } from "../../git/commit.js";
import type { CommitFacts } from "../../store/commit-terms.js";
import { cachedTermsOf } from "../../text/cached-terms.js";
import { cut } from "../../text/display.js";
import { wordsOf } from "../../text/terms.js";
import { ROUTINE_FACTOR } from "./match.js";

/** For a message that has all of the query's words side by side, as the query has them. */
const PHRASE_POINTS = 0.2;
const PHRASE_CHARACTERS = 4000;
/** A merge mostly repeats the title of a commit that has the change as well. */
const MERGE_FACTOR = 0.75;

export function phraseSignal({ message }: Commit, query: string, terms: readonly { term: string }[]): Signal[] {
  const wanted = new Set(terms.map(({ term }) => term));
  const asked = pairsOf(query, wanted);
  if (asked.size === 0) return [];
  const shared = [...pairsOf(message.text, wanted)].filter((pair) => asked.has(pair)).length;
  return shared > 0 ? [{ name: "phrase", points: (PHRASE_POINTS * shared) / asked.size }] : [];
}

export function discountSignals(score: number, { parents }: Commit, { routine, lines }: CommitFacts): Signal[] {
  if (routine) return [{ name: routine, points: -score * (1 - ROUTINE_FACTOR) }];
  return parents.length > 1 && !lines ? [{ name: "merge", points: -score * (1 - MERGE_FACTOR) }] : [];
}

/** The wanted terms that stand next to each other, or with one word between. */
function pairsOf(text: string, wanted: ReadonlySet<string>): Set<string> {
  const pairs = new Set<string>();
  let previous = { term: "", place: -Infinity };
  wordsOf(cut(text, PHRASE_CHARACTERS)).forEach((word, place) => {
    const term = cachedTermsOf(word).at(-1);
    if (term === undefined || !wanted.has(term)) return;
    if (place - previous.place <= 2) pairs.add(`${previous.term} ${term}`);
    previous = { term, place };
  });
  return pairs;
}
