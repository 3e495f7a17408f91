/** The process behind outline-ahead.ts. It ends with its list, or with the server. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { readDiskText } from "../../workspace/disk.js";
import { cachedOutline, OUTLINES_FOLDER } from "./outlines.js";

export type OutlineRequest = { root: string; cacheDir: string; paths: string[] };

process.once("disconnect", () => process.exit());
process.once("message", (request: OutlineRequest) => void outlineAll(request).finally(() => process.exit()));

async function outlineAll({ root, cacheDir, paths }: OutlineRequest): Promise<void> {
  for (const path of paths) {
    const file = readDiskText(root, path);
    if ("unread" in file) continue;
    await cachedOutline(cacheDir, path, file.text);
    if (!existsSync(join(cacheDir, OUTLINES_FOLDER))) return; // the cache cannot be written, or was just cleaned
    await setImmediate();
  }
}
