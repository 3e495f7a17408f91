/** Two versions of a file as the rows of a diff, for a commit and for the uncommitted changes alike. */
import type { BlobChange } from "../git/diff/changes.js";
import { align, differencesOf } from "../lineage/code/align.js";
import type { Version } from "../lineage/code/version.js";
import { Lines } from "../text/lines.js";
import type { Redactor } from "../text/redact.js";
import type { ChangedPath, DiffRow, DiffView } from "./protocol.js";

const CONTEXT_LINES = 3;
/** A browser slows down beyond this. */
const MOST_ROWS = 10_000;

/** Rows are cut from the redacted files, since a hunk from the middle of a private key does not look like one. */
export function diffOf(before: Version | undefined, after: Version | undefined, redact: Redactor): DiffView {
  const [old, now] = [linesOf(before), linesOf(after)];
  const changes = differencesOf(align(now, old), old.length);
  if (changes.length === 0) return { hunks: [], note: "No line of text changed." };
  const [oldShown, shown] = [new Lines(redact(before?.text ?? "")), new Lines(redact(after?.text ?? ""))];
  const hunks: DiffRow[][] = [];
  let [oldLine, newLine] = [1, 1];
  const add = (sign: DiffRow["sign"], count: number) => {
    for (let i = 0; i < count; i++) {
      hunks
        .at(-1)
        ?.push({ sign, text: sign === "-" ? oldShown.slice(oldLine) : shown.slice(newLine), oldLine, newLine });
      if (sign !== "+") oldLine++;
      if (sign !== "-") newLine++;
    }
  };
  for (const [i, [from, to, oldFrom, oldTo]] of changes.entries()) {
    const skipped = Math.max(0, from + 1 - newLine - CONTEXT_LINES);
    if (i === 0 || skipped > 0) hunks.push([]);
    [oldLine, newLine] = [oldLine + skipped, newLine + skipped];
    add(" ", from + 1 - newLine);
    add("-", oldTo - oldFrom);
    add("+", to - from);
    add(" ", Math.min(CONTEXT_LINES, (changes[i + 1]?.[0] ?? now.length) - to));
  }
  return hunks.flat().length > MOST_ROWS ? { hunks: [], note: "The change is too large to show." } : { hunks };
}

function linesOf(version: Version | undefined): string[] {
  return version?.text ? version.text.replace(/\n$/, "").split("\n") : [];
}

export function statusOf({ before, after }: BlobChange): ChangedPath["status"] {
  return before ? (after ? "modified" : "deleted") : "added";
}
