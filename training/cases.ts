/** The labelled cases, which are pointers, and the checkouts that hold the text they point at. */
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";

/** Offsets in a post, in a commit's message, or in a file: at `commit`, or else at the repository's pinned commit. */
export type Pointer = { url?: string; commit?: string; path?: string; at: [number, number] };

/** A message or a comment, with those of its sentences that state a reason. */
type TextCase = { repo: string; reasons: [number, number][] } & (
  | { commit: string }
  | { path: string; within: [number, number] }
);
/** With no `reasons`, none is recorded. */
export type LineCase = { repo: string; file: string; line: number; isRandom?: true; reasons: Pointer[] };
export type QuestionCase = {
  repo: string;
  question: string;
  terms?: string[];
  isFalsePremise?: true;
  reasons: Pointer[];
};

const read = (name: string) => readFileSync(new URL(`cases/${name}`, import.meta.url), "utf8");
const rowsOf = <Row>(name: string) =>
  read(name)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line) as Row);

/** Each repository's pinned commit. */
export const REPOSITORIES = JSON.parse(read("repositories.json")) as Record<string, string>;
/** For a repository whose threads are in a public archive, that archive and its pinned commit. */
export const ARCHIVES = JSON.parse(read("archives.json")) as Record<string, { repo: string; commit: string }>;
export const TEXTS = rowsOf<TextCase>("sentences.jsonl");
export const LINES = rowsOf<LineCase>("lines.jsonl");
export const QUESTIONS = rowsOf<QuestionCase>("questions.jsonl");

/** Repositories are dealt into this many groups, and each group is judged by weights fitted to the others. */
export const FOLDS = 5;

export function foldOf(repo: string): number {
  return Object.keys(REPOSITORIES).indexOf(repo) % FOLDS;
}

export function cloneOf(clones: string, repo: string): string | undefined {
  const dir = resolve(clones, repo.replace("/", "+"));
  return [join(dir, "repo"), dir].find((each) => existsSync(join(each, "objects")) || existsSync(join(each, ".git")));
}

/** A checkout at the pinned commit, made under `scratch` if it is not there yet. The clone is only read. */
export function checkoutOf(clones: string, scratch: string, repo: string): string {
  const dir = join(scratch, repo.replace("/", "+"));
  if (existsSync(dir)) return dir;
  git(".", ["clone", "--quiet", "--shared", "--no-checkout", cloneOf(clones, repo) ?? repo, dir]);
  // This fails on the files whose blobs a clone lacks, and writes the others.
  spawnSync("git", ["-C", dir, "checkout", "--quiet", "--force", "--detach", REPOSITORIES[repo] ?? ""]);
  if (ARCHIVES[repo]) git(dir, ["remote", "set-url", "origin", `https://github.com/${repo}.git`]);
  git(dir, ["commit-graph", "write", "--reachable"]);
  return dir;
}

export function git(dir: string, args: string[], input?: string): string {
  return execFileSync("git", ["-C", dir, ...args], { encoding: "utf8", maxBuffer: 2 ** 29, stdio: "pipe", input });
}
