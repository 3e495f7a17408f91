/** Code can be older than its origin: a revert restores it, or it is copied, extracted or joined. The reason may lie there. */
import { posix } from "node:path";
import type { Call } from "../../evidence/call.js";
import { ancestorNamed } from "../../git/ancestors.js";
import { type Commit, readCommit } from "../../git/commit.js";
import { linesWithText } from "../../git/worktree/grep.js";
import { isOutsideWorkspace } from "../../git/repository.js";
import { commitTitled } from "../../git/log/log-grep.js";
import { revertedIds, revertedSubject } from "../../git/reverts.js";
import { committedSource } from "../../git/tree.js";
import { traceIfThere } from "../../lineage/trace.js";
import type { Lineage, TracedPlace, Target, TracedStep } from "../../lineage/types.js";
import { roleOfPath } from "../../syntax/roles.js";
import { Lines } from "../../text/lines.js";
import { keyTermsOf } from "../../text/terms.js";
import type { Workspace } from "../../workspace/workspace.js";
import type { Features } from "../rank/features.js";
import { commentsNow } from "./comments.js";
import { type Edit, editsAlong } from "./edits.js";
import type { Gathered } from "./gathered.js";

/** Of a line's words, the share that a removed line must have for the one to be a rewrite of the other. */
const REWRITE_SHARE = 0.4;
const SOUGHT_CHARS = { least: 12, most: 300 };
/** As `fewOtherLines` has it: about 60 lines. */
const LARGE_COMMIT = 0.4;

/** What was written of the code that the origin restored, copied or replaced. */
export async function beforeOrigin(
  workspace: Workspace,
  lineage: Lineage,
  edits: readonly Edit[],
  call: Call,
): Promise<Gathered[]> {
  const { origin, derivedFrom, unit } = lineage;
  if (!origin || unit === "file") return [];
  const reverted = await revertedBy(lineage, origin.commit, call);
  const restored = reverted && (await placeBefore(lineage, reverted, origin));
  if (restored) return gatherAt(workspace, restored, "that a revert restored", {}, call);
  if (derivedFrom)
    return gatherAt(workspace, targetAt(derivedFrom), "that this was copied from", { copiedFrom: 1 }, call);
  const edit = edits.find(({ traced }) => traced === origin);
  const same = edit && (await sameLineBefore(lineage, edit, call));
  if (same) return gatherAt(workspace, same, `that stood in ${same.path}`, { sameLineBefore: 1 }, call);
  return gatherAt(workspace, replacedLine(edit), "that this replaced", { replacedCode: 1 }, call);
}

/** A large commit can copy a line that is too slight for the lineage to follow, or from a file that it leaves alone. */
async function sameLineBefore({ repository }: Lineage, origin: Edit, call: Call): Promise<Target | undefined> {
  const { path, text } = origin.traced.after;
  const line = text.split("\n", 1)[0]?.trim() ?? "";
  const [commit] = origin.commit.parents;
  const isTelling = line.length >= SOUGHT_CHARS.least && line.length <= SOUGHT_CHARS.most && !line.includes("\0");
  if (!commit || !isTelling || (origin.facts.fewOtherLines ?? 0) > LARGE_COMMIT) return undefined;
  const found = await linesWithText(repository, commit, line, call.signal);
  const [only, another] = found.filter(
    (each) => posix.extname(each.path) === posix.extname(path) && roleOfPath(each.path) === roleOfPath(path),
  );
  return only && !another && only.path !== path ? { ...only, commit } : undefined;
}

/** The lineage ends at a rewrite. Of the lines that it took out, this is the one with most of the new line's words. */
function replacedLine(origin: Edit | undefined): Target | undefined {
  const terms = keyTermsOf(origin?.traced.after.text.split("\n", 1)[0] ?? "");
  let best: { target?: Target; shared: number } = { shared: Math.max(1, REWRITE_SHARE * terms.length) };
  for (const { oldPath, hunks } of origin?.patches ?? []) {
    if (roleOfPath(oldPath) !== roleOfPath(origin?.traced.after.path ?? "") || isOutsideWorkspace(oldPath)) continue;
    for (const { text, oldLine } of hunks.flatMap(({ lines }) => lines).filter(({ sign }) => sign === "-")) {
      // A name of several words is also one term, with nothing between them.
      const joined = text.toLowerCase().replaceAll("_", "");
      const shared = terms.filter((term) => joined.includes(term)).length;
      if (shared > best.shared)
        best = { shared, target: { path: oldPath, line: oldLine, commit: origin?.commit.parents[0] } };
    }
  }
  return best.target;
}

/** For code that was made of two statements: what was written of the one that its lineage does not follow. */
export function joinedCode(workspace: Workspace, { steps }: Lineage, call: Call): Promise<Gathered[]> {
  const joined = steps.find((step) => step.joined)?.joined;
  return gatherAt(workspace, targetAt(joined), "that became part of this", { joinedPart: 1 }, call);
}

/** The messages and comments of other code that bears on the code asked about. `which` completes "the code …". */
export async function gatherAt(
  workspace: Workspace,
  target: Target | undefined,
  which: string,
  facts: Features,
  call: Call,
): Promise<Gathered[]> {
  const other = target && (await traceIfThere(workspace, target, call));
  if (!other) return [];
  const edits = (await editsAlong(other, call)).filter(({ traced }) => traced.changedLogic);
  const comments = (await commentsNow(workspace, other)).filter((comment) => comment.facts.commentAbove);
  return [
    ...edits.map((edit) => ({ ...edit, role: `${edit.traced.step.change} the code ${which}` })),
    ...comments.map((comment) => ({ ...comment, role: `on the code ${which}` })),
  ].map((each) => ({ ...each, facts: { ...each.facts, ...facts } }));
}

function targetAt(place: TracedPlace | undefined): Target | undefined {
  if (!place || isOutsideWorkspace(place.path)) return undefined;
  return { path: place.path, line: place.startLine, endLine: place.endLine, commit: place.commit };
}

/** A message can name any id, so the commit must be one of its ancestors. A forge's button or a rebase leaves only the subject. */
async function revertedBy({ repository }: Lineage, commit: Commit, call: Call): Promise<Commit | undefined> {
  const [id] = revertedIds(commit.message.text);
  const named = id ? await ancestorNamed(repository, id, commit.id, call.signal) : undefined;
  const subject = revertedSubject(commit);
  return named ?? (subject ? commitTitled(repository, commit.id, subject, call.signal) : undefined);
}

/** Where the restored code stood before the reverted commit took it out. */
async function placeBefore(
  { repository }: Lineage,
  reverted: Commit,
  { after }: TracedStep,
): Promise<Target | undefined> {
  const [parent] = reverted.parents;
  const file =
    parent && (await committedSource(repository, await readCommit(repository, parent), after.path, "comment"));
  const at = file ? file.text.indexOf(after.text) : -1;
  if (!file || at < 0 || at !== file.text.lastIndexOf(after.text)) return undefined;
  const line = new Lines(file.text).lineAt(at);
  return { path: after.path, line, endLine: line + after.endLine - after.startLine, commit: parent };
}
