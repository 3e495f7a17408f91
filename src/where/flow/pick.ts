/**
 * Chooses the hops of a flow, a whole path of links at a time. A path gains by the terms that it is the first to have,
 * most of all in its functions' names, and pays for each hop. So a function with no word of the query is taken when it
 * joins two that have some, and a helper that only repeats a word is not.
 */
import { posix } from "node:path";
import { partsOf } from "../../text/terms.js";
import { holderOf, isCallable } from "../files/symbols.js";
import type { Matcher } from "../query/matching.js";
import type { RankedSpan } from "../rank/ranked-span.js";
import { CUTOFFS, FLOW_WEIGHTS, TERM_FITS } from "../weights.js";
import { type FlowLink, groupBy } from "./links.js";
import { keyOfName, workingLinesOf } from "./uses.js";

/** Each hop with the link that reaches it, in the order of choosing. A start, which no hop leads to, has none. */
export type Arrivals = Map<RankedSpan, FlowLink | undefined>;

/** `covered` is, for each term, the most that a hop so far gives it. */
type Path = {
  span: RankedSpan;
  link?: FlowLink;
  before?: Path;
  covered: number[];
  gain: number;
  measures?: { newTerms: number; doubt: number; fork: number };
};

const MOST_HOPS = 12;
const LONGEST_PATH = 9;

/** Also adds `newTerms`, `doubt` and `fork` to each hop's measures, so that the receipt shows why it was picked. */
export function pickHops(matcher: Matcher, spans: readonly RankedSpan[], links: readonly FlowLink[]): Arrivals {
  const worths = worthsOf(matcher, spans);
  const leaving = groupBy(links, ({ from }) => from);
  const hops: Arrivals = new Map();
  let covered = matcher.terms.map(() => 0);
  const startOf = (span: RankedSpan): RankedSpan => (hops.get(span) ? startOf(hops.get(span)!.from) : span);
  const leadsOn = (span: RankedSpan) => [...hops.values()].some((link) => link?.from === span);

  const step = (span: RankedSpan, before?: Path, link?: FlowLink): Path => {
    const doubt = 1 - (link?.strength ?? 0);
    const fork = Number(before !== undefined && hops.has(before.span) && leadsOn(before.span));
    const had = before?.covered ?? covered;
    const now = worths.get(span)!.map((worth, term) => Math.max(worth, had[term]!));
    const newTerms = now.reduce((sum, worth, term) => sum + worth - had[term]!, 0);
    // A path may end at a start that was picked earlier. That hop is not charged again, and its `doubt` is refunded.
    const joins = hops.has(span) && before && hops.has(stepsOf(before)[0]!.span);
    const own = hops.has(span)
      ? (joins ? CUTOFFS.join : 0) - FLOW_WEIGHTS.doubt
      : span.score - CUTOFFS.hop + FLOW_WEIGHTS.fork * fork;
    const gain = (before?.gain ?? 0) + own + FLOW_WEIGHTS.newTerms * newTerms + FLOW_WEIGHTS.doubt * doubt;
    return { span, link, before, covered: now, gain, measures: hops.has(span) ? undefined : { newTerms, doubt, fork } };
  };
  const mayGoOn = (path: Path, to: RankedSpan) =>
    !hops.get(to) && stepsOf(path).every(({ span }) => startOf(span) !== to);

  while (hops.size < MOST_HOPS) {
    let paths = spans.map((span): Path => (hops.has(span) ? { span, covered, gain: 0 } : step(span)));
    let best = paths.reduce<Path | undefined>(better, undefined);
    for (let length = 1; length < Math.min(LONGEST_PATH, MOST_HOPS - hops.size + 1); length++) {
      // Of the paths of one length to one function, only the best is followed further.
      const longer = new Map<RankedSpan, Path>();
      for (const path of paths)
        for (const link of leaving.get(path.span) ?? [])
          if (mayGoOn(path, link.to)) longer.set(link.to, better(longer.get(link.to), step(link.to, path, link)));
      best = [...longer.values()].reduce(better, best);
      paths = [...longer.values()].filter(({ span }) => !hops.has(span));
    }
    if (!best || (hops.size > 0 && best.gain <= 0)) break;
    for (const { span, link, measures } of stepsOf(best)) {
      hops.set(span, link ?? hops.get(span));
      Object.assign(span.measures, measures);
    }
    covered = best.covered;
  }
  return hops;
}

function better(known: Path | undefined, path: Path): Path {
  return known && known.gain >= path.gain ? known : path;
}

function stepsOf(path: Path): Path[] {
  return path.before ? [...stepsOf(path.before), path] : [path];
}

/** For each span and term: how well the span stands for the term, times the term's share of the strongest one. */
function worthsOf(matcher: Matcher, spans: readonly RankedSpan[]): Map<RankedSpan, number[]> {
  const strongest = Math.max(...matcher.terms.map(({ share }) => share));
  const fits = spans.map((span) => fitsOf(matcher, span));
  const isNamed = matcher.terms.map((_, term) => fits.some((its) => its[term]! > TERM_FITS.used));
  const worthOf = (fit: number, term: number) => {
    const { share, guess } = matcher.terms[term]!;
    const isOneWord = guess && partsOf(guess.text).length === 1 && !/\W/.test(guess.text);
    return (
      (share / strongest) * (isOneWord ? TERM_FITS.oneWord : 1) * (fit && !isNamed[term] ? TERM_FITS.onlyUsed : fit)
    );
  };
  return new Map(spans.map((span, i) => [span, fits[i]!.map(worthOf)]));
}

function fitsOf(matcher: Matcher, span: RankedSpan): number[] {
  const fits = matcher.terms.map(() => 0);
  const add = (term: number, fit: number) => (fits[term] = Math.max(fits[term]!, fit));
  const addName = (name: string, fit: number) => {
    const words = partsOf(name);
    for (const [term, { guess, word }] of matcher.terms.entries()) {
      const hasWords = guess && partsOf(guess.text).every((part) => words.includes(part));
      if (!hasWords && !matcher.termsInName(name).includes(term)) continue;
      const share = guess ? Math.min(1, word.length / keyOfName(name).length) : 1;
      add(term, fit * (TERM_FITS.partOfName + (1 - TERM_FITS.partOfName) * share));
    }
  };
  const definition = span.outline.definitions[span.owner ?? -1];
  if (definition && isCallable(definition)) {
    addName(definition.name, TERM_FITS.name);
    for (const holder of [holderOf(span.outline, definition) ?? "", posix.parse(span.path).name])
      addName(holder, TERM_FITS.holder);
  }
  for (const term of matcher.termsInName(span.path.replace(/\W/g, "_")))
    add(term, matcher.terms[term]!.guess ? TERM_FITS.used : TERM_FITS.holder);
  const working = workingLinesOf(span);
  for (const { line, terms } of span.matched)
    if (working.has(line)) for (const term of terms) add(term, TERM_FITS.used);
  return fits;
}
