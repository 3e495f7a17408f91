/** A commit's subject or title, as a quote. */
import type { Quote, Source } from "../../evidence/source.js";
import type { Commit } from "../../git/commit.js";
import { clipped } from "../passages/cut.js";

const MERGE_SUBJECT = /^Merge(?:d in | pull request #| (?:remote-tracking )?branch | tag | commit | \S+ into )/;

/** Undefined for an empty message. */
export function subjectOf({ message }: Commit): Quote | undefined {
  return lineOf(message, 0);
}

/** Undefined for a merge that only names its branches. */
export function titleOf(commit: Commit): Quote | undefined {
  if (commit.parents.length < 2 || !MERGE_SUBJECT.test(commit.subject)) return subjectOf(commit);
  const second = lineOf(commit.message, subjectOf(commit)?.end ?? 0);
  return second && !/^(?:#|\* |Conflicts:|See merge request|[\w-]+-by:)/i.test(second.text) ? second : undefined;
}

/** The first line with text from `offset` on. */
export function lineOf(source: Source, offset: number): Quote | undefined {
  const line = /\S(?:.*\S)?/.exec(source.text.slice(offset));
  if (!line) return undefined;
  const { start, end } = clipped(
    { start: offset + line.index, end: offset + line.index + line[0].length },
    source.text,
  );
  return source.quote(start, end);
}
