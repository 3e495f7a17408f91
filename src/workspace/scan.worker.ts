/** Stamps a workspace's files from the last one backwards, until it meets the main thread. See scan-partner.ts. */
import { parentPort } from "node:worker_threads";
import { isSettled, stampOf, statsOf } from "./scan-stamp.js";

/** The arrays are shared. `reached` holds how far the main thread has come; `paths` is sent only when it changes. */
export type StampOrder = { paths?: readonly string[]; stamps: Float64Array; reached: Int32Array };

let paths: readonly string[] = [];

parentPort?.on("message", (order: StampOrder) => {
  paths = order.paths ?? paths;
  const nowMs = Date.now();
  for (let i = paths.length - 1; i >= Atomics.load(order.reached, 0); i--) {
    const stats = statsOf(paths[i]!);
    if (stats?.isFile() && isSettled(stats, nowMs)) order.stamps[i] = stampOf(stats);
  }
});
