/** Fits asked-for ranges to the budget, in order. Reading on from `continuation` loses and repeats no line. */
import type { Gap, Selection } from "../../evidence/results.js";
import { counted, inline } from "../../text/display.js";
import type { AskedRange } from "../../where/ranges.js";
import { formatPlace } from "../../workspace/place.js";
import { type Draft, mostThatFit, type Page, type Sketch } from "../page.js";
import { keptSpan, renderSpan, spanOf } from "../pieces.js";

type ReadingFields = Pick<Selection, "spans" | "continuation">;

/** No token is longer than this, so longer text need not be counted to know that it cannot fit. */
const MOST_CHARACTERS_A_TOKEN = 128;
const LONGEST_COUNTED_LINE = 200_000;
const CONTINUATION_SHARE = 0.2;

/** `unread` are the entries after `ranges`, which were not opened. */
export function draftReading(page: Page, ranges: AskedRange[], unread: string[]): Draft<ReadingFields> {
  const sketchOf = (lineCount: number) => sketch(page, split(ranges, lineCount), unread);
  const lineCount = mostThatFit(linesWorthTrying(page, ranges), (n) => page.fits(sketchOf(n)));
  const [first] = ranges;
  if (lineCount === 0 && first) return skipLine(page, first, split(ranges, 1).left, unread);
  const kept = split(ranges, lineCount).taken.map((range) =>
    keptSpan(range, { tokens: page.count(renderSpan(spanOf(page, range))), signals: [], reason: "asked for" }),
  );
  return { ...sketchOf(lineCount), kept };
}

/** The continuation must advance. So its list gives way to the first line, and a line that still does not fit is named and skipped. */
function skipLine(page: Page, range: AskedRange, left: AskedRange[], unread: string[]): Draft<ReadingFields> {
  const { length } = range.lines.slice(range.startLine - range.linesBefore);
  const alone = { taken: [{ ...range, endLine: range.startLine }], left: [] };
  const needs =
    length > LONGEST_COUNTED_LINE
      ? `roughly ${Math.ceil(length / 4)} tokens or more`
      : `${page.tokensNeeded(sketch(page, alone, []))} tokens on its own`;
  const gaps: Gap[] = [
    { kind: "overBudget", detail: `line ${range.startLine} needs ${needs} and was passed over, in ${range.path}` },
  ];
  const withoutList = sketch(page, { ...alone, left }, unread, 0);
  if (length <= LONGEST_COUNTED_LINE && page.fits(withoutList)) {
    const tokens = page.count(withoutList.body);
    return {
      ...withoutList,
      kept: alone.taken.map((each) => keptSpan(each, { tokens, signals: [], reason: "asked for" })),
    };
  }
  return { ...sketch(page, { taken: [], left }, unread), gaps, kept: [] };
}

type Split = { taken: AskedRange[]; left: AskedRange[] };

function split(ranges: AskedRange[], lineCount: number): Split {
  const parts: Split = { taken: [], left: [] };
  let room = lineCount;
  for (const range of ranges) {
    const size = Math.min(room, range.endLine - range.startLine + 1);
    if (size > 0) parts.taken.push({ ...range, endLine: range.startLine + size - 1 });
    if (range.startLine + size <= range.endLine) parts.left.push({ ...range, startLine: range.startLine + size });
    room -= size;
  }
  return parts;
}

function sketch(
  page: Page,
  { taken, left }: Split,
  unread: string[],
  share = CONTINUATION_SHARE,
): Sketch & { fields: ReadingFields } {
  const spans = taken.map((range) => spanOf(page, range));
  const continuation = [
    ...left.map(({ path, startLine, endLine }) => formatPlace(path, startLine, endLine)),
    ...unread,
  ];
  const list = (n: number) => {
    const more =
      n < continuation.length ? ` and the ${counted(continuation.length - n, "entry", "entries")} after it` : "";
    return n > 0
      ? `continuation: ${inline(JSON.stringify(continuation.slice(0, n)))}${more}`
      : "continuation: all that follows";
  };
  const listed = mostThatFit(
    Math.min(continuation.length, 20),
    (n) => page.count(list(n)) <= page.budgetTokens * share,
  );
  const blocks = [...spans.map((span) => renderSpan(span)), ...(continuation.length > 0 ? [list(listed)] : [])];
  const lineCount = spans.reduce((sum, span) => sum + span.endLine - span.startLine + 1, 0);
  const fields = { spans, ...(continuation.length > 0 && { continuation }) };
  return { body: blocks.join("\n\n"), summary: `${counted(lineCount, "line")} read`, fields };
}

/** An upper bound, so that a huge file is never counted whole. */
function linesWorthTrying(page: Page, ranges: AskedRange[]): number {
  let lineCount = 0;
  let tokens = 0;
  for (const { lines, linesBefore, startLine, endLine } of ranges) {
    for (let line = startLine - linesBefore; line <= endLine - linesBefore; line++) {
      const text = lines.slice(line);
      if (line > lines.count || tokens > page.budgetTokens || text.length > page.budgetTokens * MOST_CHARACTERS_A_TOKEN)
        return lineCount;
      tokens += 1 + (text.length > LONGEST_COUNTED_LINE ? page.budgetTokens : page.count(text));
      lineCount++;
    }
  }
  return lineCount;
}
