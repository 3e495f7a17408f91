/** `git check-ignore`. */
import type { Git } from "./run.js";

/** Those of `gitPaths` that git ignores. A tracked file is never ignored, unless `byRulesAlone`. */
export async function ignoredAmong(
  git: Git,
  gitPaths: readonly string[],
  { signal, byRulesAlone }: { signal?: AbortSignal; byRulesAlone?: boolean } = {},
): Promise<string[]> {
  if (gitPaths.length === 0) return [];
  // This command refuses literal pathspecs, and `./` stops a leading colon from being read as magic.
  const args = ["--no-literal-pathspecs", "check-ignore", "-z", "--stdin", ...(byRulesAlone ? ["--no-index"] : [])];
  const input = gitPaths.map((path) => `./${path}\0`).join("");
  // It exits 128 at a path beyond a link, which is not ignored either.
  const output = await git.text(args, { input, signal, expectedCodes: [1, 128] });
  return output.split("\0").flatMap((path) => path.slice("./".length) || []);
}
