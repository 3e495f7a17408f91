/** The threads, tickets and reviews that texts name, so that a reader knows where to look next. */
import { sameThread, type Thread } from "../../../forge/forge.js";
import type { Lead } from "../../../forge/references.js";
import { type Gathered, textOf } from "../gathered.js";

/** The threads that were opened, and how the repository's own host reads a reference. */
export type ThreadsRead = {
  threads: Thread[];
  /** Some were left unread, to save requests. */
  isCutShort?: boolean;
  leadsIn: (text: string) => Lead[];
};

/** A squash names many issues, and nothing says which is this code's: of a long message only the subject counts. */
const MOST_LEADS_OF_ONE_SOURCE = 4;

/** As `#212`, `!9`, `PAY-123` or a link, in order and once each, without the threads that were read. */
export function unreadLeads(gathered: readonly Gathered[], { threads, leadsIn }: ThreadsRead): string[] {
  const leads = gathered.map(textOf).flatMap((text) => {
    const all = leadsIn(text);
    return all.length > MOST_LEADS_OF_ONE_SOURCE ? leadsIn(text.split("\n", 1)[0] ?? "") : all;
  });
  const unread = leads.filter(({ ref }) => !ref || !threads.some((thread) => sameThread(ref, thread)));
  // A Markdown link names one thread twice, by its number and by its address.
  const isSame = (a: Lead, b: Lead) => (a.ref && b.ref ? sameThread(a.ref, b.ref) : a.name === b.name);
  return unread.filter((lead, at) => unread.findIndex((other) => isSame(other, lead)) === at).map(({ name }) => name);
}
