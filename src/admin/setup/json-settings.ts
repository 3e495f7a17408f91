/**
 * JSON with comments and trailing commas. The parser's own `modify` reformats the lines around an edit, so the text is
 * spliced here: a new property goes first in its object, where it needs no comma added to anything else. A new item goes
 * last in its list, because Codex remembers by position which hooks are trusted.
 */
import { isDeepStrictEqual } from "node:util";
import {
  createScanner,
  findNodeAtLocation,
  type Node,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { withLf } from "../../text/decode.js";
import { type SettingsFormat, isObject, lineEndOf, Unparsable } from "./settings-file.js";

const LENIENT = { allowTrailingComma: true, allowEmptyContent: true };

export const jsonSettings: SettingsFormat = {
  parse(text) {
    const errors: ParseError[] = [];
    const value: unknown = parse(text, errors, LENIENT);
    const [error] = errors;
    if (error)
      throw new Unparsable(withLf(text.slice(0, error.offset)).split("\n").length, printParseErrorCode(error.error));
    if (value !== undefined && !isObject(value)) throw new Unparsable(1, "it is not a JSON object");
    return value ?? {};
  },

  withValue(text, keys, value) {
    const root = parseTree(text, [], LENIENT);
    const eol = lineEndOf(text);
    if (!root) return this.withValue(`${text}${/[^\r\n]$/.test(text) ? eol : ""}{}${eol}`, keys, value);
    const node = findNodeAtLocation(root, [...keys]);
    if (value === undefined) {
      if (node === root) return text.slice(0, root.offset) + text.slice(endOf(root)).replace(eol, "");
      return node ? without(text, node) : text;
    }
    if (node) {
      const old: unknown = parse(text.slice(node.offset, endOf(node)), [], LENIENT);
      if (!isObject(old) || !isObject(value))
        return splice(text, node.offset, endOf(node), printed(text, value, indentAt(text, node.offset)));
      // Key by key, so that comments between them stay.
      return Object.keys({ ...old, ...value })
        .filter((key) => !isDeepStrictEqual(old[key], value[key]))
        .reduce((edited, key) => this.withValue(edited, [...keys, key], value[key]), text);
    }
    const [outerKeys, key] = [keys.slice(0, -1), keys.at(-1) ?? ""];
    const parent = findNodeAtLocation(root, outerKeys);
    if (!parent) return this.withValue(text, outerKeys, typeof key === "number" ? [value] : { [key]: value });
    return withMember(text, parent, typeof key === "number" ? "" : `"${key}": `, value);
  },
};

function withMember(text: string, parent: Node, label: string, value: unknown): string {
  const eol = lineEndOf(text);
  const outer = indentAt(text, parent.offset);
  const [first, last] = [parent.children?.[0], parent.children?.at(-1)];
  const isBroken = (end: number) => /[\r\n]/.test(text.slice(parent.offset, end));
  const inner = first && isBroken(first.offset) ? indentAt(text, first.offset) : outer + indentUnit(text);
  const member = `${eol}${inner}${label}${printed(text, value, inner)}`;
  if (last && parent.type === "array") return splice(text, endOf(last), endOf(last), `,${member}`);
  // A comment beside the brace stays beside it.
  const at = parent.offset + 1 + (/^[ \t]*\/\/[^\r\n]*/.exec(text.slice(parent.offset + 1))?.[0].length ?? 0);
  return splice(text, at, at, member + (first ? "," : isBroken(endOf(parent)) ? "" : eol + outer));
}

function without(text: string, value: Node): string {
  const member = value.parent?.type === "property" ? value.parent : value;
  const parent = member.parent ?? member;
  const lead = /(?:\r\n|\r|\n)?[ \t]*$/.exec(text.slice(Math.max(0, member.offset - 200), member.offset))?.[0] ?? "";
  const start = member.offset - lead.length;
  const end = endOf(member);
  const inside = text.slice(parent.offset + 1, start) + text.slice(end, endOf(parent) - 1);
  if (inside.trim() === "") return splice(text, parent.offset + 1, endOf(parent) - 1, "");
  const next = commaAfter(text, member);
  if (next !== undefined) return splice(splice(text, next, next + 1, ""), start, end, "");
  const previous = commaAfter(text, parent.children?.at(-2));
  const rest = splice(text, start, end, "");
  return previous === undefined ? rest : splice(rest, previous, previous + 1, "");
}

function commaAfter(text: string, property: Node | undefined): number | undefined {
  if (!property) return undefined;
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(property));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function printed(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentUnit(text)).replaceAll("\n", lineEndOf(text) + indent);
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

function indentAt(text: string, offset: number): string {
  const lineStart = Math.max(text.lastIndexOf("\n", offset), text.lastIndexOf("\r", offset)) + 1;
  return /^[ \t]*/.exec(text.slice(lineStart, offset))?.[0] ?? "";
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function splice(text: string, start: number, end: number, inserted: string): string {
  return text.slice(0, start) + inserted + text.slice(end);
}
