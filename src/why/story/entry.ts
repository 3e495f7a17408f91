/** One change in a list of them, as a range and a story both have: a commit, its title and its reason. */
import type { Call } from "../../evidence/call.js";
import type { Change } from "../../evidence/results.js";
import type { Signal } from "../../evidence/signals.js";
import type { Quote, Source } from "../../evidence/source.js";
import { forgeOf } from "../../forge/open.js";
import { pullRequestNamedBy } from "../../forge/references.js";
import type { Commit } from "../../git/commit.js";
import type { History } from "../../history/history.js";
import { passagesOf } from "../passages/cut.js";
import { LIKELY_REASON, reasonChances } from "../passages/reason.js";
import { pullNamedBy } from "../sources/threads/links.js";
import { lineOf } from "./title.js";

export type Entry = Pick<Change, "role" | "pullRequest" | "commits"> & {
  commit: Commit;
  /** Its subject, or the title of the pull request that it merges. */
  title: Quote;
  reason?: Quote;
  /** Our own few words: "3 commits", "reverts 9bd41c2e". */
  notes: string[];
  /** Why it is worth its place. */
  signals: readonly Signal[];
};

/** A list has many reasons, so each is cut to its likeliest sentences. */
const REASON_CHARACTERS = 280;
/** An item of a longer list, such as one of many squashed commits, does not speak for the whole. */
const LONGEST_LIST = 8;
/** A sentence this close to the likeliest counts as equally likely. */
const AS_LIKELY = 0.25;

/** The number of the pull request that a merge or a squash says it is. An `owner/name#12` may be another project's. */
export function pullRequestOf(message: string): number | undefined {
  const ref = pullRequestNamedBy(message);
  return ref?.repo && !ref.mark ? undefined : ref?.number;
}

/** A reason that one of these texts states below its title, cut short. Of several as likely, the first is taken: it usually states the problem. */
export function reasonIn(sources: readonly Source[], title?: Quote): Quote | undefined {
  const sentences = sources.flatMap((source) => {
    const below = (source === title?.source ? title : lineOf(source, 0))?.end ?? 0;
    if (!/\S/.test(source.text.slice(below))) return [];
    return passagesOf(source).flatMap((passage) => {
      if (passage.among > LONGEST_LIST) return [];
      const chances = reasonChances(passage);
      const body = passage.sentences.flatMap((each, i) =>
        each.start >= below ? { ...each, chance: chances[i] ?? 0 } : [],
      );
      return body.map((sentence) => ({ ...sentence, source, body, passageEnd: passage.quote.end }));
    });
  });
  const least = sentences.reduce((most, { chance }) => Math.max(most, chance - AS_LIKELY), LIKELY_REASON);
  const best = sentences.find(({ chance }) => chance >= least);
  if (!best) return undefined;
  const start = Math.min(
    best.start,
    ...best.body.map((each) => each.start).filter((at) => best.end - at <= REASON_CHARACTERS),
  );
  // A sentence that ends in a colon is nothing without what it introduces.
  if (best.text.endsWith(":")) return best.source.quote(start, best.passageEnd);
  const more = best.body.filter(
    ({ end, chance, text }) => end - start <= REASON_CHARACTERS && chance >= LIKELY_REASON && !text.endsWith(":"),
  );
  return best.source.quote(start, Math.max(best.end, ...more.map(({ end }) => end)));
}

/** From the description of its pull request, if that was read before. It makes no request. */
export async function reasonInThread({ workspace, repository }: History, commit: Commit, call: Call) {
  const forge = pullRequestNamedBy(commit.message.text) && (await forgeOf(workspace, repository, call, "cached"));
  const ref = forge && pullNamedBy(forge, commit);
  const thread = ref && (await call.attempt(async () => forge?.thread(ref)));
  return thread?.kind === "pull_request" && !thread.opening.isBot ? reasonIn([thread.opening.source]) : undefined;
}
