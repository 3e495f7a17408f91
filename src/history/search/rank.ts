/** Ranks the commits of a history for a query. The index nominates; each score is the sum of named signals. */
import type { Call } from "../../evidence/call.js";
import { compareText, type Signal, scoreOf } from "../../evidence/signals.js";
import { type Commit, readCommit } from "../../git/commit.js";
import { type CommitFacts, FIELDS, type Field } from "../../store/commit-terms.js";
import { narrowed } from "../../store/local.js";
import { counted } from "../../text/display.js";
import { rarityOf } from "../../text/rarity.js";
import { guessPostings } from "./guess-postings.js";
import type { History } from "../history.js";
import {
  bestRows,
  countHolders,
  type FieldPoints,
  fieldPoints,
  firstAndLastRows,
  newestRows,
  type TermPostings,
  type Weighing,
} from "./match.js";
import { type QueryTerm, queryTermsOf } from "./query.js";
import { commitIdOf, indexedName } from "../reach.js";
import { isSubfolder } from "../../git/repository.js";
import { UNREAD_TERM } from "../index/read-terms.js";
import { discountSignals, phraseSignal } from "./signals.js";
import { type IndexView, withIndex } from "../index/view.js";

export type HistoryQuery = {
  text: string;
  context?: string;
  guesses?: readonly string[];
  /** The default is `said`. */
  weighing?: Weighing;
  limit: number;
  /** `date` gives the newest commits that hold most of the query, newest first. */
  order?: "relevance" | "date";
  /** Commits that were nominated some other way, such as by meaning. They are ranked too, if they are in the history. */
  nominated?: ReadonlyMap<string, readonly Signal[]>;
};

export type RankedTerm = QueryTerm & {
  /** How many reachable commits hold it in any field, and how many in their message. */
  commits: number;
  messages: number;
  /** Inverse document frequency: about 0 for a term in every commit, and 7 for one in a thousand. */
  rarity: number;
  /** Its part of the query, by weight and rarity. The shares of the query's own terms add up to 1. */
  share: number;
};

export type RankedCommit = CommitFacts & {
  commit: Commit;
  /** Under 1 without a phrase or a nomination; about 0.7 for a subject that holds the whole query. */
  score: number;
  signals: Signal[];
  /** The fields in which each of the query's terms was found. */
  matches: ReadonlyMap<string, readonly Field[]>;
};

export type CommitRanking = {
  commits: RankedCommit[];
  terms: RankedTerm[];
  /** The size of the history asked about. */
  searched: number;
  /** False with a store that cannot count: a term that seems to be in no commit may then be in some. */
  isCounted: boolean;
};

type Nominee = Omit<RankedCommit, "commit" | "score"> & { id: string; time: number };

/** The signals that need the message can lift a commit this many places. */
const SPARE_NOMINEES = 30;
/** A whole context is worth this much of a query. */
const CONTEXT_SHARE = 0.5;
/** A word that no commit holds is a typo as often as it is the point of the query. */
const UNKNOWN_TERM_WEIGHT = 0.5;
/** As much as a passing mention in a subject. */
const FIRST_OR_LAST_POINTS = 0.5;
const MOST_NAMES = 8;

export async function rankCommits(history: History, query: HistoryQuery, call: Call): Promise<CommitRanking> {
  const text = [query.text, ...(query.guesses ?? [])].join(" ");
  const wanted = { text, limit: query.limit + SPARE_NOMINEES, ids: [...(query.nominated?.keys() ?? [])] };
  const { nominees, unread, ...about } = await withIndex(history, wanted, call, (view) =>
    nominate(view, history, query),
  );
  // A long history nearly always has such a patch, so it is named only where something was not found.
  const isMissed = about.terms.some(({ commits, weight, isContext }) => commits === 0 && weight === 1 && !isContext);
  if (unread > 0 && (isMissed || nominees.length === 0)) {
    call.addGap(
      "skippedFile",
      `a patch in ${counted(unread, "commit")} is too large to search; git log -S WORD reads it`,
    );
  }
  const read = await Promise.all(nominees.map(({ id }) => call.attempt(() => readCommit(history.repository, id))));
  const ranked = nominees.flatMap((nominee, i) => {
    const commit = read[i];
    if (!commit) return [];
    const earned = [...nominee.signals, ...phraseSignal(commit, query.text, about.terms)];
    const signals = [...earned, ...discountSignals(scoreOf(earned), commit, nominee)];
    return [{ ...nominee, commit, signals, score: scoreOf(signals) }];
  });
  const byDate = query.order === "date";
  ranked.sort((a, b) => (byDate ? 0 : b.score - a.score) || b.time - a.time || compareText(a.commit.id, b.commit.id));
  return { commits: ranked.slice(0, query.limit), ...about };
}

function nominate(view: IndexView, { repository, tip }: History, { text, context, limit, ...query }: HistoryQuery) {
  const { index, scope, team } = view;
  const nominated = new Map([...(team?.meaning ?? []), ...(query.nominated ?? [])]);
  const terms = weighTerms(view, queryTermsOf(text, context, query.guesses), query.weighing ?? "said");
  const [own, refining] = [terms.filter((term) => !term.isContext), terms.filter((term) => term.isContext)];
  const named = nominated.size > 0 ? index.rowsOf([...nominated.keys()].map((id) => indexedName(id, tip))) : [];
  const firstAndLast = firstAndLastSignals(query.weighing === "done" ? [] : own, view);
  const rows =
    query.order === "date"
      ? newestRows(own, scope, limit)
      : [...bestRows(own, refining, scope, limit + SPARE_NOMINEES), ...named, ...firstAndLast.keys()].filter(
          (row) => scope.times[row],
        );
  const chosen = narrowed(scope, rows);
  const points = terms.map((term) => fieldPoints(term, chosen));
  const nominees = index
    .commits(scope, rows)
    .filter(({ files }) => files > 0 || !isSubfolder(repository))
    .map(({ row, id: name, files, lines, routine }): Nominee => {
      const id = commitIdOf(name);
      const { signals, matches } = termSignals(
        terms,
        points.map((ofTerm) => ofTerm.get(row)),
      );
      return {
        id,
        time: scope.times[row] as number,
        files,
        lines,
        routine,
        matches,
        signals: [...signals, ...(firstAndLast.get(row) ?? []), ...(nominated.get(id) ?? [])],
      };
    })
    .sort((a, b) => scoreOf(b.signals) - scoreOf(a.signals) || compareText(a.id, b.id))
    // Thousands tie only where a script made them in one second.
    .filter(({ id }, place) => place < 4 * (limit + SPARE_NOMINEES) || nominated.has(id));
  const unread = countHolders(index.postings(scope, UNREAD_TERM), scope).commits;
  return { nominees, unread, terms, searched: view.total.scope, isCounted: !team || team.counts !== undefined };
}

/** Whoever searches for a name wants the commits that first added and last removed it, however large they were. */
function firstAndLastSignals(
  terms: readonly (RankedTerm & TermPostings)[],
  { scope }: IndexView,
): Map<number, Signal[]> {
  const signals = new Map<number, Signal[]>();
  const names = terms.filter((term) => term.isName).slice(0, MOST_NAMES);
  for (const term of names) {
    const { first, last } = firstAndLastRows(term, scope);
    const give = (name: string, rows: readonly number[]) => {
      const signal = { name, points: (FIRST_OR_LAST_POINTS * term.share) / rows.length };
      for (const row of rows) signals.set(row, [...(signals.get(row) ?? []), signal]);
    };
    give("firstAdded", first);
    give("lastRemoved", last);
  }
  return signals;
}

function weighTerms(
  { index, all, total, team }: IndexView,
  terms: readonly QueryTerm[],
  weighing: Weighing,
): (RankedTerm & TermPostings)[] {
  const weighed = terms.flatMap((term) => {
    const postings = term.guess ? guessPostings(index, all, term.word) : index.postings(all, term.term);
    const [here, shared] = [countHolders(postings, all), team?.counts?.get(term.term)];
    // A store counts the commits of every branch that was uploaded.
    const most = (kind: keyof typeof here) => Math.min(total.all, Math.max(here[kind], shared?.[kind] ?? 0));
    const holders = { commits: most("commits"), messages: most("messages") };
    if (holders.commits === 0 && term.isOptional && !term.guess) return [];
    const rarity = rarityOf(holders.commits, total.all);
    const worth =
      term.weight * rarity * (holders.commits > 0 ? 1 : term.isContext || term.guess ? 0 : UNKNOWN_TERM_WEIGHT);
    return { ...term, ...holders, rarity, postings, weighing, share: worth };
  });
  const totalOf = (isContext: boolean) =>
    weighed.reduce((sum, term) => sum + (term.isContext === isContext ? term.share : 0), 0) || 1;
  const [own, refining] = [totalOf(false), totalOf(true) / CONTEXT_SHARE];
  return weighed.map((term) => ({ ...term, share: term.share / (term.isContext ? refining : own) }));
}

function termSignals(terms: readonly RankedTerm[], points: readonly (FieldPoints | undefined)[]) {
  const sums = new Map<string, number>([...FIELDS, "context"].map((name) => [name, 0]));
  const matches = new Map<string, Field[]>();
  terms.forEach(({ term, isContext }, i) => {
    const fields = FIELDS.filter((field) => points[i]?.[field] !== undefined);
    if (fields.length > 0 && !isContext) matches.set(term, fields);
    for (const field of fields) {
      const name = isContext ? "context" : field;
      sums.set(name, (sums.get(name) ?? 0) + (points[i]?.[field] ?? 0));
    }
  });
  return {
    matches,
    signals: [...sums].filter(([, sum]) => sum > 0).map(([name, sum]): Signal => ({ name, points: sum })),
  };
}
