// The changes that the check is measured on. They are chosen from messages and sizes, with none of the product's code.
import { spawnSync } from "node:child_process";
import { join } from "node:path";

const CODE = /\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|[ch]|cc|cpp|cs|php|swift)$/;
const NOT_PRODUCT = /(?:^|[/._-])_*(?:tests?|specs?|docs?|examples?|bench\w*|scripts?|dummyserver)_*[/._-]|Test\./;
const FIX = /\b(?:fix(?:e[sd])?|bug|regression|work ?around)\b/i;
const NOT_BEHAVIOUR =
  /\b(?:typos?|spelling|lint\w*|docs?|docstrings?|comments?|format\w*|style|revert\w*|warnings?)\b/i;
const REASON =
  /\b(?:because|otherwise|so that|to (?:avoid|prevent)|caus(?:es|ed|ing)|due to|(?:leads?|led) to|result(?:s|ed) in)\b/i;
const MOST_FIX_LINES = 80;

export function gitIn(dir) {
  const identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"];
  const env = { ...process.env, GIT_NO_LAZY_FETCH: "1", GIT_INDEX_FILE: join(dir, ".git", "bench-index") };
  return (args, input) => {
    const options = { cwd: dir, env, input, encoding: "utf8", maxBuffer: 2 ** 28 };
    const { status, stdout } = spawnSync("git", [...identity, ...args], options);
    return status === 0 ? stdout : undefined;
  };
}

/** The newest fixes that state a reason and still reverse cleanly, each as a commit on top of HEAD. */
export function reversedFixes(git, count) {
  const reversals = [];
  git(["read-tree", "HEAD"]);
  for (const { id, message } of commitsOf(git)) {
    const subject = message.split("\n")[0];
    if (!FIX.test(message) || NOT_BEHAVIOUR.test(subject) || !REASON.test(message)) continue;
    const { paths, lines } = codeChangedBy(git, id);
    if (lines === 0 || lines > MOST_FIX_LINES) continue;
    const patch = git(["show", "--format=", "--no-renames", id, "--", ...paths]);
    if (git(["apply", "--cached", "--reverse", "-C1"], patch) === undefined) continue;
    const reversal = git(["commit-tree", git(["write-tree"]).trim(), "-p", "HEAD", "-m", "Simplify"]).trim();
    git(["read-tree", "HEAD"]);
    if (reversals.push({ id, subject, range: `${reversal}^!` }) === count) break;
  }
  return reversals;
}

/** The newest commits that change code, whatever they say; or those older than `after`. */
export function ordinaryCommits(git, count, { after = "HEAD", leastLines = 1, mostLines = Infinity } = {}) {
  const commits = [];
  for (const { id, message } of commitsOf(git, after).slice(after === "HEAD" ? 0 : 1, -1)) {
    const { lines } = codeChangedBy(git, id);
    if (lines < leastLines || lines > mostLines) continue;
    if (commits.push({ id, subject: message.split("\n")[0], range: `${id}^!`, lines }) === count) break;
  }
  return commits;
}

function commitsOf(git, tip = "HEAD") {
  const records = git(["log", "--no-merges", "-z", "--format=%H %B", tip]).split("\0").filter(Boolean);
  return records.map((record) => ({ id: record.split(" ", 1)[0], message: record.slice(record.indexOf(" ") + 1) }));
}

function codeChangedBy(git, id) {
  const rows = (git(["show", "--format=", "--numstat", "--no-renames", "-z", id]) ?? "").split("\0");
  const files = rows.map((row) => row.split("\t")).filter(([, , path]) => CODE.test(path) && !NOT_PRODUCT.test(path));
  const lines = files.reduce((sum, [added, removed]) => sum + (Number(added) + Number(removed) || 0), 0);
  return { paths: files.map(([, , path]) => path), lines };
}
