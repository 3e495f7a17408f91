/** The committed names of a file or a folder that was moved on disk, with `git mv` or without. */
import { existsSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import type { Call } from "../evidence/call.js";
import { readCommit } from "../git/commit.js";
import { shownPaths } from "../git/worktree/ls-files.js";
import type { Repository } from "../git/repository.js";
import { committedSource, entryAt, listCommittedFiles } from "../git/tree.js";
import { workingSource } from "../workspace/disk.js";
import type { Workspace } from "../workspace/workspace.js";

/** As for git's renames. */
const LEAST_LIKENESS = 0.5;
const MOST_COMPARED = 200;

/** None unless `path` is on disk and not in the commit. */
export async function movedFrom(
  { root }: Workspace,
  repository: Repository,
  head: string,
  path: string,
  call: Call,
): Promise<string[]> {
  const commit = await readCommit(repository, head);
  if (!existsSync(join(root, path)) || (await entryAt(repository, commit, path))) return [];
  const committed = await listCommittedFiles(repository, head, call.signal);
  const gone = committed.filter((each) => !existsSync(join(root, each)));
  if (gone.length === 0) return [];
  const isFolder = statSync(join(root, path)).isDirectory();
  const files = isFolder ? [] : [path];
  if (isFolder)
    for await (const batch of shownPaths(repository, path, call.signal)) files.push(...batch.map((each) => each.path));

  const byName = new Map<string, string[]>();
  for (const each of gone) byName.set(posix.basename(each), [...(byName.get(posix.basename(each)) ?? []), each]);
  const origins = new Set<string>();
  for (const file of files) {
    // The files of a moved folder keep their names.
    const candidates = new Set([...(byName.get(posix.basename(file)) ?? []), ...(isFolder ? [] : gone)]);
    const lines = linesOf(workingSource(root, file, "doc")?.text);
    let best = { path: "", likeness: 0 };
    for (const candidate of [...candidates].slice(0, MOST_COMPARED)) {
      const old = linesOf((await committedSource(repository, commit, candidate, "doc"))?.text);
      const likeness = [...old].filter((line) => lines.has(line)).length / Math.max(old.size, lines.size, 1);
      if (likeness > best.likeness) best = { path: candidate, likeness };
    }
    if (best.likeness >= LEAST_LIKENESS) origins.add(best.path);
    else if (candidates.size > MOST_COMPARED) {
      const detail = `${path} is not committed, and was compared with ${MOST_COMPARED} of the ${gone.length} deleted files`;
      call.addGap("skippedFile", `${detail}; if it was moved, ask about its former name`);
    }
    call.signal.throwIfAborted();
  }
  return [...origins];
}

function linesOf(text = ""): Set<string> {
  return new Set(text.match(/\S.*/g));
}
