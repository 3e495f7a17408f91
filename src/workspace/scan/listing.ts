/**
 * The names in a workspace, with everything that the list was made from: its folders and its ignore rules. While
 * none of those changes the list still holds, which takes a few `lstat` calls to know and no git.
 */
import { type Dirent, readdirSync } from "node:fs";
import { join } from "node:path";
import { WhereforeError } from "../../evidence/errors.js";
import { hasPrivateName, isGitFolder, isInGitFolder } from "../private-folders.js";
import { pathInside, realPathSoFar } from "../real-paths.js";
import { isSettled, stampOf, statsOf } from "./stamp.js";
import type { Workspace } from "../workspace.js";

export const MOST_FILES = 500_000;
/** The stamp of something that was changing when it was looked at. It equals no other. */
const UNSETTLED = Number.NaN;
const ABSENT = -1;

export class FileListing {
  /** Files, links and special files, none of them behind a link. Some may have been deleted. */
  readonly paths: string[] = [];
  readonly unreadableFolders: string[] = [];
  /** The folders, below the root, that are the top of a repository of their own. */
  readonly repositories: string[] = [];
  /** The tracked files that a sparse checkout leaves off the disk. */
  readonly outsideSparseCheckout: string[] = [];
  readonly #root: string;
  readonly #ownFolders: string[];
  readonly #startMs = Date.now();
  readonly #folders = new Map<string, { stamp: number; names: string | undefined }>();
  readonly #sources = new Map<string, number>();

  constructor({ root, settings: { stateDir, cacheRoot }, cacheDir }: Workspace) {
    const own = [cacheRoot, cacheDir, ...(stateDir ? [stateDir, join(stateDir, "receipts")] : [])];
    this.#root = root;
    this.#ownFolders = own.flatMap((dir) => pathInside(root, realPathSoFar(dir)) || []);
  }

  /** Version control's folders and Wherefore's are never listed. */
  isHidden(path: string, name: string): boolean {
    return hasPrivateName(name) || this.#ownFolders.includes(path);
  }

  /** The entries of a folder, which is watched from now on. Undefined for a link, a file, or git's own folder. */
  enter(folder: string): Dirent[] | undefined {
    const stats = statsOf(join(this.#root, folder));
    if (!stats?.isDirectory()) return undefined;
    const entries = this.#entriesOf(folder);
    if (!entries) this.unreadableFolders.push(folder);
    // A folder that changed after the listing began may hold names that git did not see.
    const isKnown = isSettled(stats, this.#startMs);
    this.#folders.set(folder, {
      stamp: isKnown ? stampOf(stats) : UNSETTLED,
      names: isKnown ? namesOf(entries) : undefined,
    });
    if (entries?.some(({ name }) => name === "HEAD") && isGitFolder(join(this.#root, folder))) {
      return folder === "." ? entries.filter(({ name }) => !isInGitFolder(this.#root, name)) : undefined;
    }
    if (entries?.some(({ name }) => name === ".gitignore")) this.dependOn(join(this.#root, folder, ".gitignore"));
    return entries?.filter(({ name }) => !this.isHidden(childOf(folder, name), name)) ?? [];
  }

  dependOn(absolutePath: string): void {
    const stats = statsOf(absolutePath, true);
    this.#sources.set(absolutePath, !stats ? ABSENT : isSettled(stats, this.#startMs) ? stampOf(stats) : UNSETTLED);
  }

  /** Throws if so many more files would be too many. */
  makeRoomFor(count: number): void {
    if (this.paths.length + count <= MOST_FILES) return;
    throw new WhereforeError(
      "overLimit",
      `The workspace has more than ${MOST_FILES.toLocaleString("en-US")} files`,
      "name a smaller folder with --workspace, or ignore more in .gitignore",
    );
  }

  stillHolds(): boolean {
    const nowMs = Date.now();
    for (const [path, stamp] of this.#sources) {
      const stats = statsOf(path, true);
      if ((stats ? stampOf(stats) : ABSENT) !== stamp) return false;
    }
    for (const [folder, known] of this.#folders) {
      const stats = statsOf(`${this.#root}/${folder}`);
      if (!stats?.isDirectory()) return false;
      if (stampOf(stats) === known.stamp) continue;
      // An editor that saves by renaming touches the folder and leaves the same names.
      if (namesOf(this.#entriesOf(folder)) !== known.names) return false;
      known.stamp = isSettled(stats, nowMs) ? stampOf(stats) : UNSETTLED;
    }
    return true;
  }

  /** Keeps `.git`, whose coming and going changes the listing, but not the folders that a call itself creates. */
  #entriesOf(folder: string): Dirent[] | undefined {
    try {
      const entries = readdirSync(join(this.#root, folder), { withFileTypes: true });
      return entries.filter(({ name }) => name === ".git" || !this.isHidden(childOf(folder, name), name));
    } catch {
      return undefined;
    }
  }
}

export function childOf(folder: string, name: string): string {
  return folder === "." ? name : `${folder}/${name}`;
}

function namesOf(entries: Dirent[] | undefined): string {
  return entries?.map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name)).join("\0") ?? "/";
}
