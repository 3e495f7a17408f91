/** The fixes that a change's result undoes, against one commit: its base, or the other side of a merge. */
import type { BlobChange } from "../../git/diff/changes.js";
import type { Commit } from "../../git/commit.js";
import type { VersionReader } from "../../lineage/reader.js";
import { candidatesFor } from "./candidates.js";
import { editsBetween, isChecked, type VersionPair, versionsOf, withoutMoves } from "./edits.js";
import { type Loss, lossesOf } from "./losses.js";
import { type Comparison, type UndoneFix, undoneFix } from "./undone-fix.js";
import { readable } from "./unreadable.js";

type Side = {
  base: Commit;
  files: readonly BlobChange[];
  /** Commits whose history need not be read. */
  except: readonly string[];
};

export type CheckContext = Pick<Comparison, "workspace" | "reader" | "threads"> & {
  /** For a hook, which must be quick: history is read for these files alone, and for added lines only the recent past. */
  edited?: readonly string[];
};

/** How far back, along first parents, a hook looks for a commit that removed the added lines. */
const RECENT_COMMITS = 200;

/** Adds to `found`, by commit, so that a time limit keeps what was found by then. A file that cannot be compared goes into `unread`. */
export async function findUndone(
  { edited, ...context }: CheckContext,
  side: Side,
  found: Map<string, UndoneFix>,
  unread: Set<string>,
): Promise<void> {
  const { reader } = context;
  const { base, files } = side;
  const { losses: all, totals } = lossesOf(await editsBetween(reader, await readPairs(reader, files, unread)));
  const isEdited = ({ edit }: Loss) => [edit.oldFile, edit.newFile].some((file) => file && edited?.includes(file.path));
  const losses = edited ? all.filter(isEdited) : all;
  const isRecentOnly = edited && losses.length > 0 && losses.every(({ lost }) => lost.length === 0);
  const horizon = isRecentOnly ? await reader.repository.objects.read(`${base.id}~${RECENT_COMMITS}`) : undefined;
  const search = { tip: base.id, except: [...side.except, ...(horizon ? [horizon.id] : [])], isThorough: !edited };
  const comparison = { ...context, base, files, totals, isQuick: !!edited };
  const reversed = new Set<Loss>();
  for await (const candidate of candidatesFor(reader, losses, search)) {
    // Whatever made the same edit earlier had been undone since.
    const open = candidate.losses.filter((loss) => !reversed.has(loss));
    if (open.length === 0 || found.has(candidate.commit)) continue;
    const fix = await undoneFix(comparison, { ...candidate, losses: open });
    if (fix) found.set(candidate.commit, fix);
    if (fix?.undoing.how === "reversed" || fix?.undoing.how === "partlyReversed") reversed.add(fix.undoing.loss);
  }
}

async function readPairs(
  reader: VersionReader,
  files: readonly BlobChange[],
  unread: Set<string>,
): Promise<VersionPair[]> {
  const { call } = reader;
  const wanted = withoutMoves(files.filter(({ path }) => isChecked(path)));
  const read = await call.racing(() => Promise.all(wanted.map((file) => call.attempt(() => versionsOf(reader, file)))));
  const present = read.filter((pair) => pair !== undefined);
  const pairs = new Set(await readable(reader, present));
  for (const [at, { path }] of wanted.entries()) if (!pairs.has(read[at]!)) unread.add(path);
  return [...pairs];
}
