/** Spares `check-ignore` for tracked files, which are never ignored: one listing serves until git's index changes. */
import { statSync } from "node:fs";
import { join } from "node:path";
import { ignoredAmong, trackedFiles } from "./ignored.js";
import type { Repository } from "../repository.js";

/** About 20,000 files. Listing more would cost more than it spares. */
const LARGEST_INDEX_BYTES = 2 * 2 ** 20;
const listings = new WeakMap<Repository, { stamp: string; paths: ReadonlySet<string> }>();

/** Those of `gitPaths` that git ignores. */
export async function ignoredIn(
  repository: Repository,
  gitPaths: readonly string[],
  signal?: AbortSignal,
): Promise<string[]> {
  if (gitPaths.length === 0) return [];
  const tracked = await trackedPaths(repository, signal);
  const untracked = gitPaths.filter((path) => !tracked?.has(path));
  return ignoredAmong(repository.git, untracked, signal);
}

async function trackedPaths(repository: Repository, signal?: AbortSignal): Promise<ReadonlySet<string> | undefined> {
  const index = statSync(join(repository.gitDir, "index"), { bigint: true, throwIfNoEntry: false });
  if (!index || index.size > LARGEST_INDEX_BYTES) return undefined;
  // Git replaces its index by renaming a new file.
  const stamp = [index.ino, index.size, index.mtimeNs, index.ctimeNs].join();
  const known = listings.get(repository);
  if (known?.stamp === stamp) return known.paths;
  const paths = new Set(await trackedFiles(repository.git, [], signal));
  listings.set(repository, { stamp, paths });
  return paths;
}
