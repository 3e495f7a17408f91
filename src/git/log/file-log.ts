/**
 * The commits that changed a path, as git's history simplification finds them. It reads `rev-list` only as far as it
 * is asked to, since most code is much younger than its file.
 */
import { parseParents } from "../ancestors.js";
import type { ChangeGraph } from "./change-graph.js";
import type { Repository } from "../repository.js";

/** What is known of files' histories. Its keys name commits, so it is never out of date. */
type FileLogMemory = {
  get(key: string): readonly string[] | undefined;
  set(key: string, commits: readonly string[]): unknown;
};

export class FileLog {
  readonly #repository: Repository;
  readonly #memory: FileLogMemory;
  readonly #signal: AbortSignal;
  readonly #graph: ChangeGraph | undefined;
  readonly #listings = new Map<string, Listing>();

  constructor(repository: Repository, memory: FileLogMemory, signal: AbortSignal, graph?: ChangeGraph) {
    this.#repository = repository;
    this.#graph = graph;
    this.#memory = memory;
    this.#signal = signal;
  }

  /** The commit that gave `path` the content it has in `commit`. */
  async lastChange(commit: string, path: string): Promise<string | undefined> {
    return (await this.#answer(`last ${commit} ${path}`, commit, path))[0];
  }

  /** For a commit that changed `path`: the last change in each parent that has the path. */
  async changesBefore(change: string, path: string): Promise<readonly string[]> {
    const key = `before ${change} ${path}`;
    for (const listing of this.#listings.values()) {
      if (listing.path === path && listing.pending.has(change)) await listing.readUntil(() => !!this.#memory.get(key));
    }
    return this.#answer(key, change, path);
  }

  /** The same, if it is known without waiting. */
  knownChangesBefore(change: string, path: string): readonly string[] | undefined {
    return this.#memory.get(`before ${change} ${path}`);
  }

  /** Ends the commands that are still listing. A question that is still open then gets no commit. */
  stop(): void {
    for (const listing of this.#listings.values()) listing.stop();
    this.#listings.clear();
  }

  async #answer(key: string, from: string, path: string): Promise<readonly string[]> {
    if (!this.#memory.get(key)) await this.#askGraph(from, path);
    if (!this.#memory.get(key)) await this.#listingOf(from, path).readUntil(() => !!this.#memory.get(key));
    return this.#memory.get(key) ?? [];
  }

  #listingOf(from: string, path: string): Listing {
    const name = `${from} ${path}`;
    let listing = this.#listings.get(name);
    if (!listing || listing.hasEnded) {
      listing = new Listing(this.#repository, from, path, this.#memory, this.#signal);
      this.#listings.set(name, listing);
    }
    return listing;
  }

  async #askGraph(from: string, path: string): Promise<void> {
    const rows = (await this.#graph?.logOf(from, path, this.#signal)) ?? [];
    for (const [commit, parents] of rows) this.#memory.set(`before ${commit} ${path}`, parents);
    if (rows[0]) this.#memory.set(`last ${from} ${path}`, [rows[0][0]]);
  }
}

class Listing {
  readonly path: string;
  /** The commits that were named as a parent, and whose own row is still to come. */
  readonly pending = new Set<string>();
  hasEnded = false;
  readonly #from: string;
  readonly #memory: FileLogMemory;
  readonly #stopping = new AbortController();
  readonly #chunks: AsyncGenerator<string[]>;
  #reading: Promise<void> | undefined;
  #isFirstRow = true;

  constructor(repository: Repository, from: string, path: string, memory: FileLogMemory, signal: AbortSignal) {
    this.path = path;
    this.#from = from;
    this.#memory = memory;
    // Without --remove-empty, git walks to the root before it prints the commit that added the file.
    const args = ["rev-list", "--parents", "--remove-empty", from, "--", repository.toGitPath(path)];
    this.#chunks = repository.git.records(args, "\n", { signal: AbortSignal.any([signal, this.#stopping.signal]) });
  }

  async readUntil(isKnown: () => boolean): Promise<void> {
    while (!this.hasEnded && !isKnown()) await (this.#reading ??= this.#readChunk());
  }

  stop(): void {
    this.hasEnded = true;
    this.#stopping.abort();
    this.#chunks.return(undefined).catch(() => {}); // nobody waits for this listing any more
  }

  async #readChunk(): Promise<void> {
    const chunk = await this.#chunks.next().catch((error: unknown) => {
      if (!this.#stopping.signal.aborted) throw error;
    });
    this.#reading = undefined;
    if (!chunk || chunk.done) {
      this.hasEnded = true;
      return;
    }
    for (const [commit, parents] of parseParents(chunk.value)) {
      if (this.#isFirstRow) this.#memory.set(`last ${this.#from} ${this.path}`, [commit]);
      this.#isFirstRow = false;
      this.#memory.set(`before ${commit} ${this.path}`, parents);
      this.pending.delete(commit);
      for (const parent of parents) this.pending.add(parent);
    }
  }
}
