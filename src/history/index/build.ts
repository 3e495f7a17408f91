/** Finishes the history index of HEAD ahead of time, here or in a team's store, for `wherefore index`. */
import { type Call, CouldNotLook } from "../../evidence/call.js";
import { ALL_PARTS } from "../../store/commit-terms.js";
import type { Settings } from "../../workspace/settings.js";
import type { Workspace } from "../../workspace/workspace.js";
import { type History, openHistory } from "../history.js";
import { indexerOf, UNTIL_FINISHED } from "./indexer.js";
import { uploadHistory } from "../team/upload.js";
import { despiteDamage, type IndexView, unfinishedDetail, viewOf } from "./view.js";

type HistoryBuilt = {
  store: Settings["store"];
  commits: number;
  /** Indexed or uploaded by this run. */
  added: number;
};

export async function buildHistoryIndex(workspace: Workspace, call: Call, path?: string): Promise<HistoryBuilt> {
  const { store } = workspace.settings;
  const history = await openHistory(workspace, { path }, call);
  return despiteDamage(async () => {
    const view = await viewOf(history, call);
    const commits = view.all.count;
    const added = await (store === "sqlite" ? finish(history, view, call) : upload(history, commits, call));
    return { store, commits, added };
  });
}

/** A partial clone can be searched with a gap, but a store must not hold a commit without its diff. */
function upload(history: History, commits: number, call: Call): Promise<number> {
  return uploadHistory(history, commits, call).catch((error: unknown) => {
    if (!(error instanceof CouldNotLook && error.gap.kind === "missingObject")) throw error;
    throw new CouldNotLook("indexUnfinished", `the upload stopped: ${error.gap.detail}`);
  });
}

async function finish({ workspace, repository }: History, { index, all }: IndexView, call: Call): Promise<number> {
  const before = index.unfinished(all, ALL_PARTS).length;
  const backlog = await indexerOf(workspace, repository).advance(all, UNTIL_FINISHED, call);
  if (backlog.messages + backlog.hunks > 0) call.addGap("indexUnfinished", unfinishedDetail(backlog, index.isSaved));
  if (!index.isSaved) {
    call.addGap("unavailable", "the history index cannot be saved; set WHEREFORE_CACHE_DIR to a writable folder");
  }
  return before - index.unfinished(all, ALL_PARTS).length;
}
