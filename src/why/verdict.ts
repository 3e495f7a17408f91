/** What the why engine concludes, before it is redacted and fitted to a budget. */
import type { Report, Step, StillLive, TrailEntry } from "../evidence/results.js";
import type { Signal } from "../evidence/signals.js";
import type { Quote } from "../evidence/source.js";

/** A quote, and how it bears on the code. */
export type Passage = {
  quote: Quote;
  /** Our own few words, shown after the address: "introduced the line", "comment above it". */
  role: string;
  signals: readonly Signal[];
};

export type Verdict = {
  status: Report["status"];
  /** Best first, at most 3; empty unless recovered. */
  reasons: Passage[];
  /** Best first: the budget drops from the end. */
  evidence: Passage[];
  candidates?: Passage[];
  /** Judged and not shown, best first, for the receipt. */
  rejected: (Passage & { reason: string })[];
  origin: Step | null;
  lineage: Step[];
  /** Pull requests and issues that are named but were not read: "#212". */
  leads: string[];
  stillLive: StillLive;
  confidence: Report["confidence"];
  /** The named facts that the confidence follows from: "stated by the commit that introduced the line". */
  confidenceFacts: string[];
  /** "3 commit messages", "comments", "CHANGELOG.md". */
  searched: string[];
  /** One sentence beside the status: a false premise, or what to try next. */
  note?: string;
  investigation?: { trail: TrailEntry[]; driver: string; modelTokens?: { input: number; output: number } };
};
