/** From weighed leads to what the reply shows: reasons if one subject stands out, or else the best passages to read. */

import { withoutRepeats } from "../rationale/repeats.js";
import type { Verdict } from "../verdict.js";
import { type Claim, isUndoing } from "./claims.js";
import { describeSurvivor, type Premise } from "./premise.js";
import {
  isMereUpkeep,
  isSameMatter,
  marginOf,
  sharesReference,
  subjectPoints,
  type Weighed,
  withSignal,
} from "./weigh.js";
import { WEIGHTS } from "./weights.js";

export type Decision = Pick<Verdict, "rejected" | "confidence" | "confidenceFacts" | "note"> & {
  reasons: Weighed[];
  evidence: Weighed[];
  candidates: Weighed[];
};

/** For the confidence in an answer: its margin over other subjects, plus this share of its own score. */
const SURE = { scoreShare: 0.5, medium: 2.8, high: 4.5 };
/** Scores: the least that can be an answer, worth a reader's time, and a subject that the asker may have meant. */
const ANSWER = -0.5;
const WORTH_READING = -4.5;
const PLAUSIBLE = -1.5;
const MOST_SHOWN = 3;
const MOST_REJECTED = 50;
/** Only a title that is about nothing but the removal outweighs a name that the code still has. */
const PLAIN_TITLE = 0.65;
const STILL_THERE = { name: "stillInTheCode", points: -5 };

export function decide(leads: readonly Weighed[], claim: Claim, premise: Premise): Decision {
  const ranked = leads
    .map((each) => (premise.isContradicted && !tellsOfRemoval(each) ? withSignal(each, STILL_THERE) : each))
    .sort((a, b) => b.score - a.score);
  const [best, ...others] = ranked;
  const margin = best ? marginOf(best, ranked) : 0;
  const sureness = margin + SURE.scoreShare * (best?.score ?? 0);
  const rejectedBut = (shown: readonly Weighed[]) =>
    ranked
      .filter(({ lead }) => !shown.some((each) => each.lead === lead))
      .slice(0, MOST_REJECTED)
      .map(({ quote, role, signals, measures }) => {
        const reason = measures.reason.statesReason === 0 ? "states no reason" : "fits the question less well";
        return { quote, role, signals, reason };
      });

  const theChange = best && isUndoing(claim) ? plainerChange(best, others) : undefined;
  if (best && !theChange && standsOut(best, margin) && answers(best, claim)) {
    const allies = others.filter(
      (each) => isSameMatter(each, best) && (each.score >= PLAUSIBLE || carriesOn(each, best)) && answers(each, claim),
    );
    const reasons = withoutRepeats([best, ...allies]).slice(0, MOST_SHOWN);
    return {
      reasons,
      evidence: [],
      candidates: [],
      rejected: rejectedBut(reasons),
      ...confidenceIn(best, reasons, margin, sureness),
    };
  }
  const readable = ranked.filter((each) => each.score >= WORTH_READING || subjectPoints(each) >= WORTH_READING);
  // Asked about a revert, the reader wants the revert before the better-argued commit that it undid.
  readable.sort((a, b) => a.measures.subject.wasReverted - b.measures.subject.wasReverted);
  const shown = theChange ? [theChange] : [];
  for (const each of readable) {
    if (shown.length < MOST_SHOWN && !shown.some((other) => isSameMatter(each, other))) shown.push(each);
  }
  const fittest = shown.length > 0 ? fittestBeside(shown, ranked) : undefined;
  if (fittest) shown.push(fittest);
  const plausible = shown.filter(({ score }) => score >= PLAUSIBLE);
  const candidates = plausible.length > 1 ? plausible : [];
  const evidence = shown.filter((each) => !candidates.includes(each));
  const [fact, note] = doubtOf(shown[0], candidates.length > 0, premise);
  return {
    reasons: [],
    evidence,
    candidates,
    rejected: rejectedBut(shown),
    confidence: "none",
    confidenceFacts: [fact],
    note,
  };
}

/** The margin that an answer needs, and how much more for the share of the question in a word that it lacks. */
const MARGIN = { least: 0.6, perUnsaidShare: 4 };
/** Below this score a lead is often just the least bad, so it needs this margin at least. */
const WEAK = { score: 1, margin: 1 };

/** "Why does X minify Y" has a clear best match even if X never did: the text on X and Y that lacks "minify". */
function standsOut({ score, unsaidShare }: Weighed, margin: number): boolean {
  const isEnough = score >= WEAK.score || (score >= ANSWER && margin >= WEAK.margin);
  return isEnough && margin >= MARGIN.least + MARGIN.perUnsaidShare * unsaidShare;
}

/** A title must be this much more on the subject to be the change asked about, in place of a better-argued one. */
const PLAINER_BY = 0.1;

/** "Remove X" with nothing below it is the change. A commit that argues well about X at another time is not its reason. */
function plainerChange(best: Weighed, others: readonly Weighed[]): Weighed | undefined {
  const least = best.measures.subject.titleOnSubject + PLAINER_BY;
  return others.find(
    (each) =>
      each.lead.commit &&
      tellsOfRemoval(each) &&
      each.measures.subject.titleOnSubject >= least &&
      !isSameMatter(each, best),
  );
}

/** With no answer to give, what fits the question best is worth showing beside the reasons for something else. */
function fittestBeside(shown: readonly Weighed[], ranked: readonly Weighed[]): Weighed | undefined {
  // Without the credit for a body and for a high rank, which the bare title that is asked about may lack.
  const fitOf = (each: Weighed) => {
    const { bodyUnderThatTitle, searchRank } = each.measures.subject;
    return subjectPoints(each) - WEIGHTS.bodyUnderThatTitle * bodyUnderThatTitle - WEIGHTS.searchRank * searchRank;
  };
  const least = fitOf(shown.at(-1) as Weighed);
  return ranked
    .filter((each) => fitOf(each) > least && !shown.some((other) => isSameChange(each, other)))
    .sort((a, b) => fitOf(b) - fitOf(a))[0];
}

/** Stricter than `isSameMatter`, by which a short title is the same as any text that has its few words. */
function isSameChange(a: Weighed, b: Weighed): boolean {
  return (a.quote.source === b.quote.source && isSameMatter(a, b)) || sharesReference(a.lead, b.lead);
}

function tellsOfRemoval({ measures: { subject } }: Weighed): boolean {
  return subject.titleOnSubject >= PLAIN_TITLE && subject.tellsAnotherChange === 0 && subject.tellsNoSuchChange === 0;
}

/** Past this, the sentence that has the subject is not the one that tells of a removal. */
const ANOTHER_CHANGE = 0.45;

/** However well its words match, the case for adding a thing is not the reason for taking it away. */
function answers(weighed: Weighed, claim: Claim): boolean {
  const { wasReverted, lacksDefault, lacksPhrase } = weighed.measures.subject;
  // "No longer" and "instead" are often told as what is done now, with no word for the change.
  const isTold = tellsTheChange(weighed) || claim === "stopped" || claim === "replaced";
  return givesReason(weighed) && isTold && !wasReverted && !lacksDefault && !lacksPhrase && !isMereUpkeep(weighed);
}

/** True also when the question claims no change. */
function tellsTheChange({ measures: { subject } }: Weighed): boolean {
  return !subject.tellsNoSuchChange && subject.tellsAnotherChange < ANOTHER_CHANGE;
}

/** A long message sets the scene in the paragraph that names the subject, and often argues in the next. */
function carriesOn({ quote, measures }: Weighed, { quote: first }: Weighed): boolean {
  const isNext =
    quote.source === first.source &&
    quote.start >= first.end &&
    !/\S/.test(quote.source.text.slice(first.end, quote.start));
  return isNext && measures.reason.statesReason >= WHOLE_REASON;
}

/** Two thirds of the clearest is a whole reason. */
const WHOLE_REASON = 0.65;

/** The body of the very commit asked about is there to say why, in whatever words. */
function givesReason({ lead, measures: { subject, reason } }: Weighed): boolean {
  const explainsTheChange =
    lead.account.hasBody &&
    subject.titleOnSubject >= 0.5 &&
    reason.saysMore >= 0.5 &&
    (reason.statesReason > 0 || reason.saysMore === 1);
  return reason.statesReason >= WHOLE_REASON || reason.argues >= 0.5 || explainsTheChange;
}

function confidenceIn(
  best: Weighed,
  reasons: readonly Weighed[],
  margin: number,
  sureness: number,
): Pick<Verdict, "confidence" | "confidenceFacts"> {
  const { subject, reason } = best.measures;
  const isImplied = reason.statesReason < WHOLE_REASON;
  const isTold = tellsTheChange(best);
  const level = sureness >= SURE.high && !isImplied ? "high" : sureness >= SURE.medium ? "medium" : "low";
  const facts = [
    `stated by ${best.lead.speaker}`,
    subject.sharedWords >= 0.8 ? "has nearly all of the question's words" : "has only some of the question's words",
    margin >= SURE.medium ? "nothing else comes near" : "another passage fits too, less well",
    !isTold && "it does not name the change asked about, so it may explain another",
    isImplied && "the reason is implied more than spelled out",
    reasons.some(({ quote }) => quote.source !== best.quote.source) && "a second source gives a reason too",
  ];
  return {
    confidence: isTold ? level : "low",
    confidenceFacts: facts.filter((fact) => fact !== false),
  };
}

function doubtOf(best: Weighed | undefined, isAmbiguous: boolean, premise: Premise): [fact: string, note: string] {
  const { survivor, isContradicted, unknown } = premise;
  if (survivor && isContradicted)
    return ["the code contradicts the question", `the premise looks false: ${describeSurvivor(survivor)}`];
  if (unknown.length > 0) {
    return [
      "the question names something unknown",
      `check the premise: no file or commit read mentions ${unknown.slice(0, 3).join(" or ")}`,
    ];
  }
  if (isAmbiguous)
    return ["several subjects fit", "read the candidates, then ask again in the words of the one you mean"];
  const retry = "ask again in the code's own words, or give file:line";
  if (!best) return ["nothing read is about this", retry];
  if (givesReason(best)) return ["the reasons found are not clearly about this", `read the evidence, or ${retry}`];
  return ["what fits the question best states no reason", `read the evidence, or ${retry}`];
}
