/** How much two whole files have in common. Comments are left out: a licence header would make any two short files alike. */
import type { Version } from "../code/version.js";

const PROBES = 24;
const LEAST_PROBE_LENGTH = 12;
const LEAST_PROBES_HELD = 0.15;

/** From 0 to 1, whatever their layout within a line. */
export function shareOfLines(a: Version, b: Version): number {
  const [ours, theirs] = [a, b].map((file) => new Set(codeLines(file.text.replace(/[ \t;,'"{}]+/g, "")))) as [
    Set<string>,
    Set<string>,
  ];
  return (2 * [...theirs].filter((line) => ours.has(line)).length) / (ours.size + theirs.size || 1);
}

/** A few lines from all over a file: looking for them rules out most other files at a fraction of the cost. */
export function probesOf({ text }: Version): string[] {
  const lines = codeLines(text).filter((line) => line.length >= LEAST_PROBE_LENGTH && !/['"]/.test(line));
  // The end of a line is what formatters change most.
  const spacing = Math.ceil(lines.length / PROBES);
  return lines.filter((_, at) => at % spacing === 0).map((line) => line.slice(0, -2));
}

export function holdsSome(file: Version, probes: readonly string[]): boolean {
  let lacking = Math.floor(LEAST_PROBES_HELD * probes.length);
  return lacking === 0 || probes.some((probe) => (lacking -= file.occurrences(probe, 1)) === 0);
}

function codeLines(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line.length > 3 && !"*/#".includes(line[0]!));
}
