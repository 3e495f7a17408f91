// The changes that the check is measured on. They are chosen from subjects and sizes, with none of the product's code.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { IDENTITY } from "../support/git.mjs";

const CODE = /\.(?:[cm]?[jt]sx?|vue|svelte|py|go|rs|rb|java|kt|[ch]|cc|cpp|cs|php|swift)$/;
const NOT_PRODUCT =
  /(?:^|[/._-])_*(?:tests?|specs?|e2e|docs?|examples?|bench\w*|scripts?|dummyserver|vendor|dist)_*[/._-]|Tests?[./]/;
const FIX = /\b(?:(?:bug|hot)?fix(?:e[sd])?|bug|regression|work ?around)\b/i;
const NOT_BEHAVIOUR =
  /\b(?:typos?|spelling|\w*lint\w*|docs?|\w+docs?|documentation|docstrings?|comments?|format\w*|style|indent\w*|whitespace|revert\w*|warnings?|tests?)\b/i;
const REFACTORING =
  /\b(?:refactor\w*|clean ?up|simplif\w+|renam\w+|extract\w*|mov(?:e|es|ing)|inline|tidy|reorgani[sz]\w+)\b/i;
const MOST_FIX_LINES = 40;
const COMMITS_READ = 3000;

export function gitIn(dir) {
  const env = { ...process.env, GIT_NO_LAZY_FETCH: "1", GIT_INDEX_FILE: join(dir, ".git", "bench-index") };
  return (args, input) => {
    const options = { cwd: dir, env, input, encoding: "utf8", maxBuffer: 2 ** 28 };
    const { status, stdout } = spawnSync("git", [...IDENTITY, ...args], options);
    return status === 0 ? stdout : undefined;
  };
}

/** The newest small commits whose subject calls them a fix, and whose code still reverses cleanly: each undone in a commit on HEAD. */
export function reversedFixes(git, count) {
  const reversals = [];
  git(["read-tree", "HEAD"]);
  for (const { id, subject } of commitsOf(git)) {
    if (!FIX.test(subject) || NOT_BEHAVIOUR.test(subject)) continue;
    const { paths, lines } = codeChangedBy(git, id);
    if (lines === 0 || lines > MOST_FIX_LINES) continue;
    const patch = git(["show", "--format=", "--no-renames", id, "--", ...paths]);
    if (git(["apply", "--cached", "--reverse", "-C1"], patch) === undefined) continue;
    const reversal = git(["commit-tree", git(["write-tree"]).trim(), "-p", "HEAD", "-m", "Simplify"]).trim();
    git(["read-tree", "HEAD"]);
    if (reversals.push({ id, subject, paths, reversal, range: `${reversal}^!` }) === count) break;
  }
  return reversals;
}

/** The newest commits that change code, whatever they say. */
export function ordinaryCommits(git, count, isWanted = () => true) {
  const commits = [];
  for (const { id, subject } of commitsOf(git).slice(0, -1)) {
    if (!isWanted(subject) || codeChangedBy(git, id).lines === 0) continue;
    if (commits.push({ id, subject, range: `${id}^!` }) === count) break;
  }
  return commits;
}

/** Those whose subject calls them a refactoring, and no fix. */
export function refactorings(git, count) {
  return ordinaryCommits(
    git,
    count,
    (subject) => REFACTORING.test(subject) && !FIX.test(subject) && !/\brevert/i.test(subject),
  );
}

function commitsOf(git) {
  const rows = git(["log", "--no-merges", `-${COMMITS_READ}`, "--format=%H %s"])
    .split("\n")
    .filter(Boolean);
  return rows.map((row) => ({ id: row.split(" ", 1)[0], subject: row.slice(row.indexOf(" ") + 1) }));
}

function codeChangedBy(git, id) {
  const rows = (git(["show", "--format=", "--numstat", "--no-renames", "-z", id]) ?? "").split("\0");
  const files = rows.map((row) => row.split("\t")).filter(([, , path]) => CODE.test(path) && !NOT_PRODUCT.test(path));
  const lines = files.reduce((sum, [added, removed]) => sum + (Number(added) + Number(removed) || 0), 0);
  return { paths: files.map(([, , path]) => path), lines };
}
