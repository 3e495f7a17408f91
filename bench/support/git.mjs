// The git commands that set a benchmark up. Those that are timed go through `run` in measure.mjs.
import { execFileSync } from "node:child_process";

export const IDENTITY = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"];

/** Gives what the command printed, and throws if it fails. */
export function git(cwd, args, { env, input } = {}) {
  const options = { cwd, env, input, encoding: "utf8", maxBuffer: 2 ** 30, stdio: "pipe" };
  return execFileSync("git", [...IDENTITY, ...args], options);
}

/** A clone that borrows its objects, so it is made at once and the source is never changed. */
export function sharedClone(source, dir, ...flags) {
  git(".", ["clone", "--quiet", "--shared", ...flags, source, dir]);
  return dir;
}

export function trackedFiles(dir) {
  return git(dir, ["ls-files", "-z"]).split("\0").slice(0, -1);
}
