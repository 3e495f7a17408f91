/** Fits a selection to the budget: takes each offer that there is room for, and records what became of every span. */
import type { Gap, Selection } from "../../evidence/results.js";
import { counted } from "../../text/display.js";
import type { FoundContext } from "../../where/context.js";
import { sizeOf } from "../../where/files/pieces.js";
import type { Offer } from "../../where/plan.js";
import type { RankedSpan } from "../../where/search.js";
import type { SpanReasons } from "../../why/line/span-reasons.js";
import { formatPlace } from "../../workspace/place.js";
import { type Block, blockOf, runsOf, secondLineOf } from "./blocks.js";
import { heuristicsOf } from "../receipts/heuristics.js";
import type { Draft, Page } from "../page.js";
import { droppedSpan, keptSpan, renderSpan, spanOf } from "../pieces.js";
import { withReasons } from "./span-notes.js";

type Fields = Pick<Selection, "spans">;
/** An offer that there was no room for. */
type Misfit = { offer: Offer; tokens: number; room: number };

/** From this share of the best span's score up, a span that had no room is a gap. */
const MISSED_ABOVE = 0.9;
/** Kept clear of reasons, so that they never push the best span out. */
const FOOTER_SHARE = 0.35;
const MOST_MISFITS = 24;
const LONGEST_POINTER_CHARS = 240;
const LONGEST_COUNTED_CHARS = 20_000;
/** Each must be counted, which is a good part of a short reply's time. */
const LISTED_DROPPED_SPANS = 12;

export function draftSelection(page: Page, context: FoundContext, reasons: SpanReasons = new Map()): Draft<Fields> {
  return wholeScope(page, context, reasons) ?? bestSpans(page, context, reasons);
}

function wholeScope(
  page: Page,
  { wholeScope: files = [], spans: ranked, query, notes }: FoundContext,
  reasons: SpanReasons,
): Draft<Fields> | undefined {
  const ranges = files.map(({ path, lines }) => ({ path, lines, startLine: 1, endLine: lines.count }));
  const plain = ranges.map((range) => spanOf(page, range)).map((span) => ({ span, text: renderSpan(span) }));
  const noted = withReasons(page, plain, reasons, page.budgetTokens);
  const spans = noted.blocks.map(({ span }) => span);
  const rendered = noted.blocks.map(({ text }) => text);
  const summary = [`the whole scope fits: ${counted(files.length, "file")}`, ...notes].join("; ");
  const sketch = { body: rendered.join("\n\n"), summary, gaps: noted.gaps };
  if (files.length === 0 || !page.fits(sketch)) return undefined;
  const kept = ranges.map((range, i) => {
    const signals = ranked.find(({ path }) => path === range.path)?.signals ?? [];
    return keptSpan(range, { tokens: page.count(plain[i]?.text ?? ""), signals, reason: "the whole scope fits" });
  });
  return { ...sketch, fields: { spans }, kept: [...kept, ...noted.kept], heuristics: heuristicsOf(query, sketch.body) };
}

function bestSpans(page: Page, context: FoundContext, reasons: SpanReasons): Draft<Fields> {
  const { spans: ranked, leastScore, query, notes } = context;
  const room = page.budgetTokens - page.tokensNeeded({ body: "", summary: notes.join("; ") });
  const { accepted, misfits, isFull } = choose(page, context.offers, room);
  const sketchNow = () => {
    const shown = blocksOf(page, context, accepted);
    const roomForReasons = page.budgetTokens * (1 - FOOTER_SHARE) - page.count(shown[0]?.text ?? "");
    const { blocks, kept: quotes, gaps } = withReasons(page, shown, reasons, roomForReasons);
    const taken = new Set(accepted.map(({ span }) => span));
    const dropped = ranked.filter((span) => !taken.has(span));
    const near = dropped.filter(({ score }) => score >= MISSED_ABOVE * ranked[0]!.score);
    const missed = near
      .flatMap((span) => misfits.get(span) ?? [])
      .slice(0, 1)
      .map(gapFor);
    const more = near.length > 0 && missed.length === 0 ? [`${counted(near.length, "more place")} as good`] : [];
    const body = blocks
      .map((block, i) => (i > 0 && block.members[0].asText ? `\n${block.text}` : block.text))
      .join("\n");
    return {
      body,
      summary: [...more, ...notes].join("; "),
      gaps: [...missed, ...gaps],
      shown,
      blocks,
      quotes,
      dropped,
    };
  };
  let sketch = sketchNow();
  // Gaps, reasons and the footer's own words were not known while choosing.
  while (accepted.length > 0 && !page.fits(sketch)) {
    const offer = accepted.pop()!;
    const tokens = tokensOf(page, offer);
    misfits.set(offer.span, {
      offer,
      tokens,
      room: Math.max(0, tokens - (page.tokensNeeded(sketch) - page.budgetTokens)),
    });
    sketch = sketchNow();
  }
  const { shown, blocks, quotes, dropped, ...text } = sketch;
  const keptOf = ({ range, members: [{ span, reason }, ...others], text: own }: Block) => {
    const merged = others.length > 0 ? `, merged with ${counted(others.length, "neighbour")}` : "";
    const why = (reason ?? `ranked ${ranked.indexOf(span) + 1}`) + merged;
    return keptSpan(range, { tokens: page.count(`${own}\n`), signals: span.signals, reason: why });
  };
  const whyNoMore = isFull
    ? "the budget ran out before it"
    : context.chain.length > 0
      ? "not on the chain"
      : "enough was shown";
  const droppedOf = (span: RankedSpan) => {
    const misfit = misfits.get(span);
    const offer = misfit?.offer ?? { span, startLine: span.startLine, endLine: span.endLine, asText: true };
    const reason = misfit
      ? `over budget: ${counted(misfit.room, "token")} left`
      : span.score < leastScore
        ? `scores below ${leastScore.toFixed(3)}, too far from the best`
        : `ranked ${ranked.indexOf(span) + 1}, and ${whyNoMore}`;
    const place = { path: span.path, symbol: span.symbol, startLine: offer.startLine, endLine: offer.endLine };
    return droppedSpan(place, { tokens: misfit?.tokens ?? tokensOf(page, offer), signals: span.signals, reason });
  };
  return {
    ...text,
    fields: { spans: blocks.map(({ span }) => span) },
    kept: [...shown.map(keptOf), ...quotes],
    dropped: dropped.slice(0, LISTED_DROPPED_SPANS).map(droppedOf),
    droppedCount: dropped.length,
    heuristics: heuristicsOf(query, text.body),
  };
}

/** Greedy: an offer that does not fit is passed over, and a smaller one after it may still go in. */
function choose(page: Page, offers: Iterable<Offer>, roomTokens: number) {
  const accepted: Offer[] = [];
  const misfits = new Map<RankedSpan, Misfit>();
  const costs = new Map<Offer, number>();
  const texts = new Map<string, RankedSpan>();
  let room = roomTokens;
  let misfitCount = 0;
  for (const offer of offers) {
    const { span, startLine, asText } = offer;
    const earlier = accepted.filter((each) => each.span === span && costs.has(each));
    if (earlier.some((each) => takesIn(each, offer))) continue;
    // A copy of text that is already shown keeps its pointer. A very long line is no pointer, unless it was asked for.
    if (
      asText
        ? (texts.get(span.text) ?? span) !== span
        : !offer.reason && span.lines.slice(startLine).trim().length > LONGEST_POINTER_CHARS
    )
      continue;
    const replaced = earlier.filter((each) => takesIn(offer, each));
    const free = replaced.reduce((sum, each) => sum + costs.get(each)!, room);
    const tokens = tokensOf(page, offer);
    if (tokens > free) {
      if (!misfits.has(span)) misfits.set(span, { offer, tokens, room: Math.max(0, free) });
      if (++misfitCount > MOST_MISFITS) break;
      continue;
    }
    for (const each of replaced) costs.delete(each);
    const taken = { ...offer, reason: offer.reason ?? replaced[0]?.reason };
    accepted.push(taken);
    costs.set(taken, tokens);
    if (asText) texts.set(span.text, span);
    room = free - tokens;
  }
  return { accepted, misfits, isFull: misfitCount > MOST_MISFITS };
}

function takesIn(outer: Offer, inner: Offer): boolean {
  const isAround = outer.startLine <= inner.startLine && inner.endLine <= outer.endLine;
  return outer.span === inner.span && isAround && (outer.asText || !inner.asText);
}

/** The hops of a flow in their order; then text, and then pointers, each in the order of the offers. */
function blocksOf(page: Page, { chain }: FoundContext, accepted: Offer[]): Block[] {
  const latest = accepted.filter((offer, i) => !accepted.slice(i + 1).some((later) => takesIn(later, offer)));
  const hopAt = (run: Offer[]) => chain.findIndex((hop) => run.some(({ span }) => span === hop.span));
  const orderOf = (run: Offer[]) => (hopAt(run) >= 0 ? hopAt(run) : chain.length + Number(!run[0]!.asText));
  const runs = runsOf(latest).sort(
    (a, b) => orderOf(a) - orderOf(b) || (hopAt(a) >= 0 ? a[0].startLine - b[0].startLine : 0),
  );
  const hops = [...new Set(runs.map((run) => chain[hopAt(run)]))].filter(Boolean);
  return runs.map((run, i) => {
    const hop = chain[hopAt(run)];
    if (hop && !run[0].asText && runs[i - 1]?.[0].span === hop.span) return secondLineOf(page, run[0]);
    if (!hop) return blockOf(page, run);
    const [step, from] = [hops.indexOf(hop) + 1, hops.findIndex((each) => each?.span === hop.from) + 1];
    return blockOf(page, run, from === step - 1 ? `${step}.` : `${step}. (${from > 0 ? `from ${from}` : "new start"})`);
  });
}

/** One line of a bundle can take seconds to count. Its start is counted, and the rest taken to be like it. */
function tokensOf(page: Page, offer: Offer): number {
  const { lines } = offer.span;
  const chars = sizeOf(lines, offer);
  if (chars <= LONGEST_COUNTED_CHARS) return page.count(`${blockOf(page, [offer]).text}\n`);
  const sample = lines.slice(offer.startLine, offer.endLine).slice(0, LONGEST_COUNTED_CHARS / 4);
  return Math.ceil((page.count(sample) * chars) / sample.length);
}

function gapFor({ offer, tokens }: Misfit): Gap {
  const about = sizeOf(offer.span.lines, offer) > LONGEST_COUNTED_CHARS ? "about " : "";
  const detail = `${about}${tokens} tokens for ${formatPlace(offer.span.path, offer.startLine, offer.endLine)}`;
  return { kind: "overBudget", detail };
}
