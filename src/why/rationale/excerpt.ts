/** Chooses what to quote around a sentence: the shortest passage that makes sense alone. */
import { scoreOf } from "../../evidence/signals.js";
import type { Extent } from "../../text/lines.js";
import type { Paragraph, Sentence } from "./passages.js";
import { reasonSignals } from "./reason.js";

export const LONGEST_QUOTE_CHARS = 600;

/** Grows from `sentence` for as long as a neighbour completes its sense or carries its argument on. */
export function excerptAround(
  sentence: Sentence,
  paragraph: Paragraph,
  all: readonly Paragraph[],
  text: string,
): Extent {
  const { sentences } = paragraph;
  let first = sentences.indexOf(sentence);
  let last = first;
  const extent = { start: sentence.start, end: sentence.end };
  const takes = (more: Extent | undefined): boolean => {
    if (!more) return false;
    const [start, end] = [Math.min(extent.start, more.start), Math.max(extent.end, more.end)];
    if (end - start > LONGEST_QUOTE_CHARS) return false;
    Object.assign(extent, { start, end });
    return true;
  };
  for (let grew = true; grew; ) {
    const [before, after] = [sentences[first - 1], sentences[last + 1]];
    const backwards = before && (leansBack(sentences[first]) || argues(before)) && takes(before);
    const forwards = after && argues(after) && takes(after);
    if (backwards) first--;
    if (forwards) last++;
    grew = Boolean(backwards || forwards);
  }
  const at = all.indexOf(paragraph);
  const [above, below] = [all[at - 1], all[at + 1]];
  const adjoins = (a: Extent, b: Extent) => !/\p{L}/u.test(text.slice(a.end, b.start));
  if (first === 0 && above && adjoins(above, paragraph) && above.part === paragraph.part && leansBack(sentences[0])) {
    takes(above.sentences.at(-1));
  }
  // A colon, or a sentence left open, promises the message or the example below it.
  if (
    last === sentences.length - 1 &&
    below &&
    adjoins(paragraph, below) &&
    announces(text.slice(extent.start, extent.end), below)
  )
    takes(below);
  return clipped(extent, text);
}

/** At most a quote's length, ending between words. */
export function clipped({ start, end }: Extent, text: string): Extent {
  if (end - start <= LONGEST_QUOTE_CHARS) return { start, end };
  const head = text.slice(start, start + LONGEST_QUOTE_CHARS);
  const whole = head.slice(0, Math.max(head.lastIndexOf(" "), 0)).trimEnd() || head.replace(/[\ud800-\udbff]$/, "");
  return { start, end: start + whole.length };
}

const LEANS_BACK =
  /^\W*(?:this|that|these|those|it|they|such|so|thus|hence|therefore|otherwise|but|however|instead|because|since|as a result|in (?:such|this|that|these|those) cases?|doing so|also|and|which|without (?:this|it|that)|to (?:avoid|prevent|fix|solve) (?:this|that|it))\b/i;
/** Half a reason, beside a whole one, is part of the same argument. */
const ARGUES_POINTS = 0.5;

function announces(passage: string, below: Paragraph): boolean {
  return passage.endsWith(":") || (below.kind === "code" && !/[.!?)]$/.test(passage));
}

function leansBack(sentence: Sentence | undefined): boolean {
  return LEANS_BACK.test(sentence?.text ?? "");
}

function argues(sentence: Sentence): boolean {
  return scoreOf(reasonSignals(sentence.text)) >= ARGUES_POINTS;
}
