/** Fits a map to the budget: each file's path once, then the chosen signatures in the file's own order. */
import type { Selection } from "../../evidence/results.js";
import { counted, inline } from "../../text/display.js";
import type { CodeMap, Signature } from "../../where/map.js";
import { heuristicsOf } from "../receipts/heuristics.js";
import { type Draft, mostThatFit, type Page } from "../page.js";
import { droppedSpan, keptSpan, numbered, spanOf } from "../pieces.js";
import { LISTED_DROPPED } from "../receipts/receipt.js";

const FEWEST_TOKENS_A_SIGNATURE = 4;

export function draftMap(page: Page, { query, signatures, notes }: CodeMap): Draft<Pick<Selection, "spans">> {
  const ordered = [...new Set(signatures.flatMap(withParents))];
  const mostShown = Math.min(ordered.length, Math.floor(page.budgetTokens / FEWEST_TOKENS_A_SIGNATURE));
  const entries = ordered.slice(0, mostShown + LISTED_DROPPED).map((signature) => {
    const span = spanOf(page, signature);
    return { signature, span, text: numbered(span) };
  });
  const sketchOf = (count: number) => {
    const files = new Map<string, typeof entries>();
    for (const entry of entries.slice(0, count)) {
      const listed = files.get(entry.span.path) ?? [];
      files.set(entry.span.path, listed);
      listed.push(entry);
    }
    for (const listed of files.values()) listed.sort((a, b) => a.span.startLine - b.span.startLine);
    const blocks = [...files].map(([path, listed]) =>
      [inline(`${path}:`), ...listed.map(({ text }) => text)].join("\n"),
    );
    const tally = ordered.length > 0 ? [`${count} of ${counted(ordered.length, "signature")} kept`] : [];
    const next = entries[count];
    const gaps =
      count === 0 && next
        ? [{ kind: "overBudget" as const, detail: `${page.count(next.text)} tokens for the first signature` }]
        : [];
    return {
      body: blocks.join("\n\n"),
      summary: [...tally, ...notes].join("; "),
      gaps,
      shown: [...files.values()].flat(),
    };
  };
  const count = mostThatFit(mostShown, (n) => page.fits(sketchOf(n)));
  const { shown, ...sketch } = sketchOf(count);
  const decision = ({ signature, text }: (typeof entries)[number], reason: string) => ({
    tokens: page.count(text),
    signals: signature.signals,
    reason,
  });
  return {
    ...sketch,
    fields: { spans: shown.map(({ span }) => span) },
    kept: shown.map((entry) => keptSpan(entry.signature, decision(entry, "a signature in a ranked file"))),
    dropped: entries
      .slice(count, count + LISTED_DROPPED)
      .map((entry) => droppedSpan(entry.signature, decision(entry, "over budget"))),
    droppedCount: ordered.length - count,
    heuristics: heuristicsOf(query, sketch.body),
  };
}

/** A method means little without its class, so the class comes first. */
function withParents(signature: Signature): Signature[] {
  return signature.parent ? [...withParents(signature.parent), signature] : [signature];
}
