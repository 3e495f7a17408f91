/** Checks a change against history: does it take code back to how it was before a fix, or drop what the fix did? */
import type { Call } from "../../evidence/call.js";
import { compareText, scoreOf } from "../../evidence/signals.js";
import { VersionReader } from "../../lineage/reader.js";
import { inEachRepository } from "../../workspace/repositories.js";
import type { Workspace } from "../../workspace/workspace.js";
import { acceptedBy, commitsNamed } from "./accepted.js";
import { type CheckedChange, type ChangeRequest, readChange } from "./change.js";
import { findUndone, type CheckContext } from "./compare.js";
import { isChecked } from "./edits.js";
import { otherSideOf } from "./merge.js";
import { movedSubmodules } from "./submodules.js";
import type { UndoneFix } from "./undone-fix.js";

export type CheckRequest = ChangeRequest &
  Pick<CheckContext, "threads" | "edited"> & {
    /** Commits that the change undoes on purpose. */
    undoes?: readonly string[];
    /** The message of the commit that is being made of it. */
    message?: string;
  };

export type Review = {
  /** Worst first, one for each commit. */
  undone: UndoneFix[];
  /** How many more were accepted. */
  accepted: number;
  /** Absent if the change could not be read. */
  scope?: { label: string; filesChanged: number; filesChecked: number; filesPassedOver: number; isComplete: boolean };
};

/** What is staged or committed is the outer repository's change. What is on disk may be any repository's. */
export async function checkChange(workspace: Workspace, given: CheckRequest, call: Call): Promise<Review> {
  const scope = { path: given.paths?.[0], prefersOuter: given.staged || given.range !== undefined };
  const reviews = await call.attempt(async () => {
    const request = { ...given, undoes: await commitsNamed(workspace, given.undoes ?? [], call) };
    return inEachRepository(workspace, scope, call, (path) => reviewRepository(workspace, path, request, call));
  });
  return joined(reviews ?? [], given.range, call);
}

async function reviewRepository(
  workspace: Workspace,
  path: string | undefined,
  request: CheckRequest,
  call: Call,
): Promise<Review> {
  const reader = await VersionReader.open(await workspace.repository(path), call);
  try {
    return await reviewChange(workspace, reader, await readChange(workspace, reader, request), request);
  } finally {
    reader.log.stop();
  }
}

function joined(reviews: readonly Review[], range: string | undefined, call: Call): Review {
  const scopes = reviews.flatMap(({ scope }) => scope ?? []);
  const total = (name: "filesChanged" | "filesChecked" | "filesPassedOver") =>
    scopes.reduce((sum, scope) => sum + scope[name], 0);
  return {
    undone: reviews.flatMap(({ undone }) => undone).sort(worstFirst),
    accepted: reviews.reduce((sum, { accepted }) => sum + accepted, 0),
    scope: scopes[0] && {
      label: (scopes.length > 1 && range) || scopes[0].label,
      filesChanged: total("filesChanged"),
      filesChecked: total("filesChecked"),
      filesPassedOver: total("filesPassedOver"),
      isComplete: call.gaps.length === 0,
    },
  };
}

async function reviewChange(
  workspace: Workspace,
  reader: VersionReader,
  change: CheckedChange,
  request: CheckRequest,
): Promise<Review> {
  const { call } = reader;
  const { files, label } = change;
  const { edited, threads } = request;
  const isAccepted = await acceptedBy(reader, change, request);
  const merge = await call.attempt(() => otherSideOf(reader, change));
  const found = new Map<string, UndoneFix>();
  const unread = new Set<string>();
  for (const side of merge ? [{ ...change, files: merge.ownFiles, except: [] }, merge] : [{ ...change, except: [] }]) {
    await call.attempt(() => findUndone({ workspace, reader, threads, edited }, side, found, unread));
  }
  const checked = files.filter(({ path }) => isChecked(path));
  const scope = {
    label,
    filesChanged: files.length + (merge?.files.length ?? 0),
    filesChecked: checked.filter(({ path }) => !unread.has(path)).length,
    filesPassedOver: files.length - checked.length,
    isComplete: true,
  };
  const reviews: Review[] = [{ undone: [...found.values()], accepted: 0, scope }];
  const moves = request.paths ? [] : await call.attempt(() => movedSubmodules(workspace, reader, change));
  for (const { path, range } of moves ?? []) {
    const review = async () =>
      reviews.push(await reviewRepository(workspace, path, { ...request, range, staged: false }, call));
    await call.inRepository(path, () => call.attempt(review));
  }
  const all = joined(reviews, undefined, call);
  const undone = all.undone.filter(({ commit }) => !isAccepted(commit));
  return { ...all, undone, accepted: all.accepted + all.undone.length - undone.length };
}

function worstFirst(a: UndoneFix, b: UndoneFix): number {
  return scoreOf(b.signals) - scoreOf(a.signals) || compareText(a.path, b.path) || a.newLine - b.newLine;
}
