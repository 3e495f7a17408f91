/** The commits that can be reached from others: `git rev-list`. */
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
  limit?: number;
  firstParent?: boolean;
  rootsOnly?: boolean;
  /** In place of newest first. */
  parentsFirst?: boolean;
};

/** Newest first, a few thousand at a time. The tip is its own ancestor. */
export async function* streamAncestors(
  repository: Repository,
  { tip, except = [], limit, firstParent, rootsOnly, parentsFirst }: AncestorQuery,
  signal?: AbortSignal,
): AsyncGenerator<Ancestor[]> {
  const args = ["rev-list", "--timestamp", "--stdin"];
  if (limit !== undefined) args.push(`--max-count=${limit}`);
  if (firstParent) args.push("--first-parent");
  if (rootsOnly) args.push("--max-parents=0");
  if (parentsFirst) args.push("--date-order", "--reverse");
  const input = `${[tip, ...except.map((id) => `^${id}`)].join("\n")}\n`;
  let rest = "";
  for await (const chunk of repository.git.stream(args, { input, signal, isBulk: true })) {
    const lines = (rest + chunk.toString("latin1")).split("\n");
    rest = lines.pop() ?? "";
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

/** Both are full ids. */
export async function isAncestor(
  repository: Repository,
  id: string,
  tip: string,
  signal?: AbortSignal,
): Promise<boolean> {
  return (await repository.git.text(["merge-base", id, tip], { signal, expectedCodes: [1] })).trim() === id;
}
