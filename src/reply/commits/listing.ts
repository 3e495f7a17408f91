/** The changes of a range, a period or a path, newest first. The budget goes to the most important ones. */
import type { Citations, Result } from "../../evidence/results.js";
import { counted, inline } from "../../text/display.js";
import type { Entry } from "../../why/story/entry.js";
import type { ChangeList } from "../../why/story/range.js";
import { droppedEntry, type ShownEntry, showEntry } from "./changes.js";
import { type Draft, mostThatFit, type Page, type Sketch } from "../page.js";
import { isVersion } from "../pieces.js";
import { LISTED_DROPPED } from "../receipts/receipt.js";

/** While the titles alone take no more of the budget than this, all are shown, and reasons get the rest. */
const TITLES_SHARE = 0.7;

/** `wanted` are the entries to show if they fit, in the order in which they get the budget. */
export function draftListing(
  page: Page,
  listing: ChangeList,
  wanted: readonly Entry[],
): Draft<Omit<Citations, keyof Result>> {
  const { entries, routine, commits } = listing;
  const omits = { release: undefined, ...(listing.isGrouped && { author: undefined }) };
  const forms = new Map(
    wanted.map((entry) => [entry, [false, true].map((withReason) => showEntry(page, entry, withReason, omits))]),
  );
  const chosen = (titles: number, reasons: number) => {
    const picked = new Map(wanted.slice(0, titles).map((entry, i) => [entry, forms.get(entry)?.[Number(i < reasons)]]));
    return entries.flatMap((entry) => picked.get(entry) ?? []);
  };
  const counts = Object.entries(routine).map(([kind, count]) => `${count} ${kind}`);
  const plain = (shown: readonly ShownEntry[]): Sketch => ({
    body: [...withReleases(shown), ...(counts.length > 0 ? [`routine: ${counts.join(", ")}`] : [])].join("\n"),
    summary: listing.isGrouped
      ? `${shown.length < entries.length ? `${shown.length} of ` : ""}${counted(entries.length, "change")} in ${counted(commits, "commit")}`
      : `${shown.length} of ${counted(commits, "commit")}`,
  });
  const all = wanted.length;
  const tokens = page.tokensNeeded(plain(chosen(all, all)));
  const detail = `${all < entries.length ? `the first ${all}` : "all"}, with their reasons, need ${tokens} tokens`;
  const sketch = (shown: readonly ShownEntry[]): Sketch => ({
    ...plain(shown),
    gaps: tokens > page.budgetTokens ? [{ kind: "overBudget", detail }] : [],
  });
  const allTitlesFit = page.tokensNeeded(sketch(chosen(all, 0))) <= TITLES_SHARE * page.budgetTokens;
  const choose = (n: number) => chosen(allTitlesFit ? all : n, n);
  const fitting = mostThatFit(all, (n) => page.fits(sketch(choose(n))));
  const shown = choose(fitting);
  return {
    ...sketch(shown),
    fields: { citations: shown.map(({ citation }) => citation), changes: shown.map(({ change }) => change), routine },
    kept: shown.flatMap(({ kept }) => kept),
    dropped: wanted.slice(shown.length, shown.length + LISTED_DROPPED).map((entry) => droppedEntry(page, entry)),
    droppedCount: entries.length - shown.length,
  };
}

/** A release is named once, above its changes. */
function withReleases(shown: readonly ShownEntry[]): string[] {
  const headingOf = (release: string | undefined) =>
    inline(`in ${!release ? "no release" : isVersion(release) ? release : "tags with no version"}:`);
  return shown.flatMap(({ change, lines }, i) => {
    const heading = headingOf(change.release);
    return heading === headingOf(shown[i - 1]?.change.release) ? lines : [heading, ...lines];
  });
}
