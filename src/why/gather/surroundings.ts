/** What lies around a piece of code, found by indentation: parsing every version along a lineage would cost too much. */
import { posix } from "node:path";
import { Lines } from "../../text/lines.js";
import type { Place } from "../lineage/types.js";
import { type Topic, topicOf } from "../rationale/topic.js";

const NEARBY_LINES = 3;
/** Of a long block, the head says what it is. */
const TOPIC_LINES = 40;

/** The words by which someone would speak of the code. `changed` narrows it to what one commit did. */
export function topicAt(place: Place, changed?: string, writtenWith = ""): Topic {
  const lines = new Lines(place.fileText);
  const { startLine, endLine } = place;
  const code = lines.slice(startLine, Math.min(endLine, startLine + TOPIC_LINES));
  const nearby = [
    posix.parse(place.path).name,
    ...openersAbove(lines, startLine).map((line) => lines.slice(line)),
    lines.slice(Math.max(1, startLine - NEARBY_LINES), Math.min(lines.count, startLine + NEARBY_LINES)),
    code,
    writtenWith,
  ];
  return topicOf(changed ?? code, nearby.join("\n"));
}

/** The lines that open the blocks around a line, innermost first. */
export function openersAbove(lines: Lines, line: number): number[] {
  const openers: number[] = [];
  let indent = indentOf(lines.slice(line));
  for (let at = line - 1; at >= 1 && indent > 0; at--) {
    const text = lines.slice(at);
    // A closing bracket at the margin ends a wrapped header, whose first line is further up.
    if (indentOf(text) >= indent || !/^\s*(?:\} *)?[\p{L}_$@"'[]/u.test(text)) continue;
    openers.push(at);
    indent = indentOf(text);
  }
  return openers;
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}
