/**
 * Answers "how does X get to Y" with a chain of functions. The middle and the far end of a flow seldom have the
 * question's words, so the files that the best functions lead to are read too, and links count beside matches.
 */
import type { Call } from "../../evidence/call.js";
import { compareText } from "../../evidence/signals.js";
import { roleOf } from "../files/roles.js";
import { isCallable } from "../files/symbols.js";
import type { IndexedFile } from "../index/code-index.js";
import type { IndexField } from "../index/fields.js";
import type { CodeSearch } from "../query/request.js";
import { type RankedFile, readFiles } from "../rank/file-ranking.js";
import type { RankedSpan } from "../rank/ranked-span.js";
import { measuredSpans, sorted } from "../rank/span-ranking.js";
import { CUTOFFS, FLOW_WEIGHTS, NEARBY_WEIGHTS, SIZES } from "../weights.js";
import { type Hop, withLines } from "./hop-lines.js";
import { type FlowLink, linksAmong } from "./links.js";
import { inOrder } from "./order.js";
import { pickHops } from "./pick.js";
import { isNearMatch, keyOfName, keysOfDefinition, type Use, usesIn, workingLinesOf } from "./uses.js";

const MOST = { rankedFiles: 10, rounds: 3, filesARound: 6, filesAName: 5, spans: 600 };
/** When choosing files to read next, what a file gets for having a guess, a name near a match, or any other name. */
const VOTES = { guessed: 10, asked: 1, other: 0.5 };

/** `spans` are best first. `chain` is empty if no two of the best are linked. `nearby` may belong to it too. */
export type FoundChain = { spans: RankedSpan[]; chain: Hop[]; nearby: { span: RankedSpan; line?: number }[] };

/** `files` are best first. */
export async function findChain(search: CodeSearch, files: readonly RankedFile[], call: Call): Promise<FoundChain> {
  const read = files
    .filter((file, i) => i === 0 || !file.isDiscounted || roleOf(file.file) === "data")
    .slice(0, MOST.rankedFiles);
  for (let round = 0; ; round++) {
    const measured = await measuredSpans(search, read, FLOW_WEIGHTS, call, true);
    const spans = sorted(measured.spans.filter((span) => mayBeHop(search, span))).slice(0, MOST.spans);
    const links = linksAmong(search, spans);
    const arrivals = pickHops(search.matcher, spans, links);
    const ordered = inOrder(search.matcher, arrivals, links);
    const hops = [...new Set([...arrivals.keys(), ...ordered.map(({ span }) => span)])];
    const next = round < MOST.rounds && !call.expired ? filesLedTo(search, hops, read) : [];
    read.push(...(await readFiles(search, next, files, call)));
    if (next.length > 0) continue;
    const chain = withLines(search.matcher, ordered);
    const related = sorted(spans.filter((span) => span.matched.length > 0 || hops.includes(span)));
    return { spans: related, chain, nearby: chain.length > 0 ? nearbyPlaces(related, chain, links, hops) : [] };
  }
}

/**
 * Places outside the chain that deserve a pointer, one for each file: first the picked functions that nothing links,
 * then those that call a start or are called by a hop. Another caller of a later hop belongs to another flow.
 */
function nearbyPlaces(
  spans: RankedSpan[],
  chain: Hop[],
  allLinks: FlowLink[],
  picked: RankedSpan[],
): FoundChain["nearby"] {
  const hops = new Map(chain.map((hop) => [hop.span, hop]));
  const links = allLinks.filter(({ from, to }) => hops.has(from) !== hops.has(to));
  const places = spans.flatMap((span) => {
    if (hops.has(span)) return [];
    if (picked.includes(span)) return [{ span, line: undefined, worth: Number.MAX_VALUE }];
    const call = links.find(({ from, toLine }) => from === span && toLine === undefined);
    const isWayIn = call && !hops.get(call.to)!.from;
    if (call && !isWayIn && !links.some(({ to }) => to === span)) return [];
    const strength = isWayIn
      ? call.strength
      : NEARBY_WEIGHTS.called * (links.find(({ to }) => to === span)?.strength ?? 0);
    const isElsewhere = chain.every((hop) => hop.span.path !== span.path);
    const worth = span.score + NEARBY_WEIGHTS.link * strength + NEARBY_WEIGHTS.otherFile * Number(isElsewhere);
    return worth < CUTOFFS.nearby ? [] : [{ span, line: isWayIn ? call.line : undefined, worth }];
  });
  return places
    .sort((a, b) => b.worth - a.worth)
    .filter(({ span }, i) => places.findIndex((each) => each.span.path === span.path) === i)
    .slice(0, SIZES.flowPointers);
}

const LOGS_OR_METRICS = /(?<![a-z])(?:metric|telemetry|statsd)|\blogg(?:er|ing)\b| _?log(?:_|(?=[A-Z]))/;
const STUB = /^\s*pass$|\bNotImplemented/;
const LONGEST_GETTER_LINES = 8;

/** Not imports, a test in a file of source, an interface, a stub or a getter. Logs and metrics only if they are asked about. */
function mayBeHop({ query }: CodeSearch, span: RankedSpan): boolean {
  const { outline, owner, isAside, path, startLine, endLine } = span;
  const definition = outline.definitions[owner ?? -1];
  const holder = outline.definitions[definition?.parent ?? -1];
  if (isAside || [definition, holder].some((each) => each?.kind === "interface" || each?.kind === "prototype"))
    return false;
  if (
    LOGS_OR_METRICS.test(`${path} ${definition?.name}`) &&
    !/metric|telemetry|statsd|\blog(?:s|g\w+)?\b/i.test(query.text)
  )
    return false;
  if ([...workingLinesOf(span).values()].every((code) => STUB.test(code))) return false;
  const field = definition && isCallable(definition) && keyOfName(definition.name).replace(/^get/, "");
  const readsField = ({ key, isShared, isString, isCalled }: Use) =>
    key === field && isShared && !isString && !isCalled;
  return endLine - startLine >= LONGEST_GETTER_LINES || !usesIn(span).some(readsField);
}

/** The likeliest unread files that define a guess, name a hop, define what it calls, or share a rare name with its matching lines. */
function filesLedTo({ index, isInScope, matcher }: CodeSearch, hops: RankedSpan[], read: RankedFile[]): IndexedFile[] {
  const votes = new Map<IndexedFile, number>();
  const vote = (field: IndexField, key: string, weight: number) => {
    const { files } = index.postings(field, key);
    // Most files that use a name are tests, which are filtered out next, so more are allowed here.
    const all = files.length > 10 * MOST.filesAName ? [] : Array.from(files, (number) => index.files[number]!);
    const holders = all.filter((file) => roleOf(file) === "source");
    if (holders.length <= MOST.filesAName)
      for (const file of holders) votes.set(file, (votes.get(file) ?? 0) + weight / holders.length);
  };
  for (const { guess, word } of matcher.terms) if (guess) vote("defines", word, VOTES.guessed);
  for (const span of hops) {
    const uses = usesIn(span).filter(({ isCompound, isCalled }) => isCompound || isCalled);
    const asked = uses.filter(({ line, isCompound }) => isCompound && isNearMatch(matcher, span, line));
    const keysOf = (its: Use[]) => new Set(its.map(({ key }) => key));
    for (const key of new Set([...keysOfDefinition(span), ...keysOf(asked)])) vote("body", key, VOTES.asked);
    for (const key of keysOf(uses))
      vote("defines", key, asked.some((use) => use.key === key) ? VOTES.asked : VOTES.other);
  }
  return [...votes]
    .filter(([file]) => isInScope(file.path) && !read.some((each) => each.file === file))
    .sort((a, b) => b[1] - a[1] || compareText(a[0].path, b[0].path))
    .slice(0, MOST.filesARound)
    .map(([file]) => file);
}
