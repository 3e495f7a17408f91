/** What every stage of gathering yields, whatever it read. */
import type { Source } from "../../evidence/source.js";
import type { Commit } from "../../git/commit.js";
import type { Lineage } from "../../lineage/types.js";
import type { Extent } from "../../text/lines.js";
import type { Features } from "../rank/features.js";

/** A text that may hold the reason, with the facts that link it to what was asked. */
export type Gathered = {
  source: Source;
  /** One comment of a file, or one entry of a doc. Default: the whole source. */
  within?: Extent;
  /** Our own few words, shown after its address: "introduced the line". */
  role: string;
  /** For a reply, the sentence that it answers. */
  title?: string;
  facts: Features;
  /** The change that it tells of. */
  commit?: Commit;
  /** The paths of the tests that came with that change. */
  tests?: readonly string[];
  code?: CodeAround;
  /** For a post. */
  inThread?: PlaceInThread;
  /** For a question: the code through which it was found. */
  lineage?: Lineage;
};

export type PlaceInThread = {
  /** As its label: "PR #212". */
  thread: string;
  title: string;
  /** The post, or the quoted part of one, that this answers. */
  answered?: string;
};

/** The code that a text was written about, as words to compare with. */
export type CodeAround = {
  /** What the change wrote, or what a comment stands on. */
  added?: string;
  removed?: string;
  /** The changed lines nearby, or the paths. */
  near?: string;
  /** What else the change did. A text that speaks of this is not about the code in question. */
  elsewhere?: string;
};

/** One step of gathering. `tool` is the navigation tool that does the like, and names the step in a trail. */
export type Stage = { tool: string; input: object; searched: string[]; gather(): Promise<Gathered[]> };

export function textOf({ source, within }: Pick<Gathered, "source" | "within">): string {
  return source.text.slice(within?.start, within?.end);
}

/** The same for one text, whichever way it was reached. */
export function keyOf({ source, within }: Gathered): string {
  return `${source.id} ${within?.start}`;
}

/** Of one text reached twice. The first way is the nearer, and stands, unless the later one is through matching code. */
export function joined(first: Gathered, later: Gathered): Gathered {
  const isCloser = (later.facts.onMatchingCode ?? 0) > (first.facts.onMatchingCode ?? 0);
  const { inMatchingFile } = { ...later.facts, ...first.facts };
  if (!isCloser) return inMatchingFile ? { ...first, facts: { ...first.facts, inMatchingFile } } : first;
  const added = `${first.code?.added ?? ""}\n${later.code?.added ?? ""}`;
  return { ...later, facts: { ...first.facts, ...later.facts }, code: { ...later.code, ...first.code, added } };
}
