/** With `--semantic`: how near files and spans are to the query in meaning. Without it, no model code is loaded. */
import type { Call } from "../../evidence/call.js";
import type { IndexedFile } from "../index/code-index.js";
import { openFile } from "../files/open-file.js";
import type { CodeSearch } from "../query/request.js";

/** Unrelated texts are about this alike, so only what is above it counts. */
const UNRELATED = 0.2;
const MOST_NAMES = 80;
const FILES_A_BATCH = 128;

/** Its path's vector and its names' vector. They belong to one workspace, and so to one model. */
const fileVectors = new WeakMap<IndexedFile, Float32Array[]>();

/** One number a file, from 0 to about 0.6. Undefined without the flag, and with a gap if the model cannot be had. */
export function meaningOfFiles(
  search: CodeSearch,
  files: readonly IndexedFile[],
  call: Call,
): Promise<number[] | undefined> {
  return withModel(search, call, async ({ embed, nearness }) => {
    const unknown = files.filter((file) => !fileVectors.has(file));
    for (let at = 0; at < unknown.length; at += FILES_A_BATCH) {
      call.progress("embedding files", at, unknown.length);
      const batch = unknown.slice(at, at + FILES_A_BATCH);
      const vectors = await embed(batch.flatMap((file) => descriptionsOf(search, file, call)));
      batch.forEach((file, i) => fileVectors.set(file, vectors.slice(2 * i, 2 * i + 2)));
    }
    return files.map((file) => {
      const [path, names] = fileVectors.get(file) as [Float32Array, Float32Array];
      return (nearness(path) + nearness(names)) / 2;
    });
  });
}

export function meaningOfTexts(search: CodeSearch, texts: () => string[], call: Call): Promise<number[] | undefined> {
  return withModel(search, call, async ({ embed, nearness }) => (await embed(texts())).map(nearness));
}

function descriptionsOf({ workspace }: CodeSearch, file: IndexedFile, call: Call): [string, string] {
  const declarations = file.lengths.defines > 0 ? (openFile(workspace, file, call)?.declarations ?? []) : [];
  const names = [...new Set(declarations.map(({ name }) => name))].slice(0, MOST_NAMES);
  const module = file.path
    .split("/")
    .slice(-2)
    .join(" ")
    .replace(/\.\w+$/, "");
  return [module, [module, ...names].join(" ")];
}

type QueryEmbedding = {
  embed: (texts: string[]) => Promise<Float32Array[]>;
  nearness: (vector: Float32Array) => number;
};

async function withModel<T>(
  { workspace, query }: CodeSearch,
  call: Call,
  work: (model: QueryEmbedding) => Promise<T>,
): Promise<T | undefined> {
  if (!workspace.settings.semantic) return undefined;
  const [{ embedderOf, similarity }, { cachedVectors }] = await Promise.all([
    import("../../models/embedder.js"),
    import("../../models/embedder-cache.js"),
  ]);
  const embedder = await embedderOf(workspace, call);
  if (!embedder) return undefined;
  return call.attempt(async () => {
    const [asked] = (await embedder.embed([query.title || query.text.slice(-500)], call)) as [Float32Array];
    return work({
      embed: (texts) => cachedVectors(workspace, embedder, texts, call),
      nearness: (vector) => Math.max(0, similarity(asked, vector) - UNRELATED),
    });
  });
}
