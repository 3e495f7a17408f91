/**
 * Git takes a file with a zero byte for binary, and prints no hunks: so also source in UTF-16, or with one stray zero.
 * It does the same where the working tree's attributes say `-diff`, which would make a commit read differently on each
 * branch. This makes the hunks from the two decoded versions.
 */
import { decodeText } from "../../text/decode.js";
import { type FileDiff, parseFileDiff } from "./parse.js";
import type { GitObject } from "../objects.js";

const LARGEST_BYTES = 4 * 2 ** 20;
/** The comparison is quadratic in this. A larger rewrite is too large, as an enormous patch is. */
const MOST_EDITS = 2000;
const HEADING_CHARACTERS = 80;

/** `blobs` are the file before and after. Undefined unless both are text. */
export async function textDiff(
  file: FileDiff,
  blobs: readonly (GitObject | undefined)[],
  context: number,
): Promise<FileDiff | undefined> {
  const [before, after] = blobs.map((blob) => (blob ? decodeText(blob.content)?.text : ""));
  if (before === undefined || after === undefined) return undefined;
  const tooLarge: FileDiff = { ...file, isBinary: false, isTooLarge: true };
  if (blobs.some((blob) => blob && blob.size > LARGEST_BYTES)) return tooLarge;

  const { structuredPatch } = await import("diff");
  const maxEditLength = before && after ? MOST_EDITS : Infinity;
  const hunks = structuredPatch("", "", before, after, "", "", { context, maxEditLength })?.hunks;
  if (!hunks) return tooLarge;
  if (hunks.length === 0) return undefined;
  const oldLines = before.split("\n");
  const rows = hunks.flatMap((hunk) => [
    `@@ -${rangeOf(hunk.oldStart, hunk.oldLines)} +${rangeOf(hunk.newStart, hunk.newLines)} @@${headingAbove(oldLines, hunk.oldStart)}`,
    ...hunk.lines,
  ]);
  const names = [
    blobs[0] ? `--- a/${file.oldPath}` : "--- /dev/null",
    blobs[1] ? `+++ b/${file.path}` : "+++ /dev/null",
  ];
  const { text, hunks: parsed } = parseFileDiff([...names, ...rows].join("\n"));
  return { ...file, isBinary: false, text, hunks: parsed };
}

/** As git writes it: one line has no count, and none is numbered by the line before. */
function rangeOf(start: number, count: number): string {
  return count === 1 ? `${start}` : `${count === 0 ? start - 1 : start},${count}`;
}

/** Git's own guess at the enclosing definition: the nearest line that starts with a name. */
function headingAbove(lines: readonly string[], line: number): string {
  const heading = lines.slice(0, line - 1).findLast((each) => /^[A-Za-z_$]/.test(each));
  return heading ? ` ${heading.slice(0, HEADING_CHARACTERS).trimEnd()}` : "";
}
