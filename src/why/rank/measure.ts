/** Cuts a gathered text into passages, and gives each the features that do not depend on what was asked. */
import { type Passage, passagesOf } from "../passages/cut.js";
import { type ReasonModel, reasonChances } from "../passages/reason.js";
import type { Gathered } from "../sources/gathered.js";
import { postFeatures } from "../sources/threads/talk.js";
import { type Features, fewness } from "./features.js";
import type { Measured } from "./rank.js";

/** A passage before it is compared with what was asked. `chances` has each sentence's chance of stating a reason. */
export type Read = Measured & { chances: readonly number[] };

const LONG_PASSAGE_CHARS = 600;
const LONG_LIST = 100;
/** Log-odds beyond this say no more. */
const SUREST = 4;

export function readPassages(gathered: Gathered, model?: ReasonModel): Read[] {
  const read = passagesOf(gathered.source, gathered.within).map((passage) => ({
    passage: gathered.title ? { ...passage, title: gathered.title } : passage,
    chances: reasonChances(passage, model),
  }));
  const likeliest = read.reduce((most, { chances }) => Math.max(most, ...chances), 0);
  return read.map(({ passage, chances }) => ({
    passage,
    gathered,
    chances,
    features: {
      ...ownFeatures(passage, Math.max(...chances), likeliest),
      ...(gathered.facts.post && postFeatures(passage, gathered.facts, Math.max(...chances))),
    },
  }));
}

function ownFeatures({ quote, isFirst, among, sentences }: Passage, chance: number, likeliest: number): Features {
  const { kind } = quote.source.address;
  return {
    always: 1,
    statesReason: chance,
    surelyReason: Math.max(-1, Math.min(1, Math.log(chance / (1 - chance)) / SUREST)),
    bestOfSource: chance / likeliest,
    opensSource: Number(isFirst && kind !== "doc"),
    oneOfSeveral: 1 - fewness(among - 1, LONG_LIST),
    subjectOnly: Number(["commit", "pull_request"].includes(kind) && isFirst && sentences.length === 1),
    length: Math.sqrt(quote.text.length / LONG_PASSAGE_CHARS),
    comment: Number(kind === "comment"),
  };
}
