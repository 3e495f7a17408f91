/** Lists a folder that git knows nothing of, by its `.gitignore` files as git would read them. */
import ignore, { type Ignore } from "ignore";
import type { Call } from "../evidence/call.js";
import { readDiskText } from "./disk.js";
import { childOf, type Listing } from "./scan-listing.js";
import type { Workspace } from "./workspace.js";

export async function listPlainFolder({ root }: Workspace, listing: Listing, call: Call): Promise<void> {
  const pending: { folder: string; inherited?: Ignore }[] = [{ folder: "." }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { folder, inherited } = next;
    await call.breathe();
    call.signal.throwIfAborted();
    const entries = listing.enter(folder) ?? [];
    const rules = entries.some(({ name }) => name === ".gitignore") ? rulesIn(root, folder, inherited) : inherited;
    for (const entry of entries) {
      const path = childOf(folder, entry.name);
      if (rules?.ignores(entry.isDirectory() ? `${path}/` : path)) continue;
      if (entry.isDirectory()) pending.push({ folder: path, inherited: rules });
      else listing.paths.push(path);
    }
    listing.makeRoomFor(0);
  }
}

/** One list, rooted at the workspace, in which a deeper file's rules come later and so win. */
function rulesIn(root: string, folder: string, inherited: Ignore | undefined): Ignore | undefined {
  const file = readDiskText(root, childOf(folder, ".gitignore"));
  if ("unread" in file) return inherited;
  const lines = file.text.split("\n").filter((line) => /^!?\/?[^\s/]|^\s+\S/.test(line) && !line.startsWith("#"));
  return ignore({ ignorecase: false, allowRelativePaths: true })
    .add(inherited ?? [])
    .add(folder === "." ? lines : lines.map((line) => rootedRule(folder, line)));
}

function rootedRule(folder: string, line: string): string {
  const negation = line.startsWith("!") ? "!" : "";
  const pattern = line.slice(negation.length);
  const isAnchored = pattern.trimEnd().slice(0, -1).includes("/");
  return `${negation}/${folder.replace(/[\\*?[\]]/g, "\\$&")}/${isAnchored ? pattern.replace(/^\//, "") : `**/${pattern}`}`;
}
