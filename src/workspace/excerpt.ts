/** Reads the part of a file that one reply could hold, whatever the file's size, from disk or at a commit. */
import { readSync } from "node:fs";
import { CouldNotLook } from "../evidence/call.js";
import type { Commit } from "../git/commit.js";
import { missingObject } from "../git/run.js";
import { entryAt } from "../git/tree.js";
import { type Decoded, decodeFile, encodingOf, iconv, withLf } from "../text/decode.js";
import { Lines } from "../text/lines.js";
import { readDiskText, type Unread, withOpenFile } from "./disk.js";
import type { Workspace } from "./workspace.js";

/** `lines` starts after `linesBefore` lines of the file, and may stop before its end. */
export type FileExcerpt = { lines: Lines; linesBefore: number; lineCount: number; guessedEncoding?: string };

const CHUNK_BYTES = 2 ** 20;
/** More than any budget can hold. */
const KEPT_CHARACTERS = 4 * 2 ** 20;
/** Redaction looks this far up for the header of a private key. */
const CONTEXT_LINES = 200;

export async function readExcerpt(
  workspace: Workspace,
  path: string,
  fromLine: number,
  commit?: Commit,
): Promise<FileExcerpt | Unread> {
  const file = commit ? await readCommitted(workspace, path, commit) : readDiskText(workspace.root, path);
  if (!("unread" in file)) {
    const lines = new Lines(file.text);
    return { lines, linesBefore: 0, lineCount: lines.count, guessedEncoding: file.guessedEncoding };
  }
  return file.unread === "tooLarge"
    ? withOpenFile(workspace.root, path, (open) => streamExcerpt(open, fromLine))
    : file;
}

async function readCommitted(workspace: Workspace, path: string, commit: Commit): Promise<Decoded | Unread> {
  const repository = await workspace.repository(path);
  const entry = await entryAt(repository, commit, path);
  if (entry?.type !== "file") return { unread: "vanished" };
  const blob = await repository.objects.read(entry.id);
  if (!blob) throw missingObject();
  if (blob.content.length < blob.size) {
    throw new CouldNotLook("skippedFile", `${path} is over 64 MiB at that ref; git show prints it`);
  }
  return decodeFile(path, blob.content) ?? { unread: "binary" };
}

function streamExcerpt(file: number, fromLine: number): FileExcerpt | Unread {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  let size = readSync(file, chunk);
  // Cut at a newline, so that half a character does not make UTF-8 look like something else.
  const encoding = encodingOf(chunk.subarray(0, chunk.lastIndexOf(10, size - 1) + 1 || size));
  if (!encoding) return { unread: "binary" };
  const decoder = iconv().getDecoder(encoding.name);
  const kept: string[] = [];
  let linesBefore = 0;
  let lineCount = 0;
  let characters = 0;
  let open = "";
  const take = (line: string) => {
    lineCount++;
    if (lineCount < fromLine && (lineCount < fromLine - CONTEXT_LINES || line.length > 10_000)) {
      linesBefore = lineCount;
      kept.length = 0;
    } else if (characters < KEPT_CHARACTERS) {
      kept.push(line);
      if (lineCount >= fromLine) characters += line.length + 8;
    }
  };
  let lineEnd: string | undefined;
  for (; size > 0; size = readSync(file, chunk)) {
    const text = decoder.write(chunk.subarray(0, size));
    lineEnd ??= text.includes("\r") && !text.includes("\n") ? "\r" : "\n";
    const [first = "", ...rest] = text.split(lineEnd);
    // A line that is cut here is still longer than any budget, so it is never delivered.
    if (open.length < KEPT_CHARACTERS) open += first;
    for (const line of rest) {
      take(open);
      open = line;
    }
  }
  if (open) take(open);
  const lines = new Lines(withLf(`${kept.join("\n")}\n`));
  return { lines, linesBefore, lineCount, guessedEncoding: encoding.guessed ? encoding.name : undefined };
}
