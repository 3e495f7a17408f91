/**
 * What the index keeps about one file. To add a field or a number, name it in a list here and return it from
 * `fieldsOf`: storage and lookup follow. This runs on every byte of a cold workspace, so it parses nothing.
 */

/** Raise it with any change to what `fieldsOf` or text/terms.ts gives, so that saved indexes are rebuilt. */
export const FIELDS_VERSION = 1;

/** Texts, which are split into terms as by `termsOf`. */
export const TEXT_FIELDS = ["body", "definition", "path"] as const;
/** Lists of names, each of which is one term, exactly as given. */
export const NAME_FIELDS = ["defines"] as const;

export type Field = (typeof TEXT_FIELDS)[number] | (typeof NAME_FIELDS)[number];
/** Finite numbers, stored with the file. */
export type FileNumbers = { lineCount: number };
export type FileFields = {
  texts: Record<(typeof TEXT_FIELDS)[number], string>;
  names: Record<(typeof NAME_FIELDS)[number], string[]>;
  numbers: FileNumbers;
};

export function fieldsOf(path: string, text: string): FileFields {
  const lines: string[] = [];
  const defines: string[] = [];
  for (const match of `\n${text}`.matchAll(DEFINITION)) {
    lines.push(match[0]);
    defines.push(definedTerm(match[1] ?? match[2] ?? ""));
  }
  return {
    texts: { body: text, definition: lines.join(""), path },
    names: { defines },
    numbers: { lineCount: lineCountOf(text) },
  };
}

/** The term under which the `defines` field holds a name. */
export function definedTerm(name: string): string {
  return name.toLowerCase();
}

const MODIFIER =
  "export|default|declare|public|private|protected|internal|static|final|abstract|sealed|open|data|async|pub|local";
const KEYWORD = "function|class|interface|type|enum|struct|trait|object|module|def|defp|defmodule|fn|fun|func";

/** A keyword and a name; or, at the margin, a constant or a C-like function. Starting at `\n` is faster than `^`. */
const DEFINITION = new RegExp(
  String.raw`\n(?:[ \t]{0,16}(?:(?:${MODIFIER}) ){0,4}(?:${KEYWORD}) (?:\([^)\n]{1,80}\) )?([\w$]{1,100})` +
    String.raw`|(?:(?:export )?const |(?:\w{1,40} \*?){1,5}(?=\w{1,100}\())([\w$]{1,100}))[^\n]{0,160}`,
  "g",
);

function lineCountOf(text: string): number {
  let count = 0;
  for (let at = 0; at < text.length; at = text.indexOf("\n", at) + 1 || text.length) count++;
  return count;
}
