/**
 * A second thread for the `lstat` calls of a large workspace, which are most of a warm answer there. The main thread
 * never waits for it: whatever it has not stamped yet, the main thread looks at itself.
 */
import { Worker } from "node:worker_threads";
import type { StampRequest } from "./stamp.worker.js";
import type { Workspace } from "../workspace.js";

export class StampThread {
  readonly #worker = new Worker(new URL("./stamp.worker.js", import.meta.url), { execArgv: [] });
  #sent: readonly string[] | undefined;

  constructor(workspace: Workspace) {
    this.#worker.on("error", () => {}).unref();
    workspace.onClose(() => this.#worker.terminate().then(() => {}));
  }

  /** Each of `stamps` stays zero until the file at that absolute path is found to be a regular, settled one. */
  start(paths: readonly string[]): StampRequest {
    const request = {
      paths: paths === this.#sent ? undefined : paths,
      stamps: new Float64Array(new SharedArrayBuffer(paths.length * Float64Array.BYTES_PER_ELEMENT)),
      reached: new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)),
    };
    this.#sent = paths;
    this.#worker.postMessage(request);
    return request;
  }
}
