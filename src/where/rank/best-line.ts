/** Chooses the one line that stands for a file in a list of hits, with no parse. */
import type { Signal } from "../../evidence/signals.js";
import { firstWhere } from "../../text/sorted.js";
import type { RankedFile } from "./file-ranking.js";
import { definedTerm } from "../index/fields.js";
import { nameMatchOf, shareOf } from "../query/matching.js";
import type { RankedLine } from "../names/name-search.js";
import type { OpenFile } from "../files/open-file.js";
import type { CodePassage } from "./passages.js";
import type { CodeSearch } from "../query/request.js";
import { HIT_WEIGHTS } from "../weights.js";

const MOST_PASSAGES = 24;
const LINE_CHARS = 200;

export function bestPlaceIn(search: CodeSearch, file: RankedFile): RankedLine {
  const offset = pointedAt(search, file) ?? describedAt(search, file);
  return offset === undefined ? firstPlaceIn(file.opened, file.signals) : placeAt(file.opened, offset, file.signals);
}

/** For a file that matched by its path alone. */
export function firstPlaceIn(file: OpenFile, signals: Signal[]): RankedLine {
  const { declarations, text } = file;
  return placeAt(file, declarations[0]?.offset ?? Math.max(0, text.search(/\S/)), signals);
}

/** A stack frame's place, a quoted message, or the definition of the name that is the whole query. */
function pointedAt({ query }: CodeSearch, { opened, mentions: [frame] }: RankedFile): number | undefined {
  const { lines, declarations, text } = opened;
  const framed = declarations.filter(({ name }) => name === frame?.symbol);
  const offset = frame?.line && frame.line <= lines.count ? lines.startOf(frame.line) : undefined;
  if (framed[0]) return (framed.findLast((each) => each.offset <= (offset ?? 0)) ?? framed[0]).offset;
  const quoted = query.quotedTexts.map((each) => text.indexOf(each)).find((at) => at >= 0);
  const wanted = query.class === "name" ? query.names[0]?.name : undefined;
  if (wanted === undefined) return offset ?? quoted;
  const alike = declarations.filter(({ name }) => definedTerm(name) === definedTerm(wanted));
  const exact = alike.filter(({ name }) => name === wanted);
  return offset ?? quoted ?? (exact.find(({ isType }) => isType) ?? exact[0] ?? alike[0])?.offset;
}

/** In the best passage: its definition if the name is to the point, else the line with most of the query. */
function describedAt(
  { matcher, query }: CodeSearch,
  { opened: { lines }, passages, matches }: RankedFile,
): number | undefined {
  const nameMatch = ({ declaration }: CodePassage) =>
    declaration && query.class !== "name" ? nameMatchOf(matcher, declaration.name) : 0;
  const [passage] = passages
    .slice(0, MOST_PASSAGES)
    .map((each) => ({
      ...each,
      worth: each.termMatch * (each.declaration ? 1 : HIT_WEIGHTS.preamble) + HIT_WEIGHTS.name * nameMatch(each),
    }))
    .sort((a, b) => b.worth - a.worth);
  if (!passage) return undefined;
  if (nameMatch(passage) > passage.termMatch / 2) return passage.declaration?.offset;
  let best = { offset: passage.start, share: 0 };
  for (let i = firstWhere(matches.offsets, (at) => at >= passage.start); matches.offsets[i]! < passage.end; ) {
    const offset = matches.offsets[i]!;
    const end = Math.min(lines.endOf(lines.lineAt(offset)), offset + LINE_CHARS);
    const terms = new Set<number>();
    while (matches.offsets[i]! <= end) terms.add(matches.terms[i++]!);
    const share = shareOf(matcher, terms);
    if (share > best.share) best = { offset, share };
  }
  return best.offset;
}

/** With no parse, a symbol is known only where the line itself defines it. */
function placeAt({ path, lines, declarations }: OpenFile, offset: number, signals: Signal[]): RankedLine {
  const line = lines.lineAt(offset);
  const start = lines.startOf(line);
  return { path, lines, line, offset, symbol: declarations.find((each) => each.offset === start)?.name, signals };
}
