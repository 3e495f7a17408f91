/** The comments and decorators that stand on lines of their own, and so belong to the code below them. */
import type { Extent, Lines } from "../text/lines.js";
import { indentOf, isBlankLine } from "./breaks.js";
import { standsAlone } from "./comments.js";
import type { Comment, LineRange } from "./types.js";

export class Margins {
  readonly #lines: Lines;
  /** For each such line, the first line of the unbroken stack that it is in. */
  readonly #tops = new Map<number, number>();
  readonly #commentLines = new Set<number>();
  readonly #docStarts = new Set<number>();

  constructor(lines: Lines, comments: Comment[], attached: Extent[]) {
    this.#lines = lines;
    const covered = new Set<number>();
    const cover = ({ startLine, endLine }: LineRange, set: Set<number>) => {
      for (let line = startLine; line <= endLine; line++) set.add(line);
    };
    for (const comment of comments.filter((each) => standsAlone(each, lines))) {
      // These document what is around them, not what follows.
      if (
        comment.isDoc &&
        /^(?:\/\/!|@moduledoc|[rRuU]?["'])/.test(lines.text.slice(comment.start, comment.start + 10))
      )
        continue;
      cover(comment, covered);
      cover(comment, this.#commentLines);
      if (comment.isDoc) this.#docStarts.add(comment.startLine);
    }
    for (const { start, end } of attached) {
      const range = { startLine: lines.lineAt(start), endLine: lines.lineAt(end - 1) };
      const before = lines.text.slice(Math.max(lines.startOf(range.startLine), start - 200), start);
      const after = lines.text.slice(end, Math.min(lines.endOf(range.endLine), end + 200));
      if (/^\s*(?:template\s*|[@#[].*)?$/.test(before) && /^\s*(?:$|#|\/\/)/.test(after)) cover(range, covered);
    }
    for (const line of [...covered].sort((a, b) => a - b)) this.#tops.set(line, this.#tops.get(line - 1) ?? line);
  }

  isMargin(line: number): boolean {
    return this.#tops.has(line);
  }

  isFiller(line: number): boolean {
    return this.#commentLines.has(line) || isBlankLine(this.#lines, line);
  }

  startsDoc(line: number): boolean {
    return this.#docStarts.has(line);
  }

  topOf(line: number): number {
    return this.#tops.get(line - 1) ?? line;
  }

  /** Some grammars let a node swallow the comments after it; those that are not indented under it are given back. */
  linesOf({ start, end }: Extent): LineRange {
    const startLine = this.#lines.lineAt(start);
    let endLine = this.#lines.lineAt(end - 1);
    const indent = indentOf(this.#lines, startLine);
    const isOutside = (line: number) => indentOf(this.#lines, this.#tops.get(line) ?? line) <= indent;
    while (endLine > startLine && this.isFiller(endLine) && isOutside(endLine)) endLine--;
    return { startLine, endLine };
  }
}
