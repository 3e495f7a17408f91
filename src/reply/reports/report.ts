/** A verdict as the five-row block. The budget drops quotes, least useful first, and never changes the status. */
import { couldHideReason } from "../../evidence/gaps.js";
import type { Report, Result } from "../../evidence/results.js";
import { roundedSignals } from "../../evidence/signals.js";
import type { Source } from "../../evidence/source.js";
import { abridged, counted, inline } from "../../text/display.js";
import { redactedDeeply } from "../../text/redact.js";
import type { RankedQuote, Verdict } from "../../why/verdict.js";
import type { Draft, Page, Sketch } from "../page.js";
import { lineageLines, tracedLines, wasLine } from "./lineage-lines.js";
import { citationOf, droppedQuote, keptQuote, renderAddress, renderProse } from "../pieces.js";
import { LISTED_DROPPED } from "../receipts/receipt.js";

export type ReportFields = Omit<Report, keyof Result>;

/** Which passages are shown, and how many characters each of our own sentences may take. */
type Plan = { shown: readonly RankedQuote[]; proseLength: number };

const LABEL_WIDTH = 13;
const FULL_PROSE = 300;
const LISTED_TESTS = 3;
const LISTED_LEADS = 6;
const LONGEST_TITLE_CHARS = 120;

/** Those that its report may cite. */
export function sourcesOfVerdict({ reasons, evidence, candidates = [] }: Verdict): Source[] {
  return [...reasons, ...candidates, ...evidence].map(({ quote }) => quote.source);
}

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

  const isShown = (passage: RankedQuote) => plan.shown.includes(passage);
  const cite = (list: RankedQuote[]) => list.filter(isShown).map(({ quote }) => citationOf(page, quote));
  const decide = ({ quote, signals }: RankedQuote, reason: string) => ({
    tokens: page.count(quote.text),
    signals,
    reason,
  });
  const { status, confidence, searched, origin, lineage, stillLive, tests, claim } = verdict;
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
        ...(tests.length > 0 && { tests }),
        investigationTrail: investigation?.trail,
      }),
      ...(candidates.length > 0 && { candidates: cite(candidates) }),
    },
    kept: plan.shown.map((each) =>
      keptQuote(
        each.quote,
        decide(each, [standingOf(verdict, each), page.redact(each.role)].filter(Boolean).join(": ")),
      ),
    ),
    dropped: dropped.slice(0, LISTED_DROPPED).map((each) => droppedQuote(each.quote, decide(each, each.reason))),
    droppedCount: dropped.length,
    heuristics: {
      verdict: {
        status,
        confidence,
        facts: verdict.confidenceFacts,
        searched,
        claim: claim && { ...claim, signals: roundedSignals(claim.signals) },
      },
    },
    modelTokens: investigation?.modelTokens,
    verdict,
  };
}

/** Richest first. The best passage is worth more than our own prose, so the prose shrinks before it goes. */
function plans(passages: RankedQuote[]): Plan[] {
  const fewer = passages.map((_, i) => ({ shown: passages.slice(0, passages.length - i), proseLength: FULL_PROSE }));
  const terser = (shown: RankedQuote[]) => [FULL_PROSE, 100, 40, 0].map((proseLength) => ({ shown, proseLength }));
  return [...fewer, ...terser(passages.slice(0, 1)), ...terser([])];
}

function standingOf({ reasons, evidence }: Verdict, passage: RankedQuote): string {
  return reasons.includes(passage) ? "reason" : evidence.includes(passage) ? "evidence" : "candidate";
}

function sketch(page: Page, verdict: Verdict, { shown, proseLength }: Plan): Sketch {
  const prose = (text: string | undefined, most = proseLength) =>
    text && proseLength > 0 ? inline(abridged(page.redact(text), Math.min(most, proseLength))) : "";
  const labelled = (label: string, text: string | undefined) => [label, prose(text)].filter(Boolean).join(": ");
  const listed = (label: string, items: readonly string[], most: number) =>
    items.length > 0 ? prose(`${label}: ${items.slice(0, most).join(", ")}${items.length > most ? ", …" : ""}`) : "";
  const why: string[] = [];
  const evidence: string[] = [];
  const cited = new Set<string | undefined>();
  shown.forEach((passage, i) => {
    const citation = citationOf(page, passage.quote);
    const { kind, commit, author } = citation;
    const isNew = kind === "commit" && !cited.has(commit);
    const title = prose(passage.title, LONGEST_TITLE_CHARS);
    const parts = [renderAddress(citation), kind === "commit" && prose(author, 40), title && `"${title}"`];
    const first = shown.findIndex(({ quote }) => quote.source === passage.quote.source && kind === "commit");
    const address = first >= 0 && first < i ? [`more of [${first + 1}]`] : [...parts, prose(passage.role)];
    evidence.push(`[${i + 1}] ${address.filter(Boolean).join(", ")}`);
    if (isNew)
      evidence.push(
        prose(
          wasLine(
            page,
            verdict.lineage.find((step) => step.commit === commit),
          ),
        ),
      );
    if (isNew) cited.add(commit);
    const quote = renderProse(citation);
    if (!verdict.reasons.includes(passage)) evidence.push(...quote);
    else why.push(...(quote[0]?.startsWith('"') ? [`${quote[0]} [${i + 1}]`] : [...quote, `[${i + 1}]`]));
  });
  evidence.push(...lineageLines(page, verdict, cited).map((line) => prose(line)));
  evidence.push(listed("tests", verdict.tests, LISTED_TESTS), listed("leads, not read", verdict.leads, LISTED_LEADS));

  const searched = verdict.searched.length > 0 ? `searched ${verdict.searched.join(", ")}` : undefined;
  if (verdict.status === "recovered") {
    if (why.length === 0) why.push("A reason is recorded, but its quote does not fit: raise budgetTokens.");
  } else if (shown.length > 0) {
    const read = `NOT CERTAIN: read [1]${shown.length > 1 ? ` to [${shown.length}]` : ""}`;
    why.push([read, prose(searched)].filter(Boolean).join("; "));
  } else if (verdict.evidence.length > 0 || verdict.candidates) {
    why.push("NOT CERTAIN: the passages do not fit; raise budgetTokens");
  } else {
    const couldHide = page.gapsOf({ body: "", summary: "" }).some(couldHideReason);
    why.push(labelled(`NOT RECOVERABLE${couldHide ? " so far" : ""}`, searched));
  }
  const confidence = verdict.confidence === "none" ? "none" : `${verdict.confidence} (a heuristic)`;
  const rows: [string, string[]][] = [
    ["WHY", why],
    ["EVIDENCE", evidence.some(Boolean) ? evidence : ["none shown"]],
    ["STILL LIVE?", [labelled(verdict.stillLive.state, verdict.stillLive.detail)]],
    ["VERDICT", [labelled(verdict.status, verdict.note)]],
    ["CONFIDENCE", [labelled(confidence, verdict.confidenceFacts.join("; "))]],
  ];
  const body = rows.flatMap(([label, lines]) =>
    lines.filter(Boolean).map((line, i) => (i === 0 ? label : "").padEnd(LABEL_WIDTH) + line),
  );
  const { investigation, code } = verdict;
  return {
    body: [...(code && proseLength === FULL_PROSE ? tracedLines(page, code) : []), ...body].join("\n"),
    summary: investigation ? `${counted(investigation.trail.length, "step")} by ${investigation.driver}` : "",
  };
}
