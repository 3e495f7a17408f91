/**
 * Cuts a file into tokens without a grammar, since a trace reads many versions of it, in any language, some of which
 * never compiled. It needs to know only what a comment and a string look like. The patterns in syntax/ are no use
 * here: they let an unclosed string run to the end of the file, and match a whole file at once.
 */
import { type Language, languageOf } from "../../syntax/languages.js";
import { isProse } from "../../syntax/roles.js";

export type Token = {
  readonly text: string;
  readonly type: "word" | "string" | "mark";
  readonly start: number;
  readonly line: number;
  /** The column of a token that starts its line; -1 for any other. */
  readonly indent: number;
  /** The index of the matching bracket, or -1. */
  mate: number;
};

export type Dialect = {
  readonly name: string;
  /** Matches a comment, as group 1, or a string. */
  readonly pattern: RegExp;
  /** Whether `;` and `}` end a statement, whatever the indentation says. */
  readonly hasBraces: boolean;
};

// Strings are bounded so that a stray quote cannot make the scan quadratic.
const LONGEST_STRING = 2000;
const quoted = (quote: string) => String.raw`${quote}(?:[^${quote}\\\n]|\\[^]){0,${LONGEST_STRING}}${quote}`;
const DOUBLE = quoted('"');
const SINGLE = quoted("'");
const CHARACTER = String.raw`'(?:[^'\\\n]|\\[^\n][^'\n]{0,8})'`;
const TRIPLE = String.raw`"""[^]{0,20000}?"""|'''[^]{0,20000}?'''`;
const BACKTICK = String.raw`\x60(?:[^\x60\\]|\\[^]){0,20000}\x60`;
const RAW_BACKTICK = String.raw`\x60[^\x60]{0,20000}\x60`;
const REGEX = String.raw`\/(?<=(?:[(,=:[!&|?>]|return)\s{0,40}\/)(?:[^\\/\n[]|\\.|\[(?:[^\]\\\n]|\\.){0,200}\]){1,2000}\/`;
const SLASHES = String.raw`\/\/.*|\/\*[^]*?(?:\*\/|$)`;
const HASH = String.raw`#(?<![$\{]#).*`;
const DOCSTRING = String.raw`(?=[r"'])(?<=(?:^|\n)[ \t]{0,80})r?(?:${TRIPLE})`;
/** Formatters write `\strlen` for `strlen`. */
const GLOBAL_NAMESPACE = String.raw`\\(?<!\w\\)`;
const NOTHING = "(?!)";

function dialect(name: string, hasBraces: boolean, skipped: string, ...strings: string[]): Dialect {
  const pattern = new RegExp(`(${skipped})|${strings.join("|")}`, "y");
  return { name, pattern, hasBraces };
}

/** For documents, and for tracing a comment. The marks that start a comment's lines move when it is refilled. */
export const PROSE = dialect("prose", false, String.raw`[*#/>]+|"""`, NOTHING);

const SCRIPT = dialect("script", true, SLASHES, DOUBLE, SINGLE, BACKTICK, REGEX);
const C = dialect("c", true, SLASHES, TRIPLE, DOUBLE, CHARACTER, RAW_BACKTICK);
const UNKNOWN = dialect("unknown", false, NOTHING, DOUBLE);
const BY_LANGUAGE: [Language[], Dialect][] = [
  [["typescript", "tsx", "javascript", "component"], SCRIPT],
  [["c", "cpp", "csharp", "java", "kotlin", "scala", "swift", "rust", "zig", "go"], C],
  [["php"], dialect("php", true, `${SLASHES}|${GLOBAL_NAMESPACE}`, DOUBLE, SINGLE)],
  [["dart", "css", "json", "protobuf", "slashComments"], dialect("two quotes", true, SLASHES, TRIPLE, DOUBLE, SINGLE)],
  [["python"], dialect("python", false, `${HASH}|${DOCSTRING}`, TRIPLE, DOUBLE, SINGLE)],
  [
    ["ruby", "elixir", "bash", "yaml", "ini", "hcl", "terraform", "graphql", "hashComments"],
    dialect("hash", false, HASH, TRIPLE, DOUBLE, SINGLE),
  ],
  [["lua", "haskell", "sql", "dashComments"], dialect("dashes", false, "--.*", DOUBLE, SINGLE)],
  [["markdown", "rst", "asciidoc"], PROSE],
];

export function dialectOf(path: string): Dialect {
  const language = languageOf(path);
  if (!language) return isProse(path) ? PROSE : UNKNOWN;
  return BY_LANGUAGE.find(([all]) => all.includes(language))?.[1] ?? UNKNOWN;
}

/** By character code. `special` may open a comment or a string; only there is the dialect's pattern tried, which is slow. */
const CLASSES = Array.from({ length: 0xa1 }, (_, code) => {
  const character = String.fromCharCode(code);
  return /\s/.test(character)
    ? "space"
    : /[\w$]/.test(character)
      ? "word"
      : /["'`/#*>\\-]/.test(character)
        ? "special"
        : "mark";
});
const classAt = (text: string, at: number) => CLASSES[text.charCodeAt(at)] ?? "word";

export function tokenize(text: string, syntax: Dialect): Token[] {
  const { pattern } = syntax;
  const tokens: Token[] = [];
  let line = 1;
  let lineStart = 0;
  let lineEnd = endOfLine(text, 0);
  let lastEnd = -1;
  let unclosedUntil = 0;
  for (let start = 0, end = 1; start < text.length; start = end++) {
    const opening = classAt(text, start);
    if (opening === "space") continue;
    let type: Token["type"] = opening === "word" ? "word" : "mark";
    if (start >= unclosedUntil && (opening === "special" || (text[start] === "r" && text[end] === '"'))) {
      pattern.lastIndex = start;
      const match = pattern.exec(text);
      if (match) [end, type] = [pattern.lastIndex, "string"];
      if (match?.[1] !== undefined) continue;
      // In a run of escaped quotes each would scan as far again.
      if (!match && text[start - 1] === "\\" && lineEnd - start > LONGEST_STRING)
        unclosedUntil = start + LONGEST_STRING;
    }
    while (type === "word" && end < text.length && classAt(text, end) === "word") end++;
    for (; lineEnd < start; line++) {
      lineStart = lineEnd + 1;
      lineEnd = endOfLine(text, lineStart);
    }
    const indent = lastEnd >= lineStart ? -1 : syntax === PROSE ? 0 : indentAt(text, lineStart);
    tokens.push({ text: text.slice(start, end), type, start, line, indent, mate: -1 });
    lastEnd = end;
  }
  if (syntax !== PROSE) pairBrackets(tokens);
  return tokens;
}

function endOfLine(text: string, from: number): number {
  const end = text.indexOf("\n", from);
  return end < 0 ? text.length : end;
}

const TAB_COLUMNS = 8;

function indentAt(text: string, lineStart: number): number {
  let columns = 0;
  for (let at = lineStart; text[at] === " " || text[at] === "\t"; at++) columns += text[at] === " " ? 1 : TAB_COLUMNS;
  return columns;
}

/** A stray bracket, as in an `#ifdef` branch, stays unpaired, and spoils no more than this many around it. */
const STRAY_BRACKETS = 3;

function pairBrackets(tokens: Token[]): void {
  const open: number[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at]!;
    const { text } = token;
    if (text === "(" || text === "[" || text === "{") open.push(at);
    const opener = text === ")" ? "(" : text === "]" ? "[" : text === "}" ? "{" : undefined;
    if (!opener) continue;
    for (let depth = open.length - 1; depth >= Math.max(0, open.length - STRAY_BRACKETS); depth--) {
      const candidate = tokens[open[depth]!]!;
      if (candidate.text === opener) {
        candidate.mate = at;
        token.mate = open[depth]!;
        open.length = depth;
      }
      if (candidate.text === opener || candidate.text === "{") break;
    }
  }
}

/** The tokens' texts without what a formatter changes: semicolons, trailing commas and the style of quotes. */
export function withoutFormatting(tokens: readonly Token[]): string[] {
  return tokens.flatMap(({ text, type }, at) => {
    if (text === ";" || (text === "," && ")]}".includes(tokens[at + 1]?.text ?? ")"))) return [];
    return type === "string" ? text.replace(/\\?['"`]/g, '"') : text;
  });
}
