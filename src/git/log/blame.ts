/** `git blame` of a commit's file. Never of a working file, which git would pass through the repository's filters. */
import { unquoted } from "../diff/parse.js";
import type { Repository } from "../repository.js";

export type FileAt = { commit: string; path: string };
/** Where a line stood in the commit that wrote it. `previous` is that file in the commit's parent. */
export type BlamedLine = FileAt & { line: number; previous?: FileAt };

/** A setting may name a list of revisions that is not there, and git would stop. */
const FLAGS = ["--incremental", "--no-textconv", "--no-ignore-revs-file", "-w", "-M"];

/**
 * By line, past changes of spacing, renames, and moves within the file. `lines` are in order. `acrossFiles` also
 * follows moves from other files, which takes two to twenty times as long.
 */
export async function blameLines(
  repository: Repository,
  { commit, path }: FileAt,
  lines: readonly number[],
  { acrossFiles, signal }: { acrossFiles: boolean; signal: AbortSignal },
): Promise<Map<number, BlamedLine>> {
  const blamed = new Map<number, BlamedLine>();
  if (lines.length === 0) return blamed;
  const starts = lines.filter((line, i) => lines[i - 1] !== line - 1);
  const ends = lines.filter((line, i) => lines[i + 1] !== line + 1);
  const ranges = starts.map((start, i) => `-L${start},${ends[i]}`);
  const args = ["blame", ...FLAGS, ...(acrossFiles ? ["-C"] : []), ...ranges, commit, "--", repository.toGitPath(path)];
  const pathOf = (printed: string) => repository.fromGitPath(unquoted(printed));
  const entries = (await repository.git.text(args, { signal })).matchAll(
    /(\w+) (\d+) (\d+) (\d+)\n(?:[^\n]*\n)*?(?:previous (\w+) ([^\n]+)\n)?filename ([^\n]+)\n/gy,
  );
  for (const [, id = "", then, now, count, parent, formerName = "", name = ""] of entries) {
    const previous = parent ? { commit: parent, path: pathOf(formerName) } : undefined;
    for (let i = 0; i < Number(count); i++)
      blamed.set(Number(now) + i, { commit: id, path: pathOf(name), line: Number(then) + i, previous });
  }
  return blamed;
}
