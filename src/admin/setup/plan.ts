/** What `setup` would change. Nothing is written while it is made, so a dry run and a real one cannot differ. */
import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { WhereforeError } from "../../evidence/errors.js";
import { pathInside, realPathSoFar } from "../../workspace/real-paths.js";
import { CreatedList } from "./created.js";
import type { Host, SetupFolders, HostPaths } from "./hosts.js";

export type SetupRequest = SetupFolders & {
  executable: string;
  cacheRoot: string;
  /** The flags that may stand before a command, each with whether it takes a value. */
  commonFlags: ReadonlyMap<string, boolean>;
  user: boolean;
  remove: boolean;
  hook: boolean;
};

/** No `bytes` means that the file goes. `summary` holds only what setup itself writes: the rest may be someone's keys. */
export type FileWrite = { path: string; bytes?: Buffer; summary: string[] };

export class SetupPlan {
  readonly request: SetupRequest;
  readonly created: CreatedList;
  readonly notes = new Set<string>();
  readonly #changes = new Map<string, FileWrite>();

  constructor(request: SetupRequest) {
    this.request = request;
    this.created = new CreatedList(request.cacheRoot, request.user ? request.home : request.project);
  }

  get changes(): FileWrite[] {
    return [...this.#changes.values()];
  }

  targetOf(host: Host): HostPaths {
    return this.request.user ? host.user(this.request) : host.project(this.request);
  }

  /** A file as the changes so far leave it. */
  read(path: string): Buffer | undefined {
    if (this.#changes.has(path)) return this.#changes.get(path)?.bytes;
    if (!existsSync(path)) return undefined;
    try {
      if (statSync(path).isFile()) return readFileSync(path);
    } catch {
      // Reported below.
    }
    throw new WhereforeError("refused", `${path} cannot be read`, "check that it is a file, and its permissions");
  }

  write(path: string, bytes: Buffer | undefined, summary?: string): void {
    if (!this.request.user && pathInside(this.request.project, realPathSoFar(path)) === undefined)
      throw new WhereforeError(
        "refused",
        `${path} is a link that leaves the project`,
        "replace the link, or use --user",
      );
    for (let each = path; !existsSync(each) && each !== dirname(each); each = dirname(each)) this.created.add(each);
    const earlier = this.#changes.get(path)?.summary ?? [];
    this.#changes.set(path, { path, bytes, summary: summary ? [...earlier, summary] : earlier });
  }
}
