/** What git ignores, and which files decide it. */
import { dirname, join, resolve } from "node:path";
import { matchedByRules } from "./ignored.js";
import type { Repository } from "../repository.js";
import type { Environment } from "../run.js";

/** Those of `paths` that the ignore rules match, whether or not they are tracked. */
export async function matchIgnoreRules(
  repository: Repository,
  paths: readonly string[],
  signal: AbortSignal,
): Promise<Set<string>> {
  const gitPaths = paths.map((path) => repository.toGitPath(path));
  const matched = await matchedByRules(repository.git, gitPaths, signal);
  return new Set(matched.map((gitPath) => repository.fromGitPath(gitPath)));
}

/**
 * The absolute paths, present or not, of what decides the files shown under the folder `dir`, other than the
 * `.gitignore` files inside it.
 */
export async function listingSources(
  repository: Repository,
  dir: string,
  env: Environment,
  signal: AbortSignal,
): Promise<string[]> {
  const { topLevel, gitDir, commonDir } = repository;
  const home = env.HOME ?? env.USERPROFILE ?? "";
  const userFolder = join(env.XDG_CONFIG_HOME || join(home, ".config"), "git");
  const sources = [
    join(gitDir, "index"),
    join(gitDir, "config.worktree"),
    join(commonDir, "info", "exclude"),
    join(userFolder, "ignore"),
    join(userFolder, "config"),
    env.GIT_CONFIG_GLOBAL || join(home, ".gitconfig"),
  ];
  for (let above = dir; above.length > topLevel.length; ) {
    above = dirname(above);
    sources.push(join(above, ".gitignore"));
  }
  const config = await repository.git.text(["config", "--list", "--show-origin", "-z"], { signal });
  for (const [, origin, named] of config.matchAll(/(?:^|\0)(?:file:([^\0]+)|core\.excludesfile\n([^\0]+))/g)) {
    sources.push(resolve(topLevel, origin ?? named?.replace(/^~(?=\/)/, () => home) ?? ""));
  }
  return [...new Set(sources)];
}
