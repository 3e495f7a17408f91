// The real default embedding model, kept in the git-ignored .cache/ between runs. Only CI downloads it.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Call } from "../../src/evidence/call.js";
import { DEFAULT_MODEL, embedderOf } from "../../src/models/embedder.js";
import { settingsFrom } from "../../src/workspace/settings.js";
import { Workspace } from "../../src/workspace/workspace.js";

const cache = fileURLToPath(new URL("../../.cache", import.meta.url));

/** A folder for the `embedder` option, or undefined: use `test.skipIf(!realModel)`. */
export const realModel = await findModel();

async function findModel() {
  const options = { semantic: true, offline: !process.env.CI };
  const workspace = new Workspace(".", settingsFrom(options, { ...process.env, WHEREFORE_CACHE_DIR: cache }));
  const call = new Call();
  const embedder = await embedderOf(workspace, call);
  await workspace.close();
  if (embedder) return join(cache, "models", DEFAULT_MODEL.replace("/", "+"));
  if (process.env.CI) throw new Error(call.gaps[0].detail);
  console.warn("Skipping the tests that need an embedding model. To fetch it (91 MB), run them once with CI=1.");
  return undefined;
}
