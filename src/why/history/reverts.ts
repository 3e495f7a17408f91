/** The reverts in a history that changed certain files, or took certain names out. */
import type { Call } from "../../evidence/call.js";
import { compareText } from "../../evidence/signals.js";
import { type Commit, readCommit } from "../../git/commit.js";
import { streamSummaries } from "../../git/summaries.js";
import type { Field } from "../../store/commit-terms.js";
import { OCCURRENCES, occurrenceIn, rowIn } from "../../store/postings.js";
import { stemOf, termsOf, termsOfWord } from "../../text/terms.js";
import type { History } from "./history.js";
import { commitIdOf } from "./reach.js";
import { type IndexView, withIndex } from "./view.js";

export type Revert = {
  commit: Commit;
  /** Those of the paths asked about that it changed, and of the names that it made less frequent. */
  paths: string[];
  removed: string[];
};

const REVERT_TERMS = ["revert", "undo", "rollback", "backout"].map(stemOf);
const REVERT_SUBJECT = /\b(?:revert(?:s|ed|ing)?|undo|rollback|backout)\b/i;
const REVERT_BODY = /\breverts\b/i;
const MOST_REVERTS = 100;

/** Those with the most names in common first, then the newest. */
export async function findReverts(
  history: History,
  wanted: { paths: readonly string[]; names: readonly string[] },
  call: Call,
): Promise<Revert[]> {
  const asked = { text: ["revert", ...wanted.names, ...wanted.paths].join(" "), limit: MOST_REVERTS };
  const found = await withIndex(history, asked, call, (view) => nominateReverts(view, wanted.paths, wanted.names));
  const reverts: Revert[] = [];
  const ids = found.map(({ id }) => id).filter((id) => !history.tip.cutOff.has(id));
  for await (const { id, changes } of streamSummaries(history.repository, ids, "paths", call.signal)) {
    const commit = await readCommit(history.repository, id);
    const paths = wanted.paths.filter((path) => changes.some((change) => change.path === path));
    const removed = found.find((each) => each.id === id)?.removed ?? [];
    const isRevert = REVERT_SUBJECT.test(commit.subject) || REVERT_BODY.test(commit.message.text);
    if (isRevert && paths.length + removed.length > 0) reverts.push({ commit, paths, removed });
  }
  return reverts;
}

function nominateReverts({ index, scope }: IndexView, paths: readonly string[], names: readonly string[]) {
  const holders = (term: string, ...fields: Field[]) => {
    const rows = new Set<number>();
    for (const block of index.postings(scope, term)) {
      for (const entry of block.entries) {
        const isWanted = fields.includes(OCCURRENCES[occurrenceIn(entry)]?.field as Field);
        if (isWanted && scope.times[rowIn(block, entry)]) rows.add(rowIn(block, entry));
      }
    }
    return rows;
  };
  const rows = [...new Set(REVERT_TERMS.flatMap((term) => [...holders(term, "subject", "body")]))];
  if (rows.length === 0) return [];
  const removers = [...new Set(names)].map((name) => ({
    name,
    rows: holders(termsOfWord(name).at(-1) ?? "", "removed"),
  }));
  const changers = paths.map((path) => termsOf(path).map((term) => holders(term, "paths")));
  return index
    .commits(scope, rows)
    .map(({ row, id }) => ({
      id: commitIdOf(id),
      time: scope.times[row] as number,
      removed: removers.filter((remover) => remover.rows.has(row)).map(({ name }) => name),
      hasPath: changers.some((ofPath) => ofPath.every((ofTerm) => ofTerm.has(row))),
    }))
    .filter(({ removed, hasPath }) => hasPath || removed.length > 0)
    .sort((a, b) => b.removed.length - a.removed.length || b.time - a.time || compareText(a.id, b.id))
    .slice(0, MOST_REVERTS);
}
