import { LRUCache } from "lru-cache";
import { WhereforeError } from "../../evidence/errors.js";
import { shown } from "../../text/display.js";
import { oncePer, type Workspace } from "../../workspace/workspace.js";
import type { ShownPassage } from "./shown.js";

const MOST_PASSAGES = 5000;
/** A passage keeps its whole source in memory, so each counts as that long. The limit is high because many share one. */
const MOST_CHARACTERS = 256 * 2 ** 20;

/** What a driver has been shown, and so all that it may point at. This is the only way from an id to a text. */
export class ShownPassages {
  readonly #passages = new LRUCache<string, ShownPassage>({
    max: MOST_PASSAGES,
    maxSize: MOST_CHARACTERS,
    sizeCalculation: ({ quote }) => quote.source.text.length,
  });

  record(passages: readonly ShownPassage[]): void {
    for (const passage of passages) this.#passages.set(passage.id, passage);
  }

  /** Throws `WhereforeError` for an id that was never shown. */
  find(id: string): ShownPassage {
    const passage = this.#passages.get(id.trim());
    if (passage) return passage;
    const hint = "give a sourceId exactly as a navigation tool showed it";
    throw new WhereforeError("refused", `No source with the id ${shown(id)} was shown`, hint);
  }
}

/** For the host's own agent, whose steps are separate calls. */
export const shownToHost = oncePer<Workspace, ShownPassages>(() => new ShownPassages());
