/** The commits that best match a query, each with the passage and the changed lines that match. */
import type { Call } from "../../evidence/call.js";
import { scoreOf } from "../../evidence/signals.js";
import type { History } from "../../history/history.js";
import { nominateByMeaning } from "../../history/search/meaning.js";
import { type RankedTerm, rankCommits } from "../../history/search/rank.js";
import { withoutSecrets } from "../../text/redact.js";
import { keyTermsOf, wordsOf } from "../../text/terms.js";
import { type Candidate, rankByChanges } from "./candidates.js";
import { type HistoryHit, hitsOf, type Rejected } from "./hits.js";
import { postHits } from "./posts.js";
import { Sought } from "./sought.js";

type SearchRequest = {
  query?: string;
  terms?: readonly string[];
  topK?: number;
  context?: string;
  order?: "relevance" | "date";
};

export type HistorySearch = {
  /** Best first, or newest. */
  hits: HistoryHit[];
  rejected: Rejected[];
  /** How many commits there were to search. */
  searched: number;
  /** The query's words that some commit holds, and those that none does. */
  words: { found: string[]; missing: string[] };
};

export const DEFAULT_TOP_K = 10;
export const NOTHING_SEARCHED: HistorySearch = {
  hits: [],
  rejected: [],
  searched: 0,
  words: { found: [], missing: [] },
};

/** Ranked beyond `topK`, to stand in for repeats, to rise by their diffs and to be listed in the receipt. */
const SPARE_COMMITS = { lookUp: 10, description: 20 };
/** More words than this describe a change. Fewer name something, and the index alone ranks those well. */
const LOOK_UP_WORDS = 3;
/** A hit without any name of the query is noise if it falls this far behind the best both in score and in how much of the query it holds. */
const LEAST_SCORE = 0.6;
const LEAST_SHARE = 0.6;
/** A description has one answer. Without `topK`, a few runners-up are shown, and more only if they nearly tie. */
const RUNNERS_UP = 2;
const LEAST_RUNNER_UP = 0.5;
const NEAR_TIE = 0.9;

export async function searchCommits(history: History, request: SearchRequest, call: Call): Promise<HistorySearch> {
  const { query = "", terms: guesses = [], context, order, topK = DEFAULT_TOP_K } = request;
  const isByDate = order === "date";
  const isDescription = describesChange(request);
  const limit = topK + SPARE_COMMITS[isDescription ? "description" : "lookUp"];
  const nominated = query && !isByDate ? await nominateByMeaning(history, query, call) : undefined;
  const weighing = isDescription ? "done" : "said";
  const ranking = await rankCommits(
    history,
    { text: query, guesses, context, weighing, order, limit, nominated },
    call,
  );

  const shownWords = new Set(wordsOf(withoutSecrets(history.workspace.redact, query)));
  const own = ranking.terms.filter((term) => !term.isContext);
  const sought = new Sought(own.map((term) => (shownWords.has(term.word) ? term : { ...term, word: "…" })));
  const candidates = isDescription ? await rankByChanges(history, ranking.commits, sought, call) : ranking.commits;
  const best = candidates[0]?.score ?? 0;
  const isWanted =
    isDescription && request.topK === undefined
      ? ({ score }: Candidate, shown: number) => isContender(score, best, shown)
      : isByDate
        ? () => true
        : isAboveNoise(candidates.slice(0, topK), sought);
  const rules = { most: topK, isWanted, diffAdvantage: isDescription ? 1 : 1.5 };
  const { hits, rejected } = await hitsOf(history, candidates, sought, rules, call);

  const posts = isByDate ? [] : await postHits(history, sought, topK, call);
  const merged = isByDate ? hits : [...hits, ...posts].sort((a, b) => scoreOf(b.signals) - scoreOf(a.signals));
  rejected.unshift(...merged.splice(topK).map((hit) => ({ ...hit, reason: "beyond topK" })));
  const words = wordsFound(sought.terms, posts);
  return {
    hits: merged,
    rejected,
    searched: ranking.searched,
    words: ranking.isCounted ? words : { ...words, missing: [] },
  };
}

/** The searches of several repositories as one. A score is a share of the query, so scores can be compared. */
export function rankTogether(searches: readonly HistorySearch[], request: SearchRequest): HistorySearch {
  if (searches.length < 2) return searches[0] ?? NOTHING_SEARCHED;
  const isByDate = request.order === "date";
  const rank = ({ quote, signals }: HistoryHit) =>
    isByDate ? Date.parse(quote.source.address.date ?? "") : scoreOf(signals);
  const ranked = searches.flatMap(({ hits }) => hits).sort((a, b) => rank(b) - rank(a));
  const best = scoreOf(ranked[0]?.signals ?? []);
  const leading = searches.find(({ hits }) => hits.includes(ranked[0]!));
  const hasOneAnswer = describesChange(request) && request.topK === undefined;
  const hits: HistoryHit[] = [];
  const rejected = searches.flatMap((search) => search.rejected);
  for (const hit of ranked) {
    const score = scoreOf(hit.signals);
    // Every repository has a best hit, however little it has to do with the query.
    const isWanted = hasOneAnswer
      ? isContender(score, best, hits.length)
      : isByDate || leading?.hits.includes(hit) || score >= LEAST_SCORE * best;
    if (hits.some(({ quote }) => quote.text === hit.quote.text && quote.source.id === hit.quote.source.id)) continue;
    if (isWanted && hits.length < (request.topK ?? DEFAULT_TOP_K)) hits.push(hit);
    else rejected.push({ ...hit, reason: isWanted ? "beyond topK" : "far weaker than the best" });
  }
  const found = [...new Set(searches.flatMap(({ words }) => words.found))];
  return {
    hits,
    rejected: rejected.sort((a, b) => scoreOf(b.signals) - scoreOf(a.signals)),
    searched: searches.reduce((sum, { searched }) => sum + searched, 0),
    words: {
      found,
      missing: searches[0]!.words.missing.filter((word) => searches.every(({ words }) => words.missing.includes(word))),
    },
  };
}

function describesChange({ query = "", terms = [], order }: SearchRequest): boolean {
  const subjectWords = wordsOf(query).filter((word) => keyTermsOf(word).length > 0);
  return order !== "date" && (terms.length > 0 || subjectWords.length > LOOK_UP_WORDS);
}

function isContender(score: number, best: number, shown: number): boolean {
  return shown === 0 || score >= best * (shown > RUNNERS_UP ? NEAR_TIE : LEAST_RUNNER_UP);
}

function isAboveNoise(leaders: readonly Candidate[], sought: Sought): (candidate: Candidate) => boolean {
  const heldBy = ({ matches }: Candidate) => sought.terms.filter(({ term }) => matches.has(term));
  const bestShare = Math.max(...leaders.map((each) => sought.shareOf(heldBy(each))));
  return (candidate) =>
    heldBy(candidate).some(({ isName }) => isName) ||
    candidate.score >= LEAST_SCORE * (leaders[0]?.score ?? 0) ||
    sought.shareOf(heldBy(candidate)) >= LEAST_SHARE * bestShare;
}

function wordsFound(terms: readonly RankedTerm[], posts: readonly HistoryHit[]): HistorySearch["words"] {
  const typed = terms.filter(({ isOptional }) => !isOptional);
  const isQuoted = (word: string) => posts.some(({ quote }) => quote.text.toLowerCase().includes(word.toLowerCase()));
  const absent = typed.filter(({ commits, weight, word }) => commits === 0 && weight === 1 && !isQuoted(word));
  const missing = new Set(absent.map(({ word }) => word));
  return {
    found: [...new Set(typed.map(({ word }) => word))].filter((word) => !missing.has(word)),
    missing: [...missing],
  };
}
