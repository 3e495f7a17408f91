import { randomUUID } from "node:crypto";
import { closeSync, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

/** A reader sees the old file or the whole new one, even if this process is killed. False if it could not be written. */
export function writeAtomically(path: string, parts: Iterable<string | Uint8Array>, mode?: number): boolean {
  const temporary = `${path}.${randomUUID()}.tmp`;
  let file: number;
  try {
    // Private, because caches and receipts hold words from the user's source.
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    file = openSync(temporary, "wx", mode);
  } catch {
    return false;
  }
  try {
    try {
      for (const part of parts) writeFileSync(file, part);
    } finally {
      closeSync(file);
    }
    renameSync(temporary, path);
    return true;
  } catch {
    rmSync(temporary, { force: true });
    return false;
  }
}
