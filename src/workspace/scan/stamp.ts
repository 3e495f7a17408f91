/** Tells from a file's metadata whether it may have changed, and when the metadata is too young to tell. */
import { lstatSync, type Stats, statSync } from "node:fs";
import { codeOf } from "../../evidence/errors.js";

/** Kernels advance file times every 1 to 16 ms. */
const FINE_TICK_MS = 25;
/** Some file systems keep whole seconds, and FAT keeps even ones. */
const COARSE_TICK_MS = 2000;
const TWO_POW_21 = 2 ** 21;

/** A 53-bit hash. The change time is in it because no program can set that back. */
export function stampOf({ ctimeMs, mtimeMs, size, ino }: Stats): number {
  numbers[0] = ctimeMs;
  numbers[1] = mtimeMs;
  numbers[2] = size;
  numbers[3] = ino;
  let high = 0;
  let low = 0;
  for (let i = 0; i < words.length; i++) {
    high = Math.imul(high ^ words[i]!, 0x85ebca6b);
    high ^= high >>> 13;
    low = Math.imul(low + high, 0xc2b2ae35) ^ words[i]!;
  }
  return (high >>> 0) * TWO_POW_21 + (low >>> 11);
}

const numbers = new Float64Array(4);
const words = new Int32Array(numbers.buffer);

/** True if any change after the moment `nowMs` must give another stamp. Within one tick of the last, it may not. */
export function isSettled({ ctimeMs }: Stats, nowMs: number): boolean {
  const ageMs = nowMs - ctimeMs - FINE_TICK_MS;
  return ageMs > COARSE_TICK_MS || (ageMs > 0 && ctimeMs % 1000 !== 0);
}

const QUIETLY = { throwIfNoEntry: false } as const;

/** Undefined if there is no such file; null if it may not be looked at. */
export function statsOf(absolutePath: string, followLink = false): Stats | undefined | null {
  try {
    return followLink ? statSync(absolutePath, QUIETLY) : lstatSync(absolutePath, QUIETLY);
  } catch (error) {
    return codeOf(error) === "ENOTDIR" ? undefined : null;
  }
}
