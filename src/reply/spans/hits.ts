/** Fits ranked lines to the budget, best first, one to a row as grep prints them. */
import type { Hit, Hits } from "../../evidence/results.js";
import { abridged, counted, cut, inline } from "../../text/display.js";
import type { FoundHits } from "../../where/hits.js";
import type { RankedLine } from "../../where/names/name-search.js";
import type { Query } from "../../where/query/query.js";
import { heuristicsOf } from "../receipts/heuristics.js";
import { type Draft, mostThatFit, type Page, type Sketch } from "../page.js";
import { droppedSpan, keptSpan } from "../pieces.js";
import { LISTED_DROPPED } from "../receipts/receipt.js";

const LONGEST_HIT_CHARS = 200;
const CHARS_BEFORE_MATCH = 40;

export function draftHits(page: Page, query: Query, found: FoundHits, topK: number): Draft<Pick<Hits, "hits">> {
  const rows = found.places.slice(0, topK + LISTED_DROPPED).map((place) => {
    const hit = hitOf(page, place);
    const text = rowOf(hit);
    const range = { ...place, startLine: place.line, endLine: place.line };
    return { hit, text, range, signals: place.signals, tokens: page.count(text) };
  });
  const wanted = Math.min(topK, rows.length);
  const sketchOf = (count: number): Sketch => {
    const tally = found.total > 0 ? [`${count} of ${counted(found.total, found.noun)}`] : [];
    const sketch = {
      body: rows
        .slice(0, count)
        .map(({ text }) => text)
        .join("\n"),
      summary: [...tally, ...found.notes].join("; "),
    };
    if (count === wanted) return sketch;
    const tokens = rows.slice(count, wanted).reduce((sum, row) => sum + row.tokens + 1, 0);
    const detail = `${counted(wanted - count, "more hit")} would take ${tokens} more tokens`;
    return { ...sketch, gaps: [{ kind: "overBudget", detail }] };
  };
  const count = mostThatFit(wanted, (n) => page.fits(sketchOf(n)));
  const sketch = sketchOf(count);
  const shown = rows.slice(0, count);
  return {
    ...sketch,
    fields: { hits: shown.map(({ hit }) => hit) },
    kept: shown.map(({ range, tokens, signals }, i) => keptSpan(range, { tokens, signals, reason: `ranked ${i + 1}` })),
    dropped: rows
      .slice(count)
      .map(({ range, tokens, signals }, i) =>
        droppedSpan(range, { tokens, signals, reason: count + i < topK ? "over budget" : "below topK" }),
      ),
    droppedCount: found.total - count,
    heuristics: heuristicsOf(query, sketch.body),
  };
}

/** A long line is shown from just before its match. */
function hitOf(page: Page, { path, lines, line, offset, symbol }: RankedLine): Hit {
  const [first, last] = [lines.startOf(line), lines.endOf(line)];
  const indented = first + Math.max(0, lines.text.slice(first, last).search(/\S/));
  const isFarIn = last - indented > LONGEST_HIT_CHARS && offset - indented > LONGEST_HIT_CHARS / 2;
  const start = isFarIn ? offset - CHARS_BEFORE_MATCH : indented;
  const redacted = page.redact(lines.text, start, Math.min(last, start + LONGEST_HIT_CHARS + 1));
  const text = cut(redacted.replace(/^[\udc00-\udfff]/, ""), LONGEST_HIT_CHARS).trimEnd();
  return { path, line, text, ...(symbol && { symbol: abridged(page.redact(symbol), 80) }) };
}

function rowOf({ path, line, text, symbol }: Hit): string {
  const label = symbol && !text.includes(symbol) ? ` (${symbol})` : "";
  return `${inline(`${path}:${line}${label}`)}: ${text}`;
}
