/** `git log -S`. */
import type { Repository } from "../repository.js";
import { DIFF_FLAGS, LOG_FLAGS } from "../run.js";
import { logInput } from "./input.js";

/** The commits that changed how often a text occurs in these files or folders, oldest first. A rename changes nothing. */
export async function pickaxe(
  repository: Repository,
  { text, tip, paths }: { text: string; tip: string; paths: readonly string[] },
  signal?: AbortSignal,
): Promise<string[]> {
  if (paths.length === 0) return [];
  const { inputArgs, input } = logInput(repository, [tip], paths);
  const args = ["log", `-S${text}`, "--reverse", "--format=%H", "-M", "-l1000", ...LOG_FLAGS, ...DIFF_FLAGS];
  const output = await repository.git.text([...args, ...inputArgs], { input, signal });
  return output.split("\n").filter(Boolean);
}
