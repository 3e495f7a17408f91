/** What the definitions of an outline are called in replies, and which of them belong together. */
import type { Definition, LineRange, Outline } from "../../syntax/types.js";
import type { Lines } from "../../text/lines.js";

const MOST_NAMES = 3;
/** A longer function that holds others is a module in all but name. */
const LONGEST_UNIT_LINES = 150;

export const WHY_UNREAD = {
  tooHard: "could not be parsed",
  unknownLanguage: "is in a language that is not understood",
};

/** A definition with those around it: `Session.send`. A title stands alone. */
export function symbolOf({ definitions }: Outline, index: number | undefined): string | undefined {
  const names: string[] = [];
  for (let at = definitions[index ?? -1]; at; at = definitions[at.parent ?? -1]) {
    const isTitle = isTitled(at);
    if (isTitle && names.length > 0) break;
    names.unshift(at.owner ? `${at.owner}.${at.name}` : at.name);
    if (isTitle) break;
  }
  return names.slice(-MOST_NAMES).join(".") || undefined;
}

/** The name of the class, module or function that a definition belongs to. */
export function holderOf({ definitions }: Outline, { owner, parent }: Definition): string | undefined {
  return owner ?? definitions[parent ?? -1]?.name;
}

/** The index of the innermost definition that holds a line. */
export function ownerAt({ definitions }: Outline, line: number): number | undefined {
  const index = definitions.findLastIndex((definition) => holdsLine(definition, line));
  return index < 0 ? undefined : index;
}

export function holdsLine({ startLine, endLine }: LineRange, line: number): boolean {
  return startLine <= line && line <= endLine;
}

export function isCallable({ kind }: Definition): boolean {
  return kind === "function" || kind === "method" || kind === "handler";
}

/** Its name is a heading, a test's title, a route or an event, and no other code calls it by that. */
export function isTitled({ kind }: Definition): boolean {
  return kind === "section" || kind === "test" || kind === "handler";
}

/** It only holds a value. */
export function isMinor({ kind }: Definition): boolean {
  return /^(?:field|variant|variable|property)$/.test(kind);
}

/** False for what only borrows a name: a heading, a test's title, an `impl` block, a C prototype. */
export function isNamed({ kind }: Definition): boolean {
  return !/^(?:section|test|handler|impl|extension|instance|prototype)$/.test(kind);
}

const TEST_ATTRIBUTE = /^\s*#\[(?:cfg\(test\)|(?:\w+::)?test\b)/m;

/** A test that stands in a file of source, as in Rust and Zig, or anything inside one. */
export function isTestCode(lines: Lines, { definitions }: Outline, index: number | undefined): boolean {
  for (let at = definitions[index ?? -1]; at; at = definitions[at.parent ?? -1]) {
    if (at.kind === "test" || (at.kind === "module" && /^tests?$/.test(at.name))) return true;
    if (at.startLine < at.nameLine && TEST_ATTRIBUTE.test(lines.slice(at.startLine, at.nameLine))) return true;
  }
  return false;
}

const CONTAINER =
  /^(?:class|struct|interface|trait|protocol|object|module|namespace|impl|extension|instance|enum|record|section|test)$/;

/** Its members stand on their own, as the helpers inside a function do not. */
export function isContainer({ kind }: Definition): boolean {
  return CONTAINER.test(kind);
}

/** The definition that a reader takes in as one thing: a helper inside a function belongs to that function. */
export function unitOf({ definitions }: Outline, index: number | undefined): number | undefined {
  const parent = definitions[index ?? -1]?.parent;
  const holder = definitions[parent ?? -1];
  return holder && !isContainer(holder) && holder.endLine - holder.startLine <= LONGEST_UNIT_LINES ? parent : index;
}
