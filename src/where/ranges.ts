/** Opens the ranges that a caller names, in order, until there is more than a reply could hold. */
import type { Call } from "../evidence/call.js";
import type { Lines } from "../text/lines.js";
import { whyUncertain, whyUnread } from "../workspace/disk.js";
import { readExcerpt } from "../workspace/excerpt.js";
import { locate } from "../workspace/locate.js";
import { normalisePath, resolveFile } from "../workspace/paths.js";
import { checkRange } from "../workspace/place.js";
import { resolveRef } from "../workspace/ref.js";
import type { Workspace } from "../workspace/workspace.js";

/** In a very large file, `endLine` may be past what `lines` holds. */
export type AskedRange = {
  path: string;
  commit?: string;
  startLine: number;
  endLine: number;
  lines: Lines;
  linesBefore: number;
};
type RangesRequest = { files: string[]; ref?: string; budgetTokens: number };

/** Above what code averages, so that a reply is filled; if it is not, the rest is in the continuation. */
const CHARACTERS_A_TOKEN = 8;
const LABEL_CHARACTERS = 60;

export async function openRanges(
  workspace: Workspace,
  { files, ref, budgetTokens }: RangesRequest,
  call: Call,
): Promise<{ ranges: AskedRange[]; unread: string[] }> {
  const ranges: AskedRange[] = [];
  let characters = 0;
  for (const [i, entry] of files.entries()) {
    const isLate = i > 0 && call.expired;
    if (isLate) call.addGap("timeout", "not every file was opened in time; read on from the continuation");
    if (isLate || characters > budgetTokens * CHARACTERS_A_TOKEN) return { ranges, unread: files.slice(i) };
    const range = await call.attempt(() => openRange(workspace, entry, ref, call));
    if (!range) continue;
    const { lines, linesBefore, startLine, endLine } = range;
    characters += LABEL_CHARACTERS + lines.endOf(endLine - linesBefore) - lines.startOf(startLine - linesBefore);
    ranges.push(range);
  }
  return { ranges, unread: [] };
}

async function openRange(
  workspace: Workspace,
  entry: string,
  ref: string | undefined,
  call: Call,
): Promise<AskedRange | undefined> {
  const { file, line, endLine, ref: linkedRef } = await locate(workspace, entry);
  const commit = await resolveRef(workspace, linkedRef ?? ref, normalisePath(workspace, file));
  const path = await resolveFile(workspace, file, call, commit);
  const excerpt = await readExcerpt(workspace, path, line ?? 1, commit);
  if ("unread" in excerpt) {
    call.addGap("skippedFile", whyUnread(path, excerpt));
    return undefined;
  }
  const { lines, linesBefore, lineCount, guessedEncoding } = excerpt;
  if (guessedEncoding) call.addGap("uncertainEncoding", whyUncertain(path, guessedEncoding));
  if (line === undefined && lineCount === 0) return undefined;
  const range = line === undefined ? { startLine: 1, endLine: lineCount } : checkRange(path, lineCount, line, endLine);
  return { path, commit: commit?.id, ...range, lines, linesBefore };
}
