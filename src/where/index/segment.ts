/**
 * A segment: the inverted index of some files as they once were. It never changes, and it lives in one block of bytes,
 * so that it is saved, loaded and passed between threads as it is.
 */
import { sha256 } from "../../evidence/hash.js";
import type { Unread } from "../../workspace/disk.js";
import type { ScannedFile } from "../../workspace/scan/scan.js";
import { type IndexField, type FileNumbers, NAME_FIELDS, TEXT_FIELDS } from "./fields.js";
import { bucketOf, type IntList } from "./hashing.js";
import { readVarint, varintSize } from "./varint.js";

export const FIELDS: readonly IndexField[] = [...TEXT_FIELDS, ...NAME_FIELDS];

/** The same object in every `CodeIndex` for as long as the file is unchanged. */
export type IndexedFile = ScannedFile & {
  /** How many terms each field has, with repeats. */
  readonly lengths: Readonly<Record<IndexField, number>>;
  readonly numbers: Readonly<FileNumbers>;
  readonly guessedEncoding?: string;
};
export type SegmentFile = (IndexedFile | (ScannedFile & Unread)) & { readonly digest: string };

/** Tells a file's content in any worktree, as its stamp does in one. */
export function digestOf(bytes: Uint8Array | Unread): string {
  return "unread" in bytes ? bytes.unread : sha256(bytes).slice(0, 16);
}

/** Whether the file was left out for a reason that may pass while its content stays the same. */
export function wasUnreadable(file: SegmentFile): boolean {
  return "unread" in file && file.unread !== "binary" && file.unread !== "tooLarge";
}

export type SegmentTables = {
  /** Where each bucket's terms start, and the last one's end. There are `2 ** n` buckets. */
  buckets: Int32Array;
  /** Two lanes for each term, in bucket order. */
  hashes: Int32Array;
  /** Where each term's postings start, and the last one's end. */
  starts: Int32Array;
  /**
   * Varints. A posting's place is its file's position plus `firstPlaceOf` its field. It is written as twice the step
   * from the place before, plus one if a count follows; with none, the count is 1.
   */
  postings: Uint8Array;
  /** The text of the terms that are one ASCII word, with a space on both sides of each. */
  stems: Buffer;
};

export class Segment {
  readonly bytes: Uint8Array;
  readonly files: readonly SegmentFile[];
  readonly #tables: SegmentTables;
  readonly #bucketBits: number;
  #stems: string | undefined;

  /** `bytes` must come from `packSegment`, and start at a multiple of 4 in their buffer. */
  constructor(bytes: Uint8Array) {
    const { buffer, byteOffset } = bytes;
    const sizes = new Int32Array(buffer, byteOffset, SECTIONS);
    let at = byteOffset + sizes.byteLength;
    const next = (section: number) => (at += sizes[section]!) - sizes[section]!;
    const integers = (section: number) => new Int32Array(buffer, next(section), sizes[section]! / 4);
    const octets = (section: number) => Buffer.from(buffer, next(section), sizes[section]);
    this.bytes = bytes;
    this.#tables = {
      buckets: integers(0),
      hashes: integers(1),
      starts: integers(2),
      postings: octets(3),
      stems: octets(4),
    };
    this.#bucketBits = Math.log2(this.#tables.buckets.length - 1);
    this.files = JSON.parse(octets(5).toString()) as SegmentFile[];
  }

  /** The bytes of a copy that describes its files anew, in the same order. */
  withFiles(files: readonly SegmentFile[]): Uint8Array {
    return packSegment(files, this.#tables);
  }

  /** Appends the files that have the term in the field. `numbers` renumbers them; those it gives as -1 are left out. */
  collect(hash: [number, number], field: number, numbers: Int32Array, files: IntList, counts: IntList): void {
    const term = this.#find(hash[0], hash[1]);
    if (term < 0) return;
    const { starts, postings } = this.#tables;
    const first = firstPlaceOf(field, this.files.length);
    const last = first + this.files.length - 1;
    for (let at = starts[term]!, end = starts[term + 1]!, place = 0; at < end; ) {
      const step = readVarint(postings, at);
      at += varintSize(step);
      let count = 1;
      if (step & 1) at += varintSize((count = readVarint(postings, at)));
      place += step >> 1;
      if (place > last) return;
      const number = place < first ? -1 : numbers[place - first]!;
      if (number < 0) continue;
      files.push(number);
      counts.push(count);
    }
  }

  has([high, low]: [number, number]): boolean {
    return this.#find(high, low) >= 0;
  }

  /** The stems that have some lower-case letters inside them. */
  *stemsHolding(letters: string): Iterable<string> {
    // A string is searched several times faster than a buffer.
    const stems = (this.#stems ??= this.#tables.stems.toString("latin1"));
    for (let at = stems.indexOf(letters); at >= 0; at = stems.indexOf(letters, at))
      yield stems.slice(stems.lastIndexOf(" ", at) + 1, (at = stems.indexOf(" ", at)));
  }

  #find(high: number, low: number): number {
    const { buckets, hashes } = this.#tables;
    const bucket = bucketOf(high, low, this.#bucketBits);
    for (let term = buckets[bucket]!; term < buckets[bucket + 1]!; term++) {
      if (hashes[term * 2] === high && hashes[term * 2 + 1] === low) return term;
    }
    return -1;
  }
}

/** The first field, the body, has by far the most postings. It comes last, so that the others are read without it. */
export function firstPlaceOf(field: number, fileCount: number): number {
  return (FIELDS.length - 1 - field) * fileCount;
}

const SECTIONS = 6;

/** The size in bytes of each section, then the sections. */
export function packSegment(files: readonly SegmentFile[], tables: SegmentTables): Uint8Array {
  const { buckets, hashes, starts, postings, stems } = tables;
  const sections = [buckets, hashes, starts, postings, stems, Buffer.from(JSON.stringify(files))];
  const parts = [Int32Array.from(sections, (section) => section.byteLength), ...sections];
  const bytes = new Uint8Array(parts.reduce((sum, part) => sum + part.byteLength, 0));
  let at = 0;
  for (const part of parts) {
    bytes.set(new Uint8Array(part.buffer, part.byteOffset, part.byteLength), at);
    at += part.byteLength;
  }
  return bytes;
}
