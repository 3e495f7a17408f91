/**
 * Answers "how does X get to Y" with a chain of functions. The middle and the far end of a flow seldom have the
 * question's words, so the files that the best functions lead to are read too, and links count beside matches.
 */
import type { Call } from "../../evidence/call.js";
import { compareText } from "../../evidence/signals.js";
import { roleOf } from "../files/roles.js";
import type { IndexedFile } from "../index/code-index.js";
import type { IndexField } from "../index/fields.js";
import type { CodeSearch } from "../query/request.js";
import { type RankedFile, readFiles } from "../rank/file-ranking.js";
import type { RankedSpan } from "../rank/ranked-span.js";
import { measuredSpans, sorted } from "../rank/span-ranking.js";
import { FLOW_WEIGHTS, LINK_WEIGHTS } from "../weights.js";
import { linksAmong } from "./links.js";
import { type Hop, inOrder } from "./order.js";
import { pickHops } from "./pick.js";
import { isNearMatch, keysOfDefinition, type Use, usesIn } from "./uses.js";

const MOST = { rankedFiles: 10, rounds: 2, filesARound: 5, filesAName: 5, spans: 400 };

/** `files` and the spans are best first. The chain is empty if no two of the best spans are linked. */
export async function findChain(
  search: CodeSearch,
  files: readonly RankedFile[],
  call: Call,
): Promise<{ spans: RankedSpan[]; chain: Hop[] }> {
  const read = files
    .filter((file, i) => i === 0 || !file.isDiscounted || roleOf(file.file) === "data")
    .slice(0, MOST.rankedFiles);
  for (let round = 0; ; round++) {
    const measured = await measuredSpans(search, read, FLOW_WEIGHTS, call, true);
    const spans = sorted(measured.spans.filter(mayBeHop)).slice(0, MOST.spans);
    const links = linksAmong(search, spans);
    const hops = pickHops(search.matcher, spans, links);
    const next = round < MOST.rounds && !call.expired ? filesLedTo(search, hops, read) : [];
    read.push(...(await readFiles(search, next, files, call)));
    if (next.length > 0) continue;
    const chain = inOrder(search, hops, links);
    const isRelated = (span: RankedSpan) => span.matched.length > 0 || hops.includes(span);
    return { spans: sorted(spans.filter(isRelated)), chain: chain.some(({ isLinked }) => isLinked) ? chain : [] };
  }
}

/** Not imports, a test in a file of source, or an interface. */
function mayBeHop({ outline, owner, isAside }: RankedSpan): boolean {
  const definition = outline.definitions[owner ?? -1];
  const holder = outline.definitions[definition?.parent ?? -1];
  return !isAside && ![definition, holder].some((each) => each?.kind === "interface" || each?.kind === "prototype");
}

/** The likeliest unread files that name a hop, define what it calls, or share a rare name with its matching lines. */
function filesLedTo({ index, isInScope }: CodeSearch, hops: RankedSpan[], read: RankedFile[]): IndexedFile[] {
  const votes = new Map<IndexedFile, number>();
  const vote = (field: IndexField, key: string, weight: number) => {
    const { files } = index.postings(field, key);
    // Tests have most of a name's uses.
    const all = files.length > 10 * MOST.filesAName ? [] : Array.from(files, (number) => index.files[number]!);
    const holders = all.filter((file) => roleOf(file) === "source");
    if (holders.length <= MOST.filesAName)
      for (const file of holders) votes.set(file, (votes.get(file) ?? 0) + weight / holders.length);
  };
  for (const span of hops) {
    const uses = usesIn(span).filter(({ isCompound }) => isCompound);
    const asked = uses.filter(({ line }) => isNearMatch(span, line));
    const keysOf = (its: Use[]) => new Set(its.map(({ key }) => key));
    for (const key of new Set([...keysOfDefinition(span), ...keysOf(asked)])) vote("body", key, span.score);
    for (const key of keysOf(uses))
      vote("defines", key, span.score * (asked.some((use) => use.key === key) ? 1 : LINK_WEIGHTS.unasked));
  }
  return [...votes]
    .filter(([file]) => isInScope(file.path) && !read.some((each) => each.file === file))
    .sort((a, b) => b[1] - a[1] || compareText(a[0].path, b[0].path))
    .slice(0, MOST.filesARound)
    .map(([file]) => file);
}
