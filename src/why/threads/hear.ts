/**
 * Reads the threads that commits and comments lead to, and judges their posts as any other passage is judged. Where
 * requests are scarce it goes nearest first and stops at the first reason.
 */
import type { Call } from "../../evidence/call.js";
import type { Repository } from "../../git/repository.js";
import type { Forge, Thread } from "../../github/forge.js";
import { forgeOf } from "../../github/open.js";
import type { Workspace } from "../../workspace/workspace.js";
import { isReason, type Judged, judge, type Witness } from "../rationale/judge.js";
import type { Topic } from "../rationale/topic.js";
import { directLinks, isThread, type Link, onwardLinks, type Trailhead } from "./links.js";
import { openingWitness, replyWitnesses } from "./witnesses.js";

export type Hearing = {
  repository: Repository;
  /** Likeliest first. Called only if the repository has a forge. */
  heads: () => readonly Trailhead[];
  topic: Topic;
  /** `cached` makes no request and no gap. */
  threads: "cached" | "fetch";
  /** A reason is already in hand, so no scarce request is spent. */
  isAnswered: boolean;
};
export type Heard = { judged: Judged[]; threads: Thread[] };

export async function hearThreads(workspace: Workspace, hearing: Hearing, call: Call): Promise<Heard> {
  const { repository, topic, threads, isAnswered } = hearing;
  const heard: Heard = { judged: [], threads: [] };
  await call.attempt(async () => {
    const asked = await forgeOf(workspace, repository, call, threads === "fetch" ? "usual" : "cached");
    const isFrugal = (await asked?.isFrugal()) ?? false;
    const forge = isFrugal && isAnswered ? await forgeOf(workspace, repository, call, "cached") : asked;
    if (!forge) return;
    const heads = hearing.heads();
    const isDone = () => isFrugal && !isAnswered && heard.judged.some(isReason);
    for (const batch of isFrugal ? heads.map((head) => [head]) : [heads]) {
      for await (const witnesses of witnessesOf(forge, batch, heard.threads, call)) {
        for (const witness of witnesses) {
          heard.judged.push(...judge(witness, topic));
          await call.breathe();
        }
        if (isDone()) return;
      }
    }
  });
  return heard;
}

/** In stages, each of which costs more requests. Adds the threads that it opens to `opened`, and opens none twice. */
async function* witnessesOf(
  forge: Forge,
  heads: readonly Trailhead[],
  opened: Thread[],
  call: Call,
): AsyncGenerator<Witness[]> {
  const unseen = (found: Link[][]) =>
    found.flat().filter(({ thread }) => !opened.some((each) => isThread(each, thread)) && opened.push(thread));
  const openings = (links: Link[]) => links.filter(({ thread }) => !thread.opening.isBot).map(openingWitness);
  const replies = async (links: Link[]) =>
    (await Promise.all(links.map(async (link) => replyWitnesses(link, await forge.replies(link.thread))))).flat();

  const direct = unseen(await Promise.all(heads.map((head) => directLinks(forge, head, call))));
  yield openings(direct);
  const pulls = direct.filter(({ relation }) => relation === "brought");
  const onward = unseen(await Promise.all(pulls.map((pull) => onwardLinks(forge, pull, call))));
  yield openings(onward);
  yield await replies(direct);
  yield await replies(onward);
}

/** The leads, as `#12` or `owner/name#12`, that are none of these threads. */
export function unreadLeads(leads: readonly string[], threads: readonly Thread[]): string[] {
  return leads.filter((lead) => {
    const [repo, number] = lead.split("#");
    return !threads.some((thread) => isThread({ repo, number: Number(number) }, thread));
  });
}
