/**
 * The history index's postings: one 32-bit entry for each field of each commit that holds a term. Entries are kept by
 * block of rows, so that a write touches one small stretch of the database however long the history is.
 */
import { FIELDS, type Field, type Routine } from "./commit-terms.js";

const BLOCK_BITS = 14;
const FIELD_BITS = 3;
const SIZE_BITS = 5;
const ROW_MASK = (1 << BLOCK_BITS) - 1;

/** The entries of one term in one block. */
export type PostingBlock = {
  firstRow: number;
  entries: Uint32Array;
};
/** All that an entry says besides its row. */
export type Occurrence = {
  field: Field;
  /** Roughly how many terms the field has. */
  size: number;
  isRoutine: boolean;
};

export const blockOf = (row: number): number => row >>> BLOCK_BITS;
export const firstRowOf = (block: number): number => block << BLOCK_BITS;
export const rowIn = ({ firstRow }: PostingBlock, entry: number): number => firstRow + (entry & ROW_MASK);
/** An index into `OCCURRENCES`. */
export const occurrenceIn = (entry: number): number => entry >>> BLOCK_BITS;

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

  /** Each block's entries end to end, and where each term's bytes start (from 1, as SQL counts) and how many they are. */
  *packed(): Generator<{ block: number; bytes: Uint8Array; places: [string, number, number][] }> {
    for (const [block, terms] of this.#blocks) {
      const all = new Uint32Array([...terms.values()].reduce((sum, entries) => sum + entries.length, 0));
      let at = 0;
      const places = [...terms.keys()].sort().map((term): [string, number, number] => {
        const entries = terms.get(term) as number[];
        all.set(entries, at);
        at += entries.length;
        return [term, (at - entries.length) * 4 + 1, entries.length * 4];
      });
      yield { block, bytes: new Uint8Array(all.buffer), places };
    }
  }
}

/** A blob may start at any byte, and a typed array may not. */
export function numbersIn(blob: Uint8Array): Uint32Array {
  const { buffer, byteOffset } = blob.byteOffset % 4 === 0 ? blob : new Uint8Array(blob);
  return new Uint32Array(buffer, byteOffset, blob.length >>> 2);
}
