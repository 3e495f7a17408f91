/** Looks further back for code that no parent has: its file was deleted for a while, or older history is grafted on. */
import type { Commit } from "../git/commit.js";
import type { VersionReader } from "./reader.js";
import { RENAMED } from "./elsewhere.js";
import { shareOfLines } from "./match/resemblance.js";
import type { Version } from "./code/version.js";

/** In commits along first parents. Asking git for the deletion instead would walk all history for every new file. */
const LONGEST_ABSENCE = 1000;
/** Each of the nearest ten commits is tried, then ever fewer: a file that lived long is found however long ago. */
const DISTANCES = [1];
while (DISTANCES.at(-1)! < LONGEST_ABSENCE) DISTANCES.push(Math.ceil(DISTANCES.at(-1)! * 1.1));

/** For a file that `parent` lacks: the last commit that had it, if it was much the same file then. */
export async function beforeDeletion(
  reader: VersionReader,
  file: Version,
  parent: string,
): Promise<{ commit: string; version: Version } | undefined> {
  const { objects } = reader.repository;
  const gitPath = reader.repository.toGitPath(file.path);
  const holds = async (distance: number) => (await objects.read(`${parent}~${distance}:${gitPath}`))?.type === "blob";
  const first = (await Promise.all(DISTANCES.map(holds))).indexOf(true);
  if (first < 0) return undefined;
  let [lacking, holding] = [DISTANCES[first - 1] ?? 0, DISTANCES[first]!];
  while (holding - lacking > 1) {
    const middle = (lacking + holding) >> 1;
    if (await holds(middle)) holding = middle;
    else lacking = middle;
  }
  const commit = (await objects.read(`${parent}~${holding}`))?.id;
  const version = commit ? await reader.fileAt(commit, file.path) : undefined;
  const isSameFile = version && ((version.id === file.id && !file.isEmpty) || shareOfLines(file, version) >= RENAMED);
  return commit && isSameFile ? { commit, version } : undefined;
}

/**
 * The parents that `git replace` adds to a commit. Git itself is told to ignore replacements, since one can also hide
 * history, and would make every cache that is keyed by a commit stale.
 */
export async function graftedParents(reader: VersionReader, commit: Commit): Promise<string[]> {
  const object = await reader.repository.objects.read(`refs/replace/${commit.id}`);
  if (object?.type !== "commit") return [];
  const replacement = await reader.commit(object.id);
  // With --graft it is a copy of the commit. Otherwise it is the last commit of the older history.
  const isCopy = replacement.message.text === commit.message.text;
  return isCopy ? replacement.parents.filter((id) => !commit.parents.includes(id)) : [replacement.id];
}
