/** Outlines SQL, protobuf, GraphQL and Terraform. Their definitions each start a line, so a pattern finds them. */
import type { Lines } from "../text/lines.js";
import { indentOf, isBlankLine, plainBreaks } from "./breaks.js";
import { blankedOut } from "./comments.js";
import type { Language } from "./languages.js";
import { Margins } from "./margins.js";
import type { Comment, Definition, Outline } from "./types.js";

/** It gives the groups `name`, and `kind` unless the rule has one. `inside` is the kinds that may hold such a line. */
type LineRule = { line: RegExp; kind?: string; inside?: RegExp };

const SQL_NAME = String.raw`(?:if not exists )?(?:["\x60[]?\w+["\x60\]]?\.){0,2}["\x60[]?(?<name>\w+)`;
const SQL_KINDS = "table|view|index|function|procedure|trigger|type|sequence|schema|domain|policy";
const SQL_CLAUSE = String.raw`(?:constraint|primary|foreign|unique|check|key|index|references|on|not|default|like)\b`;

export const SCHEMA_RULES: Partial<Record<Language, LineRule[]>> = {
  sql: [
    { line: new RegExp(String.raw`^create (?:\w+ ){0,4}?(?<kind>${SQL_KINDS}) (?:concurrently )?${SQL_NAME}`, "i") },
    { line: new RegExp(String.raw`\badd column ${SQL_NAME}`, "i"), kind: "field" },
    { line: new RegExp(String.raw`^(?!${SQL_CLAUSE})${SQL_NAME}\S? \w`, "i"), kind: "field", inside: /^table$/ },
  ],
  protobuf: [
    { line: /^(?<kind>message|enum|service|oneof) (?<name>\w+) ?(?:\{|$)/ },
    { line: /^rpc (?<name>\w+)/, kind: "method" },
    { line: /^(?!option )(?:[^=]* )?(?<name>\w+) ?= ?-?\d/, kind: "field", inside: /^(?:message|enum|oneof)$/ },
  ],
  graphql: [
    { line: /^(?<name>\w+)(?: ?[(:@]|,?$)/, kind: "field", inside: /^(?:type|interface|input|enum)$/ },
    {
      line: /^(?:extend )?(?<kind>type|interface|input|enum|union|scalar|directive|fragment|query|mutation|subscription) @?(?<name>\w+)/,
    },
  ],
  terraform: [
    { line: /^(?<kind>resource|data) "?(?<owner>[\w-]+)"? "?(?<name>[\w-]+)"? ?\{/ },
    { line: /^(?<kind>variable|output|module|provider) "?(?<name>[\w-]+)"? ?\{/ },
    { line: /^(?<name>locals) ?\{/, kind: "section" },
    { line: /^(?<name>[\w-]+) ?=/, kind: "constant", inside: /^section$/ },
  ],
};

const HEAD_CHARS = 200;
const SQL_STATEMENT_END = /\$(\w{0,20})\$[^]*?(?:\$\1\$|$)|'[^']*'?|(?<end>;|\n(?=(?:go|create|alter)\b)|$)/gi;

export function schemaOutline(lines: Lines, language: Language, comments: Comment[]): Outline {
  const code = blankedOut(lines.text, comments);
  const margins = new Margins(lines, comments, []);
  const definitions: Definition[] = [];
  const open: number[] = [];
  for (let line = 1; line <= lines.count; line++) {
    while ((definitions[open.at(-1) ?? -1]?.endLine ?? line) < line) open.pop();
    const parent = open.at(-1);
    const holder = definitions[parent ?? -1];
    const start = lines.startOf(line);
    const head = code
      .slice(start, Math.min(lines.endOf(line), start + HEAD_CHARS))
      .trim()
      .replace(/\s+/g, " ");
    for (const rule of SCHEMA_RULES[language] ?? []) {
      const groups = rule.inside?.test(holder?.kind ?? "") === false ? undefined : rule.line.exec(head)?.groups;
      if (!groups) continue;
      const kind = (rule.kind ?? groups.kind!).toLowerCase();
      const isStatement = language === "sql" && !rule.kind;
      const endLine = isStatement ? lines.lineAt(statementEnd(code, start)) : blockEnd(lines, line);
      definitions.push({
        name: groups.name!,
        ...(groups.owner && { owner: groups.owner }),
        kind,
        startLine: margins.topOf(line),
        endLine: Math.min(endLine, holder?.endLine ?? endLine),
        nameLine: line,
        signature: { startLine: line, endLine: line },
        ...(holder && { parent }),
      });
      open.push(definitions.length - 1);
      break;
    }
  }
  return { definitions, comments, imports: [], breaks: plainBreaks(lines) };
}

function statementEnd(code: string, start: number): number {
  SQL_STATEMENT_END.lastIndex = start;
  for (;;) {
    const match = SQL_STATEMENT_END.exec(code)!;
    if (match.groups!.end !== undefined) return start + code.slice(start, match.index + 1).trimEnd().length - 1;
  }
}

/** The lines that are indented under one, and the bracket that closes them. */
function blockEnd(lines: Lines, first: number): number {
  const indent = indentOf(lines, first);
  let last = first;
  for (let line = first + 1; line <= lines.count; line++) {
    if (isBlankLine(lines, line)) continue;
    const own = indentOf(lines, line);
    const mark = own === indent ? lines.text.charAt(lines.startOf(line) + own) : "";
    if (own <= indent && mark !== "{") return /[)\]}]/.test(mark) ? line : last;
    last = line;
  }
  return last;
}
