/** Resolves a host alias by reading the user's SSH config. `ssh -G` would do it too, but can run `Match exec` commands. */
import { readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import picomatch from "picomatch";
import type { Environment } from "../../git/run.js";

const DEEPEST_INCLUDE = 4;

/** The alias itself when the config does not rename it. */
export function resolveSshAlias(alias: string, env: Environment): string {
  const home = env.HOME || env.USERPROFILE || homedir();
  let applies = true;
  for (const [keyword, ...values] of directives(join(home, ".ssh", "config"), home, 0)) {
    if (keyword === "host") applies = matchesHost(alias, values);
    if (keyword === "match") applies = false;
    if (keyword === "hostname" && applies && values[0]) return values[0].replaceAll("%h", alias).toLowerCase();
  }
  return alias;
}

function* directives(path: string, home: string, depth: number): Generator<string[]> {
  for (const line of orNothing(() => readFileSync(path, "utf8").split("\n"))) {
    const [word = "", ...values] = (line.match(/"[^"]*"|[^\s=]+/g) ?? []).map((each) => each.replaceAll('"', ""));
    const keyword = word.toLowerCase();
    if (keyword !== "include") yield [keyword, ...values];
    else if (depth < DEEPEST_INCLUDE) {
      for (const file of values.flatMap((pattern) => included(pattern, home))) yield* directives(file, home, depth + 1);
    }
  }
}

function included(pattern: string, home: string): string[] {
  const path = pattern.startsWith("~/") ? join(home, pattern.slice(2)) : resolve(home, ".ssh", pattern);
  const names = orNothing(() => readdirSync(dirname(path)).filter((name) => picomatch.isMatch(name, basename(path))));
  return names.sort().map((name) => join(dirname(path), name));
}

function matchesHost(alias: string, patterns: string[]): boolean {
  const matches = (pattern: string) => pattern !== "" && picomatch.isMatch(alias, pattern, { nocase: true });
  const isExcluded = patterns.some((pattern) => pattern.startsWith("!") && matches(pattern.slice(1)));
  return !isExcluded && patterns.some((pattern) => !pattern.startsWith("!") && matches(pattern));
}

function orNothing(read: () => string[]): string[] {
  try {
    return read();
  } catch {
    return [];
  }
}
