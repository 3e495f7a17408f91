/** Where the reason for traced code is looked for, nearest first. */
import type { Call } from "../../evidence/call.js";
import { type Commit, readCommit } from "../../git/commit.js";
import { pickaxe } from "../../git/log/pickaxe.js";
import { openHistory } from "../../history/history.js";
import { rankCommits } from "../../history/search/rank.js";
import type { Lineage } from "../../lineage/types.js";
import { counted } from "../../text/display.js";
import { Lines } from "../../text/lines.js";
import { withoutSecrets } from "../../text/redact.js";
import type { Workspace } from "../../workspace/workspace.js";
import { commentsInTests, commentsNow, commentsThen } from "../sources/comments.js";
import { docsNow, docsWrittenWith } from "../sources/docs.js";
import { beforeOrigin, gatherAt, joinedCode } from "../sources/earlier.js";
import { type Edit, MAIN_EDITS, mergesOf, notesOn } from "../sources/edits.js";
import type { Gathered, Stage } from "../sources/gathered.js";
import { withoutIgnored } from "../sources/ignored.js";
import { namesIn, openersAbove } from "../sources/surroundings.js";

/** `near` is always read, `far` only while there is no answer, and `wide` only by an investigation. */
type Stages = Record<"near" | "far" | "wide", Stage[]>;

const MOST_FOUND_COMMITS = 5;
const LONGEST_SOUGHT_CHARS = 200;

export function stagesForCode(workspace: Workspace, lineage: Lineage, edits: readonly Edit[], call: Call): Stages {
  const { repository, tip, place, unit } = lineage;
  const { path, startLine: line, commit } = place;
  const stage = (tool: string, searched: string[], gather: Stage["gather"], input: object = { file: path, line }) => ({
    tool,
    input,
    searched,
    gather: async () => withoutIgnored(lineage, await gather(), call),
  });
  const lines = new Lines(place.fileText);
  const [opener] = unit === "file" ? [] : openersAbove(lines, line);
  const text = withoutSecrets(workspace.redactOutgoing, lines.slice(line).trim()).slice(0, LONGEST_SOUGHT_CHARS);
  const numbers = edits.slice(0, MAIN_EDITS).flatMap((edit) => edit.commit.subject.match(/#\d+/g) ?? []);
  const query = [...namesIn(text), ...numbers].join(" ");
  const found = (commits: readonly Commit[], role: string): Gathered[] =>
    commits.map((each) => ({ source: each.message, commit: each, role, facts: { foundByName: 1 } }));

  const sameLine = async () => {
    const ids = /\w/.test(text) ? await pickaxe(repository, { text, tip: tip.id, paths: [path] }, call.signal) : [];
    const commits = await Promise.all(ids.slice(0, MOST_FOUND_COMMITS).map((id) => readCommit(repository, id)));
    return found(commits, "added or removed the same line");
  };
  const naming = async () => {
    if (!query) return [];
    const isSubmodule = repository !== (await workspace.repositoryIfAny());
    const history = await openHistory(workspace, { ref: tip.id, path: isSubmodule ? path : undefined }, call);
    const { commits } = await rankCommits(history, { text: query, limit: MOST_FOUND_COMMITS }, call);
    return found(
      commits.map((each) => each.commit),
      "names the code or its pull request",
    );
  };
  const block = opener === undefined ? undefined : { path, line: opener, commit };
  return {
    near: [
      stage("blame_line", [counted(edits.length, "commit message")], async () => [...edits]),
      stage("get_commit", [], () => notesOn(lineage, edits, call)),
      stage("read_doc", ["comments"], async () => [
        ...(await commentsNow(workspace, lineage)),
        ...(await commentsThen(lineage, edits)),
      ]),
      stage("read_doc", [], () => docsWrittenWith(lineage, edits)),
      stage("blame_line", [], () => joinedCode(workspace, lineage, call)),
    ],
    far: [
      stage("get_commit", [], () => mergesOf(lineage, edits, call)),
      stage("blame_line", [], () => beforeOrigin(workspace, lineage, edits, call)),
      stage("read_doc", [], () => commentsInTests(lineage, edits)),
      stage("read_doc", ["docs"], () => docsNow(workspace, lineage, edits, call)),
    ],
    wide: [
      stage("pickaxe_search", [], sameLine, { text, path }),
      stage("vector_search", ["the whole history"], naming, { query }),
      stage("blame_line", [], () => gatherAt(workspace, block, "around it", { enclosingBlock: 1 }, call), {
        file: path,
        line: opener,
      }),
    ],
  };
}
