/**
 * Narrows a search to what a team store nominates and what it lacks. Those commits are then indexed and ranked from
 * the local git objects like any others, so the worst that a stale or tampered store can do is to miss one.
 */
import { LRUCache } from "lru-cache";
import { type Call, CouldNotLook } from "../../evidence/call.js";
import type { Signal } from "../../evidence/signals.js";
import { embedderOf } from "../../models/embedder.js";
import { type LocalIndex, narrowed, type CommitSet } from "../../store/local.js";
import { teamStoreOf } from "../../store/open.js";
import type { Nomination, TeamStore } from "../../store/team.js";
import { oncePer, type Workspace } from "../../workspace/workspace.js";
import { coverageOf, repositoryKey } from "./coverage.js";
import type { History } from "../history.js";
import { indexedName, reachKey } from "../reach.js";

/** What to ask of a team store. `ids` are commits that must be searched whatever it says. */
export type TeamQuestion = { text: string; limit: number; ids?: readonly string[] };
/** The history's commits as rows of the local index, and those of them that the call asked about. */
type LocalRows = { index: LocalIndex; all: CommitSet; scope: CommitSet };

export type TeamAnswer = {
  /** Both are to be searched locally. */
  lacking: CommitSet;
  nominees: CommitSet;
  meaning: ReadonlyMap<string, readonly Signal[]>;
  counts: Nomination["counts"];
};

/** Asked for beyond what is needed, since some will be on other branches or outside the path. */
const OVERFETCH = 4;
/** A path with so few commits is searched whole. */
const FEW_COMMITS = 500;
/** The nearest commit gets as much as a body that holds most of the query. A store's own scores have no fixed scale. */
const MEANING_POINTS = 0.35;
const NEAREST_COMMITS = 10;
/** A store that kept a caller waiting and then failed is left alone for a while. */
const SLOW_FAILURE_MS = 2000;
const BACKOFF_MS = 30_000;
const COVERAGE_MS = 300_000;

const stateOf = oncePer<
  Workspace,
  {
    backoff?: { until: number; failure: CouldNotLook };
    lacking: LRUCache<string, { commitSet: CommitSet; newestHeld: string }>;
  }
>(() => ({ lacking: new LRUCache({ max: 4, ttl: COVERAGE_MS }) }));

/** Undefined where the whole history must be searched locally: with a gap if the store failed, else it lacks it all. */
export function askTeamStore(
  history: History,
  local: LocalRows,
  question: TeamQuestion,
  call: Call,
): Promise<TeamAnswer | undefined> {
  const state = stateOf(history.workspace);
  return call.attempt(async () => {
    const started = performance.now();
    if (state.backoff && started < state.backoff.until) throw state.backoff.failure;
    try {
      return await ask(history, local, question, call);
    } catch (error) {
      const isSlow = performance.now() - started > SLOW_FAILURE_MS;
      if (isSlow && error instanceof CouldNotLook && error.gap.kind === "unavailable") {
        state.backoff = { until: performance.now() + BACKOFF_MS, failure: error };
      }
      throw error;
    }
  });
}

async function ask(
  history: History,
  local: LocalRows,
  { text, limit, ids: named = [] }: TeamQuestion,
  call: Call,
): Promise<TeamAnswer | undefined> {
  const { workspace, tip, path } = history;
  const { index, all, scope } = local;
  const store = await teamStoreOf(workspace);
  const known = await store.repositories(call);
  const key = await repositoryKey(history, store, known, call);
  if (!key || !known.includes(key)) return undefined;
  const embedder = workspace.settings.store === "postgres" ? await embedderOf(workspace, call) : undefined;
  const query = {
    text: workspace.redactOutgoing(text),
    limit: limit * OVERFETCH,
    ...timesOf(scope),
    embedder,
  };
  const lacking = await lackingIn(store, key, history, local, call);
  const { byWords, byMeaning, counts } = await store.nominate(key, query, call);

  const inScope = (ids: readonly string[]) => {
    const offered = [...new Set(ids)].slice(0, query.limit);
    const rows = index.rowsOf(offered.map((id) => indexedName(id, tip)));
    return offered
      .map((id, i) => ({ id, row: rows[i] ?? 0 }))
      .filter(({ row }) => scope.times[row])
      .slice(0, limit);
  };
  const nearest = inScope(byMeaning);
  const wholePath = path && scope.count <= FEW_COMMITS ? [...path.ids, ...path.merges] : [];
  const certain = index.rowsOf([...wholePath, ...named].map((id) => indexedName(id, tip)));
  const nominees = narrowed(all, [...[...inScope(byWords), ...nearest].map(({ row }) => row), ...certain]);
  const meaning = new Map(
    nearest
      .slice(0, NEAREST_COMMITS)
      .map(({ id }, place) => [id, [{ name: "storeMeaning", points: MEANING_POINTS * (1 - place / NEAREST_COMMITS) }]]),
  );
  return { lacking, nominees, meaning, counts };
}

/** What was found earlier stands for as long as the store still holds the newest commit that it held then. */
async function lackingIn(
  store: TeamStore,
  key: string,
  history: History,
  { index, all }: LocalRows,
  call: Call,
): Promise<CommitSet> {
  const cache = stateOf(history.workspace).lacking;
  // Clones of one project have the same key, and each has its own row numbers.
  const name = JSON.stringify([history.repository.topLevel, key, all.epoch, reachKey(history.tip), history.period]);
  const earlier = cache.get(name);
  if (earlier && (await store.held(key, [earlier.newestHeld], call)).length > 0) return earlier.commitSet;
  const { lacking, held } = await coverageOf(history, store, key, call);
  const commitSet = narrowed(all, index.rowsOf([...lacking].map((id) => indexedName(id, history.tip))));
  if (held[0]) cache.set(name, { commitSet, newestHeld: held[0] });
  return commitSet;
}

function timesOf({ times }: CommitSet): { sinceTime: number; untilTime: number } {
  let [sinceTime, untilTime] = [2 ** 32, 0];
  for (const time of times) {
    if (time > untilTime) untilTime = time;
    if (time > 0 && time < sinceTime) sinceTime = time;
  }
  // A set holds a commit of time 0 as 1.
  return { sinceTime: sinceTime - 1, untilTime };
}
