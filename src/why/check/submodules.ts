/** Moving a submodule to another commit is a change in its own history, and can undo a fix there. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { compareText } from "../../evidence/signals.js";
import { isOutsideWorkspace } from "../../git/repository.js";
import { stagedSubmodules } from "../../git/worktree/staging.js";
import { entryAt } from "../../git/tree.js";
import { isBehindLink } from "../../workspace/disk.js";
import type { Workspace } from "../../workspace/workspace.js";
import type { VersionReader } from "../../lineage/reader.js";
import type { CheckedChange } from "./change.js";

type SubmoduleMove = { path: string; range: string };

/** The submodules that the change moves. One that it takes out, or that lacks either commit here, is a gap. */
export async function movedSubmodules(
  workspace: Workspace,
  reader: VersionReader,
  change: CheckedChange,
): Promise<SubmoduleMove[]> {
  const { repository, call } = reader;
  const { base, end } = change;
  const listing = await reader.fileAt(base.id, repository.fromGitPath(".gitmodules"));
  const paths = [...(listing?.text ?? "").matchAll(/^[ \t]*path[ \t]*=[ \t]*"?(.*?)"?[ \t]*$/gm)]
    .map(([, path = ""]) => repository.fromGitPath(path))
    .filter((path) => !isOutsideWorkspace(path));
  if (paths.length === 0) return [];
  const env = end === "index" ? workspace.settings.env : {};
  const staged = typeof end === "string" ? await stagedSubmodules(repository, env, call.signal) : undefined;
  const moves: SubmoduleMove[] = [];
  for (const path of paths.sort(compareText)) {
    const before = await entryAt(repository, base, path);
    if (before?.type !== "submodule") continue;
    const isCheckedOut =
      !isBehindLink(workspace.root, `${path}/.git`) && existsSync(join(workspace.root, path, ".git"));
    const inner = isCheckedOut ? await workspace.repositoryIfAny(path) : undefined;
    const recorded = typeof end === "string" ? staged?.get(path) : (await entryAt(repository, end, path))?.id;
    const after = recorded && end === "disk" && inner ? await inner.head() : recorded;
    if (after === before.id) continue;
    if (after && (await inner?.objects.read(after)) && (await inner?.objects.read(before.id)))
      moves.push({ path, range: `${before.id}..${after}` });
    else {
      const remedy = after ? "; check it out, with both of its commits" : "";
      call.addGap("skippedFile", `the submodule ${path} changed and was not checked${remedy}`);
    }
  }
  return moves;
}
