/**
 * `git check-ignore`. It dies at a path beyond a link or in a submodule, and on a damaged index, and all later paths
 * would then pass for not ignored. So it is shown neither the index nor such a path.
 */
import { lstatSync } from "node:fs";
import { join, posix } from "node:path";
import { DamagedIndex, type Git } from "../run.js";

/** More could overflow a command line on Windows. */
const MOST_NAMED_PATHS = 20;

/** Those of `gitPaths` that git ignores. A tracked file, or a folder that holds one, is never ignored. */
export async function ignoredAmong(git: Git, gitPaths: readonly string[], signal?: AbortSignal): Promise<string[]> {
  const matched = await matchedByRules(git, gitPaths, signal);
  if (matched.length === 0) return [];
  const tracked = new Set<string>();
  for (const file of await trackedFiles(git, matched.length <= MOST_NAMED_PATHS ? matched : [], signal)) {
    for (let path = file; path !== "." && !tracked.has(path); path = posix.dirname(path)) tracked.add(path);
  }
  return matched.filter((path) => !tracked.has(path));
}

/** At or under `gitPaths`; all, if there are none. With a damaged index there is none, so the rules alone decide. */
export async function trackedFiles(git: Git, gitPaths: readonly string[], signal?: AbortSignal): Promise<string[]> {
  try {
    return (await git.text(["ls-files", "-z", "--cached", "--", ...gitPaths], { signal })).split("\0").slice(0, -1);
  } catch (error) {
    if (error instanceof DamagedIndex) return [];
    throw error;
  }
}

/** Those of `gitPaths` that the ignore rules match, whether or not they are tracked. */
export async function matchedByRules(git: Git, gitPaths: readonly string[], signal?: AbortSignal): Promise<string[]> {
  if (gitPaths.length === 0) return [];
  // This command refuses literal pathspecs, and `./` stops a leading colon from being read as magic.
  const asked = beforeLinks(git.dir, gitPaths).map((path) => `./${path}`);
  const args = ["--no-literal-pathspecs", "check-ignore", "-z", "--stdin", "--no-index"];
  const options = { input: `${asked.join("\0")}\0`, signal, expectedCodes: [1], readsIgnoreFiles: true };
  const matched = new Set((await git.text(args, options)).split("\0"));
  return gitPaths.filter((_, i) => matched.has(asked[i]!));
}

/** A file of an old commit whose folder has since become a link is judged as if it lay beside that link. */
function beforeLinks(topLevel: string, gitPaths: readonly string[]): string[] {
  const known = new Map<string, string>();
  const realPartOf = (folder: string): string => {
    if (folder === posix.dirname(folder)) return folder;
    let part = known.get(folder);
    if (part === undefined) {
      const above = realPartOf(posix.dirname(folder));
      known.set(folder, (part = above === posix.dirname(folder) && !isLink(join(topLevel, folder)) ? folder : above));
    }
    return part;
  };
  return gitPaths.map((path) => posix.join(realPartOf(posix.dirname(path)), posix.basename(path)));
}

function isLink(absolutePath: string): boolean {
  try {
    return lstatSync(absolutePath, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
  } catch {
    return false;
  }
}
