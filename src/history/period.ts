/** Reads a request's `range`, `since` and `until`. Bad input stops here. */
import { WhereforeError } from "../evidence/errors.js";
import { parseDate } from "../git/log/dates.js";
import type { Repository } from "../git/repository.js";
import { shown } from "../text/display.js";

/** Limits on when a commit was committed, in seconds, both inclusive. */
export type Period = { since?: number; until?: number };

/** An end that is left out is `ref`, or HEAD. `A...B` lists B's commits, as a forge's comparison does. */
export function endsOf({ range, ref }: { range?: string; ref?: string }): { base?: string; ref?: string } {
  if (range === undefined) return { ref };
  const [, base, end] = /^(.*?)\.\.\.?(.*)$/s.exec(range.trim()) ?? [];
  if (!base && !end) {
    throw new WhereforeError("badRef", `${shown(range)} is not a range`, "give A..B, or A.. for all that came after A");
  }
  if (end && ref !== undefined && end !== ref) {
    throw new WhereforeError("badArgument", `The range ${shown(range)} does not end at the ref`, "give one of the two");
  }
  return { base: base || "HEAD", ref: (end === "HEAD" ? undefined : end) || ref };
}

export async function periodOf(repository: Repository, given: { since?: string; until?: string }): Promise<Period> {
  const read = async (name: "since" | "until") => {
    const text = given[name];
    const seconds = text === undefined ? undefined : await parseDate(repository, text, name);
    if (text === undefined || seconds !== undefined) return seconds;
    const hint = 'give a date such as 2024-03-01 or "2 weeks ago"; a tag or a commit goes in range';
    throw new WhereforeError("badArgument", `The argument ${name} cannot be ${shown(text)}`, hint);
  };
  const [since, until] = [await read("since"), await read("until")];
  if (since !== undefined && until !== undefined && since > until) {
    const message = `The date ${shown(given.since)} is after ${shown(given.until)}`;
    throw new WhereforeError("badArgument", message, "swap since and until");
  }
  return { since, until };
}
