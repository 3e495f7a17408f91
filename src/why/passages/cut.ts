/** The one cutter: a source as passages of whole sentences, each short enough to quote. They may overlap. */
import { LRUCache } from "lru-cache";
import type { Quote, Source } from "../../evidence/source.js";
import { cut } from "../../text/display.js";
import type { Extent } from "../../text/lines.js";
import { type Paragraph, paragraphsOf, type Sentence, sentencesOf } from "./paragraphs.js";

export const LONGEST_QUOTE_CHARS = 600;

/** Passages start at least this far apart, so that many short sentences cost no more than a few long ones. */
const LEAST_APART_CHARS = 100;

export type Passage = {
  quote: Quote;
  /** What it stands under: a message's first line and the bullet that opens its part, or a doc's headings. */
  title: string;
  /** The nearest heading alone. */
  heading: string;
  sentences: readonly Sentence[];
  /** It opens its source, or the stretch that was cut. */
  isFirst: boolean;
  /** How many bullets or squashed commits its source lists, if it is one of them. Otherwise 1. */
  among: number;
};

/** Questions meet the same changelogs and manuals again and again. */
const documents = new LRUCache<string, Paragraph[][]>({ maxSize: 2 ** 23 });

/**
 * A short message or comment is one passage. In anything longer, no passage runs from one bullet or section into the
 * next, and `isWanted` says which of those are worth cutting.
 */
export function passagesOf(source: Source, within?: Extent, isWanted?: (part: Extent) => boolean): Passage[] {
  const isDoc = source.address.kind === "doc";
  // A stretch of a doc may lie in a fence or an HTML comment, which only the whole text shows.
  const parts = isDoc ? sectionsOf(source) : partsOf(paragraphsOf(source, within), LONGEST_QUOTE_CHARS);
  const overlaps = ({ start, end }: Extent) => !within || (start < within.end && within.start < end);
  // A bullet is one entry, but the paragraphs of a section may be of different ages and subjects.
  const narrowed = (part: Paragraph[]) => (part[0]?.kind === "bullet" ? part : part.filter(overlaps));
  return parts
    .filter((part) => overlaps(extentOf(part)) && (isWanted?.(extentOf(part)) ?? true))
    .flatMap((part) =>
      windowsOf(narrowed(part))
        .filter(overlaps)
        .map(({ start, end, sentences }) => ({
          quote: source.quote(start, end),
          title: titleOf(source, part),
          heading: part.findLast((each) => each.start <= start)?.headings.at(-1) ?? "",
          sentences,
          isFirst: start === parts[0]?.[0]?.start,
          among: isDoc || part[0]?.part === 0 ? 1 : parts.length,
        })),
    );
}

/** A doc's sections and bullets, so that a search can choose which of them to have cut. */
export function partsOfDoc(source: Source): (Extent & { title: string })[] {
  return sectionsOf(source).map((part) => ({ ...extentOf(part), title: titleOf(source, part) }));
}

/** At most a quote's length, ending between words. */
export function clipped({ start, end }: Extent, text: string): Extent {
  if (end - start <= LONGEST_QUOTE_CHARS) return { start, end };
  const head = cut(text.slice(start, start + LONGEST_QUOTE_CHARS + 1), LONGEST_QUOTE_CHARS);
  const whole = head.slice(0, Math.max(head.search(/\s\S*$/), 0)).trimEnd() || head;
  return { start, end: start + whole.length };
}

function sectionsOf(source: Source): Paragraph[][] {
  const parts = documents.get(source.id) ?? partsOf(paragraphsOf(source), 0);
  documents.set(source.id, parts, { size: source.text.length + 1 });
  return parts;
}

/** A text of at most `wholeChars` stays one part. */
function partsOf(paragraphs: Paragraph[], wholeChars: number): Paragraph[][] {
  const isShort = paragraphs.length > 0 && extentOf(paragraphs).end - extentOf(paragraphs).start <= wholeChars;
  const parts: Paragraph[][] = [];
  for (const paragraph of paragraphs) {
    const open = parts.at(-1);
    if (open && (isShort || open[0]?.part === paragraph.part)) open.push(paragraph);
    else parts.push([paragraph]);
  }
  return parts.filter((part) => part.some(({ kind }) => kind !== "heading" && kind !== "code"));
}

function extentOf(part: readonly Paragraph[]): Extent {
  return { start: part[0]?.start ?? 0, end: part.at(-1)?.end ?? 0 };
}

function titleOf({ address, text }: Source, [head, second]: readonly Paragraph[]): string {
  const isTitled = ["commit", "pull_request", "issue", "discussion", "ticket"].includes(address.kind);
  const subject = isTitled ? /\S.*/.exec(text)?.[0] : undefined;
  const opener = head?.kind === "bullet" && second ? head.text : undefined;
  return cut([subject, ...(head?.headings ?? []), opener].filter(Boolean).join("\n"), LONGEST_QUOTE_CHARS);
}

/** A sentence, or a block of code, which has no `sentence`. */
type Unit = Extent & { sentence?: Sentence; mayOpen: boolean };

/**
 * One from the start of each paragraph, as far as it can reach; inside a paragraph that is too long, one from each
 * sentence. Among them is a row that covers the part with no overlap, so that what follows a passage can be shown beside it.
 */
function windowsOf(part: readonly Paragraph[]): (Extent & { sentences: Sentence[] })[] {
  const units = part.flatMap(unitsOf);
  const windows: (Extent & { sentences: Sentence[] })[] = [];
  let reached = -1;
  let rest = 0;
  for (const [from, { start, mayOpen, sentence }] of units.entries()) {
    const opensRest = from >= rest && sentence !== undefined;
    const isApart = start - (windows.at(-1)?.start ?? -Infinity) >= LEAST_APART_CHARS;
    if (!(mayOpen && isApart) && !opensRest) continue;
    let to = from;
    while ((units[to + 1]?.end ?? Infinity) - start <= LONGEST_QUOTE_CHARS) to++;
    // Code is worth its tokens at the end only where a colon promised it.
    while (!units[to]?.sentence && !units[to - 1]?.sentence?.text.endsWith(":")) to--;
    if (to <= reached && !opensRest) continue;
    reached = to;
    if (opensRest) rest = to + 1;
    const sentences = units.slice(from, to + 1).flatMap(({ sentence }) => sentence ?? []);
    windows.push({ start, end: (units[to] as Unit).end, sentences });
  }
  return windows;
}

function unitsOf(paragraph: Paragraph): Unit[] {
  if (paragraph.kind === "code") return [{ start: paragraph.start, end: paragraph.end, mayOpen: false }];
  const isLong = paragraph.text.length > LONGEST_QUOTE_CHARS;
  return sentencesOf(paragraph)
    .flatMap((sentence) => piecesOf(sentence, paragraph))
    .map((sentence, at) => ({ start: sentence.start, end: sentence.end, sentence, mayOpen: at === 0 || isLong }));
}

/** A sentence too long to quote is cut between words. */
function piecesOf(sentence: Sentence, { text, start: offset }: Paragraph): Sentence[] {
  if (sentence.end - sentence.start <= LONGEST_QUOTE_CHARS) return [sentence];
  const pieces = [];
  for (let from = sentence.start - offset; from < sentence.end - offset; ) {
    const { end } = clipped({ start: from, end: sentence.end - offset }, text);
    pieces.push({ start: offset + from, end: offset + end, text: text.slice(from, end).replace(/\s+/g, " ") });
    for (from = end; /\s/.test(text[from] ?? ""); ) from++;
  }
  return pieces;
}
