/** A citation or a listed commit, with what the page needs to link to it. */
import type { Change, Citation } from "../evidence/results.js";
import { webLinksOf } from "../forge/links.js";
import { readCommit } from "../git/commit.js";
import type { FileDiff } from "../git/diff/parse.js";
import { filePatch } from "../git/diff/patches.js";
import type { Workspace } from "../workspace/workspace.js";
import type { Cited, CommitPlace, Listed } from "./protocol.js";

export async function citedOf(workspace: Workspace, citation: Citation): Promise<Cited> {
  const { kind, commit: id, path, startLine, url } = citation;
  const within = path ?? citation.repository;
  const repository = id && !url && (await workspace.repositoryIfAny(within));
  if (!repository || !(await repository.objects.read(id))) return { citation, url };
  const links = await webLinksOf(workspace, within);
  if (path && kind !== "diff") return { citation, url: links?.file(id, path, startLine) };
  const patch = path ? await filePatch(repository, await readCommit(repository, id), path) : undefined;
  const place = { commit: id, path: within, ...(patch && linesQuoted(patch, citation.quote)) };
  return { citation, place, url: links?.commit(id) };
}

/** Its commit opens at its quoted lines, or else at `path`. */
export async function listedOf(workspace: Workspace, change: Change, path?: string): Promise<Listed> {
  const { commit, subject, passage, reason, lines } = change;
  const citations = [passage, reason, lines].flatMap((each) => (each && each.quote !== subject ? each : []));
  const quotes = await Promise.all(citations.map((each) => citedOf(workspace, each)));
  return { change, quotes, place: (lines && quotes.at(-1)?.place) ?? { commit, path } };
}

function linesQuoted({ text, hunks }: FileDiff, quote: string): Partial<CommitPlace> {
  const from = text.indexOf(quote);
  if (from < 0) return {};
  const rows = hunks
    .flatMap(({ lines }) => lines)
    .filter(({ start, end }) => end > from && start < from + quote.length);
  const isRemoved = !rows.some(({ sign }) => sign === "+");
  const lines = rows.flatMap(({ sign, oldLine, newLine }) =>
    sign === (isRemoved ? "-" : "+") ? (isRemoved ? oldLine : newLine) : [],
  );
  return { line: lines[0], endLine: lines.at(-1), isRemoved };
}
