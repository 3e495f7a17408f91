/** The edits of a whole change or commit, with renamed files paired, in time that grows with the change alone. */
import type { BlobChange } from "../../git/diff/changes.js";
import type { VersionReader } from "../../lineage/reader.js";
import type { Version } from "../../lineage/code/version.js";
import { languageOf } from "../../syntax/languages.js";
import { isProse, roleOfPath } from "../../syntax/roles.js";
import { type WordEdit, editBetween } from "./word-edit.js";

export type VersionPair = { oldFile?: Version; newFile?: Version };

/** A shorter line is in too many files to show a rename. */
const SHORTEST_RARE_LINE = 12;
/** Of a deleted file's lines, the share that makes an added file its new name. */
const RENAMED = 0.4;

/** Tests, prose and generated code hold no fix. A folder named like an example or a doc often holds production code. */
export function isChecked(path: string): boolean {
  if (/(?:requirements|constraints|CMakeLists)[^/]*\.txt$/.test(path)) return true;
  const role = roleOfPath(path);
  return (
    role !== "test" && role !== "generated" && !isProse(path) && (role !== "docs" || languageOf(path) !== undefined)
  );
}

export async function editsOf(reader: VersionReader, files: readonly BlobChange[]): Promise<WordEdit[]> {
  return editsBetween(reader, await Promise.all(withoutMoves(files).map((file) => versionsOf(reader, file))));
}

export async function versionsOf(reader: VersionReader, { path, before, after }: BlobChange): Promise<VersionPair> {
  const [oldFile, newFile] = await Promise.all(
    [before, after].map(async (id) => (id ? reader.blob(id, path) : undefined)),
  );
  return { oldFile, newFile };
}

/** Leaves out the files that only changed their name, which need not even be read. */
export function withoutMoves(files: readonly BlobChange[]): BlobChange[] {
  const deleted = new Set(files.map(({ before, after }) => (after ? undefined : before)));
  const added = new Set(files.map(({ before, after }) => (before ? undefined : after)));
  return files.filter(({ before, after }) => (before && after) || !(before ? added.has(before) : deleted.has(after)));
}

export async function editsBetween(reader: VersionReader, pairs: readonly VersionPair[]): Promise<WordEdit[]> {
  const edits: WordEdit[] = [];
  for (const { oldFile, newFile } of withRenames(pairs)) {
    await reader.pause();
    edits.push(editBetween(oldFile, newFile));
  }
  return edits.filter(({ hunks }) => hunks.length > 0);
}

/** A deleted file goes with the added one that has its text, or most of its lines that no other added file has. */
function withRenames(pairs: readonly VersionPair[]): VersionPair[] {
  const added = new Set(pairs.flatMap(({ oldFile, newFile }) => (oldFile ? [] : (newFile ?? []))));
  const linesOf = ({ text }: Version) =>
    new Set(
      text
        .split("\n")
        .map((line) => line.trim())
        .filter((line) => line.length >= SHORTEST_RARE_LINE),
    );
  const byText = new Map<string, Version[]>();
  const byLine = new Map<string, Version | null>();
  for (const file of pairs.some(({ newFile }) => !newFile) ? added : []) {
    if (!byText.get(file.text)?.push(file)) byText.set(file.text, [file]);
    for (const line of linesOf(file)) byLine.set(line, byLine.has(line) ? null : file);
  }
  const newNameOf = (file: Version): Version | undefined => {
    const twin = byText.get(file.text)?.pop();
    if (twin) return twin;
    const lines = [...linesOf(file)].filter((line) => byLine.get(line) !== null);
    const votes = new Map<Version, number>();
    for (const holder of lines.map((line) => byLine.get(line)))
      if (holder) votes.set(holder, (votes.get(holder) ?? 0) + 1);
    const [best, count = 0] = [...votes].sort((a, b) => b[1] - a[1])[0] ?? [];
    return count >= RENAMED * lines.length ? best : undefined;
  };
  const paired = pairs
    .filter(({ oldFile }) => oldFile)
    .map(({ oldFile, newFile }) => {
      const renamed = newFile ? undefined : newNameOf(oldFile!);
      return { oldFile, newFile: renamed && added.delete(renamed) ? renamed : newFile };
    });
  return [...paired, ...[...added].map((newFile) => ({ newFile }))];
}
