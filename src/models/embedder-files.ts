/** Finds an embedding model's files: in the user's folder, in the cache, or by a download from Hugging Face. */
import { randomUUID } from "node:crypto";
import { createWriteStream, existsSync, mkdirSync, renameSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { removeEntry } from "../cache/usage.js";
import { type Call, CouldNotLook } from "../evidence/call.js";
import { codeOf, WhereforeError } from "../evidence/errors.js";
import { networkOf } from "../network/network.js";
import { shown } from "../text/display.js";
import type { Workspace } from "../workspace/workspace.js";

export type ModelFolder = {
  /** As the user gave it. */
  name: string;
  dir: string;
  format: ModelLayout["format"];
  /** Relative to `dir`. */
  weights: string;
  /** Removes a damaged download. False for the user's own folder, which is left alone. */
  discard(): boolean;
};

type ModelLayout = { format: "static" | "onnx"; weights: string; beside: readonly string[] };

const ONNX_SETTINGS = ["tokenizer.json", "tokenizer_config.json", "config.json"];
/** In order of preference. */
const LAYOUTS: readonly ModelLayout[] = [
  { format: "static", weights: "model.safetensors", beside: ["tokenizer.json"] },
  { format: "static", weights: "0_StaticEmbedding/model.safetensors", beside: ["0_StaticEmbedding/tokenizer.json"] },
  { format: "onnx", weights: "onnx/model_quantized.onnx", beside: ONNX_SETTINGS },
  { format: "onnx", weights: "onnx/model.onnx", beside: ONNX_SETTINGS },
];
const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;
const LONGEST_SILENCE_MS = 30_000;

/** Each form of the model, those at hand first. Throws `CouldNotLook` if there is none, and none can be fetched. */
export async function* modelFolders(name: string, workspace: Workspace, call: Call): AsyncGenerator<ModelFolder> {
  // The default is never a folder: one of that name in the current folder would be the repository's choice.
  if (workspace.settings.embedder !== undefined && isFolder(name)) return yield* ownFolders(name);
  if (!HUB_NAME.test(name)) {
    const message = `The embedder ${shown(name)} is neither a folder nor a model's name`;
    throw new WhereforeError("badSetting", message, "give a folder, or OWNER/NAME as on Hugging Face");
  }
  const dir = join(workspace.settings.cacheRoot, "models", name.replace("/", "+"));
  const folderOf = ({ format, weights }: ModelLayout) => ({
    name,
    dir,
    format,
    weights,
    discard: () => removeEntry(dir),
  });
  const held = layoutsIn(dir);
  yield* held.map(folderOf);
  if (held.length > 0 && workspace.settings.offline) return;
  for await (const layout of download(name, dir, held, workspace, call)) yield folderOf(layout);
}

function ownFolders(name: string): ModelFolder[] {
  const folders = layoutsIn(name).map(({ format, weights }) => ({
    name,
    dir: resolve(name),
    format,
    weights,
    discard: () => false,
  }));
  if (folders.length > 0) return folders;
  const hint = "give a folder with tokenizer.json, and model.safetensors or onnx/model.onnx";
  throw new WhereforeError("badSetting", `The folder ${shown(name)} holds no embedding model`, hint);
}

function layoutsIn(dir: string): ModelLayout[] {
  return LAYOUTS.filter(({ weights, beside }) => [weights, ...beside].every((file) => existsSync(join(dir, file))));
}

/** Each file appears whole or not at all, so two processes may fetch at once, and either may be killed. */
async function* download(
  name: string,
  dir: string,
  held: readonly ModelLayout[],
  workspace: Workspace,
  call: Call,
): AsyncGenerator<ModelLayout> {
  const { offline, env, embedder } = workspace.settings;
  const command = `wherefore index --semantic${embedder ? ` --embedder ${name}` : ""}`;
  const absent = (cause: string) =>
    new CouldNotLook(
      "unavailable",
      `the embedding model ${name} is not here (${cause}), so only words were matched; ` +
        `run \`${command}\` online, or give --embedder a folder`,
    );
  if (offline) throw absent("offline");
  const hub = (env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
  const save = (file: string) =>
    saveFile(`${hub}/${name}/resolve/main/${file}`, join(dir, file), workspace, (done, total) =>
      call.progress(`Fetching ${name}`, done, total),
    ).catch((error: unknown) => {
      if (error instanceof Refusal) throw absent(error.message);
      // A disk's fault has a system code; the network's is wrapped by `fetch`.
      throw absent(codeOf(error) ?? `the download failed; ${networkOf(workspace).remedyFor(error)}`);
    });
  for (const layout of LAYOUTS.filter((each) => !held.includes(each))) {
    if (!(await save(layout.weights))) continue;
    for (const file of layout.beside) if (!(await save(file))) throw absent(`it has no ${file}`);
    yield layout;
  }
  if (layoutsIn(dir).length === 0) throw absent("the hub has no such public model");
}

class Refusal extends Error {}

/** False if the hub has no such file. */
async function saveFile(
  url: string,
  path: string,
  workspace: Workspace,
  onProgress: (bytes: number, totalBytes?: number) => void,
): Promise<boolean> {
  if (existsSync(path)) return true;
  const temporary = `${path}.${randomUUID()}.tmp`;
  const { closing } = workspace;
  const controller = new AbortController();
  const stop = () => controller.abort();
  const silence = setTimeout(stop, LONGEST_SILENCE_MS);
  closing.addEventListener("abort", stop);
  try {
    closing.throwIfAborted();
    const { status, body, headers } = await networkOf(workspace).fetch(url, { signal: controller.signal });
    // To someone not signed in, the hub answers 401 for a model that is private or does not exist.
    if (status === 404 || status === 401) return false;
    if (status !== 200 || !body) throw new Refusal(`the hub answered ${status}`);
    const totalBytes = headers.has("content-encoding") ? undefined : Number(headers.get("content-length")) || undefined;
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    await pipeline(async function* () {
      let bytes = 0;
      for await (const chunk of body as AsyncIterable<Uint8Array>) {
        silence.refresh();
        onProgress((bytes += chunk.length), totalBytes);
        yield chunk;
      }
    }, createWriteStream(temporary));
    // Windows refuses to replace a file that another process fetched meanwhile and has open.
    if (!existsSync(path)) renameSync(temporary, path);
    return true;
  } finally {
    clearTimeout(silence);
    closing.removeEventListener("abort", stop);
    stop();
    removeEntry(temporary);
  }
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
