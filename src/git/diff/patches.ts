/** What commits changed, file by file, as sources to quote from. Only files of the workspace. */
import { LRUCache } from "lru-cache";
import { Source } from "../../evidence/source.js";
import type { Commit } from "../commit.js";
import { type Mailmap, mailmapOf } from "../mailmap.js";
import { isOutsideWorkspace, type Repository } from "../repository.js";
import { shallowClone } from "../run.js";
import { ignoredIn } from "../worktree/ignore-rules.js";
import type { FileDiff } from "./parse.js";
import { streamDiffs } from "./stream.js";

/** The offsets of its hunks and lines are offsets in `source.text`. */
export type FilePatch = FileDiff & { source: Source };

const CACHED_CHARACTERS = 8 * 2 ** 20;
const caches = new WeakMap<Repository, { mailmap: Mailmap; cache: LRUCache<string, FilePatch[]> }>();

/** None for a merge. Throws `CouldNotLook` at a shallow clone's cut-off, and where an object is absent. */
export async function commitPatches(
  repository: Repository,
  commit: Commit,
  signal?: AbortSignal,
): Promise<FilePatch[]> {
  return (await patchesOfCommits(repository, [commit], signal)).get(commit.id) ?? [];
}

/** As `commitPatches`, by commit id, for the price of one git process. `withMerges` adds what a merge itself wrote. */
export async function patchesOfCommits(
  repository: Repository,
  commits: readonly Commit[],
  signal?: AbortSignal,
  { withMerges = false } = {},
): Promise<Map<string, FilePatch[]>> {
  const cache = cacheOf(repository);
  const found = new Map<string, FilePatch[]>();
  const unread = new Map<string, Commit>();
  for (const commit of commits) {
    const known = commit.parents.length > 1 && !withMerges ? [] : cache.get(commit.id);
    if (known) found.set(commit.id, known);
    else unread.set(commit.id, commit);
  }
  if (unread.size === 0) return found;
  await refuseCutOff(repository, [...unread.keys()]);
  for await (const { id, files } of streamDiffs(repository, [...unread.keys()], { contextLines: 3, signal })) {
    const patches = files.map((file) => withSource(file, unread.get(id) as Commit));
    cache.set(id, patches);
    found.set(id, patches);
  }
  return found;
}

/** As `patchesOfCommits`, without the files that git now ignores: a `.env` that was committed once is not for showing. */
export async function quotablePatches(
  repository: Repository,
  commits: readonly Commit[],
  signal?: AbortSignal,
): Promise<Map<string, FilePatch[]>> {
  const all = [...(await patchesOfCommits(repository, commits, signal, { withMerges: true }))];
  const gitPathOf = ({ path }: FilePatch) => repository.toGitPath(path);
  const gitPaths = all.flatMap(([, patches]) => patches.map(gitPathOf));
  const ignored = new Set(await ignoredIn(repository, gitPaths, signal));
  return new Map(all.map(([id, patches]) => [id, patches.filter((patch) => !ignored.has(gitPathOf(patch)))]));
}

/** One file's patch, by its name before or after the commit. Cheap even in a commit of thousands of files. */
export async function filePatch(
  repository: Repository,
  commit: Commit,
  path: string,
  signal?: AbortSignal,
): Promise<FilePatch | undefined> {
  if (isOutsideWorkspace(path)) return undefined;
  if (commit.parents.length < 2 && !cacheOf(repository).has(commit.id)) {
    await refuseCutOff(repository, [commit.id]);
    for await (const { files } of streamDiffs(repository, [commit.id], { contextLines: 3, paths: [path], signal })) {
      const file = files.find((each) => each.path === path);
      // Alone, half of a rename looks like a new or a deleted file.
      if (!file || file.status === "modified") return file && withSource(file, commit);
    }
  }
  const patches = (await patchesOfCommits(repository, [commit], signal, { withMerges: true })).get(commit.id) ?? [];
  return patches.find((each) => each.path === path) ?? patches.find((each) => each.oldPath === path);
}

function withSource(file: FileDiff, { message }: Commit): FilePatch {
  return { ...file, source: new Source({ ...message.address, kind: "diff", path: file.path }, file.text) };
}

/** Git shows a cut-off commit as if it had added every file. */
async function refuseCutOff(repository: Repository, ids: readonly string[]): Promise<void> {
  const cutOff = await repository.shallowCommits();
  if (ids.some((id) => cutOff.has(id))) throw shallowClone();
}

function cacheOf(repository: Repository): LRUCache<string, FilePatch[]> {
  const sizeCalculation = (files: FilePatch[]) => files.reduce((sum, file) => sum + file.text.length + 200, 200);
  // A patch names its author.
  const mailmap = mailmapOf(repository);
  if (caches.get(repository)?.mailmap !== mailmap)
    caches.set(repository, { mailmap, cache: new LRUCache({ maxSize: CACHED_CHARACTERS, sizeCalculation }) });
  return caches.get(repository)!.cache;
}
