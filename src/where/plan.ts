/**
 * Which lines are worth showing, and in what order they claim room. A span is first offered as one line, then as its
 * key lines, then whole, so that a small budget loses context and never the line that matched.
 */
import type { Call } from "../evidence/call.js";
import type { LineRange } from "../syntax/types.js";
import type { Lines } from "../text/lines.js";
import { sizeOf } from "./files/pieces.js";
import { holdsLine, isCallable, unitOf } from "./files/symbols.js";
import type { FoundChain } from "./flow/chain.js";
import { furtherLines } from "./flow/further-lines.js";
import type { Hop } from "./flow/hop-lines.js";
import { guessedCallees } from "./names/callees.js";
import { valuesFor } from "./names/values.js";
import type { CodeSearch } from "./query/request.js";
import type { RankedFile } from "./rank/file-ranking.js";
import { keyLineOf, keyLinesOf } from "./rank/key-lines.js";
import type { RankedSpan } from "./rank/ranked-span.js";
import { CUTOFFS, SIZES } from "./weights.js";

/** Some lines of a span. `asText` is false for a one-line pointer. Later text of a span takes in its earlier text. */
export type Offer = LineRange & { span: RankedSpan; asText: boolean; reason?: string; isValue?: boolean };

export type OfferPlan = {
  /** Made on demand, since a large budget is seldom filled. */
  offers: Iterable<Offer>;
  /** The hops of a flow, in the order in which they happen. */
  chain: Hop[];
  /** No span that scores less is offered, unless a stack frame or the chain asks for it. */
  leastScore: number;
};

/** `isGiven` is false for the default, which is only a ceiling: the reply is then short. */
export type Budget = { tokens: number; isGiven: boolean };

type RankedPlaces = FoundChain & { framed: RankedFile[] };
type Cutter = ReturnType<typeof cutterFor>;
type Frame = { span: RankedSpan; line: number };

export async function planOf(search: CodeSearch, found: RankedPlaces, budget: Budget, call: Call): Promise<OfferPlan> {
  const { spans, chain } = found;
  const bestScore = spans[0]?.score ?? 0;
  const shareOfBest = (share: number) => Math.min(bestScore, share * bestScore);
  const short = shortReplyFor(search);
  const leastScore = shareOfBest(budget.isGiven ? CUTOFFS.withBudget : short.cutoff);
  const related = spans.filter(({ score }) => score >= leastScore);
  const frames = framesIn(found);
  const cutter = cutterFor(search, [...frames, ...chain.map(({ span, lines }) => ({ span, line: lines[0]! }))]);

  const { pointer, text } = cutter;
  const first = (search.query.isReport ? undefined : frames[0]?.span) ?? related[0];
  const others = related.filter((span) => span !== first);

  const isRival = ({ score }: RankedSpan) => score >= shareOfBest(CUTOFFS.rival);
  const shown: Offer[] = [
    ...frames.map(({ span, line }) => ({ ...pointer(span, line), reason: "the query names this line" })),
    ...flowOffers(search, found, cutter),
  ];
  if (first && chain.length === 0) {
    shown.push(...[0, SIZES.rivalChars, SIZES.bestChars].map((mostChars) => text(first, mostChars)));
    const beside = { spans, others, isRival, pointers: short.pointers };
    if (!budget.isGiven) shown.push(...shortReplyOffers(search, text(first, SIZES.bestChars), beside, cutter));
  }
  const values = chain.length > 0 || search.query.isReport ? [] : await valuesFor(search, shown, call);

  function* offers(): Iterable<Offer> {
    yield* shown;
    for (const value of values) {
      const span = spans.find((each) => each.path === value.path && holdsLine(each, value.startLine)) ?? value;
      yield { ...pointer(span, value.startLine), reason: "sets a name that is shown", isValue: true };
    }
    if (!first || !budget.isGiven) return;
    for (const mostChars of [SIZES.otherChars, Infinity]) for (const { span } of chain) yield text(span, mostChars);
    yield* [text(first, SIZES.bestChars), text(first, Infinity)];
    const nextBest = onePerDefinition([first, ...others]).slice(1, 1 + budget.tokens / SIZES.tokensAPointer);
    for (const span of nextBest) yield pointer(span);
    for (const span of others) yield* [pointer(span), text(span, SIZES.otherChars), text(span, Infinity)];
  }
  return { offers: offers(), chain, leastScore };
}

/** Each hop's main line first, so that a small budget still shows the whole chain. */
function flowOffers(search: CodeSearch, { chain, nearby }: FoundChain, { pointer, text }: Cutter): Offer[] {
  const ofHop = (offer: Offer) => ({ ...offer, reason: "a hop of the flow" });
  const shortEnd = chain.slice(-1).filter(({ span }) => sizeOf(span.lines, span) <= SIZES.endChars);
  return [
    ...chain.map(({ span }) => ofHop(pointer(span))),
    ...chain.flatMap(({ span, lines }) => lines.map((line) => ofHop(pointer(span, line)))),
    ...shortEnd.map(({ span }) => ofHop(text(span, Infinity))),
    ...nearby.map(({ span, line }) => pointer(span, line)),
    ...furtherLines(search, chain).map(({ span, line }) => ofHop(pointer(span, line))),
  ];
}

/** `others` are the next best spans. A rival is one that scores nearly as well as the best. */
type RunnersUp = {
  spans: RankedSpan[];
  others: RankedSpan[];
  isRival: (span: RankedSpan) => boolean;
  pointers: number;
};

/** What a reply with no budget adds to the best span's key lines: the rest of its function, what that calls, and runners-up. */
function* shortReplyOffers(
  search: CodeSearch,
  keyLines: Offer,
  { spans, others, isRival, pointers }: RunnersUp,
  { pointer, text }: Cutter,
): Iterable<Offer> {
  const parts = wholeFunctionOf(keyLines, spans);
  const best = parts?.map((span) => text(span, Infinity)) ?? [keyLines];
  yield* best;
  const callees = guessedCallees(search, best, spans).slice(0, SIZES.callees);
  // Every part of a definition has its name, so for a name the other parts are no further answer.
  const taken = [...(parts || search.query.class === "name" ? [keyLines] : []), ...callees].map(({ span }) => span);
  const nextBest = onePerDefinition([...taken, ...others]).slice(taken.length, taken.length + pointers);
  yield* nextBest.map((span) => pointer(span));
  let room = best.reduce((left, offer) => left - charsOf(offer.span.lines, offer), SIZES.shortChars);
  const takesRoom = (offer: Offer) => (room -= charsOf(offer.span.lines, offer)) >= 0;
  for (const { span, line } of callees) {
    const body = text(span, SIZES.calleeChars, line);
    yield { ...(takesRoom(body) ? body : pointer(span)), reason: "a guess that the best lines call" };
  }
  const rivals = nextBest.slice(0, SIZES.rivals).filter(isRival);
  yield* rivals.map((span) => text(span, SIZES.rivalChars)).filter(takesRoom);
}

/** The parts of the function that some lines are in, if it is short and matches beyond them: a reader would open the rest. */
function wholeFunctionOf(shown: Offer, spans: readonly RankedSpan[]): RankedSpan[] | undefined {
  const { path, lines, outline, owner } = shown.span;
  const unit = unitOf(outline, owner);
  const definition = outline.definitions[unit ?? -1];
  if (!definition || !isCallable(definition) || charsOf(lines, definition) > SIZES.wholeChars) return undefined;
  const parts = spans.filter((span) => span.path === path && unitOf(outline, span.owner) === unit);
  return parts.some(({ matched }) => matched.some(({ line }) => !holdsLine(shown, line))) ? parts : undefined;
}

/** Indentation is nearly free in tokens. */
function charsOf(lines: Lines, { startLine, endLine }: LineRange): number {
  return lines.slice(startLine, endLine).replace(/^[ \t]+/gm, "").length;
}

/** The less sure the ranking, the more pointers. */
function shortReplyFor({ query, matcher }: CodeSearch): { cutoff: number; pointers: number } {
  if (query.isReport || query.class === "sweep") return { cutoff: CUTOFFS.unguessed, pointers: SIZES.broadPointers };
  if (!matcher.hasGuesses) return { cutoff: CUTOFFS.unguessed, pointers: SIZES.unguessedPointers };
  return { cutoff: CUTOFFS.pointer, pointers: SIZES.pointers };
}

/** `given` are lines that stand for their spans in place of the best match. */
function cutterFor(search: CodeSearch, given: Frame[]) {
  const keyLines = new Map(given.toReversed().map(({ span, line }) => [span, line]));
  const texts = new Map<RankedSpan, LineRange>();
  const lineOf = (span: RankedSpan) => keyLines.get(span) ?? keyLines.set(span, keyLineOf(search, span)).get(span)!;
  const pointer = (span: RankedSpan, line = lineOf(span)): Offer => ({
    span,
    startLine: line,
    endLine: line,
    asText: false,
  });
  const text = (span: RankedSpan, mostChars: number, line = lineOf(span)): Offer => {
    const now = keyLinesOf(search, span, line, mostChars);
    const before = texts.get(span) ?? now;
    const range = {
      startLine: Math.min(now.startLine, before.startLine),
      endLine: Math.max(now.endLine, before.endLine),
    };
    texts.set(span, range);
    return { span, ...range, asText: true };
  };
  return { pointer, text };
}

function onePerDefinition(spans: RankedSpan[]): RankedSpan[] {
  const seen = new Set<string>();
  return spans.filter(({ path, outline, owner, startLine }) => {
    const key = `${unitOf(outline, owner) ?? `line ${startLine}`} ${path}`;
    return !seen.has(key) && seen.add(key);
  });
}

/** The lines that stack frames and `path:line` name, the innermost first. A blank line between pieces is in no span. */
function framesIn({ spans, framed }: RankedPlaces): Frame[] {
  return framed
    .flatMap(({ file, mentions }) => mentions.map((mention) => ({ ...mention, path: file.path })))
    .sort((a, b) => b.weight - a.weight)
    .flatMap(({ path, line = 0 }) => {
      const span = spans.find((each) => each.path === path && holdsLine(each, line));
      return span ? [{ span, line }] : [];
    });
}
