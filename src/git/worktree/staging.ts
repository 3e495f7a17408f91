/**
 * What is staged, and which working files may have changed. Git's own `diff` and `status` pass working files through
 * the repository's clean filters, so here git reads only the index, and the comparison with the disk is ours.
 */
import { lstatSync, realpathSync, type Stats, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { BlobChange } from "../diff/changes.js";
import type { Repository } from "../repository.js";
import { DIFF_FLAGS, type Environment } from "../run.js";

/** Against a commit. In a hook, `git commit -a` and `git commit FILE` name a temporary index, which is then the one read. */
export async function stagedChanges(
  repository: Repository,
  commit: string,
  env: Environment,
  signal: AbortSignal,
): Promise<BlobChange[]> {
  const shape = ["--cached", "--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules"];
  const options = { signal, indexFile: hookIndex(repository, env) };
  const output = await repository.git.text(["diff-index", ...DIFF_FLAGS, ...shape, commit, "--"], options);
  return parseRawDiff(output).map((change) => ({ ...change, path: repository.fromGitPath(change.path) }));
}

/** The commit at which the index holds each submodule. */
export async function stagedSubmodules(
  repository: Repository,
  env: Environment,
  signal: AbortSignal,
): Promise<Map<string, string>> {
  const options = { signal, indexFile: hookIndex(repository, env) };
  const output = await repository.git.text(["ls-files", "-z", "--stage"], options);
  const entries = [...output.matchAll(/(?<=^|\0)160000 ([0-9a-f]+) 0\t([^\0]+)/g)];
  return new Map(entries.map(([, id = "", path = ""]) => [repository.fromGitPath(path), id]));
}

/** The variable may be left over from another repository's hook, so it counts only inside this one's git folder. */
function hookIndex({ topLevel, gitDir }: Repository, env: Environment): string | undefined {
  try {
    const file = env.GIT_INDEX_FILE && realpathSync.native(resolve(topLevel, env.GIT_INDEX_FILE));
    return file && dirname(file) === gitDir ? file : undefined;
  } catch {
    return undefined;
  }
}

/** Regular files only, and none that is in conflict. */
export function parseRawDiff(output: string): BlobChange[] {
  const records = output.matchAll(/:(\d{6}) (\d{6}) ([0-9a-f]{40,64}) ([0-9a-f]{40,64}) ([A-Z])\0([^\0]+)\0/gy);
  return [...records].flatMap(([, oldMode = "", newMode = "", oldId, newId, status, path = ""]) => {
    const before = oldMode.startsWith("100") ? oldId : undefined;
    const after = newMode.startsWith("100") ? newId : undefined;
    return status === "U" || before === after ? [] : { path, before, after };
  });
}

/** Untracked files, and tracked ones whose size or times are not those in the index. Some may be unchanged. */
export async function touchedPaths(repository: Repository, signal: AbortSignal): Promise<string[]> {
  const scope = ["--", repository.gitPathInWorkspace];
  const [tracked, untracked] = await Promise.all([
    repository.git.text(["ls-files", "-z", "-t", "--debug", ...scope], { signal }),
    repository.git.text(["ls-files", "-z", "--others", "--exclude-standard", ...scope], {
      signal,
      readsIgnoreFiles: true,
    }),
  ]);
  const indexedAt = statSync(join(repository.gitDir, "index"), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const touched = parseIndex(tracked).filter(({ path, isSparse, stamp }) => {
    const stats = statsOf(join(repository.topLevel, path));
    if (!stats) return !isSparse;
    // Git for Windows keeps the time of creation in that field.
    const ctimeMs = process.platform === "win32" ? stats.birthtimeMs : stats.ctimeMs;
    const now = `${secondsOf(ctimeMs)} ${secondsOf(stats.mtimeMs)} ${stats.size}`;
    // A file edited in the second in which it was indexed can keep its stamp.
    return now !== stamp || secondsOf(stats.mtimeMs) >= secondsOf(indexedAt) || stats.ctimeMs >= indexedAt;
  });
  return [...touched.map(({ path }) => path), ...untracked.split("\0").filter(Boolean)].map((path) =>
    repository.fromGitPath(path),
  );
}

/** Git does not promise the layout of `--debug`. An entry that is not understood has no stamp, and so is read. */
export function parseIndex(output: string): { path: string; isSparse: boolean; stamp?: string }[] {
  return [...output.matchAll(/([A-Za-z]) ([^\0]+)\0((?: {2}[^\n\0]*\n)*)/gy)].map(
    ([, tag, path = "", details = ""]) => {
      const fields = /ctime: (\d+):\d+\n {2}mtime: (\d+):[^]*size: (\d+)/.exec(details);
      return { path, isSparse: tag === "S", stamp: fields?.slice(1).join(" ") };
    },
  );
}

function statsOf(file: string): Stats | undefined {
  try {
    return lstatSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

function secondsOf(milliseconds: number): number {
  return Math.floor(milliseconds / 1000);
}
