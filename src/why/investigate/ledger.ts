import { LRUCache } from "lru-cache";
import { WhereforeError } from "../../evidence/errors.js";
import { shown } from "../../text/display.js";
import { oncePer, type Workspace } from "../../workspace/workspace.js";
import type { Exhibit } from "./exhibit.js";

const MOST_EXHIBITS = 5000;
/** An exhibit keeps its whole source alive, but most of a source's exhibits share it. */
const MOST_CHARACTERS = 256 * 2 ** 20;

/** What a driver has been shown, and so all that it may point at. This is the only way from an id to a text. */
export class Ledger {
  readonly #exhibits = new LRUCache<string, Exhibit>({
    max: MOST_EXHIBITS,
    maxSize: MOST_CHARACTERS,
    sizeCalculation: ({ quote }) => quote.source.text.length,
  });

  record(exhibits: readonly Exhibit[]): void {
    for (const exhibit of exhibits) this.#exhibits.set(exhibit.id, exhibit);
  }

  /** Throws `WhereforeError` for an id that was never shown. */
  find(id: string): Exhibit {
    const exhibit = this.#exhibits.get(id.trim());
    if (exhibit) return exhibit;
    const hint = "give a sourceId exactly as a navigation tool showed it";
    throw new WhereforeError("refused", `No source with the id ${shown(id)} was shown`, hint);
  }

  /** Oldest first. */
  get exhibits(): Exhibit[] {
    return [...this.#exhibits.rvalues()] as Exhibit[];
  }
}

/** For the host's own agent, whose steps are separate calls. */
export const hostLedgerOf = oncePer<Workspace, Ledger>(() => new Ledger());
