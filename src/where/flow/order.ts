/** Puts the hops of a flow in the order in which they happen, and chooses the line or two that stand for each. */
import type { CodeSearch } from "../query/request.js";
import { keyLineOf } from "../rank/key-lines.js";
import type { RankedSpan } from "../rank/ranked-span.js";
import { CUTOFFS } from "../weights.js";
import { isSureCall, type FlowLink } from "./links.js";

/** `from` is the hop that leads to it. `lines` are in file order. */
export type Hop = { span: RankedSpan; lines: number[]; from?: RankedSpan; isLinked: boolean };

const LINES_A_HOP = 2;

/** Callers come before what they call, in the order of their lines. Places that nothing links come last. */
export function inOrder(search: CodeSearch, spans: readonly RankedSpan[], allLinks: readonly FlowLink[]): Hop[] {
  const links = allLinks
    .filter(({ from, to, strength }) => strength >= CUTOFFS.link && spans.includes(from) && spans.includes(to))
    .sort(
      (a, b) =>
        Number(isSureCall(b)) - Number(isSureCall(a)) ||
        b.strength * b.weight - a.strength * a.weight ||
        spans.indexOf(a.from) - spans.indexOf(b.from),
    );
  // Each hop hangs from the best link that reaches it, unless that would close a loop.
  const arrivals = new Map<RankedSpan, FlowLink>();
  const startOf = (span: RankedSpan): RankedSpan => (arrivals.has(span) ? startOf(arrivals.get(span)!.from) : span);
  for (const link of links) if (!arrivals.has(link.to) && startOf(link.from) !== link.to) arrivals.set(link.to, link);

  const runFrom = (span: RankedSpan): Hop[] => {
    const onward = [...arrivals.values()]
      .filter(({ from }) => from === span)
      .map(({ to, line }) => ({ line, hops: runFrom(to) }));
    const arrival = arrivals.get(span);
    const leaving = [
      ...onward.toSorted((a, b) => b.hops.length - a.hops.length),
      ...links.filter(({ from, isCall }) => from === span && isCall),
    ].map(({ line }) => line);
    const own = arrival?.toLine ?? keyLineOf(search, span);
    const isSignature = own <= (span.outline.definitions[span.owner ?? -1]?.signature.endLine ?? 0);
    const wanted = isSignature && leaving.length > 0 ? leaving : [...leaving.slice(0, 1), own, ...leaving];
    const lines = [...new Set(wanted)].slice(0, LINES_A_HOP).sort((a, b) => a - b);
    const hop = { span, lines, from: arrival?.from, isLinked: arrival !== undefined || leaving.length > 0 };
    return [hop, ...onward.sort((a, b) => a.line - b.line).flatMap(({ hops }) => hops)];
  };
  const placeOf = ([first]: Hop[]) => (first!.isLinked ? placeInQuery(search, first!.span) : Number.MAX_SAFE_INTEGER);
  return spans
    .filter((span) => !arrivals.has(span))
    .map(runFrom)
    .sort((a, b) => placeOf(a) - placeOf(b))
    .flat();
}

/** People name the start of a flow before its end, in the question and in their guesses. */
function placeInQuery({ matcher }: CodeSearch, { matched, path }: RankedSpan): number {
  const held = [...matched.flatMap(({ terms }) => terms), ...matcher.matchesIn(path).terms];
  const telling = [...new Set(held)].filter((term) => !matcher.hasGuesses || matcher.terms[term]!.guess);
  const sumOf = (measure: (term: number) => number) =>
    telling.reduce((sum, term) => sum + measure(term) * matcher.terms[term]!.share, 0);
  // What has no word of the query is a caller that a link brought in.
  return telling.length > 0 ? sumOf((term) => term) / sumOf(() => 1) : 0;
}
