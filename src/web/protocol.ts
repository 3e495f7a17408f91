/** What the page and the server say to each other. Types only, and private to the two: this is not an interface. */
import type {
  AskWhyArguments,
  InvestigateArguments,
  SearchHistoryArguments,
  SelectContextArguments,
} from "../evidence/arguments.js";
import type { Progress } from "../evidence/call.js";
import type { Change, Citation, Citations, Finding, Gap, Report, Result, Selection } from "../evidence/results.js";
import type { FileDiff } from "../git/diff/parse.js";
import type { LoggedCommit } from "../git/log/log-grep.js";
import type { Receipt } from "../reply/receipts/receipt.js";
import type { Place } from "../workspace/place.js";

/** Each is `POST /api/NAME`, with the input as JSON. */
export type Api = {
  overview: { input: object; output: Overview };
  files: { input: { query: string }; output: FoundFiles };
  file: { input: FileAddress; output: FileView | FolderView };
  /** A draft is quicker: it stops at moves from other files and at wrapping, and has no reasons. */
  gutter: { input: ShownFile & { line: number; endLine: number; isDraft?: boolean }; output: Gutter };
  /** `path` says which repository holds the commit, where there are submodules. */
  commit: { input: { commit: string; path?: string }; output: CommitView };
  diff: { input: { commit: string; path: string; oldPath?: string }; output: DiffView };
  traceLine: { input: ShownFile & { line: number; endLine?: number }; output: Answer };
  story: { input: FileAddress; output: Answer };
  askWhy: { input: AskWhyArguments; output: Answer };
  investigate: { input: InvestigateArguments; output: Answer };
  history: { input: SearchHistoryArguments; output: FoundHistory };
  changes: { input: object; output: WorkingChanges };
  check: { input: object; output: CitedReview };
  /** The receipt of a trial is not saved. */
  context: { input: SelectContextArguments & { isTrial?: boolean }; output: Selected };
  receipts: { input: { page?: number }; output: { entries: ReceiptEntry[]; total: number; pageCount: number } };
  receipt: { input: { id: string }; output: { receipt: Receipt; isEdited: boolean } };
  verify: { input: { id: string }; output: Verified[] };
  logGrep: { input: { question: string }; output: LogGrep };
  webSearch: { input: { question: string }; output: WebAnswer };
};

/** One line of a streamed response. The last line has a value or an error. */
export type StreamLine<Output> = { progress: Progress } | { value: Output } | { error: string; isOutdated?: boolean };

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

/** With a `total` of 0, `paths` are the nearest names. The rest is what the query said besides a name. */
type FoundFiles = { paths: string[]; total: number; line?: number; endLine?: number; ref?: string };
export type FileAddress = { path: string; ref?: string };
/** `version` stands for a file's text and the commit under it. A request about its lines is refused once either changes. */
export type ShownFile = FileAddress & { version: string };
export type FileView = ShownFile & { text: string; lineCount: number; hasHistory: boolean; url?: string };
export type FileEntry = { path: string; isFolder: boolean };
export type FolderView = { path: string; entries: FileEntry[]; total: number };

/** A commit, and the lines to mark in its diff: as it left them, or with `isRemoved` as it found them. */
export type CommitPlace = { commit: string; path?: string; line?: number; endLine?: number; isRemoved?: boolean };

/** Lines that one commit wrote. With no `origin`, they are not committed yet. */
export type BlameRun = { line: number; endLine: number; origin?: CommitPlace };
export type GutterCommit = { author: string; date: string; subject: string; reason?: string };
export type Gutter = { runs: BlameRun[]; commits: Record<string, GutterCommit>; gaps: Gap[] };

export type DiffRow = { sign: "+" | "-" | " "; text: string; oldLine: number; newLine: number };
/** `note` says why there are no hunks. */
export type DiffView = { hunks: DiffRow[][]; note?: string };
export type ChangedPath = { path: string; oldPath?: string; status: FileDiff["status"] };
export type CommitView = {
  id: string;
  author: string;
  date: string;
  parents: string[];
  message: string;
  url?: string;
  files: ChangedPath[];
  gaps: Gap[];
};

export type Cited = {
  citation: Citation;
  /** For a quote from a commit's message or diff. */
  place?: CommitPlace;
  /** On the forge. */
  url?: string;
};
/** A citation inside the whole text that it was cut from. */
export type CitedInSource = Cited & { before: string; after: string; role: string; title?: string };

/** A commit on a timeline. */
export type Listed = { change: Change; place: CommitPlace; quotes: Cited[] };
/** `isOpened`: the query named the first entry. */
export type FoundHistory = Pick<Citations, "routine" | "gaps" | "receipt"> & {
  entries: Listed[];
  posts: Cited[];
  isOpened: boolean;
};

export type Answer = {
  report: Report;
  reasons: CitedInSource[];
  candidates: CitedInSource[];
  evidence: CitedInSource[];
  story: Listed[];
  confidenceFacts: string[];
  note?: string;
  modelTokens?: Receipt["modelTokens"];
  gaps: Gap[];
};

export type WorkingChanges = { files: (ChangedPath & { diff: DiffView })[]; total: number; gaps: Gap[] };
export type CitedFinding = Finding & { cited: Cited[] };
export type CitedReview = Result & { findings: CitedFinding[]; findingCount: number };

export type Selected = { selection: Selection; receipt: Receipt; gaps: Gap[] };

export type ReceiptEntry = { id: string; savedAt: string; tool: string; request: string };
export type Verified = {
  state: "same" | "moved" | "changed" | "gone" | "could_not_look";
  detail?: string;
  now?: Place;
};

/** `tokens` is what reading the listed commits' messages would take. */
export type LogGrep = { command: string; commits: LoggedCommit[]; hasMore: boolean; tokens: number };
export type WebAnswer = {
  text: string;
  searches: string[];
  pages: { url: string; title: string }[];
  /** What went wrong on the way, if anything. */
  warnings: string[];
  modelTokens: NonNullable<Receipt["modelTokens"]>;
};
