/** The last step of every call: seal and save the receipt, lay out the text, and count it. */
import { isDeepStrictEqual } from "node:util";
import type { Result } from "../evidence/results.js";
import { roundedSignals } from "../evidence/signals.js";
import { redactedDeeply } from "../text/redact.js";
import type { Workspace } from "../workspace/workspace.js";
import type { Draft, Page } from "./page.js";
import { LISTED_DROPPED, type Piece, RECEIPT_VERSION, type Receipt, sealReceipt } from "./receipts/receipt.js";
import { saveReceipt } from "./receipts/receipt-folder.js";

export type Delivery<Fields> = { result: Result & Fields; receipt: Receipt } & Pick<Draft<Fields>, "verdict">;

export function deliver<Fields>(
  workspace: Workspace,
  page: Page,
  request: { tool: string; arguments: Record<string, unknown>; isTrial?: boolean },
  draft: Draft<Fields>,
): Delivery<Fields> {
  const { kept, dropped = [], droppedCount = dropped.length, heuristics, modelTokens } = draft;
  const { budgetTokens } = page;
  const gaps = page.gapsOf(draft);
  // A receipt outlives the call, so it is masked even when the reply is not.
  const redact = workspace.redactOutgoing;
  const masked = redactedDeeply(redact, request.arguments);
  // Heuristics hold the query's words, and the words of a secret no longer look like one.
  const wasSecretSplit = redact !== page.redact && !isDeepStrictEqual(masked, request.arguments);
  const tidy = <P extends Piece>(piece: P): P => ({
    ...piece,
    ...(piece.symbol && { symbol: redact(piece.symbol) }),
    reason: redact(piece.reason),
    signals: roundedSignals(piece.signals),
  });
  const receipt = sealReceipt({
    version: RECEIPT_VERSION,
    tool: request.tool,
    arguments: masked,
    budgetTokens,
    tokenizer: workspace.settings.tokenizer,
    kept: kept.map(tidy),
    dropped: dropped.slice(0, LISTED_DROPPED).map(tidy),
    droppedCount,
    heuristics: heuristics && !wasSecretSplit ? redactedDeeply(redact, heuristics) : undefined,
    modelTokens,
    gaps: redactedDeeply(redact, gaps),
  });
  const stamp = { id: receipt.id, saved: !request.isTrial && saveReceipt(workspace, receipt) };
  const text = page.layOut(draft, stamp);
  const tokens = page.count(text);
  if (tokens > budgetTokens)
    throw new Error(`${request.tool} drafted ${tokens} tokens for a budget of ${budgetTokens}`);
  return {
    result: { text, tokens, budgetTokens, gaps, receipt: stamp, ...draft.fields },
    receipt,
    verdict: draft.verdict,
  };
}
