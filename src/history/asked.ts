/** Settles the `path`, `ref` and `range` of a request, and opens the history that they name. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Call } from "../evidence/call.js";
import type { Commit } from "../git/commit.js";
import { normalisePath, refuseIgnored, resolvePath } from "../workspace/paths.js";
import { resolveRef } from "../workspace/ref.js";
import { inEachRepository } from "../workspace/repositories.js";
import type { Workspace } from "../workspace/workspace.js";
import { type History, type HistoryScope, openHistory } from "./history.js";
import { endsOf } from "./period.js";

/** No `path` for the whole workspace, no `commit` for the working tree, and no `history` where a gap says why. */
type OpenedScope = { path?: string; commit?: Commit; history?: History };

/** One history for each repository that the request takes in. `commit` is that of the first. */
export async function openAsked(
  workspace: Workspace,
  scope: Omit<HistoryScope, "base"> & { range?: string },
  call: Call,
): Promise<Omit<OpenedScope, "history"> & { histories: History[] }> {
  const path = scope.path && normalisePath(workspace, scope.path);
  const prefersOuter = (scope.ref ?? scope.range) !== undefined;
  const asked = await inEachRepository(workspace, { path, prefersOuter }, call, (each) =>
    openOne(workspace, { ...scope, path: each }, call),
  );
  const histories = asked.flatMap(({ history }) => history ?? []);
  // A file may have been named through a link. An inner repository's folder is not what was asked about.
  const real = asked.length === 1 && path && !asked[0]?.path?.startsWith(`${path}/`) ? asked[0]?.path : path;
  return { path: path === "." ? undefined : real, commit: asked[0]?.commit, histories };
}

async function openOne(
  workspace: Workspace,
  scope: Omit<HistoryScope, "base"> & { range?: string },
  call: Call,
): Promise<OpenedScope> {
  const { base, ref } = endsOf(scope);
  const named = scope.path === undefined ? "." : normalisePath(workspace, scope.path);
  // History knows a file by its own name, and not by a link that leads to it.
  const isOnDisk = named !== "." && ref === undefined && existsSync(join(workspace.root, named));
  const real = isOnDisk ? (await resolvePath(workspace, named, call)).path : named;
  const path = real === "." ? undefined : real;
  const commit = await resolveRef(workspace, ref, path);
  const history = await call.attempt(() => openHistory(workspace, { ...scope, base, ref: commit?.id, path }, call));
  if (!path || isOnDisk) return { path, commit, history };
  // A path that was deleted long ago is a fair subject. One that never existed, or that git ignores, is a mistake.
  if (history?.path?.ids.length) await refuseIgnored(workspace, path, call);
  else if (history || !call.expired) await resolvePath(workspace, path, call, commit);
  return { path, commit, history };
}
