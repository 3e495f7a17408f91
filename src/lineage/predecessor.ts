/** One step back: what a piece of code was before a change, looking in the cheapest places first. */
import type { BlobChange } from "../git/diff/changes.js";
import { tooLargeToRead, type VersionReader } from "./reader.js";
import { better, findElsewhere, findFormerFile } from "./elsewhere.js";
import { SAME_CODE } from "./match/likeness.js";
import { type FoundPiece, findPiece, findUntouched, withTokens, type CodePiece } from "./match/piece.js";
import type { Version } from "./code/version.js";

export type Predecessor = {
  found?: FoundPiece;
  /** What the piece was copied from, if it is new. */
  original?: FoundPiece;
  /** The piece's file before the change, under whatever name. */
  formerFile?: Version;
};

const UNTOUCHED = Infinity;
/** A match in the same file that is this good cannot be beaten from another. */
export const BEYOND_DOUBT = SAME_CODE + 0.2;

/**
 * `samePath` is undefined if the path is new. `changes` lists the files of the change, and is called only if the piece's
 * own file does not settle it. Throws `CouldNotLook` if the piece is nowhere else and that file is too large to read.
 */
export async function findPredecessor(
  reader: VersionReader,
  piece: CodePiece,
  samePath: Version | undefined,
  changes: () => Promise<readonly BlobChange[]>,
): Promise<Predecessor> {
  const formerFile = samePath ?? (await findFormerFile(reader, piece.version, await changes()));
  const inFile = findInFormerFile(piece, formerFile);
  if (piece.shape === "file" || (inFile.found?.score ?? 0) >= BEYOND_DOUBT) return inFile;
  const sought = withTokens(piece);
  const elsewhere = sought ? await findElsewhere(reader, sought, await changes(), formerFile) : {};
  const found = better(inFile.found, elsewhere.found);
  if (!found && formerFile?.isTooLarge) throw tooLargeToRead(formerFile);
  return { found, original: better(inFile.original, elsewhere.original), formerFile };
}

export function findInFormerFile(piece: CodePiece, formerFile: Version | undefined): Predecessor {
  if (!formerFile) return {};
  const untouched = findUntouched(piece, formerFile);
  if (untouched) return { found: { piece: untouched, score: UNTOUCHED }, formerFile };
  const sought = withTokens(piece);
  if (!sought) return { formerFile };
  const before = sought.version.isProse ? formerFile.asProse() : formerFile;
  return { ...findPiece(sought, { before, after: sought.version, isSameFile: true }), formerFile };
}
