/** With `--semantic`: the commits whose message means most nearly what a query does, as one more signal for ranking. */
import type { Call } from "../../evidence/call.js";
import { compareText, type Signal } from "../../evidence/signals.js";
import { readCommit } from "../../git/commit.js";
import { cachedVectors } from "../../models/embedder-cache.js";
import { embedderOf, similarity } from "../../models/embedder.js";
import type { Workspace } from "../../workspace/workspace.js";
import { type History, openHistory } from "../history.js";
import { gistOf, nearestSketches, sketchesOf } from "./sketches.js";

const NOMINEES = 30;
const EMBEDDING_MS_A_CALL = 3000;
/** For the nearest commit. A subject that holds every word of a query scores about 0.7. */
const MEANING_POINTS = 0.15;
/** Something is always nearest. Below this it is unrelated all the same. */
const LEAST_SIMILARITY = 0.35;

/** By commit id, nearest first. Empty without `--semantic`, and with a team store, which nominates by meaning itself. */
export async function nominateByMeaning(history: History, query: string, call: Call): Promise<Map<string, Signal[]>> {
  const { workspace, repository } = history;
  const embedder = workspace.settings.store === "sqlite" ? await embedderOf(workspace, call) : undefined;
  if (!embedder) return new Map();
  const nearest = await call.attempt(async () => {
    const sketches = await sketchesOf(history, embedder, EMBEDDING_MS_A_CALL, call);
    const [asked] = (await embedder.embed([query], call)) as [Float32Array];
    const commits = await Promise.all(
      nearestSketches(sketches, asked, NOMINEES).map((id) => readCommit(repository, id)),
    );
    const vectors = await cachedVectors(
      workspace,
      embedder,
      commits.map(({ message }) => gistOf(message.text)),
      call,
    );
    return commits.map(({ id }, at) => ({ id, near: similarity(asked, vectors[at] as Float32Array) }));
  });
  return signalsFor(nearest ?? []);
}

/** For `wherefore index --semantic`: fetches the model and embeds every commit that is new. */
export async function embedHistory(
  workspace: Workspace,
  call: Call,
  path?: string,
): Promise<{ commits: number; added: number } | undefined> {
  const embedder = await embedderOf(workspace, call);
  if (!embedder || workspace.settings.store !== "sqlite") return undefined;
  const { ids, added } = await sketchesOf(await openHistory(workspace, { path }, call), embedder, Infinity, call);
  return { commits: ids.length, added };
}

/** Models differ in how near their nearest texts are, so the points run from the last nominee to the first. */
function signalsFor(nominees: { id: string; near: number }[]): Map<string, Signal[]> {
  const ranked = nominees.toSorted((a, b) => b.near - a.near || compareText(a.id, b.id));
  const top = ranked[0]?.near ?? 0;
  const floor = Math.max(LEAST_SIMILARITY, ranked[NOMINEES - 1]?.near ?? 0);
  return new Map(
    ranked
      .filter(({ near }) => near > floor)
      .map(({ id, near }) => [id, [{ name: "meaning", points: (MEANING_POINTS * (near - floor)) / (top - floor) }]]),
  );
}
