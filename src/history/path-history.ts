/** The commits that changed a file or a folder, under its present name and its earlier ones. */
import { LRUCache } from "lru-cache";
import type { Call } from "../evidence/call.js";
import { isOutsideWorkspace, type Repository } from "../git/repository.js";
import {
  type PathChange,
  renamesBetween,
  type Summary,
  streamSummaries,
  streamTouching,
} from "../git/log/summaries.js";
import { oncePer } from "../workspace/workspace.js";
import { reachKey, type Tip } from "./reach.js";

export type PathHistory = {
  /** Without merges. */
  ids: string[];
  /** Those after which it differs from all their parents, so that they may have written something themselves. */
  merges: string[];
  /** For each of `ids`, how many of its files that commit changed, and how many of those are new names. */
  touches: ReadonlyMap<string, { files: number; added: number }>;
  /** The path itself, and the files that it came from. */
  names: string[];
};

/** Names to look for among a commit's ancestors, each with the commit that moved the file away from it, if one did. */
type NamesAtTip = { tip: string; names: Map<string, string | undefined> };
type Touch = Omit<Summary, "message">;

const cacheOf = oncePer<Repository, LRUCache<string, PathHistory>>(
  () => new LRUCache({ maxSize: 300_000, sizeCalculation: ({ ids }) => ids.length + 100 }),
);

/**
 * Unlike `git log --follow`, it follows a folder's files too, finds what a branch did under an old name while the file
 * was renamed elsewhere, and leaves out a later file of that name. `committedAs` are its names at the tip, if others.
 */
export async function pathHistory(
  repository: Repository,
  tip: Tip,
  path: string,
  call: Call,
  committedAs: readonly string[] = [],
): Promise<PathHistory> {
  const names = [path, ...committedAs];
  const key = JSON.stringify([reachKey(tip), names]);
  const known = cacheOf(repository).get(key);
  if (known) return known;
  const touches = new Map<string, { files: number; added: number }>();
  const merges = new Set<string>();
  const searches: NamesAtTip[] = [{ tip: tip.id, names: new Map(names.map((name) => [name, undefined])) }];
  let isWhole = true;
  for (const search of searches) {
    const found = await touchesOn(repository, search, tip, call);
    for (const { id, parents, changes } of found) {
      const { files, added } = touches.get(id) ?? { files: 0, added: 0 };
      if (parents.length > 1) merges.add(id);
      else touches.set(id, { files: files + changes.length, added: added + changes.filter(isNew).length });
    }
    const earlier = await call.attempt(() => earlierNames(repository, search, found, names, call));
    isWhole &&= earlier !== undefined;
    for (const each of earlier ?? []) {
      searches.push(each);
      for (const name of each.names.keys()) names.push(name);
    }
  }
  const history = { ids: [...touches.keys()], merges: [...merges], touches, names: [...new Set(names)] };
  if (isWhole) cacheOf(repository).set(key, history);
  return history;
}

/** A test for being one of these files, or inside one of these folders. */
export function isAmong(names: readonly string[]): (path: string) => boolean {
  const all = new Set(names);
  return (path) => {
    for (let end = path.length; end > 0; end = path.lastIndexOf("/", end - 1))
      if (all.has(path.slice(0, end))) return true;
    return all.has(".");
  };
}

const isNew = (change: PathChange) => change.isNew;

/** Newest first. */
async function touchesOn(
  repository: Repository,
  search: NamesAtTip,
  { base, cutOff }: Tip,
  call: Call,
): Promise<Touch[]> {
  const all: Touch[] = [];
  const tips = base ? [search.tip, `^${base}`] : [search.tip];
  const log = streamTouching(repository, tips, [...search.names.keys()], call.signal);
  for await (const { id, parents, changes } of log) if (!cutOff.has(id)) all.push({ id, parents, changes });
  // Once a file has moved away, one that is added under its old name is another file.
  const [left, reused] = [new Set<string>(), new Set<string>()];
  for (const touch of all.toReversed()) {
    touch.changes = touch.changes.filter(({ path, isNew }) => {
      if (isNew && left.has(path)) reused.add(path);
      if (search.names.get(path) === touch.id) left.add(path);
      return !reused.has(path);
    });
  }
  return all.filter(({ changes }) => changes.length > 0);
}

/** A merge that moves files, as a subtree's does, is followed into that parent alone: the others may use the same names. */
async function earlierNames(
  repository: Repository,
  search: NamesAtTip,
  touches: readonly Touch[],
  followed: readonly string[],
  call: Call,
): Promise<NamesAtTip[]> {
  const [isWanted, isFollowed] = [isAmong([...search.names.keys()]), isAmong(followed)];
  const originsIn = (changes: readonly PathChange[]) =>
    changes.flatMap(({ path, renamedFrom: from }) => (from && isWanted(path) && !isOutsideWorkspace(from) ? from : []));
  const creators = touches.filter(({ parents, changes }) => parents.length > 0 && changes.some(isNew));
  const renamed: NamesAtTip = { tip: search.tip, names: new Map() };
  const plain = creators.filter(({ parents }) => parents.length === 1).map(({ id }) => id);
  for await (const { id, changes } of streamSummaries(repository, plain, "renames", call.signal))
    for (const name of originsIn(changes))
      if (!isFollowed(name) && !renamed.names.has(name)) renamed.names.set(name, id);
  const searches = [renamed];
  for (const { id, parents } of creators.filter((each) => each.parents.length > 1)) {
    for (const parent of parents) {
      const origins = originsIn(await renamesBetween(repository, parent, id, call.signal));
      searches.push({
        tip: parent,
        names: new Map(origins.flatMap((name) => (isFollowed(name) ? [] : [[name, undefined]]))),
      });
    }
  }
  return searches.filter(({ names }) => names.size > 0);
}
