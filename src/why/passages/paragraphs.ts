/** Reads a source as paragraphs and sentences, by offset. It knows the shapes of prose, and nothing of reasons. */
import type { Source } from "../../evidence/source.js";
import { languageOf } from "../../syntax/languages.js";
import { MARKDOWN, PROSE_FORMATS, proseLines } from "../../syntax/prose.js";
import { type Extent, Lines } from "../../text/lines.js";
import { type Format, formatOf, looksLikeCode, withoutNoise } from "./noise.js";

/** `text` is for judging, never for quoting: it has no markers, and single spaces. */
export type Sentence = Extent & { text: string };

export type Paragraph = Extent & {
  /** A `title` is the first line of a message. */
  kind: "title" | "heading" | "prose" | "bullet" | "code";
  /** Paragraphs of one bullet, one squashed commit or one section share a number. 0 speaks for the whole source. */
  part: number;
  /** Without markers and noise. */
  text: string;
  /** The headings that it stands under, outermost first. */
  headings: readonly string[];
};

/** The paragraphs of a source, or of one stretch of it, such as a comment in a file. */
export function paragraphsOf(source: Source, within: Extent = { start: 0, end: source.text.length }): Paragraph[] {
  const format = formatOf(source.address);
  if (!format) return [];
  const prose = withoutNoise(source.text.slice(within.start, within.end), format);
  return numbered(blocksOf(prose, format, source.address.path), format).flatMap(({ start, end, ...block }) => {
    const text = prose.slice(start, end);
    if (block.kind !== "code" && !/\p{L}/u.test(text)) return [];
    const { kind, part, headings } = block;
    return [{ kind, part, headings, text, start: within.start + start, end: within.start + end }];
  });
}

type ProseBlock = Extent &
  Pick<Paragraph, "kind" | "headings"> & { indent: number; marker: string; followsBlank: boolean };

const BULLET = /^(?:[-*+•]|\d{1,2}[.)]) +(?=\S)/;

function blocksOf(prose: string, format: Format, path = ""): ProseBlock[] {
  const lines = new Lines(prose);
  const markup = (format === "doc" && PROSE_FORMATS[languageOf(path) ?? "markdown"]) || MARKDOWN;
  const blocks: ProseBlock[] = [];
  let above: { name: string; rank: number }[] = [];
  let headings: string[] = [];
  let lastLine = -1;
  for (const { line, endLine, heading, fence } of proseLines(lines, markup)) {
    const whole = lines.slice(heading?.nameLine ?? line);
    const text = whole.trim();
    const indent = whole.length - whole.trimStart().length;
    const start = lines.startOf(heading?.nameLine ?? line) + indent;
    const followsBlank = line > lastLine + 1 && fence !== "inside";
    lastLine = endLine;
    const open = followsBlank ? undefined : blocks.at(-1);
    const isTitle = format === "message" && line === 1;
    const kind = isTitle ? "title" : heading ? "heading" : fence ? "code" : kindOfLine(text, open);
    if (open && continues(open, kind, text)) {
      open.end = start + text.length;
      continue;
    }
    if (heading) {
      above = [...above.filter(({ rank }) => rank < heading.rank), heading];
      headings = above.map(({ name }) => name);
    }
    const skipped = heading ? text.indexOf(heading.name) : kind === "code" ? 0 : (BULLET.exec(text)?.[0].length ?? 0);
    const marker = text.slice(0, skipped).trim();
    blocks.push({ kind, headings, start: start + skipped, end: start + text.length, indent, marker, followsBlank });
  }
  return blocks;
}

function kindOfLine(text: string, open: ProseBlock | undefined): ProseBlock["kind"] {
  if (BULLET.test(text)) return "bullet";
  // A wrapped sentence can leave a line that holds little but a name.
  const endsSentence = open && open.kind !== "code" && !/[;{}|]$|^>>>/.test(text);
  return !endsSentence && looksLikeCode(text) ? "code" : "prose";
}

function continues(open: ProseBlock, kind: ProseBlock["kind"], text: string): boolean {
  if (kind === "code") return open.kind === "code";
  if (open.kind === "title") return kind === "prose" && /^\p{Ll}/u.test(text);
  return kind === "prose" && (open.kind === "prose" || open.kind === "bullet");
}

/** A squash merge lists each commit as a `*` bullet after a blank line, with its body in the paragraphs below. */
function numbered(blocks: ProseBlock[], format: Format): (ProseBlock & { part: number })[] {
  const startsCommit = (block: ProseBlock, at: number) =>
    format === "message" &&
    block.marker === "*" &&
    block.indent === 0 &&
    block.followsBlank &&
    blocks[at + 1]?.followsBlank !== false;
  let parts = 0;
  let section = 0;
  let bullet: { part: number; indent: number } | undefined;
  return blocks.map((block, at) => {
    if (bullet && block.indent <= bullet.indent && block.kind !== "code") bullet = undefined;
    if (startsCommit(block, at) || (block.kind === "heading" && format === "doc")) section = ++parts;
    else if (block.kind === "bullet" && !bullet) bullet = { part: ++parts, indent: block.indent };
    return { ...block, part: bullet?.part ?? section };
  });
}

/** A stop before a space; or a line's end, where the next line starts afresh though this one had room for more. */
const BOUNDARY = /[.!?]["')\]*]{0,3}(?=\s)|[。！？]|\n(?=[ \t]*\p{Lu}\p{Ll})/gu;
const ABBREVIATION = /(?:\b(?:e\.g|i\.e|eg|ie|vs|cf|etc|approx|resp|incl|no|sec|fig)|\.\.|\s[A-Z]|(?:^|\s)["'(]?)$/i;
const UNFINISHED = /(?:[,:(]|\b(?:an?|the|of|in|on|to|for|with|by|and|or|as|that|from|is|are|because|since|when|if))$/i;
const SHORT_LINE_CHARS = 55;

/** Code has none. */
export function sentencesOf({ kind, text: paragraph, start: offset }: Paragraph): Sentence[] {
  if (kind === "code") return [];
  const sentences: Sentence[] = [];
  let from = 0;
  const cutAt = (end: number) => {
    const raw = paragraph.slice(from, end);
    const start = offset + from + raw.length - raw.trimStart().length;
    const text = raw.trim();
    if (/\p{L}/u.test(text)) sentences.push({ start, end: start + text.length, text: text.replace(/\s+/g, " ") });
    from = end;
  };
  // A stop inside `code` ends nothing.
  const outsideCode = paragraph.replace(/`[^`\n]+`/g, (code) => "x".repeat(code.length));
  for (const { 0: mark, index } of outsideCode.matchAll(BOUNDARY)) {
    const before = outsideCode.slice(Math.max(0, index - 120), index);
    const line = before.slice(before.lastIndexOf("\n") + 1).trim();
    const ends = mark === "\n" ? line.length < SHORT_LINE_CHARS && !UNFINISHED.test(line) : !ABBREVIATION.test(line);
    if (ends) cutAt(index + mark.length);
  }
  cutAt(paragraph.length);
  return sentences;
}
