/** Indexes a list of files, on this thread or, where there is enough to pay for them, in workers. */
import { once } from "node:events";
import { availableParallelism } from "node:os";
import type { Call } from "../../evidence/call.js";
import type { ScannedFile } from "../../workspace/scan/scan.js";
import type { WorkerSetup } from "./build.worker.js";
import { SegmentBuilder } from "./builder.js";
import { batchesOf, totalCostOf } from "./plan.js";

/** A worker starts with cold code, so it needs about this much text to make up for itself. */
const BYTES_PER_WORKER = 24 * 2 ** 20;
/** Each holds some 150 MB while it builds. */
const MOST_WORKERS = 4;
/** From here one worker pays for its start, if it leaves this thread free for other work. */
const LEAST_BYTES_ASIDE = 2 * 2 ** 20;

/** `isBusy`: this thread has much else to do meanwhile. */
export type BuildOptions = { isBusy?: boolean };

export class Build {
  readonly #setup: WorkerSetup;
  readonly #keep: (segment: Uint8Array) => void;
  #total = 0;

  constructor(root: string, keep: (segment: Uint8Array) => void) {
    const shared = () => new Int32Array(new SharedArrayBuffer(4));
    this.#setup = { root, stop: shared(), filesDone: shared() };
    this.#keep = keep;
  }

  get progress(): { done: number; total: number } {
    return { done: Math.min(this.#total, Atomics.load(this.#setup.filesDone, 0)), total: this.#total };
  }

  get isStopped(): boolean {
    return Atomics.load(this.#setup.stop, 0) !== 0;
  }

  /** Each thread ends its segment after the file that it is on. */
  stop(): void {
    Atomics.store(this.#setup.stop, 0, 1);
  }

  async run(files: readonly ScannedFile[], call: Call, options: BuildOptions = {}): Promise<void> {
    const workers = workersFor(totalCostOf(files), options);
    const batches = batchesOf(files, Math.max(1, workers));
    this.#total = files.length;
    await Promise.all(Array.from({ length: workers }, () => this.#runInWorker(batches)));
    for (const batch of batches) if (!this.isStopped) await this.#runHere(batch, call);
  }

  async #runHere(batch: readonly ScannedFile[], call: Call): Promise<void> {
    const builder = new SegmentBuilder(this.#setup.root, totalCostOf(batch));
    for (const file of batch) {
      builder.add(file);
      Atomics.add(this.#setup.filesDone, 0, 1);
      await call.breathe();
      if (this.isStopped) break;
    }
    this.#keep(builder.finish());
  }

  /** Takes batches until none is left. If the worker cannot start or dies, its batch goes back for the main thread. */
  async #runInWorker(batches: ScannedFile[][]): Promise<void> {
    const { Worker } = await import("node:worker_threads");
    let worker: InstanceType<typeof Worker> | undefined;
    let batch: ScannedFile[] | undefined;
    try {
      worker = new Worker(new URL("./build.worker.js", import.meta.url), { workerData: this.#setup, execArgv: [] });
      while ((batch = this.isStopped ? undefined : batches.shift())) {
        worker.postMessage(batch);
        const [segment] = (await once(worker, "message")) as [Uint8Array];
        this.#keep(segment);
      }
    } catch {
      if (batch) batches.push(batch);
    } finally {
      await worker?.on("error", () => {}).terminate();
    }
  }
}

function workersFor(bytes: number, { isBusy }: BuildOptions): number {
  const cores = availableParallelism();
  const workers = Math.min(cores, MOST_WORKERS, Math.floor(bytes / BYTES_PER_WORKER));
  if (workers > 1) return workers;
  return isBusy && cores > 1 && bytes >= LEAST_BYTES_ASIDE ? 1 : 0;
}
