/** What a post does in its conversation: asks, proposes, answers, or only keeps the thread going. */
import type { Passage } from "../../passages/cut.js";
import { withoutNoise } from "../../passages/noise.js";
import { type Features, fewness, POST_FEATURES } from "../../rank/features.js";

/** A reason for what was done to the thread: "rebased, because CI was red". */
const ABOUT_THE_THREAD =
  /\b(?:rebas(?:e|ed|ing)|force[- ]push\w*|squash(?:ed)?|merge conflicts?|re-?(?:run|ran|trigger)\w*|CLA|duplicate of|sorry for the (?:delay|late|wait)|CI (?:is|was|failed|failures?))\b/i;
/** People chat in a conversation, and much of it has the form of a reason. */
const CHATTER_CHARS = 200;
const ASKS_WHY =
  /\b(?:why|reason|purpose|needed|necessary|intend\w*|intention\w*|what(?:'s| is| does) (?:this|the))\b/i;
const PROPOSES =
  /^\W*(?:nit|suggest\w*|consider|maybe|perhaps|please|(?:how|what) about|(?:could|can|should) (?:you|we))\b|\b(?:I'd|I would) (?:suggest|prefer)/i;
const REPORTS_PROGRESS =
  /^\W*(?:done|fixed|updated|addressed|added|changed|removed|pushed|tested|reviewed|good (?:catch|point|idea)|will do)\b/i;
const DENIES = /\b(?:no|not|never|NACK)\b|n['’]t\b/i;
const LONG_POST_CHARS = 10_000;
const SENTENCE = /\S.*?(?:[.!?](?=\s)|$)/gm;

export function isAboutThread(reply: string): boolean {
  return reply.length < CHATTER_CHARS && ABOUT_THE_THREAD.test(reply);
}

/** The sentence of a post that a reply most likely answers: its first question, or else its opening. */
export function pointOf(post: string): string {
  const sentences = withoutNoise(post.replace(/```[^]*?(?:```|$)/g, ""), "post").match(SENTENCE) ?? [];
  return (sentences.find((sentence) => sentence.endsWith("?")) ?? sentences[0] ?? "").trim();
}

/** Of a reply, from the point that it answers. */
export function questionFeatures(point: string): Features {
  return {
    answers: Number(point !== ""),
    answersQuestion: Number(point.endsWith("?")),
    answersWhy: Number(ASKS_WHY.test(point)),
  };
}

/** Of one passage of a post, whatever was asked. `chance` is that of its stating a reason. */
export function postFeatures({ sentences, quote }: Passage, facts: Features, chance: number): Features {
  const shareOf = (test: (sentence: string) => boolean) =>
    sentences.filter(({ text }) => test(text)).length / sentences.length;
  return {
    ...Object.fromEntries(Object.entries(facts).filter(([name]) => name in POST_FEATURES)),
    asks: shareOf((sentence) => /\?\W*$/.test(sentence)),
    proposes: shareOf((sentence) => PROPOSES.test(sentence)),
    reportsProgress: shareOf((sentence) => REPORTS_PROGRESS.test(sentence)),
    denies: Number(DENIES.test(quote.text)),
    shortPost: fewness(quote.source.text.length / 100, LONG_POST_CHARS / 100),
    reasonInReply: chance * (facts.reply ?? 0),
    reasonInReview: chance * (facts.reviewNearby ?? 0),
  };
}
