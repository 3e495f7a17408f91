/**
 * Judges each passage of a source twice: does it state a reason, and is it about this code? Whoever fetched the
 * source says how it is tied to the code; this file adds what the words show.
 */
import { type Signal, scoreOf } from "../../evidence/signals.js";
import type { Source } from "../../evidence/source.js";
import type { Passage } from "../verdict.js";
import type { Sort } from "./constructions.js";
import { excerptAround } from "./excerpt.js";
import { type Extent, type Paragraph, paragraphsOf, type Sentence } from "./passages.js";
import { REASON_POINTS, reasonSignals, sortOf } from "./reason.js";
import { ABOUT_POINTS, type Topic, topicSignals } from "./topic.js";

/** A source that may hold the reason, and how it bears on the code. */
export type Witness = {
  source: Source;
  /** One comment or one entry of a file. Default: the whole source. */
  within?: Extent;
  /** Shown after the address: "introduced the line". */
  role: string;
  /** Completes "stated by …": "the commit that introduced the line". */
  speaker: string;
  /** What ties it to the code whatever its words. 1 point is enough alone, as for a commit that changed nothing else. */
  ties: readonly Signal[];
  /** Added to the signs of a reason: negative for a kind of text that describes, such as API documentation. */
  leaning?: readonly Signal[];
  /** In place of the common topic: the code as it stood when this was written. */
  topic?: Topic;
  /** The code is itself a test or a doc, so a remark on those is no aside. */
  isOnTests?: boolean;
};

export type Judged = Passage & {
  speaker: string;
  sort: Sort;
  /** States a reason at `REASON_POINTS`. */
  reasonPoints: number;
  /** Is about the code at `ABOUT_POINTS`. */
  aboutPoints: number;
};

/** The passages of a witness, best first. They do not overlap, and each is at most 600 characters. */
export function judge(witness: Witness, topic: Topic): Judged[] {
  const { source, role, speaker } = witness;
  const paragraphs = paragraphsOf(source, witness.within);
  const parts = new Set(paragraphs.map(({ part }) => part).filter(Boolean)).size;
  const passages = paragraphs.flatMap((paragraph) => {
    if (paragraph.kind === "heading") return [];
    const context = contextOf(paragraph, paragraphs);
    const setting = [...settingSignals(paragraph, paragraphs, source), ...(witness.leaning ?? [])];
    const ties = [...witness.ties, ...oneOfSeveral(paragraph, parts, witness)];
    return paragraph.sentences.map((sentence): Judged => {
      const reason = [...sentenceSignals(sentence, paragraph), ...openingSignals(sentence, paragraphs), ...setting];
      const { start, end } = excerptAround(sentence, paragraph, paragraphs, source.text);
      const quote = source.quote(start, end);
      const words = topicSignals(quote.text, context, witness.topic ?? topic);
      const about = [...ties, ...words, ...asideSignals(sentence, paragraph, paragraphs, witness)];
      const points = { reasonPoints: rounded(scoreOf(reason)), aboutPoints: rounded(scoreOf(about)) };
      return { quote, role, speaker, signals: [...reason, ...about], sort: sortOf(quote.text), ...points };
    });
  });
  const kept: Judged[] = [];
  for (const passage of passages.sort(bestFirst)) {
    const { start, end } = passage.quote;
    if (!kept.some(({ quote }) => quote.start < end && start < quote.end)) kept.push(passage);
  }
  return kept;
}

export function isReason(passage: Judged): boolean {
  return passage.reasonPoints >= REASON_POINTS && passage.aboutPoints >= ABOUT_POINTS;
}

/** Reasons before the rest. Equals keep their order. */
export function bestFirst(a: Judged, b: Judged): number {
  return Number(isReason(b)) - Number(isReason(a)) || merit(b) - merit(a);
}

/** Past this, more signs of a reason only mean a longer sentence. */
const CLEAREST_REASON_POINTS = 1.6;

/** Being about the right thing counts for more than being well argued. */
export function merit({ reasonPoints, aboutPoints }: Judged): number {
  return aboutPoints + Math.min(reasonPoints, CLEAREST_REASON_POINTS) / 2;
}

/** An argument often runs over two sentences, of which neither would do alone. */
function sentenceSignals(sentence: Sentence, { sentences }: Paragraph): Signal[] {
  const own = reasonSignals(sentence.text);
  const at = sentences.indexOf(sentence);
  const beside = [sentences[at - 1], sentences[at + 1]].map((each) => scoreOf(each ? reasonSignals(each.text) : []));
  const isCarriedOn = scoreOf(own) >= 0.5 && Math.max(...beside) >= 0.5;
  return isCarriedOn ? [...own, { name: "carriedOn", points: 0.25 }] : own;
}

const WHY_HEADING = /^\W*(?:why|motivation|rationale|reasons?|context|background|problem|root cause|decision)\b/i;

/** A subject and a verb, as against the imperative that tells the change: the body opens with how things stood. */
const STATES_FACT =
  /^(?:(?!(?:if|when|that|which|to|and)\b)\S+ ){1,6}(?:is|are|was|were|ha[sd]|have|do|does|did|can|will|would|may|should|must|needs?|requires?|uses|\w+n't)\b/i;

/** The change retold, the writer's own affairs, a definition, or a pointer to somewhere else. */
const JUSTIFIES_NOTHING =
  /^(?:this|you|i|my|see|also|don't|do not|tests?|the new)\b|\bnow\b|\b(?:is|are) (?:an?|all|used to)\b|https?:|#\d/i;
/** In a longer body the first sentence is only background. */
const SHORT_BODY_SENTENCES = 3;

/** "Copy the list", then "Callers may hold on to it": a fact set right under an order is there to justify it. */
function openingSignals(sentence: Sentence, [title, ...body]: readonly Paragraph[]): Signal[] {
  if (title?.kind !== "title" || sentence !== body[0]?.sentences[0]) return [];
  if (!STATES_FACT.test(sentence.text) || JUSTIFIES_NOTHING.test(sentence.text)) return [];
  const isShort = body[0].kind === "prose" && body.flatMap(({ sentences }) => sentences).length <= SHORT_BODY_SENTENCES;
  return [{ name: "opensWithFact", points: isShort ? 0.7 : 0.15 }];
}

function settingSignals(paragraph: Paragraph, all: readonly Paragraph[], source: Source): Signal[] {
  const heading = all.findLast(({ kind, start }) => kind === "heading" && start < paragraph.start);
  if (WHY_HEADING.test(heading?.sentences[0]?.text ?? "")) return [{ name: "underWhyHeading", points: 0.6 }];
  // The subject says what changed, so prose below it is there to say more.
  const isBody = source.address.kind === "commit" && paragraph.kind === "prose";
  return isBody ? [{ name: "messageBody", points: 0.3 }] : [];
}

/** What ties a whole message to the code does not tie each of its bullets. */
function oneOfSeveral(paragraph: Paragraph, parts: number, { ties, source }: Witness): Signal[] {
  // "It is faster" and "is faster" list the merits of one change, and "Add a cache" lists another change.
  const continuesAbove = paragraph.kind === "bullet" && /^(?:it|is|this)\b/i.test(paragraph.sentences[0]?.text ?? "");
  const isListed = paragraph.part > 0 && parts > 1 && source.address.kind !== "comment" && !continuesAbove;
  const doubt = Math.max(0, scoreOf(ties)) * (parts > 3 ? 0.4 : 0.2);
  return isListed && doubt > 0 ? [{ name: "oneOfSeveral", points: -doubt }] : [];
}

const ASIDE =
  /^\W*(?:also|additionally|in addition|note|nb|btw|by the way|while (?:here|at it|there)|incidentally|(?:there is )?(?:one more|another)|although|finally|(?:this|it|i|we)(?: \w+)? also)\b/i;
const ON_TESTS =
  /\b(?:test ?cases?|(?:new|regression|unit) tests?|(?:add|updat|fix|includ|writ|wrot)\w* (?:\w+ ){0,3}(?:tests?|specs?|docs|documentation|benchmarks?))\b/i;

/** A message gives its main reason first. Further down come the details and the other things that were done. */
function asideSignals(sentence: Sentence, paragraph: Paragraph, all: readonly Paragraph[], witness: Witness): Signal[] {
  const { kind } = witness.source.address;
  if (kind === "comment" || kind === "doc") return [];
  const depth = all.filter(
    (each) => each.kind === "prose" && each.part === paragraph.part && each.end < paragraph.start,
  ).length;
  return [
    depth > 0 && { name: "furtherDown", points: -Math.min(0.36, 0.12 * depth) },
    [sentence, paragraph.sentences[0]].some((each) => ASIDE.test(each?.text ?? "")) && { name: "aside", points: -0.4 },
    !witness.isOnTests && ON_TESTS.test(sentence.text) && { name: "onTestsOrDocs", points: -0.7 },
  ].filter((signal) => signal !== false);
}

/** Sums of tenths must not miss a threshold by a rounding error. */
function rounded(points: number): number {
  return Math.round(points * 100) / 100;
}

/** Of a long part, only this many paragraphs either side are on the same matter. */
const CONTEXT_PARAGRAPHS = 2;

function contextOf(paragraph: Paragraph, all: readonly Paragraph[]): string {
  const part = all.filter((each) => each.part === paragraph.part);
  const at = part.indexOf(paragraph);
  return part
    .filter((_, index) => index === 0 || Math.abs(index - at) <= CONTEXT_PARAGRAPHS)
    .flatMap(({ sentences }) => sentences.map(({ text }) => text))
    .join(" ");
}
