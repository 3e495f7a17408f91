/** Chooses which ranked commits to show, and what to quote of each. */
import type { Call } from "../../evidence/call.js";
import { type Signal, scoreOf } from "../../evidence/signals.js";
import type { Quote } from "../../evidence/source.js";
import type { Commit } from "../../git/commit.js";
import type { History } from "../../history/history.js";
import type { Field } from "../../store/commit-terms.js";
import { counted } from "../../text/display.js";
import { subjectOf } from "../story/title.js";
import { type Candidate, readChanges } from "./candidates.js";
import type { Changes } from "./changed-lines.js";
import { bestPassage } from "./passage.js";
import type { Sought } from "./sought.js";

export type HistoryHit = {
  /** What it is cited by: its passage, its lines or its subject, or a post. */
  quote: Quote;
  signals: readonly Signal[];
  commit?: Commit;
  /** What matched in its message, beyond the subject, and in its diff. */
  passage?: Quote;
  lines?: Pick<Changes, "quote" | "line">;
  /** Our own few words: "3 files", "removes parseHeader". */
  notes: string[];
};
export type Rejected = HistoryHit & { reason: string };

type HitRules = {
  most: number;
  /** Whether a hit is worth its place, given how many are shown already. */
  isWanted: (candidate: Candidate, shown: number) => boolean;
  /** A message explains and a diff only shows, so lines are cited when they hold this many times more of the query. */
  diffAdvantage: number;
};

/** The first hits always get their changed lines, if their diff is small. Others do where the diff matches better than the message. */
const HITS_IN_FULL = 3;
const SMALL_DIFF_LINES = 300;

export async function hitsOf(
  history: History,
  candidates: readonly Candidate[],
  sought: Sought,
  { most, isWanted, diffAdvantage }: HitRules,
  call: Call,
): Promise<{ hits: HistoryHit[]; rejected: Rejected[] }> {
  const hits: HistoryHit[] = [];
  const rejected: Rejected[] = [];
  const reject = ({ commit, signals }: Candidate, reason: string) => {
    const quote = subjectOf(commit);
    if (quote) rejected.push({ quote, signals, notes: [], reason });
  };
  const heldIn = ({ matches }: Candidate, fields: readonly Field[]) =>
    sought.shareOf(sought.terms.filter(({ term }) => matches.get(term)?.some((field) => fields.includes(field))));
  const needsLines = (each: Candidate, place: number) =>
    (place < HITS_IN_FULL && (each.lines ?? 0) <= SMALL_DIFF_LINES) ||
    heldIn(each, ["added", "removed", "touched"]) > diffAdvantage * heldIn(each, ["subject", "body"]);

  const waiting = [...candidates];
  while (hits.length < most && waiting.length > 0) {
    const next: Candidate[] = [];
    while (hits.length + next.length < most && waiting.length > 0) {
      const each = waiting.shift() as Candidate;
      if (isWanted(each, hits.length + next.length)) next.push(each);
      else reject(each, "far weaker than the best");
    }
    const withLines = next.filter((each, i) => needsLines(each, hits.length + i));
    await readChanges(history, withLines, sought, call);
    for (const each of next) {
      const hit = hitOf(
        withLines.includes(each) || hits.length < HITS_IN_FULL ? each : { ...each, changes: undefined },
        sought,
        { diffAdvantage, isBest: hits.length === 0 },
        history,
      );
      if (!hit) reject(each, "nothing in it to quote for this path");
      else if (hits.some((shown) => repeats(shown, hit))) reject(each, "repeats a better hit");
      else hits.push(hit);
    }
  }
  for (const each of waiting) reject(each, "beyond topK");
  return { hits, rejected: rejected.sort((a, b) => scoreOf(b.signals) - scoreOf(a.signals)) };
}

/** The best hit has its message's matching words even where its lines match better. */
function hitOf(
  candidate: Candidate,
  sought: Sought,
  { diffAdvantage, isBest }: { diffAdvantage: number; isBest: boolean },
  { path }: History,
): HistoryHit | undefined {
  const { commit, changes, signals, matches } = candidate;
  const [subject, found] = [subjectOf(commit), bestPassage(commit.message, sought)];
  // The index matched the commit as a whole and word by word: the match may lie in its other files, or be no phrase.
  const isUnconfirmed = path ? changes === null : sought.terms.every(({ term, guess }) => guess || !matches.has(term));
  const isNamed = [...matches.values()].some((fields) => fields.includes("paths")) || matches.size === 0;
  if (!found && !changes && isUnconfirmed && (path || !isNamed)) return undefined;
  const citesLines = changes && (!found || changes.share > diffAdvantage * found.share);
  const quote = citesLines ? changes.quote : (found?.quote ?? subject);
  const isWorthQuoting = found && (isBest || !citesLines) && found.quote.end > (subject?.end ?? 0);
  const passage = isWorthQuoting ? found.quote : undefined;
  return (
    quote && { quote, signals, commit, passage, lines: changes ?? undefined, notes: notesOfHit(candidate, sought) }
  );
}

/** A cherry-pick, or the merge that gives a commit's subject as its title. */
function repeats({ quote: shown, commit: other }: HistoryHit, { quote, commit, lines }: HistoryHit): boolean {
  if (!commit || !other) return false;
  if (commit.parents.length > 1 && !lines) return commit.message.text.trimEnd().endsWith(`\n${other.subject}`);
  return other.subject === commit.subject && other.date === commit.date && shown.text === quote.text;
}

function notesOfHit({ files, routine, matches }: Candidate, { terms }: Sought): string[] {
  const changed = (field: Field, verb: string) => {
    const names = terms.filter(({ term, isName }) => isName && sideOf(matches.get(term)) === field);
    const words = names.slice(0, 3).map(({ word }) => word);
    return words.length > 0 ? [`${verb} ${words.join(" and ")}`] : [];
  };
  return [
    ...(files > 1 ? [counted(files, "file")] : []),
    ...changed("added", "adds"),
    ...changed("removed", "removes"),
    ...(routine ? [routine] : []),
  ];
}

/** None if it added one spelling of a name and removed another. */
function sideOf(fields: readonly Field[] = []): Field | undefined {
  const sides = fields.filter((field) => field === "added" || field === "removed");
  return sides.length === 1 ? sides[0] : undefined;
}
