/** Decides of one commit whether the change undoes it, and whether it was a fix. */
import { posix } from "node:path";
import type { Finding } from "../../evidence/results.js";
import type { Signal } from "../../evidence/signals.js";
import type { Quote } from "../../evidence/source.js";
import type { BlobChange } from "../../git/diff/changes.js";
import type { Commit } from "../../git/commit.js";
import type { VersionReader } from "../../lineage/reader.js";
import { roleOfPath } from "../../syntax/roles.js";
import type { Workspace } from "../../workspace/workspace.js";
import { subjectOf } from "../story/title.js";
import type { CandidateCommit } from "./candidates.js";
import { editBetween } from "./word-edit.js";
import { editsOf, isChecked, versionsOf } from "./edits.js";
import { isRoutine, mayBeFix, type Sort, SORTS, sortOfCommit, sortOfReason } from "./fix.js";
import { reasonBeside, statedIn, warningOf } from "./reasons.js";
import { type FixTest, testsOf } from "./tests.js";
import { dropsCheck, shareUndone, type Undoing, undoingOf } from "./undo.js";
import { type Totals, totalsOf } from "./words.js";

export type UndoneFix = Pick<Finding, "kind" | "path" | "oldLines" | "newLine"> & {
  commit: Commit;
  /** Absent where only a test that came with it says that it was a fix. */
  sort?: Sort;
  /** The first is from the commit's own message, if it has one. */
  reasons: Quote[];
  tests: FixTest[];
  /** Their sum orders the findings. */
  signals: Signal[];
  undoing: Undoing;
};

/** The change's result against one commit: its base, or the other side of a merge. */
export type Comparison = {
  workspace: Workspace;
  reader: VersionReader;
  base: Commit;
  files: readonly BlobChange[];
  totals: Totals;
  threads: "cached" | "fetch";
  /** A commit that is known to be a fix is then quoted from its message alone. */
  isQuick: boolean;
};

/**
 * The largest commit that can be a fix: its checked files, its changed lines in the compared file, and its runs in all
 * files. A larger one is a feature or a rewrite, though a revert may have any number of lines and runs. A commit that
 * does not call itself a fix must be `SMALL`.
 */
const LARGEST = { files: 20, lines: 200, runs: 1000 };
const SMALL = { files: 3, lines: 30, runs: 100 };
/** Only a commit up to this size is mostly about any one check that it adds. */
const MOST_RUNS_IF_PARTLY_UNDONE = 250;

export async function undoneFix(comparison: Comparison, candidate: CandidateCommit): Promise<UndoneFix | undefined> {
  const { reader, base, files } = comparison;
  const commit = await reader.commit(candidate.commit);
  const declared = sortOfCommit(commit);
  const found = !isRoutine(commit) && (await undoingIn(comparison, commit, candidate, declared));
  if (!found) return undefined;
  const { undoing, share, changed, edit } = found;
  const isWarned = undoing.how === "warned";
  const [tests, warning] = await Promise.all([
    testsOf(reader, changed, base.id, files),
    warningOf(reader, base, undoing.loss),
  ]);
  const own = isWarned ? undefined : statedIn(commit);
  const isEnough = own ?? warning ?? (comparison.isQuick && (declared ?? tests[0]));
  const beside = isEnough
    ? warning
    : await reader.call.attempt(() => reasonBeside(comparison, commit, edit, undoing.hunk));
  const stated = [own, beside].map((quote) => quote && sortOfReason(quote.text)).find(Boolean);
  const sort = isWarned ? stated : (declared ?? stated);
  if (!sort && (isWarned || tests.length === 0)) return undefined;
  const signals = [
    { name: "testRemoved", points: tests[0]?.isRemoved ? 2 * SORTS.length : 0 },
    { name: sort ?? "tested", points: sort ? 2 * (SORTS.length - 1 - SORTS.indexOf(sort)) : 0 },
    { name: "shareUndone", points: share },
  ].filter(({ points }) => points > 0);
  const reasons = [own ?? subjectOf(commit), beside].filter((quote) => quote !== undefined);
  return { ...placeOf(undoing), commit, sort, reasons, tests, signals, undoing };
}

async function undoingIn(
  { reader, totals: change }: Comparison,
  commit: Commit,
  { path, lines, losses }: CandidateCommit,
  declared: Sort | undefined,
) {
  const most = declared === "revert" ? { ...LARGEST, lines: Infinity, runs: Infinity } : declared ? LARGEST : SMALL;
  const isWarned = losses.some(({ warning }) => warning);
  const mayBeWhole = lines <= most.lines && (declared !== undefined || mayBeFix(commit));
  if (!mayBeWhole && !isWarned) return undefined;
  const changed = await reader.changes(commit.parents[0], commit);
  const checked = changed.filter((file) => isChecked(file.path));
  const own = checked.find((file) => file.path === path);
  const isWhole = mayBeWhole && checked.length <= most.files;
  if (!own || (!isWhole && !isWarned)) return undefined;

  const { oldFile, newFile } = await versionsOf(reader, own);
  const edit = editBetween(oldFile, newFile);
  // The settings, templates and translations that came with some code are not what it does.
  const isAlike = (file: BlobChange) => file !== own && posix.extname(file.path) === posix.extname(path);
  const all = isWhole ? totalsOf([edit, ...(await editsOf(reader, checked.filter(isAlike)))]) : undefined;
  const totals = all && all.runs.size <= most.runs ? all : undefined;
  const isData = roleOfPath(path) === "data";
  const isOneThing = totals && totals.runs.size <= MOST_RUNS_IF_PARTLY_UNDONE && !isData;
  const counts = ({ how, words, loss }: Undoing) => {
    if (how === "warned") return true;
    // Most such calls only convert a value. One that escapes it is the whole of its fix.
    if (how === "unwrapped" && declared !== "security") return false;
    // Any commit takes some lines out, and settings come and go.
    if (words.length === 0 && declared !== "revert" && (!declared || isData)) return false;
    // A revert restores old code, which may then be edited like any other.
    return (
      how === "reversed" || (isOneThing && declared !== "revert" && (declared !== undefined || dropsCheck(loss, words)))
    );
  };
  const undoings = losses.flatMap((loss) => undoingOf(loss, change, { edit, totals }) ?? []).filter(counts);
  const [undoing] = undoings.sort((a, b) => b.loss.dropped.length - a.loss.dropped.length);
  return undoing && { undoing, changed, edit, share: totals ? shareUndone(totals.runs, change.runs) : 0 };
}

function placeOf({ loss, words }: Undoing): Pick<UndoneFix, "kind" | "path" | "oldLines" | "newLine"> {
  const { edit, added, window } = loss;
  const { before, after, oldFile, newFile } = edit;
  const { path } = (newFile ?? oldFile)!;
  const lines = words.filter((at) => before[at]!.text !== "}" || words.length === 1).map((at) => before[at]!.line);
  const isInsideLine = window[0] > 0 && before[window[0] - 1]!.line === before[window[0]]?.line;
  const newLine =
    (added.length === 0 && isInsideLine ? after[window[2] - 1] : (after[window[2]] ?? after.at(-1)))?.line ?? 1;
  if (lines.length === 0) return { kind: "reintroduced", path, newLine };
  const kind = added.length === 0 && !isInsideLine ? "removed" : "rewritten";
  return { kind, path, oldLines: [lines[0]!, lines.at(-1)!], newLine };
}
