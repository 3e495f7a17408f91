/** The tools' results, with what a page has room for and a reply has not: each quote's whole source, and links. */
import type { CallOptions } from "../evidence/call.js";
import type { Change, Citation } from "../evidence/results.js";
import type { ReportFields } from "../reply/reports/report.js";
import { TOOLS } from "../tools/catalog.js";
import { runTool } from "../tools/run.js";
import type { AnyTool } from "../tools/tool.js";
import type { RankedQuote } from "../why/verdict.js";
import type { Workspace } from "../workspace/workspace.js";
import { citedOf, listedOf } from "./cited.js";
import type { Answer, Api, CitedInSource, FoundHistory, CitedReview, Selected } from "./protocol.js";

/** A person reads this, so no quote should be dropped to save tokens. */
const ROOMY = { budgetTokens: 30_000 };
/** On each side of a quote. Only a generated file or patch is longer. */
const LONGEST_SURROUNDINGS = 200_000;

export async function answerOf(
  workspace: Workspace,
  tool: AnyTool<ReportFields>,
  input: unknown,
  options: CallOptions,
): Promise<Answer> {
  const { result: report, receipt, verdict } = await runTool(workspace, tool, roomy(input), options);
  // The budget drops passages from the end, so the citations that are left line up with the first of them.
  const inSources = (citations: Citation[] = [], passages: RankedQuote[] = []) =>
    Promise.all(citations.flatMap((each, i) => (passages[i] ? [citedInSource(workspace, each, passages[i])] : [])));
  return {
    report,
    reasons: await inSources(report.reasons, verdict?.reasons),
    candidates: await inSources(report.candidates, verdict?.candidates),
    evidence: await inSources(report.evidence, verdict?.evidence),
    story: await Promise.all(report.story?.changes.map((each) => listedOf(workspace, each, report.story?.path)) ?? []),
    confidenceFacts: receipt.heuristics?.verdict?.facts ?? [],
    note: verdict?.note,
    modelTokens: receipt.modelTokens,
    gaps: report.gaps,
  };
}

export async function historyOf(workspace: Workspace, input: unknown, options: CallOptions): Promise<FoundHistory> {
  const { result } = await runTool(workspace, TOOLS.searchHistory, roomy(input), options);
  const { citations, opened, routine, gaps, receipt } = result;
  const changes = result.changes ?? [opened?.change ?? [], opened?.others ?? []].flat();
  const pathOf = ({ commit }: Change) =>
    (input as Api["history"]["input"]).path ?? citations.find((each) => each.commit === commit)?.repository;
  const posts = citations.filter(
    (each) => each.url && !changes.some(({ reason }) => reason?.sourceId === each.sourceId),
  );
  return {
    entries: await Promise.all(changes.map((change) => listedOf(workspace, change, pathOf(change)))),
    posts: await Promise.all(posts.map((each) => citedOf(workspace, each))),
    isOpened: opened?.change !== undefined,
    routine,
    gaps,
    receipt,
  };
}

export async function reviewOf(workspace: Workspace, options: CallOptions): Promise<CitedReview> {
  const { result } = await runTool(workspace, TOOLS.checkChange, ROOMY, options);
  const findings = result.findings.map(async (finding) => ({
    ...finding,
    cited: await Promise.all(finding.reasons.map((each) => citedOf(workspace, each))),
  }));
  return { ...result, findings: await Promise.all(findings) };
}

export async function selectedOf(workspace: Workspace, input: unknown, options: CallOptions): Promise<Selected> {
  const { isTrial, ...args } = { ...(input as Api["context"]["input"]) };
  const { result, receipt } = await runTool(workspace, TOOLS.selectContext, args, { ...options, isTrial });
  return { selection: result, receipt, gaps: result.gaps };
}

const roomy = (input: unknown) => ({ ...ROOMY, ...(input as object) });

async function citedInSource(workspace: Workspace, citation: Citation, passage: RankedQuote): Promise<CitedInSource> {
  const { source, start, end } = passage.quote;
  const from = Math.max(0, start - LONGEST_SURROUNDINGS);
  const to = Math.min(source.text.length, end + LONGEST_SURROUNDINGS);
  return {
    ...(await citedOf(workspace, citation)),
    role: passage.role,
    title: passage.title,
    before: (from > 0 ? "…" : "") + workspace.redact(source.text, from, start),
    after: workspace.redact(source.text, end, to) + (to < source.text.length ? "…" : ""),
  };
}
