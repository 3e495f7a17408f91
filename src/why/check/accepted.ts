/** Which commits a change undoes on purpose: those that the caller names, or that one of its own messages does. */
import type { Call } from "../../evidence/call.js";
import { ancestorIds } from "../../git/ancestors.js";
import type { Commit } from "../../git/commit.js";
import { revertedIds, reverts } from "../../git/reverts.js";
import type { VersionReader } from "../../lineage/reader.js";
import { repositoriesFrom } from "../../workspace/repositories.js";
import type { Workspace } from "../../workspace/workspace.js";
import type { CheckedChange } from "./change.js";

const UNDOES_TRAILER = /^Undoes:(.*)$/gim;

/** The ids, from whichever repository has each. Throws for a ref that none has. */
export async function commitsNamed(workspace: Workspace, refs: readonly string[], call: Call): Promise<string[]> {
  const idOf = async (ref: string) => {
    let refusal: unknown;
    for await (const repository of repositoriesFrom(workspace, ".", call)) {
      const id = await repository.resolve(ref).catch((error: unknown) => void (refusal ??= error));
      if (id) return [id];
    }
    if (refusal) throw refusal;
    return [];
  };
  return (await Promise.all(refs.map(idOf))).flat();
}

/** `undoes` must come from `commitsNamed`. */
export async function acceptedBy(
  reader: VersionReader,
  { base, end }: CheckedChange,
  { undoes = [], message = "" }: { undoes?: readonly string[]; message?: string },
): Promise<(commit: Commit) => boolean> {
  const { repository, call } = reader;
  const named = [...undoes];
  const query = typeof end === "string" ? undefined : { tip: end.id, except: [base.id] };
  const ids = query && (await call.attempt(() => ancestorIds(repository, query, call.signal)));
  const own = await Promise.all((ids ?? []).map((id) => reader.commit(id)));
  for (const text of [message, ...own.map((commit) => commit.message.text)]) {
    for (const [, listed = ""] of text.matchAll(UNDOES_TRAILER))
      named.push(...(listed.toLowerCase().match(/\b[0-9a-f]{7,64}\b/g) ?? []));
  }
  named.push(...revertedIds(message));
  return (commit) => named.some((id) => commit.id.startsWith(id)) || own.some((each) => reverts(each, commit));
}
