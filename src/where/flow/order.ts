/** Puts the hops of a flow in the order in which they happen, and follows the last one to where the work is done. */
import { partsOf } from "../../text/terms.js";
import { actsOutside, reports } from "../files/code-lines.js";
import { type Matcher, shareOf } from "../query/matching.js";
import type { RankedSpan } from "../rank/ranked-span.js";
import { CUTOFFS } from "../weights.js";
import type { FlowLink } from "./links.js";
import type { Arrivals } from "./pick.js";

/** `arrival` is the link that reaches it. `isEnd` holds for the last that was picked, and for those that follow it. */
export type OrderedHop = { span: RankedSpan; arrival?: FlowLink; isEnd?: boolean };

const MOST_AFTER_THE_END = 2;

/** Callers come before what they call, in the order of their lines. A hop that nothing links is left out. */
export function inOrder(matcher: Matcher, arrivals: Arrivals, links: readonly FlowLink[]): OrderedHop[] {
  const taken = [...arrivals.values()].flatMap((link) => link ?? []).sort((a, b) => a.line - b.line);
  const runFrom = (span: RankedSpan): OrderedHop[] => [
    { span, arrival: arrivals.get(span) },
    ...taken.filter(({ from }) => from === span).flatMap(({ to }) => runFrom(to)),
  ];
  const runs = [...arrivals.keys()].filter((span) => !arrivals.get(span)).map(runFrom);
  const hops = (taken.length > 0 ? runs.filter((run) => run.length > 1) : runs.slice(0, 1))
    .sort((a, b) => placeInQuery(matcher, a) - placeInQuery(matcher, b))
    .flat();
  const onward = links.filter(({ to, strength }) => strength >= CUTOFFS.sureLink && !arrivals.has(to));
  for (let added = 0, end = hops.at(-1); end && added < MOST_AFTER_THE_END; added++, end = hops.at(-1)) {
    end.isEnd = true;
    const link = linkAfter(
      end,
      onward.filter(({ to }) => !hops.some(({ span }) => span === to)),
    );
    if (!link) break;
    hops.push({ span: link.to, arrival: link, isEnd: true });
  }
  return hops.length > 1 ? hops : [];
}

/** After the last hop: its call that sends or stores, else a later one of its caller's, else a read of its value. */
function linkAfter({ span, arrival }: OrderedHop, links: FlowLink[]): FlowLink | undefined {
  const acts = links.filter(({ from, to, line, toLine }) => {
    const name = to.outline.definitions[to.owner ?? -1]?.name ?? "";
    // A bare `post(` or `send(` is more likely a library's, so the flow ends on that line.
    const isBare = partsOf(name).length === 1 && from.lines.slice(line).includes(`${name}(`);
    return toLine === undefined && !isBare && actsOutside(`${name}(`) && !reports(`${name}(`);
  });
  const followsValue = !arrival || arrival.toLine !== undefined;
  return (
    acts.findLast(({ from }) => from === span) ??
    acts.findLast(({ from, line }) => from === arrival?.from && line > arrival.line) ??
    links.find(({ from, toLine }) => followsValue && from === span && toLine !== undefined)
  );
}

/** The mean position in the query of the terms that some hops have. People name the start of a flow before its end. */
function placeInQuery(matcher: Matcher, run: OrderedHop[]): number {
  const held = run.flatMap(({ span }) => span.matched.flatMap(({ terms }) => terms));
  const telling = [...new Set(held)].filter((term) => !matcher.hasGuesses || matcher.terms[term]!.guess);
  const weighted = telling.reduce((sum, term) => sum + term * matcher.terms[term]!.share, 0);
  return weighted / (shareOf(matcher, telling) || 1);
}
