/** Finishes the history index between a server's calls, in slices short enough for a call to get in. */
import { setTimeout } from "node:timers/promises";
import { Call } from "../../evidence/call.js";
import type { CommitSet } from "../../store/local.js";
import type { Workspace } from "../../workspace/workspace.js";
import type { Indexer, Pace } from "./indexer.js";
import type { Tip } from "../reach.js";

type IdleJob = { tip: Tip; commitSet?: CommitSet; askedAt: number };

/** Calls come in bursts, and should not share the processor with this. */
const QUIET_MS = 1000;
const IDLE_PACE: Pace = { summariesMs: 2000, hunksMs: 2000 };
const jobs = new WeakMap<Indexer, IdleJob>();

/** Without `commitSet`, all that the tip reaches. The latest request replaces an earlier one. */
export function continueWhenIdle(
  { workspace, tip }: { workspace: Workspace; tip: Tip },
  indexer: Indexer,
  commitSet?: CommitSet,
): void {
  if (!workspace.isServer) return;
  const isRunning = jobs.has(indexer);
  jobs.set(indexer, { tip, commitSet, askedAt: performance.now() });
  if (isRunning) return;
  const call = new Call({ signal: workspace.closing });
  void work(indexer, call)
    // Nobody is waiting for this. The next call meets the same failure, and reports it.
    .catch(() => {})
    .finally(() => {
      jobs.delete(indexer);
      call.end();
    });
}

async function work(indexer: Indexer, call: Call): Promise<void> {
  let last: { job: IdleJob; unread: number } | undefined;
  for (let job = jobs.get(indexer); job; job = jobs.get(indexer)) {
    await setTimeout(Math.max(0, job.askedAt + QUIET_MS - performance.now()), undefined, { signal: call.signal });
    if (job !== jobs.get(indexer)) continue;
    const { messages, hunks } = await indexer.advance(
      job.commitSet ?? (await indexer.reach(job.tip, call)),
      IDLE_PACE,
      call,
    );
    const unread = messages + hunks;
    // A slice that read nothing met something that waiting will not mend. The next call starts this work again.
    const isStuck = last?.job === job && unread >= last.unread;
    if ((unread === 0 || isStuck) && job === jobs.get(indexer)) return;
    last = { job, unread };
  }
}
