/** A host's settings file as text, and back to the bytes that it had: its encoding, mark and line ends are kept. */
import { isUtf8 } from "node:buffer";
import { encodingOf } from "../../text/decode.js";

export type SettingsObject = Record<string, unknown>;

/** The way to a value: a key for each object, and an index for each list. */
export type Keys = readonly (string | number)[];

/** Edits one value of a settings format, leaving every other character as it was. */
export type SettingsFormat = {
  /** Throws `Unparsable`. An empty text is an empty object. */
  parse(text: string): SettingsObject;
  /** The text with the value set, or without it. An index past the end of a list adds to the list. */
  withValue(text: string, keys: Keys, value: unknown): string;
};

export const SERVER_NAME = "wherefore";

export class Unparsable extends Error {
  readonly line: number;

  constructor(line: number, problem: string) {
    super(problem);
    this.line = line;
  }
}

export function decodeSettings(bytes: Buffer): { text: string; encode: (text: string) => Buffer } {
  const name = encodingOf(bytes)?.name;
  const isWide = name?.startsWith("utf-16") && bytes.length % 2 === 0;
  // Latin-1 gives every byte back as it was, whichever legacy encoding it really is.
  const encoding = isWide ? "utf16le" : isUtf8(bytes) ? "utf8" : "latin1";
  const ordered = (each: Buffer) => (isWide && name === "utf-16be" ? Buffer.from(each).swap16() : each);
  const whole = ordered(bytes).toString(encoding);
  const mark = whole.startsWith("\ufeff") ? "\ufeff" : "";
  const text = whole.slice(mark.length);
  const escaped = (edited: string) =>
    edited.replace(/[\u0100-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return {
    text,
    encode: (edited) => ordered(Buffer.from(mark + (encoding === "latin1" ? escaped(edited) : edited), encoding)),
  };
}

export function lineEndOf(text: string): string {
  return /\r\n|\r|\n/.exec(text)?.[0] ?? "\n";
}

export function isObject(value: unknown): value is SettingsObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
