/** One version of a file, with what is worked out about it on demand. */
import { LRUCache } from "lru-cache";
import { decodeText } from "../../text/decode.js";
import { Lines } from "../../text/lines.js";
import { align } from "./align.js";
import { type Dialect, dialectOf, PROSE } from "./tokens.js";
import { type TokenRange, Structure } from "./units.js";

/** Character offsets; `to` is exclusive. */
export type CharacterRange = { readonly from: number; readonly to: number };

/** Tokens take about 25 times the room of their text. */
const structures = new LRUCache<string, Structure>({ max: 400, maxSize: 1.5 * 2 ** 20 });
const alignments = new LRUCache<string, Int32Array>({ max: 400, maxSize: 2 ** 21 });

export class Version {
  /** Equal for equal content: a blob's id, or a hash of a working file. */
  readonly id: string;
  readonly path: string;
  /** In bytes or characters, whichever it came as. */
  readonly size: number;
  /** It has text, which was not read: `text` is empty, and says nothing about it. */
  readonly isTooLarge: boolean;
  #content: string | Buffer;
  readonly #dialect: Dialect;
  #lines: Lines | undefined;
  #structure: WeakRef<Structure> | undefined;

  /**
   * `content` may be UTF-8, not yet decoded: most versions are only searched, and decoding costs more than that. It is
   * undefined for a file that is too large to read.
   */
  constructor(id: string, path: string, content: string | Buffer | undefined, dialect = dialectOf(path)) {
    this.id = id;
    this.path = path;
    this.isTooLarge = content === undefined;
    this.#content = content ?? "";
    this.size = this.#content.length;
    this.#dialect = dialect;
  }

  get text(): string {
    if (typeof this.#content !== "string") this.#content = decodeText(this.#content)?.text ?? "";
    return this.#content;
  }

  /** Counts up to `most`. */
  occurrences(passage: string, most = Infinity): number {
    const content = this.#content;
    // Node 24 aborts the process when a buffer is searched for a string that holds half a character.
    const find = (from: number) =>
      typeof content === "string" ? content.indexOf(passage, from) : content.indexOf(Buffer.from(passage), from);
    let count = 0;
    for (let at = -1; count < most && (at = find(at + 1)) >= 0; ) count++;
    return count;
  }

  get lines(): Lines {
    return (this.#lines ??= new Lines(this.text));
  }

  get structure(): Structure {
    let structure = this.#structure?.deref();
    if (structure) return structure;
    const key = `${this.id} ${this.#dialect.name}`;
    structure = structures.get(key) ?? new Structure(this.text, this.#dialect);
    structures.set(key, structure, { size: this.text.length + 1 });
    this.#structure = new WeakRef(structure);
    return structure;
  }

  /** Git gives every empty file one id, which therefore identifies none. */
  get isEmpty(): boolean {
    return this.id.startsWith("e69de29bb2d1") || this.id.startsWith("473a0f4c3be8");
  }

  get isProse(): boolean {
    return this.#dialect === PROSE;
  }

  /** The same text with its comments and strings read as words. */
  asProse(): Version {
    return this.isProse ? this : new Version(this.id, this.path, this.text, PROSE);
  }

  /** For each line here, from 0, the same line in `other`, or -1. Indentation is ignored. */
  linesIn(other: Version): Int32Array {
    const key = `${this.id} ${other.id}`;
    let partners = alignments.get(key);
    if (!partners) {
      partners = align(this.#trimmedLines(), other.#trimmedLines());
      alignments.set(key, partners, { size: partners.length + 1 });
    }
    return partners;
  }

  extentOf({ start, end }: TokenRange): CharacterRange {
    const { tokens } = this.structure;
    const last = tokens[end - 1]!;
    return { from: tokens[start]!.start, to: last.start + last.text.length };
  }

  tokenRangeOf({ from, to }: CharacterRange): TokenRange {
    return { start: this.structure.tokenFrom(from), end: this.structure.tokenFrom(to) };
  }

  tokensOn(startLine: number, endLine: number): TokenRange {
    return this.tokenRangeOf({ from: this.lines.startOf(startLine), to: this.lines.startOf(endLine + 1) });
  }

  #trimmedLines(): string[] {
    const lines = this.text.split("\n").map((line) => line.trim());
    return this.text === "" || this.text.endsWith("\n") ? lines.slice(0, -1) : lines;
  }
}
