/** Where a text may be cut, and how deep each cut lies. Depth follows indentation, which means the same in any language. */
import type { Lines } from "../text/lines.js";
import type { Break, LineRange } from "./types.js";

/** A line inside a definition is always deeper than the definition, however it is indented. */
export function breaksAt(startLines: number[], lines: Lines, definitions: LineRange[] = []): Break[] {
  const indents: number[] = [];
  const open: { endLine: number; depth: number }[] = [];
  let next = 0;
  return startLines.map((line) => {
    const indent = indentOf(lines, line);
    while ((indents.at(-1) ?? -1) >= indent) indents.pop();
    while ((open.at(-1)?.endLine ?? line) < line) open.pop();
    const depth = Math.max(indents.length, (open.at(-1)?.depth ?? -1) + 1);
    indents.push(indent);
    for (let each = definitions[next]; each && each.startLine <= line; each = definitions[++next]) {
      open.push({ endLine: each.endLine, depth });
    }
    return { line, depth };
  });
}

/** For text with no grammar: the first line of each paragraph, and each line that opens or follows an indented block. */
export function plainBreaks(lines: Lines): Break[] {
  const startLines: number[] = [];
  const indentAt = (line: number) => (isBlankLine(lines, line) ? -1 : indentOf(lines, line));
  const isComment = (line: number) => /^\s*(?:#|\/\/|--|;|<!--)/.test(lines.slice(line));
  for (let line = 1; line <= lines.count; line++) {
    const [above, indent, below] = [line > 1 ? indentAt(line - 1) : -1, indentAt(line), indentAt(line + 1)];
    const opening = lines.text.slice(lines.startOf(line) + indent, lines.startOf(line) + indent + 4);
    if (indent < 0 || /^(?:[)\]}]|<\/|end\b)/.test(opening)) continue;
    if (above >= 0 && above <= indent && below <= indent) continue;
    let top = line;
    while (top > 1 && indentAt(top - 1) === indent && isComment(top - 1)) top--;
    if (top > (startLines.at(-1) ?? 0)) startLines.push(top);
  }
  return breaksAt(startLines, lines);
}

export function indentOf(lines: Lines, line: number): number {
  const start = lines.startOf(line);
  let at = start;
  while (lines.text[at] === " " || lines.text[at] === "\t") at++;
  return at - start;
}

export function isBlankLine(lines: Lines, line: number): boolean {
  return lines.startOf(line) + indentOf(lines, line) >= lines.endOf(line);
}
