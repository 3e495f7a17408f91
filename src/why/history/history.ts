/**
 * The commits that one call may cite, with an index that is as complete as a few seconds allow. It names what is
 * missing as gaps, and leaves the rest of the indexing to a server's idle time.
 */
import { type Call, CouldNotLook } from "../../evidence/call.js";
import { shallowClone } from "../../git/patches.js";
import type { Repository } from "../../git/repository.js";
import { IndexLost, type LocalIndex, narrowed, type Reach } from "../../store/local.js";
import type { Workspace } from "../../workspace/workspace.js";
import { continueWhenIdle } from "./idle.js";
import { type Backlog, type Indexer, indexerOf, type Pace } from "./indexer.js";
import { pathHistory } from "./path-history.js";
import { indexedName, type Tip } from "./reach.js";

export type HistoryScope = { ref?: string /** A file or folder, which need no longer exist. */; path?: string };

export type History = {
  readonly workspace: Workspace;
  readonly repository: Repository;
  readonly tip: Tip;
  /** With a `path`: it, the files that it came from, and the commits that changed them. */
  readonly path?: { names: readonly string[]; ids: readonly string[] };
};

/** Rows of the local index. They are valid only inside `withIndex`. */
export type IndexView = {
  index: LocalIndex;
  /** What the tip reaches. */
  all: Reach;
  /** The part of it that the call asked about. */
  scope: Reach;
};

const CALL_PACE: Pace = { summariesMs: 10_000, hunksMs: 3000 };
const MOST_REBUILDS = 2;
const advanced = new WeakMap<History, IndexView>();

/** Throws `CouldNotLook` where there is no history, and `WhereforeError` for a ref that does not exist. */
export async function openHistory(workspace: Workspace, { ref, path }: HistoryScope, call: Call): Promise<History> {
  const repository = await workspace.repository(path);
  const [id, cutOff] = await Promise.all([
    ref === undefined ? repository.head() : repository.resolve(ref),
    repository.shallowCommits(),
  ]);
  if (!id) throw new CouldNotLook("noHistory", "this repository has no commits yet");
  const tip = { id, cutOff };
  const isWhole = path === undefined || path === "." || repository.toGitPath(path) === ".";
  return { workspace, repository, tip, path: isWhole ? undefined : await pathHistory(repository, tip, path, call) };
}

/** Indexes for a while, once for each `History`, and then runs `work`; again if the index turns out to be damaged. */
export function withIndex<T>(history: History, call: Call, work: (view: IndexView) => T | Promise<T>): Promise<T> {
  const indexer = indexerOf(history.workspace, history.repository);
  return despiteDamage(async () => {
    let view = advanced.get(history);
    if (view?.all.epoch !== indexer.index.epoch) {
      view = await viewOf(history, indexer, call).catch((error: unknown) => {
        if (call.expired) continueWhenIdle(history, indexer);
        throw error;
      });
      await indexForCall(history, view.all, call);
      advanced.set(history, view);
    }
    return work(view);
  });
}

export async function despiteDamage<T>(work: () => Promise<T>): Promise<T> {
  for (let rebuilds = 0; rebuilds <= MOST_REBUILDS; rebuilds++) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof IndexLost)) throw error;
    }
  }
  throw new CouldNotLook("unavailable", "the history index keeps being damaged; run wherefore clean");
}

export async function viewOf({ tip, path }: History, indexer: Indexer, call: Call): Promise<IndexView> {
  const { index } = indexer;
  const all = await indexer.reach(tip, call);
  const cutOffRows = tip.cutOff.size > 0 ? index.rowsOf([...tip.cutOff].map((id) => indexedName(id, tip))) : [];
  if (cutOffRows.some((row) => all.times[row])) call.addGap("shallowClone", shallowClone().gap.detail);
  return { index, all, scope: path ? narrowed(all, index.rowsOf(path.ids)) : all };
}

async function indexForCall(history: History, reach: Reach, call: Call): Promise<void> {
  const indexer = indexerOf(history.workspace, history.repository);
  const backlog = await indexer.advance(reach, CALL_PACE, call);
  if (backlog.messages + backlog.hunks === 0) return;
  call.addGap("indexUnfinished", unfinishedDetail(backlog, indexer.index.isSaved));
  continueWhenIdle(history, indexer, reach);
}

export function unfinishedDetail({ messages, hunks }: Backlog, isSaved: boolean): string {
  const missing = messages > 0 ? `${messages} older commits` : `the diffs of ${hunks} commits`;
  const remedy = isSaved ? "ask again, or run wherefore index" : "set WHEREFORE_CACHE_DIR to a writable folder";
  return `${missing} are not indexed yet; ${remedy}`;
}
