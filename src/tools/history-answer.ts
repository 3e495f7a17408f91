/** The three things that `search_history` does: list changes, open one, or search. */
import type { SearchHistoryArguments } from "../evidence/arguments.js";
import type { Citations, Result } from "../evidence/results.js";
import { openAsked } from "../history/asked.js";
import { sourcesOf } from "../reply/commits/changes.js";
import { draftCitations } from "../reply/commits/citations.js";
import { draftListing } from "../reply/commits/listing.js";
import { draftOpened } from "../reply/commits/opened.js";
import type { Draft } from "../reply/page.js";
import { openNamed } from "../why/search/open.js";
import { DEFAULT_TOP_K, NOTHING_SEARCHED, rankTogether, searchCommits } from "../why/search/search.js";
import { byImportance, joinListings, listChanges, newestFirst } from "../why/story/range.js";
import { inEach } from "../workspace/repositories.js";
import type { Checked, ToolContext } from "./tool.js";

/** No entry of a list takes fewer tokens, so the budget limits how many are worth rendering. */
const LEAST_ENTRY_TOKENS = 15;

export async function answerHistory(
  args: Checked<SearchHistoryArguments>,
  { workspace, call, page }: ToolContext,
): Promise<Draft<Omit<Citations, keyof Result>>> {
  const draft = await call.attempt(async () => {
    const { histories } = await openAsked(workspace, { ...args, needsDiffs: true }, call);
    if (histories.length === 0) return undefined;
    if (args.query === undefined && !args.terms?.length) {
      const listings = await inEach(histories, call, (each) => listChanges(each, args.topK ?? DEFAULT_TOP_K, call));
      if (listings.length === 0) return undefined;
      const listing = joinListings(listings);
      const isByDate = args.order ? args.order === "date" : !listing.isGrouped;
      const most = args.topK ?? (await page()).budgetTokens / LEAST_ENTRY_TOKENS;
      const wanted = (isByDate ? newestFirst(listings) : byImportance(listing.entries)).slice(0, most);
      return draftListing(await page(sourcesOf(wanted)), listing, wanted);
    }
    const [opened, ...others] = await inEach(histories, call, async (history) => {
      const found = await openNamed(history, args.query ?? "", call);
      return found && { ...found, folder: history.repository.folder ?? "." };
    });
    if (opened) {
      // Each repository has its own #12.
      const elsewhere = others.filter(({ commit }) => !commit || commit.id !== opened.commit?.id);
      opened.notes.push(...elsewhere.slice(0, 3).map(({ folder }) => `another with the path ${folder}`));
      return draftOpened(await page([opened.commit, ...opened.others].flatMap((each) => each?.message ?? [])), opened);
    }
    const search = rankTogether(await inEach(histories, call, (each) => searchCommits(each, args, call)), args);
    return draftCitations(await page(search.hits.map(({ quote }) => quote.source)), search);
  });
  return draft ?? draftCitations(await page(), NOTHING_SEARCHED);
}
