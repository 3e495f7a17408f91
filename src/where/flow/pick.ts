/** Chooses the hops of a flow one at a time, each for what it adds to those before it. */
import { compareText } from "../../evidence/signals.js";
import { holderOf, isCallable } from "../files/symbols.js";
import type { Matcher } from "../query/matching.js";
import type { RankedSpan } from "../rank/ranked-span.js";
import { score } from "../rank/span-ranking.js";
import { CUTOFFS } from "../weights.js";
import { isSureCall, type FlowLink } from "./links.js";

const MOST_HOPS = 13;
const MOST_PATHS = 50;
const MOST_BETWEEN = 2;
/** A span counts for no more than this many of the rarest term. */
const MOST_NEW_TERMS = 1.5;

/** In the order of choosing. Each span is left with the signals that it had when it was chosen or passed over. */
export function pickHops(matcher: Matcher, spans: readonly RankedSpan[], links: readonly FlowLink[]): RankedSpan[] {
  const picked: RankedSpan[] = [];
  const left = new Set(spans);
  const strongest = Math.max(...matcher.terms.map(({ share }) => share));
  const terms = new Map(spans.map((span) => [span, termsOf(matcher, span)]));
  const seen = { used: new Set<number>(), named: new Set<number>() };
  const unseen = (span: RankedSpan, role: keyof typeof seen) =>
    Math.min(
      MOST_NEW_TERMS,
      terms.get(span)![role].reduce((sum, term) => sum + (seen[role].has(term) ? 0 : matcher.terms[term]!.share), 0) /
        strongest,
    );

  while (picked.length < MOST_HOPS && left.size > 0) {
    for (const span of left) {
      Object.assign(span.measures, {
        usesNewTerms: unseen(span, "used"),
        namesNewTerms: unseen(span, "named"),
        crowding: Math.log1p(picked.filter(({ path }) => path === span.path).length),
        ledTo: 0,
        leadsOn: 0,
        sharesName: 0,
      });
    }
    const called = new Set(
      links
        .filter(({ from, strength, isCall }) => isCall && !left.has(from) && strength >= CUTOFFS.link)
        .map(({ to }) => to),
    );
    for (const { from, to, strength, isCall, weight } of links) {
      if (left.has(from) === left.has(to)) continue;
      const { measures } = left.has(from) ? from : to;
      const name = !isCall ? "sharesName" : left.has(to) ? "ledTo" : "leadsOn";
      // A second caller of a hop is another way in, and no part of this flow.
      if (name !== "leadsOn" || !called.has(to)) measures[name] = Math.max(measures[name], strength * weight);
    }
    score([...left]);
    const best = [...left].reduce((a, b) => ((b.score - a.score || compareText(a.path, b.path)) > 0 ? b : a));
    if (picked[0] && best.score < CUTOFFS.hop) break;
    picked.push(best);
    left.delete(best);
    for (const role of ["used", "named"] as const) for (const term of terms.get(best)![role]) seen[role].add(term);
  }
  return [...picked, ...joining(picked, links)];
}

/** The functions, with nothing of the query, through which sure calls lead from one hop to another that no hop calls. */
function joining(hops: readonly RankedSpan[], links: readonly FlowLink[]): RankedSpan[] {
  const calls = links.filter(isSureCall);
  const all = [...hops];
  for (const hop of hops) {
    let paths = [[hop]];
    for (let between = 0; between <= MOST_BETWEEN; between++) {
      paths = paths
        .flatMap((path) =>
          calls.filter(({ from, to }) => to === path[0] && !path.includes(from)).map(({ from }) => [from, ...path]),
        )
        .slice(0, MOST_PATHS);
      const found = paths.find(([start]) => all.includes(start!));
      if (found) all.push(...found.slice(1, -1));
      if (found) break;
    }
  }
  return all.slice(hops.length, MOST_HOPS + MOST_BETWEEN);
}

/** The terms on its lines, and those in what it or its class is called. A flow passes through both kinds of place. */
function termsOf(matcher: Matcher, { matched, outline, owner }: RankedSpan) {
  const definition = outline.definitions[owner ?? -1];
  const named =
    definition && isCallable(definition)
      ? [definition.name, holderOf(outline, definition) ?? ""].flatMap((name) => matcher.termsInName(name))
      : [];
  const used = matched.flatMap(({ line, terms }) => (line > (definition?.nameLine ?? 0) ? terms : []));
  return { used: [...new Set(used)], named: [...new Set(named)] };
}
