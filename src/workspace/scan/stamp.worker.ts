/** Stamps a workspace's files from the last one backwards, until it meets the main thread. See stamp-thread.ts. */
import { parentPort } from "node:worker_threads";
import { isSettled, stampOf, statsOf } from "./stamp.js";

/** The arrays are shared. `reached` holds how far the main thread has come; `paths` is sent only when it changes. */
export type StampRequest = { paths?: readonly string[]; stamps: Float64Array; reached: Int32Array };

let paths: readonly string[] = [];

parentPort?.on("message", (request: StampRequest) => {
  paths = request.paths ?? paths;
  const nowMs = Date.now();
  for (let i = paths.length - 1; i >= Atomics.load(request.reached, 0); i--) {
    const stats = statsOf(paths[i]!);
    if (stats?.isFile() && isSettled(stats, nowMs)) request.stamps[i] = stampOf(stats);
  }
});
