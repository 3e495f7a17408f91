import type { Git } from "./run.js";

/** Whether git ignores a path, relative to the folder that `git` runs in. A tracked file is never ignored. */
export async function isIgnored(git: Git, path: string): Promise<boolean> {
  // This command refuses literal pathspecs, and `./` stops a leading colon from being read as magic.
  // It exits 128 for a path beyond a link, which is not ignored either.
  const args = ["--no-literal-pathspecs", "check-ignore", "-z", "--stdin"];
  return (await git.text(args, { input: `./${path}\0`, expectedCodes: [1, 128] })) !== "";
}
