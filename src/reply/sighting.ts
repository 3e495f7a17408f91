/** A navigation step's passages, from a given one on, for as many as fit. Reading on always advances. */
import type { Citation, Gap } from "../evidence/results.js";
import { abridged, inline } from "../text/display.js";
import type { Exhibit, Sighting } from "../why/investigate/exhibit.js";
import { type Draft, mostThatFit, type Page, type Sketch } from "./page.js";
import { citationOf, keptQuote, renderAddress, renderQuote } from "./pieces.js";

export type SightingFields = {
  citations: Citation[];
  /** The `from` that shows the next passages. */
  next?: number;
};

/** No passage takes fewer tokens than this, so no more than a budget's worth are ever rendered. */
const FEWEST_TOKENS = 15;
const LONGEST_NOTE_CHARS = 600;

export function draftSighting(
  page: Page,
  { exhibits, note }: Sighting,
  from = 1,
): Draft<SightingFields> & { shown: Exhibit[] } {
  const entries = exhibits.slice(from - 1, from - 1 + Math.ceil(page.budgetTokens / FEWEST_TOKENS)).map((exhibit) => {
    const citation = { ...citationOf(page, exhibit.quote), sourceId: exhibit.id };
    const label = [
      `[sourceId ${exhibit.id}] ${page.redact(renderAddress(citation))}`,
      inline(page.redact(exhibit.caption)),
    ];
    return { exhibit, citation, text: [label.filter(Boolean).join(", "), ...renderQuote(citation.quote)].join("\n") };
  });
  const wholeNote = inline(abridged(page.redact(note), LONGEST_NOTE_CHARS));
  const heading =
    page.count(wholeNote) <= page.budgetTokens / 4 ? wholeNote : abridged(wholeNote, page.budgetTokens / 12);
  const nextAfter = (passed: number) => (from + passed <= exhibits.length ? from + passed : undefined);
  const sketch = (count: number, passed = count, gaps: Gap[] = []): Sketch => {
    const next = nextAfter(passed);
    const range = count > 0 ? `passages ${from}-${from + count - 1}` : "no passage";
    const body = [heading, ...entries.slice(0, count).map(({ text }) => text)].join("\n\n");
    return { body, summary: `${range} of ${exhibits.length}${next ? `; for more, ask with from ${next}` : ""}`, gaps };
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
    kept: kept.map(({ exhibit, text }) =>
      keptQuote(exhibit.quote, { tokens: page.count(text), signals: [], reason: "shown" }),
    ),
    shown: kept.map(({ exhibit }) => exhibit),
  };
}
