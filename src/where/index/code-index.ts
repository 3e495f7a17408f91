/**
 * The workspace's code index, brought up to date with the disk on every call. Indexing is one job that belongs to the
 * workspace: calls wait for it, each until its own deadline, and a server lets it run on when they have gone.
 */
import { Call, CouldNotLook } from "../../evidence/call.js";
import { readDiskBytes } from "../../workspace/disk.js";
import { NOTHING_SCANNED, scanFiles } from "../../workspace/scan/scan.js";
import { oncePer, type Workspace } from "../../workspace/workspace.js";
import { Build, type BuildOptions } from "./build.js";
import { holdingsOf, segmentsToRetire } from "./plan.js";
import { reuseSegments } from "./reuse.js";
import { wasUnreadable } from "./segment.js";
import { SegmentStore } from "./segment-store.js";
import { CodeIndex } from "./snapshot.js";

export { filesWithGuess } from "./guess-postings.js";
export type { IndexedFile } from "./segment.js";
export type { CodeIndex, Postings } from "./snapshot.js";

/** The same object as last time if nothing changed. At the deadline it is partial, and the call has a gap. */
export function codeIndex(workspace: Workspace, call: Call, options?: BuildOptions): Promise<CodeIndex> {
  return indexerOf(workspace).refresh(call, options);
}

/** For the `index` command: indexes the workspace, saves the index, and says how much it holds. */
export async function buildCodeIndex(workspace: Workspace, call: Call): Promise<{ files: number; bytes: number }> {
  const index = await codeIndex(workspace, call);
  index.addGaps(call);
  return { files: index.files.length, bytes: index.files.reduce((sum, file) => sum + file.size, 0) };
}

const indexerOf = oncePer((workspace: Workspace) => new CodeIndexer(workspace));

/** Indexing leaves this share of a call's time, up to `MOST_RESERVE_MS`, for the answer. */
const RESERVE_SHARE = 0.3;
const MOST_RESERVE_MS = 4000;
const PROGRESS_MS = 100;

type BuildJob = { build: Build; finished: Promise<void>; waiting: number };

class CodeIndexer {
  readonly #workspace: Workspace;
  readonly #store: SegmentStore;
  /** Scans are numbered as they end. An index of a later scan serves an earlier call as well. */
  #latest = { scan: NOTHING_SCANNED, number: 0 };
  #complete: { index: CodeIndex; number: number } | undefined;
  #job: BuildJob | undefined;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#store = new SegmentStore(workspace.worktreeCacheDir, workspace.root);
    workspace.onClose(async () => {
      this.#job?.build.stop();
      await this.#job?.finished.catch(() => {});
    });
  }

  async refresh(call: Call, options?: BuildOptions): Promise<CodeIndex> {
    const reserveMs = Math.min(MOST_RESERVE_MS, call.remainingMs * RESERVE_SHARE);
    const needed = await this.#scan(call);
    if (needed === undefined) return this.#unlisted(call);
    if (this.#complete?.index.unreadable.some((path) => this.#isReadable(path))) this.#complete = undefined;
    for (let hasTime = true; ; hasTime = call.remainingMs > reserveMs && !this.#workspace.closing.aborted) {
      if (this.#complete && this.#complete.number >= needed) return this.#complete.index;
      if (!hasTime) return this.#partial(call);
      await this.#waitFor((this.#job ??= this.#start(options)), call, reserveMs);
    }
  }

  /** The scan's number, or undefined if the deadline came first. */
  async #scan(call: Call): Promise<number | undefined> {
    try {
      const scan = await scanFiles(this.#workspace, call);
      if (scan !== this.#latest.scan) this.#latest = { scan, number: this.#latest.number + 1 };
      return this.#latest.number;
    } catch (error) {
      if (error instanceof CouldNotLook) return undefined;
      throw error;
    }
  }

  #start(options?: BuildOptions): BuildJob {
    const build = new Build(this.#workspace.root, (segment) => this.#store.add(segment));
    const finished = this.#update(build, options).finally(() => (this.#job = undefined));
    return { build, finished, waiting: 0 };
  }

  async #update(build: Build, options?: BuildOptions): Promise<void> {
    const { scan, number } = this.#latest;
    const call = new Call();
    await this.#store.load(call);
    this.#store.remove(({ files }) => files.some((file) => wasUnreadable(file) && this.#isReadable(file.path)));
    let before = holdingsOf(scan.files, this.#store.segments);
    const missing = scan.files.filter((_, i) => !before[i]);
    if (await reuseSegments(this.#workspace.root, missing, this.#store, () => build.isStopped, call))
      before = holdingsOf(scan.files, this.#store.segments);
    const retired = segmentsToRetire(before);
    const wanted = scan.files.filter((_, i) => !before[i] || retired.has(before[i].segment));
    await build.run(wanted, call, options);
    const kept = this.#store.segments.filter((segment) => !retired.has(segment));
    const holdings = wanted.length > 0 ? holdingsOf(scan.files, kept) : before;
    if (holdings.includes(undefined)) return;
    const used = new Set(holdings.map((holding) => holding?.segment));
    this.#store.remove((segment) => !used.has(segment));
    this.#complete = { index: new CodeIndex(scan, holdings), number };
  }

  /** A lock or a lack of file handles can pass without a trace in the file's stamp. */
  #isReadable(path: string): boolean {
    const bytes = readDiskBytes(this.#workspace.root, path);
    return !("unread" in bytes) || bytes.unread === "tooLarge" || bytes.unread === "binary";
  }

  /** Returns when the job ends or only the reserve is left. Throws if the call is cancelled. */
  async #waitFor(job: BuildJob, call: Call, reserveMs: number): Promise<void> {
    let leave = () => {};
    const left = new Promise<void>((resolve) => (leave = resolve));
    const ticker = setInterval(
      () => {
        const { done, total } = job.build.progress;
        if (total > 0) call.progress("Indexing files", done, total);
        if (call.remainingMs <= reserveMs) leave();
      },
      Math.min(PROGRESS_MS, reserveMs / 4),
    );
    call.signal.addEventListener("abort", leave);
    job.waiting++;
    try {
      if (!call.signal.aborted) await Promise.race([job.finished, left]);
    } finally {
      clearInterval(ticker);
      call.signal.removeEventListener("abort", leave);
      job.waiting--;
    }
    const isCancelled = call.signal.aborted && !(call.signal.reason instanceof CouldNotLook);
    if (job.waiting === 0 && (isCancelled || !this.#workspace.isServer)) {
      job.build.stop();
      await job.finished;
    }
    if (isCancelled) call.signal.throwIfAborted();
  }

  #partial(call: Call): CodeIndex {
    const { scan } = this.#latest;
    const index = new CodeIndex(scan, holdingsOf(scan.files, this.#store.segments));
    const { length } = index.unindexed;
    if (length > 0) this.#leaveUnfinished(call, `${length} of ${scan.files.length} files are not indexed yet`);
    return index;
  }

  #unlisted(call: Call): CodeIndex {
    this.#leaveUnfinished(call, "the files are not listed yet");
    return new CodeIndex(NOTHING_SCANNED, []);
  }

  #leaveUnfinished(call: Call, state: string): void {
    const { isServer, closing } = this.#workspace;
    const remedy = isServer ? "indexing goes on, so ask again shortly" : "ask again, or run `wherefore index`";
    call.addGap("indexUnfinished", `${state}; ${remedy}`);
    if (!isServer || this.#job) return;
    const idle = new Call({ signal: closing });
    // Nobody is there to tell of a failure; the next call meets it again.
    void this.refresh(idle)
      .catch(() => {})
      .finally(() => idle.end());
  }
}
