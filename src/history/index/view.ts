/**
 * A history as rows of the local index, which is made as complete as a few seconds allow. What is missing is named
 * as a gap, and left to a server's idle time.
 */
import { type Call, CouldNotLook } from "../../evidence/call.js";
import { shallowClone } from "../../git/run.js";
import { IndexLost, type LocalIndex, narrowed, type CommitSet, rowsIn } from "../../store/local.js";
import { oncePer } from "../../workspace/workspace.js";
import { type History, isBounded } from "../history.js";
import { continueWhenIdle } from "./idle.js";
import { type Backlog, indexerOf, type Pace } from "./indexer.js";
import type { Period } from "../period.js";
import { indexedName, reachKey } from "../reach.js";
import { askTeamStore, type TeamAnswer, type TeamQuestion } from "../team/nominate.js";

/** Its rows are valid only inside `withIndex`. */
export type IndexView = {
  index: LocalIndex;
  /** What the tip reaches within the range and the period; with a team store, only the commits that it nominated or lacks. */
  all: CommitSet;
  /** The part of `all` that the call asked about. */
  scope: CommitSet;
  /** How many commits those two stand for. */
  total: { all: number; scope: number };
  team?: Pick<TeamAnswer, "meaning" | "counts">;
};

const CALL_PACE: Pace = { summariesMs: 10_000, hunksMs: 3000 };
/** A range so short is indexed here in seconds, and then searched better than a store can nominate. */
const SHORT_RANGE_COMMITS = 1000;
const MOST_REBUILDS = 2;
const views = new WeakMap<History, IndexView>();
/** What each call has waited for. It may open one history many times, as for each file of a question. */
const waitsOf = oncePer<Call, Set<string>>(() => new Set());

/** Runs `work` again if the index turns out to be damaged. */
export function withIndex<T>(
  history: History,
  question: TeamQuestion,
  call: Call,
  work: (view: IndexView) => T,
): Promise<T> {
  return despiteDamage(async () => {
    let view = views.get(history);
    if (!view || view.all.epoch !== view.index.epoch) views.set(history, (view = await viewOf(history, call)));
    const isLocal =
      history.workspace.settings.store === "sqlite" || (isBounded(history) && view.all.count <= SHORT_RANGE_COMMITS);
    const team = isLocal ? undefined : await askTeamStore(history, view, question, call);
    if (!team) {
      await indexOnce(history, "all", view.all, call);
      return work(view);
    }
    await indexForCall(history, team.nominees, call);
    await indexOnce(history, "lacking", team.lacking, call);
    const rows = [...rowsIn(team.lacking), ...rowsIn(team.nominees)];
    return work({ ...view, all: narrowed(view.all, rows), scope: narrowed(view.scope, rows), team });
  });
}

export async function despiteDamage<T>(work: () => Promise<T>): Promise<T> {
  for (let rebuilds = 0; rebuilds <= MOST_REBUILDS; rebuilds++) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof IndexLost)) throw error;
    }
  }
  throw new CouldNotLook("unavailable", "the history index keeps being damaged; run wherefore clean");
}

/** Lists the commits, and indexes none. */
export async function viewOf(history: History, call: Call): Promise<IndexView> {
  const { workspace, repository, tip, path } = history;
  const indexer = indexerOf(workspace, repository);
  const reached = await indexer.reach(tip, call).catch((error: unknown) => {
    if (call.expired) continueWhenIdle(history, indexer);
    throw error;
  });
  const all = within(history.period, reached);
  const { index } = indexer;
  const cutOffRows = tip.cutOff.size > 0 ? index.rowsOf([...tip.cutOff].map((id) => indexedName(id, tip))) : [];
  if (cutOffRows.some((row) => all.times[row])) call.addGap("shallowClone", shallowClone().gap.detail);
  const scope = path ? narrowed(all, index.rowsOf([...path.ids, ...path.merges])) : all;
  return { index, all, scope, total: { all: all.count, scope: scope.count } };
}

function within({ since = 0, until = Infinity }: Period, commitSet: CommitSet): CommitSet {
  if (since === 0 && until === Infinity) return commitSet;
  const isWithin = (row: number) =>
    (commitSet.times[row] as number) >= since && (commitSet.times[row] as number) <= until;
  return narrowed(commitSet, rowsIn(commitSet).filter(isWithin));
}

export function unfinishedDetail({ messages, hunks }: Backlog, isSaved: boolean): string {
  const missing = messages > 0 ? `${messages} older commits` : `the diffs of ${hunks} commits`;
  const remedy = isSaved ? "ask again, or run wherefore index" : "set WHEREFORE_CACHE_DIR to a writable folder";
  return `${missing} are not indexed yet; ${remedy}`;
}

/** `part` says which of the history's commits `commitSet` holds. */
async function indexOnce(history: History, part: "all" | "lacking", commitSet: CommitSet, call: Call): Promise<void> {
  const { repository, tip, period, needsDiffs } = history;
  const key = JSON.stringify([repository.topLevel, reachKey(tip), period, needsDiffs, part, commitSet.epoch]);
  if (waitsOf(call).has(key)) return;
  await indexForCall(history, commitSet, call);
  waitsOf(call).add(key);
}

async function indexForCall(history: History, commitSet: CommitSet, call: Call): Promise<void> {
  if (commitSet.count === 0) return;
  const indexer = indexerOf(history.workspace, history.repository);
  const pace = { ...CALL_PACE, isHurried: !history.needsDiffs };
  const backlog = await call.attempt(() => indexer.advance(commitSet, pace, call));
  if (backlog && backlog.messages + backlog.hunks === 0) return;
  if (backlog) call.addGap("indexUnfinished", unfinishedDetail(backlog, indexer.index.isSaved));
  continueWhenIdle(history, indexer, commitSet);
}
