/** A bounded search of many hops: the usual pass first, then wider gathering, or a model that follows leads. */
import type { Call } from "../../evidence/call.js";
import { openClaude } from "../../models/claude.js";
import type { Workspace } from "../../workspace/workspace.js";
import type { Verdict } from "../verdict.js";
import { briefOf } from "./brief.js";
import { searchWider } from "./built-in.js";
import { driveWithClaude, type Toolbox } from "./claude-driver.js";
import { Investigation } from "./investigation.js";
import { commitIn } from "./scope.js";
import { shownPassage } from "./shown.js";
import { shownToHost } from "./shown-passages.js";
import { openSubject, type SubjectRequest } from "./subject.js";
import { withSubmission } from "./submission.js";

const HOW_TO_TURN_ON_CLAUDE = "for a search led by Claude, add --model opus and set ANTHROPIC_API_KEY";

export async function investigate(
  workspace: Workspace,
  request: SubjectRequest & { maxTurns?: number },
  openToolbox: () => Promise<Toolbox>,
  call: Call,
): Promise<Verdict> {
  const subject = await openSubject(workspace, request, call);
  const { first, open } = subject;
  if (first.status === "recovered") return { ...first, investigation: { trail: [], driver: "one pass" } };

  const investigation = new Investigation(subject.scope, request.maxTurns);
  const claude = await call.attempt(() => openClaude(workspace));
  const spent = { input: 0, output: 0 };
  await untilStopped(call, async () => {
    if (!claude) return searchWider(investigation, open);
    const toolbox = await openToolbox();
    const passages = [...(first.candidates ?? []), ...first.evidence].map(({ quote, role }) =>
      shownPassage(quote.source, quote, role),
    );
    const { text, shown } = toolbox.present({ passages, note: "What the first pass found:" });
    investigation.shown.record(shown);
    await driveWithClaude(investigation, {
      claude,
      toolbox,
      spent,
      brief: `${briefOf(workspace, subject)}\n\n${text}`,
    });
  });

  const { trail, submission } = investigation;
  const isCancelled = call.signal.aborted && !call.expired;
  const found = claude || isCancelled ? first : await open.conclude();
  const verdict = submission ? withSubmission(found, submission, open.inquiry) : found;
  const advice = verdict.status === "recovered" || workspace.settings.model ? undefined : HOW_TO_TURN_ON_CLAUDE;
  return {
    ...verdict,
    status: verdict.status === "not_recoverable" && call.gaps.length > 0 ? "partial" : verdict.status,
    note: [verdict.note, advice].filter(Boolean).join("; ") || undefined,
    investigation: { trail, driver: claude?.model ?? "the built-in search", modelTokens: claude && spent },
  };
}

const NOTHING_NAMED: Verdict = {
  status: "partial",
  reasons: [],
  evidence: [],
  rejected: [],
  origin: null,
  lineage: [],
  tests: [],
  leads: [],
  stillLive: { state: "unknown", detail: "no code was named" },
  confidence: "none",
  confidenceFacts: [],
  searched: ["the submitted passage"],
};

/** `submit_finding` from the host's own agent. */
export async function checkHostFinding(
  workspace: Workspace,
  { sourceId, ...request }: SubjectRequest & { sourceId: string },
  call: Call,
): Promise<Verdict> {
  const passage = shownToHost(workspace).find(sourceId);
  const subject = request.file || request.question ? await openSubject(workspace, request, call) : undefined;
  // It may have been shown for another ref, or before a rebase.
  const { commit, path } = passage.quote.source.address;
  if (commit) await commitIn(subject?.scope ?? { workspace, call, path, ref: request.ref }, commit);
  return withSubmission(subject?.first ?? NOTHING_NAMED, { passage, by: "your agent" }, subject?.open.inquiry);
}

/** A deadline, a failure of the service or a cancellation ends the search with a gap, and what was found stands. */
async function untilStopped(call: Call, search: () => Promise<void>): Promise<void> {
  try {
    await call.attempt(search);
  } catch (error) {
    if (!call.signal.aborted) throw error;
    call.addGap("timeout", "the search was cancelled before it ended");
  }
}
