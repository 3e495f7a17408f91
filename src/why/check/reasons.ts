/** The words to quote for an undone commit. They are looked for only once the edits have shown that it is undone. */
import type { Quote } from "../../evidence/source.js";
import type { Commit } from "../../git/commit.js";
import { ignoredIn } from "../../git/worktree/ignore-rules.js";
import { quotesRevertedTitle } from "../../git/reverts.js";
import { committedSource } from "../../git/tree.js";
import type { VersionReader } from "../../lineage/reader.js";
import { pieceAt } from "../../lineage/match/piece.js";
import { stepOf } from "../../lineage/steps.js";
import type { Lineage } from "../../lineage/types.js";
import type { Workspace } from "../../workspace/workspace.js";
import { clipped } from "../passages/cut.js";
import { statedReason } from "../passages/reason.js";
import type { WordEdit, WordHunk } from "./word-edit.js";
import type { Loss } from "./losses.js";

const REVERT_OPENING = /^\s*.*\s*(?:This reverts commit \w+\.?\s*)?/;

/** A revert's subject repeats the undone commit's, and so gives the case for the opposite change. */
export function statedIn({ message, subject }: Commit): Quote | undefined {
  const quote = statedReason(message)?.quote;
  if (!quote || !quotesRevertedTitle(subject)) return quote;
  const start = Math.max(quote.start, REVERT_OPENING.exec(message.text)![0].length);
  return start < quote.end ? message.quote(start, quote.end) : undefined;
}

/** The comment on the lost code, as `base` has it. A file that git now ignores is not quoted. */
export async function warningOf(
  reader: VersionReader,
  base: Commit,
  { warning, edit }: Loss,
): Promise<Quote | undefined> {
  const path = edit.oldFile?.path;
  if (!warning || !path || (await isIgnored(reader, path))) return undefined;
  const file = await committedSource(reader.repository, base, path, "comment");
  const extent = file && clipped(warning.comment, file.text);
  return extent && file.quote(extent.start, extent.end);
}

/** What a note, a comment, a doc or a thread says of one hunk of a commit, if `why` would claim it as the reason. */
export async function reasonBeside(
  { workspace, reader, threads }: { workspace: Workspace; reader: VersionReader; threads: "cached" | "fetch" },
  commit: Commit,
  { oldFile, newFile, after }: WordEdit,
  { window: [, , from, to] }: WordHunk,
): Promise<Quote | undefined> {
  const { repository, call } = reader;
  const lineOf = (at: number) => (after[at] ?? after.at(-1))?.line ?? 1;
  const piece = newFile && pieceAt(newFile, lineOf(from), lineOf(Math.max(from, to - 1)));
  if (!piece || (await isIgnored(reader, newFile.path))) return undefined;
  const step = await stepOf(reader, {
    commit,
    change: "introduced",
    after: piece,
    parent: commit.parents[0],
    formerFile: oldFile,
  });
  const lineage: Lineage = { repository, tip: commit, unit: "range", place: step.after, steps: [step], origin: step };
  // Imported late: a hook is a new process for every edit, and seldom gets this far.
  const { reasonsFor } = await import("../line/trace-line.js");
  const reasons = await reasonsFor(workspace, lineage, call, threads);
  return reasons.find(({ quote }) => quote.source.address.kind !== "commit" && !quotesRevertedTitle(quote.text))?.quote;
}

async function isIgnored({ repository, call }: VersionReader, path: string): Promise<boolean> {
  return (await ignoredIn(repository, [repository.toGitPath(path)], call.signal)).length > 0;
}
