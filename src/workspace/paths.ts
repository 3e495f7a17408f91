/** Turns a caller's path into a workspace-relative one, and refuses what lies outside. Every tool's paths enter here. */
import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, normalize, parse, posix, relative, sep } from "node:path";
import { distance } from "fastest-levenshtein";
import type { Call } from "../evidence/call.js";
import { codeOf, WhereforeError } from "../evidence/errors.js";
import { compareText } from "../evidence/signals.js";
import type { Commit } from "../git/commit.js";
import { isOutsideWorkspace } from "../git/repository.js";
import { ignoredIn } from "../git/worktree/ignore-rules.js";
import { entryAt, listCommittedFiles } from "../git/tree.js";
import { inline, shown } from "../text/display.js";
import { hasPrivateName, isInGitFolder } from "./private-folders.js";
import { realPathSoFar } from "./real-paths.js";
import { scanFiles } from "./scan/scan.js";
import { refuseOutsideSparseCheckout } from "./sparse.js";
import type { Workspace } from "./workspace.js";

const LONGEST_PATH = 4096;

/** The spelling that results use: relative, with `/`, and `.` for the root. It need not exist, and may be a glob. */
export function normalisePath(workspace: Workspace, given: string): string {
  if (given === "" || given.includes("\0") || given.length > LONGEST_PATH) {
    throw new WhereforeError("badArgument", `${shown(given)} is not a path`, "give a path inside the workspace");
  }
  // A backslash separates, unless a file really has one in its name.
  const isLiteral = sep === "/" && given.includes("\\") && existsSync(join(workspace.root, given));
  let path = isLiteral ? given : given.replaceAll("\\", "/");
  // On Windows, even looking at a path on another host would contact that host.
  const isOnOtherHost =
    sep === "\\" &&
    path.startsWith("//") &&
    parse(normalize(path)).root.toLowerCase() !== parse(workspace.root).root.toLowerCase();
  if (isAbsolute(path) && !isOnOtherHost)
    path = fromRoot(workspace, join(realPathSoFar(dirname(path)), basename(path)));
  path = posix.normalize(path).replace(/(?<=.)\/$/, "");
  confined(workspace, path, given);
  return path.split("/").reduce((folder, name) => {
    const forms = formsOf(name).map((form) => posix.join(folder, form));
    return (
      (forms.length > 1 && forms.find((form) => existsSync(join(workspace.root, form)))) || posix.join(folder, name)
    );
  }, ".");
}

/** An accent is typed as one character, and some systems store it as two. The given form comes first. */
function formsOf(name: string): string[] {
  return [...new Set([name, name.normalize("NFC"), name.normalize("NFD")])];
}

/**
 * A file or folder that may be read: on disk, with links resolved, or in `commit`. Throws for one that is absent
 * (naming the closest), outside the workspace or ignored by git.
 */
export async function resolvePath(
  workspace: Workspace,
  given: string,
  call: Call,
  commit?: Commit,
): Promise<{ path: string; isFolder: boolean }> {
  const named = normalisePath(workspace, given);
  const found = commit ? await findCommitted(workspace, named, commit) : findOnDisk(workspace, named);
  await refuseIgnored(workspace, found?.path ?? named, call);
  if (found) return found;
  if (!commit) await refuseOutsideSparseCheckout(workspace, named, call);
  const known = await call.attempt(async () =>
    commit
      ? listCommittedFiles(await workspace.repository(named), commit.id, call.signal)
      : (await scanFiles(workspace, call)).files.map((file) => file.path),
  );
  throw noSuchPath(given, closestPaths(named, known ?? []), commit ? " at that ref" : "");
}

/** As `resolvePath`, and a folder is an error. */
export async function resolveFile(workspace: Workspace, given: string, call: Call, commit?: Commit): Promise<string> {
  const { path, isFolder } = await resolvePath(workspace, given, call, commit);
  if (isFolder) throw new WhereforeError("badArgument", `${shown(given)} is a folder`, "name a file in it");
  return path;
}

function noSuchPath(given: string, closest: readonly string[], where = ""): WhereforeError {
  const otherwise = /\.\w+(?:::?|#)[\p{L}_$]/u.test(given)
    ? "give lines as FILE:10 or FILE:10-40, or search for the definition by its name"
    : "give a path from the workspace's root";
  const hint = closest.length > 0 ? `the closest are ${closest.map(inline).join(", ")}` : otherwise;
  return new WhereforeError("notFound", `There is no ${shown(given)} in the workspace${where}`, hint);
}

/** Up to three known paths that a mistyped or misplaced one may have meant. */
export function closestPaths(path: string, known: readonly string[]): string[] {
  const name = posix.basename(path).toLowerCase();
  const tolerance = Math.max(2, name.length / 3);
  const near = known.flatMap((other) => {
    const otherName = other.slice(other.lastIndexOf("/") + 1).toLowerCase();
    const isNear = Math.abs(otherName.length - name.length) <= tolerance;
    const apart = otherName.startsWith(`${name}.`) ? 1 : isNear ? distance(name, otherName) : Infinity;
    return apart <= tolerance
      ? [{ other, cost: apart * 8 + (other.endsWith(`/${path}`) ? 0 : distance(path, other)) }]
      : [];
  });
  near.sort((a, b) => a.cost - b.cost || compareText(a.other, b.other));
  return near.slice(0, 3).map(({ other }) => other);
}

function findOnDisk(workspace: Workspace, path: string): { path: string; isFolder: boolean } | undefined {
  let real: string;
  try {
    real = realpathSync.native(join(workspace.root, path));
  } catch (error) {
    if (["ENOENT", "ENOTDIR", "ENAMETOOLONG", "EINVAL"].includes(codeOf(error) ?? "")) return undefined;
    throw new WhereforeError(
      "refused",
      `${shown(path)} cannot be reached`,
      "check its permissions, and that it is not a link loop",
    );
  }
  const isFolder = statSync(real, { throwIfNoEntry: false })?.isDirectory() ?? false;
  return { path: confined(workspace, fromRoot(workspace, real), path), isFolder };
}

async function findCommitted(workspace: Workspace, path: string, commit: Commit) {
  for (const form of formsOf(path)) {
    const entry = await entryAt(await workspace.repository(form), commit, form);
    if (entry?.type === "link")
      throw new WhereforeError("refused", `${shown(path)} is a link at that ref`, "name the file itself");
    if (entry) return { path: form, isFolder: entry.type !== "file" };
  }
  return undefined;
}

/** For a normalised path that need not exist any more. */
export async function refuseIgnored(workspace: Workspace, path: string, call: Call): Promise<void> {
  if (path === ".") return;
  const repository = await workspace.repositoryIfAny(path);
  // Not under the call's deadline: a call that is out of time still needs a path to give its gap about.
  const ignored = repository
    ? (await ignoredIn(repository, [repository.toGitPath(path)])).length > 0
    : await isLeftOut(workspace, path, call);
  if (ignored) {
    throw new WhereforeError(
      "refused",
      `${shown(path)} is ignored by git, so it is not read`,
      "name a file that git would show",
    );
  }
}

/** Without git, the scan is what applies the ignore files. */
async function isLeftOut(workspace: Workspace, path: string, call: Call): Promise<boolean> {
  if (!existsSync(join(workspace.root, path)) || !statSync(join(workspace.root, path)).isFile()) return false;
  const { files, skipped } = await scanFiles(workspace, call);
  return !files.some((file) => file.path === path) && !skipped.some((file) => file.path === path);
}

function confined(workspace: Workspace, path: string, given: string): string {
  if (isOutsideWorkspace(path) || isAbsolute(path) || /^[a-z]:\//i.test(path)) {
    throw new WhereforeError(
      "refused",
      `${shown(given)} is outside the workspace`,
      `give a path inside ${inline(workspace.root)}`,
    );
  }
  if (hasPrivateName(path) || isInGitFolder(workspace.root, path)) {
    throw new WhereforeError(
      "refused",
      `${shown(given)} is in a folder that is never read`,
      "name a file that git would show",
    );
  }
  return path;
}

function fromRoot(workspace: Workspace, absolute: string): string {
  return relative(workspace.root, absolute).replaceAll(sep, "/") || ".";
}
