/** What the page and the server say to each other. Types only, and private to the two: this is not an interface. */
import type { Progress } from "../evidence/call.js";
import type { Citation, Report, Selection } from "../evidence/results.js";
import type { LoggedCommit } from "../git/log-grep.js";
import type { Receipt } from "../reply/receipt.js";

/** Each is `POST /api/NAME`, with the input as JSON. */
export type Api = {
  overview: { input: object; output: Overview };
  files: { input: { query?: string; folder?: string }; output: { entries: FileEntry[]; total: number } };
  file: { input: { path: string; ref?: string }; output: FileView };
  diff: { input: { commit: string; path: string }; output: DiffView };
  traceLine: { input: { file: string; line?: number; endLine?: number; ref?: string }; output: Answer };
  askWhy: { input: { question: string }; output: Answer };
  investigate: { input: { question: string }; output: Answer };
  context: {
    input: { query: string; budgetTokens?: number; outline?: boolean };
    output: { selection: Selection; receipt: Receipt };
  };
  receipts: { input: object; output: ReceiptEntry[] };
  receipt: { input: { id: string }; output: { receipt: Receipt; isEdited: boolean } };
  logGrep: { input: { question: string }; output: LogGrep };
  webSearch: { input: { question: string }; output: WebAnswer };
};

/** One line of a streamed response. The last line has a value or an error. */
export type StreamLine<Output> = { progress: Progress } | { value: Output } | { error: string };

export type Example = { question: string; note: string };

export type Overview = {
  name: string;
  head?: string;
  budgetTokens: number;
  model?: string;
  /** What is missing before Claude can be asked. */
  modelNeeds?: string;
  examples: Example[];
};

export type FileEntry = { path: string; isFolder: boolean };
export type FileView = { path: string; text: string; lineCount: number; url?: string };

export type DiffRow = { sign: "+" | "-" | " "; text: string; oldLine: number; newLine: number };
export type DiffView = {
  message: string;
  author: string;
  oldPath?: string;
  hunks: DiffRow[][];
  /** Why there are no hunks. */
  note?: string;
};

/** A citation inside the whole text that it was cut from. */
export type Exhibit = { citation: Citation; before: string; after: string; role: string; url?: string };

export type Answer = {
  report: Report;
  reasons: Exhibit[];
  candidates: Exhibit[];
  evidence: Exhibit[];
  confidenceFacts: string[];
  note?: string;
  /** By commit id, where the repository has a forge. */
  commitUrls: Record<string, string>;
};

export type ReceiptEntry = { id: string; savedAt: string; tool: string; request: string };
export type LogGrep = { command: string; commits: (LoggedCommit & { url?: string })[]; hasMore: boolean };
export type WebAnswer = {
  text: string;
  searches: string[];
  pages: { url: string; title: string }[];
  /** What went wrong on the way, if anything. */
  warnings: string[];
};
