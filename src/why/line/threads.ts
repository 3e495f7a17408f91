/** The way from traced code to threads: through the commits that wrote it, and the comments right at it. */
import { type Post, sameThread } from "../../forge/forge.js";
import { mergesThatBrought } from "../../lineage/merges.js";
import type { Lineage } from "../../lineage/types.js";
import type { Workspace } from "../../workspace/workspace.js";
import type { Inquiry } from "../rank/inquiry.js";
import type { Edit } from "../sources/edits.js";
import { type Stage, textOf } from "../sources/gathered.js";
import type { ThreadsRead } from "../sources/threads/leads.js";
import type { ThreadStart } from "../sources/threads/links.js";
import { writtenCode } from "../sources/threads/place.js";
import { gatheredPosts, type Reached } from "../sources/threads/posts.js";
import { type ThreadWalk, walkThreads } from "../sources/threads/walk.js";
import { namesIn } from "../sources/surroundings.js";

type Traced = { lineage: Lineage; edits: readonly Edit[] };

const MOST_EDITS_FOLLOWED = 6;

/** For an investigation: the threads that were left unread. They are added to `read`. */
export function furtherThreads(workspace: Workspace, inquiry: Inquiry, traced: Traced, read: ThreadsRead): Stage[] {
  const gather = async () => {
    const known = inquiry.gathered.length;
    const { threads } = await readThreadsOfCode(workspace, inquiry, traced, { threads: "fetchAll" });
    const more = threads.filter((thread) => !read.threads.some((each) => sameThread(each, thread)));
    read.threads.push(...more);
    inquiry.searched.push(...more.map(({ label }) => label));
    return inquiry.gathered.slice(known);
  };
  const input = { commit: traced.edits.at(-1)?.commit.id };
  return read.isCutShort ? [{ tool: "get_issue_or_pr", input, searched: [], gather }] : [];
}

/** Adds the posts to the inquiry. `nearOnly` saves the search for merges. */
export function readThreadsOfCode(
  workspace: Workspace,
  inquiry: Inquiry,
  { lineage, edits }: Traced,
  { threads, nearOnly }: Pick<ThreadWalk, "threads"> & { nearOnly?: boolean },
): Promise<ThreadsRead> {
  const { call } = inquiry;
  const ofEdit = ({ traced, source, facts, code, tests, commit }: Edit): ThreadStart => ({
    facts,
    code,
    tests,
    commit,
    text: source.text,
    written: writtenCode(lineage, traced.after),
    findMerge: nearOnly ? undefined : async () => (await mergesThatBrought(lineage, commit.id, call))[0],
  });
  const starts = () => [
    ...inquiry.gathered
      .filter(({ source, facts }) => source.address.kind === "comment" && facts.commentAbove)
      .map((each) => ({ text: textOf(each), facts: { ...each.facts, comment: 1 } })),
    // Code is often first reviewed, and explained, when it is moved.
    ...latestFirst(edits.slice(0, MOST_EDITS_FOLLOWED)).map(ofEdit),
  ];
  const names = namesIn(lineage.place.text);
  // A long review is mostly about other code.
  const take = (post: Post, reached: Reached) => {
    const isNamed = () => names.some((name) => `${post.inReplyTo} ${post.source.text}`.includes(name));
    for (const each of gatheredPosts(post, reached))
      if (
        !each.facts.reviewOfCode ||
        each.facts.reviewNearby ||
        each.facts.reviewOnLine ||
        each.facts.quotesCode ||
        isNamed()
      )
        inquiry.add(each);
  };
  const isAnswered = () => inquiry.ranking.isClaimed;
  return walkThreads(workspace, { repository: lineage.repository, threads, starts, isAnswered, take }, call);
}

/** Often only one pull request can be read, and the review of the last change to the logic is the likeliest to explain it. */
function latestFirst(edits: readonly Edit[]): Edit[] {
  return edits.toSorted((a, b) => (b.facts.latestEdit ?? 0) - (a.facts.latestEdit ?? 0));
}
