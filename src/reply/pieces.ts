/** Spans and quotes in their three forms: the result's field, the reply's text and the receipt's entry. */
import { shortId } from "../evidence/hash.js";
import type { Citation, Span } from "../evidence/results.js";
import type { Quote } from "../evidence/source.js";
import { abridged, inline } from "../text/display.js";
import type { Lines } from "../text/lines.js";
import { formatPlace } from "../workspace/place.js";
import { fingerprintOf } from "./receipts/fingerprint.js";
import type { Page } from "./page.js";
import type { KeptPiece, Piece } from "./receipts/receipt.js";

/** Lines of a file that was read. `linesBefore` is set when `lines` does not start at the top of the file. */
export type FileLines = Omit<Span, "text" | "why"> & { lines: Lines; linesBefore?: number };
type Decision = Pick<Piece, "tokens" | "signals" | "reason">;

export function spanOf(page: Page, place: FileLines): Span {
  const { path, startLine, endLine, symbol, commit, lines } = place;
  const text = page.redact(lines.text, ...offsetsOf(place));
  return { path, startLine, endLine, text, ...(symbol && { symbol: page.redact(symbol) }), ...(commit && { commit }) };
}

/** A label line, then numbered lines: the numbers keep source text from passing for a label. */
export function renderSpan({ path, startLine, endLine, text, symbol, commit }: Span, label = symbol): string {
  const heading = [
    formatPlace(path, startLine, endLine),
    commit && `at ${shortId(commit)}`,
    label && abridged(label, 120),
  ];
  return `${inline(heading.filter(Boolean).join(" "))}\n${numbered({ startLine, text })}`;
}

export function numbered({ startLine, text }: Pick<Span, "startLine" | "text">): string {
  return text
    .split("\n")
    .map((line, i) => (line ? `${startLine + i} ${line}` : `${startLine + i}`))
    .join("\n");
}

/** Also for a hit, as its one line. */
export function keptSpan(place: FileLines, decision: Decision): KeptPiece {
  return { ...droppedSpan(place, decision), ...fingerprintOf(place.lines.text, ...offsetsOf(place)) };
}

export function droppedSpan(
  { path, commit, startLine, endLine, symbol }: Omit<FileLines, "lines">,
  decision: Decision,
): Piece {
  return { kind: "span", commit, path, startLine, endLine, symbol, ...decision };
}

export function citationOf(page: Page, quote: Quote): Citation {
  const { id, text, address } = quote.source;
  const isInFile = address.kind === "comment" || address.kind === "doc";
  const citation = {
    sourceId: id,
    quote: page.redact(text, quote.start, quote.end),
    ...address,
    release: page.releaseOf(address.commit),
  };
  const defined = Object.entries({ ...citation, startLine: isInFile ? quote.startLine : undefined });
  return Object.fromEntries(defined.filter(([, value]) => value !== undefined)) as Citation;
}

/** Where a citation is from, in the form that the next call or command needs. */
export function renderAddress({
  kind,
  repository,
  commit,
  path,
  startLine,
  url,
  author,
  date,
  release,
}: Citation): string {
  const day = date?.slice(0, 10);
  const id = commit && shortId(commit);
  const parts = url
    ? [`${kind.replace("_", " ")} ${url}`, author && abridged(author, 40), day]
    : kind === "commit" || kind === "diff" || kind === "note"
      ? [
          `${kind} ${id}`,
          path ?? (repository && `in ${repository}/`),
          isVersion(release) ? `${day} in ${release}` : day,
        ]
      : [`${kind} ${formatPlace(path ?? "", startLine ?? 1)}${id ? ` at ${id}` : ""}`];
  return inline(parts.filter(Boolean).join(", "));
}

/** `v12`, `cli@1.5.0` or `REL_16_1`. A deploy's tag, such as `release_4512`, tells a reader nothing, so only JSON has it. */
export function isVersion(tag = ""): boolean {
  return /^v\d+$|\d\.\d|(?<!\d[_-]?)\d{1,2}_\d/.test(tag);
}

/** Third-party text, delimited: in quotation marks where it cannot close them, else with `> ` before every line. */
export function renderQuote(text: string): string[] {
  return /["\n]/.test(text) ? dedented(text).map((line) => (line ? `> ${line}` : ">")) : [`"${text}"`];
}

/** A quoted passage, a paragraph to a line: a hard wrap, and a comment's marker after it, become one space. */
export function renderProse({ kind, quote }: Citation): string[] {
  const bare = kind === "comment" ? quote.replace(/\n[ \t]*(?:\/\/[/!]?|#+|\*(?!\/)|--)?[ \t]?/g, "\n") : quote;
  const paragraphs = bare.split(/\n\s*\n/).map((paragraph) => {
    const isCode = /^\s*(?:```|~~~)|^(?: {4}|\t)/.test(paragraph) || /[;{}]\n/.test(paragraph);
    return isCode ? paragraph : paragraph.replace(/[ \t]*\n[ \t]*(?![-*+•] |\d+[.)] |[\s|]|```)/g, " ");
  });
  return renderQuote(paragraphs.join("\n"));
}

/** A quote starts inside its first line, so a comment's depth in the code shows only in the later ones. */
function dedented(text: string): string[] {
  const [first = "", ...rest] = text.split("\n");
  // In a diff or a snippet the first line has its own margin, and the others are relative to it.
  const isInComment = /^\S/.test(first) && rest.every((line) => /^\s+(?:\/\/|#|\*|--)/.test(line));
  return [first, ...(isInComment ? rest.map((line) => line.trimStart()) : rest)];
}

export function keptQuote(quote: Quote, decision: Decision): KeptPiece {
  return { ...droppedQuote(quote, decision), ...fingerprintOf(quote.source.text, quote.start, quote.end) };
}

export function droppedQuote(quote: Quote, decision: Decision): Piece {
  const { kind, commit, path, url } = quote.source.address;
  const { startLine } = quote;
  const endLine = startLine + quote.text.split("\n").length - 1;
  return { kind, sourceId: quote.source.id, commit, path, url, startLine, endLine, ...decision };
}

function offsetsOf({ lines, linesBefore = 0, startLine, endLine }: FileLines): [number, number] {
  return [lines.startOf(startLine - linesBefore), lines.endOf(endLine - linesBefore)];
}
