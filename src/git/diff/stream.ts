/** `git log -p`, parsed as it arrives, whatever the user's settings. Only files of the workspace. */
import { isAuthoredPath } from "../../syntax/roles.js";
import { encodingOf, iconv, isNotebook } from "../../text/decode.js";
import { logInput } from "../log/input.js";
import { isOutsideWorkspace, type Repository } from "../repository.js";
import { DIFF_FLAGS, LOG_FLAGS } from "../run.js";
import { textDiff } from "./binary-text.js";
import { withoutOutputs } from "./notebook.js";
import { type FileDiff, parseFileDiff } from "./parse.js";

type CommitDiffs = AsyncGenerator<{ id: string; files: FileDiff[] }>;
type DiffOptions = { contextLines: number; paths?: readonly string[]; signal?: AbortSignal };

/** A file's patch beyond this is data or a bundle, not an edit: it is listed as too large, with no hunks. */
const LARGEST_PATCH_BYTES = 2 * 2 ** 20;
/** The same goes for the files of one commit after this much. */
const LARGEST_COMMIT_BYTES = 24 * 2 ** 20;
const HEADER_BYTES = 16_384;
const FILE_MARK = Buffer.from("\ndiff --");
const HUNK_MARK = Buffer.from("\n@@");
const COMMIT_MARK = Buffer.from("\n\0");
/** Not worth reading again to see whether they are text. */
const MEDIA =
  /\.(?:png|jpe?g|gif|ico|webp|bmp|pdf|woff2?|[ot]tf|eot|zip|t?gz|jar|mp[34]|wav|ogg|webm|wasm|exe|dll|so|bin)$/i;

/** The commits in the order given, as git produces them. A merge has only its own changes; with `paths`, a commit may be left out. */
export function streamDiffs(repository: Repository, ids: readonly string[], options: DiffOptions): CommitDiffs {
  return streamLog(repository, ids, true, options);
}

/** Each commit but a merge that changed `paths` on the way to `tip`, newest first. Leaving the loop early spares git the rest. */
export function streamFileHistory(
  repository: Repository,
  { tip, except }: { tip: string; except: readonly string[] },
  options: DiffOptions,
): CommitDiffs {
  return streamLog(repository, [tip, ...except.map((id) => `^${id}`)], false, options);
}

/** `isList`: the revisions are the very commits to show, and not where to walk from. */
async function* streamLog(
  repository: Repository,
  revisions: readonly string[],
  isList: boolean,
  { contextLines, paths = [], signal }: DiffOptions,
): CommitDiffs {
  if (revisions.length === 0) return;
  const shape = [
    "--cc",
    `-U${contextLines}`,
    "--inter-hunk-context=0",
    "-M",
    "-l1000",
    "--full-index",
    "--format=%x00%H",
  ];
  const { inputArgs, input } = logInput(repository, revisions, paths);
  const args = ["log", isList ? "--no-walk=unsorted" : "--no-merges", ...LOG_FLAGS, ...DIFF_FLAGS, ...shape];
  const output = repository.git.stream([...args, ...inputArgs], { input, signal, isBulk: isList });
  let commit: { id: string; files: FileDiff[] } | undefined;
  let commitBytes = 0;
  for await (const part of splitParts(output)) {
    if (part[0] === 0) {
      if (commit) yield commit;
      commit = { id: part.toString("latin1", 1).trim(), files: [] };
      commitBytes = 0;
      continue;
    }
    const fits = part.length <= LARGEST_PATCH_BYTES && commitBytes + part.length <= LARGEST_COMMIT_BYTES;
    if (fits) commitBytes += part.length;
    const printed = decodePatch(part, fits);
    const parsed = parseFileDiff(printed);
    if (!fits && part.includes(HUNK_MARK)) parsed.isTooLarge = true;
    const file = inWorkspace(repository, await asDecoded(repository, parsed, printed, contextLines));
    if (file) commit?.files.push(file);
  }
  if (commit) yield commit;
}

/** For a notebook, or text that git takes for binary, the two versions are read. `printed` has their full ids. */
async function asDecoded(
  repository: Repository,
  file: FileDiff,
  printed: string,
  contextLines: number,
): Promise<FileDiff> {
  const mayBeText = (path: string) => isAuthoredPath(path) && !MEDIA.test(path);
  const differs = file.isBinary ? mayBeText(file.path) : isNotebook(file.path) && file.hunks.length > 0;
  // A merge has no one earlier version from which to take a notebook's outputs out.
  if (differs && printed.startsWith("diff --cc")) return { ...file, text: "", hunks: [] };
  const ids = differs && /^index (\w+)\.\.(\w+)/m.exec(printed)?.slice(1);
  if (!ids) return file;
  const blobs = await Promise.all(ids.map(async (id) => (/^0+$/.test(id) ? undefined : repository.objects.read(id))));
  return file.isBinary ? ((await textDiff(file, blobs, contextLines)) ?? file) : withoutOutputs(file, blobs);
}

/** Cuts before each commit's id and each file's header. Of an oversized part, enough is kept to show that it is. */
async function* splitParts(output: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let pieces: Buffer[] = [];
  let size = 0;
  let carried: Buffer = Buffer.alloc(0);
  const keep = (piece: Buffer) => {
    if (size <= LARGEST_PATCH_BYTES) pieces.push(piece);
    size += piece.length;
  };
  for await (const arrived of output) {
    const chunk = Buffer.concat([carried, arrived]);
    let at = 0;
    for (const cut of [...offsetsOf(FILE_MARK, chunk), ...offsetsOf(COMMIT_MARK, chunk)].sort((a, b) => a - b)) {
      keep(chunk.subarray(at, cut + 1));
      yield Buffer.concat(pieces);
      [pieces, size, at] = [[], 0, cut + 1];
    }
    // A mark may straddle two chunks.
    const safeEnd = Math.max(at, chunk.length - FILE_MARK.length + 1);
    keep(chunk.subarray(at, safeEnd));
    carried = chunk.subarray(safeEnd);
  }
  if (size + carried.length > 0) yield Buffer.concat([...pieces, carried]);
}

function* offsetsOf(mark: Buffer, chunk: Buffer): Generator<number> {
  for (let at = chunk.indexOf(mark); at >= 0; at = chunk.indexOf(mark, at + 1)) yield at;
}

/** Names are UTF-8 whatever the file's own encoding is. */
function decodePatch(part: Buffer, withHunks: boolean): string {
  const firstHunk = part.indexOf(HUNK_MARK);
  if (firstHunk < 0) return part.toString("utf8", 0, HEADER_BYTES);
  const header = part.toString("utf8", 0, firstHunk);
  if (!withHunks) return header;
  const body = part.subarray(firstHunk);
  const encoding = encodingOf(body)?.name ?? "utf-8";
  return header + (encoding.startsWith("utf-") ? body.toString("utf8") : iconv().decode(body, encoding));
}

/** A file that moved in from outside keeps only its new name: its patch would show lines from out there. */
function inWorkspace(repository: Repository, file: FileDiff): FileDiff | undefined {
  const path = repository.fromGitPath(file.path);
  const oldPath = repository.fromGitPath(file.oldPath);
  const [isOutside, wasOutside] = [isOutsideWorkspace(path), isOutsideWorkspace(oldPath)];
  if (isOutside && wasOutside) return undefined;
  if (!isOutside && !wasOutside) return { ...file, path, oldPath };
  const inside = isOutside ? oldPath : path;
  return { ...file, path: inside, oldPath: inside, status: isOutside ? "deleted" : "added", text: "", hunks: [] };
}
