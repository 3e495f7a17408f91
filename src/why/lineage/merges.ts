/** Which merges brought a commit in. */
import { LRUCache } from "lru-cache";
import type { Call } from "../../evidence/call.js";
import { parentsOfAncestors } from "../../git/ancestors.js";
import { type Commit, readCommit } from "../../git/commit.js";
import { oncePer } from "../../workspace/workspace.js";
import type { Lineage } from "./types.js";

const memoryOf = oncePer(() => new LRUCache<string, ReadonlyMap<string, string>>({ max: 2 }));

/** The merge of the commit's own branch first, then the merge of that one's. Empty for a commit on the main line. */
export async function mergesThatBrought(
  { repository, tip }: Pick<Lineage, "repository" | "tip">,
  commit: string,
  call: Call,
): Promise<Commit[]> {
  const key = [tip.id, ...(await repository.shallowCommits())].join();
  let mergeOf = memoryOf(repository).get(key);
  if (!mergeOf) {
    mergeOf = mergesByCommit(tip.id, await parentsOfAncestors(repository, { tip: tip.id }, call.signal));
    memoryOf(repository).set(key, mergeOf);
  }
  const merges: string[] = [];
  for (let merge = mergeOf.get(commit); merge; merge = mergeOf.get(merge)) merges.push(merge);
  return Promise.all(merges.map((id) => readCommit(repository, id)));
}

/** A commit belongs to the oldest merge that reaches it, so each line of first parents is claimed oldest first. */
function mergesByCommit(tip: string, parentsOf: ReadonlyMap<string, readonly string[]>): Map<string, string> {
  const mergeOf = new Map<string, string>();
  const claimed = new Set<string>();
  const branches: { head: string; merge?: string }[] = [{ head: tip }];
  for (let branch = branches.pop(); branch; branch = branches.pop()) {
    for (let id: string | undefined = branch.head; id && !claimed.has(id); id = parentsOf.get(id)?.[0]) {
      claimed.add(id);
      if (branch.merge) mergeOf.set(id, branch.merge);
      for (const head of parentsOf.get(id)?.slice(1) ?? []) branches.push({ head, merge: id });
    }
  }
  return mergeOf;
}
