/** What a repository ignores. */
import { statSync } from "node:fs";
import { join } from "node:path";
import { ignoredAmong, matchedByRules, trackedFiles } from "./ignored.js";
import type { Repository } from "../repository.js";

/** About 20,000 files. Listing more would cost more than it spares. */
const LARGEST_INDEX_BYTES = 2 * 2 ** 20;
const listings = new WeakMap<Repository, { stamp: string; paths: ReadonlySet<string> }>();

/** Those of `gitPaths` that git ignores. A tracked file never is, and one listing of those serves until git's index changes. */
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

/** Those of `paths` that the ignore rules match, whether or not they are tracked. */
export async function matchIgnoreRules(
  repository: Repository,
  paths: readonly string[],
  signal: AbortSignal,
): Promise<Set<string>> {
  const gitPaths = paths.map((path) => repository.toGitPath(path));
  const matched = await matchedByRules(repository.git, gitPaths, signal);
  return new Set(matched.map((gitPath) => repository.fromGitPath(gitPath)));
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
