/** Where a path on disk really leads, and whether that is inside a folder. */
import { realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";

/** Resolves links in the part of a path that exists. */
export function realPathSoFar(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPathSoFar(dirname(path)), basename(path));
  }
}

/** The path from `root`, with `/`: empty for the root itself, undefined if it is outside. */
export function pathInside(root: string, realPath: string): string | undefined {
  const path = relative(root, realPath).replaceAll(sep, "/");
  return path === ".." || path.startsWith("../") || isAbsolute(path) ? undefined : path;
}
