/** Which files git stores through a filter: `git check-attr`. */
import type { Repository } from "../repository.js";

/** The name of the filter, for each of these files that has one. */
export async function filteredAmong(
  repository: Repository,
  paths: readonly string[],
  signal: AbortSignal,
): Promise<Map<string, string>> {
  if (paths.length === 0) return new Map();
  const input = paths.map((path) => `${repository.toGitPath(path)}\0`).join("");
  const output = await repository.git.text(["check-attr", "-z", "--stdin", "filter"], { input, signal });
  const named = [...output.matchAll(/([^\0]+)\0filter\0([^\0]*)\0/g)].filter(
    ([, , name]) => !/^(?:unspecified|unset|set)$/.test(name!),
  );
  return new Map(named.map(([, path = "", name = ""]) => [repository.fromGitPath(path), name]));
}
