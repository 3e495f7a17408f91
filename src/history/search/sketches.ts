/**
 * The meaning of each commit message in one bit a dimension: the signs of its vector. That is 48 bytes a commit, so a
 * whole history loads in one query and is scanned in milliseconds. A sketch only nominates; real vectors decide.
 */
import { join } from "node:path";
import { CacheDatabase } from "../../cache/sqlite.js";
import type { Call } from "../../evidence/call.js";
import { ancestorIds } from "../../git/ancestors.js";
import { streamSummaries } from "../../git/log/summaries.js";
import type { Embedder } from "../../models/embedder.js";
import { cut } from "../../text/display.js";
import { oncePer, type Workspace } from "../../workspace/workspace.js";
import { withoutTrailers } from "../../git/trailers.js";
import { ancestorQueryOf, type History } from "../history.js";

/** `bits` holds `ids.length` sketches of equal length, newest first. `added` counts those that this call embedded. */
type Sketches = { ids: readonly string[]; bits: Uint8Array; added: number };

const SCHEMA = "CREATE TABLE sketches (model TEXT, id TEXT, bits TEXT NOT NULL, PRIMARY KEY (model, id)) WITHOUT ROWID";
const MOST_COMMITS = 200_000;
const BATCH_COMMITS = 500;
/** The opening of a message says what it is about. */
const GIST_CHARS = 400;

const stateOf = oncePer((workspace: Workspace) => {
  const database = new CacheDatabase(join(workspace.cacheDir, "sketches.sqlite"), SCHEMA);
  workspace.onClose(() => database.close());
  return { database, last: undefined as { scope: string; sketches: Sketches; isAll: boolean } | undefined };
});

export function gistOf(message: string): string {
  return cut(withoutTrailers(cut(message, 2 * GIST_CHARS)).trim(), GIST_CHARS);
}

/** Embeds the commits that have no sketch yet, newest first, for about `budgetMs`. The rest is a gap. */
export async function sketchesOf(
  history: History,
  embedder: Embedder,
  budgetMs: number,
  call: Call,
): Promise<Sketches> {
  const { repository, tip, path } = history;
  const state = stateOf(history.workspace);
  const scope = JSON.stringify([repository.topLevel, ancestorQueryOf(history), [...tip.cutOff], path?.names]);
  let known = state.last?.scope === scope ? state.last : undefined;
  let added = 0;
  if (!known) {
    const all =
      path?.ids ??
      (await ancestorIds(repository, { ...ancestorQueryOf(history), limit: MOST_COMMITS + 1 }, call.signal));
    const wanted = all.slice(0, MOST_COMMITS);
    const hex = saved(state.database, embedder, wanted);
    const before = hex.size;
    await embedMissing(history, embedder, wanted, hex, performance.now() + budgetMs, call);
    added = hex.size - before;
    const ids = wanted.filter((id) => hex.has(id));
    const bits = Buffer.from(ids.map((id) => hex.get(id)).join(""), "hex");
    known = { scope, sketches: { ids, bits, added }, isAll: all.length <= MOST_COMMITS };
    const left = wanted.length - ids.length;
    if (left === 0) state.last = known;
    else
      call.addGap(
        "indexUnfinished",
        `${left} commits are not embedded yet; ask again, or run wherefore index --semantic`,
      );
  }
  if (!known.isAll) {
    call.addGap(
      "unavailable",
      `only the newest ${MOST_COMMITS} commits are searched by meaning; use --store postgres for all`,
    );
  }
  return { ...known.sketches, added };
}

/** The commits whose signs agree best with a vector, each sign weighed by the vector's own value there. */
export function nearestSketches({ ids, bits }: Sketches, vector: Float32Array, most: number): string[] {
  const bytes = Math.ceil(vector.length / 8);
  // What each possible byte is worth at each place, so that a commit costs one addition a byte.
  const worth = new Float32Array(bytes * 256);
  for (let at = 0; at < worth.length; at++) {
    const lowest = at & 255 & -at;
    if (lowest) worth[at] = (worth[at - lowest] as number) + (vector[(at >> 8) * 8 + 31 - Math.clz32(lowest)] ?? 0);
  }
  const best: { at: number; score: number }[] = [];
  for (let at = 0; at < ids.length; at++) {
    let score = 0;
    for (let i = 0; i < bytes; i++) score += worth[i * 256 + (bits[at * bytes + i] as number)] as number;
    if (best.length === most && score <= (best[most - 1]?.score as number)) continue;
    best.splice(best.findLastIndex((each) => each.score >= score) + 1, 0, { at, score });
    if (best.length > most) best.pop();
  }
  return best.map(({ at }) => ids[at] as string);
}

function saved(database: CacheDatabase, { id, dimensions }: Embedder, ids: readonly string[]): Map<string, string> {
  const query = `SELECT CAST(json_group_array(json_array(id, bits)) AS BLOB) AS list FROM sketches
                 WHERE model = ? AND id IN (SELECT value FROM json_each(?))`;
  const rows = JSON.parse(database.get<{ list: Buffer }>(query, id, JSON.stringify(ids))?.list.toString() ?? "[]") as [
    string,
    string,
  ][];
  const whole = new RegExp(`^[0-9a-f]{${2 * Math.ceil(dimensions / 8)}}$`);
  return new Map(rows.filter(([, bits]) => whole.test(bits)));
}

async function embedMissing(
  { workspace, repository }: History,
  embedder: Embedder,
  ids: readonly string[],
  hex: Map<string, string>,
  stopAt: number,
  call: Call,
): Promise<void> {
  const missing = ids.filter((id) => !hex.has(id));
  if (missing.length === 0) return;
  const batch: [id: string, bits: string][] = [];
  const save = () => {
    const insert = "INSERT OR REPLACE INTO sketches SELECT ?, value ->> 0, value ->> 1 FROM json_each(?)";
    stateOf(workspace).database.run(insert, embedder.id, JSON.stringify(batch.splice(0)));
    call.progress("Embedding commits", hex.size, ids.length);
  };
  try {
    for await (const { id, message } of streamSummaries(repository, missing, "messages", call.signal)) {
      const [vector] = await embedder.embed([gistOf(message)], call);
      const bits = signsOf(vector as Float32Array);
      hex.set(id, bits);
      if (batch.push([id, bits]) === BATCH_COMMITS) save();
      if (performance.now() > stopAt) break;
    }
  } finally {
    save();
  }
}

function signsOf(vector: Float32Array): string {
  const bytes = Buffer.alloc(Math.ceil(vector.length / 8));
  for (let i = 0; i < vector.length; i++) {
    if ((vector[i] as number) > 0) bytes[i >> 3] = (bytes[i >> 3] as number) | (1 << (i & 7));
  }
  return bytes.toString("hex");
}
