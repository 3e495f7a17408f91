/** Which of the index's commits can be reached from a tip. Walked once; a later tip costs only its new commits. */
import type { Call } from "../evidence/call.js";
import { sha256 } from "../evidence/hash.js";
import { type Ancestor, ancestorIds, streamAncestors } from "../git/ancestors.js";
import type { Repository } from "../git/repository.js";
import type { LocalIndex, CommitSet } from "../store/local.js";

/** A commit, and where the clone was cut off when it was asked about: deepening changes what it reaches. */
export type Tip = {
  id: string;
  cutOff: ReadonlySet<string>;
  /** In a range, the commit whose ancestors are left out. */
  base?: string;
};

/** How far back to look for a tip that was walked before. */
const NEARBY_COMMITS = 1000;
const BATCH_COMMITS = 100_000;
const CUT_OFF_MARK = "~";

export async function reachOf(repository: Repository, index: LocalIndex, tip: Tip, call: Call): Promise<CommitSet> {
  const saved = index.loadReach(reachKey(tip));
  if (saved) return saved;
  // A range is quick to walk, and saving it would push out a whole history.
  const known = tip.base ? new Set() : index.reachKeys();
  const nearby =
    known.size > 0 ? await ancestorIds(repository, { tip: tip.id, limit: NEARBY_COMMITS }, call.signal) : [];
  const baseId = nearby.find((id) => known.has(reachKey({ ...tip, id })));
  const base = baseId === undefined ? undefined : index.loadReach(reachKey({ ...tip, id: baseId }));
  let reach = base ?? { times: new Uint32Array(1), count: 0, epoch: index.epoch };
  let batch: Ancestor[] = [];
  const except = base && baseId ? [baseId] : tip.base ? [tip.base] : [];
  for await (const ancestors of streamAncestors(repository, { tip: tip.id, except }, call.signal)) {
    for (const ancestor of ancestors) batch.push(ancestor);
    call.progress("Listing commits", reach.count + batch.length);
    if (batch.length < BATCH_COMMITS) continue;
    reach = widened(reach, batch, index, tip);
    batch = [];
  }
  reach = widened(reach, batch, index, tip);
  if (!tip.base) index.saveReach(reachKey(tip), reach);
  return reach;
}

export function reachKey({ id, cutOff, base }: Tip): string {
  const range = base ? `${base}..${id}` : id;
  return cutOff.size === 0 ? range : `${range} ${sha256([...cutOff].sort().join())}`;
}

/** A cut-off commit is indexed without its changes, under a name of its own, so that deepening indexes it afresh. */
export function indexedName(id: string, { cutOff }: Tip): string {
  return cutOff.has(id) ? id + CUT_OFF_MARK : id;
}

export function commitIdOf(name: string): string {
  return name.endsWith(CUT_OFF_MARK) ? name.slice(0, -CUT_OFF_MARK.length) : name;
}

function widened(reach: CommitSet, ancestors: readonly Ancestor[], index: LocalIndex, tip: Tip): CommitSet {
  const rows = index.register(ancestors.map(({ id }) => indexedName(id, tip)));
  const times = new Uint32Array(rows.reduce((length, row) => Math.max(length, row + 1), reach.times.length));
  times.set(reach.times);
  let { count } = reach;
  rows.forEach((row, i) => {
    if (!times[row]) count++;
    times[row] = Math.min(Math.max(1, ancestors[i]?.time || 1), 2 ** 32 - 1);
  });
  return { times, count, epoch: reach.epoch };
}
