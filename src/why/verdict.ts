/** What the why engine concludes, before it is redacted and fitted to a budget. */
import type { Report, Step, StillLive, TrailEntry } from "../evidence/results.js";
import type { Signal } from "../evidence/signals.js";
import type { Quote } from "../evidence/source.js";
import type { TracedPlace } from "../lineage/types.js";

/** A quote, and how it bears on what was asked. Its score is the sum of its signals. */
export type RankedQuote = {
  quote: Quote;
  /** Our own few words, shown after the address: "introduced the line". May be empty. */
  role: string;
  /** The subject or heading that it stands under, where the quote does not hold that itself. */
  title?: string;
  signals: readonly Signal[];
};

export type Verdict = {
  status: Report["status"];
  /** The code that was traced. Absent for a whole file, and for a question that led to no line. */
  code?: TracedPlace;
  /** Best first, at most 3; empty unless recovered. */
  reasons: RankedQuote[];
  /** Other passages that may hold the answer. Best first: the budget drops from the end. */
  evidence: RankedQuote[];
  /** For a question: the likely reasons of several subjects, which come before `evidence`. */
  candidates?: RankedQuote[];
  /** Ranked and not shown, best first, for the receipt. */
  rejected: (RankedQuote & { reason: string })[];
  origin: Step | null;
  lineage: Step[];
  /** The tests that came with the commit that gave the reason. */
  tests: string[];
  /** Pull requests and issues that are named but were not read: "#212". */
  leads: string[];
  stillLive: StillLive;
  confidence: Report["confidence"];
  /** The facts that the confidence follows from: "its commit changed little else". */
  confidenceFacts: string[];
  /** Of the best passage. It is claimed when their sum reaches the threshold. */
  claim?: { signals: readonly Signal[]; threshold: number };
  /** "3 commit messages", "comments", "PR #212". */
  searched: string[];
  /** A fact speaks against any claim: the premise is false, or the reason was overturned. */
  isVetoed?: boolean;
  /** One sentence beside the status, such as that the premise is false. */
  note?: string;
  investigation?: { trail: TrailEntry[]; driver: string; modelTokens?: { input: number; output: number } };
};
