/** The commits that can be reached from others: `git rev-list` and `git merge-base`. */
import { type Commit, readCommit } from "./commit.js";
import type { Repository } from "./repository.js";

export type Ancestor = {
  id: string;
  /** When it was committed, in seconds. */
  time: number;
};
export type AncestorQuery = {
  tip: string;
  /** Leaves out these and their ancestors. With skewed clocks git may still list a few of them. */
  except?: readonly string[];
  /** Limits on the time of committing, in seconds. */
  since?: number;
  until?: number;
  limit?: number;
  firstParent?: boolean;
  rootsOnly?: boolean;
  /** In place of newest first. */
  parentsFirst?: boolean;
};

/** Newest first, a few thousand at a time. The tip is its own ancestor. */
export async function* streamAncestors(
  repository: Repository,
  { tip, except = [], since, until, limit, firstParent, rootsOnly, parentsFirst }: AncestorQuery,
  signal?: AbortSignal,
): AsyncGenerator<Ancestor[]> {
  const args = ["rev-list", "--timestamp", "--stdin"];
  if (limit !== undefined) args.push(`--max-count=${limit}`);
  if (since !== undefined) args.push(`--max-age=${since}`);
  if (until !== undefined) args.push(`--min-age=${until}`);
  if (firstParent) args.push("--first-parent");
  if (rootsOnly) args.push("--max-parents=0");
  if (parentsFirst) args.push("--date-order", "--reverse");
  const input = `${[tip, ...except.map((id) => `^${id}`)].join("\n")}\n`;
  for await (const lines of repository.git.records(args, "\n", { input, signal, isBulk: true })) {
    yield lines.map((line) => ({ id: line.slice(line.indexOf(" ") + 1), time: Number.parseInt(line, 10) }));
  }
}

export async function ancestorIds(
  repository: Repository,
  query: AncestorQuery,
  signal?: AbortSignal,
): Promise<string[]> {
  const ids: string[] = [];
  for await (const batch of streamAncestors(repository, query, signal)) for (const { id } of batch) ids.push(id);
  return ids;
}

/** Each ancestor's parents; with `since`, only of those that descend from that commit. */
export async function parentsOfAncestors(
  repository: Repository,
  { tip, since, limit }: { tip: string; since?: string; limit?: number },
  signal?: AbortSignal,
): Promise<Map<string, string[]>> {
  const args = ["rev-list", "--parents", tip, ...(since ? ["--ancestry-path", `^${since}`] : [])];
  if (limit !== undefined) args.push(`--max-count=${limit}`);
  return new Map(parseParents((await repository.git.text([...args, "--"], { signal, isBulk: true })).split("\n")));
}

/** Each ancestor with its parents, a few thousand at a time. A commit comes after all its children. */
export async function* streamParents(
  repository: Repository,
  tip: string,
  signal?: AbortSignal,
): AsyncGenerator<[commit: string, parents: string[]][]> {
  const args = ["rev-list", "--parents", "--date-order", tip, "--"];
  for await (const rows of repository.git.records(args, "\n", { signal, isBulk: true })) yield parseParents(rows);
}

/** Rows of `rev-list --parents`. Any other row is passed over. */
export function parseParents(rows: readonly string[]): [commit: string, parents: string[]][] {
  return rows
    .filter((row) => /^[0-9a-f]{40,64}(?: [0-9a-f]{40,64})*$/.test(row))
    .map((row) => {
      const [commit = "", ...parents] = row.split(" ");
      return [commit, parents];
    });
}

/** Of two full ids. Undefined if they have no commit in common. */
export async function mergeBase(
  repository: Repository,
  a: string,
  b: string,
  signal?: AbortSignal,
): Promise<string | undefined> {
  return (await repository.git.text(["merge-base", a, b], { signal, expectedCodes: [1] })).trim() || undefined;
}

export async function isAncestor(
  repository: Repository,
  id: string,
  tip: string,
  signal?: AbortSignal,
): Promise<boolean> {
  return (await mergeBase(repository, id, tip, signal)) === id;
}

/** For an id from a text, which may be abbreviated or wrong: its commit, if the tip reaches that. */
export async function ancestorNamed(
  repository: Repository,
  id: string,
  tip: string,
  signal?: AbortSignal,
): Promise<Commit | undefined> {
  const object = await repository.objects.read(id);
  const isReached = object?.type === "commit" && (await isAncestor(repository, object.id, tip, signal));
  return isReached ? readCommit(repository, object.id) : undefined;
}
