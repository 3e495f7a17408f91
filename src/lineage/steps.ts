/** Describes the revisions that a walk finds: what changed, how much else did, and the lines before and after. */
import { ignoredIn } from "../git/worktree/ignore-rules.js";
import { isOutsideWorkspace } from "../git/repository.js";
import { cut } from "../text/display.js";
import { Lines } from "../text/lines.js";
import type { Redactor } from "../text/redact.js";
import type { VersionReader } from "./reader.js";
import { differInHead, differInLogic, editSize, linesOf } from "./match/difference.js";
import { statementJoinedWith } from "./match/joins.js";
import type { CodePiece } from "./match/piece.js";
import type { TracedPlace, TracedStep } from "./types.js";
import type { Revision } from "./walk.js";

/** Of longer code, a step shows the part where it first differs. */
const SHOWN = { lines: 12, linesAbove: 2, characters: 1000 };

/** Cheapest while the walk is at this revision, and both versions' tokens are still in memory. */
export async function stepOf(reader: VersionReader, revision: Revision): Promise<TracedStep> {
  const { commit, change, after, parent, before, formerFile } = revision;
  const place = placeOf(after, commit.id);
  // Past a deletion or a graft, `parent` is an older commit.
  const ownParent = commit.parents.find((id) => id === parent) ?? commit.parents[0];
  const changes = await reader.call.attempt(() => reader.changes(ownParent, commit));
  const isModified = change === "modified" && before;
  const joined = isModified && statementJoinedWith(before, after);
  const { id, date, author, subject } = commit;
  return {
    step: {
      commit: id,
      date,
      author,
      subject,
      path: place.path,
      line: place.startLine,
      endLine: place.endLine,
      change,
    },
    commit,
    after: place,
    before: before && placeOf(before, parent),
    joined: joined && parent ? { ...placeOf(joined), commit: parent } : undefined,
    changedLogic: isModified ? differInLogic(before, after) : change === "introduced",
    changedHead: isModified ? differInHead(before, after) : change === "introduced",
    size: { files: changes?.length ?? 1, ...editSize(formerFile, after.version) },
  };
}

export function placeOf(piece: CodePiece, commit?: string): TracedPlace {
  const { path, lines, text: fileText } = piece.version;
  const { startLine, endLine } = linesOf(piece);
  return { commit, path, startLine, endLine, text: lines.slice(startLine, endLine), fileText };
}

/**
 * Fills in `text` and `previousText`. `path` is the file that was asked about. A former file that lies outside the
 * workspace is not shown, nor one that git now ignores, such as a `.env` that became `.env.example`.
 */
export async function addTexts(
  reader: VersionReader,
  steps: readonly TracedStep[],
  path: string,
  redact: Redactor,
): Promise<void> {
  const { repository, call } = reader;
  const paths = new Set(steps.flatMap(({ after, before }) => [after.path, before?.path ?? path]));
  const former = [...paths]
    .filter((each) => each !== path && !isOutsideWorkspace(each))
    .map((each) => repository.toGitPath(each));
  const ignored = (await call.attempt(() => ignoredIn(repository, former, call.signal))) ?? former;
  const mayShow = (place: TracedPlace) =>
    !isOutsideWorkspace(place.path) && !ignored.includes(repository.toGitPath(place.path));
  for (const { step, after, before } of steps) {
    const skipped = before ? linesToSkip(before, after) : 0;
    if (mayShow(after)) step.text = excerptOf(after, skipped, redact);
    if (before && mayShow(before)) step.previousText = excerptOf(before, skipped, redact);
  }
}

function linesToSkip(before: TracedPlace, after: TracedPlace): number {
  if ([before, after].every(({ startLine, endLine }) => endLine - startLine < SHOWN.lines)) return 0;
  const [old, now] = [before.text.split("\n"), after.text.split("\n")];
  const longer = old.length > now.length ? old : now;
  return Math.max(0, longer.findIndex((_, at) => now[at]?.trim() !== old[at]?.trim()) - SHOWN.linesAbove);
}

function excerptOf({ fileText, startLine, endLine }: TracedPlace, skipped: number, redact: Redactor): string {
  const lines = new Lines(fileText);
  const first = Math.min(startLine + skipped, endLine);
  const text = cut(lines.slice(first, Math.min(endLine, first + SHOWN.lines - 1)), SHOWN.characters);
  return redact(fileText, lines.startOf(first), lines.startOf(first) + text.length);
}
