/**
 * A tokenizer's vocabulary as a hash table in one block of bytes, which is ready as soon as it is read. The build
 * makes the block from gpt-tokenizer's data. It imports nothing, so that the build can run it alone.
 */

const NO_RANK = 2 ** 31 - 1;
const HEADER_INTEGERS = 2;

export class Ranks {
  /** Open addressing: a token's rank plus one, or zero. */
  readonly #slots: Int32Array;
  /** Where each rank's bytes start, and the last one's end. */
  readonly #starts: Int32Array;
  readonly #bytes: Uint8Array;

  /** `table` comes from `packRanks`. */
  constructor(table: Uint8Array) {
    const { buffer, byteOffset } = table;
    const header = new Int32Array(buffer, byteOffset, HEADER_INTEGERS);
    const endOf = (part: Int32Array) => part.byteOffset + part.byteLength;
    this.#slots = new Int32Array(buffer, endOf(header), header[0]);
    this.#starts = new Int32Array(buffer, endOf(this.#slots), header[1]);
    this.#bytes = new Uint8Array(buffer, endOf(this.#starts), this.#starts.at(-1));
  }

  /** Byte-pair encoding: joins the adjacent parts that make the lowest rank, until none do. Quadratic in `length`. */
  countTokens(piece: Uint8Array, length: number): number {
    if (this.#rankOf(piece, 0, length) !== NO_RANK) return 1;
    const cuts = Array.from({ length: length + 1 }, (_, at) => at);
    const rankFrom = (i: number) => (i + 2 < cuts.length ? this.#rankOf(piece, cuts[i]!, cuts[i + 2]!) : NO_RANK);
    const ranks = cuts.map(rankFrom);
    for (;;) {
      let best = 0;
      for (let i = 1; i < ranks.length; i++) if (ranks[i]! < ranks[best]!) best = i;
      if (ranks[best] === NO_RANK) return cuts.length - 1;
      cuts.splice(best + 1, 1);
      ranks.splice(best + 1, 1);
      ranks[best] = rankFrom(best);
      if (best > 0) ranks[best - 1] = rankFrom(best - 1);
    }
  }

  #rankOf(piece: Uint8Array, start: number, end: number): number {
    const slots = this.#slots;
    const bytes = this.#bytes;
    for (let slot = slotOf(piece, start, end, slots.length); slots[slot] !== 0; slot = (slot + 1) % slots.length) {
      const rank = slots[slot]! - 1;
      const shift = this.#starts[rank]! - start;
      if (this.#starts[rank + 1] !== end + shift) continue;
      let at = start;
      while (at < end && piece[at] === bytes[at + shift]) at++;
      if (at === end) return rank;
    }
    return NO_RANK;
  }
}

/** `tiktoken` has a line for each rank in turn: the token in base64, a space and the rank. */
export function packRanks(tiktoken: string): Uint8Array {
  const lines = tiktoken.trimEnd().split("\n");
  const slots = new Int32Array(lines.length * 2);
  const starts = new Int32Array(lines.length + 1);
  const bytes = Buffer.alloc(tiktoken.length);
  lines.forEach((line, rank) => {
    const start = starts[rank]!;
    const end = start + bytes.write(line.slice(0, line.indexOf(" ")), start, "base64");
    let slot = slotOf(bytes, start, end, slots.length);
    while (slots[slot] !== 0) slot = (slot + 1) % slots.length;
    slots[slot] = rank + 1;
    starts[rank + 1] = end;
  });
  const integers = [Int32Array.of(slots.length, starts.length), slots, starts];
  return Buffer.concat([...integers.map(({ buffer }) => new Uint8Array(buffer)), bytes.subarray(0, starts.at(-1))]);
}

function slotOf(bytes: Uint8Array, start: number, end: number, slots: number): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ bytes[at]!, 0x01000193);
  return (hash >>> 2) % slots;
}
