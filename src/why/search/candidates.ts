/** Reads the diffs of the commits that the index nominated, and ranks them again by what they did. */
import type { Call } from "../../evidence/call.js";
import { type Signal, scoreOf } from "../../evidence/signals.js";
import { quotablePatches } from "../../git/diff/patches.js";
import type { History } from "../../history/history.js";
import { isAmong } from "../../history/path-history.js";
import type { RankedCommit, RankedTerm } from "../../history/search/rank.js";
import { discountSignals } from "../../history/search/signals.js";
import { PART, PART_OF } from "../../store/commit-terms.js";
import { type Changes, changesTo } from "./changed-lines.js";
import type { Sought } from "./sought.js";

/** `changes` is null once its diff was read and had none of the query. */
export type Candidate = RankedCommit & { changes?: Changes | null };

/** Beyond the first few commits, diffs are read until they add up to this many changed lines. */
const MOST_LINES_READ = 10_000;
const FIRST_FEW = 3;
const POINTS = { together: 1, anywhere: 0.5, stillHolds: 0.2 };
/** A large commit holds the words by chance: each doubling of this many lines takes a share of those points away. */
const SMALL_COMMIT_LINES = 30;
const SIZE_EFFECT = 0.2;
/** What remains of the index's signals for the diff. It knows neither the order of words nor which file they are in. */
const KEPT: Record<string, number> = { added: 0.25, removed: 0.25, touched: 0.25, paths: 0.25 };

/** Best first. */
export async function rankByChanges(
  history: History,
  nominees: readonly RankedCommit[],
  sought: Sought,
  call: Call,
): Promise<Candidate[]> {
  const candidates: Candidate[] = nominees.map((each) => ({ ...each }));
  let read = 0;
  const worthReading = candidates.filter(({ lines = 0 }, place) => {
    // No one commit may take most of what is left.
    const isRead = place < FIRST_FEW || lines <= (MOST_LINES_READ - read) / 4;
    if (isRead && place >= FIRST_FEW) read += lines;
    return isRead;
  });
  await readChanges(history, worthReading, sought, call);
  const holding = await Promise.all(candidates.map(async ({ changes }) => changes && stillHolds(history, changes)));
  for (const [i, each] of candidates.entries()) {
    const { together = 0, anywhere = 0 } = each.changes ?? {};
    const dilution = 1 + SIZE_EFFECT * Math.log2(1 + (each.lines ?? 0) / SMALL_COMMIT_LINES);
    const earned: Signal[] = [
      ...each.signals.map(({ name, points }) => ({ name, points: points * (KEPT[name] ?? 1) })),
      { name: "changedTogether", points: (POINTS.together * together) / dilution },
      { name: "changedAnywhere", points: (POINTS.anywhere * anywhere) / dilution },
      { name: "stillHolds", points: holding[i] ? (POINTS.stillHolds * together) / dilution : 0 },
    ].filter(({ points }) => points > 0);
    each.signals = [...earned, ...discountSignals(scoreOf(earned), each.commit, each)];
    each.score = scoreOf(each.signals);
  }
  return candidates.sort((a, b) => b.score - a.score);
}

/** Sets `changes`, for the price of one git process. With a path, only its files count. */
export async function readChanges(
  { repository, tip, path }: History,
  candidates: readonly Candidate[],
  sought: Sought,
  call: Call,
): Promise<void> {
  const unread = candidates.filter(
    (each) => each.changes === undefined && !tip.cutOff.has(each.commit.id) && termsInDiff(each, sought).length > 0,
  );
  const commits = unread.map(({ commit }) => commit);
  const patches = await call.attempt(() => quotablePatches(repository, commits, call.signal));
  const isAsked = isAmong(path?.names ?? ["."]);
  for (const each of patches ? unread : []) {
    const asked = patches?.get(each.commit.id)?.filter((patch) => isAsked(patch.path) || isAsked(patch.oldPath));
    each.changes = changesTo(asked ?? [], sought, termsInDiff(each, sought)) ?? null;
    await call.breathe();
  }
}

/** What a later commit undid or moved on is less likely to be behind how the code behaves now. */
async function stillHolds({ repository, tip }: History, { keyLine: { path, line } }: Changes): Promise<boolean> {
  const file = await repository.objects.read(`${tip.id}:${repository.toGitPath(path)}`);
  return Boolean(file?.content.includes(line.text.trim())) === (line.sign === "+");
}

function termsInDiff({ matches }: RankedCommit, { terms }: Sought): RankedTerm[] {
  return terms.filter(({ term }) => matches.get(term)?.some((field) => PART_OF[field] === PART.hunks));
}
