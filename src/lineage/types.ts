/** What following a piece of code back through history yields. */
import type { Step } from "../evidence/results.js";
import type { Commit } from "../git/commit.js";
import type { Repository } from "../git/repository.js";

/** With no `line`, the whole file. With no `commit` (a full id), lines mean the working file. */
export type Target = {
  path: string;
  line?: number;
  endLine?: number;
  /** The part of those lines that is meant: its statement is what is followed. */
  text?: string;
  commit?: string;
};

/** The traced code in one version of a file: whole lines, 1-based and inclusive. */
export type TracedPlace = {
  /** Absent for the working file. */
  commit?: string;
  /** Workspace-relative; `../…` for a file beside a subfolder workspace, which must not be quoted. */
  path: string;
  startLine: number;
  endLine: number;
  text: string;
  /** The whole file, decoded, as it was then. */
  fileText: string;
};

/** One commit that touched the traced code. */
export type TracedStep = {
  step: Step;
  commit: Commit;
  after: TracedPlace;
  /** In the parent that the code came from. Absent where it was introduced. */
  before?: TracedPlace;
  /** Where the commit made one statement of two: the one that the lineage does not follow. It can be traced in turn. */
  joined?: TracedPlace & { commit: string };
  /** False where only layout, comments or names changed. */
  changedLogic: boolean;
  /** For a block: whether the line that opens it changed, and not just its body. */
  changedHead: boolean;
  /** How much else the commit did, against that parent. Lines are added plus removed, ignoring indentation. */
  size: { files: number; linesInFile: number; hunksInFile: number };
};

export type Lineage = {
  repository: Repository;
  /** Where the walk started: the commit asked about, HEAD, or the commit that a stopped merge or rebase brings in. */
  tip: Commit;
  /** A line that opens a block or a definition is widened to it, and the first line of a wrapped statement to the statement. */
  unit: "line" | "block" | "range" | "file";
  /** What was traced, in the working file or at the commit asked about. */
  place: TracedPlace;
  /** `edited`: a committed version was found and traced. `new`: there is none, and so no steps. */
  uncommitted?: "edited" | "new";
  /** Newest first. */
  steps: TracedStep[];
  /** The last step, if it introduced the code. Null where the walk was cut short, which leaves a gap on the call. */
  origin: TracedStep | null;
  /** Where a partial clone lacks the versions to follow the code: the last few commits that changed its file, newest first. */
  fileCommits?: Commit[];
  /** For code that its origin extracted or copied: where it stood in that commit's parent. It can be traced in turn. */
  derivedFrom?: TracedPlace & { commit: string };
};
