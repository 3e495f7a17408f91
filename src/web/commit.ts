/** One commit: its message and files at once, and each file's diff when the page comes to it. */
import type { Call } from "../evidence/call.js";
import { webLinksOf } from "../forge/links.js";
import type { Commit } from "../git/commit.js";
import { commitPatches } from "../git/diff/patches.js";
import { isOutsideWorkspace } from "../git/repository.js";
import { shallowClone } from "../git/run.js";
import { VersionReader } from "../lineage/reader.js";
import { normalisePath, refuseIgnored } from "../workspace/paths.js";
import type { Workspace } from "../workspace/workspace.js";
import { diffOf, statusOf } from "./diff.js";
import type { Api, ChangedPath, CommitView, DiffView } from "./protocol.js";

export async function commitView(workspace: Workspace, input: Api["commit"]["input"], call: Call): Promise<CommitView> {
  const path = normalisePath(workspace, input.path ?? ".");
  const { reader, commit } = await open(workspace, input.commit, path, call);
  const { id, author, date, parents, message } = commit;
  const files = (await call.attempt(() => filesOf(reader, commit))) ?? [];
  const url = (await webLinksOf(workspace, path))?.commit(id);
  return { id, author, date, parents, message: message.text, url, files, gaps: call.gaps };
}

/** Against the first parent, which for a merge is all that it brought in. */
export async function commitDiff(workspace: Workspace, input: Api["diff"]["input"], call: Call): Promise<DiffView> {
  const path = normalisePath(workspace, input.path);
  const oldPath = normalisePath(workspace, input.oldPath ?? path);
  for (const each of new Set([path, oldPath])) await refuseIgnored(workspace, each, call);
  const { reader, commit } = await open(workspace, input.commit, path, call);
  const [parent] = commit.parents;
  if (reader.cutOffs.has(commit.id)) throw shallowClone();
  const before = parent ? await reader.fileAt(parent, oldPath) : undefined;
  return diffOf(before, await reader.fileAt(commit.id, path), workspace.redact);
}

async function open(workspace: Workspace, ref: string, path: string, call: Call) {
  const reader = await VersionReader.open(await workspace.repository(path), call);
  return { reader, commit: await reader.commit(await reader.repository.resolve(ref)) };
}

async function filesOf(reader: VersionReader, commit: Commit): Promise<ChangedPath[]> {
  if (commit.parents.length > 1) {
    const changes = await reader.changes(commit.parents[0], commit);
    return changes
      .filter(({ path }) => !isOutsideWorkspace(path))
      .map((each) => ({ path: each.path, status: statusOf(each) }));
  }
  const patches = await commitPatches(reader.repository, commit, reader.call.signal);
  return patches.map(({ path, oldPath, status }) => ({ path, status, ...(oldPath !== path && { oldPath }) }));
}
