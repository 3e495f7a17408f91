/** The repository's tags, and the commits that lead to them. */
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Repository } from "./repository.js";
import { LOG_FLAGS } from "./run.js";

/** `time` is its commit's, since a tag may be made years later. */
export type Tag = { name: string; commit: string; time: number };
type Authored = { id: string; parents: string[]; writtenAt: number; message: string };

/** Those that name a commit. */
export async function listTags(repository: Repository, signal?: AbortSignal): Promise<Tag[]> {
  const format = "%(refname:lstrip=2) %(objectname) %(*objectname) %(committerdate:unix)%(*committerdate:unix)";
  const output = await repository.git.text(["for-each-ref", `--format=${format}`, "refs/tags"], {
    signal,
    expectedCodes: [128],
  });
  return output.split("\n").flatMap((row) => {
    const [name = "", id = "", target, time] = row.split(" ");
    return time ? { name, commit: target || id, time: Number(time) } : [];
  });
}

/** Changes whenever a tag does, because git writes a ref by renaming a file into its folder. It starts no process. */
export function tagsStamp({ commonDir }: Repository): string {
  const stampOf = (path: string): string => {
    try {
      const stats = statSync(path, { bigint: true });
      const entries = stats.isDirectory() ? readdirSync(path, { withFileTypes: true }) : [];
      const inner = entries.map((entry) => (entry.isDirectory() ? stampOf(join(path, entry.name)) : entry.name));
      return [stats.ino, stats.size, stats.mtimeNs, ...inner].join();
    } catch {
      return "";
    }
  };
  return ["packed-refs", "refs/tags", "reftable", "shallow"].map((name) => stampOf(join(commonDir, name))).join(" ");
}

/** The commits that these tags reach and the earlier ones do not. */
export async function commitsNewIn(
  repository: Repository,
  tags: readonly Tag[],
  earlier: readonly Tag[],
  signal?: AbortSignal,
): Promise<Authored[]> {
  const input = [...tags.map(({ commit }) => `${commit}\n`), ...earlier.map(({ commit }) => `^${commit}\n`)].join("");
  const args = ["log", "--stdin", "-z", "--format=%at %H %P%n%B", ...LOG_FLAGS];
  const records = (await repository.git.text(args, { input, signal, isBulk: true })).split("\0");
  return records.filter(Boolean).map((record) => {
    const end = record.indexOf("\n");
    const [time, id = "", ...parents] = record.slice(0, end).trim().split(" ");
    return { id, parents, writtenAt: Number(time), message: record.slice(end + 1) };
  });
}
