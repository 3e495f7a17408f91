/** Many commits' messages and changed paths, as fast as git can print them. For indexing: never a source to quote. */
import { isOutsideWorkspace, type Repository } from "../repository.js";
import { DIFF_FLAGS, LOG_FLAGS } from "../run.js";
import { logInput } from "./input.js";

export type PathChange = { path: string; isNew: boolean; renamedFrom?: string };
export type Summary = {
  id: string;
  parents: string[];
  message: string;
  /** Inside the workspace. None for a merge, except from `streamTouching`. */
  changes: PathChange[];
};

/** `paths` needs no blobs, and `messages` no trees either, so each works in one more kind of partial clone. */
const DETAIL_FLAGS = {
  messages: [],
  paths: ["--name-status", "--no-renames"],
  renames: ["--name-status", "-M", "-l1000"],
} as const;

/** These commits, in this order. */
export function streamSummaries(
  repository: Repository,
  ids: readonly string[],
  detail: keyof typeof DETAIL_FLAGS,
  signal?: AbortSignal,
): AsyncGenerator<Summary> {
  return streamLog(repository, ["--no-walk=unsorted", ...DETAIL_FLAGS[detail]], ids, [], signal);
}

/**
 * Every commit that changed one of these files or folders, on any branch that leads to the tips; `^ID` is a commit
 * to stop at. A merge comes with the files that differ from all its parents.
 */
export function streamTouching(
  repository: Repository,
  tips: readonly string[],
  paths: readonly string[],
  signal?: AbortSignal,
): AsyncGenerator<Summary> {
  return streamLog(repository, ["--full-history", "-c", ...DETAIL_FLAGS.paths], tips, paths, signal);
}

/** The files that were renamed from one commit to another, also where another file took the old name. */
export async function renamesBetween(
  repository: Repository,
  from: string,
  to: string,
  signal?: AbortSignal,
): Promise<PathChange[]> {
  const shape = ["-r", "-z", "--name-status", "-C", "-l1000", "--diff-filter=RC"];
  const args = ["diff-tree", ...shape, ...DIFF_FLAGS, from, to, "--"];
  const records = (await repository.git.text(args, { signal })).matchAll(/[RC]\d*\0([^\0]+)\0([^\0]+)\0/gy);
  return [...records].map(([, old = "", path = ""]) => ({
    path: repository.fromGitPath(path),
    isNew: false,
    renamedFrom: repository.fromGitPath(old),
  }));
}

async function* streamLog(
  repository: Repository,
  flags: readonly string[],
  revisions: readonly string[],
  paths: readonly string[],
  signal: AbortSignal | undefined,
): AsyncGenerator<Summary> {
  if (revisions.length === 0) return;
  const { inputArgs, input } = logInput(repository, revisions, paths);
  const args = ["log", ...flags, "-z", "--format=%H %P%x00%B", ...LOG_FLAGS, ...DIFF_FLAGS, ...inputArgs];
  let fields: string[] = [];
  let summary: Summary | undefined;
  for await (const arrived of repository.git.records(args, "\0", { input, signal, isBulk: true })) {
    for (const field of arrived) {
      if (fields.length === 0 && field.trim() === "") continue;
      // A record is the ids and a message, a status and a path, or a rename's status and two paths.
      fields.push(fields.length === 0 ? field.trim() : field);
      const [head = "", first = "", second] = fields;
      if (fields.length < (head.startsWith("R") ? 3 : 2)) continue;
      fields = [];
      if (head.length >= 40) {
        if (summary) yield summary;
        const [id = "", ...parents] = head.split(" ");
        summary = { id, parents, message: first, changes: [] };
      } else {
        const path = repository.fromGitPath(second ?? first);
        const renamedFrom = second === undefined ? undefined : repository.fromGitPath(first);
        if (!isOutsideWorkspace(path)) summary?.changes.push({ path, isNew: /^A+$/.test(head), renamedFrom });
      }
    }
  }
  if (summary) yield summary;
}
