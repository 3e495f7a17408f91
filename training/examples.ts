/** Cases as the scorer sees them: measured passages, each known to hold a labelled reason or not. */
import { compareWithCode } from "../src/why/line/compare.js";
import { paragraphsOf, sentencesOf } from "../src/why/passages/paragraphs.js";
import { type ReasonModel, settingOf } from "../src/why/passages/reason.js";
import { cuesOf } from "../src/why/passages/wording.js";
import { AskedMatcher } from "../src/why/question/asked.js";
import { questionComparer } from "../src/why/question/compare.js";
import { type Read, readPassages } from "../src/why/rank/measure.js";
import type { Measured } from "../src/why/rank/rank.js";
import { subjectFacts } from "../src/why/sources/edits.js";
import { type Gathered, joined, keyOf, textOf } from "../src/why/sources/gathered.js";
import type { GatheredLine, GatheredQuestion, GatheredText } from "./gather.js";
import type { LabelledText } from "./reason-model.js";

export type Example = {
  repo: string;
  name: string;
  /** The labelled words of its reasons. None where no reason is recorded. */
  answers: string[];
  /** All that is learned from. */
  passages: Measured[];
  /** What the product ranks: the first list, and each next one while nothing is claimed. */
  rounds: Measured[][];
  /** A `derived` example is made from a case to teach a corner that real ones seldom reach. It is never reported. */
  kind: "usual" | "withoutTerms" | "derived";
};

export function holdsAnswer({ answers }: Pick<Example, "answers">, text: string): boolean {
  const flat = (words: string) => words.replace(/\s+/g, " ");
  return answers.some((answer) => flat(text).includes(flat(answer)));
}

export function lineExample(line: GatheredLine, model: ReasonModel): Example {
  const { repo, file, answers, words, near, far, posts = [], wide } = line;
  const passages = compareWithCode(words, read([...near, ...far, ...posts, ...wide], model));
  const among = (gathered: Gathered[]) => passages.filter((each) => gathered.includes(each.gathered));
  const rounds = [among([...near, ...posts]), among([...near, ...far, ...posts])];
  return { repo, name: `${file}:${line.line}`, answers, passages, rounds, kind: "usual" };
}

export function questionExample(question: GatheredQuestion, model: ReasonModel): Example {
  const { repo, answers, asked, gathered, terms } = question;
  const passages = questionComparer(new AskedMatcher(asked))(read(gathered, model));
  return { repo, name: asked.question, answers, passages, rounds: [passages], kind: terms ? "usual" : "withoutTerms" };
}

/** One source in this many is kept for a small repository. */
const THINNING = 25;

/**
 * The question as a small repository would meet it: the few texts that there are come first whatever they hold, so only
 * their words can tell. In every second one the answer is not among them. `number` picks the texts.
 */
export function inSmallRepository(question: GatheredQuestion, number: number, model: ReasonModel): Example {
  const isRight = (each: Gathered) => holdsAnswer(question, textOf(each));
  const right = question.gathered.filter(isRight);
  const isRelated = ({ source, commit }: Gathered) =>
    right.some((each) => each.source.id === source.id || (commit && each.commit?.id === commit.id));
  const answer = number % 4 < 2 ? right.slice(0, 1) : [];
  const others = question.gathered.filter((each, at) => (at + number) % THINNING === 0 && !isRelated(each));
  const kept = question.gathered.filter(
    (each) => others.includes(each) || answer.some((one) => keyOf(one) === keyOf(each)),
  );
  const gathered = kept.map((each) => ({
    ...each,
    facts: { ...each.facts, ...(each.facts.foundFirst !== undefined && { foundFirst: 1 }) },
  }));
  return { ...questionExample({ ...question, gathered }, model), kind: "derived" };
}

/** A commit that changed one line and nothing else: whatever reason its message states is that line's. */
export function asOneLineCommit({ repo, source, reasons }: GatheredText, number: number, model: ReasonModel): Example {
  const isOrigin = number % 2;
  const facts = {
    origin: isOrigin,
    newFile: Number(number % 4 === 1),
    latestEdit: 1,
    wroteLine: isOrigin || 0.3,
    wroteBlock: isOrigin || 0.3,
    fewOtherLines: 1,
    fewFiles: 1,
    ...subjectFacts(source.text.split("\n", 1)[0] ?? ""),
  };
  const words = { names: [], own: new Map(), near: new Map() };
  const passages = compareWithCode(words, readPassages({ source, role: "", facts }, model));
  const answers = reasons.map((reason) =>
    source.text
      .slice(...reason)
      .trim()
      .slice(0, 40),
  );
  return { repo, name: source.id, answers, passages, rounds: [passages], kind: "derived" };
}

export function labelledText({ repo, source, within, reasons }: GatheredText): LabelledText {
  const paragraphs = paragraphsOf(source, within && { start: within[0], end: within[1] });
  const sentences = paragraphs.flatMap(sentencesOf).map((sentence) => {
    const { start, end } = sentence;
    // The labels were given to sentences that were cut more roughly.
    const isMostlyIn = ([from, to]: [number, number]) =>
      Math.min(to, end) - Math.max(from, start) > Math.min(to - from, end - start) / 2;
    return { repo, cues: cuesOf(sentence.text, settingOf(sentence, source)), statesReason: reasons.some(isMostlyIn) };
  });
  return { repo, isMessage: !within, sentences };
}

function read(all: readonly Gathered[], model: ReasonModel): Read[] {
  const texts = new Map<string, Gathered>();
  for (const each of all) {
    const first = texts.get(keyOf(each));
    texts.set(keyOf(each), first ? joined(first, each) : each);
  }
  return [...texts.values()].flatMap((each) => readPassages(each, model));
}
