/** Where a navigation step may look: one repository, and only what one commit can reach. */
import type { Call } from "../../evidence/call.js";
import { WhereforeError } from "../../evidence/errors.js";
import { shortId } from "../../evidence/hash.js";
import { isAncestor } from "../../git/ancestors.js";
import { type Commit, readCommit } from "../../git/commit.js";
import type { Repository } from "../../git/repository.js";
import { repositoriesFrom } from "../../workspace/repositories.js";
import type { Workspace } from "../../workspace/workspace.js";

export type StepScope = {
  workspace: Workspace;
  call: Call;
  /** Names the repository, which may be a submodule, for a step that is given no path. */
  path?: string;
  /** With none, the working tree and what HEAD reaches. */
  ref?: string;
};

/** Throws `WhereforeError` for a commit that the scope cannot reach, such as one on another branch. */
export async function commitIn(
  scope: StepScope,
  name: string,
  path = scope.path,
): Promise<{ repository: Repository; commit: Commit }> {
  const repository = (await repositoryWith(scope, name, path)) ?? (await scope.workspace.repository(path));
  const [id, tip] = await Promise.all([repository.resolve(name), repository.resolve(scope.ref ?? "HEAD")]);
  if (await isAncestor(repository, id, tip, scope.call.signal))
    return { repository, commit: await readCommit(repository, id) };
  const message = `The commit ${shortId(id)} is not in the history of ${shortId(tip)}`;
  throw new WhereforeError("badRef", message, "give a commit that it reaches");
}

/** A step that names no path may mean any repository of the workspace. */
async function repositoryWith(
  { workspace, call }: StepScope,
  name: string,
  path?: string,
): Promise<Repository | undefined> {
  if (path !== undefined) return undefined;
  for await (const repository of repositoriesFrom(workspace, ".", call))
    if (await repository.resolve(name).catch(() => undefined)) return repository;
  return undefined;
}
