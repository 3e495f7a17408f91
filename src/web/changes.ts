/** The uncommitted changes, as `check` sees them. */
import type { Call } from "../evidence/call.js";
import { ignoredIn } from "../git/worktree/ignore-rules.js";
import { VersionReader } from "../lineage/reader.js";
import { workingChanges } from "../why/check/change.js";
import { hasPrivateName } from "../workspace/private-folders.js";
import { inEachRepository } from "../workspace/repositories.js";
import type { Workspace } from "../workspace/workspace.js";
import { diffOf, statusOf } from "./diff.js";
import type { WorkingChanges } from "./protocol.js";

const SHOWN_FILES = 300;

export async function changesOf(workspace: Workspace, call: Call): Promise<WorkingChanges> {
  const found = await call.attempt(() =>
    inEachRepository(workspace, {}, call, (folder) => changedIn(workspace, folder, call)),
  );
  const changed = found?.flat() ?? [];
  const files: WorkingChanges["files"] = [];
  for (const { reader, file } of changed.slice(0, SHOWN_FILES)) {
    const read = async (id?: string) => (id ? reader.blob(id, file.path) : undefined);
    const diff = diffOf(await read(file.before), await read(file.after), workspace.redact);
    files.push({ path: file.path, status: statusOf(file), diff });
  }
  return { files, total: changed.length, gaps: call.gaps };
}

async function changedIn(workspace: Workspace, folder: string | undefined, call: Call) {
  const repository = await workspace.repository(folder);
  const reader = await VersionReader.open(repository, call);
  const head = await repository.head();
  const changed = head ? await workingChanges(workspace.root, reader, head) : [];
  // A `.env` that has just been taken out of git is still among the changes.
  const gitPaths = changed.map(({ path }) => repository.toGitPath(path));
  const ignored = new Set(await ignoredIn(repository, gitPaths, call.signal));
  return changed
    .filter(({ path }) => !ignored.has(repository.toGitPath(path)) && !hasPrivateName(path))
    .map((file) => ({ reader, file }));
}
