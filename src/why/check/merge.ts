/** A merge has two sides, and resolving a conflict can drop a fix of either. */
import { mergeBase } from "../../git/ancestors.js";
import type { BlobChange } from "../../git/diff/changes.js";
import type { Commit } from "../../git/commit.js";
import { incomingCommit } from "../../git/worktree/in-progress.js";
import { isOutsideWorkspace } from "../../git/repository.js";
import type { VersionReader } from "../../lineage/reader.js";
import type { CheckedChange } from "./change.js";

type OtherSide = {
  /** The commit that is brought in. */
  base: Commit;
  /** Of the files that its side changed, those in which the result differs from it. */
  files: BlobChange[];
  /** The history that both sides have. */
  except: string[];
  /** The change's files, but for those that it takes from the other side as they are. */
  ownFiles: BlobChange[];
};

/** For a merge, rebase or cherry-pick that has stopped, and for a merge commit that is checked against its first parent. */
export async function otherSideOf(
  reader: VersionReader,
  { base, end, files, paths }: CheckedChange,
): Promise<OtherSide | undefined> {
  const { repository, call } = reader;
  const second = typeof end !== "string" && end.parents[0] === base.id ? end.parents[1] : undefined;
  const incoming =
    typeof end === "string"
      ? await incomingCommit(repository)
      : second && { operation: "merge", commit: await reader.commit(second) };
  if (!incoming) return undefined;
  const { operation, commit } = incoming;
  const fork = operation === "merge" ? await mergeBase(repository, base.id, commit.id, call.signal) : commit.parents[0];
  const results = new Map(files.map(({ path, after }) => [path, after]));
  const differing: BlobChange[] = [];
  const taken = new Set<string>();
  for (const { path, after: theirs } of await reader.changes(fork, commit)) {
    if (isOutsideWorkspace(path) || paths?.includes(path) === false) continue;
    const result = results.has(path) ? results.get(path) : (await reader.fileAt(base.id, path))?.id;
    const textOf = async (id: string | undefined) => id && (await reader.blob(id, path)).text;
    // A working file's id is not git's.
    const isTaken = result === theirs || (end === "disk" && (await textOf(result)) === (await textOf(theirs)));
    if (!isTaken) differing.push({ path, before: theirs, after: result });
    else if (fork && (await reader.fileAt(fork, path))?.id === (await reader.fileAt(base.id, path))?.id)
      taken.add(path);
  }
  return {
    base: commit,
    files: differing,
    except: fork ? [fork] : [],
    ownFiles: files.filter(({ path }) => !taken.has(path)),
  };
}
