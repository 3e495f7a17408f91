/** Opens a stored receipt. The file may have been edited, damaged or planted, so nothing in it is taken on trust. */
import { readFileSync } from "node:fs";
import * as z from "zod/mini";
import { WhereforeError } from "../../evidence/errors.js";
import { decodeText } from "../../text/decode.js";
import { shown } from "../../text/display.js";
import { withOpenFile } from "../../workspace/disk.js";
import type { Workspace } from "../../workspace/workspace.js";
import { requestOf } from "./explain.js";
import { RECEIPT_ID, RECEIPT_VERSION, type Receipt, sealReceipt } from "./receipt.js";
import { receiptFolder } from "./receipt-folder.js";

type OpenedReceipt = { state: "intact" | "edited"; receipt: Receipt } | { state: "damaged" };

const LARGEST_RECEIPT_BYTES = 32 * 2 ** 20;

export function openReceipt(workspace: Workspace, id: string): OpenedReceipt {
  const folder = RECEIPT_ID.test(id) ? receiptFolder(workspace) : undefined;
  const bytes =
    folder &&
    withOpenFile(folder, `${id}.json`, (file, size) =>
      size > LARGEST_RECEIPT_BYTES ? Buffer.of() : readFileSync(file),
    );
  if (!bytes || "unread" in bytes) {
    throw new WhereforeError(
      "notFound",
      `There is no receipt ${shown(id)} for this workspace`,
      "`wherefore explain` lists the recent ones",
    );
  }
  return parseReceipt(id, decodeText(bytes)?.text ?? "");
}

/** One line for a list, in which a receipt that cannot be opened must not hide the others. */
export function describeReceipt(workspace: Workspace, id: string): string {
  try {
    const opened = openReceipt(workspace, id);
    return opened.state === "intact" ? requestOf(opened.receipt) : `(${opened.state})`;
  } catch (error) {
    if (error instanceof WhereforeError) return `(${error.message})`;
    throw error;
  }
}

export function parseReceipt(id: string, text: string): OpenedReceipt {
  let stored: unknown;
  try {
    stored = JSON.parse(text);
    JSON.stringify(stored); // throws on nesting too deep to hash
  } catch {
    return { state: "damaged" };
  }
  const header = z.object({ version: z.int() }).safeParse(stored);
  if (header.success && header.data.version > RECEIPT_VERSION) {
    throw new WhereforeError("refused", `Receipt ${id} was written by a newer release`, "upgrade Wherefore to open it");
  }
  if (!receiptShape.safeParse(stored).success) return { state: "damaged" };
  // The stored object is hashed as it is, with any fields that a later release has added.
  const { id: claimed, ...content } = stored as Receipt;
  return { state: claimed === id && sealReceipt(content).id === id ? "intact" : "edited", receipt: stored as Receipt };
}

const natural = z.int().check(z.nonnegative());
const text = z.optional(z.string());
const texts = z.array(z.string());
const signals = z.array(z.object({ name: z.string(), points: z.number() }));
const piece = z.object({
  kind: z.string(),
  commit: z.optional(z.string().check(z.regex(/^[0-9a-f]{40,64}$/))),
  path: text,
  url: text,
  symbol: text,
  startLine: natural,
  endLine: natural,
  tokens: natural,
  signals,
  reason: z.string(),
});
const receiptShape = z.object({
  id: z.string(),
  version: natural,
  tool: z.string(),
  arguments: z.record(z.string(), z.unknown()),
  budgetTokens: natural,
  tokenizer: z.string(),
  kept: z.array(
    z.extend(piece, { column: natural, length: natural, sha256: z.string(), checksum: z.optional(natural) }),
  ),
  dropped: z.array(piece),
  droppedCount: natural,
  heuristics: z.optional(
    z.object({
      queryClass: text,
      coverage: z.optional(z.object({ found: texts, missing: texts })),
      advice: text,
      verdict: z.optional(
        z.object({
          status: z.string(),
          confidence: z.string(),
          facts: texts,
          searched: texts,
          claim: z.optional(z.object({ signals, threshold: z.number() })),
        }),
      ),
    }),
  ),
  modelTokens: z.optional(z.object({ input: natural, output: natural })),
  gaps: z.array(z.object({ kind: z.string(), detail: z.string() })),
});
