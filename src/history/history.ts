/** The commits that one call may cite: those that a ref reaches, narrowed to a range, a period or a path. */
import { type Call, CouldNotLook } from "../evidence/call.js";
import type { AncestorQuery } from "../git/ancestors.js";
import { NO_COMMITS, type Repository } from "../git/repository.js";
import type { Workspace } from "../workspace/workspace.js";
import { type PathHistory, pathHistory } from "./path-history.js";
import { type Period, periodOf } from "./period.js";
import type { Tip } from "./reach.js";
import { movedFrom } from "./uncommitted-moves.js";

export type HistoryScope = {
  ref?: string;
  /** Leaves out what this ref reaches. */
  base?: string;
  since?: string;
  until?: string;
  /** A file or folder, which need no longer exist. */
  path?: string;
  /** Spend a few seconds on diffs even in the first call, which has all the messages to index as well. */
  needsDiffs?: boolean;
};

export type History = {
  readonly workspace: Workspace;
  readonly repository: Repository;
  readonly tip: Tip;
  readonly period: Period;
  readonly path?: PathHistory;
  readonly needsDiffs?: boolean;
};

/**
 * However often one call opens and searches a history, it waits for the index only once. Throws `CouldNotLook` where
 * there is no history, and `WhereforeError` for a bad ref or date.
 */
export async function openHistory(
  workspace: Workspace,
  { ref, base, since, until, path, needsDiffs }: HistoryScope,
  call: Call,
): Promise<History> {
  const repository = await workspace.repository(path);
  const [id, cutOff] = await Promise.all([
    ref === undefined ? repository.head() : repository.resolve(ref),
    repository.shallowCommits(),
  ]);
  if (!id) throw new CouldNotLook("noHistory", NO_COMMITS);
  const tip = { id, cutOff, base: base && (await repository.resolve(base)) };
  const history = { workspace, repository, tip, period: await periodOf(repository, { since, until }), needsDiffs };
  if (path === undefined || path === "." || repository.toGitPath(path) === ".") return history;
  const committedAs = ref ? [] : await call.attempt(() => movedFrom(workspace, repository, id, path, call));
  return { ...history, path: await pathHistory(repository, tip, path, call, committedAs) };
}

/** For git: the history's commits, whatever they changed. */
export function ancestorQueryOf({ tip, period }: History): AncestorQuery {
  return { tip: tip.id, except: tip.base ? [tip.base] : [], ...period };
}

/** Whether a range or a date leaves commits out. */
export function isBounded({ tip, period }: History): boolean {
  return (tip.base ?? period.since ?? period.until) !== undefined;
}
