/** Where receipts are kept. The default folder is inside a repository that we do not trust, so links there are refused. */
import { existsSync, lstatSync, readdirSync, readSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../cache/atomic.js";
import { compareText } from "../../evidence/signals.js";
import { withOpenFile } from "../../workspace/disk.js";
import type { Workspace } from "../../workspace/workspace.js";
import { RECEIPT_ID, type Receipt } from "./receipt.js";

/** Undefined if something other than a real folder is in the way. */
export function receiptFolder({ root, settings }: Workspace): string | undefined {
  if (settings.stateDir) return join(settings.stateDir, "receipts");
  const folder = join(root, ".wherefore", "receipts");
  const isClear = (path: string) => lstatSync(path, { throwIfNoEntry: false })?.isDirectory() ?? true;
  try {
    return isClear(join(root, ".wherefore")) && isClear(folder) ? folder : undefined;
  } catch {
    return undefined;
  }
}

/** Best effort: false if it could not be written. */
export function saveReceipt(workspace: Workspace, receipt: Receipt): boolean {
  const folder = receiptFolder(workspace);
  if (!folder) return false;
  // A folder that the user named may hold their own files, so there only our part of it is ignored.
  const ignoreFile = join(folder, workspace.settings.stateDir ? "." : "..", ".gitignore");
  if (!existsSync(ignoreFile) && !writeAtomically(ignoreFile, ["*\n"])) return false;
  return writeAtomically(join(folder, `${receipt.id}.json`), [`${JSON.stringify(receipt)}\n`]);
}

/** A folder that the user named may hold a file of theirs with such a name. A receipt starts with its own id. */
export function isReceiptFile(folder: string, id: string): boolean {
  const head = Buffer.alloc(100);
  withOpenFile(folder, `${id}.json`, (file) => readSync(file, head));
  return new RegExp(`^\\{"id":"${id}","version":\\d+,"tool":`).test(head.toString().replace(/\s/g, ""));
}

/** Newest first. */
export function listReceipts(workspace: Workspace): { id: string; savedAt: Date; bytes: number }[] {
  const folder = receiptFolder(workspace);
  if (!folder || !existsSync(folder)) return [];
  const receipts = readdirSync(folder).flatMap((name) => {
    const id = name.replace(/\.json$/, "");
    const stats =
      id !== name && RECEIPT_ID.test(id) ? lstatSync(join(folder, name), { throwIfNoEntry: false }) : undefined;
    return stats?.isFile() ? [{ id, savedAt: stats.mtime, bytes: stats.size }] : [];
  });
  return receipts.sort((a, b) => b.savedAt.getTime() - a.savedAt.getTime() || compareText(a.id, b.id));
}
