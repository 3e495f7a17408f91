/** Where a traced piece of code leads on the forge: from the commits that wrote it, and the comments beside it. */
import type { Call } from "../../evidence/call.js";
import { scoreOf } from "../../evidence/signals.js";
import type { Edit } from "../gather/messages.js";
import { mergesThatBrought } from "../lineage/merges.js";
import type { Lineage } from "../lineage/types.js";
import type { Witness } from "../rationale/judge.js";
import { ABOUT_POINTS } from "../rationale/topic.js";
import type { Trailhead } from "./links.js";

/** Besides the origin. Each costs about five requests. */
const MOST_LATER_EDITS = 2;

/** Best tied first. `nearOnly` saves the search for merges. */
export function trailheadsOf(
  lineage: Lineage,
  { edits, witnesses, nearOnly }: { edits: readonly Edit[]; witnesses: readonly Witness[]; nearOnly: boolean },
  call: Call,
): Trailhead[] {
  const byTies = (a: Pick<Trailhead, "ties">, b: Pick<Trailhead, "ties">) => scoreOf(b.ties) - scoreOf(a.ties);
  const followed = [...edits.slice(-1), ...edits.slice(0, -1).toSorted(byTies).slice(0, MOST_LATER_EDITS)];
  const commits = followed.map(({ traced: { commit, after }, deed, ties, topic }): Trailhead => {
    const code = { gitPath: lineage.repository.toGitPath(after.path), text: lineage.unit === "file" ? "" : after.text };
    const findMerge = nearOnly ? undefined : async () => (await mergesThatBrought(lineage, commit.id, call))[0];
    return { text: commit.message.text, commit, name: `the commit that ${deed}`, ties, topic, code, findMerge };
  });
  const comments = witnesses
    .filter(({ source, ties }) => source.address.kind === "comment" && scoreOf(ties) >= ABOUT_POINTS)
    .map(({ source, within, speaker, ties, topic }) => ({
      text: source.text.slice(within?.start, within?.end),
      name: speaker,
      ties,
      topic,
    }));
  return [...commits, ...comments].sort(byTies);
}
