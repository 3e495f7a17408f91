/**
 * Cuts a source into accounts: stretches short enough to quote that tell of one matter, each with the words around
 * it. The subject of a question is often in a title or a heading, and the reason a sentence or two below.
 */
import type { Source } from "../../evidence/source.js";
import type { Extent } from "../../text/lines.js";
import { clipped, LONGEST_QUOTE_CHARS } from "../rationale/excerpt.js";
import { type Paragraph, paragraphsOf, type Sentence } from "../rationale/passages.js";

export type Account = Extent & {
  source: Source;
  sentences: readonly Sentence[];
  /** What it is filed under: a commit's subject, a squashed commit's first line, a heading. */
  headline: string;
  /** Whether it has a message's prose below a subject, which is there to say more than what changed. */
  hasBody: boolean;
  /** One entry of a list, whose neighbours are other matters. */
  isEntry: boolean;
  /** The paragraphs on either side. */
  neighbours: string;
};

/** In a doc, a comment or a post, each paragraph stands alone. A message's paragraphs are joined while they fit. */
export function accountsOf(source: Source, within?: Extent): Account[] {
  const paragraphs = paragraphsOf(source, within).filter(({ kind }) => kind !== "code");
  const isMessage = source.address.kind === "commit";
  const accounts: Account[] = [];
  let heading = "";
  let opening = "";
  let previous: Paragraph[] = [];
  const groups = grouped(paragraphs, (group, next) => isMessage && joins(group, next, paragraphs));
  groups.forEach((group, at) => {
    const first = group[0] as Paragraph;
    if (first.kind === "title" || (first.kind === "heading" && !isMessage)) heading = textOf([first]);
    if (first.kind === "heading") return;
    if (first.part !== previous.at(-1)?.part) opening = isMessage && first.part > 0 ? textOf([first]) : "";
    const isEntry = first.kind === "bullet";
    const isBeside = (other: Paragraph | undefined) =>
      other !== undefined && other.kind !== "heading" && (other.part === first.part || (isEntry && introduces(other)));
    const beside = [previous.at(-1), groups[at + 1]?.[0]].filter(
      (other, i) => isBeside(other) && (i === 0 || !isEntry),
    );
    for (const sentences of windowsOf(group.flatMap((paragraph) => paragraph.sentences))) {
      const extent = { start: (sentences[0] as Sentence).start, end: (sentences.at(-1) as Sentence).end };
      accounts.push({
        ...clipped(extent, source.text),
        source,
        sentences,
        headline: [heading, opening].filter(Boolean).join("\n"),
        hasBody: isMessage && group.some(({ kind }) => kind === "prose"),
        isEntry,
        neighbours: textOf(
          [...(beside as Paragraph[]), ...(extent.end - extent.start < lengthOf(group) ? group : [])].filter(isShort),
        ),
      });
    }
    previous = group;
  });
  return accounts;
}

/** A longer paragraph is a log or a table. It is no context, and would be read again for each of its own sentences. */
const LONGEST_NEIGHBOUR_CHARS = 8000;

function isShort({ start, end }: Paragraph): boolean {
  return end - start <= LONGEST_NEIGHBOUR_CHARS;
}

export function textOfAccount({ sentences }: Account): string {
  return sentences.map(({ text }) => text).join(" ");
}

function grouped(paragraphs: Paragraph[], belongs: (group: Paragraph[], next: Paragraph) => boolean): Paragraph[][] {
  const groups: Paragraph[][] = [];
  for (const paragraph of paragraphs) {
    const group = groups.at(-1);
    if (group && belongs(group, paragraph)) group.push(paragraph);
    else groups.push([paragraph]);
  }
  return groups;
}

/** A message with more parts than this is a list of changes, not the points of one. */
const MOST_PARTS_OF_ONE_MATTER = 2;

function joins(group: Paragraph[], next: Paragraph, all: Paragraph[]): boolean {
  const isOneMatter = next.part === group.at(-1)?.part || (all.at(-1)?.part ?? 0) <= MOST_PARTS_OF_ONE_MATTER;
  return isOneMatter && group[0]?.kind !== "heading" && lengthOf([...group, next]) <= LONGEST_QUOTE_CHARS;
}

function introduces(paragraph: Paragraph): boolean {
  return paragraph.kind === "prose" && textOf([paragraph]).endsWith(":");
}

/** Runs of sentences that fit in a quote. They overlap, so that no subject is parted from the sentence after it. */
function windowsOf(sentences: Sentence[]): Sentence[][] {
  const windows: Sentence[][] = [];
  let end = 0;
  for (let from = 0; end < sentences.length; from++) {
    const { start } = sentences[from] as Sentence;
    let to = Math.max(end, from + 1);
    while ((sentences[to]?.end ?? Infinity) - start <= LONGEST_QUOTE_CHARS) to++;
    if (to > end) windows.push(sentences.slice(from, to));
    end = to;
  }
  return windows;
}

function lengthOf(group: Paragraph[]): number {
  return (group.at(-1)?.end ?? 0) - (group[0]?.start ?? 0);
}

function textOf(paragraphs: readonly Paragraph[]): string {
  return paragraphs.flatMap(({ sentences }) => sentences.map(({ text }) => text)).join(" ");
}
