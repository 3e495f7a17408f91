/**
 * JSON with comments and trailing commas. The parser's own `modify` reformats the lines around an edit, so the text is
 * spliced here: a new property goes first in its object, where it needs no comma added to anything else.
 */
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
import { type Entry, type Format, isEntry, lineEndOf, SERVER_NAME, Unparsable } from "./settings-file.js";

const LENIENT = { allowTrailingComma: true, allowEmptyContent: true };

export const jsonSettings: Format = {
  parse(text) {
    const errors: ParseError[] = [];
    const value: unknown = parse(text, errors, LENIENT);
    const [error] = errors;
    if (error)
      throw new Unparsable(withLf(text.slice(0, error.offset)).split("\n").length, printParseErrorCode(error.error));
    if (value !== undefined && !isEntry(value)) throw new Unparsable(1, "it is not a JSON object");
    return value ?? {};
  },

  withEntry(text, serversKey, entry) {
    const root = parseTree(text, [], LENIENT);
    const eol = lineEndOf(text);
    if (!root)
      return entry ? this.withEntry(`${text}${/[^\r\n]$/.test(text) ? eol : ""}{}${eol}`, serversKey, entry) : text;
    const servers = findNodeAtLocation(root, [serversKey]);
    const ours = findNodeAtLocation(root, [serversKey, SERVER_NAME]);
    if (!entry) return ours ? withoutEmptyServers(withoutProperty(text, ours), serversKey) : text;
    if (ours) return splice(text, ours.offset, endOf(ours), printed(text, entry, indentAt(text, ours.offset)));
    return servers
      ? withProperty(text, servers, SERVER_NAME, entry)
      : withProperty(text, root, serversKey, { [SERVER_NAME]: entry });
  },
};

function withProperty(text: string, object: Node, key: string, value: Entry): string {
  const eol = lineEndOf(text);
  const outer = indentAt(text, object.offset);
  const first = object.children?.[0];
  const isBroken = (end: number) => /[\r\n]/.test(text.slice(object.offset, end));
  const inner = first && isBroken(first.offset) ? indentAt(text, first.offset) : outer + indentUnit(text);
  // A comment beside the brace stays beside it.
  const at = object.offset + 1 + (/^[ \t]*\/\/[^\r\n]*/.exec(text.slice(object.offset + 1))?.[0].length ?? 0);
  const after = first ? "," : isBroken(endOf(object)) ? "" : eol + outer;
  return splice(text, at, at, `${eol}${inner}"${key}": ${printed(text, value, inner)}${after}`);
}

function withoutProperty(text: string, value: Node): string {
  const property = value.parent ?? value;
  const object = property.parent ?? property;
  const lead =
    /(?:\r\n|\r|\n)?[ \t]*$/.exec(text.slice(Math.max(0, property.offset - 200), property.offset))?.[0] ?? "";
  const start = property.offset - lead.length;
  const end = endOf(property);
  const inside = text.slice(object.offset + 1, start) + text.slice(end, endOf(object) - 1);
  if (inside.trim() === "") return splice(text, object.offset, endOf(object), "{}");
  const next = commaAfter(text, property);
  if (next !== undefined) return splice(splice(text, next, next + 1, ""), start, end, "");
  const previous = commaAfter(text, object.children?.at(-2));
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

/** Takes away what `withEntry` had to add to hold the entry. */
function withoutEmptyServers(text: string, serversKey: string): string {
  const root = parseTree(text, [], LENIENT);
  const servers = root && findNodeAtLocation(root, [serversKey]);
  const rest = servers?.length === "{}".length ? withoutProperty(text, servers) : text;
  return rest.trim() === "{}" ? "" : rest;
}

function printed(text: string, value: Entry, indent: string): string {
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
