/** The names and strings on a span's lines of code, by which it may lead to another. */
import { partsOf } from "../../text/terms.js";
import { codeAt, logs, openBrackets } from "../files/code-lines.js";
import { isCallable } from "../files/symbols.js";
import type { Matcher } from "../query/matching.js";
import { within } from "../rank/matched-lines.js";
import type { RankedSpan } from "../rank/ranked-span.js";

export type Use = {
  text: string;
  key: string;
  line: number;
  /** It has several words. One word is too common to mean one thing. */
  isCompound: boolean;
  isString: boolean;
  /** A string, a property or a constant, which other files can see as they cannot a variable. */
  isShared: boolean;
  isCalled: boolean;
  /** It is given a value here, also as a key or a named argument. */
  isAssigned: boolean;
};

const NAME_OR_STRING = /["'`]((?:--|\/)?[A-Za-z][\w.:/-]{2,80})["'`?]|[A-Za-z_]\w{2,80}/g;
const ASSIGNS = /^(?::(?=[^:])| ?:?=(?![=>]))/;
const NEAR_LINES = 2;

/** The same for `max-count`, `maxCount` and `MAX_COUNT`. */
export function keyOfName(name: string): string {
  return name.toLowerCase().replace(/[^a-z\d]/g, "");
}

/** What other code calls a span's definition, and the class around it. */
export function keysOfDefinition({ symbol = "" }: RankedSpan): string[] {
  return symbol.split(".").slice(-2).map(keyOfName);
}

type ReadSpan = { working: Map<number, string>; uses: Use[] };
const knownSpans = new WeakMap<object, Map<string, ReadSpan>>();

/** By number, the lines that do a span's work: no comments, log statements, lone brackets or a function's signature. */
export function workingLinesOf(span: RankedSpan): ReadonlyMap<number, string> {
  return read(span).working;
}

/** On its working lines. */
export function usesIn(span: RankedSpan): Use[] {
  return read(span).uses;
}

function read({ lines, outline, startLine, endLine, owner }: RankedSpan): ReadSpan {
  const known = knownSpans.get(outline) ?? new Map<string, ReadSpan>();
  knownSpans.set(outline, known);
  const range = `${startLine}-${endLine}`;
  if (known.has(range)) return known.get(range)!;
  const { working, uses } = known.set(range, { working: new Map(), uses: [] }).get(range)!;
  const own = outline.definitions[owner ?? -1];
  const bodyLine = own && isCallable(own) ? Math.min(own.signature.endLine + 1, own.endLine) : 0;
  for (let line = Math.max(startLine, bodyLine), openInLog = 0; line <= endLine; line++) {
    const code = codeAt(lines, outline, line);
    if (openInLog > 0 || (logs(code) && /^\s*[\w.:?]+!?\(/.test(code))) {
      openInLog = Math.max(0, openInLog + openBrackets(code));
      continue;
    }
    if (!/\w/.test(code) || code.trim() === "end") continue;
    working.set(line, code);
    for (const { 0: name, 1: string, index } of code.matchAll(NAME_OR_STRING)) {
      const isString = string !== undefined;
      const isShared = isString || /[.@>]/.test(code.charAt(index - 1)) || !/[a-z]/.test(name);
      const isAssigned = ASSIGNS.test(code.slice(index + name.length, index + name.length + 3));
      const isCalled = code[index + name.length] === "(";
      if (line === own?.nameLine && name === own.name && isCalled) continue;
      // A route is often written whole at one end, and only by its last segment at the other.
      for (const each of isString ? new Set([string, string.replace(/.*[.:/](?=.)/, "")]) : [name])
        uses.push({
          text: each,
          key: keyOfName(each),
          line,
          isCompound: partsOf(each).length > 1,
          isString,
          isShared,
          isCalled,
          isAssigned,
        });
    }
  }
  return { working, uses };
}

/** Near a guess, or with no guesses near any word of the query. */
export function isNearMatch(matcher: Matcher, { matched }: RankedSpan, line: number, nearLines = NEAR_LINES): boolean {
  return within(matched, { startLine: line - nearLines, endLine: line + nearLines }).some(({ terms }) =>
    terms.some((term) => !matcher.hasGuesses || matcher.terms[term]!.guess),
  );
}

/** The guesses of several words, as `keyOfName` gives them. A single word names too many things. */
export function guessedNames({ terms }: Matcher): string[] {
  return terms.flatMap(({ guess, word }) => (guess && partsOf(guess.text).length > 1 ? [word] : []));
}
