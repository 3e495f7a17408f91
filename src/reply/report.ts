/** A verdict as the five-row block. The budget drops quotes, least useful first, and never changes the status. */
import { datedId, shortId } from "../evidence/hash.js";
import type { Gap, Report, Result, Step } from "../evidence/results.js";
import { abridged, counted, inline } from "../text/display.js";
import { redactedDeeply } from "../text/redact.js";
import type { Passage, Verdict } from "../why/verdict.js";
import type { Draft, Page, Sketch } from "./page.js";
import { citationOf, droppedQuote, keptQuote, renderAddress, renderQuote } from "./pieces.js";
import { LISTED_DROPPED } from "./receipt.js";

export type ReportFields = Omit<Report, keyof Result>;

/** Which passages are shown, and how many characters each of our own sentences may take. */
type Plan = { shown: readonly Passage[]; proseLength: number };

const LABEL_WIDTH = 13;
const FULL_PROSE = 300;
const LISTED_STEPS = 3;
const HARMLESS_GAPS: readonly Gap["kind"][] = ["overBudget", "uncertainEncoding"];

export function draftReport(page: Page, verdict: Verdict): Draft<ReportFields> {
  const { reasons, evidence, candidates = [], investigation } = verdict;
  const passages = [...reasons, ...candidates, ...evidence];
  const fullTokens = page.tokensNeeded(sketch(page, verdict, { shown: passages, proseLength: FULL_PROSE }));
  const sketchOf = (plan: Plan): Sketch => {
    const left = passages.length - plan.shown.length;
    const detail = `the whole report needs ${fullTokens} tokens${left > 0 ? `; ${counted(left, "quote")} left out` : ""}`;
    const isWhole = left === 0 && plan.proseLength === FULL_PROSE;
    return { ...sketch(page, verdict, plan), gaps: isWhole ? [] : [{ kind: "overBudget", detail }] };
  };
  const barest = { shown: [], proseLength: 0 };
  const plan = plans(passages).find((each) => page.fits(sketchOf(each))) ?? barest;

  const isShown = (passage: Passage) => plan.shown.includes(passage);
  const cite = (list: Passage[]) => list.filter(isShown).map(({ quote }) => citationOf(page, quote));
  const decide = ({ quote, signals }: Passage, reason: string) => ({ tokens: page.count(quote.text), signals, reason });
  const { status, confidence, searched, origin, lineage, stillLive } = verdict;
  const dropped = [
    ...passages.filter((each) => !isShown(each)).map((each) => ({ ...each, reason: "over budget" })),
    ...verdict.rejected,
  ];
  return {
    ...sketchOf(plan),
    fields: {
      status,
      reasons: cite(reasons),
      evidence: cite(evidence),
      ...redactedDeeply(page.redact, {
        origin,
        lineage,
        stillLive,
        confidence,
        searched,
        investigationTrail: investigation?.trail,
      }),
      ...(candidates.length > 0 && { candidates: cite(candidates) }),
    },
    kept: plan.shown.map((each) =>
      keptQuote(each.quote, decide(each, `${standingOf(verdict, each)}: ${page.redact(each.role)}`)),
    ),
    dropped: dropped.slice(0, LISTED_DROPPED).map((each) => droppedQuote(each.quote, decide(each, each.reason))),
    droppedCount: dropped.length,
    heuristics: { verdict: { status, confidence, facts: verdict.confidenceFacts, searched } },
    modelTokens: investigation?.modelTokens,
    verdict,
  };
}

/** Richest first. The best passage is worth more than our own prose, so the prose shrinks before it goes. */
function plans(passages: Passage[]): Plan[] {
  const fewer = passages.map((_, i) => ({ shown: passages.slice(0, passages.length - i), proseLength: FULL_PROSE }));
  const terser = (shown: Passage[]) => [FULL_PROSE, 100, 40, 0].map((proseLength) => ({ shown, proseLength }));
  return [...fewer, ...terser(passages.slice(0, 1)), ...terser([])];
}

function standingOf({ reasons, evidence }: Verdict, passage: Passage): string {
  return reasons.includes(passage) ? "reason" : evidence.includes(passage) ? "evidence" : "candidate";
}

function sketch(page: Page, verdict: Verdict, { shown, proseLength }: Plan): Sketch {
  const prose = (text: string | undefined) =>
    text && proseLength > 0 ? inline(abridged(page.redact(text), proseLength)) : "";
  const labelled = (label: string, text: string | undefined) => [label, prose(text)].filter(Boolean).join(": ");
  const why: string[] = [];
  const evidence: string[] = [];
  shown.forEach((passage, i) => {
    const citation = citationOf(page, passage.quote);
    const standing = standingOf(verdict, passage);
    const quote = renderQuote(citation.quote);
    const address = [
      `[${i + 1}] ${standing === "candidate" ? "candidate: " : ""}${renderAddress(citation)}`,
      passage.role === citation.kind ? "" : prose(passage.role),
    ];
    evidence.push(address.filter(Boolean).join(", "), ...(standing === "reason" ? [] : quote));
    if (standing === "reason")
      why.push(...(quote[0]?.startsWith('"') ? [`${quote[0]} [${i + 1}]`] : [...quote, `[${i + 1}]`]));
  });
  evidence.push(...lineageLines(verdict, shown).map(prose).filter(Boolean));

  if (verdict.status !== "recovered") {
    const gap = page.gapsOf({ body: "", summary: "" }).find(({ kind }) => !HARMLESS_GAPS.includes(kind));
    const searched = verdict.searched.length > 0 ? `searched ${verdict.searched.join(", ")}` : undefined;
    if (gap) why.push(`NOT RECOVERABLE so far: ${prose(gap.detail) || gap.kind}`, prose(searched));
    else why.push(labelled("NOT RECOVERABLE", searched));
  } else if (why.length === 0) {
    why.push("A reason is recorded, but its quote does not fit: raise budgetTokens.");
  }
  const rows: [string, string[]][] = [
    ["WHY", why],
    ["EVIDENCE", evidence.length > 0 ? evidence : ["none shown"]],
    ["STILL LIVE?", [labelled(verdict.stillLive.state, verdict.stillLive.detail)]],
    ["VERDICT", [labelled(verdict.status, verdict.note)]],
    ["CONFIDENCE", [labelled(verdict.confidence, verdict.confidenceFacts.join("; "))]],
  ];
  const body = rows.flatMap(([label, lines]) =>
    lines.filter(Boolean).map((line, i) => (i === 0 ? label : "").padEnd(LABEL_WIDTH) + line),
  );
  const { investigation } = verdict;
  const effort = investigation ? `${counted(investigation.trail.length, "step")} by ${investigation.driver}; ` : "";
  return { body: body.join("\n"), summary: `${effort}confidence is a heuristic` };
}

function lineageLines({ origin, lineage, leads }: Verdict, shown: readonly Passage[]): string[] {
  const isCited = (step: Step) => shown.some(({ quote }) => quote.source.address.commit === step.commit);
  const listed = (steps: Step[], describe: (step: Step) => string) => {
    const more = steps.length > LISTED_STEPS ? ` and ${steps.length - LISTED_STEPS} more` : "";
    return steps.slice(0, LISTED_STEPS).map(describe).join(", ") + more;
  };
  const moves = lineage.filter((step) => step.change === "moved");
  // Paths are long, and the origin gives the first one, so only a lone move says where from.
  const passing = (step: Step) => {
    const from = moves.length === 1 && moves[0] === step ? lineage[lineage.indexOf(step) + 1]?.path : undefined;
    return `${shortId(step.commit)} (${step.change}${from && from !== step.path ? ` from ${from}` : ""})`;
  };
  const modified = lineage.filter((step) => step.change === "modified" || step.change === "removed");
  const passed = lineage.filter((step) => step.change === "moved" || step.change === "reformatted");
  const isOriginShown = origin && isCited(origin) && lineage.length === 1;
  return [
    origin && !isOriginShown
      ? `origin: ${shortId(origin.commit)}, ${origin.date.slice(0, 10)}, at ${origin.path}:${origin.line}`
      : "",
    modified.length > 0 ? `changed by: ${listed(modified, ({ commit, date }) => datedId({ id: commit, date }))}` : "",
    passed.length > 0 ? `passed over: ${listed(passed, passing)}` : "",
    leads.length > 0 ? `leads, not read: ${withoutTwins(leads).slice(0, 6).join(", ")}` : "",
  ];
}

/** A Markdown link names one thread twice, as `#12` and as `owner/name#12`. */
function withoutTwins(leads: readonly string[]): string[] {
  return leads.filter(
    (lead) => !lead.startsWith("#") || !leads.some((other) => other !== lead && other.endsWith(lead)),
  );
}
