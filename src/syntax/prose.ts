/** Sections and paragraphs of Markdown, reStructuredText and AsciiDoc. Nothing inside a block of code is a heading. */
import type { Lines } from "../text/lines.js";
import { indentOf, isBlankLine } from "./breaks.js";
import type { Language } from "./languages.js";
import type { Break, Comment, Definition, Outline } from "./types.js";

/** Headings with the same `rank` are on one level; a lower rank encloses a higher one. */
type Heading = { name: string; rank: number; startLine: number; nameLine: number; endLine: number };
type ProseFormat = {
  /** Opens a block that ends at a line which starts with the first group. */
  fence?: RegExp;
  headingAt: (at: (offset: number) => string, line: number, styles: string[]) => Heading | undefined;
};

const LONGEST_HEADING = 300;
const LIST_ITEM = /^\s*(?:[-*+]|\d+[.)]) /;

export const MARKDOWN: ProseFormat = {
  fence: /^\s*(?:[-*] +)?(`{3,}(?=[^`]*$)|~{3,})/,
  headingAt: (at, line) => markedHeading(/^ {0,3}(#{1,6})[ \t]+(\S.*)/, at(0), line) ?? setextHeading(at, line),
};

export const PROSE_FORMATS: Partial<Record<Language, ProseFormat>> = {
  markdown: MARKDOWN,
  asciidoc: {
    fence: /^(-{4,}$|\.{4,}$|\+{4,}$|`{3})/,
    headingAt: (at, line) => markedHeading(/^(={1,6})[ \t]+(\S.*)/, at(0), line),
  },
  rst: { headingAt: adornedHeading },
};

export function proseOutline(lines: Lines, format: ProseFormat, comments: Comment[]): Outline {
  const definitions: Definition[] = [];
  const breaks: Break[] = [];
  const open: { index: number; rank: number; section: Definition }[] = [];
  let lastFilled = frontMatterEnd(lines);
  if (lastFilled > 0) breaks.push({ line: 1, depth: 0 });

  for (const { line, endLine, heading, fence } of proseLines(lines, format, comments)) {
    const followsBlank = lastFilled < line - 1;
    if (heading) {
      while ((open.at(-1)?.rank ?? -1) >= heading.rank) open.pop();
      const { name, startLine, nameLine } = heading;
      const parent = open.at(-1)?.index;
      const section = {
        name,
        kind: "section",
        startLine,
        endLine,
        nameLine,
        signature: { startLine, endLine },
        ...(parent !== undefined && { parent }),
      };
      breaks.push({ line, depth: open.length });
      open.push({ index: definitions.push(section) - 1, rank: heading.rank, section });
    } else if (fence === "inside") {
      if (followsBlank) breaks.push({ line, depth: open.length + 2 });
    } else if (line === 1 || followsBlank || LIST_ITEM.test(lines.slice(line))) {
      breaks.push({ line, depth: open.length + Number(indentOf(lines, line) > 1) });
    }
    lastFilled = endLine;
    for (const { section } of open) section.endLine = endLine;
  }
  return { definitions, comments, imports: [], breaks };
}

/** A line that is not blank. A heading, and a comment at the margin, may run on to `endLine`. */
type ProseLine = { line: number; endLine: number; heading?: Heading; fence?: "opens" | "inside" };

/** The one reader of headings and fenced code, for outlines and for passages. It starts below any front matter. */
export function* proseLines(
  lines: Lines,
  format: ProseFormat,
  comments: readonly Comment[] = [],
): Generator<ProseLine> {
  const textOf = (line: number) => (line < 1 ? "" : lines.slice(line).slice(0, LONGEST_HEADING).trimEnd());
  const commentEnds = new Map(
    comments
      .filter((each) => each.start === lines.startOf(each.startLine))
      .map((each) => [each.startLine, each.endLine]),
  );
  const styles: string[] = [];
  let fence: string | undefined;
  for (let line = frontMatterEnd(lines) + 1; line <= lines.count; line++) {
    if (isBlankLine(lines, line)) continue;
    const text = textOf(line);
    if (fence) {
      if (text.trim().startsWith(fence) && new Set(text.trim()).size === 1) fence = undefined;
      yield { line, endLine: line, fence: "inside" };
      continue;
    }
    const heading = format.headingAt((offset) => textOf(line + offset), line, styles);
    fence = heading ? undefined : format.fence?.exec(text)?.[1];
    const endLine = heading?.endLine ?? commentEnds.get(line) ?? line;
    yield { line, endLine, heading, fence: fence ? "opens" : undefined };
    line = endLine;
  }
}

function frontMatterEnd(lines: Lines): number {
  if (!/^---\n[\w-]+:/.test(lines.text)) return 0;
  const end = lines.text.indexOf("\n---\n");
  return end < 0 ? 0 : lines.lineAt(end + 1);
}

function markedHeading(pattern: RegExp, text: string, line: number): Heading | undefined {
  const [, marks, title] = pattern.exec(text) ?? [];
  if (!marks || !title) return undefined;
  const name = title.replace(/ +(?:#+|\{#[\w-]+\})$/, "");
  return { name, rank: marks.length, startLine: line, nameLine: line, endLine: line };
}

function setextHeading(at: (offset: number) => string, line: number): Heading | undefined {
  if (!/^(?:={2,}|-{2,})$/.test(at(1)) || at(-1) !== "" || /^(?:\s{4}|[-*+>|] |```|~~~|<)/.test(at(0)))
    return undefined;
  return {
    name: at(0).trim(),
    rank: at(1).startsWith("=") ? 1 : 2,
    startLine: line,
    nameLine: line,
    endLine: line + 1,
  };
}

/** reStructuredText ranks its styles of underline and overline in the order in which they first appear. */
function adornedHeading(at: (offset: number) => string, line: number, styles: string[]): Heading | undefined {
  const isRule = (text: string) => /^([=\-~^"'`#*+_:.])\1{2,}$/.test(text);
  const above = Number(isRule(at(0)) && at(2) === at(0));
  const [title, rule] = [at(above), at(above + 1)];
  if (!isRule(rule) || title === "" || isRule(title) || (!above && /^\s/.test(title))) return undefined;
  if (rule.length < Math.min(title.length, 4)) return undefined;
  const style = `${above}${rule[0]}`;
  if (!styles.includes(style)) styles.push(style);
  return {
    name: title.trim(),
    rank: styles.indexOf(style),
    startLine: line,
    nameLine: line + above,
    endLine: line + above + 1,
  };
}
