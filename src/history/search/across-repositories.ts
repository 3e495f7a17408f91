/** The histories of a workspace's repositories, searched as one. */
import type { Call } from "../../evidence/call.js";
import type { Commit } from "../../git/commit.js";
import { inEach } from "../../workspace/repositories.js";
import type { History } from "../history.js";
import { type HistoryQuery, type RankedTerm, type CommitRanking, rankCommits } from "./rank.js";

/** Undefined if none could be read. Each term's counts are over them all; its rarity and share are the first one's. */
export async function rankAcross(
  histories: readonly History[],
  query: Omit<HistoryQuery, "order">,
  call: Call,
): Promise<CommitRanking | undefined> {
  const rankings = await inEach(histories, call, (history) => rankCommits(history, query, call));
  if (rankings.length < 2) return rankings[0];
  const terms = new Map<string, RankedTerm>();
  for (const each of rankings.flatMap((ranking) => ranking.terms)) {
    const known = terms.get(each.term);
    terms.set(
      each.term,
      known ? { ...known, commits: known.commits + each.commits, messages: known.messages + each.messages } : each,
    );
  }
  // Worktrees and forks side by side have the same commits.
  const seen = new Set<string>();
  const ranked = rankings.flatMap(({ commits }) => commits).sort((a, b) => b.score - a.score);
  return {
    commits: ranked.filter(({ commit }) => !seen.has(commit.id) && seen.add(commit.id)).slice(0, query.limit),
    terms: [...terms.values()],
    searched: rankings.reduce((sum, { searched }) => sum + searched, 0),
    isCounted: rankings.every(({ isCounted }) => isCounted),
  };
}

/** The one that the commit was read from. */
export function historyWith(histories: readonly History[], { message }: Commit): History | undefined {
  return histories.find(({ repository }) => repository.folder === message.address.repository);
}
