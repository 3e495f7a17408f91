/** One of a caller's `terms`: plain text, found in any letter case, inside longer names and in other spellings. */

/** `dns` or `id` lies by chance inside many words, so it must be a whole part of a name. */
const LONGEST_SHORT_GUESS = 3;
const WORD_BREAK = /[\s_-]+|(?<=\p{Ll})(?=\p{Lu})/u;
const PART_GOES_ON = /^(?:\p{L}\p{Ll}|\p{Lu}\p{Lu}|\p{N}\p{N})$/u;
/** Such as `-i`. Its letter says nothing without the dash, and in the other case it is another option. */
const SHORT_OPTION = /(?<![\w-])-[A-Za-z](?![\w-])/g;

/** V8 compiles a pattern to bytecode first, and again to machine code, unless its first text is this long. */
const LONG_TEXT = "\n".repeat(1001);

export function shortOptionsIn(text: string): string[] {
  return text.match(SHORT_OPTION) ?? [];
}

export class Guess {
  readonly text: string;
  readonly #pattern: RegExp;
  readonly #isShort: boolean;

  constructor(text: string) {
    this.text = text;
    const words = text.normalize().split(WORD_BREAK).filter(Boolean);
    const spelled = (word: string) => Array.from(word, escaped).join("[_-]?");
    this.#pattern =
      shortOptionsIn(text)[0] === text
        ? new RegExp(String.raw`(?<![\w-])${text}(?![\w-])`, "g")
        : new RegExp(words.map(spelled).join(String.raw`[\s_-]{0,8}`) || escaped(text), "gi");
    LONG_TEXT.search(this.#pattern);
    this.#isShort = text.length <= LONGEST_SHORT_GUESS;
  }

  isIn(text: string): boolean {
    return this.#isShort ? this.offsetsIn(text, 1).length > 0 : text.search(this.#pattern) >= 0;
  }

  /** Where each occurrence starts. */
  offsetsIn(text: string, most = Infinity): number[] {
    const offsets: number[] = [];
    const pattern = this.#pattern;
    const splitsPart = (at: number) => at > 0 && PART_GOES_ON.test(text.slice(at - 1, at + 1));
    pattern.lastIndex = 0;
    for (let match; offsets.length < most && (match = pattern.exec(text)); ) {
      if (!this.#isShort || !(splitsPart(match.index) || splitsPart(pattern.lastIndex))) offsets.push(match.index);
    }
    return offsets;
  }
}

function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, String.raw`\$&`);
}
