/** Files that git stores through a filter, such as LFS or git-crypt. No filter is ever run, so their history cannot be read. */
import { sha256 } from "../evidence/hash.js";
import { shareOfLines } from "./match/resemblance.js";
import type { Version } from "./code/version.js";

const LFS_POINTER = /^version https:\/\/git-lfs\S+\n(?:ext-.*\n)*oid sha256:(\w+)\n/;

/** Whether it is worth asking git. A filter that leaves the text readable, as one that strips outputs does, is harmless. */
export function looksFiltered(stored: Version, other: Version | undefined): boolean {
  if (stored.isEmpty || stored.text === other?.text) return false;
  return (
    stored.text === "" || LFS_POINTER.test(stored.text) || (other !== undefined && shareOfLines(stored, other) === 0)
  );
}

export function isPointerTo(stored: Version, working: Version): boolean {
  const id = LFS_POINTER.exec(stored.text)?.[1];
  return id !== undefined && id === sha256(working.text);
}
