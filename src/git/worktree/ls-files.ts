/** `git ls-files`: what is tracked, and what is untracked and not ignored. */
import type { Repository } from "../repository.js";

type ShownPath = {
  /** A submodule or a nested repository is one path, with nothing below it. */
  path: string;
  /** A sparse checkout marks the files that it leaves off the disk. */
  mayBeAbsent: boolean;
};

/** The paths under `folder`, a batch at a time. One in conflict comes more than once. */
export async function* shownPaths(
  repository: Repository,
  folder: string,
  signal: AbortSignal,
): AsyncGenerator<ShownPath[]> {
  const scope = repository.toGitPath(folder);
  const args = ["ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard", "--", scope];
  // Every path starts with the scope, so converting it once spares a path computation for each file.
  const from = "H ".length + (scope === "." ? 0 : scope.length + 1);
  const prefix = folder === "." ? "" : `${folder}/`;
  for await (const records of repository.git.records(args, "\0", { signal, readsIgnoreFiles: true })) {
    yield records
      .filter((record) => record.length > from)
      .map((record) => ({
        path: prefix + record.slice(from, record.endsWith("/") ? -1 : undefined),
        mayBeAbsent: record.startsWith("S"),
      }));
  }
}
