/**
 * Finds the sections of a doc that are worth cutting into accounts. Cutting costs ten times as much as matching
 * words, and nearly all of a long doc is about something else.
 */
import type { Extent } from "../../text/lines.js";

/** From one heading to the next. `blocks` are its paragraphs and list entries, roughly. */
export type Section = Extent & { heading: string; blocks: string[] };

/** What opens or closes code or a comment, in which `#` starts no heading; or a heading of either style. */
const LANDMARK = /^[ \t>]*(?:```|~~~)(?!.*```)|<!--|-->|\{\/\*|\*\/\}|^(#{1,6} .*|\S.*(?=\n[-=~^]{3,}$))/gm;
const CLOSERS: Record<string, string> = { "<!--": "-->", "{/*": "*/}", "```": "```", "~~~": "~~~" };
const BLOCK_END = /\n\s*\n|\n(?= {0,3}[-*+] )/;

export function sectionsOf(text: string): Section[] {
  const starts = [{ start: 0, heading: "" }];
  let closer: string | undefined;
  for (const { 0: found, 1: heading, index } of text.matchAll(LANDMARK)) {
    const mark = heading === undefined ? found.replace(/^[ \t>]+/, "") : "";
    if (closer) closer = mark === closer ? undefined : closer;
    else if (heading === undefined) closer = CLOSERS[mark];
    else starts.push({ start: index, heading });
  }
  return starts.map(({ start, heading }, at) => {
    const end = starts[at + 1]?.start ?? text.length;
    return { start, end, heading, blocks: text.slice(start, end).split(BLOCK_END) };
  });
}
