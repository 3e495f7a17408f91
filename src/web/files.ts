/** Finding and showing files. It sees the same files as the tools, under the same rules of confinement. */
import { isAbsolute } from "node:path";
import type { Call } from "../evidence/call.js";
import { WhereforeError } from "../evidence/errors.js";
import { sha256 } from "../evidence/hash.js";
import { compareText } from "../evidence/signals.js";
import { webLinksOf } from "../forge/links.js";
import type { Commit } from "../git/commit.js";
import { listCommittedFiles } from "../git/tree.js";
import { whyUnread } from "../workspace/disk.js";
import { type FileExcerpt, readExcerpt } from "../workspace/excerpt.js";
import { locate } from "../workspace/locate.js";
import { closestPaths, normalisePath, resolveFile, resolvePath } from "../workspace/paths.js";
import { resolveRef } from "../workspace/ref.js";
import { scanFiles } from "../workspace/scan/scan.js";
import type { Workspace } from "../workspace/workspace.js";
import type { Api, FileAddress, FileEntry, FileView, FolderView, ShownFile } from "./protocol.js";

const LISTED_IN_FOLDER = 2000;
const LISTED_MATCHES = 60;
/** A browser slows down beyond this; the page says that the rest is not shown. */
const SHOWN_LINES = 30_000;

/** `commit` is the one asked for, or else HEAD. */
export type VersionedFile = FileExcerpt & { path: string; commit?: string; version: string };

/** What the page shows is no longer what is there, so its line numbers mean other lines. */
export class Outdated extends WhereforeError {
  constructor() {
    super("refused", "The file has changed since it was shown", "it has to be read again");
  }
}

/** The best matches for a name, or for a place as it was pasted. With none, the nearest names. */
export async function findFiles(workspace: Workspace, query: string, call: Call): Promise<Api["files"]["output"]> {
  const { file, line, endLine, ref } = await locate(workspace, query.trim().replace(/:$/, ""));
  const name = isAbsolute(file) ? normalisePath(workspace, file) : file.replaceAll("\\", "/").replace(/^\.\//, "");
  const paths = (await scanFiles(workspace, call)).files.map(({ path }) => path);
  const found = matching(paths, name);
  const listed = found.length > 0 ? found.slice(0, LISTED_MATCHES) : closestPaths(name, paths);
  return { paths: listed, total: found.length, line, endLine, ref };
}

export async function pathView(workspace: Workspace, input: FileAddress, call: Call): Promise<FileView | FolderView> {
  const commit = await resolveRef(workspace, input.ref, normalisePath(workspace, input.path));
  const { path, isFolder } = await resolvePath(workspace, input.path, call, commit);
  if (isFolder) {
    const paths = commit
      ? await listCommittedFiles(await workspace.repository(path), commit.id, call.signal)
      : (await scanFiles(workspace, call)).files.map((file) => file.path);
    const entries = inFolder(paths, path);
    return { path, entries: entries.slice(0, LISTED_IN_FOLDER), total: entries.length };
  }
  const { lines, lineCount, version, commit: at } = await openFile(workspace, path, commit, call);
  return {
    path,
    version,
    text: workspace.redact(lines.text, 0, lines.endOf(Math.min(lines.count, SHOWN_LINES))),
    lineCount,
    hasHistory: at !== undefined,
    url: at && (await webLinksOf(workspace, path))?.file(at, path),
  };
}

/** Throws `Outdated` unless the file is still the version that the page shows. */
export async function openShownFile(workspace: Workspace, shown: ShownFile, call: Call): Promise<VersionedFile> {
  const commit = await resolveRef(workspace, shown.ref, normalisePath(workspace, shown.path));
  const file = await openFile(workspace, await resolveFile(workspace, shown.path, call, commit), commit, call);
  if (file.version !== shown.version) throw new Outdated();
  return file;
}

async function openFile(
  workspace: Workspace,
  path: string,
  at: Commit | undefined,
  call: Call,
): Promise<VersionedFile> {
  const file = await readExcerpt(workspace, path, 1, at);
  if ("unread" in file) throw new WhereforeError("refused", whyUnread(path, file), "choose a text file");
  const commit = at?.id ?? (await call.attempt(async () => (await workspace.repositoryIfAny(path))?.head()));
  return { ...file, path, commit, version: sha256(`${commit} ${file.lines.text}`) };
}

function inFolder(paths: string[], folder: string): FileEntry[] {
  const prefix = folder === "." ? "" : `${folder}/`;
  const entries = new Map<string, FileEntry>();
  for (const path of paths.filter((each) => each.startsWith(prefix))) {
    const slash = path.indexOf("/", prefix.length);
    const entry = { path: slash < 0 ? path : path.slice(0, slash), isFolder: slash >= 0 };
    entries.set(entry.path, entry);
  }
  return [...entries.values()].sort((a, b) => Number(b.isFolder) - Number(a.isFolder) || compareText(a.path, b.path));
}

function matching(paths: string[], query: string): string[] {
  const words = query.toLowerCase().trim().split(/\s+/).slice(0, 8);
  return paths
    .map((path) => ({ path, cost: words.reduce((sum, word) => sum + costOf(word, path.toLowerCase()), 0) }))
    .filter(({ cost }) => cost < Infinity)
    .sort((a, b) => a.cost - b.cost || a.path.length - b.path.length || compareText(a.path, b.path))
    .map(({ path }) => path);
}

/** From best to worst: the name, the start of the name, in the name, in the path, and its letters in order. */
function costOf(word: string, path: string): number {
  const name = path.slice(path.lastIndexOf("/") + 1);
  const tests = [
    name === word || name.startsWith(`${word}.`),
    name.startsWith(word),
    name.includes(word),
    path.includes(word),
  ];
  if (tests.includes(true)) return tests.indexOf(true);
  let at = 0;
  for (const letter of word) {
    at = path.indexOf(letter, at) + 1;
    if (at === 0) return Infinity;
  }
  return 2 * tests.length;
}
