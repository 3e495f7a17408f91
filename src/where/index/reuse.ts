/**
 * Takes over what another worktree of the repository has indexed. Its segments know files by stamps that hold only
 * there, so each file is compared by content, which is many times quicker than indexing it.
 */
import type { Call } from "../../evidence/call.js";
import { readDiskBytes } from "../../workspace/disk.js";
import type { ScannedFile } from "../../workspace/scan/scan.js";
import { isMostlyStale, totalCostOf } from "./plan.js";
import { digestOf, type SegmentFile } from "./segment.js";
import type { SegmentStore } from "./segment-store.js";

/** Less than this is indexed sooner than another worktree's index is read. */
const LEAST_BYTES = 64 * 1024;
const MOST_WORKTREES = 3;
/** No file on disk has this stamp. */
const STALE = 0.5;

/** Adds to `store` a copy of each segment that holds enough of `missing` as they are now. True if it added any. */
export async function reuseSegments(
  root: string,
  missing: readonly ScannedFile[],
  store: SegmentStore,
  isStopped: () => boolean,
  call: Call,
): Promise<boolean> {
  const wanted = new Map(missing.map((file) => [file.path, file]));
  const isWorthIt = () => totalCostOf([...wanted.values()]) >= LEAST_BYTES;
  const stampHere = (theirs: SegmentFile): number => {
    const ours = wanted.get(theirs.path);
    if (ours?.size !== theirs.size) return STALE;
    return digestOf(readDiskBytes(root, ours.path)) === theirs.digest ? ours.stamp : STALE;
  };
  for (const other of isWorthIt() ? store.ofOtherWorktrees().slice(0, MOST_WORKTREES) : []) {
    await other.load(call);
    for (const segment of other.segments) {
      const files: SegmentFile[] = [];
      for (const file of segment.files) {
        files.push({ ...file, stamp: stampHere(file) });
        await call.breathe();
        if (isStopped()) return wanted.size < missing.length;
      }
      const same = files.filter(({ stamp }) => stamp !== STALE);
      if (isMostlyStale(totalCostOf(same), segment)) continue;
      store.add(segment.withFiles(files));
      for (const { path } of same) wanted.delete(path);
    }
    if (!isWorthIt()) break;
  }
  return wanted.size < missing.length;
}
