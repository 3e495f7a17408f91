/** The commit whose id a question gives, if the history asked about holds it. */
import type { Call } from "../../evidence/call.js";
import { isAncestor } from "../../git/ancestors.js";
import { type Commit, readCommit } from "../../git/commit.js";
import { commitPatches } from "../../git/diff/patches.js";
import type { History } from "../../history/history.js";
import { isSubfolder } from "../../git/repository.js";

export async function commitNamedIn(
  question: string,
  { repository, tip }: History,
  call: Call,
): Promise<Commit | undefined> {
  for (const id of question.match(/\b[0-9a-f]{7,64}\b/g) ?? []) {
    const object = await repository.objects.read(id);
    if (object?.type !== "commit" || !(await isAncestor(repository, object.id, tip.id, call.signal))) continue;
    const commit = await readCommit(repository, object.id);
    if (!isSubfolder(repository) || (await commitPatches(repository, commit, call.signal)).length > 0) return commit;
  }
  return undefined;
}
