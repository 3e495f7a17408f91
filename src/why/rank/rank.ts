/** The one scorer: orders passages by the sum of their weighted features, groups retellings, and decides on a claim. */
import { type Signal, scoreOf } from "../../evidence/signals.js";
import { keyTermsOf } from "../../text/terms.js";
import type { Passage } from "../passages/cut.js";
import type { Gathered } from "../sources/gathered.js";
import type { Feature, Features } from "./features.js";

export type Weights = {
  /** The sum is the log-odds that a passage holds the reason. */
  order: Features;
  /** For the best passage. It is claimed when this sum reaches `threshold`. */
  claim: Features;
  threshold: number;
};

export type Measured = { passage: Passage; gathered: Gathered; features: Features };
export type Scored = Measured & {
  score: number;
  /** Lower-scoring passages that say the same, or overlap this one. */
  retellings: Measured[];
};

export type Ranking = {
  /** Each tells something different. Best first. */
  passages: Scored[];
  /** Of the best passage. */
  claimSignals: Signal[];
  isClaimed: boolean;
};

/** Further down, none is shown or listed, so none is compared. */
const MOST_RANKED = 60;
/** A passage with this share of its words in a better one tells nothing new. */
const RETOLD_SHARE = 0.75;
const WIDEST_MARGIN = 4;
const RUNNERS_UP = 4;

export function rank(measured: readonly Measured[], weights: Weights): Ranking {
  const passages = ordered(measured, weights.order);
  const claimSignals = signalsOf(claimFeatures(passages), weights.claim);
  return { passages, claimSignals, isClaimed: passages.length > 0 && scoreOf(claimSignals) >= weights.threshold };
}

export function signalsOf(features: Features, weights: Features): Signal[] {
  return Object.entries(features)
    .map(([name, value]) => ({ name, points: value * (weights[name as Feature] ?? 0) }))
    .filter(({ points }) => points !== 0);
}

/** Equals keep the order in which they were gathered. */
export function ordered(measured: readonly Measured[], weights: Features): Scored[] {
  const scored = measured
    .map((each): Scored => ({ ...each, score: scoreOf(signalsOf(each.features, weights)), retellings: [] }))
    .sort((a, b) => b.score - a.score);
  const kept: { best: Scored; terms: Set<string> }[] = [];
  for (const each of scored.slice(0, MOST_RANKED)) {
    const { source, start, end } = each.passage.quote;
    const terms = keyTermsOf(each.passage.sentences.map(({ text }) => text).join(" "));
    const group = kept.find(
      ({
        best: {
          passage: { quote },
        },
        terms: told,
      }) =>
        (quote.source.id === source.id && quote.start < end && start < quote.end) ||
        terms.filter((term) => told.has(term)).length >= RETOLD_SHARE * Math.max(1, terms.length),
    );
    if (group) group.best.retellings.push(each);
    else kept.push({ best: each, terms: new Set(terms) });
  }
  return kept.map(({ best }) => best);
}

/** Passages of one change agree with each other, so the margin is over the best passage of any other. */
export function claimFeatures([best, ...others]: readonly Scored[]): Features {
  if (!best) return {};
  const rival = others.find((other) => !areOfOneChange(other, best));
  const { source } = best.passage.quote;
  return {
    ...best.features,
    score: best.score / WIDEST_MARGIN,
    margin: Math.min(1, (best.score - (rival?.score ?? -Infinity)) / WIDEST_MARGIN),
    debated: others.slice(0, RUNNERS_UP).filter(({ gathered }) => gathered.facts.reply).length / RUNNERS_UP,
    retold: Number(best.retellings.some(({ passage }) => passage.quote.source.id !== source.id)),
  };
}

export function areOfOneChange({ gathered: a }: Measured, { gathered: b }: Measured): boolean {
  // A reply speaks for itself, and may dispute the change.
  if (a.commit && b.commit && !a.facts.reply && !b.facts.reply) return a.commit.id === b.commit.id;
  return a.source.id === b.source.id && a.within?.start === b.within?.start;
}
