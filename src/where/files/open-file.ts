/** A file's text with what is worked out from it, kept for as long as the file is unchanged and was lately wanted. */
import { LRUCache } from "lru-cache";
import type { Call } from "../../evidence/call.js";
import type { Outline } from "../../syntax/types.js";
import { Lines } from "../../text/lines.js";
import { readDiskText, whyUncertain, whyUnread } from "../../workspace/disk.js";
import { oncePer, type Workspace } from "../../workspace/workspace.js";
import { cutPieces, LONGEST_PIECE_CHARS, type FilePiece } from "./pieces.js";
import type { IndexedFile } from "../index/code-index.js";
import { type Declaration, declarationsIn } from "../index/declarations.js";
import { cachedOutline } from "./outlines.js";

const KEPT_CHARS = 16 * 2 ** 20;

/** By path, so that an edited file takes the place of its earlier version. */
const recentOf = oncePer<Workspace, LRUCache<string, { file: IndexedFile; opened: OpenFile }>>(
  () => new LRUCache({ maxSize: KEPT_CHARS, sizeCalculation: ({ opened }) => opened.text.length + 1000 }),
);

/** Undefined, with a gap, if it can no longer be read. */
export function openFile(workspace: Workspace, file: IndexedFile, call: Call): OpenFile | undefined {
  if (file.guessedEncoding) call.addGap("uncertainEncoding", whyUncertain(file.path, file.guessedEncoding));
  const recent = recentOf(workspace);
  const known = recent.get(file.path);
  if (known?.file === file) return known.opened;
  const read = readDiskText(workspace.root, file.path);
  if ("unread" in read) {
    call.addGap("skippedFile", whyUnread(file.path, read));
    return undefined;
  }
  const opened = new OpenFile(file.path, read.text, workspace.cacheDir);
  recent.set(file.path, { file, opened });
  return opened;
}

/** Everything here comes from one read, so that text and line numbers cannot disagree. */
export class OpenFile {
  readonly path: string;
  readonly text: string;
  readonly #cacheDir: string;
  #lines: Lines | undefined;
  #declarations: Declaration[] | undefined;
  #outline: Outline | undefined;
  readonly #pieces: FilePiece[][] = [];

  constructor(path: string, text: string, cacheDir: string) {
    this.#cacheDir = cacheDir;
    this.path = path;
    this.text = text;
  }

  get lines(): Lines {
    return (this.#lines ??= new Lines(this.text));
  }

  get declarations(): Declaration[] {
    return (this.#declarations ??= declarationsIn(this.path, this.text));
  }

  /** Parses the file, which costs more than all the rest. The parser is loaded on first use. */
  async outline(): Promise<Outline> {
    return (this.#outline ??= await cachedOutline(this.#cacheDir, this.path, this.text));
  }

  pieces(outline: Outline, isByFunction: boolean): FilePiece[] {
    return (this.#pieces[Number(isByFunction)] ??= cutPieces(this.lines, outline, LONGEST_PIECE_CHARS, isByFunction));
  }
}
