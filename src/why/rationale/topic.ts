/** The second judgement, by words alone: does a passage speak of this code or this question? */
import { type Signal, scoreOf } from "../../evidence/signals.js";
import { STOP_TERMS, stemOf, termsOfWord, wordsOf } from "../../text/terms.js";
import { remembered } from "./remembered.js";

/** A passage whose ties and topic signals sum to this is about the code. */
export const ABOUT_POINTS = 1;

export type Topic = {
  /** Its words, whole and in lower case: a passage names one by writing it as code. */
  names: ReadonlySet<string>;
  terms: ReadonlySet<string>;
  /** Of what surrounds it, and not among `terms`. */
  nearbyTerms: ReadonlySet<string>;
  nearbyNames: ReadonlySet<string>;
  /** Whether only the other changes of the same commit hold a name. */
  isElsewhere?: (name: string) => boolean;
  /** From 0 to 1: how well a term tells this code from the code around it. Default 1. */
  rarity?: (term: string) => number;
};

/** `text` is the code itself, or a question. `nearby` is what surrounds it: its block, its definition's name. */
export function topicOf(text: string, nearby = ""): Topic {
  const terms = new Set(subjectTermsOf(text));
  const names = new Set(wordsOf(text.toLowerCase()));
  return {
    names,
    nearbyNames: new Set(namesIn(nearby).filter((name) => !names.has(name))),
    terms,
    nearbyTerms: new Set(subjectTermsOf(nearby).filter((term) => !terms.has(term))),
  };
}

const POINTS = {
  namesCode: { each: 0.5, most: 0.75 },
  sharedWords: { each: 0.2, most: 0.6 },
  namesNearby: { each: 0.2, most: 0.2 },
  nearbyWords: { each: 0.08, most: 0.3 },
  /** The subject is often in one sentence and its reason in the next. */
  namedInContext: { each: 0.3, most: 0.3 },
  wordsInContext: { each: 0.1, most: 0.3 },
};

/** One name is counted whole, in parts and in context. Past this, matches must not outweigh a weak tie. */
const ENOUGH_POINTS = 0.9;
const NAMES_OTHER_CODE: Signal = { name: "namesOtherCode", points: -0.25 };

/** `context` is the rest of what the writer said on the same matter: the paragraph, the bullet, the title. */
export function topicSignals(passage: string, context: string, topic: Topic): Signal[] {
  const [names, terms] = [namesIn(passage), subjectTermsOf(passage)];
  const weigh = (matches: string[]) => matches.reduce((sum, term) => sum + (topic.rarity?.(term) ?? 1), 0);
  const counts: Record<keyof typeof POINTS, number> = {
    namesCode: weigh(names.filter((name) => topic.names.has(name))),
    sharedWords: weigh(terms.filter((term) => topic.terms.has(term))),
    namesNearby: weigh(names.filter((name) => topic.nearbyNames.has(name))),
    nearbyWords: weigh(
      [...new Set([...terms, ...subjectTermsOf(context)])].filter((term) => topic.nearbyTerms.has(term)),
    ),
    namedInContext: weigh(namesIn(context).filter((name) => topic.names.has(name) && !names.includes(name))),
    wordsInContext: weigh(subjectTermsOf(context).filter((term) => topic.terms.has(term) && !terms.includes(term))),
  };
  const signals = Object.entries(POINTS)
    .map(([name, { each, most }]) => ({ name, points: Math.min(most, each * counts[name as keyof typeof POINTS]) }))
    .filter(({ points }) => points > 0);
  const isElsewhere = counts.namesCode + counts.namesNearby === 0 && names.some((name) => topic.isElsewhere?.(name));
  const surplus = scoreOf(signals) - ENOUGH_POINTS;
  if (surplus > 0) signals.push({ name: "matchesOverlap", points: -0.7 * surplus });
  return isElsewhere ? [...signals, NAMES_OTHER_CODE] : signals;
}

/** Distinct, and without the words that any code or any commit could hold. */
export function subjectTermsOf(text: string): readonly string[] {
  return vocabularyOf(text).terms;
}

/** What no one would write as plain English: compound identifiers, and words in backticks or before a bracket. */
export function namesIn(text: string): readonly string[] {
  return vocabularyOf(text).names;
}

const vocabularyOf = remembered((text) => {
  const asCode = new Set(wordsOf(text.match(/`[^`\n]{1,80}`|\b\w{1,80}\(/g)?.join(" ") ?? ""));
  const names = new Set<string>();
  const terms = new Set<string>();
  for (const word of new Set(wordsOf(text))) {
    const meaning = meaningOf(word);
    for (const term of meaning.terms) terms.add(term);
    if (word.length > 3 && meaning.terms.length > 0 && (meaning.isCompound || asCode.has(word)))
      names.add(word.toLowerCase());
  }
  return { names: [...names], terms: [...terms] };
});

const meaningOf = remembered((word) => {
  const all = termsOfWord(word);
  const terms = all.filter((term) => term.length > 1 && !STOP_TERMS.has(term) && !EMPTY_TERMS.has(term));
  return { terms, isCompound: all.length > 2 };
});

const EMPTY_TERMS: ReadonlySet<string> = new Set(
  `add all bool break case change class code const def don doesn else end err false final fix fn func function get impl
  import int let make method new nil no none not now null only other private pub public return self set static str
  string test true use used using value var void`
    .split(/\s+/)
    .map(stemOf),
);
