/** The commit whose id a question gives, if the history asked about holds it. */
import type { Call } from "../../evidence/call.js";
import { ancestorNamed } from "../../git/ancestors.js";
import type { Commit } from "../../git/commit.js";
import { commitPatches } from "../../git/diff/patches.js";
import type { History } from "../../history/history.js";
import { isSubfolder } from "../../git/repository.js";

export async function commitNamedIn(
  question: string,
  { repository, tip }: History,
  call: Call,
): Promise<Commit | undefined> {
  for (const id of question.match(/\b[0-9a-f]{7,64}\b/g) ?? []) {
    const commit = await ancestorNamed(repository, id, tip.id, call.signal);
    if (!commit) continue;
    if (!isSubfolder(repository) || (await commitPatches(repository, commit, call.signal)).length > 0) return commit;
  }
  return undefined;
}
