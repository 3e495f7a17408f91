/** Finds the statements, blocks and definitions in a file's tokens, by brackets and indentation alone. */
import { firstWhere } from "../../text/sorted.js";
import { type Dialect, type Token, tokenize } from "./tokens.js";

/** Token indexes; `end` is exclusive. */
export type TokenRange = { readonly start: number; readonly end: number };

/** What starts on one line. An `else`, `catch` or `finally` is a unit of its own, after the one that it continues. */
export type CodeUnit = TokenRange & {
  /** Where the body starts; `end` if there is none. */
  readonly headEnd: number;
  /** `statement`, `function`, `type`, or a kind of control flow such as `if` or `loop`. */
  readonly kind: string;
  /** The token that names a function or a type. */
  readonly name?: number;
  readonly parent?: CodeUnit;
};

const words = (list: string) => new Set(list.split(" "));
const CONTROL = new Map(
  Object.entries({
    if: "if elif elsif elseif unless guard",
    else: "else",
    loop: "for foreach while until do loop",
    switch: "switch match when select",
    case: "case default",
    try: "try begin",
    catch: "catch except rescue",
    finally: "finally ensure",
    with: "with using synchronized lock",
  }).flatMap(([kind, keywords]) => keywords.split(" ").map((keyword) => [keyword, kind] as const)),
);
const CONTINUATIONS = words("else elif elsif elseif catch except rescue finally ensure");
const BLOCK_ENDS = words("end fi done esac");
const TYPE_KEYWORDS = words("class interface enum struct trait impl module defmodule namespace object record type");
const FUNCTION_KEYWORDS = words("function def defp fn func fun sub");
const NEVER_DECLARES = words("new return throw await yield go defer");

export class Structure {
  readonly tokens: readonly Token[];
  /** In order of `start`. */
  readonly units: CodeUnit[] = [];
  readonly #hasBraces: boolean;
  #places: Map<string, number[]> | undefined;

  constructor(text: string, dialect: Dialect) {
    this.tokens = tokenize(text, dialect);
    this.#hasBraces = dialect.hasBraces;
    let parent: CodeUnit | undefined;
    for (let at = 0; at < this.tokens.length; at++) {
      const start = this.tokens[at]!.indent < 0 ? undefined : this.#firstOfUnit(at);
      if (start === undefined) continue;
      while (parent && parent.end <= start) parent = parent.parent;
      parent = this.#read(start, this.tokens[at]!.indent, parent);
      this.units.push(parent);
    }
  }

  /** The index of the first token that starts at or after a character offset. */
  tokenFrom(offset: number): number {
    return firstWhere(this.tokens, (token) => token.start >= offset);
  }

  /** The units that start inside a range of tokens. */
  unitsIn({ start, end }: TokenRange): CodeUnit[] {
    const from = (token: number) => firstWhere(this.units, (unit) => unit.start >= token);
    return this.units.slice(from(start), from(end));
  }

  /** The innermost unit that holds a token. */
  unitAround(token: number): CodeUnit | undefined {
    let unit = this.units[firstWhere(this.units, (each) => each.start > token) - 1];
    while (unit && unit.end <= token) unit = unit.parent;
    return unit;
  }

  /** Part of a line, or of several, taken as a statement. */
  fragment({ start, end }: TokenRange): CodeUnit {
    return { start, headEnd: end, end, kind: "statement", parent: this.unitAround(start) };
  }

  /** The unit, then each `else`, `catch` or `finally` that follows it. */
  chainOf(unit: CodeUnit): CodeUnit[] {
    const chain = [unit];
    for (let last = unit; CONTINUATIONS.has(this.#textAt(last.end)); ) {
      const [next] = this.unitsIn({ start: last.end, end: last.end + 2 });
      if (!next || next.parent !== unit.parent) break;
      chain.push((last = next));
    }
    return chain;
  }

  /** The indexes of the tokens that are this word or string. */
  placesOf(word: string): readonly number[] {
    if (!this.#places) {
      this.#places = new Map();
      for (let at = 0; at < this.tokens.length; at++) {
        const { text, type } = this.tokens[at]!;
        if (type !== "mark" && !this.#places.get(text)?.push(at)) this.#places.set(text, [at]);
      }
    }
    return this.#places.get(word) ?? [];
  }

  nameOf(unit: CodeUnit): string | undefined {
    return unit.name === undefined ? undefined : this.#textAt(unit.name);
  }

  #textAt(at: number): string {
    return this.tokens[at]?.text ?? "";
  }

  /** Steps over what closes an earlier unit: the unit on `} else if (x) {` starts at `if`. */
  #firstOfUnit(lineStart: number): number | undefined {
    let at = lineStart;
    const isOnLine = () => at === lineStart || this.tokens[at]?.indent === -1;
    while (isOnLine() && ")]};,".includes(this.#textAt(at))) at++;
    if (!isOnLine() || (at > lineStart && !CONTINUATIONS.has(this.#textAt(at)))) return undefined;
    const isAlone = this.tokens[at + 1]?.indent !== -1;
    if (isAlone && (BLOCK_ENDS.has(this.#textAt(at)) || (this.#textAt(at) === "{" && this.#textAt(at - 1) === ")")))
      return undefined;
    return !isAlone && this.#textAt(at) === "else" && this.#textAt(at + 1) === "if" ? at + 1 : at;
  }

  #read(start: number, indent: number, parent: CodeUnit | undefined): CodeUnit {
    const isName = /^[=.,]$/.test(this.#textAt(start + 1));
    const control = isName ? undefined : CONTROL.get(this.#textAt(start));
    const { end, body } = this.#extent(start, indent, control !== undefined);
    if (control) {
      const condition = this.#textAt(start + 1) === "(" ? this.tokens[start + 1]!.mate + 1 : 0;
      return { start, headEnd: body ?? (condition || end), end, kind: control, name: undefined, parent };
    }
    const declared = body === undefined ? undefined : this.#declared(start, body);
    const headEnd = body ?? this.#endOfOpeningLine(start, end);
    return { start, headEnd, end, kind: declared?.kind ?? "statement", name: declared?.name, parent };
  }

  #extent(start: number, indent: number, isControl: boolean): { end: number; body?: number } {
    const { tokens } = this;
    let body: number | undefined;
    let byIndentation = !this.#hasBraces;
    let mayOpenBelow = this.#hasBraces;
    for (let at = start; ; ) {
      const token = tokens[at]!;
      if (token.mate >= 0 && token.mate < start) return { end: at, body };
      if (token.text === "{" && token.mate > at) {
        const isBody = tokens[token.mate]!.line > token.line || (this.#hasBraces && this.#textAt(at - 1) === ")");
        if (isBody) body ??= at;
      }
      at = Math.max(at, token.mate) + 1;
      const last = this.#textAt(at - 1);
      const next = tokens[at];
      if (!next || (last === "}" && !byIndentation && CONTINUATIONS.has(next.text))) return { end: at, body };
      if (next.indent < 0) continue;
      if (!byIndentation && (last === ";" || (last === "}" && next.type === "word"))) return { end: at, body };
      if (mayOpenBelow && next.text === "{" && body === undefined && last !== ",") {
        // Only once: in a file with one object a line, each line would run on to the last.
        mayOpenBelow = false;
        continue;
      }
      if (next.indent <= indent) {
        const closes = body !== undefined && next.indent === indent && BLOCK_ENDS.has(next.text);
        return { end: closes ? at + 1 : at, body };
      }
      if (body === undefined && last === ":") byIndentation = true;
      const isComplete = tokens[at - 1]!.type !== "mark" || ")]".includes(last) || (last === "?" && !this.#hasBraces);
      const opensStatement = next.type === "word" || next.text === "@";
      if (last === ":" || (isComplete && opensStatement && (isControl || !this.#hasBraces))) body ??= at;
    }
  }

  /** A call that takes a callback or a table has a body too, from the end of its first line. */
  #endOfOpeningLine(start: number, end: number): number {
    let at = start + 1;
    while (at < end && this.tokens[at]!.indent < 0) at++;
    return at < end && this.#textAt(at - 1) === "{" ? at - 1 : end;
  }

  #declared(start: number, headEnd: number): { kind: string; name: number } | undefined {
    let sawKeyword = false;
    for (let at = start; at < headEnd; at++) {
      const { text, type, mate } = this.tokens[at]!;
      const next = this.tokens[at + 1];
      if (text === "@") {
        at = this.#textAt(at + 2) === "(" ? Math.max(at, this.tokens[at + 2]!.mate) : at + 1;
      } else if (NEVER_DECLARES.has(text)) {
        return undefined;
      } else if (TYPE_KEYWORDS.has(text) && next?.type === "word" && this.#textAt(at - 1) !== ".") {
        return { kind: "type", name: at + 1 };
      } else if (FUNCTION_KEYWORDS.has(text)) {
        sawKeyword = true;
        if (next?.type === "word" && this.#textAt(at + 2) !== ".") return { kind: "function", name: at + 1 };
      } else if (text === "=" || (text === ":" && FUNCTION_KEYWORDS.has(next?.text ?? ""))) {
        const isFunction = /^(?:function|func|async|\()$/.test(next?.text ?? "") && at > start;
        return isFunction ? { kind: "function", name: at - 1 } : undefined;
      } else if (type === "word" && next?.text === "(" && text !== "pub") {
        const isCall = !sawKeyword && (!this.#hasBraces || this.#textAt(at - 1) === ".");
        return isCall ? undefined : { kind: "function", name: at };
      } else if (mate > at) {
        at = mate;
      }
    }
    return undefined;
  }
}

/** The function or type that a unit is in. */
export function scopeOf(unit: CodeUnit): CodeUnit | undefined {
  let scope = unit.parent;
  while (scope && scope.name === undefined) scope = scope.parent;
  return scope;
}
