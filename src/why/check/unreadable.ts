/** The changed files whose history cannot be compared with them. Each is named in a gap, so none passes for checked. */
import { sha256 } from "../../evidence/hash.js";
import { filteredAmong } from "../../git/worktree/filters.js";
import { isPointerTo, looksFiltered } from "../../lineage/filtered.js";
import type { VersionReader } from "../../lineage/reader.js";
import type { Version } from "../../lineage/code/version.js";
import { languageOf } from "../../syntax/languages.js";
import type { VersionPair } from "./edits.js";

export async function readable(
  { repository, call }: VersionReader,
  pairs: readonly VersionPair[],
): Promise<VersionPair[]> {
  const changed = pairs
    // The reader has given the gap for these.
    .filter(({ oldFile, newFile }) => !oldFile?.isTooLarge && !newFile?.isTooLarge)
    .filter(({ oldFile, newFile }) => !(oldFile && newFile && isPointerTo(oldFile, newFile)));
  const suspects = changed.flatMap(({ oldFile, newFile }) =>
    oldFile && looksFiltered(oldFile, newFile) ? oldFile.path : [],
  );
  const filtered = await filteredAmong(repository, suspects, call.signal);
  return changed.filter(({ oldFile, newFile }) => {
    const { path } = (oldFile ?? newFile)!;
    const problem = path.includes("\ufffd")
      ? "has a name that is not UTF-8, so it was not checked; rename it"
      : filtered.has(path)
        ? `is stored through the filter ${filtered.get(path)}, which is never run, so it was not checked`
        : oldFile && [oldFile, newFile].some(isUndecoded)
          ? "is not text, so it was not checked"
          : undefined;
    // An image holds no fix that could be read, wherever it is stored.
    if (problem && (languageOf(path) || path.includes("\ufffd"))) call.addGap("skippedFile", `${path} ${problem}`);
    return !problem;
  });
}

/** It has bytes, but no text. A file on disk has the hash of its text as its id, so an emptied one is known by that. */
function isUndecoded(file: Version | undefined): boolean {
  return file?.text === "" && !file.isEmpty && file.id !== sha256("");
}
