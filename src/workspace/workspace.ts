/** The folder being read, with its settings, its repository and the indexes that live as long as it is open. */
import { realpathSync, statSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { workspaceCacheDir } from "../cache/folder.js";
import { CouldNotLook } from "../evidence/call.js";
import { WhereforeError } from "../evidence/errors.js";
import { sha256 } from "../evidence/hash.js";
import { Repository } from "../git/repository.js";
import { shown } from "../text/display.js";
import { createRedactor, maskSecrets, type Redactor } from "../text/redact.js";
import { markerIn } from "./private-folders.js";
import { statsOf } from "./scan/stamp.js";
import type { Settings } from "./settings.js";
import { sharedNameOf } from "./worktrees.js";

export class Workspace {
  /** Absolute, with links resolved. */
  readonly root: string;
  readonly settings: Settings;
  /** Shared by the worktrees of a repository. May not exist yet, and may be read-only. */
  readonly cacheDir: string;
  /** The part of it for what holds in this worktree alone. */
  readonly worktreeCacheDir: string;
  readonly redact: Redactor;
  /** For what leaves the machine or goes into a receipt. `--redact off` is about what the user sees, and does not turn this off. */
  readonly redactOutgoing: Redactor;
  /** A server goes on indexing between calls; a command or a library call leaves no work behind. */
  readonly isServer: boolean;
  readonly #closing = new AbortController();
  readonly #repositories = new Map<string, { identity: string; opening: Promise<Repository> }>();
  readonly #closers: (() => void | Promise<void>)[] = [];

  constructor(dir: string, settings: Settings, { isServer = false } = {}) {
    this.root = realFolder(dir);
    this.settings = settings;
    this.cacheDir = workspaceCacheDir(settings.cacheRoot, sharedNameOf(this.root));
    this.worktreeCacheDir = join(this.cacheDir, "worktrees", sha256(this.root).slice(0, 16));
    this.redact = createRedactor(settings.redact);
    this.redactOutgoing = settings.redact === "off" ? maskSecrets : this.redact;
    this.isServer = isServer;
  }

  /** Aborts on `close`. Work that outlives a call must stop on it. */
  get closing(): AbortSignal {
    return this.#closing.signal;
  }

  /** The repository that holds `path`, which may be a submodule. Throws `CouldNotLook` when there is none. */
  repository(path = "."): Promise<Repository> {
    let folder = path;
    while (folder !== "." && !markerIn(join(this.root, folder))) folder = posix.dirname(folder);
    const dir = join(this.root, folder);
    const marker = markerIn(dir) ?? ".git";
    // Git would answer for the checkout around it, which holds other files.
    if (marker !== ".git") {
      const detail = `this checkout has ${marker} and no .git, so its history cannot be read; ask in one that has .git`;
      return Promise.reject(new CouldNotLook("noHistory", detail));
    }
    const identity = identityOfClone(dir);
    const known = this.#repositories.get(folder);
    if (known?.identity === identity) return known.opening;
    const opening = Repository.open(dir, this.root, this.settings.env);
    this.#repositories.set(folder, { identity, opening });
    // A failure is not remembered: its cause may be mended before the next call.
    opening.then(
      (repository) => this.onClose(() => repository.close()),
      () => this.#repositories.delete(folder),
    );
    return opening;
  }

  /** For work that needs no history, and so has no gap without it. */
  repositoryIfAny(path = "."): Promise<Repository | undefined> {
    return this.repository(path).catch((error: unknown) => {
      if (error instanceof CouldNotLook) return undefined;
      throw error;
    });
  }

  onClose(closer: () => void | Promise<void>): void {
    this.#closers.push(closer);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    for (const closer of this.#closers.splice(0).reverse()) await closer();
  }
}

/** Makes one value for each owner, such as a workspace, on first use, so that a layer can keep state that the owner need not know. */
export function oncePer<Owner extends object, Value>(create: (owner: Owner) => Value): (owner: Owner) => Value {
  const values = new WeakMap<Owner, Value>();
  return (owner) => {
    if (!values.has(owner)) values.set(owner, create(owner));
    return values.get(owner) as Value;
  };
}

/** Changes when the clone around `dir` is removed or made again, while an open git would still be in the old one. */
function identityOfClone(dir: string): string {
  const marker = statsOf(join(dir, ".git"));
  if (marker) return `${dir} ${statsOf(dir)?.ino} ${marker.ino}`;
  return dirname(dir) === dir ? "" : identityOfClone(dirname(dir));
}

function realFolder(dir: string): string {
  try {
    if (dir !== "" && statSync(dir).isDirectory()) return realpathSync.native(dir);
  } catch {
    // Absent, unreadable or not a path at all: the remedy is the same.
  }
  throw new WhereforeError("noWorkspace", `The workspace ${shown(dir)} is not a folder`, "name an existing folder");
}
