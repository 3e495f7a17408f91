/** Chooses the lines that stand for each hop: those that lead to the next, have a guess, or send or store. */
import { actsOutside, decides, openBrackets } from "../files/code-lines.js";
import { type Matcher, shareOf } from "../query/matching.js";
import type { RankedSpan } from "../rank/ranked-span.js";
import { HOP_LINE_WEIGHTS } from "../weights.js";
import type { OrderedHop } from "./order.js";
import { workingLinesOf } from "./uses.js";

/** `from` is the hop that leads to it. `lines` are the most needed first. */
export type Hop = { span: RankedSpan; lines: number[]; from?: RankedSpan };

const FAILS = /\b(?:throw|raise|Errorf|Err)\b/;
const MOST = { ownLines: 2, linesAtTheEnd: 3, restOfStatement: 3 };

export function withLines(matcher: Matcher, hops: readonly OrderedHop[]): Hop[] {
  const links = hops.flatMap(({ arrival }) => arrival ?? []);
  const linkingLines = ({ span, arrival }: OrderedHop) => [
    ...links.filter(({ from }) => from === span).map(({ line }) => line),
    ...(arrival?.toLine ? [arrival.toLine] : []),
  ];
  const shown = new Set(
    hops.flatMap((hop) => [
      ...linkingLines(hop).flatMap((line) => termsAt(hop.span, line)),
      ...matcher.termsInName(hop.span.symbol ?? ""),
    ]),
  );
  // Where several hops have a guess, the last shows it.
  return hops
    .toReversed()
    .map((hop) => {
      const { span, arrival } = hop;
      const lines = withOwnLines(matcher, hop, linkingLines(hop), shown);
      const rest = lines.flatMap((line) => restOfStatement(span, line));
      return { span, lines: [...new Set([...lines, ...rest])], from: arrival?.from };
    })
    .reverse();
}

/**
 * To the `linking` lines, adds those with a guess that is not `shown` yet, and those that send or store if the hop is
 * the last or calls no other. Their terms are added to `shown`.
 */
function withOwnLines(matcher: Matcher, { span, isEnd }: OrderedHop, linking: number[], shown: Set<number>): number[] {
  const working = workingLinesOf(span);
  const callsNext = linking.some((line) => working.get(line)?.includes("("));
  const unshown = (line: number) => termsAt(span, line).filter((term) => !shown.has(term));
  const acts = (line: number) => (isEnd || !callsNext) && actsOutside(working.get(line)!);
  const worthOf = (line: number) =>
    shareOf(matcher, unshown(line)) +
    HOP_LINE_WEIGHTS.shownTerms * shareOf(matcher, termsAt(span, line)) +
    HOP_LINE_WEIGHTS.fails * Number(FAILS.test(working.get(line)!)) +
    HOP_LINE_WEIGHTS.acts * Number(acts(line)) +
    HOP_LINE_WEIGHTS.calls * Number(working.get(line)!.includes("(") && !decides(working.get(line)!));
  const lines = [...linking];
  const isWanted = (line: number) =>
    lines.length < (isEnd && linking.length === 0 ? MOST.linesAtTheEnd : 1) ||
    acts(line) ||
    unshown(line).some((term) => matcher.terms[term]!.guess);
  while (lines.length < linking.length + (isEnd ? MOST.linesAtTheEnd : MOST.ownLines)) {
    const [best] = [...working.keys()]
      .filter(
        (line) => isWanted(line) && !lines.some((each) => working.get(each)?.trim() === working.get(line)!.trim()),
      )
      .sort((a, b) => worthOf(b) - worthOf(a) || b - a);
    if (best === undefined) break;
    lines.push(best);
    for (const term of termsAt(span, best)) shown.add(term);
  }
  return lines.length > 0 ? lines : [span.startLine];
}

/** The arguments of a call that runs over a few lines. */
function restOfStatement(span: RankedSpan, first: number): number[] {
  const working = workingLinesOf(span);
  const rest: number[] = [];
  for (let line = first, open = 0; line <= span.endLine; line++) {
    if (line > first && working.has(line) && rest.push(line) > MOST.restOfStatement) break;
    if ((open += openBrackets(span.lines.slice(line))) <= 0) return rest;
  }
  return [];
}

export function termsAt({ matched }: RankedSpan, line: number): number[] {
  return matched.find((each) => each.line === line)?.terms ?? [];
}
