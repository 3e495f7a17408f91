/** A merge, rebase or cherry-pick that has stopped, and whose incoming lines are in the working tree but not in HEAD. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Commit, readCommit } from "../commit.js";
import type { Repository } from "../repository.js";

type Incoming = { operation: "merge" | "cherry-pick" | "rebase"; commit: Commit };

const REFS = { merge: "MERGE_HEAD", "cherry-pick": "CHERRY_PICK_HEAD", rebase: "REBASE_HEAD" } as const;

/** The commit that is being brought in, if one is. */
export async function incomingCommit(repository: Repository): Promise<Incoming | undefined> {
  const exists = (name: string) => existsSync(join(repository.gitDir, name));
  for (const operation of ["merge", "cherry-pick", "rebase"] as const) {
    // Git can leave REBASE_HEAD behind when the rebase is over.
    const isStale = operation === "rebase" && !exists("rebase-merge") && !exists("rebase-apply");
    const object = exists(REFS[operation]) && !isStale ? await repository.objects.read(REFS[operation]) : undefined;
    if (object?.type === "commit") return { operation, commit: await readCommit(repository, object.id) };
  }
  return undefined;
}
