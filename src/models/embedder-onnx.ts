/** A transformer in ONNX form, run by the optional peer `@huggingface/transformers` from files already on disk. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CouldNotLook } from "../evidence/call.js";
import { sha256 } from "../evidence/hash.js";
import type { Model } from "./embedder-model.js";
import type { ModelFolder } from "./embedder-files.js";

/** The little that we use of the peer, whose own types are absent from a plain install. */
type Runtime = { pipeline(task: "feature-extraction", dir: string, options: object): Promise<Extractor> };
type Extractor = (text: string, options: { pooling: "mean"; normalize: true }) => Promise<{ data: Float32Array }>;

const RUNTIME = "@huggingface/transformers";
/** About the 256 tokens on which small sentence transformers are trained. */
const LONGEST_TEXT_CHARS = 1000;

export async function loadOnnxModel({ name, dir, weights }: ModelFolder): Promise<Model> {
  // The runtime has no other switch for the usage reports that it would send.
  process.env.ORT_DISABLE_TELEMETRY = "1";
  const runtime = (await import(RUNTIME).catch(() => {
    const remedy = `run \`npm install ${RUNTIME}\` beside wherefore, or leave out --embedder`;
    throw new CouldNotLook("unavailable", `the ONNX model ${name} has no runtime; ${remedy}`);
  })) as Runtime;
  const dtype = weights.includes("quantized") ? "q8" : "fp32";
  const extract = await runtime.pipeline("feature-extraction", dir, { dtype, local_files_only: true });
  // One text at a time: a quantized model scales by the batch, so a text's vector would depend on its neighbours.
  const vectorOf = async (text: string) =>
    (await extract(text.slice(0, LONGEST_TEXT_CHARS), { pooling: "mean", normalize: true })).data;
  const dimensions = (await vectorOf("a")).length;
  return {
    id: sha256(readFileSync(join(dir, weights))).slice(0, 16),
    dimensions,
    vectorOf: (text) => (text.trim() ? vectorOf(text) : new Float32Array(dimensions)),
  };
}
