/**
 * Segments in the cache folder. There is no manifest and no lock: each file says which versions of which files it
 * holds and is named by its checksum, so any process may add or remove one at any time.
 */
import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { endianness } from "node:os";
import { dirname, join } from "node:path";
import { writeAtomically } from "../../cache/atomic.js";
import { namesIn, removeEntry } from "../../cache/usage.js";
import type { Call } from "../../evidence/call.js";
import { sha256 } from "../../evidence/hash.js";
import { EXTRACTION_VERSION } from "../../evidence/version.js";
import { withOpenFile } from "../../workspace/disk.js";
import { statsOf } from "../../workspace/scan/stamp.js";
import { Segment } from "./segment.js";

const VERSION = sha256(EXTRACTION_VERSION + endianness()).slice(0, 8);
/** A younger stray may belong to another release that is running now, or to a write in progress. */
const STRAY_LIFE_MS = 3_600_000;
const ROOT_FILE = "root";

export class SegmentStore {
  readonly #dir: string;
  readonly #root: string | undefined;
  /** Largest first, then by name: processes that indexed the same files at once then agree on which copy stays. */
  #entries: { name: string; segment: Segment }[] = [];

  /** `root` is the worktree whose index it is. It is not needed to read one. */
  constructor(worktreeCacheDir: string, root?: string) {
    this.#dir = join(worktreeCacheDir, "code");
    this.#root = root;
  }

  /** The most recently changed first. What is left of a deleted worktree is cleared away. */
  ofOtherWorktrees(): SegmentStore[] {
    const own = dirname(this.#dir);
    const others = namesIn(dirname(own)).flatMap((name) => {
      const dir = join(dirname(own), name);
      const root = withOpenFile(dir, ROOT_FILE, (file) => ({ path: readFileSync(file, "utf8") }));
      if (dir === own || "unread" in root) return [];
      if (existsSync(root.path)) return [{ dir, changedMs: statsOf(join(dir, "code"))?.mtimeMs ?? 0 }];
      removeEntry(dir);
      return [];
    });
    return others.sort((a, b) => b.changedMs - a.changedMs).map(({ dir }) => new SegmentStore(dir));
  }

  get segments(): Segment[] {
    return this.#entries.map(({ segment }) => segment);
  }

  /** Takes in what other processes have saved, and clears away what is damaged or left over. */
  async load(call: Call): Promise<void> {
    for (const name of namesIn(this.#dir)) {
      if (this.#entries.some((entry) => entry.name === name)) continue;
      if (!name.startsWith(VERSION) || !name.endsWith(".segment")) {
        this.#delete(name, STRAY_LIFE_MS);
        continue;
      }
      await call.breathe();
      const bytes = withOpenFile(this.#dir, name, (file) => readFileSync(file));
      if ("unread" in bytes || nameOf(bytes) !== name) this.#delete(name);
      else this.#insert(name, new Segment(bytes));
    }
  }

  /** Where the cache folder cannot be written, the segment lives in memory only. */
  add(bytes: Uint8Array): void {
    const name = nameOf(bytes);
    if (this.#entries.some((entry) => entry.name === name)) return;
    const rootFile = join(dirname(this.#dir), ROOT_FILE);
    if (this.#root && !existsSync(rootFile)) writeAtomically(rootFile, [this.#root]);
    writeAtomically(join(this.#dir, name), [bytes]);
    this.#insert(name, new Segment(bytes));
  }

  remove(isUnwanted: (segment: Segment) => boolean): void {
    for (const { name, segment } of this.#entries) if (isUnwanted(segment)) this.#delete(name);
    this.#entries = this.#entries.filter(({ segment }) => !isUnwanted(segment));
  }

  #insert(name: string, segment: Segment): void {
    this.#entries.push({ name, segment });
    this.#entries.sort((a, b) => b.segment.files.length - a.segment.files.length || (a.name < b.name ? -1 : 1));
  }

  #delete(name: string, leastAgeMs = 0): void {
    const path = join(this.#dir, name);
    try {
      if (leastAgeMs === 0 || Date.now() - statSync(path).mtimeMs > leastAgeMs) rmSync(path, { recursive: true });
    } catch {
      // Already gone, or the folder is read-only.
    }
  }
}

function nameOf(bytes: Uint8Array): string {
  return `${VERSION}-${sha256(bytes).slice(0, 32)}.segment`;
}
