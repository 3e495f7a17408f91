/** `git ls-files`: what is tracked, and what is untracked and not ignored. */
import type { Repository } from "../repository.js";

export type ShownPath = {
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
  let rest = Buffer.alloc(0);
  for await (const chunk of repository.git.stream(args, { signal, readsIgnoreFiles: true })) {
    const bytes = Buffer.concat([rest, chunk]);
    const end = bytes.lastIndexOf(0) + 1;
    rest = bytes.subarray(end);
    const records = bytes.toString("utf8", 0, end).split("\0");
    yield records
      .filter((record) => record.length > from)
      .map((record) => ({
        path: prefix + record.slice(from, record.endsWith("/") ? -1 : undefined),
        mayBeAbsent: record.startsWith("S"),
      }));
  }
}
