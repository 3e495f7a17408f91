/**
 * The files that git would show, tracked or untracked, as they are on disk now. The list of names is kept between
 * calls, so a scan of an unchanged workspace is one `lstat` for each file and folder.
 */
import { realpathSync, type Stats } from "node:fs";
import { availableParallelism } from "node:os";
import { type Call, unlessAborted } from "../../evidence/call.js";
import { codeOf } from "../../evidence/errors.js";
import { sha256 } from "../../evidence/hash.js";
import { readDiskBytes, whyUnread } from "../disk.js";
import { pathInside } from "../real-paths.js";
import { listRepository } from "./list-repository.js";
import { FileListing } from "./listing.js";
import type { StampThread } from "./stamp-thread.js";
import { isSettled, stampOf, statsOf } from "./stamp.js";
import { oncePer, type Workspace } from "../workspace.js";

export type ScannedFile = {
  readonly path: string;
  readonly size: number;
  /** Changes whenever the content may have: two scans with equal stamps, in any process, saw the same bytes. */
  readonly stamp: number;
};

export type Scan = {
  /** Regular files, in `compareText` order. The same array as last time if nothing changed. */
  readonly files: readonly ScannedFile[];
  /** What git would show but is not safe to read. The caller makes a gap of those in its scope. */
  readonly skipped: readonly { path: string; detail: string }[];
  /** The tracked files that a sparse checkout leaves off the disk. */
  readonly outsideSparseCheckout: readonly string[];
};

export const NOTHING_SCANNED: Scan = { files: [], skipped: [], outsideSparseCheckout: [] };

/** The same object as last time if nothing changed. Throws `CouldNotLook` at the deadline. */
export function scanFiles(workspace: Workspace, call: Call): Promise<Scan> {
  return withNames(workspace, call, async (names, state) => {
    await stampAll(workspace, state, names, call);
    if (names.isChanged) state.scan = scanOf(names, state.scan);
    names.isChanged = false;
    return state.scan;
  });
}

/** The names alone, which takes no look at each file. */
export function listFiles(workspace: Workspace, call: Call): Promise<FileListing> {
  return withNames(workspace, call, ({ listing }) => listing);
}

/** Calls take turns, so that they share one listing and a later scan never shows an earlier disk. */
function withNames<T>(
  workspace: Workspace,
  call: Call,
  work: (names: Names, state: ScanState) => T | Promise<T>,
): Promise<T> {
  const state = stateOf(workspace);
  const before = state.turn;
  const mine = unlessAborted(before, call.signal).then(async () => {
    if (!state.names?.listing.stillHolds()) state.names = await list(workspace, call);
    return work(state.names, state);
  });
  state.turn = Promise.allSettled([before, mine]).then(() => {});
  return mine;
}

/** A file, or why it is skipped, or undefined if there is nothing to report. */
type PathState = ScannedFile | string | undefined;
/** A listing, with what was last found at each of its paths, and whether `ScanState.scan` has yet to show that. */
type Names = { listing: FileListing; absolutePaths: string[]; found: PathState[]; isChanged: boolean };
type ScanState = { turn: Promise<void>; names?: Names; scan: Scan; stampThread?: StampThread };

const stateOf = oncePer<Workspace, ScanState>(() => ({ turn: Promise.resolve(), scan: NOTHING_SCANNED }));

async function list(workspace: Workspace, call: Call): Promise<Names> {
  const listing = new FileListing(workspace);
  if (!(await listRepository(workspace, listing, call))) {
    const { listPlainFolder } = await import("./list-folder.js");
    await listPlainFolder(workspace, listing, call);
  }
  listing.paths.sort();
  listing.unreadableFolders.sort();
  listing.repositories.sort();
  const absolutePaths = listing.paths.map((path) => `${workspace.root}/${path}`);
  return { listing, absolutePaths, found: [], isChanged: true };
}

const FILES_A_BATCH = 1024;
/** With fewer files, the time saved is not worth a thread's memory. */
const FILES_FOR_A_THREAD = 10_000;

/** Undefined if it is not worth it. A first scan may be the only one, so it gets no help. */
async function startStamping(workspace: Workspace, state: ScanState, { absolutePaths, found }: Names) {
  if (found.length < FILES_FOR_A_THREAD || availableParallelism() < 2) return undefined;
  const { StampThread } = await import("./stamp-thread.js");
  try {
    return (state.stampThread ??= new StampThread(workspace)).start(absolutePaths);
  } catch {
    return undefined; // this process may not start threads
  }
}

async function stampAll(workspace: Workspace, state: ScanState, names: Names, call: Call): Promise<void> {
  const { listing, absolutePaths, found } = names;
  const shared = await startStamping(workspace, state, names);
  for (let from = 0; from < absolutePaths.length; from += FILES_A_BATCH) {
    if (from > 0) await call.breathe();
    call.signal.throwIfAborted();
    const to = Math.min(absolutePaths.length, from + FILES_A_BATCH);
    if (shared) Atomics.store(shared.reached, 0, to);
    const nowMs = Date.now();
    for (let i = from; i < to; i++) {
      const last = found[i];
      if (typeof last === "object" && last.stamp === shared?.stamps[i]) continue;
      const now = stateOfPath(workspace.root, listing.paths[i]!, statsOf(absolutePaths[i]!), nowMs);
      if (i < found.length && isSame(last, now)) continue;
      found[i] = now;
      names.isChanged = true;
    }
  }
}

function isSame(a: PathState, b: PathState): boolean {
  return typeof a === "object" && typeof b === "object" ? a.stamp === b.stamp && a.path === b.path : a === b;
}

function scanOf({ listing, found }: Names, last: Scan): Scan {
  const files = found.filter((each) => typeof each === "object");
  const skipped = [...new Set(listing.unreadableFolders)].map((path) => ({
    path,
    detail: whyUnread(`${path}/`, { unread: "unreadable" }),
  }));
  found.forEach((each, i) => {
    if (typeof each === "string") skipped.push({ path: listing.paths[i]!, detail: each });
  });
  const hasSameFiles = files.length === last.files.length && files.every((file, i) => isSame(file, last.files[i]));
  const scan = {
    files: hasSameFiles ? last.files : files,
    skipped,
    outsideSparseCheckout: listing.outsideSparseCheckout,
  };
  const unread = (each: Scan) => JSON.stringify([each.skipped, each.outsideSparseCheckout]);
  return hasSameFiles && unread(scan) === unread(last) ? last : scan;
}

function stateOfPath(root: string, path: string, stats: Stats | undefined | null, nowMs: number): PathState {
  if (stats?.isFile()) {
    return { path, size: stats.size, stamp: isSettled(stats, nowMs) ? stampOf(stats) : stampByContent(root, path) };
  }
  if (stats === null) return whyUnread(path, { unread: "unreadable" });
  if (!stats) return path.includes("\ufffd") ? `${path} has a name that is not UTF-8; rename it` : undefined;
  if (stats.isSymbolicLink()) return whyNotFollowed(root, path);
  return stats.isDirectory() ? undefined : whyUnread(path, { unread: "notAFile" });
}

/** For a file so young that another edit could leave its size and times as they are. */
function stampByContent(root: string, path: string): number {
  const bytes = readDiskBytes(root, path);
  return -Number.parseInt(sha256("unread" in bytes ? bytes.unread : bytes).slice(0, 13), 16);
}

/** A link that stays inside the workspace hides nothing: what it names is listed under its own path. */
function whyNotFollowed(root: string, path: string): string | undefined {
  try {
    const isInside = pathInside(root, realpathSync.native(`${root}/${path}`)) !== undefined;
    return isInside ? undefined : `${path} is a link that leaves the workspace`;
  } catch (error) {
    return codeOf(error) === "ELOOP" ? `${path} is a link that loops` : undefined;
  }
}
