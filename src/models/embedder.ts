/**
 * Turns texts into vectors with a local model, for `--semantic`. It knows nothing of what is being ranked.
 * A static model needs only a tokenizer; an ONNX model needs a runtime that a plain install does not bring.
 */
import { type Call, CouldNotLook, unlessAborted } from "../evidence/call.js";
import { messageOf } from "../evidence/errors.js";
import { abridged } from "../text/display.js";
import { oncePer, type Workspace } from "../workspace/workspace.js";
import { type ModelFolder, modelFolders } from "./embedder-files.js";
import type { Model } from "./embedder-model.js";
import { loadOnnxModel } from "./embedder-onnx.js";
import { loadStaticModel } from "./embedder-static.js";

export type Embedder = Pick<Model, "id" | "dimensions"> & {
  /** One vector a text, of length 1, or all zeros for a text with no words. Throws `CouldNotLook` at the deadline. */
  embed(texts: readonly string[], call: Call): Promise<Float32Array[]>;
};

export const DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2";

const stateOf = oncePer((): { loading?: Promise<Embedder> } => ({}));

/** Undefined without `--semantic`, and undefined with a gap when the model cannot be had. */
export async function embedderOf(workspace: Workspace, call: Call): Promise<Embedder | undefined> {
  if (!workspace.settings.semantic) return undefined;
  const state = stateOf(workspace);
  // A failure is not remembered: the model may be there by the next call.
  state.loading ??= load(workspace, call).catch((error: unknown) => {
    state.loading = undefined;
    throw error;
  });
  const { loading } = state;
  // A download outlives the call that began it, so that a server has the model for a later call.
  return call.attempt(() => unlessAborted(loading, call.signal));
}

/** The cosine of two vectors from one embedder: about 0 for unrelated texts, and 1 for the same text. */
export function similarity(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] as number) * (b[i] as number);
  return sum;
}

/** A form that is whole but that we cannot read is kept, so that it is not fetched again, and the next form is tried. */
async function load(workspace: Workspace, call: Call): Promise<Embedder> {
  let failure: unknown;
  for await (const folder of modelFolders(workspace.settings.embedder ?? DEFAULT_MODEL, workspace, call)) {
    try {
      return embedderFrom(await (folder.format === "static" ? loadStaticModel(folder) : loadOnnxModel(folder)));
    } catch (error) {
      if (error instanceof CouldNotLook) throw error;
      const isDamaged = error instanceof SyntaxError || /protobuf parsing failed/i.test(messageOf(error));
      if (isDamaged && folder.discard()) throw unreadable(folder, error, "ask again to fetch it anew");
      failure = unreadable(folder, error, "give --embedder a Model2Vec or ONNX model");
    }
  }
  throw failure;
}

function embedderFrom(model: Model): Embedder {
  return {
    id: model.id,
    dimensions: model.dimensions,
    async embed(texts, call) {
      const vectors: Float32Array[] = [];
      for (const text of texts) {
        await call.breathe();
        call.signal.throwIfAborted();
        vectors.push(await model.vectorOf(text));
      }
      return vectors;
    },
  };
}

function unreadable(folder: ModelFolder, error: unknown, remedy: string): CouldNotLook {
  const cause = abridged(messageOf(error), 80);
  return new CouldNotLook("unavailable", `the embedding model ${folder.name} cannot be read (${cause}); ${remedy}`);
}
