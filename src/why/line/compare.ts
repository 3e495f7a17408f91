/** The features that compare a passage with traced code. */
import { posix } from "node:path";
import type { TracedPlace } from "../../lineage/types.js";
import { withoutComments } from "../../syntax/comments.js";
import { cut } from "../../text/display.js";
import { Lines } from "../../text/lines.js";
import { keyTermsOf, wordsOf } from "../../text/terms.js";
import { fewness } from "../rank/features.js";
import type { Read } from "../rank/measure.js";
import type { Measured } from "../rank/rank.js";
import type { CodeAround } from "../sources/gathered.js";
import { namesIn, openersAbove } from "../sources/surroundings.js";

/** The words by which someone would speak of the code. Each term has its rarity in the file, from 0 to 1. */
export type CodeWords = { names: string[]; own: Map<string, number>; near: Map<string, number> };

const NEARBY_LINES = 4;
/** Of a long block, the head says what it is. */
const BLOCK_LINES = 12;
/** More than this is minified code or data. */
const LONGEST_CHARS = 4000;
/** A term that the code has this often singles nothing out. */
const COMMON_COUNT = 100;

/** `meant` is the part of the code that was asked about. */
export function wordsOfCode(
  { path, fileText, startLine, endLine }: Omit<TracedPlace, "commit">,
  meant?: string,
): CodeWords {
  // A comment would only be found to match itself.
  const lines = new Lines(withoutComments(path, fileText));
  const head = cut(meant ?? lines.slice(startLine, Math.min(endLine, startLine + 1)), LONGEST_CHARS);
  const near = [
    posix.parse(path).name,
    ...openersAbove(lines, startLine).map((line) => lines.slice(line)),
    lines.slice(Math.max(1, startLine - NEARBY_LINES), Math.min(endLine, startLine + BLOCK_LINES) + NEARBY_LINES),
  ].join("\n");
  const rarity = rarityIn(lines.text);
  const weighed = (text: string) => new Map(keyTermsOf(cut(text, LONGEST_CHARS)).map((term) => [term, rarity(term)]));
  const own = weighed(head);
  const numbers = wordsOf(head).filter((word) => /^\d{2,}$/.test(word));
  return {
    names: [...namesIn(head), ...numbers],
    own,
    near: new Map([...weighed(near)].filter(([term]) => !own.has(term))),
  };
}

export function compareWithCode(words: CodeWords, passages: readonly Read[]): Measured[] {
  const changes = new Map<CodeAround | undefined, ChangeWords>();
  return passages.map(({ passage, gathered, chances, features }) => {
    const { facts, code } = gathered;
    const change = changes.get(code) ?? wordsOfChange(code);
    changes.set(code, change);
    const sentences = passage.sentences.map(({ text }) => keyTermsOf(text));
    const terms = [...new Set(sentences.flat())];
    const worth = (among: readonly string[], weigh: (term: string) => number) =>
      saturated(among.reduce((sum, term) => sum + weigh(term), 0));
    const ofLine = (term: string) => (words.own.get(term) ?? 0) * change.rarity(term);
    const ofNear = (term: string) =>
      (words.near.get(term) ?? (change.near.has(term) && !words.own.has(term) ? 0.3 : 0)) * change.rarity(term);
    const isElsewhere = (term: string) =>
      !words.own.has(term) && !words.near.has(term) && !change.near.has(term) && change.rarity(term) < 1;
    const ofEither = (term: string) => ofLine(term) + ofNear(term) / 2;
    const reason = features.statesReason ?? 0;
    const smallness = facts.fewOtherLines ?? 0;
    const lineWords = worth(terms, ofLine);
    return {
      passage,
      gathered,
      features: {
        ...features,
        ...facts,
        namesLine: Number(words.names.some((name) => passage.quote.text.includes(name))),
        lineWords,
        editWords: facts.origin ? 0 : worth(terms, (term) => Number(change.edited.has(term)) * change.rarity(term)),
        nearWords: worth(terms, ofNear),
        elsewhereWords: terms.filter(isElsewhere).length / (terms.length + 2),
        titleWords: worth(keyTermsOf(passage.title), ofEither),
        reasonOnTopic: Math.max(...sentences.map((each, at) => (chances[at] ?? 0) * worth(each, ofEither))),
        reasonOfSmallCommit: reason * smallness,
        reasonOfWriter: reason * (facts.wroteLine ?? 0),
        reasonAtLine: reason * (facts.commentAbove ?? 0),
        wordsOfLargeCommit: gathered.commit ? (1 - smallness) * worth(terms, ofEither) : 0,
      },
    };
  });
}

/** `rarity` is among the commit's other changes. */
type ChangeWords = { edited: Set<string>; near: Set<string>; rarity: (term: string) => number };

function wordsOfChange({ added = "", removed = "", near = "", elsewhere = "" }: CodeAround = {}): ChangeWords {
  return {
    edited: new Set(keyTermsOf(`${added} ${removed}`)),
    near: new Set(keyTermsOf(near)),
    rarity: rarityIn(elsewhere),
  };
}

/** A stem is nearly always the start of its word, so counting it as a substring spares stemming the whole text. */
function rarityIn(text: string): (term: string) => number {
  const lowerCase = text.toLowerCase();
  const known = new Map<string, number>();
  return (term) => {
    const rarity = known.get(term) ?? fewness(lowerCase.split(term, COMMON_COUNT).length - 1, 2 * COMMON_COUNT);
    known.set(term, rarity);
    return rarity;
  };
}

function saturated(sum: number): number {
  return sum / (sum + 1);
}
