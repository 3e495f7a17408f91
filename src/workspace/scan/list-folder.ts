/** Lists a folder that git knows nothing of, by its `.gitignore` files as git would read them. Git lists the clones in it. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import ignore, { type Ignore } from "ignore";
import type { Call } from "../../evidence/call.js";
import { readDiskText } from "../disk.js";
import { listRepository } from "./list-repository.js";
import { childOf, type FileListing } from "./listing.js";
import type { Workspace } from "../workspace.js";

/** `mayName` matches at least the file names that some rule does. It spares most files a test against every rule. */
type Rules = { all: Ignore; mayName: RegExp };

export async function listPlainFolder(workspace: Workspace, listing: FileListing, call: Call): Promise<void> {
  const { root } = workspace;
  const pending: { folder: string; inherited?: Rules }[] = [{ folder: "." }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { folder, inherited } = next;
    await call.breathe();
    call.signal.throwIfAborted();
    const isClone = folder !== "." && existsSync(join(root, folder, ".git"));
    if (isClone && (await listRepository(workspace, listing, call, folder))) continue;
    const entries = listing.enter(folder) ?? [];
    const rules = entries.some(({ name }) => name === ".gitignore") ? rulesIn(root, folder, inherited) : inherited;
    for (const entry of entries) {
      const path = childOf(folder, entry.name);
      const mayBeIgnored = entry.isDirectory() || rules?.mayName.test(entry.name);
      if (mayBeIgnored && rules?.all.ignores(entry.isDirectory() ? `${path}/` : path)) continue;
      if (entry.isDirectory()) pending.push({ folder: path, inherited: rules });
      else listing.paths.push(path);
    }
    listing.makeRoomFor(0);
  }
}

/** One list, rooted at the workspace, in which a deeper file's rules come later and so win. */
function rulesIn(root: string, folder: string, inherited: Rules | undefined): Rules | undefined {
  const file = readDiskText(root, childOf(folder, ".gitignore"));
  if ("unread" in file) return inherited;
  const lines = file.text.split("\n").filter((line) => /^!?\/?[^\s/]|^\s+\S/.test(line) && !line.startsWith("#"));
  const all = ignore({ ignorecase: false, allowRelativePaths: true })
    .add(inherited?.all ?? [])
    .add(folder === "." ? lines : lines.map((line) => rootedRule(folder, line)));
  const names = lines.filter((line) => !line.startsWith("!") && !line.endsWith("/")).map(requiredTextOf);
  return { all, mayName: new RegExp([inherited?.mayName.source ?? "(?!)", ...names].join("|")) };
}

/** A pattern for plain text that a file's name must hold to match the rule. Empty, so matching all, if there is none. */
function requiredTextOf(rule: string): string {
  const name = rule.slice(rule.lastIndexOf("/") + 1).trimEnd();
  if (/\[[^\]]*\//.test(rule)) return "";
  const parts = name.replace(/[[\\].*/, "*").split(/[*?]/);
  const longest = parts.reduce((best, part, i) => (part.length > parts[best]!.length ? i : best), 0);
  return (
    (longest === 0 ? "^" : "") + parts[longest]!.replace(/\W/g, "\\$&") + (longest === parts.length - 1 ? "$" : "")
  );
}

function rootedRule(folder: string, line: string): string {
  const negation = line.startsWith("!") ? "!" : "";
  const pattern = line.slice(negation.length);
  const isAnchored = pattern.trimEnd().slice(0, -1).includes("/");
  // `ignore` misreads a `**` that follows another.
  const below = (isAnchored ? pattern.replace(/^\//, "") : `**/${pattern}`).replace(/^(?:\*\*\/)+(?=\*\*)/, "");
  return `${negation}/${folder.replace(/[\\*?[\]]/g, "\\$&")}/${below}`;
}
