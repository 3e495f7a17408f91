/** Finds commits by their message with `--grep`, which needs no index of ours. */
import { type Commit, readCommit } from "../commit.js";
import type { Repository } from "../repository.js";
import { LOG_FLAGS } from "../run.js";

export type LoggedCommit = { commit: string; date: string; subject: string };

/** Reverts and squashes quote a subject, and come before its commit. */
const MOST_QUOTING = 10;

/** As a person would search: the baseline on the Compare page. Newest first. The words are plain text, in any letter case. */
export async function commitsMentioning(
  repository: Repository,
  words: readonly string[],
  { needsAll, most, signal }: { needsAll: boolean; most: number; signal: AbortSignal },
): Promise<LoggedCommit[]> {
  const head = await repository.head();
  if (!head || words.length === 0) return [];
  const filter = ["-i", "-F", ...(needsAll ? ["--all-match"] : []), ...words.map((word) => `--grep=${word}`)];
  const folder = repository.gitPathInWorkspace;
  const args = ["log", ...LOG_FLAGS, ...filter, `-${most}`, "-z", "--format=%H %aI %s", head, "--"];
  const output = await repository.git.text(folder === "." ? args : [...args, folder], { signal });
  return output
    .split("\0")
    .filter(Boolean)
    .map((entry) => {
      const [commit = "", date = "", ...subject] = entry.split(" ");
      return { commit, date, subject: subject.join(" ") };
    });
}

/** The oldest `most` commits whose message has `#12`, `!12` or `PR 12`, newest first. */
export async function commitsNumbered(
  repository: Repository,
  tip: string,
  number: number,
  most: number,
  signal: AbortSignal,
): Promise<string[]> {
  const pattern = `--grep=((^|[^A-Za-z0-9])(#|GH-|gh-|PR )|!)${number}([^A-Za-z0-9]|$)`;
  const output = await repository.git.text(["rev-list", "-E", pattern, tip, "--"], { signal, isBulk: true });
  return output.split("\n").filter(Boolean).slice(-most);
}

/** The newest commit below `tip`, merges apart, whose subject is exactly this. */
export async function commitTitled(
  repository: Repository,
  tip: string,
  subject: string,
  signal: AbortSignal,
): Promise<Commit | undefined> {
  const args = ["rev-list", "--no-merges", `-${MOST_QUOTING}`, "-F", `--grep=${subject}`, tip, "--"];
  const ids = (await repository.git.text(args, { signal, isBulk: true })).split("\n").filter(Boolean);
  const commits = await Promise.all(ids.map((id) => readCommit(repository, id)));
  return commits.find((commit) => commit.subject === subject);
}
