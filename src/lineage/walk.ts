/** Follows a piece of code back, one change to its file at a time, until nothing like it comes before. */
import type { Step } from "../evidence/results.js";
import type { Commit } from "../git/commit.js";
import { shallowClone } from "../git/run.js";
import type { VersionReader } from "./reader.js";
import { beforeDeletion, graftedParents } from "./beyond-parents.js";
import { changeBetween, textOf } from "./match/difference.js";
import { findByPosition, findUntouched, type CodePiece, uniquePassageOf } from "./match/piece.js";
import { findInFormerFile, findPredecessor, type Predecessor } from "./predecessor.js";
import type { Version } from "./code/version.js";

/** One commit that touched the piece. */
export type Revision = {
  commit: Commit;
  change: Step["change"];
  after: CodePiece;
  /** The commit that holds `before`. */
  parent?: string;
  before?: CodePiece;
  formerFile?: Version;
  /** Where it was introduced as a copy of code that the commit also touched. */
  original?: CodePiece;
  /** Found on a branch that was merged in, and so after the main line's revisions, whatever its date. */
  isOnBranch?: true;
};

/** A piece, and a commit that changed its file to the version that holds it. */
type WalkPosition = { change: string; piece: CodePiece };
type ParentMatch = Predecessor & { parent: string; wasDeleted?: true };

export class Walk {
  readonly #reader: VersionReader;
  readonly #ignored: ReadonlySet<string>;
  readonly #visited = new Set<string>();
  /** Branches whose own edits to the piece were merged in. */
  readonly #branches: ParentMatch[] = [];

  /** `ignored`: commits that the project declares to be formatting. */
  constructor(reader: VersionReader, ignored: ReadonlySet<string>) {
    this.#reader = reader;
    this.#ignored = ignored;
  }

  /** Newest first, then the merged branches. Throws `CouldNotLook` where it cannot go further. */
  async *from(commit: string, piece: CodePiece): AsyncGenerator<Revision> {
    yield* this.#follow(await this.#positionAt(commit, piece));
    // The branches come last so that each can stop where it rejoins the main line.
    for (const { parent, found } of this.#branches) {
      for await (const revision of this.#follow(found && (await this.#positionAt(parent, found.piece)))) {
        if (revision.change !== "introduced") yield { ...revision, isOnBranch: true };
      }
    }
  }

  /** The latest revision alone. `change` must be a commit that changed the piece's file. */
  async firstRevision(change: string, piece: CodePiece): Promise<Revision | undefined> {
    for await (const revision of this.#follow({ change, piece })) return revision;
    return undefined;
  }

  async *#follow(start: WalkPosition | undefined): AsyncGenerator<Revision> {
    for (let position = start; position && this.#isUnvisited(position.change, position.piece); ) {
      const oldest = await this.#skipUntouched(position);
      position = oldest && ((await this.#passUntouched(oldest)) ?? (yield* this.#stepBack(oldest)));
    }
  }

  /** Also marks the position as visited. */
  #isUnvisited(change: string, { version }: CodePiece): boolean {
    return this.#visited.size < this.#visited.add(`${change} ${version.path}`).size;
  }

  /** Runs through the versions that hold the same passage, decoding only the last. Undefined on rejoining a walked line. */
  async #skipUntouched({ change, piece }: WalkPosition): Promise<WalkPosition | undefined> {
    const { path } = piece.version;
    const passage = uniquePassageOf(piece);
    let oldest = { change, version: piece.version };
    for (;;) {
      await this.#reader.pause();
      const [earlier] = await this.#reader.log.changesBefore(oldest.change, path);
      this.#reader.readAhead(oldest.change, path);
      const version = passage && earlier ? await this.#reader.fileAt(earlier, path) : undefined;
      if (!passage || !earlier || version?.occurrences(passage, 2) !== 1) break;
      if (!this.#isUnvisited(earlier, piece)) return undefined;
      oldest = { change: earlier, version };
    }
    const untouched = oldest.change === change ? undefined : findUntouched(piece, oldest.version);
    return untouched ? { change: oldest.change, piece: untouched } : { change, piece };
  }

  async #passUntouched({ change, piece }: WalkPosition): Promise<WalkPosition | undefined> {
    const { path } = piece.version;
    for (const earlier of await this.#reader.log.changesBefore(change, path)) {
      const version = await this.#reader.fileAt(earlier, path);
      const untouched = version && findUntouched(piece, version);
      if (untouched) return { change: earlier, piece: untouched };
    }
    return undefined;
  }

  async *#stepBack({ change: id, piece }: WalkPosition): AsyncGenerator<Revision, WalkPosition | undefined> {
    if (this.#reader.cutOffs.has(id)) throw shallowClone();
    const commit = await this.#reader.commit(id);
    const matches = await this.#matchesInParents(commit, commit.parents, piece);
    if (!matches.some(({ found }) => found)) matches.push(...(await this.#beyondParents(commit, piece, matches)));
    const holders = matches.filter(({ found }) => found);
    const isIntact = ({ found }: ParentMatch) => changeBetween(found!.piece, piece) !== "modified";
    const main = holders.find(isIntact) ?? holders.toSorted((a, b) => b.found!.score - a.found!.score)[0];
    if (!main?.found) {
      const { parent, formerFile, original } = matches[0] ?? {};
      yield { commit, change: "introduced", after: piece, parent, formerFile, original: original?.piece };
      return undefined;
    }

    const { parent, formerFile } = main;
    const before = main.found.piece;
    let change: Step["change"] | undefined = changeBetween(before, piece);
    if (main.wasDeleted && change !== "modified") change = "restored";
    if (change === "modified" && this.#ignored.has(id)) change = "reformatted";
    if (change === "modified") this.#branches.push(...holders.filter((each) => each !== main));
    if (change && (holders.length === 1 || (change === "modified" && hasOwnLines(piece, holders)))) {
      yield { commit, change, after: piece, parent, before, formerFile };
    }
    if (before.version.path !== piece.version.path) return this.#positionAt(parent, before);
    for (const each of await this.#reader.log.changesBefore(id, piece.version.path)) {
      const version = await this.#reader.fileAt(each, piece.version.path);
      if (version?.id === before.version.id) return { change: each, piece: before };
    }
    return this.#positionAt(parent, before);
  }

  async #beyondParents(commit: Commit, piece: CodePiece, inParents: readonly ParentMatch[]): Promise<ParentMatch[]> {
    const grafted = await graftedParents(this.#reader, commit);
    if (grafted.length > 0) return this.#matchesInParents(commit, grafted, piece);
    const isNewFile = inParents[0] && !inParents.some(({ formerFile }) => formerFile);
    const last = isNewFile && (await beforeDeletion(this.#reader, piece.version, inParents[0]!.parent));
    return last ? [{ parent: last.commit, wasDeleted: true, ...findInFormerFile(piece, last.version) }] : [];
  }

  async #matchesInParents(commit: Commit, parents: readonly string[], piece: CodePiece): Promise<ParentMatch[]> {
    const files = await Promise.all(parents.map((id) => this.#reader.fileAt(id, piece.version.path)));
    if (parents.length > 1) {
      // A merge differs from each parent in many files, so those are searched only if this one does not settle it.
      const inFile = parents.map((parent, at) => ({ parent, ...findInFormerFile(piece, files[at]) }));
      if (inFile.some(({ found }) => found && changeBetween(found.piece, piece) !== "modified")) return inFile;
    }
    const matches: ParentMatch[] = [];
    for (const [at, parent] of parents.entries()) {
      const changes = () => this.#reader.changes(parent, commit);
      const match = { parent, ...(await findPredecessor(this.#reader, piece, files[at], changes)) };
      if (this.#ignored.has(commit.id) && match.formerFile) match.found ??= findByPosition(piece, match.formerFile);
      matches.push(match);
    }
    return matches;
  }

  async #positionAt(commit: string, piece: CodePiece): Promise<WalkPosition | undefined> {
    const change = await this.#reader.log.lastChange(commit, piece.version.path);
    return change === undefined ? undefined : { change, piece };
  }
}

/** A merge is a step of its own only if it wrote a line that no parent has. */
function hasOwnLines(piece: CodePiece, parents: readonly ParentMatch[]): boolean {
  const trimmedLinesOf = (each: CodePiece) =>
    textOf(each)
      .split("\n")
      .map((line) => line.trim());
  const inherited = new Set(parents.flatMap(({ found }) => (found ? trimmedLinesOf(found.piece) : [])));
  return trimmedLinesOf(piece).some((line) => !inherited.has(line));
}
