/** What has become of the change that answers a question: one of its lines is followed to today, like any traced line. */
import type { Call } from "../../evidence/call.js";
import { datedId } from "../../evidence/hash.js";
import type { StillLive } from "../../evidence/results.js";
import type { Commit } from "../../git/commit.js";
import { commitPatches } from "../../git/diff/patches.js";
import { isRevert } from "../../git/reverts.js";
import { historyWith } from "../../history/search/across-repositories.js";
import { traceLineage } from "../../lineage/trace.js";
import type { Lineage, Target } from "../../lineage/types.js";
import { withoutComments } from "../../syntax/comments.js";
import { isDoc, roleOfPath } from "../../syntax/roles.js";
import { keyTermsOf } from "../../text/terms.js";
import { MOST_FILES_READ, testsAmong } from "../sources/edits.js";
import type { Gathered } from "../sources/gathered.js";
import { fateOfCode, stillLive } from "../still-live.js";
import type { OpenQuestion } from "./open.js";
import { asksRemoval } from "./removal.js";

type Since = {
  stillLive: StillLive;
  /** The code that it wrote, as it stands. */
  lineage?: Lineage;
  /** A later commit that reverted it, or took a value that the question names out of its code. */
  overturnedBy?: Commit;
  tests?: string[];
};

export const NO_CODE: Since = { stillLive: { state: "unknown", detail: "no line of code was identified" } };

export async function sinceWritten(open: OpenQuestion, best: Gathered, call: Call): Promise<Since> {
  const { histories, matcher, workspace, files } = open;
  const commit = best.commit;
  const values = valuesIn(open);
  // A value that the question names may have stood on another line than the one that was found.
  if (best.lineage && (!commit || values.every((value) => best.lineage?.place.text.includes(value))))
    return ofLineage(open, best.lineage, commit, call);
  if (best.source.address.kind === "comment" && !best.source.address.commit)
    return { stillLive: { state: "live", detail: "the comment is on the code" } };
  const history = commit && historyWith(histories, commit);
  if (!commit || !history || history.tip.cutOff.has(commit.id)) return NO_CODE;

  const patches = await commitPatches(history.repository, commit, call.signal);
  const tests = testsAmong(patches);
  const matchOf = (code: string) =>
    0.01 + matcher.share(matcher.heldBy(code)) + keyTermsOf(code).filter((term) => values.includes(term)).length;
  const lines = patches
    .filter(({ path }) => !isDoc(path))
    .slice(0, MOST_FILES_READ)
    .flatMap(({ path, hunks }) => {
      const changed = hunks.flatMap((hunk) => hunk.lines).filter(({ sign }) => sign !== " ");
      const code = withoutComments(path, changed.map(({ text }) => text).join("\n")).split("\n");
      const bonus = roleOfPath(path) === "source" ? 1 : 0.5;
      return changed.flatMap((line, at) =>
        /\w/.test(code[at] ?? "") ? { ...line, path, match: bonus * matchOf(code[at] ?? "") } : [],
      );
    })
    .sort((a, b) => b.match - a.match);
  const isRemoval = asksRemoval(matcher.asked.question);
  const [line] = isRemoval ? lines : lines.filter(({ sign }) => sign === "+");
  if (!line) return { ...NO_CODE, tests };
  if (line.sign === "-") {
    const isSearched = files.index.files.some(({ path }) => path === line.path);
    const isBack = isSearched && (await files.read(line.path, "comment"))?.text.includes(line.text.trim());
    const state = isBack ? "changed" : "removed";
    const fate = isBack ? "is there again" : isSearched ? "is still gone" : "is gone, and so is a file of that name";
    return { tests, stillLive: { state, detail: `what ${datedId(commit)} took out of ${line.path} ${fate}` } };
  }
  const written: Target = { path: line.path, line: line.newLine, commit: commit.id };
  const { now, removedBy } = await fateOfCode(history.repository, written, history.tip.id, call);
  if (now) return { ...(await ofLineage(open, await traceLineage(workspace, now, call), commit, call)), tests };
  if (!removedBy) return { ...NO_CODE, tests };
  const state = isRevert(removedBy.message.text) ? "reverted" : "removed";
  const stillLive = { state, detail: `by ${datedId(removedBy)}` } as const;
  return { tests, stillLive, overturnedBy: state === "reverted" ? removedBy : undefined };
}

async function ofLineage(open: OpenQuestion, lineage: Lineage, commit: Commit | undefined, call: Call): Promise<Since> {
  const at = lineage.steps.findIndex((step) => step.commit.id === commit?.id);
  const values = valuesIn(open);
  const has = (text = "") => values.filter((value) => keyTermsOf(text).includes(value)).length;
  const isGone = has(lineage.steps[at]?.after.text) > has(lineage.place.text);
  const overturning = isGone
    ? lineage.steps.slice(0, at).find(({ before, after }) => has(before?.text) > has(after.text))
    : undefined;
  return { lineage, stillLive: await stillLive(lineage, commit?.id, call), overturnedBy: overturning?.commit };
}

function valuesIn({ matcher }: OpenQuestion): string[] {
  return keyTermsOf(matcher.asked.question).filter((term) => /^\d+$/.test(term));
}
