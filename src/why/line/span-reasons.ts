/** The recorded reasons for the best spans of a selection: the near sources only, and no still-live check. */
import type { Call } from "../../evidence/call.js";
import { referencesIn } from "../../forge/references.js";
import type { RankedSpan } from "../../where/search.js";
import type { Workspace } from "../../workspace/workspace.js";
import { traceIfThere } from "../../lineage/trace.js";
import type { Lineage } from "../../lineage/types.js";
import { statedReason } from "../passages/reason.js";
import type { RankedQuote } from "../verdict.js";
import { reasonsFor } from "./trace-line.js";

/** For each traced span, in rank order, its reasons, best first. */
export type SpanReasons = ReadonlyMap<RankedSpan, readonly RankedQuote[]>;

/** Each costs a walk through history, so only the few that rival the best are traced. */
const TRACED_SPANS = 3;
const TRACED_EDITS = 2;
const LEAST_SHARE_OF_BEST = 0.7;

/** `ranked` is best first. */
export async function reasonsForSpans(
  workspace: Workspace,
  ranked: readonly RankedSpan[],
  call: Call,
): Promise<SpanReasons> {
  const best = ranked[0]?.score ?? 0;
  const top = ranked.slice(0, TRACED_SPANS).filter(({ score }) => score >= LEAST_SHARE_OF_BEST * best);
  const trace = async (span: RankedSpan) => [span, await reasonsForSpan(workspace, span, call)] as const;
  return new Map(await call.racing(() => Promise.all(top.map(trace))));
}

async function reasonsForSpan(
  workspace: Workspace,
  { path, startLine, endLine, lines }: RankedSpan,
  call: Call,
): Promise<RankedQuote[]> {
  const lineage = await call.attempt(() => traceIfThere(workspace, { path, line: startLine, endLine }, call));
  // A file that changed since it was ranked has other lines.
  if (lineage?.place.fileText !== lines.text) return [];
  const ofWhole = await reasonsFor(workspace, lineage, call);
  if (ofWhole.length > 0) return ofWhole;
  // A later edit does not explain the whole span, but it does explain the line that it put there.
  for (const line of linesOfLaterEdits(lineage).slice(0, TRACED_EDITS)) {
    const edited = await call.attempt(() => traceIfThere(workspace, { path, line }, call));
    const reasons = edited ? await reasonsFor(workspace, edited, call) : [];
    if (reasons.length > 0) return reasons.map((each) => ({ ...each, role: `${each.role} (${line})` }));
  }
  return [];
}

/** For each edit whose message states a reason or names a thread, newest first, the first line that it wrote and that still stands. */
function linesOfLaterEdits({ place, steps }: Lineage): number[] {
  const linesOf = (text = "") => text.split("\n").map((line) => line.trim());
  const now = linesOf(place.text);
  return steps.flatMap(({ before, after, changedLogic, commit }) => {
    const mayHaveReason = () => statedReason(commit.message) || referencesIn(commit.subject, "").length > 0;
    if (!before || !changedLogic || !mayHaveReason()) return [];
    const [was, is] = [new Set(linesOf(before.text)), new Set(linesOf(after.text))];
    const at = now.findIndex((line) => /\w/.test(line) && is.has(line) && !was.has(line));
    return at < 0 ? [] : place.startLine + at;
  });
}
