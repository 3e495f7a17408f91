/**
 * The Bounded promise. A tool asks `fits` while it decides what to show, and the same code then lays out the reply,
 * so what is counted is what is delivered. It knows no particular tool.
 */
import type { Call } from "../evidence/call.js";
import type { Gap } from "../evidence/results.js";
import type { Source } from "../evidence/source.js";
import { abridged, counted, inline, replacementNote, visible } from "../text/display.js";
import type { Redactor } from "../text/redact.js";
import { loadTokenCounter, type TokenCounter } from "../text/tokens.js";
import type { Verdict } from "../why/verdict.js";
import type { Workspace } from "../workspace/workspace.js";
import type { Heuristics, KeptPiece, Piece, ReceiptContent } from "./receipts/receipt.js";

/** The text of a reply, before its footer. */
export type Sketch = {
  /** Already redacted. May be empty. */
  body: string;
  /** Opens the footer: "1 of 9 spans kept". Shortened if it is long. */
  summary: string;
  /** Those that this choice of content causes, on top of the call's own. */
  gaps?: Gap[];
};

/** A sketch that fits, with the result's own fields and what the receipt records. */
export type Draft<Fields> = Sketch & {
  fields: Fields;
  kept: KeptPiece[];
  dropped?: Piece[];
  /** When more were dropped than are listed. */
  droppedCount?: number;
  heuristics?: Heuristics;
  modelTokens?: ReceiptContent["modelTokens"];
  /** Unredacted, for a door that shows each quote inside its whole source. */
  verdict?: Verdict;
};

/** No real id or wording takes more tokens than these, so a sketch that fits still fits once its receipt is known. */
const COSTLIEST_RECEIPT = { id: "1a1a1a1a1a", saved: false };
const SUMMARY_TOKENS = 50;
const LONGEST_TAG = 100;
const GAPS_SHARE = 0.25;

export class Page {
  readonly budgetTokens: number;
  readonly count: TokenCounter;
  readonly redact: Redactor;
  readonly #call: Call;
  #releases = new Map<string, string>();

  static async open(workspace: Workspace, call: Call, budgetTokens: number, redact = workspace.redact): Promise<Page> {
    return new Page(budgetTokens, await loadTokenCounter(workspace.settings.tokenizer), redact, call);
  }

  private constructor(budgetTokens: number, count: TokenCounter, redact: Redactor, call: Call) {
    this.budgetTokens = budgetTokens;
    this.count = count;
    this.redact = redact;
    this.#call = call;
  }

  async lookUpReleases(workspace: Workspace, sources: readonly Source[]): Promise<void> {
    // An investigation that was cancelled still gives its answer.
    const isCancelled = this.#call.signal.aborted && !this.#call.expired;
    if (isCancelled || !sources.some(({ address }) => address.commit)) return;
    const { releasesOf } = await import("../history/releases.js");
    const found = await this.#call.attempt(() => releasesOf(workspace, sources, this.#call));
    for (const [id, tag] of found ?? []) this.#releases.set(id, abridged(this.redact(tag), LONGEST_TAG));
  }

  /** The same page with a smaller budget, for one part of a reply. */
  less(tokens: number): Page {
    const part = new Page(this.budgetTokens - tokens, this.count, this.redact, this.#call);
    part.#releases = this.#releases;
    return part;
  }

  /** The first tag that holds a commit, if it was looked up. */
  releaseOf(commit: string | undefined): string | undefined {
    return this.#releases.get(commit ?? "");
  }

  /** Add the call's gaps first: they take room too. */
  fits(sketch: Sketch): boolean {
    return this.tokensNeeded(sketch) <= this.budgetTokens;
  }

  tokensNeeded(sketch: Sketch): number {
    return this.count(this.layOut(sketch, COSTLIEST_RECEIPT));
  }

  gapsOf(sketch: Sketch): Gap[] {
    return [...this.#call.gaps, ...(sketch.gaps ?? [])].map(({ kind, detail }) => ({
      kind,
      detail: this.redact(detail),
    }));
  }

  layOut(sketch: Sketch, receipt: { id: string; saved: boolean }): string {
    const summary = this.#shortened(SUMMARY_TOKENS, (length) => inline(abridged(this.redact(sketch.summary), length)));
    const closing = [summary, `receipt ${receipt.id} ${receipt.saved ? "saved" : "not saved"}`]
      .filter(Boolean)
      .join("; ");
    const footer = [replacementNote(sketch.body), this.#gapsLine([...this.#call.gaps, ...(sketch.gaps ?? [])]), closing]
      .filter(Boolean)
      .join("\n");
    return [visible(sketch.body), footer].filter(Boolean).join("\n\n");
  }

  /** Each kind with its count and its first detail, as far as there is room. */
  #gapsLine(gaps: Gap[]): string {
    if (gaps.length === 0) return "";
    const kinds = new Map<string, { count: number; detail: string }>();
    for (const { kind, detail } of gaps) {
      const entry = kinds.get(kind) ?? { count: 0, detail: inline(this.redact(detail)) };
      kinds.set(kind, { ...entry, count: entry.count + 1 });
    }
    return this.#shortened(this.budgetTokens * GAPS_SHARE, (length) => {
      const parts = [...kinds].map(([kind, { count, detail }]) =>
        length < 20 ? `${count} ${kind}` : `${count} ${kind} (${abridged(detail, length)})`,
      );
      return `gaps: ${parts.join("; ")}`;
    });
  }

  #shortened(tokens: number, render: (length: number) => string): string {
    let length = 240;
    while (length > 15 && this.count(render(length)) > tokens) length /= 2;
    return render(length);
  }
}

/** The largest `n` up to `most` for which `fits(n)` was seen to hold; 0, unchecked, if there is none. */
export function mostThatFit(most: number, fits: (n: number) => boolean): number {
  if (most === 0 || fits(most)) return most;
  let low = 0;
  for (let high = most - 1; low < high; ) {
    const middle = (low + high + 1) >> 1;
    if (fits(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** As many of the first items as fit. If that is not all, a gap says how many tokens all would take. */
export function fitList<Item>(
  page: Page,
  items: readonly Item[],
  noun: string,
  sketchOf: (shown: readonly Item[]) => Sketch,
): { sketch: Sketch; shown: Item[] } {
  const tokens = page.tokensNeeded(sketchOf(items));
  const cutTo = (count: number): Sketch => {
    const detail = `${counted(items.length - count, noun)} left out; all need ${tokens} tokens`;
    return { ...sketchOf(items.slice(0, count)), gaps: count < items.length ? [{ kind: "overBudget", detail }] : [] };
  };
  const count = tokens <= page.budgetTokens ? items.length : mostThatFit(items.length, (n) => page.fits(cutTo(n)));
  return { sketch: cutTo(count), shown: items.slice(0, count) };
}
