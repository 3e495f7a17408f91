/** Reads the change to be checked: between two commits, in the index, or in the working tree. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { CouldNotLook } from "../../evidence/call.js";
import { WhereforeError } from "../../evidence/errors.js";
import { sha256, shortId } from "../../evidence/hash.js";
import { compareText } from "../../evidence/signals.js";
import { mergeBase } from "../../git/ancestors.js";
import type { BlobChange } from "../../git/diff/changes.js";
import type { Commit } from "../../git/commit.js";
import { isOutsideWorkspace, NO_COMMITS } from "../../git/repository.js";
import { shallowClone } from "../../git/run.js";
import { stagedChanges, touchedPaths } from "../../git/worktree/staging.js";
import { languageOf } from "../../syntax/languages.js";
import { shown } from "../../text/display.js";
import { isBehindLink, readDiskText, whyUnread } from "../../workspace/disk.js";
import { MOST_FILES } from "../../workspace/scan/listing.js";
import type { Workspace } from "../../workspace/workspace.js";
import type { VersionReader } from "../../lineage/reader.js";
import { Version } from "../../lineage/code/version.js";

export type CheckedChange = {
  /** What the change is made to. */
  base: Commit;
  /** Where the change ends. */
  end: Commit | "index" | "disk";
  /** Those of the workspace, in path order. The reader can give each version by its id. */
  files: BlobChange[];
  /** "the staged changes". */
  label: string;
  /** The only files that were looked at, if not all. */
  paths?: readonly string[];
};

/** `paths` limits the uncommitted changes to some files of one repository, and must come from `normalisePath`. */
export type ChangeRequest = { range?: string; staged?: boolean; paths?: readonly string[] };

const FILES_AT_ONCE = 200;

export async function readChange(
  workspace: Workspace,
  reader: VersionReader,
  { range, staged, paths }: ChangeRequest,
): Promise<CheckedChange> {
  const { repository, call } = reader;
  if (range !== undefined) {
    if (staged)
      throw new WhereforeError(
        "badArgument",
        "A range cannot be checked together with the staged changes",
        "give one of them",
      );
    const [base, tip] = await resolveRange(reader, range);
    return {
      base,
      end: tip,
      files: inside(await reader.changes(base.id, tip)),
      label: `${shortId(base.id)}..${shortId(tip.id)}`,
    };
  }
  const head = await repository.head();
  if (!head) throw new CouldNotLook("noHistory", NO_COMMITS);
  const base = await reader.commit(head);
  if (!staged) {
    const files = await workingChanges(workspace.root, reader, head, paths);
    return { base, end: "disk", files, label: "the uncommitted changes", paths };
  }
  const files = inside(await stagedChanges(repository, head, workspace.settings.env, call.signal));
  return { base, end: "index", files, label: "the staged changes" };
}

/** The files on disk that differ from `head`, staged or not. */
export async function workingChanges(
  root: string,
  reader: VersionReader,
  head: string,
  only?: readonly string[],
): Promise<BlobChange[]> {
  const { call } = reader;
  const paths = [...new Set(only ?? (await mayHaveChanged(reader, head)))].sort(compareText);
  const files: BlobChange[] = [];
  for (let at = 0; at < paths.length; at += FILES_AT_ONCE) {
    await reader.pause();
    const read = (path: string) => call.attempt(() => workingChange(root, reader, head, path));
    const batch = await call.racing(() => Promise.all(paths.slice(at, at + FILES_AT_ONCE).map(read)));
    files.push(...batch.filter((file) => file !== undefined));
  }
  return files;
}

async function mayHaveChanged({ repository, call }: VersionReader, head: string): Promise<string[]> {
  const staged = inside(await stagedChanges(repository, head, {}, call.signal));
  return withinLimit([
    ...new Set([...staged.map(({ path }) => path), ...(await touchedPaths(repository, call.signal))]),
  ]);
}

function withinLimit<File>(files: File[]): File[] {
  if (files.length <= MOST_FILES) return files;
  throw new WhereforeError(
    "overLimit",
    `Over ${MOST_FILES.toLocaleString("en")} files may have changed`,
    "check a folder of them with --workspace, or ignore what is generated",
  );
}

function inside(files: readonly BlobChange[]): BlobChange[] {
  return withinLimit(files.filter(({ path }) => !isOutsideWorkspace(path)));
}

/** As `git diff` reads it, except that a lone ref means what HEAD has done since it branched from there. */
async function resolveRange(reader: VersionReader, range: string): Promise<[base: Commit, tip: Commit]> {
  const { repository, call } = reader;
  const asRange = range.endsWith("^!") ? `${range.slice(0, -1)}..${range.slice(0, -2)}` : range;
  const [, from = asRange, dots = "...", to = ""] = /^(.*?)(\.\.\.?)(.*)$/s.exec(asRange) ?? [];
  if (from === "" && to === "") {
    throw new WhereforeError("badRef", `${shown(range)} is not a range`, "give REF, A..B or A...B, or leave it out");
  }
  const first = await repository.resolve(from || "HEAD");
  const last = await repository.resolve(to || "HEAD");
  const base = dots === ".." ? first : await mergeBase(repository, first, last, call.signal);
  if (base) return [await reader.commit(base), await reader.commit(last)];
  if (reader.cutOffs.size > 0) throw shallowClone();
  throw new WhereforeError("badRef", `The ends of ${shown(range)} have no commit in common`, "compare them with A..B");
}

async function workingChange(
  root: string,
  reader: VersionReader,
  head: string,
  path: string,
): Promise<BlobChange | undefined> {
  if (path.includes("\ufffd") && !existsSync(join(root, path)))
    throw new CouldNotLook("skippedFile", `${path} has a name that is not UTF-8, so it was not checked; rename it`);
  const file = isBehindLink(root, path) ? ({ unread: "vanished" } as const) : readDiskText(root, path);
  const isBinary = "unread" in file && file.unread === "binary";
  if ((isBinary && !languageOf(path)) || ("unread" in file && file.unread === "notAFile")) return undefined;
  const before = await reader.fileAt(head, path);
  if (isBinary && !before?.text) return undefined;
  if ("unread" in file) {
    // Of a version that is too large, the reader has given the gap.
    if (before && !before.isTooLarge && file.unread !== "vanished")
      throw new CouldNotLook("skippedFile", whyUnread(path, file));
    return before && { path, before: before.id };
  }
  if (file.text === before?.text) return undefined;
  return { path, before: before?.id, after: reader.supply(new Version(sha256(file.text), path, file.text)) };
}
