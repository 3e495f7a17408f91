/** Turns the offers that were taken into what a reply shows: blocks of numbered lines, and one-line pointers. */
import { posix } from "node:path";
import type { Span } from "../../evidence/results.js";
import type { Definition, LineRange } from "../../syntax/types.js";
import { abridged, inline } from "../../text/display.js";
import { holdsLine, isContainer, symbolOf } from "../../where/files/symbols.js";
import type { Offer } from "../../where/plan.js";
import type { RankedSpan } from "../../where/search.js";
import type { Page } from "../page.js";
import { type FileLines, renderSpan, spanOf } from "../pieces.js";

/** `members` are best first. */
export type Block = { range: FileLines; members: [Offer, ...Offer[]]; span: Span; text: string };

const LISTED_NAMES = 3;
const LONGEST_LABEL_CHARS = 80;

/** Text that touches is merged. The blocks keep the order of their first offers. */
export function runsOf(taken: readonly Offer[]): Block["members"][] {
  const runs = new Map<Offer, Block["members"]>();
  const latest = new Map<string, Offer>();
  for (const offer of taken.toSorted((a, b) => a.startLine - b.startLine)) {
    const above = latest.get(offer.span.path);
    const run = above && touches(above, offer) ? runs.get(above)! : undefined;
    run?.push(offer);
    runs.set(offer, run ?? [offer]);
    latest.set(offer.span.path, offer);
  }
  return [...new Set(taken.map((offer) => runs.get(offer)!))];
}

function touches(above: Offer, below: Offer): boolean {
  const { lines } = above.span;
  return (
    above.asText &&
    below.asText &&
    !/\S/.test(lines.text.slice(lines.endOf(above.endLine), lines.startOf(below.startLine)))
  );
}

/** `run` is in file order. `lead` opens a pointer's row: `also:`, or the number of a hop. */
export function blockOf(page: Page, run: Block["members"], lead?: string): Block {
  const members = run.toSorted((a, b) => b.span.score - a.span.score) as Block["members"];
  const [{ span: best, asText, isValue }] = members;
  const lines = { startLine: run[0].startLine, endLine: run.at(-1)!.endLine };
  const symbol = symbolOf(best.outline, holderOf(best, members[0]));
  const range = { path: best.path, lines: best.lines, symbol, ...lines };
  const span = spanOf(page, range);
  const label = abridged(page.redact(labelOf(best, lines, asText)), LONGEST_LABEL_CHARS);
  if (asText) return { range, members, span, text: [lead, renderSpan(span, label)].filter(Boolean).join(" ") };
  const place = `${span.path}:${span.startLine}`;
  const address = isValue ? `set at ${place}` : [lead ?? "also:", place, label].filter(Boolean).join(" ");
  return { range, members, span, text: `${inline(address)}: ${span.text.trim()}` };
}

/** Another line of the pointer just above, which has given the path. */
export function secondLineOf(page: Page, offer: Offer): Block {
  const block = blockOf(page, [offer]);
  return { ...block, text: `  ${offer.startLine}: ${block.span.text.trim()}` };
}

/** The index of the innermost definition that holds all of some lines. */
function holderOf({ outline }: RankedSpan, { startLine, endLine }: LineRange): number | undefined {
  const index = outline.definitions.findLastIndex((each) => holdsLine(each, startLine) && holdsLine(each, endLine));
  return index < 0 ? undefined : index;
}

/** What some lines hold: `function backoff`, `in Client.send (40-210)`, or `backoff, retry`. */
function labelOf(span: RankedSpan, range: LineRange, asText: boolean): string {
  const { outline, lines, path } = span;
  const index = holderOf(span, range);
  const holder = outline.definitions[index ?? -1];
  const isWhole = ({ nameLine, endLine }: Definition) => holdsLine(range, nameLine) && holdsLine(range, endLine);
  const extent = ({ signature, endLine }: Definition) => `(${signature.startLine}-${endLine})`;
  const held = outline.definitions.filter(
    (each) => each.parent === index && each.startLine <= range.endLine && range.startLine <= each.endLine,
  );
  const name = withoutFileName(symbolOf(outline, index) ?? "", path);
  if (holder && isWhole(holder)) return asText ? `${holder.kind} ${name}` : "";
  if (holder && (held.length === 0 || !isContainer(holder))) return `in ${name} ${extent(holder)}`;
  const names = held
    .slice(0, LISTED_NAMES)
    .map((each) => (isWhole(each) ? each.name : `part of ${each.name} ${extent(each)}`));
  const more = held.length > LISTED_NAMES ? ` and ${held.length - LISTED_NAMES} more` : "";
  if (holder) return `in ${name}: ${names.join(", ")}${more}`;
  let hasOtherCode = false;
  for (let line = range.startLine; line <= range.endLine && held.length > 0 && !hasOtherCode; line++)
    hasOtherCode = /\w/.test(lines.slice(line)) && !held.some((each) => holdsLine(each, line));
  return names.join(", ") + (more || (hasOtherCode ? " and top-level code" : ""));
}

/** The address has just said `retry_service.rb`, so `RetryService.call` is `call`. */
function withoutFileName(symbol: string, path: string): string {
  const plain = (text: string) => text.toLowerCase().replace(/[_-]/g, "");
  const names = symbol.split(".");
  return names
    .slice(
      names
        .slice(0, -1)
        .map(plain)
        .indexOf(plain(posix.parse(path).name)) + 1,
    )
    .join(".");
}
