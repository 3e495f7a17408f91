/** Turns whatever goes wrong with a store into a gap, and bounds how long a store may take. */
import { type Call, CouldNotLook, unlessAborted } from "../evidence/call.js";
import { codeOf, messageOf } from "../evidence/errors.js";
import { abridged } from "../text/display.js";

/** A reader has the local index to fall back on, so it waits for less than a writer does. */
export const WAIT_MS = { read: 5000, write: 1_800_000 } as const;

export type Service = {
  name: string;
  /** The settings to check. */
  variables: string;
  /** Never to be shown. */
  secrets: readonly string[];
};

/** `work` is given a signal that aborts with the call, or when it has waited long enough. */
export async function askStore<T>(
  service: Service,
  waitMs: number,
  call: Call,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  call.signal.throwIfAborted();
  const stop = new AbortController();
  const abort = () => stop.abort(call.signal.reason);
  const patienceMs = waitMs === WAIT_MS.read ? Math.min(waitMs, call.remainingMs / 2) : waitMs;
  const timer = setTimeout(() => stop.abort(new Error("no answer in time")), patienceMs);
  call.signal.addEventListener("abort", abort);
  try {
    return await unlessAborted(work(stop.signal), stop.signal);
  } catch (error) {
    call.signal.throwIfAborted();
    throw error instanceof CouldNotLook ? error : failure(service, error);
  } finally {
    clearTimeout(timer);
    call.signal.removeEventListener("abort", abort);
  }
}

export function newerFormat(name: string, found: number, known: number): CouldNotLook {
  const detail = `the ${name} store is in format ${found}, and this release knows only format ${known}; upgrade wherefore`;
  return new CouldNotLook("unavailable", detail);
}

function failure({ name, variables, secrets }: Service, error: unknown): CouldNotLook {
  const cause = error instanceof Error && error.cause !== undefined ? error.cause : error;
  const systemCode = /^E[A-Z_]+$/.exec(codeOf(cause) ?? "")?.[0];
  const said = secrets
    .filter(Boolean)
    .reduce((text, secret) => text.replaceAll(secret, "…"), systemCode ?? messageOf(cause));
  const isQuota = /exceeded .*limit|too many requests/i.test(said);
  const remedy = isQuota ? "try again later" : `check ${variables}`;
  return new CouldNotLook(
    isQuota ? "rateLimited" : "unavailable",
    `the ${name} store failed (${abridged(said, 80)}); ${remedy}`,
  );
}
