/**
 * A Jupyter notebook as the source of its cells. Jupyter writes one JSON string a source line, so each line keeps
 * the number that grep and an editor give it, and every other line, outputs included, becomes blank.
 */
export function notebookSource(json: string): string {
  const cells = cellSources(json);
  if (!cells) return json;
  const aligned = sourceLiterals(json).map(lineOf);
  const joined = (lines: string[]) => lines.join("").replaceAll("\n", "");
  const isAligned = joined(aligned) === joined(cells) && !aligned.some((line) => line.includes("\n"));
  // A notebook saved in another layout has no such lines: its cells are numbered one after another.
  return `${(isAligned ? aligned.join("\n") : cells.join("\n\n")).trimEnd()}\n`;
}

/** The 1-based lines of the file that hold a line of a cell's source. */
export function sourceLineNumbers(json: string): Set<number> {
  return new Set(sourceLiterals(json).flatMap((literal, i) => (literal ? i + 1 : [])));
}

/** For each line of the file, the JSON string on it if that is a line of source. */
function sourceLiterals(json: string): (string | undefined)[] {
  const indent = /^([ \t]+)"cell_type":/m.exec(json)?.[1];
  let inSource = false;
  return json.split("\n").map((line) => {
    const literal = inSource ? /^\s*(".*"),?\s*$/s.exec(line)?.[1] : undefined;
    if (!literal) inSource = line.trimEnd() === `${indent}"source": [`;
    return literal;
  });
}

function lineOf(literal: string | undefined): string {
  try {
    return literal ? String(JSON.parse(literal)).replace(/\n$/, "") : "";
  } catch {
    return ""; // several strings on one line: another layout
  }
}

function cellSources(json: string): string[] | undefined {
  try {
    const { cells } = JSON.parse(json) as { cells: { source?: string | string[] }[] };
    return cells.map(({ source = "" }) => [source].flat().join(""));
  } catch {
    return undefined;
  }
}
