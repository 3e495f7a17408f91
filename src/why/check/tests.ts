/** The tests that came with a fix, and whether the change removes them too. */
import type { BlobChange } from "../../git/diff/changes.js";
import { isOutsideWorkspace } from "../../git/repository.js";
import type { VersionReader } from "../../lineage/reader.js";
import type { Version } from "../../lineage/code/version.js";
import { roleOfPath } from "../../syntax/roles.js";
import { versionsOf } from "./edits.js";
import { growth, shareOf } from "./words.js";

export type FixTest = { path: string; isRemoved: boolean };

const MOST_READ = 10;
/** A test counts as removed when the change deletes more than this share of the lines that the fix added to it. */
const REMOVED_SHARE = 0.5;

/** Those that `base` still has, the one that gained most first. `changed` are the checked change's files. */
export async function testsOf(
  reader: VersionReader,
  fixed: readonly BlobChange[],
  base: string,
  changed: readonly BlobChange[],
): Promise<FixTest[]> {
  const isTest = ({ path }: BlobChange) => roleOfPath(path) === "test" && !isOutsideWorkspace(path);
  const tests = await Promise.all(
    fixed
      .filter((file) => file.after && isTest(file))
      .slice(0, MOST_READ)
      .map(async (file) => {
        const { oldFile, newFile } = await versionsOf(reader, file);
        const written = [...growth(linesOf(oldFile), linesOf(newFile))]
          .filter(([, count]) => count > 0)
          .map(([line]) => line);
        if (written.length === 0 || !(await reader.fileAt(base, file.path))) return [];
        // A test that moves to another file is not removed.
        const isEdited = changed.some(({ path }) => path === file.path);
        const pairs = await Promise.all(
          changed.filter((each) => isEdited && isTest(each)).map((each) => versionsOf(reader, each)),
        );
        const grown = growth(
          pairs.flatMap((pair) => linesOf(pair.oldFile)),
          pairs.flatMap((pair) => linesOf(pair.newFile)),
        );
        return {
          path: file.path,
          isRemoved: shareOf(written, (line) => (grown.get(line) ?? 0) < 0) > REMOVED_SHARE,
          size: written.length,
        };
      }),
  );
  return tests
    .flat()
    .sort((a, b) => Number(b.isRemoved) - Number(a.isRemoved) || b.size - a.size)
    .map(({ path, isRemoved }) => ({ path, isRemoved }));
}

function linesOf(file: Version | undefined): string[] {
  return (file?.text ?? "")
    .split("\n")
    .map((line) => line.replace(/\W+/g, ""))
    .filter(Boolean);
}
