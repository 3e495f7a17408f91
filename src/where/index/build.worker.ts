/** A thread that turns each batch of files it is sent into a segment. */
import { parentPort, workerData } from "node:worker_threads";
import type { ScannedFile } from "../../workspace/scan/scan.js";
import { SegmentBuilder } from "./builder.js";
import { totalCostOf } from "./plan.js";

/** Both arrays are shared with the main thread, and hold one number. */
export type WorkerSetup = { root: string; stop: Int32Array; filesDone: Int32Array };

const { root, stop, filesDone } = workerData as WorkerSetup;

parentPort?.on("message", (files: ScannedFile[]) => {
  const builder = new SegmentBuilder(root, totalCostOf(files));
  for (const file of files) {
    builder.add(file);
    Atomics.add(filesDone, 0, 1);
    if (Atomics.load(stop, 0)) break;
  }
  // Copied, not transferred: once any buffer has been detached, V8 checks every typed-array access for it.
  parentPort?.postMessage(builder.finish());
});
