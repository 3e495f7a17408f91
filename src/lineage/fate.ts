/** Follows a piece of code forward, from an old commit to HEAD: the same search as going back, with the sides swapped. */
import { parentsOfAncestors } from "../git/ancestors.js";
import type { Commit } from "../git/commit.js";
import type { VersionReader } from "./reader.js";
import type { CodePiece } from "./match/piece.js";
import { BEYOND_DOUBT, findInFormerFile, findPredecessor } from "./predecessor.js";

/** With neither, HEAD does not descend from the commit and does not hold the code. */
type Fate = { survivor?: CodePiece; removedBy?: Commit };

export async function fateOf(reader: VersionReader, piece: CodePiece, from: string, head: string): Promise<Fate> {
  const survivor = await findBeyondDoubt(reader, piece, head);
  if (survivor) return { survivor };
  const parentsOf = await parentsOfAncestors(reader.repository, { tip: head, since: from }, reader.call.signal);
  if (parentsOf.size === 0) return { survivor: await findAcross(reader, piece, from, head) };

  const along = async (end: string): Promise<Fate> => {
    const line = [end];
    while (line.at(-1) !== from) line.push(parentsOf.get(line.at(-1)!)?.find((id) => parentsOf.has(id)) ?? from);
    const fate = await advance(reader, piece, line.reverse());
    const branch = fate.removedBy?.parents.slice(1).find((id) => parentsOf.has(id));
    // A merge is rarely the author of a removal: its branch is.
    const onBranch = branch === undefined ? undefined : await along(branch);
    return onBranch?.removedBy ? onBranch : fate;
  };
  return along(head);
}

/** `line` runs from a commit that holds the piece, parent to child. Halving it skips the runs of commits that left it alone. */
async function advance(reader: VersionReader, piece: CodePiece, line: readonly string[]): Promise<Fate> {
  await reader.pause();
  const [first, last] = [line[0]!, line.at(-1)!];
  if (line.length === 2) {
    const survivor = await findAcross(reader, piece, first, last);
    return survivor ? { survivor } : { removedBy: await reader.commit(last) };
  }
  const survivor = await findBeyondDoubt(reader, piece, last);
  if (survivor) return { survivor };
  const middle = line.length >> 1;
  const halfway = await advance(reader, piece, line.slice(0, middle + 1));
  return halfway.survivor ? advance(reader, halfway.survivor, line.slice(middle)) : halfway;
}

async function findBeyondDoubt(
  reader: VersionReader,
  piece: CodePiece,
  commit: string,
): Promise<CodePiece | undefined> {
  const { found } = findInFormerFile(piece, await reader.fileAt(commit, piece.version.path));
  return found && found.score >= BEYOND_DOUBT ? found.piece : undefined;
}

async function findAcross(
  reader: VersionReader,
  piece: CodePiece,
  from: string,
  to: string,
): Promise<CodePiece | undefined> {
  const changes = async () => reader.changes(to, await reader.commit(from));
  return (await findPredecessor(reader, piece, await reader.fileAt(to, piece.version.path), changes)).found?.piece;
}
