/** Reads all of a project's threads into the cache. Each is marked once all of it is read, so a run may be stopped anywhere. */
import { CouldNotLook } from "../../evidence/call.js";
import type { ThreadAddress, ThreadListing } from "./adapter.js";
import type { Client } from "../client/client.js";
import { Absent, Forbidden } from "../client/failures.js";
import { type Forge, nameOf } from "../forge.js";
import { inUtc } from "./posts.js";
import { SERVICES } from "../services.js";

/** Left of the quota, so that a question can still be answered afterwards. */
const RESERVED_REQUESTS = 15;

/** The number of threads read. A run that reaches its end sets `doneKey` in the cache; what stops one is a gap on the call. */
export async function readAhead(
  forge: Forge,
  client: Client,
  listings: readonly ThreadListing[],
  doneKey: string,
): Promise<number> {
  const { cache, call, server } = client;
  let read = 0;
  await call.attempt(async () => {
    for (const listing of listings) {
      const sinceKey = `since ${listing.name}`;
      const startedAt = inUtc(new Date().toISOString());
      let newest = cache.recall<string>(sinceKey);
      let isWhole = true;
      for await (const { address, updatedAt } of listing.changedSince(newest)) {
        const mark = `read ${nameOf(address)}`;
        if (cache.recall(mark) !== updatedAt) {
          await requireQuota(client);
          if (await readWhole(forge, client, address)) {
            cache.remember(mark, updatedAt);
            call.progress(`${SERVICES[server.service].name} threads`, ++read);
          } else isWhole = false;
        }
        if (inUtc(updatedAt) > (newest ?? "")) newest = inUtc(updatedAt);
        if (isWhole && listing.isOldestFirst) cache.remember(sinceKey, newest);
      }
      // A thread that changed during the run may have been on a page that was already read.
      if (isWhole && newest) cache.remember(sinceKey, newest < startedAt ? newest : startedAt);
    }
    cache.remember(doneKey, true);
  });
  return read;
}

/** False, with a gap, for one that this token may not read. The next run tries it again. */
async function readWhole(forge: Forge, { call }: Client, address: ThreadAddress): Promise<boolean> {
  try {
    const thread = await forge.thread(address);
    if (thread) await forge.replies(thread);
    if (thread?.kind === "pull_request") await forge.closedBy(thread);
  } catch (error) {
    if (error instanceof Absent) return true; // deleted since it was listed
    if (!(error instanceof Forbidden)) throw error;
    call.addGap(error.gap.kind, error.gap.detail);
    return false;
  }
  return true;
}

async function requireQuota(client: Client): Promise<void> {
  if (client.remaining === undefined || client.remaining > RESERVED_REQUESTS) return;
  const { service, tokenVariables } = client.server;
  const remedy = `${(await client.hasToken()) ? "" : `set ${tokenVariables}, or `}run it again later`;
  throw new CouldNotLook(
    "rateLimited",
    `the requests that ${SERVICES[service].name} allows are nearly spent; ${remedy}`,
  );
}
