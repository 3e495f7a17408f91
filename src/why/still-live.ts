/** Whether a recorded reason still describes the code: has the logic changed, is it used, was it reverted or removed? */
import type { Call } from "../evidence/call.js";
import { datedId, sha256, shortId } from "../evidence/hash.js";
import type { StillLive } from "../evidence/results.js";
import type { Commit } from "../git/commit.js";
import { isOutsideWorkspace, type Repository } from "../git/repository.js";
import { counted } from "../text/display.js";
import { VersionReader } from "../lineage/reader.js";
import { differInLogic, linesOf } from "../lineage/match/difference.js";
import { fateOf } from "../lineage/fate.js";
import { type CodePiece, pieceAt, wholeFile } from "../lineage/match/piece.js";
import { unusedName } from "../lineage/references.js";
import type { Lineage, Target, TracedStep } from "../lineage/types.js";
import { Version } from "../lineage/code/version.js";
import { reverts } from "../git/reverts.js";

/** `reasonCommit` gave the reason. If it is no step of the lineage, the logic is compared with the origin's. */
export async function stillLive(lineage: Lineage, reasonCommit: string | undefined, call: Call): Promise<StillLive> {
  if (lineage.uncommitted === "new") return { state: "unknown", detail: "not committed yet" };
  return (
    (await call.attempt(() => assess(lineage, reasonCommit, call))) ?? {
      state: "unknown",
      detail: "could not be checked",
    }
  );
}

/** Where the line that a commit wrote stands at a later commit, or which commit took it out. */
export async function fateOfCode(
  repository: Repository,
  { path, line = 1, commit = "" }: Target,
  tip: string,
  call: Call,
): Promise<{ now?: Target; removedBy?: Commit }> {
  const reader = await VersionReader.open(repository, call);
  const version = await reader.fileAt(commit, path);
  const piece = version && pieceAt(version, line, line);
  const { survivor, removedBy } = piece ? await fateOf(reader, piece, commit, tip) : {};
  if (!survivor || isOutsideWorkspace(survivor.version.path)) return { removedBy };
  return { now: { path: survivor.version.path, line: linesOf(survivor).startLine, commit: tip } };
}

async function assess(lineage: Lineage, reasonCommit: string | undefined, call: Call): Promise<StillLive> {
  const { repository, steps, place } = lineage;
  const traced = pieceOf(lineage);
  const head = place.commit && (await repository.head());
  const fate =
    head && head !== place.commit
      ? await fateOf(await VersionReader.open(repository, call), traced, lineage.tip.id, head)
      : { survivor: traced };
  const { removedBy } = fate;
  if (removedBy) {
    const by = datedId(removedBy);
    return steps.some((step) => reverts(removedBy, step.commit))
      ? { state: "reverted", detail: `reverted by ${by}` }
      : { state: "removed", detail: `removed by ${by}` };
  }
  const now = fate.survivor;
  if (!now || isOutsideWorkspace(now.version.path))
    return { state: "removed", detail: "not found at HEAD in this workspace" };

  const basis = steps.find(({ commit }) => commit.id === reasonCommit) ?? lineage.origin;
  const logic = logicSince(lineage, basis, traced, now);
  const unused = await call.attempt(() => unusedName(repository, now, call));
  const hasMoved = now.version.path !== place.path || linesOf(now).startLine !== place.startLine;
  const whereNow = hasMoved ? `at HEAD it is ${now.version.path}:${linesOf(now).startLine}` : undefined;
  return {
    state: unused && logic.state === "live" ? "unused" : logic.state,
    detail: [logic.detail, whereNow, unused && `a text search finds ${unused} nowhere else in this workspace`]
      .filter(Boolean)
      .join("; "),
  };
}

function logicSince(lineage: Lineage, basis: TracedStep | null, traced: CodePiece, now: CodePiece): StillLive {
  if (!basis) return { state: "unknown", detail: "its history could not be read to the start" };
  const since = shortId(basis.commit.id);
  const changed = (detail: string): StillLive => ({ state: "changed", detail });
  if (lineage.unit === "file") {
    const isSame = basis.after.fileText === now.version.text;
    return isSame ? { state: "live", detail: `unchanged since ${since}` } : changed(`edited since ${since}`);
  }
  const later = lineage.steps.slice(0, lineage.steps.indexOf(basis)).filter((step) => step.changedLogic);
  const undoes = (target: TracedStep): TracedStep | undefined =>
    later.find((step) => reverts(step.commit, target.commit) && !undoes(step));
  const revert = undoes(basis);
  if (revert) return { state: "reverted", detail: `${since} was reverted by ${datedId(revert.commit)}` };
  if (lineage.uncommitted) return changed("it has an uncommitted edit");
  if (now !== traced && differInLogic(traced, now))
    return changed(`logic changed between ${shortId(lineage.tip.id)} and HEAD`);
  const [latest] = later;
  // Later edits may have cancelled out.
  if (!latest || latest.after.text === basis.after.text)
    return { state: "live", detail: `logic unchanged since ${since}` };
  const part = later.some((step) => step.changedHead) ? "logic" : "its body";
  return changed(
    `${part} changed in ${counted(later.length, "commit")} since ${since}, last in ${datedId(latest.commit)}`,
  );
}

function pieceOf({ place, unit }: Lineage): CodePiece {
  const version = new Version(sha256(place.fileText), place.path, place.fileText);
  return (unit !== "file" && pieceAt(version, place.startLine, place.endLine)) || wholeFile(version);
}
