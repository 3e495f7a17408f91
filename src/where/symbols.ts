/** What the definitions of an outline are called in replies, and which of them belong together. */
import type { Definition, Outline } from "../syntax/types.js";

const MOST_NAMES = 3;
/** A longer function that holds others is a module in all but name. */
const LONGEST_UNIT_LINES = 150;

/** A definition with those around it: `Session.send`. A heading or a test's title stands alone. */
export function symbolOf({ definitions }: Outline, index: number | undefined): string | undefined {
  const names: string[] = [];
  for (let at = definitions[index ?? -1]; at; at = definitions[at.parent ?? -1]) {
    const isTitle = at.kind === "section" || at.kind === "test";
    if (isTitle && names.length > 0) break;
    names.unshift(at.owner ? `${at.owner}.${at.name}` : at.name);
    if (isTitle) break;
  }
  return names.slice(-MOST_NAMES).join(".") || undefined;
}

/** False for what only borrows a name: a heading, a test's title, an `impl` block, a C prototype. */
export function isNamed({ kind }: Definition): boolean {
  return !/^(?:section|test|impl|extension|instance|prototype)$/.test(kind);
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
