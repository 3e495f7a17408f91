/** Traces a line, a range, a block or a file back to the commit that introduced it. It judges no reasons. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Call, CouldNotLook } from "../evidence/call.js";
import { WhereforeError } from "../evidence/errors.js";
import { sha256, shortId } from "../evidence/hash.js";
import type { Commit } from "../git/commit.js";
import { incomingCommit } from "../git/worktree/in-progress.js";
import { isOutsideWorkspace, NO_COMMITS } from "../git/repository.js";
import { inline } from "../text/display.js";
import { readDiskText, whyUncertain, whyUnread } from "../workspace/disk.js";
import type { Workspace } from "../workspace/workspace.js";
import { VersionReader } from "./reader.js";
import { changeBetween, linesOf } from "./match/difference.js";
import { findInTemplate } from "./elsewhere.js";
import { filteredAmong } from "../git/worktree/filters.js";
import { looksFiltered } from "./filtered.js";
import { ignoredRevisions } from "./ignored-revisions.js";
import { bodyOf, type CodePiece, unitOf, withTokens } from "./match/piece.js";
import { findInFormerFile, findPredecessor } from "./predecessor.js";
import { addTexts, placeOf, stepOf } from "./steps.js";
import { pieceFor } from "./target.js";
import type { Lineage, Target, TracedStep } from "./types.js";
import { Version } from "./code/version.js";
import { type Revision, Walk } from "./walk.js";

/** Where a walk starts. With no `piece`, no commit has the code. */
type Start = { tip: Commit; piece?: CodePiece; uncommitted?: Lineage["uncommitted"] };

const LISTED_FILE_COMMITS = 5;

/**
 * Throws `CouldNotLook` where there is no history or no readable file, and `WhereforeError` for a line, a text or a
 * file that is not there. Whatever cuts the walk short later is a gap on the call.
 */
export async function traceLineage(workspace: Workspace, target: Target, call: Call): Promise<Lineage> {
  const working = target.commit ? undefined : pieceFor(workingFile(workspace, target.path, call), target);
  const repository = await workspace.repository(target.path);
  const tipId = target.commit ?? (await repository.head());
  if (!tipId) throw new CouldNotLook("noHistory", NO_COMMITS);
  const reader = await VersionReader.open(repository, call);
  try {
    const asked = await reader.commit(tipId);
    const piece = working ?? pieceFor(await committedFile(reader, asked, target.path), target);
    const start: Start = working ? await startFor(workspace, reader, asked, piece) : { tip: asked, piece };
    const { tip, uncommitted } = start;
    if (uncommitted) call.addGap("uncommitted", whyUncommitted(target, uncommitted));
    const { steps, first } = await walkBack(workspace, reader, start);
    const lacksVersions = !first && call.gaps.some(({ kind }) => kind === "missingObject");
    const [derivedFrom, fileCommits] = await Promise.all([
      first && call.attempt(() => sourceOf(reader, first)),
      lacksVersions ? lastCommitsOf(reader, tip, start.piece?.version.path ?? target.path) : undefined,
      addTexts(reader, steps, target.path, workspace.redact),
    ]);
    const [unit, place, origin] = [unitName(piece), placeOf(piece, target.commit), first ? steps.at(-1)! : null];
    return { repository, tip, unit, place, uncommitted, steps, origin, derivedFrom, fileCommits };
  } finally {
    reader.log.stop();
  }
}

/** For a place that we found ourselves. If it is not there, as when its file has just been edited, that is no caller's mistake. */
export function traceIfThere(workspace: Workspace, target: Target, call: Call): Promise<Lineage | undefined> {
  const orNone = (error: unknown) => (error instanceof WhereforeError ? undefined : Promise.reject(error));
  return traceLineage(workspace, target, call).catch(orNone);
}

/** `first` is the revision that introduced the code, if the walk got there. Its step stays last, whatever the dates say. */
async function walkBack(
  workspace: Workspace,
  reader: VersionReader,
  { tip, piece }: Start,
): Promise<{ steps: TracedStep[]; first?: Revision }> {
  const steps: TracedStep[] = [];
  let first: Revision | undefined;
  if (!piece) return { steps };
  const walk = new Walk(reader, await ignoredRevisions(reader, workspace.root, tip.id));
  await reader.call.attempt(async () => {
    for await (const revision of walk.from(tip.id, piece)) {
      const time = Date.parse(revision.commit.date);
      const isOlder = ({ step }: TracedStep) => step.change === "introduced" || Date.parse(step.date) < time;
      const at = revision.isOnBranch ? steps.findIndex(isOlder) : -1;
      steps.splice(at < 0 ? steps.length : at, 0, await stepOf(reader, revision));
      if (revision.change === "introduced") first = revision;
    }
  });
  return { steps, first };
}

/** A file's log needs only trees, which a clone with no blobs has. */
async function lastCommitsOf(reader: VersionReader, tip: Commit, path: string): Promise<Commit[]> {
  const commits: Commit[] = [];
  await reader.call.attempt(async () => {
    let id = await reader.log.lastChange(tip.id, path);
    while (id && !reader.cutOffs.has(id) && commits.push(await reader.commit(id)) < LISTED_FILE_COMMITS) {
      [id] = await reader.log.changesBefore(id, path);
    }
  });
  return commits;
}

/** What new code was copied or extracted from. */
async function sourceOf(reader: VersionReader, origin: Revision): Promise<Lineage["derivedFrom"]> {
  if (!origin.parent) return undefined;
  const { parent, formerFile, original } = origin;
  const after = withTokens(origin.after);
  if (!after) return undefined;
  const body = bodyOf(after);
  const source =
    original ??
    (formerFile ? body && findInFormerFile(body, formerFile).found : await findInTemplate(reader, after, parent))
      ?.piece;
  return source && { ...placeOf(source), commit: parent };
}

function unitName(piece: CodePiece): Lineage["unit"] {
  if (piece.shape === "file" || piece.shape === "range") return piece.shape;
  const { headEnd, end } = unitOf(piece);
  const { startLine, endLine } = linesOf(piece);
  return headEnd < end && startLine < endLine ? "block" : "line";
}

async function committedFile(reader: VersionReader, commit: Commit, path: string): Promise<Version> {
  const version = await reader.fileAt(commit.id, path);
  if (version) return version;
  throw new WhereforeError(
    "notFound",
    `There is no file ${inline(path)} at ${shortId(commit.id)}`,
    "check the path and the ref",
  );
}

function workingFile(workspace: Workspace, path: string, call: Call): Version {
  const file = readDiskText(workspace.root, path);
  if ("unread" in file) {
    if (file.unread === "binary" || file.unread === "tooLarge") return new Version(file.unread, path, "");
    throw new CouldNotLook("skippedFile", whyUnread(path, file));
  }
  if (file.guessedEncoding) call.addGap("uncertainEncoding", whyUncertain(path, file.guessedEncoding));
  return new Version(sha256(file.text), path, file.text);
}

/** From HEAD, unless a stopped merge, rebase or cherry-pick is bringing in a commit that has more of the working code. */
async function startFor(workspace: Workspace, reader: VersionReader, head: Commit, working: CodePiece): Promise<Start> {
  const startAt = async (tip: Commit): Promise<Start> => {
    const piece = await asCommitted(workspace, reader, tip, working);
    if (!piece) return { tip, uncommitted: "new" };
    return { tip, piece, uncommitted: changeBetween(piece, working) === "modified" ? "edited" : undefined };
  };
  const ours = await startAt(head);
  if (ours.uncommitted) await refuseFiltered(reader, head, working.version);
  const incoming = ours.uncommitted && (await incomingCommit(reader.repository));
  const theirs = incoming && (await startAt(incoming.commit));
  return theirs && (!theirs.uncommitted || (theirs.piece && !ours.piece)) ? theirs : ours;
}

/** What such a file's commits hold is not its text, so its lines only seem to be uncommitted. */
async function refuseFiltered(reader: VersionReader, head: Commit, working: Version): Promise<void> {
  const { path } = working;
  const stored = await reader.fileAt(head.id, path);
  const suspects = stored && looksFiltered(stored, working) ? [path] : [];
  const filter = (await filteredAmong(reader.repository, suspects, reader.call.signal)).get(path);
  if (filter)
    throw new CouldNotLook(
      "skippedFile",
      `${path} is stored through the filter ${filter}, which is never run, so its lines cannot be traced`,
    );
}

/** A piece of a working file, as a commit has it. A file that the commit lacks may be a rename that is not committed yet. */
async function asCommitted(
  workspace: Workspace,
  reader: VersionReader,
  head: Commit,
  piece: CodePiece,
): Promise<CodePiece | undefined> {
  const samePath = await reader.fileAt(head.id, piece.version.path);
  const deletedFiles = async () => {
    if (samePath) return [];
    const files = await reader.changes(undefined, head);
    return files
      .filter(({ path }) => !isOutsideWorkspace(path) && !existsSync(join(workspace.root, path)))
      .map(({ path, after }) => ({ path, before: after }));
  };
  return (await findPredecessor(reader, piece, samePath, deletedFiles)).found?.piece;
}

function whyUncommitted({ path, line }: Target, state: "new" | "edited"): string {
  const place = line === undefined ? path : `${path}:${line}`;
  return state === "new"
    ? `${place} is not committed yet, so it has no history`
    : `${place} has an uncommitted edit; its committed version was traced`;
}
