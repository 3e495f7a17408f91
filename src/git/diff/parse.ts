/** Parses the unified diffs that git prints. It runs nothing, never throws, and takes time in step with its input. */
import { withLf } from "../../text/decode.js";

export type FileDiff = {
  /** After the change; for a deleted file, before it. */
  path: string;
  oldPath: string;
  status: "added" | "deleted" | "renamed" | "modified";
  isBinary: boolean;
  /** Lines did change, but too many to read: `hunks` is empty, and says nothing about them. */
  isTooLarge?: true;
  /**
   * From the `---` line on, with LF line ends. The `index` line above it is left out, because git abbreviates its ids
   * to a length that depends on the clone. With no hunks, the header up to that line.
   */
  text: string;
  hunks: Hunk[];
};

export type Hunk = {
  oldStart: number;
  oldCount: number;
  newStart: number;
  newCount: number;
  /** What git shows after the second `@@`: its guess at the enclosing definition. */
  heading: string;
  /** Offsets in the file's `text`, from the `@@` to the end of the last line. */
  start: number;
  end: number;
  lines: DiffLine[];
};

export type DiffLine = {
  /** In a merge, `+` is a line that no parent had, and `-` one that all had. */
  sign: "+" | "-" | " ";
  /** Without the sign. */
  text: string;
  /** Offsets in the file's `text`, with the sign and without the newline. */
  start: number;
  end: number;
  /** On the side that lacks the line, the number of the line that follows it. */
  oldLine: number;
  newLine: number;
};

const FILE_START = "diff --git ";
const MERGED_FILE_START = "diff --cc ";
/** A merge's has one more `@` and one more range for each further parent. */
const HUNK_HEADER = /^@@+ -(\d{1,10})(?:,(\d{1,10}))?(?: -[\d,]+)* \+(\d{1,10})(?:,(\d{1,10}))? @@+ ?/;
const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" };

/** One file's part, from its `diff --git` line, with line ends untouched and `a/` and `b/` prefixes. Paths are git's. */
export function parseFileDiff(raw: string): FileDiff {
  const rows = raw.split("\n");
  while (rows.at(-1) === "") rows.pop();
  const firstHunk = rows.findIndex((row) => HUNK_HEADER.test(row));
  const header = firstHunk < 0 ? rows : rows.slice(0, firstHunk);
  if (firstHunk >= 0) dropByteOrderMarks(rows, firstHunk);
  const indexLine = header.findIndex((row) => row.startsWith("index "));
  const kept =
    firstHunk < 0 ? header.slice(0, indexLine < 0 ? undefined : indexLine) : rows.slice(Math.max(0, firstHunk - 2));
  return { ...parseHeader(header), text: withLf(`${kept.join("\n")}\n`), hunks: parseHunks(kept) };
}

/** From line 1 of each side, as decoding the file does. */
function dropByteOrderMarks(rows: string[], firstHunk: number): void {
  const [, oldStart, , newStart] = HUNK_HEADER.exec(rows[firstHunk] ?? "") ?? [];
  for (const [start, sign] of [
    [oldStart, "-"],
    [newStart, "+"],
  ]) {
    const at = start === "1" ? rows.findIndex((row, i) => i > firstHunk && (row[0] === sign || row[0] === " ")) : -1;
    if (rows[at]?.[1] === "\ufeff") rows[at] = rows[at].replace("\ufeff", "");
  }
}

function parseHeader(header: readonly string[]): Omit<FileDiff, "text" | "hunks"> {
  const value = (label: string) => header.find((row) => row.startsWith(label))?.slice(label.length);
  const isBinary = value("Binary files ") !== undefined;
  const [from, to] = [value("rename from "), value("rename to ")];
  if (from && to) return { path: unquoted(to), oldPath: unquoted(from), status: "renamed", isBinary };
  // Names may hold spaces, but without a rename both are the same: the second is the line's second half.
  const names = value(FILE_START) ?? "";
  const merged = value(MERGED_FILE_START);
  const path = merged ? unquoted(merged) : unquoted(names.slice((names.length + 1) >> 1)).slice("b/".length);
  const status = value("new file mode ") ? "added" : value("deleted file mode ") ? "deleted" : "modified";
  return { path, oldPath: path, status, isBinary };
}

function parseHunks(rows: readonly string[]): Hunk[] {
  const hunks: Hunk[] = [];
  let next = 0;
  let oldLine = 0;
  let newLine = 0;
  let parents = 1;
  for (const row of rows) {
    const text = row.includes("\r") ? withLf(`${row}\n`).slice(0, -1) : row;
    const start = next;
    const end = start + text.length;
    next = end + 1;
    const sign = text[0];
    const hunk = hunks.at(-1);
    const header = sign === "@" && HUNK_HEADER.exec(text);
    if (header) {
      const [oldStart = 0, oldCount = 1, newStart = 0, newCount = 1] = header.slice(1).map((n) => Number(n ?? 1));
      const heading = text.slice(header[0].length);
      parents = text.indexOf(" ") - 1;
      hunks.push({ oldStart, oldCount, newStart, newCount, heading, start, end, lines: [] });
      // An empty side is numbered by the line before it.
      oldLine = oldCount === 0 ? oldStart + 1 : oldStart;
      newLine = newCount === 0 ? newStart + 1 : newStart;
    } else if (hunk && (sign === "+" || sign === "-" || sign === " ")) {
      const isOwn = parents === 1 || text.startsWith(sign.repeat(parents));
      hunk.lines.push({ sign: isOwn ? sign : " ", text: text.slice(parents), start, end, oldLine, newLine });
      hunk.end = end;
      if (sign !== "+") oldLine++;
      if (isOwn ? sign !== "-" : !text.slice(0, parents).includes("-")) newLine++;
    }
  }
  return hunks;
}

/** With `core.quotePath=false`, git quotes only names that hold a quote, a backslash or a control character. */
export function unquoted(name: string): string {
  if (!name.startsWith('"')) return name;
  return name
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
}
