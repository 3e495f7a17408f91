/** Reads files and inverts them into one segment. Runs on the main thread and in workers alike. */
import { isUtf8 } from "node:buffer";
import { decodeFile, isNotebook } from "../../text/decode.js";
import { readDiskBytes, type Unread } from "../../workspace/disk.js";
import type { ScannedFile } from "../../workspace/scan/scan.js";
import { type IndexField, fieldsOf, NAME_FIELDS, TEXT_FIELDS } from "./fields.js";
import { bucketOf, IntList } from "./hashing.js";
import { digestOf, FIELDS, firstPlaceOf, packSegment, type SegmentFile, type SegmentTables } from "./segment.js";
import { varintSize, writeVarint } from "./varint.js";
import { Vocabulary } from "./vocabulary.js";

export class SegmentBuilder {
  readonly #root: string;
  readonly #files: SegmentFile[] = [];
  readonly #vocabulary: Vocabulary;
  /** Term id and count, for every field of every file in turn. */
  readonly #pairs = new IntList();
  /** Where each of those fields ends in `#pairs`. */
  readonly #ends = new IntList();

  constructor(root: string, expectedBytes: number) {
    this.#vocabulary = new Vocabulary(expectedBytes);
    this.#root = root;
  }

  add(file: ScannedFile): void {
    const { path, size, stamp } = file;
    const bytes = readDiskBytes(this.#root, path);
    const digest = digestOf(bytes);
    if ("unread" in bytes) return this.#leaveOut(file, digest, bytes);
    const read = decodeFile(path, bytes);
    if (!read) return this.#leaveOut(file, digest, { unread: "binary" });
    const { texts, names, numbers } = fieldsOf(path, read.text);
    // Decoding UTF-8 changes only line ends and the byte-order mark, which are in no term.
    const utf8 = !read.guessedEncoding && !isNotebook(path) && isUtf8(bytes) ? bytes : undefined;
    const lengths = {} as Record<IndexField, number>;
    for (const field of TEXT_FIELDS) {
      this.#vocabulary.countText(texts[field], texts[field] === read.text ? utf8 : undefined);
      lengths[field] = this.#endField();
    }
    for (const field of NAME_FIELDS) {
      for (const name of names[field]) this.#vocabulary.countTerm(name);
      lengths[field] = this.#endField();
    }
    this.#files.push({ path, size, stamp, digest, lengths, numbers, guessedEncoding: read.guessedEncoding });
  }

  finish(): Uint8Array {
    return packSegment(this.#files, invert(this.#vocabulary, this.#pairs.items, runsOf(this.#ends)));
  }

  #leaveOut({ path, size, stamp }: ScannedFile, digest: string, { unread }: Unread): void {
    this.#files.push({ path, size, stamp, digest, unread });
    FIELDS.forEach(() => this.#endField());
  }

  #endField(): number {
    const length = this.#vocabulary.drainInto(this.#pairs);
    this.#ends.push(this.#pairs.length);
    return length;
  }
}

/** Two counting sorts: terms by bucket, then postings by term. */
function invert(vocabulary: Vocabulary, pairs: Int32Array, runs: PairRun[]): SegmentTables {
  const { buckets, order } = bucketTerms(vocabulary);
  const cursors = new Int32Array(vocabulary.size * 2);
  for (const run of runs) measureRun(cursors, pairs, run);
  const hashes = new Int32Array(order.length * 2);
  const starts = new Int32Array(order.length + 1);
  const lanes = vocabulary.hashes.items;
  for (let i = 0; i < order.length; i++) {
    const term = order[i]!;
    hashes[i * 2] = lanes[term * 2]!;
    hashes[i * 2 + 1] = lanes[term * 2 + 1]!;
    starts[i + 1] = starts[i]! + cursors[term * 2]!;
    cursors[term * 2] = starts[i]!;
    cursors[term * 2 + 1] = 0;
  }
  const postings = new Uint8Array(starts[order.length]!);
  for (const run of runs) writeRun(postings, cursors, pairs, run);
  return { buckets, hashes, starts, postings, stems: Buffer.from(` ${[...vocabulary.stems].join(" ")} `) };
}

const TERMS_PER_BUCKET = 4;

function bucketTerms({ size, hashes: { items: lanes } }: Vocabulary): { buckets: Int32Array; order: Int32Array } {
  const bits = Math.max(1, Math.ceil(Math.log2(size / TERMS_PER_BUCKET)));
  const buckets = new Int32Array(2 ** bits + 1);
  for (let term = 1; term < size; term++) buckets[bucketOf(lanes[term * 2]!, lanes[term * 2 + 1]!, bits)]!++;
  for (let bucket = 1; bucket < buckets.length; bucket++) buckets[bucket]! += buckets[bucket - 1]!;
  const order = new Int32Array(size - 1);
  for (let term = 1; term < size; term++) {
    order[--buckets[bucketOf(lanes[term * 2]!, lanes[term * 2 + 1]!, bits)]!] = term;
  }
  return { buckets, order };
}

/** A place, and where its pairs start and end. */
type PairRun = { place: number; start: number; end: number };

/** In order of place. */
function runsOf({ items: ends, length }: IntList): PairRun[] {
  const fileCount = length / FIELDS.length;
  const runs = Array<PairRun>(length);
  for (let i = 0; i < length; i++) {
    const place = firstPlaceOf(i % FIELDS.length, fileCount) + Math.floor(i / FIELDS.length);
    runs[place] = { place, start: i === 0 ? 0 : ends[i - 1]!, end: ends[i]! };
  }
  return runs;
}

/** `sizes` holds, for each term, the bytes that its postings take, then its last place. */
function measureRun(sizes: Int32Array, pairs: Int32Array, { place, start, end }: PairRun): void {
  for (let at = start; at < end; at += 2) {
    const slot = pairs[at]! * 2;
    const count = pairs[at + 1]!;
    sizes[slot]! += varintSize((place - sizes[slot + 1]!) * 2) + (count > 1 ? varintSize(count) : 0);
    sizes[slot + 1] = place;
  }
}

/** `cursors` holds, for each term, where its next posting goes, then its last place. */
function writeRun(postings: Uint8Array, cursors: Int32Array, pairs: Int32Array, { place, start, end }: PairRun): void {
  for (let at = start; at < end; at += 2) {
    const slot = pairs[at]! * 2;
    const count = pairs[at + 1]!;
    const next = writeVarint(postings, cursors[slot]!, (place - cursors[slot + 1]!) * 2 + (count > 1 ? 1 : 0));
    cursors[slot] = count > 1 ? writeVarint(postings, next, count) : next;
    cursors[slot + 1] = place;
  }
}
