/** Decides which segment answers for each file, and what to index next. It reads and writes nothing. */
import { firstWhere } from "../../text/sorted.js";
import { LARGEST_SEARCHED_BYTES } from "../../workspace/disk.js";
import type { ScannedFile } from "../../workspace/scan/scan.js";
import type { Segment } from "./segment.js";

/** Where a file of the scan is indexed. */
export type Holding = { readonly segment: Segment; readonly position: number };

/** Bounds a builder's memory, and the work that a killed process loses. */
const SEGMENT_BYTES = 32 * 2 ** 20;
/** Every segment costs a lookup for each term, so the small ones that edits leave are merged now and then. */
const MOST_SMALL_SEGMENTS = 8;
/** Opening a file costs about as much as indexing this much text. */
const FILE_OVERHEAD_BYTES = 1024;

/** For each of `files`, the first segment that holds it as it is now. */
export function holdingsOf(files: readonly ScannedFile[], segments: readonly Segment[]): (Holding | undefined)[] {
  const holdings = files.map((): Holding | undefined => undefined);
  for (const segment of segments) {
    // Both lists are in path order, so a file is most often just after the one before.
    let next = 0;
    segment.files.forEach(({ path, stamp }, position) => {
      const at = files[next]?.path === path ? next : firstWhere(files, (file) => file.path >= path);
      if (files[at]?.stamp === stamp && files[at].path === path) holdings[at] ??= { segment, position };
      next = at + 1;
    });
  }
  return holdings;
}

/**
 * The segments worth indexing again from the disk: those that are mostly out of date, and a crowd of small ones.
 * That is how the index is compacted; it costs at most a constant times the edits that led to it.
 */
export function segmentsToRetire(holdings: readonly (Holding | undefined)[]): Set<Segment> {
  const live = new Map<Segment, number>();
  for (const holding of holdings) {
    if (!holding) continue;
    const { segment, position } = holding;
    live.set(segment, (live.get(segment) ?? 0) + costOf(segment.files[position]!));
  }
  const retired = new Set<Segment>();
  const bySize = new Map<number, Segment[]>();
  for (const [segment, cost] of live) {
    const tier = Math.floor(Math.log(cost) / Math.log(MOST_SMALL_SEGMENTS));
    if (isMostlyStale(cost, segment)) retired.add(segment);
    else if (cost * MOST_SMALL_SEGMENTS < SEGMENT_BYTES) bySize.set(tier, [...(bySize.get(tier) ?? []), segment]);
  }
  for (const alike of bySize.values()) {
    if (alike.length >= MOST_SMALL_SEGMENTS) for (const segment of alike) retired.add(segment);
  }
  return retired;
}

export function isMostlyStale(currentCost: number, segment: Segment): boolean {
  return currentCost * 3 < totalCostOf(segment.files);
}

/** Runs of files, one for each segment to be built, of about equal cost, and as many for each thread. */
export function batchesOf(files: readonly ScannedFile[], threads: number): ScannedFile[][] {
  const total = totalCostOf(files);
  const share = total / (Math.ceil(total / SEGMENT_BYTES / threads) * threads);
  const batches: ScannedFile[][] = [];
  let cost = 0;
  for (const file of files) {
    if (cost >= batches.length * share) batches.push([]);
    batches.at(-1)?.push(file);
    cost += costOf(file);
  }
  return batches;
}

/** In bytes of text. */
export function totalCostOf(files: readonly ScannedFile[]): number {
  return files.reduce((sum, file) => sum + costOf(file), 0);
}

function costOf({ size }: ScannedFile): number {
  return FILE_OVERHEAD_BYTES + (size > LARGEST_SEARCHED_BYTES ? 0 : size);
}
