/** Where a repository is in a team store, and which commits of a history that store lacks. */
import type { Call } from "../../evidence/call.js";
import { sha256 } from "../../evidence/hash.js";
import { ancestorIds } from "../../git/ancestors.js";
import type { TeamStore } from "../../store/team.js";
import type { History } from "../history.js";
import { indexerOf } from "../index/indexer.js";
import { isSubfolder } from "../../git/repository.js";

type Coverage = {
  lacking: ReadonlySet<string>;
  /** Commits that it holds, and with them all their ancestors. */
  held: readonly string[];
};

const ROOT_DIGITS = 24;
const NEARBY_COMMITS = 1000;
const FIRST_BATCH = 100;
const BATCH_GROWTH = 4;

/**
 * The same in every clone and fork, whatever its remotes: the root of the first-parent chain, and for a workspace that
 * is a subfolder, that folder. A shallow clone has no root, so it looks among `known` for the one that holds its commits.
 */
export async function repositoryKey(
  history: History,
  store: TeamStore,
  known: readonly string[],
  call: Call,
): Promise<string | undefined> {
  const { repository, tip } = history;
  const folder = isSubfolder(repository) ? `-${sha256(repository.toGitPath(".")).slice(0, 12)}` : "";
  const root = await rootOf(history, call);
  if (!tip.cutOff.has(root)) return root.slice(0, ROOT_DIGITS) + folder;
  for (const key of known.filter((each) => each.slice(ROOT_DIGITS) === folder).sort()) {
    if ((await store.held(key, [root], call)).length > 0) return key;
  }
  return undefined;
}

/** Asks about the newest commits, in growing batches, until every line of history has met one that is held. */
export async function coverageOf(
  { repository, tip }: History,
  store: TeamStore,
  key: string,
  call: Call,
): Promise<Coverage> {
  const lacking = new Set<string>();
  const held = new Set<string>();
  let unknown = [tip.id];
  for (let batch = FIRST_BATCH; unknown.length > 0; batch *= BATCH_GROWTH) {
    const found = new Set(await store.held(key, unknown, call));
    for (const id of unknown) (found.has(id) ? held : lacking).add(id);
    if (held.has(tip.id)) break;
    const query = { tip: tip.id, except: [...held], limit: lacking.size + held.size + batch };
    unknown = (await ancestorIds(repository, query, call.signal)).filter((id) => !lacking.has(id) && !held.has(id));
  }
  return { lacking, held: [...held] };
}

async function rootOf({ workspace, repository, tip }: History, call: Call): Promise<string> {
  const { index } = indexerOf(workspace, repository);
  const chain = { tip: tip.id, firstParent: true };
  const root =
    index.loadRoot([tip.id]) ??
    index.loadRoot(await ancestorIds(repository, { ...chain, limit: NEARBY_COMMITS }, call.signal)) ??
    (await ancestorIds(repository, { ...chain, rootsOnly: true }, call.signal))[0] ??
    tip.id;
  if (!tip.cutOff.has(root) && !index.loadRoot([tip.id])) index.saveRoot(tip.id, root);
  return root;
}
