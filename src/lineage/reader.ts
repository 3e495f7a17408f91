/** What a trace reads from git. All that it keeps between calls is keyed by a commit or a blob, and so is never stale. */
import { LRUCache } from "lru-cache";
import { type Call, CouldNotLook } from "../evidence/call.js";
import { ChangeGraph } from "../git/log/change-graph.js";
import { type BlobChange, changedFiles } from "../git/diff/changes.js";
import { type Commit, readCommit } from "../git/commit.js";
import { FileLog } from "../git/log/file-log.js";
import { mailmapOf } from "../git/mailmap.js";
import type { GitObject } from "../git/objects.js";
import { isOutsideWorkspace, type Repository } from "../git/repository.js";
import { missingObject } from "../git/run.js";
import { entryAt } from "../git/tree.js";
import { decodeFile, encodingOf, isNotebook, SNIFF_BYTES } from "../text/decode.js";
import { oncePer } from "../workspace/workspace.js";
import { Version } from "./code/version.js";

/** A larger file is data: it is followed as a whole, with no text. */
const LARGEST_TRACED_BYTES = 8 * 2 ** 20;
const READ_AHEAD = 16;

const newLogMemory = () => new LRUCache<string, readonly string[]>({ max: 50_000 });
const memoryOf = oncePer((repository: Repository) => ({
  graph: new ChangeGraph(repository),
  log: newLogMemory(),
  commits: new LRUCache<string, Commit>({
    max: 4000,
    maxSize: 2 ** 23,
    sizeCalculation: (each) => each.message.text.length + 1,
  }),
  versions: new LRUCache<string, Version>({
    max: 8000,
    maxSize: 2 ** 25,
    sizeCalculation: (each) => each.size + 1,
  }),
  changes: new LRUCache<string, BlobChange[]>({
    max: 2000,
    maxSize: 100_000,
    sizeCalculation: (each) => each.length + 1,
  }),
}));

export class VersionReader {
  readonly repository: Repository;
  readonly call: Call;
  readonly log: FileLog;
  readonly cutOffs: ReadonlySet<string>;
  readonly #memory: ReturnType<typeof memoryOf>;
  readonly #mailmapStamp: string;
  readonly #supplied = new Map<string, Version>();
  readonly #arriving = new Map<string, Promise<Version | undefined>>();

  /** A `log` that is not stopped keeps its git commands until the call ends. */
  static async open(repository: Repository, call: Call): Promise<VersionReader> {
    return new VersionReader(repository, call, await repository.shallowCommits());
  }

  private constructor(repository: Repository, call: Call, cutOffs: ReadonlySet<string>) {
    this.repository = repository;
    this.call = call;
    this.cutOffs = cutOffs;
    this.#memory = memoryOf(repository);
    this.#mailmapStamp = mailmapOf(repository).stamp;
    // A shallow clone's history grows when it is deepened.
    this.log =
      cutOffs.size > 0
        ? new FileLog(repository, newLogMemory(), call.signal)
        : new FileLog(repository, this.#memory.log, call.signal, this.#memory.graph);
  }

  async commit(id: string): Promise<Commit> {
    const key = id + this.#mailmapStamp;
    const commit = this.#memory.commits.get(key) ?? (await readCommit(this.repository, id));
    this.#memory.commits.set(key, commit);
    return commit;
  }

  /** Undefined if the commit has no such file. A binary file has no text. Nor has one that is too large, which is a gap. */
  async fileAt(commit: string, path: string): Promise<Version | undefined> {
    const version = await this.#fileAt(commit, path);
    return version && this.#withGap(version);
  }

  /** Lets `blob` give a working file, for the length of this call. Returns its id. */
  supply(version: Version): string {
    this.#supplied.set(`${version.id}:${version.path}`, version);
    return version.id;
  }

  async blob(id: string, path: string): Promise<Version> {
    return this.#withGap(await this.#blob(id, path));
  }

  /** Asks for the versions that come next, a batch at a time, so that git unpacks them while this one is compared. */
  readAhead(change: string, path: string): void {
    const after = (id: string | undefined) => id && this.log.knownChangesBefore(id, path)?.[0];
    const key = `${after(change)}:${path}`;
    if (this.#memory.versions.has(key) || this.#arriving.has(key)) return;
    for (let next = after(change), count = 0; next && count < READ_AHEAD; next = after(next), count++) {
      this.#fileAt(next, path).catch(() => {}); // the walk meets the same failure if it gets that far
    }
  }

  async changes(parent: string | undefined, commit: Commit): Promise<BlobChange[]> {
    const key = `${parent} ${commit.id}`;
    let changes = this.#memory.changes.get(key);
    changes ??= await changedFiles(this.repository, parent && (await this.commit(parent)).tree, commit.tree);
    this.#memory.changes.set(key, changes);
    return changes;
  }

  /** Lets other requests in, and throws once the call is cancelled or out of time. */
  async pause(): Promise<void> {
    await this.call.breathe();
    this.call.signal.throwIfAborted();
  }

  #fileAt(commit: string, path: string): Promise<Version | undefined> {
    return this.#remembered(`${commit}:${path}`, async () => {
      const object = await this.repository.objects.read(`${commit}:${this.repository.toGitPath(path)}`);
      if (object) return object.type === "blob" ? versionOf(object, path) : undefined;
      const entry = await entryAt(this.repository, await this.commit(commit), path);
      return entry?.type === "file" ? this.#blob(entry.id, path) : undefined;
    });
  }

  async #blob(id: string, path: string): Promise<Version> {
    const version = await this.#remembered(`${id}:${path}`, async () => {
      const object = await this.repository.objects.read(id);
      return object && versionOf(object, path);
    });
    if (!version) throw missingObject();
    return version;
  }

  #withGap(version: Version): Version {
    if (version.isTooLarge) this.call.addGap("skippedFile", tooLargeToRead(version).gap.detail);
    return version;
  }

  async #remembered(key: string, read: () => Promise<Version | undefined>): Promise<Version | undefined> {
    const known = this.#supplied.get(key) ?? this.#memory.versions.get(key) ?? this.#arriving.get(key);
    if (known) return known;
    const arriving = read().finally(() => this.#arriving.delete(key));
    this.#arriving.set(key, arriving);
    const version = await arriving;
    if (version) this.#memory.versions.set(key, version);
    return version;
  }
}

export function tooLargeToRead({ path }: Version): CouldNotLook {
  const file = isOutsideWorkspace(path) ? "a file outside the workspace" : path;
  return new CouldNotLook("skippedFile", `a version of ${file} is over 8 MiB, so its lines were not read`);
}

function versionOf({ id, size, content }: GitObject, path: string): Version {
  if (size > LARGEST_TRACED_BYTES) {
    const isBinary = encodingOf(content.subarray(0, SNIFF_BYTES)) === undefined;
    return new Version(id, path, isBinary ? "" : undefined);
  }
  // Only bytes that are found exactly where their text would be may stay undecoded.
  const isPlain = !isNotebook(path) && !content.includes("\r") && encodingOf(content)?.name === "utf-8";
  return new Version(id, path, isPlain ? content : (decodeFile(path, content)?.text ?? ""));
}
