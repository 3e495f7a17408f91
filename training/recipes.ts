/** What is stated, and not fitted, for each set of weights. */
import type { Recipe } from "./weights.js";

/** Few cases have threads. A reply wanders from its thread's subject, and one after the merge tells what the change did. */
const OF_POSTS = {
  reply: -1,
  namedThread: -0.7,
  afterMerge: -1,
  asks: -1,
  proposes: -0.5,
  reportsProgress: -0.5,
  answersWhy: 0.5,
};

const ALWAYS_HELPING = ["statesReason", "surelyReason", "reasonOnTopic", "margin", "retold"] as const;

export const LINE_RECIPE: Recipe = {
  priors: { ...OF_POSTS, reviewOnLine: 2, reviewNearby: 1, quotesCode: 2 },
  helping: [
    ...ALWAYS_HELPING,
    "wroteLine",
    "wroteBlock",
    "namesLine",
    "lineWords",
    "editWords",
    "nearWords",
    "titleWords",
  ],
  claimFeatures: ["always", "score", "margin", "retold", "debated", "post", "reply", "statesReason"],
  precision: 0.91,
};

export const QUESTION_RECIPE: Recipe = {
  priors: OF_POSTS,
  helping: [
    ...ALWAYS_HELPING,
    "askedInPassage",
    "askedInTitle",
    "askedInSentence",
    "askedWithCode",
    "askedInCode",
    "rarestWord",
    "phrase",
    "guessesInPassage",
    "guessesWithCode",
    "titleRemoves",
    "smallCommitOnCode",
  ],
  claimFeatures: [
    "always",
    "score",
    "margin",
    "retold",
    "debated",
    "post",
    "reply",
    "statesReason",
    "askedWithCode",
    "rarestWord",
    "apiDoc",
  ],
  precision: 0.88,
};
