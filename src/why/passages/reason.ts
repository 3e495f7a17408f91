/** The trained chance that words state a reason, and do not only say what changed. It knows nothing of the code. */
import type { Quote, Source } from "../../evidence/source.js";
import { quotesRevertedTitle } from "../../git/reverts.js";
import { type Passage, passagesOf } from "./cut.js";
import type { Sentence } from "./paragraphs.js";
import trained from "./reason-weights.json";
import { cuesOf, type Setting, tokensOf, weightOfEach } from "./wording.js";

/** The weight of each cue, in hundredths. The empty cue is the bias. */
export type ReasonModel = ReadonlyMap<string, number>;

/** As stored: for each weight, its cues joined by `|`. That is small, and quick to load. */
function reasonModelFrom(stored: Record<string, string>): ReasonModel {
  const model = new Map<string, number>();
  for (const [weight, cues] of Object.entries(stored))
    for (const cue of cues.split("|")) model.set(cue, Number(weight));
  return model;
}

let shipped: ReasonModel | undefined;

export function shippedReasonModel(): ReasonModel {
  return (shipped ??= reasonModelFrom(trained));
}

/** Decision records, proposals and some commit trailers mark their reasons as such. */
const REASON_HEADING = /^\W*(?:why|rationale|motivation|context|decision (?:drivers|outcome)|problem|reasons?)\b/i;
const REASON_TRAILER = /^(?:why|rationale|reason|constraint|rejected|directive): /i;
/** Words that introduce a reason. The model sums over all words, and so undervalues a short sentence with one of these. */
const REASON_CLAUSE =
  /\b(?:because|due to|so (?:that|we|it|they)|since (?:we|it|they)|to (?:avoid|prevent|ensure))\b[^?]*$/i;
const CHANCE_WHEN_MARKED = 0.8;
const CHANCE_WHEN_QUOTED = 0.05;
export const LIKELY_REASON = 0.5;

/** For each of the passage's sentences, from 0 to 1. */
export function reasonChances({ sentences, quote, heading }: Passage, model = shippedReasonModel()): number[] {
  const isUnderReasonHeading = REASON_HEADING.test(heading);
  return sentences.map((sentence) => {
    const { text } = sentence;
    // It repeats the undone commit's subject, and so argues for the opposite change.
    if (quotesRevertedTitle(text)) return CHANCE_WHEN_QUOTED;
    const chance = chanceFromCues(cuesOf(text, settingOf(sentence, quote.source)), model);
    const isMarked =
      (isUnderReasonHeading && text !== heading) || REASON_TRAILER.test(text) || REASON_CLAUSE.test(text);
    return isMarked ? Math.max(chance, CHANCE_WHEN_MARKED) : chance;
  });
}

/** The passage of a message or a post that most likely states a reason, if any is likely to. */
export function statedReason(source: Source): { quote: Quote; chance: number } | undefined {
  const [best] = passagesOf(source)
    .map((passage) => ({ quote: passage.quote, chance: Math.max(...reasonChances(passage)) }))
    .sort((a, b) => b.chance - a.chance);
  return best && best.chance >= LIKELY_REASON ? best : undefined;
}

export function chanceFromCues(cues: readonly string[], model: ReasonModel): number {
  const sum = cues.reduce((total, cue) => total + (model.get(cue) ?? 0), 0);
  return 1 / (1 + Math.exp(-(sum * weightOfEach(cues) + (model.get("") ?? 0)) / 100));
}

export function settingOf({ start }: Sentence, { address, text }: Source): Setting {
  if (address.kind === "comment" || address.kind === "doc") return "comment";
  return address.kind === "commit" && text.lastIndexOf("\n", start) < 0 ? "subject" : "body";
}

/** The model learned from English. Of text whose words it mostly never met, its chance says nothing. */
export function isUnfamiliar({ sentences }: Passage, model = shippedReasonModel()): boolean {
  const words = sentences
    .flatMap(({ text }) => tokensOf(text))
    .filter((token) => /^(?!x(?:name|ref)$)\p{L}/u.test(token));
  const length = (list: string[]) => list.join("").length;
  return length(words.filter((word) => model.has(word))) < 0.25 * length(words);
}
