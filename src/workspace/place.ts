/** A place in the code as people write it: `path`, `path:N` or `path:A-B`. */
import { WhereforeError } from "../evidence/errors.js";
import { counted, inline } from "../text/display.js";

export type Place = { file: string; line?: number; endLine?: number };

/** Also takes a compiler's `path:N:COLUMN` and a forge's `path#LA-LB`. The numbers are not checked. */
export function parsePlace(text: string): Place {
  const found = /(?::(\d{1,15})(?:-(\d{1,15})|:\d{1,15})?|#L(\d{1,15})(?:-L?(\d{1,15}))?)$/.exec(text);
  if (!found || found.index === 0) return { file: text };
  const endLine = found[2] ?? found[4];
  return {
    file: text.slice(0, found.index),
    line: Number(found[1] ?? found[3]),
    ...(endLine && { endLine: Number(endLine) }),
  };
}

export function formatPlace(path: string, startLine: number, endLine = startLine): string {
  return `${path}:${startLine}${endLine > startLine ? `-${endLine}` : ""}`;
}

/** Throws unless the range starts inside the file. An end past the last line is clipped. */
export function checkRange(
  path: string,
  lineCount: number,
  line: number,
  endLine = line,
): { startLine: number; endLine: number } {
  if (line < 1 || line > lineCount) {
    const hint = lineCount > 0 ? `ask for a line from 1 to ${lineCount}` : "leave the line out";
    throw new WhereforeError(
      "badArgument",
      `${inline(path)} has ${counted(lineCount, "line")}, so there is no line ${line}`,
      hint,
    );
  }
  if (endLine < line) {
    throw new WhereforeError(
      "badArgument",
      `The range ${line}-${endLine} ends before it starts`,
      "put the smaller line first",
    );
  }
  return { startLine: line, endLine: Math.min(endLine, lineCount) };
}
