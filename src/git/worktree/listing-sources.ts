/** The files that decide what `git ls-files` shows, so that a listing can be kept until one of them changes. */
import { dirname, join, resolve } from "node:path";
import type { Repository } from "../repository.js";
import type { Environment } from "../run.js";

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
