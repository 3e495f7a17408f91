/**
 * One exchange with a service's API. Every request, after a redirect or a paging link too, is checked to be for the
 * API's own origin, so that neither the token nor a query can be led elsewhere. It knows nothing of threads or the cache.
 */
import { CouldNotLook } from "../../evidence/call.js";
import type { Network } from "../../network/network.js";
import { SERVICES, type Server } from "../services.js";

type HttpRequest = { url: string; authorization?: string; etag?: string; body?: unknown };
export type HttpReply = {
  status: number;
  headers: Headers;
  json: unknown;
  quota?: { remaining: number; resetsAtMs: number };
};

const MOST_REDIRECTS = 3;
/** A page of 100 comments of the greatest length is smaller. */
const LARGEST_REPLY_BYTES = 32 * 2 ** 20;
const REDIRECTS = new Set([301, 302, 307, 308]);

/** Any status is an answer. Throws `CouldNotLook` when there is none. */
export async function exchange(
  network: Network,
  server: Server,
  request: HttpRequest,
  signal: AbortSignal,
): Promise<HttpReply> {
  const { versionHeader } = SERVICES[server.service];
  const answer = await send(network, server, { ...request, versionHeader }, signal);
  // GitHub answers 410 to every request for a version that it has retired. With none named, it serves its oldest.
  const mayBeRetired = versionHeader && answer.status === 410 && !saysDeleted(answer);
  return mayBeRetired ? send(network, server, request, signal) : answer;
}

/** A 410 alone may mean a retired API, or a repository whose issues are turned off. */
export function saysDeleted({ status, json }: HttpReply): boolean {
  return status === 410 && /deleted/i.test(String((json as { message?: unknown } | undefined)?.message));
}

export function nextPageOf({ headers }: HttpReply): string | undefined {
  return /<([^<>]+)>\s*;\s*rel="next"/.exec(headers.get("link") ?? "")?.[1];
}

async function send(
  network: Network,
  { service, apiUrl }: Server,
  request: HttpRequest & { versionHeader?: Record<string, string> },
  signal: AbortSignal,
): Promise<HttpReply> {
  const { name, headers: own, quotaHeader } = SERVICES[service];
  const { authorization, etag, body, versionHeader } = request;
  const sent = {
    accept: "application/json",
    "user-agent": "wherefore",
    ...own,
    ...versionHeader,
    ...(authorization && { authorization }),
    ...(etag && { "if-none-match": etag }),
    ...(body !== undefined && { "content-type": "application/json" }),
  };
  const init = body === undefined ? {} : { method: "POST", body: JSON.stringify(body) };
  try {
    let url = new URL(request.url);
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      if (url.origin !== new URL(apiUrl).origin) {
        throw new CouldNotLook("unavailable", `${name} pointed to another host, which was not followed`);
      }
      const response = await network.fetch(url, { ...init, headers: sent, signal, redirect: "manual" });
      const { status, headers } = response;
      const json = await readJson(response, name);
      const location = REDIRECTS.has(status) && headers.get("location");
      if (!location) return { status, headers, json, quota: quotaHeader ? quotaIn(headers, quotaHeader) : undefined };
      url = new URL(location, url);
    }
  } catch (error) {
    if (error instanceof CouldNotLook) throw error;
    const remedy = `${network.remedyFor(error)}, or use --offline`;
    throw new CouldNotLook("unavailable", `${name} could not be reached; ${remedy}`);
  }
  throw new CouldNotLook("unavailable", `${name} redirected too many times`);
}

function quotaIn(headers: Headers, prefix: string): HttpReply["quota"] {
  const remaining = headers.get(`${prefix}-remaining`);
  if (remaining === null) return undefined;
  return { remaining: Number(remaining), resetsAtMs: Number(headers.get(`${prefix}-reset`)) * 1000 };
}

async function readJson(response: Response, name: string): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    bytes += chunk.length;
    if (bytes > LARGEST_REPLY_BYTES)
      throw new CouldNotLook("unavailable", `a reply from ${name} was too large to read`);
    chunks.push(chunk);
  }
  try {
    return JSON.parse(Buffer.concat(chunks).toString("utf8"));
  } catch {
    return undefined;
  }
}
