/** `git log -S`. */
import type { Repository } from "../repository.js";
import { DIFF_FLAGS, LOG_FLAGS } from "../run.js";

/** The commits that changed how often a text occurs in these files or folders, oldest first. A rename changes nothing. */
export async function pickaxe(
  repository: Repository,
  { text, tip, paths }: { text: string; tip: string; paths: readonly string[] },
  signal?: AbortSignal,
): Promise<string[]> {
  const args = ["log", `-S${text}`, "--reverse", "--format=%H", "-M", "-l1000", "--stdin", ...LOG_FLAGS, ...DIFF_FLAGS];
  // Paths go through stdin, since a moved folder can have more than a command line holds.
  const gitPaths = paths.map((path) => repository.toGitPath(path)).filter((path) => !/[\r\n]/.test(path));
  if (gitPaths.length === 0) return [];
  const output = await repository.git.text(args, { input: `${[tip, "--", ...gitPaths].join("\n")}\n`, signal });
  return output.split("\n").filter(Boolean);
}
