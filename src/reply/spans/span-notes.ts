/** Puts a recorded reason under the span that it explains. Code comes first: reasons take only a share of the budget. */
import type { Gap, Span } from "../../evidence/results.js";
import { inline } from "../../text/display.js";
import type { RankedSpan } from "../../where/search.js";
import type { SpanReasons } from "../../why/line/span-reasons.js";
import type { RankedQuote } from "../../why/verdict.js";
import { formatPlace } from "../../workspace/place.js";
import type { Page } from "../page.js";
import { citationOf, keptQuote, renderAddress, renderQuote } from "../pieces.js";
import type { KeptPiece } from "../receipts/receipt.js";

type Shown = { span: Span; text: string };
export type Annotated<Block> = { blocks: Block[]; kept: KeptPiece[]; gaps: Gap[] };

const BUDGET_SHARE = 0.35;

/** At most one reason a block, none twice, and no comment that a block shows anyway. Together they fit in `roomTokens`. */
export function withReasons<Block extends Shown>(
  page: Page,
  blocks: readonly Block[],
  reasons: SpanReasons,
  roomTokens: number,
): Annotated<Block> {
  const annotated: Annotated<Block> = { blocks: [...blocks], kept: [], gaps: [] };
  const said = new Set<string>();
  let room = Math.min(roomTokens, page.budgetTokens * BUDGET_SHARE);
  for (const [about, passages] of reasons) {
    const at = annotated.blocks.findIndex(
      ({ span }) => holds(about, span.path, span.startLine) || holds(span, about.path, about.startLine),
    );
    const block = annotated.blocks[at];
    const passage = passages.find((each) => !said.has(each.quote.text) && !isOnShow(each, blocks));
    if (!block || block.span.why || !passage) continue;
    const why = citationOf(page, passage.quote);
    const note = [labelOf(about, renderAddress(why), page.redact(passage.role)), ...renderQuote(why.quote)].join("\n");
    const tokens = page.count(note);
    if (tokens > room) {
      const detail = `${tokens} tokens for the reason for ${formatPlace(about.path, about.startLine, about.endLine)}`;
      annotated.gaps.push({ kind: "overBudget", detail });
      continue;
    }
    room -= tokens;
    said.add(passage.quote.text);
    annotated.blocks[at] = { ...block, span: { ...block.span, why }, text: `${block.text}\n${note}` };
    annotated.kept.push(
      keptQuote(passage.quote, { tokens, signals: passage.signals, reason: `reason: ${page.redact(passage.role)}` }),
    );
  }
  return annotated;
}

function labelOf({ startLine, endLine }: RankedSpan, address: string, role: string): string {
  return inline(`why ${startLine}${endLine > startLine ? `-${endLine}` : ""}: ${address}, ${role}`);
}

function isOnShow({ quote }: RankedQuote, blocks: readonly Shown[]): boolean {
  const { kind, commit, path } = quote.source.address;
  return kind === "comment" && !commit && blocks.some(({ span }) => holds(span, path, quote.startLine));
}

function holds(span: Pick<Span, "path" | "startLine" | "endLine">, path: string | undefined, line: number): boolean {
  return span.path === path && span.startLine <= line && line <= span.endLine;
}
