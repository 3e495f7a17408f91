/**
 * A git repository as seen from a workspace. Git runs at the repository's top level, but every path that leaves or
 * enters git/ is workspace-relative: `toGitPath` and `fromGitPath` convert. When the workspace is a subfolder, files
 * beside it are `../…`; when the repository is a submodule, its files carry the submodule's folder.
 */
import { realpathSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { isAbsolute, posix, relative, resolve, sep } from "node:path";
import { CouldNotLook } from "../evidence/call.js";
import { WhereforeError } from "../evidence/errors.js";
import { shown } from "../text/display.js";
import { ignoredAmong } from "./worktree/ignored.js";
import { ObjectReader } from "./objects.js";
import { type Environment, Git, GitFailure, missingObject } from "./run.js";

/** The detail of a `noHistory` gap. */
export const NO_COMMITS = "this repository has no commits yet";

type GitFolders = { topLevel: string; gitDir: string; commonDir: string };

export class Repository {
  readonly git: Git;
  readonly objects: ObjectReader;
  readonly topLevel: string;
  /** This worktree's own folder, with its HEAD and index. */
  readonly gitDir: string;
  /** Shared by linked worktrees: objects, refs and config. */
  readonly commonDir: string;
  readonly #topInWorkspace: string;
  readonly #workspaceInTop: string;

  /** The repository that holds `dir`. Throws `CouldNotLook` when there is none, or git may not read it. */
  static async open(dir: string, workspaceRoot: string, env: Environment): Promise<Repository> {
    const args = ["rev-parse", "--show-toplevel", "--git-dir", "--git-common-dir"];
    const output = await new Git(dir, env).text(args).catch((error: unknown) => {
      if (!(error instanceof GitFailure)) throw error;
      throw whyUnopened(error);
    });
    const [topLevel = "", gitDir = "", commonDir = ""] = output
      .split("\n")
      .map((path) => realpathSync.native(resolve(dir, path)));
    const folder = relative(topLevel, dir).replaceAll(sep, "/");
    // `core.worktree` lets a repository name any folder as its top level.
    if (isOutsideWorkspace(folder) || isAbsolute(folder)) {
      throw new CouldNotLook("noHistory", "this folder's git config points at another work tree; unset core.worktree");
    }
    if (folder !== "" && (await ignoredAmong(new Git(topLevel, env), [folder])).length > 0) {
      throw new NoRepository("the repository around this folder ignores it, so it has no history");
    }
    return new Repository({ topLevel, gitDir, commonDir }, workspaceRoot, env);
  }

  private constructor({ topLevel, gitDir, commonDir }: GitFolders, workspaceRoot: string, env: Environment) {
    this.git = new Git(topLevel, env);
    this.objects = new ObjectReader(this.git);
    this.topLevel = topLevel;
    this.gitDir = gitDir;
    this.commonDir = commonDir;
    this.#topInWorkspace = relative(workspaceRoot, topLevel).replaceAll(sep, "/");
    this.#workspaceInTop = relative(topLevel, workspaceRoot).replaceAll(sep, "/");
  }

  /** Its top level, where that is inside the workspace. */
  get folder(): string | undefined {
    return isOutsideWorkspace(this.#workspaceInTop) ? this.#topInWorkspace : undefined;
  }

  /** The part of the repository that lies in the workspace, as git's path: `.` for all of it. */
  get gitPathInWorkspace(): string {
    return this.folder === undefined ? this.toGitPath(".") : ".";
  }

  /** `.` stands for the workspace's root, and for the top level. */
  toGitPath(path: string): string {
    if (!this.#workspaceInTop) return path;
    if (isOutsideWorkspace(this.#workspaceInTop)) return posix.relative(`/${this.#topInWorkspace}`, `/${path}`) || ".";
    return posix.join(this.#workspaceInTop, path);
  }

  fromGitPath(gitPath: string): string {
    if (!this.#workspaceInTop) return gitPath;
    if (isOutsideWorkspace(this.#workspaceInTop)) return posix.join(this.#topInWorkspace, gitPath);
    return posix.relative(`/${this.#workspaceInTop}`, `/${gitPath}`) || ".";
  }

  /** The full id of the commit that a caller's ref names. Only such ids are ever passed to other commands. */
  async resolve(ref: string): Promise<string> {
    const commit = ref.startsWith("-") || /[\0\n]/.test(ref) ? undefined : await this.#commitId(ref);
    if (commit) return commit;
    const isShallow = (await this.shallowCommits()).size > 0;
    throw new WhereforeError(
      "badRef",
      `There is no commit ${shown(ref)} in this repository`,
      `give a branch, a tag or a commit id${isShallow ? ", or deepen this shallow clone with git fetch --unshallow" : ""}`,
    );
  }

  /** Undefined before the first commit. Throws `CouldNotLook` if its object is lost. */
  async head(): Promise<string | undefined> {
    const id = await this.#commitId("HEAD");
    if (!id && (await this.#objectId("HEAD"))) throw missingObject();
    return id;
  }

  /** The commits at which a shallow clone is cut off. Their objects name parents that are not here. */
  async shallowCommits(): Promise<Set<string>> {
    const listed = await readFile(resolve(this.commonDir, "shallow"), "latin1").catch(() => "");
    return new Set(listed.split("\n").filter(Boolean));
  }

  close(): void {
    this.objects.close();
  }

  /** The open reader looks the name up afresh each time, and spares a process. */
  async #commitId(ref: string): Promise<string | undefined> {
    const name = `${ref}^{commit}`;
    const object = await this.objects.read(name);
    return object?.type === "commit" ? object.id : this.#objectId(name);
  }

  async #objectId(name: string): Promise<string | undefined> {
    const args = ["rev-parse", "--verify", "--quiet", "--end-of-options", name];
    const id = (await this.git.text(args, { expectedCodes: [1, 128] })).trim();
    return /^[0-9a-f]{40,64}$/.test(id) ? id : undefined;
  }
}

/** Files beside a subfolder workspace may be compared to follow a move, but are never quoted or shown. */
export function isOutsideWorkspace(path: string): boolean {
  return path === ".." || path.startsWith("../");
}

/** Whether the workspace is only a part of the repository. Its history is then the commits that changed that part. */
export function isSubfolder(repository: Repository): boolean {
  return repository.gitPathInWorkspace !== ".";
}

/** There is no history here to miss, as against one that cannot be read. */
export class NoRepository extends CouldNotLook {
  constructor(detail: string) {
    super("noHistory", detail);
  }
}

function whyUnopened({ stderr }: GitFailure): CouldNotLook {
  if (stderr.includes("dubious ownership"))
    return new CouldNotLook("noHistory", "git does not trust this folder's owner; add it to git's safe.directory");
  if (stderr.includes("must be run in a work tree"))
    return new NoRepository(
      "this is a bare repository; ask in one of its worktrees, or make one with git worktree add",
    );
  if (stderr.includes("not a git repository"))
    return new NoRepository("this folder is not in a git repository, so it has no history");
  return new CouldNotLook("noHistory", "git cannot open this repository; `git status` says why");
}
