import { CouldNotLook } from "../evidence/call.js";
import { WhereforeError } from "../evidence/errors.js";
import { type Commit, readCommit } from "../git/commit.js";
import { shown } from "../text/display.js";
import type { Workspace } from "./workspace.js";

/** The commit that a caller's `ref` names, in the repository that holds `path`. No ref means the working tree. */
export async function resolveRef(
  workspace: Workspace,
  ref: string | undefined,
  path = ".",
): Promise<Commit | undefined> {
  if (ref === undefined) return undefined;
  const repository = await workspace.repository(path).catch((error: unknown) => {
    if (!(error instanceof CouldNotLook)) throw error;
    throw new WhereforeError("badRef", `The ref ${shown(ref)} cannot be read: ${error.message}`, "leave the ref out");
  });
  return readCommit(repository, await repository.resolve(ref));
}
