/** A text with LF line ends, addressed by 1-based, inclusive lines. A final newline does not start a line. */
export class Lines {
  readonly text: string;
  readonly #starts: number[] = [];

  constructor(text: string) {
    this.text = text;
    for (let at = 0; at < text.length; at = text.indexOf("\n", at) + 1 || text.length) this.#starts.push(at);
  }

  get count(): number {
    return this.#starts.length;
  }

  startOf(line: number): number {
    return this.#starts[line - 1] ?? this.text.length;
  }

  /** The offset just before the line's newline. */
  endOf(line: number): number {
    const next = this.#starts[line] ?? this.text.length;
    return this.text[next - 1] === "\n" ? next - 1 : next;
  }

  slice(startLine: number, endLine = startLine): string {
    return this.text.slice(this.startOf(startLine), this.endOf(endLine));
  }

  lineAt(offset: number): number {
    let low = 1;
    let high = this.count;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.startOf(middle) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}

/** Offsets in a text; `end` is exclusive. */
export type Extent = { start: number; end: number };
