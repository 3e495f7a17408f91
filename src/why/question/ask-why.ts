/** Answers a question about why, from the history, the docs, the comments, the code that it describes, and threads. */
import type { Call } from "../../evidence/call.js";
import type { Lineage } from "../../lineage/types.js";
import type { Workspace } from "../../workspace/workspace.js";
import { inquireOfCode } from "../line/trace-line.js";
import { chanceOf } from "../rank/choose.js";
import { conclude, quoteOfMessage } from "../rank/conclude.js";
import { Inquiry, type OpenInquiry } from "../rank/inquiry.js";
import { areOfOneChange } from "../rank/rank.js";
import weights from "../rank/weights.json";
import { type ThreadsRead, unreadLeads } from "../sources/threads/leads.js";
import type { Gathered } from "../sources/gathered.js";
import { stillLive } from "../still-live.js";
import type { Verdict } from "../verdict.js";
import { questionComparer } from "./compare.js";
import { commitNamedIn } from "./named-commit.js";
import { definitionNamed, placeNamedIn } from "./named-place.js";
import { type OpenQuestion, openQuestion, type QuestionRequest } from "./open.js";
import { checkPremise } from "./premise.js";
import { asksOfThePast, asksRemoval } from "./removal.js";
import { NO_CODE, sinceWritten } from "./since.js";
import { stagesForQuestion } from "./stages.js";
import { readThreadsOfQuestion } from "./threads.js";

/** From this chance on, a passage is worth following to its code. */
const LIKELY = 0.25;
/** Two passages of different changes that both have this chance are rival subjects. */
const POSSIBLE = 0.15;
/** A decision record that gives this as its status. */
const SUPERSEDED = /^\W{0,9}(?:status\W{1,20}(?:superseded|deprecated|rejected)|superseded by)\b/im;

export async function askWhy(workspace: Workspace, request: QuestionRequest, call: Call): Promise<Verdict> {
  return (await inquireOfQuestion(workspace, request, call)).conclude();
}

/** The same, left open for an investigation to add to. A question that names a line or a definition is about that code. */
export async function inquireOfQuestion(
  workspace: Workspace,
  request: QuestionRequest,
  call: Call,
): Promise<OpenInquiry> {
  const target = (await placeNamedIn(workspace, request, call)) ?? (await definitionNamed(workspace, request, call));
  if (target) return inquireOfCode(workspace, target, call);
  const open = await openQuestion(workspace, request, call);
  const inquiry = new Inquiry(call, weights.question, questionComparer(open.matcher));
  await inquiry.run(...stagesForQuestion(open, call));
  const threads = await readThreadsOfQuestion(open, inquiry);
  inquiry.searched.push(...threads.threads.map(({ label }) => label));
  return { inquiry, wide: stagesForQuestion(open, call, true), conclude: () => verdictFor(open, inquiry, threads) };
}

/** Of the best matching line that has a number which was asked about. Who set it is worth knowing, though no one said why. */
function lineageOfValue({ matcher }: OpenQuestion, gathered: readonly Gathered[]): Lineage | undefined {
  return gathered
    .filter(({ lineage }) => lineage && matcher.holdsNumber(lineage.place.text.split("\n", 1)[0] ?? ""))
    .sort((a, b) => (b.facts.onMatchingCode ?? 0) - (a.facts.onMatchingCode ?? 0))[0]?.lineage;
}

async function verdictFor(open: OpenQuestion, inquiry: Inquiry, threads: ThreadsRead): Promise<Verdict> {
  const { call } = inquiry;
  const { passages, isClaimed } = inquiry.ranking;
  const best = passages.slice(0, 1).find((each) => isClaimed || chanceOf(each) >= LIKELY);
  const premise = await checkPremise(open, passages);
  const since = (best && (await call.attempt(() => sinceWritten(open, best.gathered, call)))) ?? NO_CODE;
  const { overturnedBy } = since;
  // The code of a passage that is only a maybe would read as the answer's. The value that was asked about does not.
  const ofValue = isClaimed || overturnedBy ? undefined : lineageOfValue(open, inquiry.gathered);
  const lineage = isClaimed ? since.lineage : ofValue;
  const isSuperseded = Boolean(best?.features.decisionRecord && SUPERSEDED.test(best.gathered.source.text));
  const { question } = open.matcher.asked;
  // Why something was done stays true after it is undone, but is not why it was undone.
  const isOutdated =
    (isSuperseded || overturnedBy !== undefined) && (!asksOfThePast(question) || asksRemoval(question));
  // A thread wanders, so being in the right one is enough for a reply to be shown, and not to be claimed.
  const isOnlyInThread = Boolean(
    best?.features.reply && !best.features.askedInPassage && !best.features.guessesInPassage,
  );
  const later = overturnedBy && quoteOfMessage(overturnedBy, "later overturned that");
  const inEach = open.histories.map((history) => call.attempt(() => commitNamedIn(question, history, call)));
  const named = (await Promise.all(inEach)).find(Boolean);
  const ofNamed = named && quoteOfMessage(named, "named in the question");
  const verdict = conclude(inquiry, {
    code: lineage?.place,
    origin: lineage?.origin?.step ?? null,
    lineage: lineage?.steps.map(({ step }) => step) ?? [],
    stillLive: isSuperseded
      ? { state: "changed", detail: "the decision record says that it no longer holds" }
      : ofValue
        ? await stillLive(ofValue, undefined, call)
        : since.stillLive,
    leads: unreadLeads(best ? [best.gathered] : [], threads),
    note: premise.note,
    isVetoed: premise.isFalse || isOutdated || isOnlyInThread,
    alsoShown: [ofNamed, later].filter((each) => each !== undefined),
  });
  const tests = verdict.reasons.length > 0 && since.tests ? since.tests : verdict.tests;
  const possible = passages.filter((each) => chanceOf(each) >= POSSIBLE);
  const hasRivals =
    !verdict.reasons[0] && !later && !ofNamed && possible.some((other) => !areOfOneChange(other, possible[0]!));
  const candidates = hasRivals ? verdict.evidence.slice(0, possible.length) : [];
  return {
    ...verdict,
    // A reply that is held back says nothing against the passages that an investigation may find.
    isVetoed: premise.isFalse || isOutdated,
    tests,
    ...(candidates.length > 1 && { candidates, evidence: verdict.evidence.slice(candidates.length) }),
  };
}
