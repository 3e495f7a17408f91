/**
 * Which paths each commit changed against each of its parents. In a short history that takes git as long to print as
 * ten files' logs do, and it then gives the log of any file with no process at all.
 */
import { CouldNotLook } from "../../evidence/call.js";
import { parentsOfAncestors } from "../ancestors.js";
import type { Repository } from "../repository.js";
import { DIFF_FLAGS } from "../run.js";

/** A commit that changed a file, and the last change in each of its parents that has the file. */
type FileLogRow = [commit: string, parents: string[]];

/** A root commit has one, with no parent. `statuses` holds git's letter for each changed path. */
type Edge = { parent: string | undefined; statuses: Map<string, string> };
type Graph = Map<string, Edge[]>;

/** So a single trace never pays for the graph, and many traces pay at most twice what they must. */
const LOGS_BEFORE_READING = 10;
const MOST_COMMITS = 10_000;
/** A merge differs from its branch by all that the main line did meanwhile, which can add up to millions. */
const MOST_CHANGES = 200_000;

/** Not for a shallow clone, whose commits gain parents when it is deepened. */
export class ChangeGraph {
  readonly #repository: Repository;
  #graph: Graph | undefined;
  #misses = 0;

  constructor(repository: Repository) {
    this.#repository = repository;
  }

  /** The rows of `rev-list --parents --remove-empty`, the last change first. Undefined if git must be asked. */
  async logOf(from: string, path: string, signal: AbortSignal): Promise<FileLogRow[] | undefined> {
    if (!this.#graph?.has(from) && ++this.#misses === LOGS_BEFORE_READING) await this.#read(signal);
    return this.#graph?.has(from) ? fileLog(this.#graph, from, this.#repository.toGitPath(path)) : undefined;
  }

  /** `#misses` starts again only if another try could do better: a graph that is too large stays so. */
  async #read(signal: AbortSignal): Promise<void> {
    try {
      const head = await this.#repository.head();
      if (head && !this.#graph?.has(head)) this.#graph = await readGraph(this.#repository, head, signal);
      if (this.#graph) this.#misses = 0;
    } catch (error) {
      // A partial clone may still have all that one file's log needs.
      if (error instanceof CouldNotLook) return;
      this.#misses = 0;
      throw error;
    }
  }
}

function fileLog(graph: Graph, from: string, path: string): FileLogRow[] {
  const edgesOf = (commit: string) => graph.get(commit) ?? [];
  /** Git follows the first parent that has the same file, and no other. */
  const lastChange = (start: string | undefined): string[] => {
    for (let commit = start; commit; ) {
      const same = edgesOf(commit).find(({ statuses }) => !statuses.has(path));
      if (!same) return [commit];
      commit = same.parent;
    }
    return [];
  };
  const rows: FileLogRow[] = [];
  const changes = new Set(lastChange(from));
  for (const commit of changes) {
    const holders = edgesOf(commit).filter(({ statuses }) => statuses.get(path) !== "A");
    const parents = [...new Set(holders.flatMap(({ parent }) => lastChange(parent)))];
    rows.push([commit, parents]);
    for (const parent of parents) changes.add(parent);
  }
  return rows;
}

/** Undefined if it is too large. */
async function readGraph(repository: Repository, tip: string, signal: AbortSignal): Promise<Graph | undefined> {
  const parentsOf = await parentsOfAncestors(repository, { tip, limit: MOST_COMMITS + 1 }, signal);
  if (parentsOf.size > MOST_COMMITS) return undefined;
  const graph: Graph = new Map();
  let input = "";
  for (const [commit, parents] of parentsOf) {
    const edges = (parents.length > 0 ? parents : [undefined]).map((parent) => ({ parent, statuses: new Map() }));
    graph.set(commit, edges);
    for (const { parent } of edges) input += parent ? `${commit} ${parent}\n` : `${commit}\n`;
  }

  const args = ["diff-tree", "--stdin", "--always", "--root", "-r", "-z", "--name-status", "--no-renames"];
  const edges = [...graph.values()].flat();
  let [at, changes, status] = [-1, 0, ""];
  for await (const fields of repository.git.records([...args, ...DIFF_FLAGS], "\0", { input, signal, isBulk: true })) {
    // For each line of input: the commit's id, then a letter and a path for each change.
    for (const field of fields) {
      if (status) {
        edges[at]?.statuses.set(field, status);
        status = "";
        if (++changes > MOST_CHANGES) return undefined;
      } else if (field.length === 1) status = field;
      else at++;
    }
  }
  return graph;
}
