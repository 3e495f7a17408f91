/** The commits that the history index finds for a question: in the whole history, and among those of one file. */
import type { Call } from "../../evidence/call.js";
import { openAsked } from "../../history/asked.js";
import type { RankedCommit } from "../../history/search/rank.js";
import { rankAcross } from "../../history/search/across-repositories.js";
import type { Field } from "../../store/commit-terms.js";
import { keyTermsOf, wordsOf } from "../../text/terms.js";
import { type Features, fewness } from "../rank/features.js";
import type { Gathered } from "../sources/gathered.js";
import type { Asked } from "./asked.js";
import type { OpenQuestion } from "./open.js";

/** From this place in a search's results on, the place says nothing. */
export const MANY_FOUND = 60;
/** A commit of more files than this touches nearly any word. */
const MOST_TELLING_FILES = 40;
const MOST_GUESSES_ALONE = 8;

/** One search's results, and the features that a commit gets from its place in them: 1 for the first, 0 for a far one. */
type Found = { commits: readonly RankedCommit[] | undefined; factsAt?: (rankWeight: number) => Features };

/**
 * The question's words and the guesses are searched for together and apart, since either may be noise to the other.
 * One telling guess is drowned among the rest, so each is also searched for alone, for `each` commits.
 */
export async function messagesFor(open: OpenQuestion, each: number, call: Call): Promise<Gathered[]> {
  const { histories, commits, matcher } = open;
  if (!commits) return [];
  const search = async (text: string, limit: number) => (await rankAcross(histories, { text, limit }, call))?.commits;
  const guesses = matcher.asked.guesses.filter(({ worth }) => worth > 0).map(({ text }) => text);
  const found: Found[] = [{ commits: commits.commits, factsAt: (foundFirst) => ({ foundFirst }) }];
  found.push({ commits: await search(matcher.asked.question, 5 * each) });
  if (guesses.length > 1)
    found.push({
      commits: await search(guesses.join(" "), 5 * each),
      factsAt: (foundByGuesses) => ({ foundByGuesses }),
    });
  for (const guess of guesses.slice(0, MOST_GUESSES_ALONE)) found.push({ commits: await search(guess, each) });
  return gatheredFrom(found, matcher.asked);
}

/** A reason in the code's words may share none with the question, but its commit changed the file that the question is about. */
export async function messagesOfFile(
  { workspace, matcher: { asked } }: OpenQuestion,
  { path, rankWeight, limit }: { path: string; rankWeight: number; limit: number },
  call: Call,
): Promise<Gathered[]> {
  const { histories } = await openAsked(workspace, { path }, call);
  const text = [asked.question, ...asked.guesses.map((guess) => guess.text)].join(" ");
  const commits = (await rankAcross(histories, { text, limit }, call))?.commits;
  return gatheredFrom([{ commits, factsAt: (place) => ({ inMatchingFile: rankWeight * place }) }], asked);
}

function gatheredFrom(searches: readonly Found[], { question, guesses }: Asked): Gathered[] {
  const found = new Map<string, { ranked: RankedCommit; facts: Features; matches: [string, readonly Field[]][] }>();
  for (const { commits = [], factsAt } of searches) {
    commits.forEach((ranked, place) => {
      const entry = found.get(ranked.commit.id) ?? { ranked, facts: {}, matches: [] };
      entry.matches.push(...ranked.matches);
      Object.assign(entry.facts, factsAt?.(fewness(place, MANY_FOUND)));
      found.set(ranked.commit.id, entry);
    });
  }
  const sought = [...wordsOf(question), ...guesses.flatMap(({ text }) => [text, ...wordsOf(text)])];
  const spellings = [...new Set(sought)].map((text) => ({ text, terms: keyTermsOf(text) }));
  return [...found.values()].map(({ ranked: { commit, files, routine }, facts, matches }) => {
    // The index knows which words a commit changed, so no diff is read.
    const soughtIn = (...fields: Field[]) => {
      const held = matches.filter(
        ([, where]) => files <= MOST_TELLING_FILES && where.some((field) => fields.includes(field)),
      );
      const isHeld = (term: string) => held.some(([each]) => each === term);
      return spellings.flatMap(({ text, terms }) => (terms.length > 0 && terms.every(isHeld) ? text : [])).join(" | ");
    };
    const isMerge = commit.parents.length > 1;
    const fewFiles = isMerge ? 0 : fewness(Math.max(0, files - 1), 100);
    return {
      source: commit.message,
      commit,
      role: "",
      facts: { ...facts, merge: Number(isMerge), routine: Number(routine !== undefined), fewFiles },
      code: { added: soughtIn("added"), removed: soughtIn("removed"), near: soughtIn("touched", "paths") },
    };
  });
}
