/** Fits one set of weights: first those that order passages, then those that decide on a claim, then its threshold. */
import { scoreOf } from "../src/evidence/signals.js";
import { FEATURES, type Feature, type Features } from "../src/why/rank/features.js";
import { claimFeatures, ordered, signalsOf, type Weights } from "../src/why/rank/rank.js";
import { oncePer } from "../src/workspace/workspace.js";
import { type Example, holdsAnswer } from "./examples.js";
import { minimise } from "./minimise.js";

export type Recipe = {
  /** Where a weight stays if the cases say nothing of it. Default 0. */
  priors: Features;
  /** A negative weight for these is heavily penalised. Left free, features that overlap get weights that cancel out. */
  helping: readonly Feature[];
  /** What the claim may depend on. */
  claimFeatures: readonly Feature[];
  /** The share of claims that are to be right. */
  precision: number;
};

const NAMES = Object.keys(FEATURES) as Feature[];
/** How strongly each weight is drawn to its prior, and the weight of the `eachAlone` loss beside the `competing` one. */
const TUNING = { orderPenalty: 1, claimPenalty: 0.5, alone: 0.3 };

const NEGATIVE_PENALTY = 1000;
/** These only set the level of the others, so nothing draws them to 0. */
const INTERCEPTS: readonly Feature[] = ["always", "post"];

type Row = { numbers: Int32Array; values: Float64Array; isRight: boolean };

export function fitWeights(examples: readonly Example[], recipe: Recipe): Weights {
  const order = fitOrder(examples, recipe);
  const bests = examples.flatMap((example) => {
    const passages = ordered(example.rounds.at(-1) ?? [], order);
    const all = claimFeatures(passages);
    const features: Features = Object.fromEntries(recipe.claimFeatures.map((name) => [name, all[name] ?? 0]));
    return passages[0] ? { example, features, isRight: holdsAnswer(example, passages[0].passage.quote.text) } : [];
  });
  const rows = bests.map(({ features, isRight }) => rowOf(features, isRight));
  const claim = fitted({ ...recipe, priors: {} }, TUNING.claimPenalty, (point, gradient) =>
    eachAlone(rows, point, gradient, 1),
  );
  const claims = bests
    .filter(({ example }) => example.kind === "usual")
    .map(({ features }) => scoreOf(signalsOf(features, claim)));
  return { order, claim, threshold: thresholdFor(claims, recipe.precision) };
}

/**
 * Two losses at once. One has a case's passages compete, with "no reason" as one more at score 0, and rewards any right
 * one. The other judges each passage alone, which makes its score the log-odds that it is right.
 */
function fitOrder(examples: readonly Example[], recipe: Recipe): Features {
  const cases = examples.map(rowsOf);
  return fitted(recipe, TUNING.orderPenalty, (point, gradient) => {
    let loss = 0;
    for (const rows of cases) loss += competing(rows, point, gradient) + eachAlone(rows, point, gradient, TUNING.alone);
    return loss;
  });
}

function competing(rows: readonly Row[], point: Float64Array, gradient: Float64Array): number {
  const odds = rows.map((row) => Math.exp(sumOf(row, point)));
  const all = odds.reduce((sum, each) => sum + each, 1);
  const right = odds.reduce((sum, each, at) => (rows[at]?.isRight ? sum + each : sum), 0) || 1;
  rows.forEach((row, at) => addTo(gradient, row, odds[at]! / all - (row.isRight ? odds[at]! / right : 0)));
  return Math.log(all / right);
}

function eachAlone(rows: readonly Row[], point: Float64Array, gradient: Float64Array, share: number): number {
  let loss = 0;
  for (const row of rows) {
    const chance = 1 / (1 + Math.exp(-sumOf(row, point)));
    loss -= share * Math.log(row.isRight ? chance : 1 - chance);
    addTo(gradient, row, share * (chance - Number(row.isRight)));
  }
  return loss;
}

function fitted({ priors, helping }: Recipe, penalty: number, loss: Parameters<typeof minimise>[0]): Features {
  const start = Float64Array.from(NAMES, (name) => priors[name] ?? 0);
  const weights = minimise((point, gradient) => {
    let total = loss(point, gradient);
    NAMES.forEach((name, at) => {
      const away = INTERCEPTS.includes(name) ? 0 : point[at]! - start[at]!;
      const strength = point[at]! < 0 && helping.includes(name) ? NEGATIVE_PENALTY : penalty;
      total += (strength * away * away) / 2;
      gradient[at]! += strength * away;
    });
    return total;
  }, start);
  const named = NAMES.map((name, at) => [name, Math.round(100 * weights[at]!) / 100] as const);
  return Object.fromEntries(named.filter(([, weight]) => weight !== 0));
}

/** The lowest at which the claims above it are right often enough. It goes by their fitted chances, which are steadier than a count. */
function thresholdFor(scores: readonly number[], precision: number): number {
  const bestFirst = scores.toSorted((a, b) => b - a);
  let right = 0;
  const threshold = bestFirst
    .filter((score, at) => (right += 1 / (1 + Math.exp(-score))) / (at + 1) >= precision)
    .at(-1);
  return Math.floor(100 * (threshold ?? bestFirst[0] ?? 0)) / 100;
}

/** Every fold asks for them again. */
const rowsOf = oncePer((example: Example) =>
  example.passages.map(({ features, passage }) => rowOf(features, holdsAnswer(example, passage.quote.text))),
);

function rowOf(features: Features, isRight: boolean): Row {
  const present = Object.entries(features).filter(([, value]) => value);
  return {
    numbers: new Int32Array(present.map(([name]) => NAMES.indexOf(name as Feature))),
    values: new Float64Array(present.map(([, value]) => value)),
    isRight,
  };
}

function sumOf({ numbers, values }: Row, point: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < numbers.length; i++) sum += point[numbers[i]!]! * values[i]!;
  return sum;
}

function addTo(gradient: Float64Array, { numbers, values }: Row, times: number): void {
  for (let i = 0; i < numbers.length; i++) gradient[numbers[i]!]! += times * values[i]!;
}
