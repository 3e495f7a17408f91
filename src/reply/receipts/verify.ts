/** Reads every piece of a receipt again from its source. A receipt may be planted, so its paths are checked like a caller's. */
import { type Call, CouldNotLook } from "../../evidence/call.js";
import { WhereforeError } from "../../evidence/errors.js";
import { type Commit, readCommit } from "../../git/commit.js";
import { notesOf } from "../../git/notes.js";
import { filePatch } from "../../git/diff/patches.js";
import { rereadPost } from "../../forge/open.js";
import { Lines } from "../../text/lines.js";
import { readDiskText, whyUnread } from "../../workspace/disk.js";
import { readExcerpt } from "../../workspace/excerpt.js";
import { normalisePath, resolveFile } from "../../workspace/paths.js";
import { formatPlace } from "../../workspace/place.js";
import { scanFiles } from "../../workspace/scan/scan.js";
import { repositoriesFrom } from "../../workspace/repositories.js";
import type { Workspace } from "../../workspace/workspace.js";
import { placeOf } from "./explain.js";
import { findPiece } from "./fingerprint.js";
import type { KeptPiece, Receipt } from "./receipt.js";

export type VerifiedPiece = {
  kind: KeptPiece["kind"];
  /** As the receipt has it. */
  place: string;
  state: "same" | "moved" | "changed" | "gone" | "could_not_look";
  movedTo?: string;
  detail?: string;
};

type Outcome = Omit<VerifiedPiece, "kind" | "place">;
type Text = { lines: Lines; linesBefore: number };

/** Shorter text, such as a closing brace, is in many files, so finding it in another says nothing. */
const SHORTEST_FOLLOWED = 24;

export async function verifyPieces(workspace: Workspace, { kept }: Receipt, call: Call): Promise<VerifiedPiece[]> {
  const outcomes = new Map<KeptPiece, Outcome>();
  for (const piece of kept) outcomes.set(piece, await checkPiece(workspace, piece, call));
  const lost = kept.filter((piece) => {
    const { state } = outcomes.get(piece) ?? {};
    return (
      !piece.commit && !piece.url && piece.length >= SHORTEST_FOLLOWED && (state === "changed" || state === "gone")
    );
  });
  for (const [piece, outcome] of await followToOtherFiles(workspace, lost, call)) outcomes.set(piece, outcome);
  return [...outcomes].map(([piece, outcome]) => ({ kind: piece.kind, place: placeOf(piece), ...outcome }));
}

async function checkPiece(workspace: Workspace, piece: KeptPiece, call: Call): Promise<Outcome> {
  try {
    const source = await readAgain(workspace, piece, call);
    if (!source) return { state: "gone" };
    const line = findPiece(source.lines, { ...piece, startLine: piece.startLine - source.linesBefore });
    if (line === undefined) return { state: "changed" };
    return line + source.linesBefore === piece.startLine
      ? { state: "same" }
      : movedTo(piece, line + source.linesBefore);
  } catch (error) {
    if (error instanceof WhereforeError && error.kind === "notFound") return { state: "gone" };
    if (error instanceof WhereforeError || error instanceof CouldNotLook)
      return { state: "could_not_look", detail: error.message };
    throw error;
  }
}

async function readAgain(workspace: Workspace, piece: KeptPiece, call: Call): Promise<Text | undefined> {
  const whole = (source: { text: string } | undefined) => source && { lines: new Lines(source.text), linesBefore: 0 };
  if (piece.url) return whole(await rereadPost(workspace, repositoriesFrom(workspace, ".", call), piece.url, call));
  const named = normalisePath(workspace, piece.path ?? ".");
  const commit = piece.commit === undefined ? undefined : await commitOf(workspace, piece.commit, named, call);
  if (piece.kind === "commit") return whole(commit?.message);
  if (piece.kind === "note") {
    for await (const repository of repositoriesFrom(workspace, named, call)) {
      const [note] = (await notesOf(repository, commit ? [commit] : [], call.signal)).values();
      if (note) return whole(note);
    }
    return undefined;
  }
  if (piece.kind === "diff")
    return whole(commit && (await filePatch(await workspace.repository(named), commit, named))?.source);
  const path = await resolveFile(workspace, named, call, commit);
  const excerpt = await readExcerpt(workspace, path, piece.startLine, commit);
  if ("unread" in excerpt) throw new CouldNotLook("skippedFile", whyUnread(path, excerpt));
  return excerpt;
}

async function commitOf(workspace: Workspace, id: string, path: string, call: Call): Promise<Commit> {
  for await (const repository of repositoriesFrom(workspace, path, call)) {
    if (await repository.objects.read(id)) return readCommit(repository, id);
  }
  throw new CouldNotLook("missingObject", "this clone does not have that commit; fetch it");
}

async function followToOtherFiles(
  workspace: Workspace,
  lost: KeptPiece[],
  call: Call,
): Promise<Map<KeptPiece, Outcome>> {
  const found = new Map<KeptPiece, Outcome>();
  const { files } = lost.length > 0 ? await scanFiles(workspace, call) : { files: [] };
  for (const [i, { path }] of files.entries()) {
    const left = lost.filter((piece) => !found.has(piece));
    if (left.length === 0) break;
    if (call.expired) {
      for (const piece of left)
        found.set(piece, { state: "could_not_look", detail: "not in its place, and time ran out for the other files" });
      break;
    }
    call.progress("looking for moved text", i, files.length);
    const file = readDiskText(workspace.root, path);
    if ("unread" in file) continue;
    const lines = new Lines(file.text);
    for (const piece of left) {
      const line = findPiece(lines, piece);
      if (line !== undefined) found.set(piece, movedTo({ ...piece, path }, line));
    }
  }
  return found;
}

function movedTo({ path, startLine, endLine }: KeptPiece, line: number): Outcome {
  return { state: "moved", movedTo: path ? formatPlace(path, line, line + endLine - startLine) : `line ${line}` };
}
