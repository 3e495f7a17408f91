/** For a stretch of a file, the commit behind each run of lines, and the reason that its message states. */
import type { Call } from "../evidence/call.js";
import type { Quote } from "../evidence/source.js";
import { blameLines } from "../git/log/blame.js";
import type { Commit } from "../git/commit.js";
import { isOutsideWorkspace } from "../git/repository.js";
import { stagedChanges } from "../git/worktree/staging.js";
import { VersionReader } from "../lineage/reader.js";
import { blamePastReformats } from "../lineage/blame.js";
import { findFormerFile } from "../lineage/elsewhere.js";
import { ignoredRevisions } from "../lineage/ignored-revisions.js";
import { Version } from "../lineage/code/version.js";
import { statedReason } from "../why/passages/reason.js";
import type { Workspace } from "../workspace/workspace.js";
import { openShownFile, type VersionedFile } from "./files.js";
import type { Api, Gutter, GutterCommit, BlameRun } from "./protocol.js";

/** A reason in a larger commit, such as a squashed release, is seldom about any one line. */
const LARGEST = { files: 30, characters: 8000 };
/** Most commits are behind many stretches of a file. */
const reasons = new WeakMap<Commit, Quote | undefined>();

type GutterInput = Api["gutter"]["input"];

export async function gutterOf(workspace: Workspace, input: GutterInput, call: Call): Promise<Gutter> {
  const file = await openShownFile(workspace, input, call);
  const found = await call.attempt(async () => {
    const reader = await VersionReader.open(await workspace.repository(file.path), call);
    const runs = await runsOf(workspace, reader, file, input);
    const ids = new Set(runs.flatMap(({ origin }) => origin?.commit ?? []));
    const described = [...ids].map(async (id) => [id, await describe(workspace, reader, id, input)] as const);
    return { runs, commits: Object.fromEntries(await Promise.all(described)) };
  });
  return { runs: [], commits: {}, ...found, gaps: call.gaps };
}

async function runsOf(
  workspace: Workspace,
  reader: VersionReader,
  file: VersionedFile,
  input: GutterInput,
): Promise<BlameRun[]> {
  const count = Math.min(input.endLine, file.lines.count) - input.line + 1;
  const lines = Array.from({ length: count }, (_, i) => input.line + i);
  const origins = await originsOf(workspace, reader, file, lines, input);
  const runs: BlameRun[] = [];
  for (const [i, line] of lines.entries()) {
    const [last, origin] = [runs.at(-1), origins[i]];
    // Who left a line blank is of no interest, and would cut every run short.
    const isBlank = !file.lines.slice(line).trim();
    if (last && (isBlank || last.origin?.commit === origin?.commit)) last.endLine = line;
    else if (!isBlank) runs.push({ line: last ? line : input.line, endLine: line, origin });
  }
  return runs;
}

/** Nothing for a line that is not committed yet. */
async function originsOf(
  workspace: Workspace,
  reader: VersionReader,
  file: VersionedFile,
  lines: number[],
  { isDraft }: GutterInput,
) {
  const { repository, call } = reader;
  const [{ commit }, shown] = [file, new Version(file.version, file.path, file.lines.text)];
  if (!commit) return [];
  const committed =
    (await reader.fileAt(commit, shown.path)) ??
    (await findFormerFile(reader, shown, await stagedChanges(repository, commit, {}, call.signal)));
  if (!committed) return [];
  const partners = shown.linesIn(committed);
  const inCommit = lines.map((line) => (partners[line - 1] ?? -1) + 1);
  const [start, wanted] = [{ commit, path: committed.path }, inCommit.filter(Boolean)];
  const blamed = isDraft
    ? await blameLines(repository, start, wanted, { acrossFiles: false, signal: call.signal })
    : await blamePastReformats(reader, start, wanted, await ignoredRevisions(reader, workspace.root, commit));
  return inCommit.map((line): BlameRun["origin"] => {
    const at = blamed.get(line);
    return at && { commit: at.commit, ...(!isOutsideWorkspace(at.path) && { path: at.path, line: at.line }) };
  });
}

async function describe(
  { redact }: Workspace,
  reader: VersionReader,
  id: string,
  { isDraft }: GutterInput,
): Promise<GutterCommit> {
  const commit = await reader.commit(id);
  const { author, date, subject } = commit;
  // Git gives the commit at a shallow clone's cut-off every older line too.
  if (reader.cutOffs.has(id)) return { author: "", date, subject: "Before this clone's history begins" };
  if (isDraft) return { author, date, subject };
  if (!reasons.has(commit)) reasons.set(commit, await reasonOf(reader, commit));
  const quote = reasons.get(commit);
  return { author, date, subject, reason: quote && redact(quote.source.text, quote.start, quote.end) };
}

async function reasonOf(reader: VersionReader, commit: Commit): Promise<Quote | undefined> {
  const quote = commit.message.text.length <= LARGEST.characters ? statedReason(commit.message)?.quote : undefined;
  return quote && (await reader.changes(commit.parents[0], commit)).length <= LARGEST.files ? quote : undefined;
}
