/**
 * The files that git would show, tracked or untracked, as they are on disk now. The list of names is kept between
 * calls, so a scan of an unchanged workspace is one `lstat` for each file and folder.
 */
import { realpathSync } from "node:fs";
import type { Call } from "../evidence/call.js";
import { codeOf } from "../evidence/errors.js";
import { sha256 } from "../evidence/hash.js";
import { readDiskBytes, whyUnread } from "./disk.js";
import { listRepository } from "./scan-git.js";
import { Listing, pathInside } from "./scan-listing.js";
import { isSettled, stampOf, statsOf } from "./scan-stamp.js";
import { oncePer, type Workspace } from "./workspace.js";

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
};

/** The same object as last time if nothing changed. Throws `CouldNotLook` at the deadline. */
export async function scanFiles(workspace: Workspace, call: Call): Promise<Scan> {
  const state = stateOf(workspace);
  // Calls take turns, so that they share one listing and a later scan never shows an earlier disk.
  const before = state.turn;
  const mine = afterOrAborted(before, call.signal).then(async () => {
    if (!state.listing?.stillHolds()) state.listing = await list(workspace, call);
    state.scan = await look(workspace.root, state.listing, state.scan, call);
    return state.scan;
  });
  state.turn = Promise.allSettled([before, mine]).then(() => {});
  return mine;
}

type State = { turn: Promise<void>; listing?: Listing; scan: Scan };
const stateOf = oncePer<Workspace, State>(() => ({ turn: Promise.resolve(), scan: { files: [], skipped: [] } }));

async function afterOrAborted(before: Promise<void>, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  await new Promise<void>((resolve) => {
    const proceed = () => {
      signal.removeEventListener("abort", proceed);
      resolve();
    };
    signal.addEventListener("abort", proceed);
    void before.then(proceed);
  });
  signal.throwIfAborted();
}

async function list(workspace: Workspace, call: Call): Promise<Listing> {
  const listing = new Listing(workspace);
  if (!(await listRepository(workspace, listing, call))) {
    const { listPlainFolder } = await import("./scan-plain.js");
    await listPlainFolder(workspace, listing, call);
  }
  listing.paths.sort();
  listing.unreadableFolders.sort();
  return listing;
}

const FILES_PER_BREATH = 4096;

async function look(root: string, { paths, unreadableFolders }: Listing, last: Scan, call: Call): Promise<Scan> {
  const files: ScannedFile[] = [];
  const skipped = [...new Set(unreadableFolders)].map((path) => ({
    path,
    detail: whyUnread(`${path}/`, { unread: "unreadable" }),
  }));
  for (let from = 0; from < paths.length; from += FILES_PER_BREATH) {
    if (from > 0) await call.breathe();
    call.signal.throwIfAborted();
    const nowMs = Date.now();
    for (const path of paths.slice(from, from + FILES_PER_BREATH)) {
      const found = lookAt(root, path, nowMs);
      if (typeof found === "string") skipped.push({ path, detail: found });
      else if (found) files.push(found);
    }
  }
  const isSame = (file: ScannedFile, i: number) =>
    file.stamp === last.files[i]?.stamp && file.path === last.files[i].path;
  if (files.length !== last.files.length || !files.every(isSame)) return { files, skipped };
  return JSON.stringify(skipped) === JSON.stringify(last.skipped) ? last : { files: last.files, skipped };
}

/** A file, or why it is skipped, or undefined for nothing worth a word. */
function lookAt(root: string, path: string, nowMs: number): ScannedFile | string | undefined {
  const stats = statsOf(`${root}/${path}`);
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
