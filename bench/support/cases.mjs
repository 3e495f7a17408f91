// Labelled cases: JSON lines, each with `repo` ("owner/name") and `ref` (a commit). CLONES is a folder that holds a
// clone of each repository, at owner+name or owner+name/repo.
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { git, sharedClone } from "./git.mjs";

export function readCases(path) {
  const lines = readFileSync(path, "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line));
}

/** One list of cases for each commit that they ask about. */
export function byCheckout(cases) {
  return [...groupsOf(cases, ({ repo, ref }) => `${repo} ${ref}`).values()];
}

/** The folder, in `parent`, where a case's commit is checked out. One that is already there is used again. */
export function checkOut({ repo, ref }, clones, parent) {
  const name = repo.replace("/", "+");
  const dir = resolve(parent, `${name}@${ref.slice(0, 8)}`);
  if (existsSync(dir)) return dir;
  const clone = [join(clones, name, "repo"), join(clones, name)].find((path) => existsSync(path));
  if (!clone) throw new Error(`There is no clone of ${repo} at ${join(clones, name)}`);
  git(sharedClone(clone, dir, "--no-checkout"), ["checkout", "--quiet", "--force", "--detach", ref]);
  return dir;
}

export function groupsOf(rows, keyOf) {
  const groups = new Map(rows.map((row) => [keyOf(row), []]));
  for (const row of rows) groups.get(keyOf(row)).push(row);
  return groups;
}
