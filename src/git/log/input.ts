/** How `git log` is given its revisions and paths. */
import type { Repository } from "../repository.js";

/**
 * `inputArgs` end the command. Paths go through stdin, since a moved folder can have more than a command line holds.
 * Git reads stdin by line, so a name with a line break is an argument.
 */
export function logInput(
  repository: Repository,
  revisions: readonly string[],
  paths: readonly string[],
): { inputArgs: string[]; input: string } {
  const gitPaths = paths.map((path) => repository.toGitPath(path));
  const hasLineBreak = (path: string) => /[\r\n]/.test(path);
  return {
    inputArgs: ["--stdin", "--", ...gitPaths.filter(hasLineBreak)],
    input: `${[...revisions, "--", ...gitPaths.filter((path) => !hasLineBreak(path))].join("\n")}\n`,
  };
}
