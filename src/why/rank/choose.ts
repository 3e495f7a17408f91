/** Which of the ranked passages a reply shows. A reader pays for each, so each must have a fair chance of being the answer. */
import { isUnfamiliar, LIKELY_REASON } from "../passages/reason.js";
import type { Ranking, Scored } from "./rank.js";

type Choice = { reasons: Scored[]; others: Scored[] };

const MOST_REASONS = 3;
const MOST_SHOWN = 5;
/** With no claim the order is less sure, so this many of the best need a lower chance to be shown. */
const FIRST_FEW = 3;
/** Beside a claimed passage, another with this chance (see `chanceOf`) is a reason too. */
const FURTHER_REASON = 0.5;
/** The least chance for being shown: beside a claim, with no claim, and among the first few with no claim. */
const WORTH_READING = { besideReason: 0.06, alone: 0.015, amongFirst: 0.003 };
/** Below this for the best passage, none is worth reading, and the reply says that no reason is recorded. */
const LEAST_BEST = 0.04;
/** Unless it has this share of the guesses: the answer to a question in everyday words often scores low. */
const SOME_GUESSES = 0.2;
const UNLIKELY_REASON = 0.1;
const ON_SUBJECT = 0.7;
/** About 500 tokens. */
const MOST_CHARS = 2000;

export function choose({ passages, isClaimed }: Ranking): Choice {
  const readable = passages.filter((each, at) => (isClaimed && at === 0) || !isBareSubjectOfStep(each));
  const [best] = readable;
  const isHopeless = !best || (chanceOf(best) < LEAST_BEST && (best.features.guessesWithCode ?? 0) < SOME_GUESSES);
  const { besideReason, alone, amongFirst } = WORTH_READING;
  const leastAt = (at: number) => (isClaimed ? besideReason : isHopeless ? 1 : at < FIRST_FEW ? amongFirst : alone);
  let room = MOST_CHARS;
  const shown = readable
    .filter((each, at) => (isClaimed && at === 0) || chanceOf(each) >= leastAt(at) || mayBeAnswer(each, best))
    .filter(({ passage }) => passage.quote.text.length <= room && (room -= passage.quote.text.length) >= 0)
    .slice(0, MOST_SHOWN);
  const isReason = (each: Scored, at: number) => isClaimed && (at === 0 || chanceOf(each) >= FURTHER_REASON);
  const reasons = shown.filter(isReason).slice(0, MOST_REASONS);
  return { reasons, others: shown.filter((each) => !reasons.includes(each)) };
}

export function chanceOf({ score }: Scored): number {
  return 1 / (1 + Math.exp(-score));
}

/** A reply gives the subjects along a lineage in any case, so one that only says what changed is no passage to read. */
function isBareSubjectOfStep({ passage, features }: Scored): boolean {
  const { subjectOnly, wroteLine, statesReason = 0 } = features;
  return Boolean(subjectOnly) && wroteLine !== undefined && statesReason < UNLIKELY_REASON && !isUnfamiliar(passage);
}

/**
 * Whatever its score, the reader gets a passage that is plainly on the subject and either states a reason or is in a
 * language that the weights do not know.
 */
function mayBeAnswer({ passage, features, gathered }: Scored, best: Scored | undefined): boolean {
  const { statesReason = 0, wroteLine = 0, fewFiles = 0, oneOfSeveral } = features;
  const { commentAbove = 0, foundByName = 0, askedWithCode = 0, wroteMatchingCode = 0 } = features;
  const continuesBest = Number(gathered === best?.gathered && !oneOfSeveral && chanceOf(best) >= FURTHER_REASON);
  const closeness = Math.max(
    wroteLine * fewFiles,
    commentAbove,
    foundByName,
    askedWithCode,
    wroteMatchingCode,
    continuesBest,
  );
  return closeness >= ON_SUBJECT && (statesReason >= LIKELY_REASON || isUnfamiliar(passage));
}
