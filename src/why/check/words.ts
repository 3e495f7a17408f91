/** Code as a list of words that no formatter changes, and as the runs of three words by which two edits are compared. */
import { isNameOrLiteral } from "../../lineage/code/bag.js";
import { type Dialect, dialectOf, tokenize } from "../../lineage/code/tokens.js";

export type Word = {
  text: string;
  line: number;
  /** Its offset in the text. */
  start: number;
  /** `name` is also a literal. A `message` is a string of several words, and `syntax` a keyword or a mark. */
  kind: "name" | "call" | "message" | "syntax";
};

export type CountsByText = Map<string, number>;
/** How much more often the code has each run, and each word, after an edit. What only moved cancels out. */
export type Totals = { runs: CountsByText; words: CountsByText };

const OPERATOR = /^[-+*/%=!<>&|^?:]+$/;
const LAYOUT = /^[;,.{()\\]$/;
/** What a style checker swaps for each other. */
const SPELLINGS = new Map(Object.entries({ "&&": "and", "||": "or", "!": "not", "=>": ":", end: "}" }));
const KEYWORD =
  /^(?:end|then|unless|throw|raise|break|continue|goto|val|fun|rescue|begin|true|false|null|nil|none|undefined)$/i;
const MESSAGE = /\S \S.* |[#$]\{/;

/** With no comments, and of all brackets only those that say something: `[`, `]`, `()` and the end of a block. */
export function wordsOf(text: string, path: string): Word[] {
  return wordsIn(text, dialectOf(path));
}

function wordsIn(text: string, dialect: Dialect): Word[] {
  const tokens = tokenize(text, dialect);
  const words: Word[] = [];
  const indents = [0];
  let [closedAt, line, start] = [-1, 0, 0];
  const add = (word: string, kind: Word["kind"] = "syntax") => words.push({ text: word, line, start, kind });
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at]!;
    const { type, indent } = token;
    ({ line, start } = token);
    // In Python a block ends where a line outside any brackets is indented less.
    if (dialect.name === "python" && indent >= 0 && at > closedAt) {
      for (; indent < indents.at(-1)!; indents.pop()) add("}");
      if (indent > indents.at(-1)!) indents.push(indent);
    }
    closedAt = Math.max(closedAt, token.mate);
    if (type === "string" && token.text.includes("\n")) {
      // A patch may show only the middle of it, which then reads as code.
      for (const word of wordsIn(token.text.replace(/^r?["'`]+|["'`]+$/g, ""), dialect))
        words.push({ ...word, line: line + word.line - 1, start: start + word.start });
    } else if (type === "string") {
      add(token.text.replace(/\\?['"`]/g, '"'), MESSAGE.test(token.text) ? "message" : "name");
    } else if (type === "word") {
      const isKeyword = !isNameOrLiteral(token) || KEYWORD.test(token.text);
      add(
        SPELLINGS.get(token.text) ?? token.text,
        isKeyword ? "syntax" : tokens[at + 1]?.text === "(" ? "call" : "name",
      );
    } else if (token.text === "(" && token.mate === at + 1) {
      add("()");
    } else if (!LAYOUT.test(token.text)) {
      let mark = token.text;
      const continues = (next = tokens[at + 1]) =>
        next?.start === start + mark.length && next.text !== "!" && OPERATOR.test(mark + next.text) && mark.length < 3;
      while (continues()) mark += tokens[++at]!.text;
      add(SPELLINGS.get(mark) ?? mark);
    }
  }
  return words;
}

export function isName({ kind }: Word): boolean {
  return kind === "name" || kind === "call";
}

/** An operator, a number or a truth value. */
export function isValue({ text }: Word): boolean {
  return OPERATOR.test(text) || /^(?:\d\w*|true|false|and|or|not)$/i.test(text);
}

/** The run that starts at a word. Past either end of the text there are empty words. */
function runAt(words: readonly Word[], at: number): string {
  return `${words[at]?.text ?? ""} ${words[at + 1]?.text ?? ""} ${words[at + 2]?.text ?? ""}`;
}

/** Those that hold any word from `from` up to `to`; where the two are equal, those that span that point. */
export function runsOver(words: readonly Word[], from: number, to: number): string[] {
  const runs: string[] = [];
  for (let at = from - 2; at < to; at++) runs.push(runAt(words, at));
  return runs;
}

const runSets = new WeakMap<readonly Word[], Set<string>>();

/** All those of a file. */
export function runsOf(words: readonly Word[]): Set<string> {
  if (!runSets.has(words)) runSets.set(words, new Set(runsOver(words, 0, words.length)));
  return runSets.get(words)!;
}

/** How much more often each text is in `after` than in `before`. Those that are as often in both are left out. */
export function growth(before: Iterable<string>, after: Iterable<string>): CountsByText {
  const counts: CountsByText = new Map();
  for (const text of before) counts.set(text, (counts.get(text) ?? 0) - 1);
  for (const text of after) counts.set(text, (counts.get(text) ?? 0) + 1);
  return withoutZeros(counts);
}

function withoutZeros(counts: CountsByText): CountsByText {
  for (const [text, count] of counts) if (count === 0) counts.delete(text);
  return counts;
}

export function totalsOf(parts: readonly Totals[]): Totals {
  return { runs: sumOf(parts.map(({ runs }) => runs)), words: sumOf(parts.map(({ words }) => words)) };
}

function sumOf(all: Iterable<CountsByText>): CountsByText {
  const sum: CountsByText = new Map();
  for (const counts of all) for (const [text, count] of counts) sum.set(text, (sum.get(text) ?? 0) + count);
  return withoutZeros(sum);
}

/** Whether the edit that made these runs and words grow wrote this word: it brought the word, and with its neighbours. */
export function wasWritten(words: readonly Word[], at: number, grown: Totals): boolean {
  if ((grown.words.get(words[at]!.text) ?? 0) <= 0) return false;
  return runsOver(words, at, at + 1).filter((run) => (grown.runs.get(run) ?? 0) > 0).length >= 2;
}

export function shareOf<Item>(items: readonly Item[], test: (item: Item) => unknown): number {
  return items.length === 0 ? 0 : items.filter(test).length / items.length;
}
