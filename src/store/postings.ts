/**
 * The history index's postings: one 32-bit entry for each field of each commit that holds a term. Entries are kept by
 * block of rows, so that a write touches one small stretch of the database however long the history is.
 * An entry's top bits check the rest of it, its term and its block, so that entries can be appended without being read.
 */
import { checksumOf } from "../cache/checksum.js";
import { FIELDS, type Field, type Routine } from "./commit-terms.js";

const BLOCK_BITS = 14;
const FIELD_BITS = 3;
const SIZE_BITS = 5;
const ROW_MASK = (1 << BLOCK_BITS) - 1;
/** With one bit for a routine commit. */
const CONTENT_MASK = (1 << (BLOCK_BITS + FIELD_BITS + SIZE_BITS + 1)) - 1;
/** More bytes than one term can have in a block. */
export const PLACE_UNIT = 2 ** (BLOCK_BITS + FIELD_BITS + 3);

/** The entries of one term in one block. */
export type PostingBlock = {
  firstRow: number;
  entries: Uint32Array;
};
/** All that an entry says besides its row. */
type Occurrence = {
  field: Field;
  /** Roughly how many terms the field has. */
  size: number;
  isRoutine: boolean;
};

export const blockOf = (row: number): number => row >>> BLOCK_BITS;
const firstRowOf = (block: number): number => block << BLOCK_BITS;
export const rowIn = ({ firstRow }: PostingBlock, entry: number): number => firstRow + (entry & ROW_MASK);
/** An index into `OCCURRENCES`. */
export const occurrenceIn = (entry: number): number => (entry & CONTENT_MASK) >>> BLOCK_BITS;

export const OCCURRENCES: readonly Occurrence[] = Array.from({ length: 2 << (FIELD_BITS + SIZE_BITS) }, (_, code) => ({
  field: FIELDS[code & ((1 << FIELD_BITS) - 1)] ?? "touched",
  size: 2 ** (((code >>> FIELD_BITS) & ((1 << SIZE_BITS) - 1)) / 2),
  isRoutine: code >>> (FIELD_BITS + SIZE_BITS) === 1,
}));

export class PostingsBuilder {
  readonly #blocks = new Map<number, Map<string, number[]>>();

  add(row: number, field: Field, terms: readonly string[], routine: Routine | undefined): void {
    const size = Math.min((1 << SIZE_BITS) - 1, Math.round(2 * Math.log2(terms.length || 1)));
    const code = FIELDS.indexOf(field) | (size << FIELD_BITS) | (routine ? 1 << (FIELD_BITS + SIZE_BITS) : 0);
    const entry = (row & ROW_MASK) | (code << BLOCK_BITS);
    const block = this.#blocks.get(blockOf(row)) ?? new Map<string, number[]>();
    this.#blocks.set(blockOf(row), block);
    for (const term of terms) {
      const entries = block.get(term);
      if (entries) entries.push(entry);
      else block.set(term, [entry]);
    }
  }

  /** Each block's entries end to end, and a JSON object of each term's `offset * PLACE_UNIT + length`, in bytes. */
  *packed(): Generator<{ block: number; bytes: Uint8Array; places: string }> {
    for (const [block, terms] of this.#blocks) {
      const all = new Uint32Array([...terms.values()].reduce((sum, entries) => sum + entries.length, 0));
      let at = 0;
      const places = [...terms.keys()].sort().map((term) => {
        const entries = terms.get(term) as number[];
        const place = (at * PLACE_UNIT + entries.length) * all.BYTES_PER_ELEMENT;
        const salt = checksumOf(term, block);
        for (const entry of entries) all[at++] = withCheck(entry, salt);
        return `${JSON.stringify(term)}:${place}`;
      });
      yield { block, bytes: new Uint8Array(all.buffer), places: `{${places.join()}}` };
    }
  }
}

/** Undefined if they are not as they were packed. */
export function unpacked(block: number, term: string, blob: Uint8Array | null): PostingBlock | undefined {
  if (!blob?.length || blob.length % 4 !== 0) return undefined;
  const [entries, salt] = [numbersIn(blob), checksumOf(term, block)];
  for (let at = 0; at < entries.length; at++) {
    const entry = entries[at] as number;
    if ((entry | 0) !== withCheck(entry & CONTENT_MASK, salt)) return undefined;
  }
  return { firstRow: firstRowOf(block), entries };
}

/** The factor has no run of nine equal bits, so one changed bit always changes the nine that are kept. */
function withCheck(content: number, salt: number): number {
  return content | (Math.imul(content ^ salt, 0x9e3779b1) & ~CONTENT_MASK);
}

/** A blob may start at any byte, and a typed array may not. */
export function numbersIn(blob: Uint8Array): Uint32Array {
  const { buffer, byteOffset } = blob.byteOffset % 4 === 0 ? blob : new Uint8Array(blob);
  return new Uint32Array(buffer, byteOffset, blob.length >>> 2);
}
