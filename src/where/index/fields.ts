/**
 * What the index keeps about one file. To add a field or a number, name it in a list here and return it from
 * `fieldsOf`: storage and lookup follow. This runs on every byte of a cold workspace, so it parses nothing.
 */
import { isGeneratedMark } from "../../syntax/roles.js";
import { declarationsIn } from "./declarations.js";

/** Texts, which are split into terms as by `termsOf`. */
export const TEXT_FIELDS = ["body", "definition", "path"] as const;
/** Lists of names, each of which is one term, exactly as given. */
export const NAME_FIELDS = ["defines"] as const;

export type IndexField = (typeof TEXT_FIELDS)[number] | (typeof NAME_FIELDS)[number];
/** Finite numbers, stored with the file. `generated` is 1 for a file that says so, or that is minified. */
export type FileNumbers = { generated: number };
type FileFields = {
  texts: Record<(typeof TEXT_FIELDS)[number], string>;
  names: Record<(typeof NAME_FIELDS)[number], string[]>;
  numbers: FileNumbers;
};

/** A file with more is a table of constants. Its other names are still found, as words of its body. */
const MOST_DECLARATIONS = 1000;

export function fieldsOf(path: string, text: string): FileFields {
  const names = declarationsIn(path, text, MOST_DECLARATIONS).map(({ name }) => name);
  return {
    texts: { body: text, definition: names.join(" "), path },
    names: { defines: names.map(definedTerm) },
    numbers: { generated: Number(isGenerated(text)) },
  };
}

/** The term under which the `defines` field holds a name: one for `max_size`, `maxSize` and `MAX_SIZE`. */
export function definedTerm(name: string): string {
  return name.toLowerCase().replace(/[_$]/g, "");
}

const HEADER_CHARS = 500;
const MINIFIED_LINE_CHARS = 2000;

function isGenerated(text: string): boolean {
  if (isGeneratedMark(text.slice(0, HEADER_CHARS))) return true;
  const middle = text.slice(text.length / 2, text.length / 2 + MINIFIED_LINE_CHARS);
  return middle.length === MINIFIED_LINE_CHARS && !middle.includes("\n");
}
