/**
 * Finds the commits that a change may undo: those that wrote what it takes out, or took out what it brings in. It reads
 * each file's patches newest first, with one git process for many files, and stops once every loss is accounted for.
 */
import { streamFileHistory } from "../../git/diff/stream.js";
import { shallowClone } from "../../git/run.js";
import type { VersionReader } from "../../lineage/reader.js";
import { pieceAt, wholeFile } from "../../lineage/match/piece.js";
import { Walk } from "../../lineage/walk.js";
import type { Loss } from "./losses.js";
import { type Arrival, OpenLosses } from "./open-losses.js";

/** `path` is the file's name in that commit, and `lines` counts what the commit added to it and removed. */
export type CandidateCommit = { commit: string; path: string; lines: number; losses: Loss[] };

type CandidateSearch = {
  tip: string;
  /** Leaves out these commits and their ancestors. */
  except: readonly string[];
  /** Whether to read on, once the removed words are accounted for, in case the added ones were once taken out. */
  isThorough: boolean;
};

/** Git compares every path with every entry of a tree, so more at once cost more than another walk. */
const FILES_AT_ONCE = 100;
const CONTEXT_LINES = 3;

/** Newest first within each file. What cannot be read leaves a gap. */
export async function* candidatesFor(
  reader: VersionReader,
  losses: readonly Loss[],
  search: CandidateSearch,
): AsyncGenerator<CandidateCommit> {
  const byPath = new Map<string, Loss[]>();
  for (const loss of losses) {
    const { path } = (loss.edit.oldFile ?? loss.edit.newFile)!;
    if (!byPath.get(path)?.push(loss)) byPath.set(path, [loss]);
  }
  // Git must go back to the first commit to know that a new file has no past, and would print all the others' patches too.
  for (const isNew of [false, true]) {
    const files = [...byPath].filter(([, [loss]]) => !loss!.edit.oldFile === isNew);
    for (let at = 0; at < files.length; at += FILES_AT_ONCE)
      yield* scan(reader, files.slice(at, at + FILES_AT_ONCE), search);
  }
}

async function* scan(
  reader: VersionReader,
  files: readonly [path: string, losses: Loss[]][],
  search: CandidateSearch,
): AsyncGenerator<CandidateCommit> {
  const { repository, call } = reader;
  const open = new Map(files.map(([path, losses]) => [path, new OpenLosses(losses, search.isThorough)]));
  const sources: { commit: string; path: string; arrivals: Arrival[] }[] = [];
  const options = { contextLines: CONTEXT_LINES, paths: [...open.keys()], signal: call.signal };
  for await (const { id: commit, files: patches } of streamFileHistory(repository, search, options)) {
    await reader.pause();
    for (const patch of patches) {
      const { path } = patch;
      const file = open.get(path);
      if (!file) continue;
      // Git shows a cut-off commit as if it had added every file.
      if (reader.cutOffs.has(commit)) {
        const { kind, detail } = shallowClone().gap;
        call.addGap(kind, detail);
        continue;
      }
      const { losses, arrivals } = file.compare(patch);
      const lines = patch.hunks.reduce((sum, hunk) => sum + hunk.lines.filter(({ sign }) => sign !== " ").length, 0);
      if (losses.length > 0) yield { commit, path, lines, losses };
      if (arrivals.length > 0) sources.push({ commit, path, arrivals });
      if (file.isSettled || patch.status === "added") open.delete(path);
    }
    if (open.size === 0) break;
  }
  for (const { commit, path, arrivals } of sources) {
    for (const { line, losses } of arrivals) {
      const earlier = await formerPlace(reader, commit, path, line);
      if (!earlier) continue;
      yield* scan(reader, [[earlier.path, losses]], { ...search, tip: earlier.commit });
      if (line === undefined) break;
    }
  }
}

/** Where a line or a file stood before a commit moved it, restored it, or began a history that has an older one grafted on. */
async function formerPlace(reader: VersionReader, commit: string, path: string, line: number | undefined) {
  const version = await reader.fileAt(commit, path);
  const piece = version && (line === undefined ? wholeFile(version) : pieceAt(version, line, line));
  const first = piece && (await new Walk(reader, new Set()).firstRevision(commit, piece));
  if (!first) return undefined;
  const { before, after, parent, change } = first;
  if (first.commit.id !== commit) return { commit: first.commit.id, path: after.version.path };
  const wasMovedIn = before && parent && (before.version.path !== path || change === "restored");
  return wasMovedIn ? { commit: parent, path: before.version.path } : undefined;
}
