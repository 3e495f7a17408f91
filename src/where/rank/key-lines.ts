/** Cuts a span down to the one line that says most, or to the few lines around it. */
import type { Definition, LineRange } from "../../syntax/types.js";
import { codeAt, decides, logs } from "../files/code-lines.js";
import { sizeOf, trimmed } from "../files/pieces.js";
import { holdsLine, isCallable, isContainer } from "../files/symbols.js";
import { definedTerm } from "../index/fields.js";
import { shareOf } from "../query/matching.js";
import type { CodeSearch } from "../query/request.js";
import { LINE_WEIGHTS } from "../weights.js";
import { within } from "./matched-lines.js";
import type { RankedSpan } from "./ranked-span.js";

const NEAR_LINES = 4;
/** What follows a match is what it leads to, so that side is filled first. */
const LINES_BELOW_FOR_ONE_ABOVE = 3;
const SHORT_REST = 0.2;

/** A quoted message, the definition of the name that was asked for, or else where most of the query comes together. */
export function keyLineOf({ matcher, query }: CodeSearch, span: RankedSpan): number {
  const { lines, outline, matched, startLine } = span;
  const text = query.quotedTexts.length > 0 ? lines.slice(startLine, span.endLine) : "";
  const quoted = query.quotedTexts.map((each) => text.indexOf(each)).find((at) => at >= 0);
  if (quoted !== undefined) return lines.lineAt(lines.startOf(startLine) + quoted);
  const held = outline.definitions.filter(({ nameLine }) => holdsLine(span, nameLine));
  const wanted = query.class === "name" ? definedTerm(query.names[0]?.name ?? "") : undefined;
  const asked = held.find(({ name }) => definedTerm(name) === wanted);
  if (asked) return asked.nameLine;

  let best = { line: held[0]?.nameLine ?? startLine, worth: 0 };
  for (const { line, terms } of matched) {
    const kind = kindOf(codeAt(lines, outline, line), line, held);
    const near = within(matched, { startLine: line - NEAR_LINES, endLine: line + NEAR_LINES }).flatMap(
      (each) => each.terms,
    );
    const worth = LINE_WEIGHTS[kind] * (shareOf(matcher, terms) + LINE_WEIGHTS.neighbours * shareOf(matcher, near));
    if (worth > best.worth) best = { line, worth };
  }
  return best.line;
}

/** `held` is the definitions in the line's span. Beside functions, a class's own lines and its fields only declare. */
function kindOf(code: string, line: number, held: Definition[]) {
  if (!/\S/.test(code)) return "comment";
  const functions = held.filter(isCallable);
  const isInClass = functions.length > 0 && held.some((each) => isContainer(each) && holdsLine(each, line));
  const isInHeader = held.some(({ startLine, signature }) => startLine <= line && line <= signature.endLine);
  if (isInClass && !functions.some((each) => holdsLine(each, line))) return "declaration";
  return isInHeader ? "signature" : logs(code) ? "log" : decides(code) ? "decision" : "code";
}

/** The run of lines, of at most so many characters, that holds `line` and most of the query. It ends on whole lines. */
export function keyLinesOf({ matcher }: CodeSearch, span: RankedSpan, line: number, mostChars: number): LineRange {
  const { lines, outline } = span;
  if (sizeOf(lines, span) <= mostChars) return { startLine: span.startLine, endLine: span.endLine };
  // Indentation is nearly free in tokens.
  const sizes = [0];
  for (let at = span.startLine; at <= span.endLine; at++) sizes.push(sizes.at(-1)! + lines.slice(at).trim().length + 8);
  const fits = (from: number, to: number) =>
    from >= span.startLine &&
    to <= span.endLine &&
    sizes[to - span.startLine + 1]! - sizes[from - span.startLine]! <= mostChars;

  let best = { startLine: line, endLine: line, worth: 0 };
  for (const { line: startLine } of [
    ...within(span.matched, { startLine: 1, endLine: line - 1 }),
    { line },
  ].reverse()) {
    if (!fits(startLine, line)) break;
    const held = within(span.matched, { startLine, endLine: span.endLine }).filter((each) =>
      fits(startLine, each.line),
    );
    const worth =
      shareOf(
        matcher,
        held.flatMap(({ terms }) => terms),
      ) +
      LINE_WEIGHTS.eachMatch * held.length;
    if (worth > best.worth) best = { startLine, endLine: Math.max(line, held.at(-1)?.line ?? line), worth };
  }
  let { startLine, endLine } = best;
  const top = outline.definitions[span.owner ?? -1]?.signature.startLine ?? 1;
  for (let turn = 0; ; turn++) {
    const [mayRise, mayFall] = [startLine > top && fits(startLine - 1, endLine), fits(startLine, endLine + 1)];
    if (mayRise && (!mayFall || turn % (LINES_BELOW_FOR_ONE_ABOVE + 1) === 1)) startLine--;
    else if (mayFall) endLine++;
    else break;
  }
  // The end of a function is often its fallback, and worth a little over the limit.
  if (sizes.at(-1)! - sizes[endLine - span.startLine + 1]! <= SHORT_REST * mostChars) endLine = span.endLine;
  while (startLine < line && /^[\s)\]};,]*(?:end)?$/.test(lines.slice(startLine))) startLine++;
  return trimmed(lines, { startLine, endLine });
}
