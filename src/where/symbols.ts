/** How the definitions of an outline are named in replies. */
import type { Definition, Outline } from "../syntax/types.js";

const MOST_NAMES = 3;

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
