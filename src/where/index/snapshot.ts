/**
 * The index as a query sees it: the workspace at one moment, whichever segments hold its files. Nothing here depends
 * on how the files are spread over segments, so an overlaid index answers exactly as a fresh one does.
 */
import type { Call } from "../../evidence/call.js";
import { termsOfWord, wordsOf } from "../../text/terms.js";
import { languageOf } from "../../syntax/languages.js";
import { isAuthoredPath } from "../../syntax/roles.js";
import { whyUncertain, whyUnread } from "../../workspace/disk.js";
import type { Scan } from "../../workspace/scan/scan.js";
import { addSparseGap } from "../../workspace/sparse.js";
import type { IndexField } from "./fields.js";
import { hashOf, IntList } from "./hashing.js";
import type { Holding } from "./plan.js";
import { FIELDS, type IndexedFile, type Segment, wasUnreadable } from "./segment.js";

/** Positions in `CodeIndex.files`, ascending, and how often each file has the term. */
export type Postings = { readonly files: Int32Array; readonly counts: Int32Array };

export class CodeIndex {
  /** The text files, in path order. A position in this list is a file's number. */
  readonly files: readonly IndexedFile[];
  readonly averageLengths: Readonly<Record<IndexField, number>>;
  /** The paths that the deadline left unindexed. */
  readonly unindexed: readonly string[];
  /** The paths that could not be opened or read. */
  readonly unreadable: readonly string[];
  readonly #fileGaps: { path: string; kind: "skippedFile" | "uncertainEncoding"; detail: string }[];
  readonly #outsideSparseCheckout: readonly string[];
  readonly #lengths: Partial<Record<IndexField, Int32Array>> = {};
  readonly #numbers = new Map<Segment, Int32Array>();

  /** `holdings` runs parallel to `scan.files`. */
  constructor(scan: Scan, holdings: readonly (Holding | undefined)[]) {
    const files: IndexedFile[] = [];
    const unindexed: string[] = [];
    const unreadable: string[] = [];
    this.#fileGaps = scan.skipped.map((skipped) => ({ ...skipped, kind: "skippedFile" }));
    scan.files.forEach(({ path }, i) => {
      const holding = holdings[i];
      if (!holding) return void unindexed.push(path);
      const file = holding.segment.files[holding.position]!;
      if ("unread" in file) {
        if (wasUnreadable(file)) unreadable.push(path);
        // An image or a vendored bundle hides no answer, but source that cannot be read as text may.
        if (file.unread === "tooLarge" ? isAuthoredPath(path) : file.unread !== "binary" || languageOf(path))
          this.#fileGaps.push({ path, kind: "skippedFile", detail: whyUnread(path, file) });
        return;
      }
      if (file.guessedEncoding) {
        this.#fileGaps.push({ path, kind: "uncertainEncoding", detail: whyUncertain(path, file.guessedEncoding) });
      }
      this.#numbersIn(holding.segment)[holding.position] = files.push(file) - 1;
    });
    this.files = files;
    this.#outsideSparseCheckout = scan.outsideSparseCheckout;
    this.unindexed = unindexed;
    this.unreadable = unreadable;
    this.averageLengths = averageLengthsOf(files);
  }

  /** The length of `files` is the term's document frequency. */
  postings(field: IndexField, term: string): Postings {
    const hash = hashOf(term);
    foundFiles.length = foundCounts.length = 0;
    for (const [segment, numbers] of this.#numbers) {
      segment.collect(hash, FIELDS.indexOf(field), numbers, foundFiles, foundCounts);
    }
    const files = foundFiles.items.slice(0, foundFiles.length);
    const counts = foundCounts.items.slice(0, foundFiles.length);
    return this.#numbers.size > 1 ? inFileOrder(files, counts) : { files, counts };
  }

  /** False only if no file has the term. It reads no postings. */
  mayHave(term: string): boolean {
    const hash = hashOf(term);
    for (const segment of this.#numbers.keys()) if (segment.has(hash)) return true;
    return false;
  }

  /** The terms of one word that have some lower-case letters inside them. Some may be in no current file. */
  stemsHolding(letters: string): Set<string> {
    return new Set([...this.#numbers.keys()].flatMap((segment) => [...segment.stemsHolding(letters)]));
  }

  /** Each file's length in a field, by file number: far quicker to read in a loop than `files`. */
  lengthsOf(field: IndexField): Int32Array {
    return (this.#lengths[field] ??= new Int32Array(this.files.map(({ lengths }) => lengths[field])));
  }

  /** The files that may hold each identifier in `name`. Case and inflection are ignored, so read them to be sure. */
  filesMentioning(name: string): IndexedFile[] {
    const terms = wordsOf(name).flatMap(termsOfWord);
    const lists = terms.map((term) => this.postings("body", term).files).sort((a, b) => a.length - b.length);
    let numbers = lists[0] ?? Int32Array.from(this.files.keys());
    for (const list of lists.slice(1)) numbers = intersection(numbers, list);
    return Array.from(numbers, (number) => this.files[number]!);
  }

  /**
   * Names the files in a query's scope that were skipped, or decoded by a guess. A wrong guess cannot hide a word in
   * ASCII, so for such a `query` a guess is named only when the file is opened.
   */
  addGaps(call: Call, isInScope: (path: string) => boolean = () => true, query?: string): void {
    const couldMisread = query === undefined || /(?!\p{ASCII})\p{L}/u.test(query);
    for (const { path, kind, detail } of this.#fileGaps) {
      if (isInScope(path) && (couldMisread || kind !== "uncertainEncoding")) call.addGap(kind, detail);
    }
    addSparseGap(call, this.#outsideSparseCheckout.filter(isInScope));
  }

  #numbersIn(segment: Segment): Int32Array {
    let numbers = this.#numbers.get(segment);
    if (!numbers) this.#numbers.set(segment, (numbers = new Int32Array(segment.files.length).fill(-1)));
    return numbers;
  }
}

const foundFiles = new IntList();
const foundCounts = new IntList();

function averageLengthsOf(files: readonly IndexedFile[]): Record<IndexField, number> {
  const averageOf = (field: IndexField) =>
    files.reduce((sum, file) => sum + file.lengths[field], 0) / (files.length || 1);
  return Object.fromEntries(FIELDS.map((field) => [field, averageOf(field)])) as Record<IndexField, number>;
}

function inFileOrder(files: Int32Array, counts: Int32Array): Postings {
  if (files.every((file, i) => i === 0 || files[i - 1]! < file)) return { files, counts };
  const packed = new Float64Array(files.length);
  for (let i = 0; i < files.length; i++) packed[i] = files[i]! * 2 ** 32 + counts[i]!;
  packed.sort();
  for (let i = 0; i < files.length; i++) {
    files[i] = packed[i]! / 2 ** 32;
    counts[i] = packed[i]! >>> 0;
  }
  return { files, counts };
}

function intersection(few: Int32Array, many: Int32Array): Int32Array {
  let at = 0;
  return few.filter((number) => {
    while (at < many.length && many[at]! < number) at++;
    return many[at] === number;
  });
}
