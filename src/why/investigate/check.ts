/**
 * The check that every driver's finding must pass. A driver only points: the reason is found again in the passage by
 * the two judgements of `trace_line`, so no path leads from a model's words to a citation.
 */
import type { Gap } from "../../evidence/results.js";
import type { Signal } from "../../evidence/signals.js";
import type { Quote } from "../../evidence/source.js";
import type { Extent } from "../../text/lines.js";
import { conclude } from "../rationale/conclude.js";
import { bestFirst, type Judged, judge, type Witness } from "../rationale/judge.js";
import { REASON_POINTS } from "../rationale/reason.js";
import { ABOUT_POINTS, type Topic } from "../rationale/topic.js";
import type { Passage, Verdict } from "../verdict.js";
import type { Exhibit } from "./exhibit.js";

/** How a driver came to a passage. `ties` count towards being about the subject, and never towards stating a reason. */
export type Choice = Omit<Witness, "source" | "within" | "speaker"> & {
  byModel?: boolean;
  /** The stretch that was weighed as the answer to a question. It is quoted whole, if a reason is stated in it. */
  focus?: Quote;
};
export type Submission = Choice & { exhibit: Exhibit };

/** A model sees a paraphrase that words miss, but can be misled: one shared word or a tie of the first pass must agree. */
const CHOSEN_BY_MODEL: Signal = { name: "chosenByModel", points: 0.85 };
const MET_IN_FIRST_PASS: Signal = { name: "metInFirstPass", points: 0.15 };
const MOST_EVIDENCE = 5;

export function modelsChoice(model: string): Choice {
  return { role: `pointed at by ${model}`, ties: [CHOSEN_BY_MODEL], byModel: true };
}

/** The passages of an exhibit, best first. */
export function judgeExhibit({ exhibit: { quote }, focus, ...choice }: Submission, topic: Topic): Judged[] {
  const { source, start, end } = quote;
  // A message is read whole, since a cut can hide that a passage is in a template's comment or one bullet of many.
  const within = source.address.kind === "doc" || source.address.kind === "comment" ? { start, end } : undefined;
  const speaker = `a ${source.address.kind.replace("_", " ")} that the search reached`;
  const judged = judge({ ...choice, source, within, speaker }, topic);
  const inside = (extent: Extent) =>
    judged.filter(({ quote: each }) => each.start < extent.end && extent.start < each.end);
  return focus
    ? inside(focus)
        .slice(0, 1)
        .map((passage) => ({ ...passage, quote: focus }))
    : inside(quote);
}

/** The first pass's verdict, improved by what was submitted, or else by what was seen on the way. */
export function checkFinding(
  { topic, first }: { topic: Topic; first: Verdict },
  { submission, seen, gaps }: { submission?: Submission; seen: readonly Exhibit[]; gaps: readonly Gap[] },
): Verdict {
  const judged = submission ? judgeExhibit(withFirstPass(submission, first), topic) : [];
  const checked = conclude(judged, { ...first, gaps });
  if (checked.status === "recovered") {
    const { reasons, confidenceFacts } = checked;
    // It was not found by the nearest way, and a model's choice is not a fact about the code.
    const confidence = checked.confidence === "high" ? "medium" : checked.confidence;
    const facts = submission?.byModel
      ? [...confidenceFacts, "a model chose the passage, and wrote none of it"]
      : confidenceFacts;
    return {
      ...first,
      status: "recovered",
      reasons,
      evidence: [],
      candidates: undefined,
      note: undefined,
      confidence,
      confidenceFacts: facts,
    };
  }
  const evidence = oncePerSource([...checked.evidence, ...first.evidence, ...strayReasons(seen, topic)]).slice(
    0,
    MOST_EVIDENCE,
  );
  const status =
    first.status !== "not_recoverable" || evidence.length + gaps.length > 0 ? "partial" : "not_recoverable";
  const statesReason = judged.some(({ reasonPoints }) => reasonPoints >= REASON_POINTS);
  const refusal = `the passage that was submitted ${statesReason ? "is not clearly about this" : "states no reason"}`;
  const confidenceFacts = submission
    ? [refusal]
    : first.status === "recovered"
      ? checked.confidenceFacts
      : first.confidenceFacts;
  return { ...first, status, reasons: [], evidence, confidence: "none", confidenceFacts };
}

function withFirstPass(submission: Submission, { reasons, evidence, candidates = [], lineage }: Verdict): Submission {
  const { id, address } = submission.exhibit.quote.source;
  const wasMet =
    [...reasons, ...evidence, ...candidates].some(({ quote }) => quote.source.id === id) ||
    lineage.some(
      ({ commit, change }) => address.kind === "commit" && commit === address.commit && change === "introduced",
    );
  return submission.byModel && wasMet ? { ...submission, ties: [...submission.ties, MET_IN_FIRST_PASS] } : submission;
}

/** Reasons that share words with the subject, but that no driver vouched for: leads, and no more. */
function strayReasons(seen: readonly Exhibit[], topic: Topic): Judged[] {
  return seen
    .flatMap((exhibit) => judgeExhibit({ exhibit, role: "seen on the way", ties: [] }, topic))
    .filter(({ reasonPoints, aboutPoints }) => reasonPoints >= REASON_POINTS && aboutPoints >= ABOUT_POINTS / 2)
    .sort(bestFirst);
}

function oncePerSource(passages: readonly Passage[]): Passage[] {
  return passages.filter(
    ({ quote }, at) => passages.findIndex((each) => each.quote.source.id === quote.source.id) === at,
  );
}
