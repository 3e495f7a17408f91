/** Finishes the history index of HEAD ahead of time, for `wherefore index`. */
import type { Call } from "../../evidence/call.js";
import type { Workspace } from "../../workspace/workspace.js";
import { despiteDamage, openHistory, unfinishedDetail, viewOf } from "./history.js";
import { indexerOf, UNTIL_FINISHED } from "./indexer.js";
import { ALL_PARTS } from "../../store/commit-terms.js";

export type HistoryBuilt = { commits: number /** Indexed by this run. */; added: number };

export async function buildHistoryIndex(workspace: Workspace, call: Call): Promise<HistoryBuilt> {
  const history = await openHistory(workspace, {}, call);
  const indexer = indexerOf(workspace, history.repository);
  return despiteDamage(async () => {
    const { index, all } = await viewOf(history, indexer, call);
    const before = index.unfinished(all, ALL_PARTS).length;
    const backlog = await indexer.advance(all, UNTIL_FINISHED, call);
    if (backlog.messages + backlog.hunks > 0) call.addGap("indexUnfinished", unfinishedDetail(backlog, index.isSaved));
    if (!index.isSaved)
      call.addGap("unavailable", "the history index cannot be saved; set WHEREFORE_CACHE_DIR to a writable folder");
    return { commits: all.count, added: before - index.unfinished(all, ALL_PARTS).length };
  });
}
