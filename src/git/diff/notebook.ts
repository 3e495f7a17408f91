/** Leaves a notebook's outputs out of its hunks, as they are left out of its text. */
import { sourceLineNumbers } from "../../text/notebook.js";
import type { DiffLine, FileDiff, Hunk } from "./parse.js";
import type { GitObject } from "../objects.js";

/** The patch's text stays git's. Each run of lines of cell source becomes a hunk, without a header. */
export function withoutOutputs(file: FileDiff, blobs: readonly (GitObject | undefined)[]): FileDiff {
  const [before, after] = blobs.map((blob) => sourceLineNumbers(blob?.content.toString("utf8") ?? ""));
  // On one line, or in another layout, source and outputs cannot be told apart by line.
  if (!before?.size && !after?.size) return file;
  const isSource = ({ sign, oldLine, newLine }: DiffLine) =>
    sign === "-" ? before?.has(oldLine) : after?.has(newLine);
  const runs: DiffLine[][] = [];
  for (const line of file.hunks.flatMap((hunk) => hunk.lines).filter(isSource)) {
    const run = runs.at(-1);
    if (run?.at(-1)?.end === line.start - 1) run.push(line);
    else runs.push([line]);
  }
  return { ...file, hunks: runs.filter((run) => run.some(({ sign }) => sign !== " ")).map(hunkOf) };
}

function hunkOf(lines: DiffLine[]): Hunk {
  const { start, oldLine, newLine } = lines[0]!;
  const oldCount = lines.filter(({ sign }) => sign !== "+").length;
  const newCount = lines.filter(({ sign }) => sign !== "-").length;
  // An empty side is numbered by the line before it.
  const [oldStart, newStart] = [oldLine - Number(oldCount === 0), newLine - Number(newCount === 0)];
  return { oldStart, oldCount, newStart, newCount, heading: "", start, end: lines.at(-1)!.end, lines };
}
