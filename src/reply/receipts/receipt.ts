/**
 * What a receipt holds. This is a stored format: every later release must open it, so fields are only ever added.
 * It has addresses and hashes, never source text, and no clock: the same reply always has the same id.
 */
import { sha256 } from "../../evidence/hash.js";
import type { Citation, Gap, Report } from "../../evidence/results.js";
import type { Signal } from "../../evidence/signals.js";

export const RECEIPT_VERSION = 1;
export const RECEIPT_ID = /^[0-9a-f]{10}$/;
export const LISTED_DROPPED = 50;

export type Receipt = { id: string } & ReceiptContent;

export type ReceiptContent = {
  version: number;
  tool: string;
  arguments: Record<string, unknown>;
  budgetTokens: number;
  tokenizer: string;
  kept: KeptPiece[];
  /** The best of those left out; `droppedCount` counts them all. */
  dropped: Piece[];
  droppedCount: number;
  /** Rules of thumb about the request or the answer. None is a probability. */
  heuristics?: Heuristics;
  /** What a language model was paid for. */
  modelTokens?: { input: number; output: number };
  gaps: Gap[];
};

export type Heuristics = {
  queryClass?: "name" | "place" | "flow" | "sweep";
  /** The query's keywords that the delivered text holds, and those that it lacks. */
  coverage?: { found: string[]; missing: string[] };
  advice?: string;
  verdict?: Pick<Report, "status" | "confidence"> & {
    facts: string[];
    searched: string[];
    /** Of the best passage. It is claimed when their sum reaches the threshold. */
    claim?: { signals: readonly Signal[]; threshold: number };
  };
};

export type Piece = {
  /** `span` is lines of a file; the rest are quotes. */
  kind: "span" | Citation["kind"];
  sourceId?: string;
  commit?: string;
  path?: string;
  url?: string;
  startLine: number;
  endLine: number;
  symbol?: string;
  tokens: number;
  signals: readonly Signal[];
  /** Why it was kept or dropped. */
  reason: string;
};

/** Enough to find the text again after it has moved, without storing it. Lengths are in UTF-16 units. */
export type Fingerprint = {
  column: number;
  length: number;
  sha256: string;
  /** The sum of its units, a filter that slides cheaply. Absent when it holds a secret: `sha256` is then of the masked text. */
  checksum?: number;
};

export type KeptPiece = Piece & Fingerprint;

export function sealReceipt(content: ReceiptContent): Receipt {
  return { id: sha256(JSON.stringify(content)).slice(0, 10), ...content };
}
