/** Reads commits from git as the terms that the local index holds. */
import { streamDiffs } from "../../git/diff/stream.js";
import { isSubfolder, type Repository } from "../../git/repository.js";
import { type Summary, streamSummaries } from "../../git/log/summaries.js";
import { ALL_PARTS, type CommitTerms, PART } from "../../store/commit-terms.js";
import { distinctTerms } from "../../text/cached-terms.js";
import { wordsOf } from "../../text/terms.js";
import { isAuthoredPath } from "../../syntax/roles.js";
import { hidesLines, hunkWords, splitMessage } from "./commit-words.js";
import { routineOf } from "./routine.js";

/** Raise it when the same commit would give other terms or facts. */
export const TERMS_VERSION = "4";
/** Held by a commit with a patch too large to read. No word gives this term. */
export const UNREAD_TERM = "(unread)";

export type Pass = "summaries" | "messages" | "hunks";

/** One for each id, in order. `messages` is for a clone without trees, and for its cut-off commits. */
export async function* readTerms(
  repository: Repository,
  ids: readonly string[],
  pass: Pass,
  signal: AbortSignal,
): AsyncGenerator<CommitTerms> {
  if (pass === "hunks") {
    for await (const { files } of streamDiffs(repository, ids, { contextLines: 0, signal })) {
      const { added, removed, touched, lines, routine } = hunkWords(files);
      const fields = { added: distinctTerms(added), removed: distinctTerms(removed), touched: distinctTerms(touched) };
      if (files.some(hidesLines)) fields.touched = [...fields.touched, UNREAD_TERM];
      // The paths of a merge are known only now.
      yield { parts: PART.hunks, fields, lines, routine, ...(lines > 0 && { files: files.length }) };
    }
    return;
  }
  for await (const summary of streamSummaries(repository, ids, pass === "summaries" ? "paths" : "messages", signal)) {
    yield pass === "messages" ? messageTerms(summary, []) : summaryTerms(summary, isSubfolder(repository));
  }
}

function summaryTerms(summary: Summary, inSubfolder: boolean): CommitTerms {
  const paths = summary.changes.map((change) => change.path);
  if (paths.length === 0) {
    const parts = summary.parents.length > 1 ? PART.message | PART.paths : ALL_PARTS;
    return { ...(inSubfolder ? { fields: {} } : messageTerms(summary, paths)), parts, lines: 0 };
  }
  const { fields, routine } = messageTerms(summary, paths);
  fields.paths = distinctTerms(wordsOf(searchedPaths(paths).join(" ")));
  return { parts: PART.message | PART.paths, fields, routine, files: paths.length };
}

/** Generated files count only where the commit changed nothing else. */
export function searchedPaths(paths: readonly string[]): readonly string[] {
  const written = paths.filter(isAuthoredPath);
  return written.length > 0 ? written : paths;
}

function messageTerms({ message }: Summary, paths: readonly string[]): CommitTerms {
  const { subject, body } = splitMessage(message);
  const fields = { subject: distinctTerms(wordsOf(subject)), body: distinctTerms(wordsOf(body)) };
  return { parts: PART.message, fields, routine: routineOf(subject, paths) };
}
