/** Reads a service's rate limits from its replies. A limit is never waited out: the call goes on without the service. */
import { CouldNotLook } from "../../evidence/call.js";
import { SERVICES, type Server } from "../services.js";
import type { HttpReply } from "./transport.js";

const DEFAULT_PAUSE_MS = 60_000;
/** No limit lasts longer, so a wrong clock or header cannot shut a service out for good. */
const LONGEST_PAUSE_MS = 3_600_000;

export function isRateLimited(answer: HttpReply): boolean {
  const { status, headers, json, quota } = answer;
  if (status === 429) return true;
  if (status === 403 && (quota?.remaining === 0 || headers.has("retry-after"))) return true;
  // GraphQL reports a spent quota inside a 200.
  const { message, errors } = (json ?? {}) as { message?: unknown; errors?: unknown };
  const complaint = status === 403 || errors ? JSON.stringify([message, errors]) : "";
  return /rate.?limit/i.test(complaint);
}

/** The time before which no request may be sent. Also set by the last request that the quota allowed. */
export function pauseAfter(answer: HttpReply, now: number): number | undefined {
  const { quota, headers } = answer;
  if (quota?.remaining !== 0 && !isRateLimited(answer)) return undefined;
  const askedMs = Number(headers.get("retry-after")) * 1000;
  const resetMs = quota?.remaining === 0 ? quota.resetsAtMs - now : 0;
  return now + Math.min(LONGEST_PAUSE_MS, [askedMs, resetMs].find((ms) => ms > 0) ?? DEFAULT_PAUSE_MS);
}

export function rateLimited({ service, tokenVariables }: Server, until: number, hasToken: boolean): CouldNotLook {
  const time = `${new Date(Math.ceil(until / 60_000) * 60_000).toISOString().slice(11, 16)} UTC`;
  const remedy = `${hasToken ? "" : `set ${tokenVariables}, or `}ask again after ${time}`;
  return new CouldNotLook("rateLimited", `${SERVICES[service].name}'s rate limit was reached; ${remedy}`);
}
