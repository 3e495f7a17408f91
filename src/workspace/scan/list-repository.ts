/**
 * Lists a folder in a repository. Git names the files. It does not name empty folders, in which a file may appear
 * later, nor pipes and the like, which must be reported; those are found on the disk and put to its ignore rules.
 */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Call, CouldNotLook } from "../../evidence/call.js";
import { matchIgnoreRules } from "../../git/worktree/ignore-rules.js";
import { listingSources } from "../../git/worktree/listing-sources.js";
import { shownPaths } from "../../git/worktree/ls-files.js";
import type { Repository } from "../../git/repository.js";
import { GitFailure } from "../../git/run.js";
import { childOf, type FileListing } from "./listing.js";
import type { Workspace } from "../workspace.js";

type ListingContext = { workspace: Workspace; listing: FileListing; call: Call };

/**
 * False, with nothing listed, where git has no say: there is no repository, it is broken, it ignores the workspace, or
 * git cannot get past an ignore file.
 */
export async function listRepository(
  workspace: Workspace,
  listing: FileListing,
  call: Call,
  top = ".",
): Promise<boolean> {
  const repository = await workspace.repositoryIfAny(top);
  if (top !== ".") listing.repositories.push(top);
  return repository !== undefined && listFolder({ workspace, listing, call }, repository, top);
}

async function listFolder(context: ListingContext, repository: Repository, top: string): Promise<boolean> {
  const { workspace, listing, call } = context;
  const shown = await askGit(context, repository, top);
  if (!shown) return false;
  const isIgnoredWhole = async () => (await matchIgnoreRules(repository, [top], call.signal)).size > 0;
  if (shown.size === 0 && repository.toGitPath(top) !== "." && (await isIgnoredWhole())) return false;

  const filesByFolder = groupByFolder(shown, top);
  const nested: string[] = [];
  for (let folders = [top]; folders.length > 0; ) {
    const unknown = { folders: [] as string[], special: [] as string[] };
    for (let folder = folders.pop(); folder !== undefined; folder = folders.pop()) {
      await call.breathe();
      call.signal.throwIfAborted();
      const entries = listing.enter(folder);
      if (!entries) continue;
      const { files, subfolders } = filesByFolder.get(folder) ?? NOTHING;
      const isListed = (path: string) => !listing.isHidden(path, path.slice(path.lastIndexOf("/") + 1));
      for (const path of files) if (isListed(path)) listing.paths.push(path);
      for (const path of subfolders) if (isListed(path)) folders.push(path);
      for (const entry of entries) {
        if (entry.isFile() || entry.isSymbolicLink()) continue;
        const path = childOf(folder, entry.name);
        if (!entry.isDirectory()) {
          if (!shown.has(path)) unknown.special.push(path);
        } else if (!filesByFolder.has(path)) {
          const isRepository = shown.has(path) && existsSync(join(workspace.root, path, ".git"));
          (isRepository ? nested : unknown.folders).push(path);
        }
      }
    }
    const asked = [...unknown.folders, ...unknown.special];
    const ignored = asked.length > 0 ? await matchIgnoreRules(repository, asked, call.signal) : new Set();
    listing.paths.push(...unknown.special.filter((path) => !ignored.has(path)));
    folders = unknown.folders.filter((path) => !ignored.has(path));
  }
  for (const folder of nested) await listNested(context, folder, repository);
  return true;
}

/** A checked-out submodule, or a clone made inside the workspace. */
async function listNested(context: ListingContext, folder: string, outer: Repository): Promise<void> {
  const repository = await context.workspace.repositoryIfAny(folder);
  // Another worktree of the same repository would only say everything twice.
  if (repository?.commonDir === outer.commonDir) context.listing.enter(folder);
  else if (!(await listRepository(context.workspace, context.listing, context.call, folder))) {
    context.listing.enter(folder);
    context.listing.unreadableFolders.push(folder);
  }
}

async function askGit(context: ListingContext, repository: Repository, top: string): Promise<Set<string> | undefined> {
  const { workspace, listing, call } = context;
  const shown = new Set<string>();
  const gather = async () => {
    for await (const batch of shownPaths(repository, top, call.signal)) {
      for (const { path, mayBeAbsent } of batch) {
        if (!mayBeAbsent || existsSync(join(workspace.root, path))) shown.add(path);
        else listing.outsideSparseCheckout.push(path);
      }
      listing.makeRoomFor(shown.size);
    }
  };
  try {
    const dir = join(workspace.root, top);
    const [sources] = await Promise.all([
      listingSources(repository, dir, workspace.settings.env, call.signal),
      gather(),
    ]);
    for (const source of sources) listing.dependOn(source);
    return shown;
  } catch (error) {
    if (call.signal.aborted || !(error instanceof CouldNotLook || error instanceof GitFailure)) throw error;
    for (const name of ["index", "config", "HEAD"]) listing.dependOn(join(repository.gitDir, name));
    return undefined;
  }
}

type Contents = { files: string[]; subfolders: string[] };
const NOTHING: Contents = { files: [], subfolders: [] };

function groupByFolder(paths: Iterable<string>, top: string): Map<string, Contents> {
  const groups = new Map<string, Contents>([[top, { files: [], subfolders: [] }]]);
  const groupAbove = (path: string): Contents => {
    const folder = path.includes("/") ? path.slice(0, path.lastIndexOf("/")) : ".";
    let group = groups.get(folder);
    if (!group) {
      groups.set(folder, (group = { files: [], subfolders: [] }));
      groupAbove(folder).subfolders.push(folder);
    }
    return group;
  };
  // Git writes no such path, but an index file that came with an archive can hold anything.
  for (const path of paths) if (!/(?:^|[\\/])\.{0,2}(?:[\\/]|$)/.test(path)) groupAbove(path).files.push(path);
  return groups;
}
