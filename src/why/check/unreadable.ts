/** The changed files whose history cannot be compared with them. Each is named in a gap, so none passes for checked. */
import type { VersionReader } from "../../lineage/reader.js";
import { filteredAmong } from "../../git/worktree/filters.js";
import { isPointerTo, looksFiltered } from "../../lineage/filtered.js";
import { languageOf } from "../../syntax/languages.js";
import type { VersionPair } from "./edits.js";

export async function readable(
  { repository, call }: VersionReader,
  pairs: readonly VersionPair[],
): Promise<VersionPair[]> {
  const changed = pairs.filter(({ oldFile, newFile }) => !(oldFile && newFile && isPointerTo(oldFile, newFile)));
  const suspects = changed.flatMap(({ oldFile, newFile }) =>
    oldFile && looksFiltered(oldFile, newFile) ? oldFile.path : [],
  );
  const filtered = await filteredAmong(repository, suspects, call.signal);
  return changed.filter(({ oldFile, newFile }) => {
    const { path, text, isEmpty } = (oldFile ?? newFile)!;
    const problem = path.includes("\ufffd")
      ? "has a name that is not UTF-8, so it was not checked; rename it"
      : filtered.has(path)
        ? `is stored through the filter ${filtered.get(path)}, which is never run, so it was not checked`
        : oldFile && text === "" && !isEmpty
          ? "is not text, or is over 8 MiB, so it was not checked"
          : undefined;
    // An image holds no fix that could be read, wherever it is stored.
    if (problem && (languageOf(path) || path.includes("\ufffd"))) call.addGap("skippedFile", `${path} ${problem}`);
    return !problem;
  });
}
