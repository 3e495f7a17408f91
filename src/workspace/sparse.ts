/** A sparse checkout leaves tracked files off the disk. They are not read, and a reply must not imply that they do not exist. */
import type { Call } from "../evidence/call.js";
import { WhereforeError } from "../evidence/errors.js";
import { counted, shown } from "../text/display.js";
import { listFiles } from "./scan/scan.js";
import type { Workspace } from "./workspace.js";

const MOST_NAMED = 3;

export function addSparseGap(call: Call, absent: readonly string[]): void {
  if (absent.length === 0) return;
  const places = placesOf(absent);
  const named = places.slice(0, MOST_NAMED).join(", ") + (places.length > MOST_NAMED ? " and more" : "");
  const detail = `the sparse checkout leaves out ${counted(absent.length, "file")} (${named}); use git sparse-checkout add`;
  call.addGap("skippedFile", detail);
}

/** For a path that is not on the disk. */
export async function refuseOutsideSparseCheckout(workspace: Workspace, path: string, call: Call): Promise<void> {
  const listing = await call.attempt(() => listFiles(workspace, call));
  if (!listing?.outsideSparseCheckout.some((each) => each === path || each.startsWith(`${path}/`))) return;
  throw new WhereforeError(
    "notFound",
    `${shown(path)} is outside the sparse checkout`,
    "give the ref HEAD, or use git sparse-checkout add",
  );
}

/** The names at the first level where the paths differ, as in `packages/api/` and `packages/web/`. */
function placesOf(paths: readonly string[], common = ""): string[] {
  const places = new Set(paths.map((path) => path.slice(0, path.indexOf("/", common.length) + 1 || undefined)));
  const [first = ""] = places;
  return places.size === 1 && first.endsWith("/") ? placesOf(paths, first) : [...places];
}
