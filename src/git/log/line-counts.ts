/** `git log --numstat`: how many lines commits added and removed in each file. */
import type { Repository } from "../repository.js";
import { DIFF_FLAGS, LOG_FLAGS } from "../run.js";
import { logInput } from "./input.js";

/** A binary file has no lines. */
export type LineCount = { path: string; renamedFrom?: string; added: number; removed: number };

const RECORD = /\n?(?:([0-9a-f]{40,64})|([\d-]+)\t([\d-]+)\t(?:\0([^\0]+)\0)?([^\0]+))\0/gy;

/** By commit id, for these files and folders. None for a merge. */
export async function lineCounts(
  repository: Repository,
  ids: readonly string[],
  paths: readonly string[],
  signal?: AbortSignal,
): Promise<Map<string, LineCount[]>> {
  const counts = new Map<string, LineCount[]>();
  if (ids.length === 0) return counts;
  const shape = ["--no-walk=unsorted", "--numstat", "-z", "-M", "-l1000", "--format=%H"];
  const { inputArgs, input } = logInput(repository, ids, paths);
  const args = ["log", ...shape, ...LOG_FLAGS, ...DIFF_FLAGS, ...inputArgs];
  const output = await repository.git.text(args, { input, signal, isBulk: true });
  let files: LineCount[] = [];
  for (const [, id, added, removed, from, path = ""] of output.matchAll(RECORD)) {
    if (id) counts.set(id, (files = []));
    else
      files.push({
        path: repository.fromGitPath(path),
        renamedFrom: from && repository.fromGitPath(from),
        added: Number(added) || 0,
        removed: Number(removed) || 0,
      });
  }
  return counts;
}
