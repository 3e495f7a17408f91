/** What a commit message says about undoing another commit. It reads no repository, so a named id may be any id. */
import type { Commit } from "./commit.js";

const UNDOING =
  /^\W*(?:\w+(?:\([^)]*\))?: )?(?:(?:partial(?:ly)? )?revert|undo|roll ?back|back ?out)|\bthis reverts\b/im;
const REVERTED_ID = /(?<=\brevert(?:s|ed|ing)?(?:\scommit)?\s)[0-9a-f]{7,64}\b/gi;
const REVERTED_TITLE = /^revert(?: "|: \w+(?:\([^)]*\))?!?: )/i;

/** Whether the message presents its change as an undoing, even one that names no commit. */
export function isRevert(message: string): boolean {
  return UNDOING.test(message);
}

/** Whether `commit` says that it undoes `target`, by its id or by its subject. */
export function reverts(commit: Commit, target: Commit): boolean {
  if (commit.id === target.id) return false;
  return (
    commit.subject.startsWith(`Revert "${target.subject}"`) ||
    revertedIds(commit.message.text).some((id) => target.id.startsWith(id))
  );
}

/** The ids, perhaps abbreviated, that the message says it reverts. */
export function revertedIds(message: string): string[] {
  return message.match(REVERTED_ID) ?? [];
}

/** The subject that `git revert` quoted. */
export function revertedSubject({ subject }: Commit): string | undefined {
  return /^Revert "([^\0]{1,500})"/.exec(subject)?.[1];
}

/** Such a title repeats the undone commit's, so it gives the case for the opposite change. */
export function quotesRevertedTitle(text: string): boolean {
  return REVERTED_TITLE.test(text);
}
