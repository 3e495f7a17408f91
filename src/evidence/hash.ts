import { createHash } from "node:crypto";

export function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

/** A commit id as the reply text shows it. */
export function shortId(commit: string): string {
  return commit.slice(0, 8);
}

/** "9bd41c2e (2024-03-02)". */
export function datedId({ id, date }: { id: string; date: string }): string {
  return `${shortId(id)} (${date.slice(0, 10)})`;
}
