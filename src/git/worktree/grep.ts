/** Finds a word in the working tree, or a text in a commit. It needs no index of ours, and git applies no filter to a file that it greps. */
import { languageOf } from "../../syntax/languages.js";
import type { Repository } from "../repository.js";

/** Tracked and untracked text files of the workspace that hold `word` as a whole word. */
export async function filesWithWord(repository: Repository, word: string, signal: AbortSignal): Promise<string[]> {
  const found = await grep(repository, ["-IwF", "-e", word], signal);
  if (found.length > 0 || !/^\w+$/.test(word)) return found;
  // Git takes a file with a zero byte for binary. In UTF-16 one, which no argument can hold, stands between the letters.
  const [wide, withZero] = await Promise.all([
    grep(repository, ["-aE", "-e", word.split("").join("[^\x01-\x7f]")], signal),
    grep(repository, ["-awF", "-e", word], signal),
  ]);
  return [...new Set([...wide, ...withZero.filter((path) => languageOf(path))])];
}

async function grep(repository: Repository, pattern: readonly string[], signal: AbortSignal): Promise<string[]> {
  const flags = ["--no-color", "--no-textconv", "--no-recurse-submodules", "--untracked", "--full-name", "-zl"];
  const args = ["grep", ...flags, ...pattern, "--", repository.gitPathInWorkspace];
  const listed = await repository.git.text(args, { signal, expectedCodes: [1], readsIgnoreFiles: true });
  return listed
    .split("\0")
    .filter(Boolean)
    .map((path) => repository.fromGitPath(path));
}

/** The first line of each file that holds the text as it is, in a commit. Only files of the workspace. */
export async function linesWithText(
  repository: Repository,
  commit: string,
  text: string,
  signal: AbortSignal,
): Promise<{ path: string; line: number }[]> {
  const flags = ["-z", "-n", "-I", "-F", "--no-color", "--no-column", "--no-textconv", "--no-recurse-submodules"];
  const args = ["grep", ...flags, "-e", text, commit, "--", repository.gitPathInWorkspace];
  const output = await repository.git.text(args, { signal, expectedCodes: [1] });
  const rows = output.split("\n").map((row) => row.split("\0"));
  return rows
    .filter(([name, line], at) => line !== undefined && name !== rows[at - 1]?.[0])
    .map(([name = "", line]) => ({ path: repository.fromGitPath(name.slice(commit.length + 1)), line: Number(line) }));
}
