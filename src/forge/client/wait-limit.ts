import { type Call, CouldNotLook } from "../../evidence/call.js";
import { SERVICES, type ServiceId } from "../services.js";

/** Under five seconds, to leave room for giving up. */
const WAIT_MS = 4500;

/** How long one call may still wait for its forge and Jira together. Requests that overlap are counted once, and local work not at all. */
export class WaitLimit {
  readonly #call: Call;
  readonly #eachWaitMs: number | undefined;
  readonly #timedOut = new AbortController();
  #remainingMs = WAIT_MS;
  readonly #awaited: ServiceId[] = [];
  #since = 0;
  #timer: NodeJS.Timeout | undefined;

  /** With `eachWaitMs`, the limit is on each wait and not on their sum. */
  constructor(call: Call, { eachWaitMs }: { eachWaitMs?: number } = {}) {
    this.#call = call;
    this.#eachWaitMs = eachWaitMs;
  }

  /** For each step of a long job. A forge that has run out the time once gets no more. */
  renew(): void {
    this.#remainingMs = WAIT_MS;
  }

  /** Throws `CouldNotLook` when the time or the call's deadline runs out, and the caller's reason when cancelled. */
  async wait<T>(service: ServiceId, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const signal = AbortSignal.any([this.#call.signal, this.#timedOut.signal]);
    signal.throwIfAborted();
    if (this.#awaited.push(service) === 1) {
      this.#since = performance.now();
      this.#timer = setTimeout(() => this.#giveUp(this.#awaited[0] ?? service), this.#eachWaitMs ?? this.#remainingMs);
    }
    try {
      return await work(signal);
    } catch (error) {
      signal.throwIfAborted();
      throw error;
    } finally {
      this.#awaited.splice(this.#awaited.indexOf(service), 1);
      if (this.#awaited.length === 0) {
        clearTimeout(this.#timer);
        this.#remainingMs = Math.max(0, this.#remainingMs - (performance.now() - this.#since));
      }
    }
  }

  #giveUp(service: ServiceId): void {
    const remedy = `ask again, or run \`wherefore index --${service}\``;
    this.#timedOut.abort(new CouldNotLook("timeout", `${SERVICES[service].name} did not answer in time; ${remedy}`));
  }
}
