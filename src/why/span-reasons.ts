/** The recorded reasons for the best spans of a selection: the near sources only, and no still-live check. */
import type { Call } from "../evidence/call.js";
import type { RankedSpan } from "../where/search.js";
import type { Workspace } from "../workspace/workspace.js";
import { gatherReasons } from "./gather/gather.js";
import { traceLineage } from "./lineage/trace.js";
import { chooseReasons } from "./rationale/conclude.js";
import type { Passage } from "./verdict.js";

/** For each traced span, in rank order, its reasons, best first. */
export type SpanReasons = ReadonlyMap<RankedSpan, readonly Passage[]>;

/** Each costs a walk through history. */
const TRACED_SPANS = 3;

/** `ranked` is best first. */
export async function reasonsForSpans(
  workspace: Workspace,
  ranked: readonly RankedSpan[],
  call: Call,
): Promise<SpanReasons> {
  const reasons = new Map<RankedSpan, Passage[]>();
  for (const span of ranked.slice(0, TRACED_SPANS)) {
    const target = { path: span.path, line: span.startLine, endLine: span.endLine };
    const lineage = await call.attempt(() => traceLineage(workspace, target, call));
    // A file that changed since it was ranked has other lines.
    if (lineage?.place.fileText !== span.lines.text) continue;
    reasons.set(span, chooseReasons((await gatherReasons(workspace, lineage, call, { nearOnly: true })).judged));
  }
  return reasons;
}
