/** What the cache takes on disk, and keeping that under a limit by removing what was used least recently. */
import { lstatSync, readdirSync, rmSync, type Stats, utimesSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "./atomic.js";

export const CACHE_LIMIT_BYTES = 4 * 2 ** 30;
const SWEEP_INTERVAL_MS = 10 * 60_000;

/** The user may point the cache at a folder that holds other things, so only these names are ever measured or removed. */
const ENTRY_NAMES = { workspaces: /^[0-9a-f]{16}$/, models: /^[\w.-]+\+[\w.-]+$/ };

/** One workspace's indexes, or one model. */
type CacheEntry = { kind: string; path: string; bytes: number; usedAtMs: number };

export function cacheEntries(cacheRoot: string): CacheEntry[] {
  return Object.entries(ENTRY_NAMES).flatMap(([kind, ours]) =>
    namesIn(join(cacheRoot, kind))
      .filter((name) => ours.test(name))
      .map((name) => join(cacheRoot, kind, name))
      .map((path) => ({ kind, path, ...measure(path) })),
  );
}

/** Marks `inUse` as used now and, at most every few minutes across all processes, removes others until the cache fits. */
export function tendCache(cacheRoot: string, inUse: string): void {
  const marker = join(cacheRoot, "workspaces", "swept");
  try {
    utimesSync(inUse, new Date(), new Date());
    if (Date.now() - (lstatSync(marker, { throwIfNoEntry: false })?.mtimeMs ?? 0) < SWEEP_INTERVAL_MS) return;
  } catch {
    return; // nothing is cached for this workspace, or the cache is read-only
  }
  if (!writeAtomically(marker, [""])) return;
  const entries = cacheEntries(cacheRoot).sort((a, b) => a.usedAtMs - b.usedAtMs);
  let excess = entries.reduce((sum, { bytes }) => sum + bytes, 0) - CACHE_LIMIT_BYTES;
  for (const { path, bytes } of entries) {
    if (excess > 0 && path !== inUse && removeEntry(path)) excess -= bytes;
  }
}

/** False if it could not all be removed, as on Windows while a server has it open. */
export function removeEntry(path: string): boolean {
  try {
    rmSync(path, { recursive: true, force: true });
    return true;
  } catch {
    return false;
  }
}

export function measure(path: string): { bytes: number; usedAtMs: number } {
  const stats = statsOf(path);
  if (!stats?.isDirectory())
    return { bytes: stats?.size ?? 0, usedAtMs: Math.max(stats?.mtimeMs ?? 0, stats?.atimeMs ?? 0) };
  return namesIn(path)
    .map((name) => measure(join(path, name)))
    .reduce((sum, part) => ({ bytes: sum.bytes + part.bytes, usedAtMs: Math.max(sum.usedAtMs, part.usedAtMs) }), {
      bytes: 0,
      usedAtMs: stats.mtimeMs,
    });
}

/** None for a folder that is absent or cannot be read. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** What cannot be looked at counts as empty: measuring the cache must not fail a call. */
function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path);
  } catch {
    return undefined;
  }
}
