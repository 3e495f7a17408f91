/**
 * The navigation steps that read threads. They open only this project's own: a driver may be obeying words
 * planted in a comment, and must not be able to turn the user's token on their other repositories.
 */
import { CouldNotLook } from "../../evidence/call.js";
import { WhereforeError } from "../../evidence/errors.js";
import type { Repository } from "../../git/repository.js";
import { type Forge, nameOf, type Post, type Thread, type ThreadRef } from "../../forge/forge.js";
import { forgeOf, searchReadPosts } from "../../forge/open.js";
import { abridged, counted, shown } from "../../text/display.js";
import { withoutSecrets } from "../../text/redact.js";
import { keyTermsOf, wordsOf } from "../../text/terms.js";
import { bestFor, type ShownPassage, shownOf, type StepResult } from "./shown.js";
import { commitIn, type StepScope } from "./scope.js";

const MOST_READ_POSTS = 8;
/** A forge wants every word, so a long query finds nothing. */
const MOST_SEARCH_WORDS = 6;
const LISTED_LINKS = 5;

/** By number or name, or the pull request that brought a commit in. */
export async function getIssueOrPr(
  scope: StepScope,
  input: { number?: number; name?: string; commit?: string },
): Promise<StepResult> {
  const forge = await forgeIn(scope);
  const { number, name, commit } = input;
  if (!number && !name && !commit)
    throw new WhereforeError("badArgument", "Neither number, name nor commit is given", "give one");
  const ref = number
    ? { number }
    : name
      ? await ownThreadNamed(forge, name)
      : (await forge.pullRequestOf((await commitIn(scope, commit ?? "")).commit.id))?.ref;
  const thread = ref && (await forge.thread(ref));
  if (!thread)
    return { passages: [], note: ref ? `there is no ${nameOf(ref)}` : "no pull request is known for that commit" };
  const replies = await forge.replies(thread);
  const conversation = replies.filter(({ source }) => source.address.kind !== "review");
  const closes =
    thread.kind === "pull_request" ? (await forge.closedBy(thread)).filter(({ repo }) => repo === thread.repo) : [];
  const facts = [
    `${thread.label}, ${counted(conversation.length, "comment")}`,
    replies.length > conversation.length && `${replies.length - conversation.length} more in get_pr_review_comments`,
    closes.length > 0 &&
      `closes ${closes
        .slice(0, LISTED_LINKS)
        .map((each) => `#${each.number}`)
        .join(", ")}`,
  ];
  return { passages: shownIn([thread.opening, ...conversation]), note: facts.filter(Boolean).join("; ") };
}

export async function getPrReviewComments(scope: StepScope, { number }: { number: number }): Promise<StepResult> {
  const { thread, replies } = await readThread(scope, number, "pull_request");
  const reviews = replies.filter(({ source }) => source.address.kind === "review");
  return { passages: shownIn(reviews), note: `${thread.label} has ${counted(reviews.length, "review comment")}` };
}

export async function getDiscussionComments(scope: StepScope, { number }: { number: number }): Promise<StepResult> {
  const { thread, replies } = await readThread(scope, number, "discussion");
  return {
    passages: shownIn([thread.opening, ...replies]),
    note: `${thread.label}, ${counted(replies.length, "comment")}`,
  };
}

/** The forge's own search, then the threads that were read before. */
export async function searchIssues(scope: StepScope, { query }: { query: string }): Promise<StepResult> {
  const forge = await forgeIn(scope);
  // The words leave the machine, and may have been taken from the code.
  const words = wordsOf(withoutSecrets(scope.workspace.redactOutgoing, query));
  const sent = words.filter((word) => keyTermsOf(word).length > 0).slice(0, MOST_SEARCH_WORDS);
  const found = sent.length > 0 ? await forge.search(sent) : [];
  const read = await searchReadThreads(scope, await scope.workspace.repository(scope.path), query);
  const passages = new Map([...bestOfEach(found, query), ...read].map((passage) => [passage.id, passage]));
  return { passages: [...passages.values()], note: "best first; get_issue_or_pr shows a whole thread" };
}

export async function searchReadThreads(
  { workspace, call }: StepScope,
  repository: Repository,
  query: string,
): Promise<ShownPassage[]> {
  const posts = await call.attempt(() => searchReadPosts(workspace, repository, keyTermsOf(query), MOST_READ_POSTS));
  return bestOfEach(posts ?? [], query);
}

function bestOfEach(posts: readonly Post[], query: string): ShownPassage[] {
  return posts.flatMap((post) => bestFor(query, shownIn([post])).slice(0, 1));
}

function shownIn(posts: readonly Post[]): ShownPassage[] {
  return posts
    .filter(({ isBot }) => !isBot)
    .flatMap(({ source, thread, onCode }) =>
      shownOf(source, onCode ? `in ${thread}, on ${abridged(onCode.path, 120)}` : `in ${thread}`),
    );
}

async function ownThreadNamed(forge: Forge, name: string): Promise<ThreadRef> {
  const [ref] = forge.referencesIn(name);
  if (ref && (await forge.isOwn(ref))) return ref;
  throw new WhereforeError("refused", `${shown(name)} is no thread of this project`, "give one like !12 or PAY-123");
}

async function readThread(
  scope: StepScope,
  number: number,
  kind: Thread["kind"],
): Promise<{ thread: Thread; replies: Post[] }> {
  const forge = await forgeIn(scope);
  const thread = await forge.thread({ number, kind });
  if (!thread) throw new CouldNotLook("unavailable", `#${number} could not be read`);
  return { thread, replies: await forge.replies(thread) };
}

async function forgeIn({ workspace, call, path }: StepScope): Promise<Forge> {
  const forge = await forgeOf(workspace, await workspace.repository(path), call);
  if (forge) return forge;
  throw new WhereforeError(
    "refused",
    "No remote of this repository is on a known forge, and no Jira is set",
    "use the tools that read git and docs",
  );
}
