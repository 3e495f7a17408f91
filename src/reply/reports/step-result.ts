/** A navigation step's passages, from a given one on, for as many as fit. Reading on always advances. */
import type { Citation, Gap } from "../../evidence/results.js";
import { abridged, inline } from "../../text/display.js";
import type { ShownPassage, StepResult } from "../../why/investigate/shown.js";
import { type Draft, mostThatFit, type Page, type Sketch } from "../page.js";
import { citationOf, keptQuote, renderAddress, renderQuote } from "../pieces.js";

export type StepFields = {
  citations: Citation[];
  /** The `from` that shows the next passages. */
  next?: number;
};

/** No passage takes fewer tokens than this, so no more than a budget's worth are ever rendered. */
const FEWEST_TOKENS = 15;
const LONGEST_NOTE_CHARS = 600;

export function draftStepResult(
  page: Page,
  { passages, note }: StepResult,
  from = 1,
): Draft<StepFields> & { shown: ShownPassage[] } {
  const entries = passages.slice(from - 1, from - 1 + Math.ceil(page.budgetTokens / FEWEST_TOKENS)).map((passage) => {
    const citation = { ...citationOf(page, passage.quote), sourceId: passage.id };
    const label = [
      `[sourceId ${passage.id}] ${page.redact(renderAddress(citation))}`,
      inline(page.redact(passage.caption)),
    ];
    return { passage, citation, text: [label.filter(Boolean).join(", "), ...renderQuote(citation.quote)].join("\n") };
  });
  const wholeNote = inline(abridged(page.redact(note), LONGEST_NOTE_CHARS));
  const heading =
    page.count(wholeNote) <= page.budgetTokens / 4 ? wholeNote : abridged(wholeNote, page.budgetTokens / 12);
  const nextAfter = (passed: number) => (from + passed <= passages.length ? from + passed : undefined);
  const sketch = (count: number, passed = count, gaps: Gap[] = []): Sketch => {
    const next = nextAfter(passed);
    const range = count > 0 ? `passages ${from}-${from + count - 1}` : "no passage";
    const body = [heading, ...entries.slice(0, count).map(({ text }) => text)].join("\n\n");
    return { body, summary: `${range} of ${passages.length}${next ? `; for more, ask with from ${next}` : ""}`, gaps };
  };

  const count = mostThatFit(entries.length, (n) => page.fits(sketch(n)));
  const isStuck = count === 0 && entries.length > 0;
  const gaps: Gap[] = isStuck
    ? [{ kind: "overBudget", detail: `passage ${from} needs ${page.tokensNeeded(sketch(1))} tokens` }]
    : [];
  const passed = isStuck ? 1 : count;
  const kept = entries.slice(0, count);
  const next = nextAfter(passed);
  return {
    ...sketch(count, passed, gaps),
    fields: { citations: kept.map(({ citation }) => citation), ...(next && { next }) },
    kept: kept.map(({ passage, text }) =>
      keptQuote(passage.quote, { tokens: page.count(text), signals: [], reason: "shown" }),
    ),
    shown: kept.map(({ passage }) => passage),
  };
}
