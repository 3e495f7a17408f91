/** What else a commit did besides writing the traced code. The less, the surer that its message is about this code. */
import type { FilePatch } from "../../git/diff/patches.js";
import type { TracedStep } from "../../lineage/types.js";
import { roleOfPath } from "../../syntax/roles.js";
import { cut } from "../../text/display.js";

type Footprint = {
  /** Distinct lines of code: one edit made in ten places is one edit. */
  otherLines: number;
  /** The changed lines next to the traced code. */
  near: string;
  elsewhere: string;
};

/** For a commit whose patch was not read. */
const TYPICAL_LINES_PER_FILE = 30;
const LINES_OF_UNREAD_PATCH = 10_000;
/** Lines this near were most likely written for the same reason, and count half. */
const NEAR_LINES = 12;
/** Against 1 for an added line. */
const COUNTS = { deleted: 0.3, sameEdit: 0.1 };
const LONGEST_COMPARED_CHARS = 30_000;

/** `written` holds the words that an edit brought to the code. A line that gets them too is the same edit. */
export function footprintOf(
  { after, size }: TracedStep,
  patches: readonly FilePatch[],
  written: readonly string[],
): Footprint {
  if (patches.length === 0) {
    return { otherLines: size.linesInFile + (size.files - 1) * TYPICAL_LINES_PER_FILE, near: "", elsewhere: "" };
  }
  const near = new Set<string>();
  const far = new Set<string>();
  const totals = { "+": 0, "-": 0, sameEdit: 0 };
  for (const { path, hunks, isTooLarge } of patches.filter((patch) => isSameWork(patch.path, after.path))) {
    if (isTooLarge) totals["+"] += LINES_OF_UNREAD_PATCH;
    for (const { sign, text, newLine } of hunks.flatMap(({ lines }) => lines)) {
      const distance = path === after.path ? Math.max(after.startLine - newLine, newLine - after.endLine) : Infinity;
      const code = text.trim();
      if (sign === " " || distance <= 0 || near.has(code) || far.has(code) || !/\w/.test(code)) continue;
      const isSameEdit = sign === "+" && written.length > 0 && written.every((word) => code.includes(word));
      totals[isSameEdit ? "sameEdit" : sign] += distance <= NEAR_LINES ? 0.5 : 1;
      if (!isSameEdit) (distance <= NEAR_LINES ? near : far).add(code);
    }
  }
  // Most removed lines are the old forms of added ones.
  const deleted = Math.max(0, totals["-"] - totals["+"] - totals.sameEdit);
  const joined = (lines: Set<string>) => cut([...lines].join("\n"), LONGEST_COMPARED_CHARS);
  return {
    otherLines: totals["+"] + COUNTS.deleted * deleted + COUNTS.sameEdit * totals.sameEdit,
    near: joined(near),
    elsewhere: joined(far),
  };
}

/** The tests, docs and lock files that come with a change are not other changes. */
function isSameWork(path: string, tracedPath: string): boolean {
  const role = roleOfPath(path);
  return role === roleOfPath(tracedPath) || role === "source" || role === "legacy";
}
