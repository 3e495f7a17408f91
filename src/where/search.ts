/** The spans of a workspace that best answer a query. It knows nothing of budgets: reply/ decides what is shown. */
import type { Call } from "../evidence/call.js";
import type { Workspace } from "../workspace/workspace.js";
import { type RankedFile, rankFiles } from "./rank/file-ranking.js";
import { openSearch, type CodeSearch, type CodeSearchRequest } from "./query/request.js";
import type { RankedSpan } from "./rank/ranked-span.js";
import { rankSpans } from "./rank/span-ranking.js";
import { CUTOFFS } from "./weights.js";

export type { RankedSpan } from "./rank/ranked-span.js";

const SEARCHED_FILES = 8;

/** Best first. Each has its file's `lines` and `outline`, and the signals that sum to its `score`. */
export async function searchSpans(workspace: Workspace, request: CodeSearchRequest, call: Call): Promise<RankedSpan[]> {
  return spansOf(await openSearch(workspace, request, call), SEARCHED_FILES, call);
}

export async function spansOf(search: CodeSearch, fileCount: number, call: Call): Promise<RankedSpan[]> {
  const { files } = await rankFiles(search, fileCount, call);
  return rankSpans(search, strongest(files, fileCount), call);
}

/** At most `count` of the files, which are best first. */
export function strongest(files: readonly RankedFile[], count: number, share = CUTOFFS.file): RankedFile[] {
  return files.slice(0, count).filter(({ score }) => score >= share * files[0]!.score);
}
