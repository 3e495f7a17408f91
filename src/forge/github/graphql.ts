/** What only GitHub's GraphQL API has: discussions, and the issues linked to a pull request by hand. It needs a token. */
import * as z from "zod/mini";
import { CouldNotLook } from "../../evidence/call.js";
import type { ThreadAddress, ThreadListing, ThreadData } from "../threads/adapter.js";
import type { Client } from "../client/client.js";
import { Forbidden } from "../client/failures.js";
import type { ThreadRef } from "../forge.js";
import { Time, WebUrl, type PostData } from "../threads/posts.js";
import { isRepoName } from "../servers/remote-url.js";

const POST_FIELDS = "url body createdAt author { __typename login }";
const PAGE_FIELDS = "pageInfo { hasNextPage endCursor }";
const inRepository = (variables: string, fields: string) =>
  `query ($owner: String!, $name: String!, ${variables}) { repository(owner: $owner, name: $name) { ${fields} } }`;

const PostNode = z.object({
  url: WebUrl,
  body: z.string(),
  createdAt: Time,
  author: z.nullable(z.object({ __typename: z.string(), login: z.string() })),
});
const pageOf = <Node extends z.ZodMiniType>(node: Node) =>
  z.object({
    nodes: z.array(z.nullable(node)),
    pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.nullable(z.string()) }),
  });
type NodePage<Node> = { nodes: (Node | null)[]; pageInfo: { hasNextPage: boolean; endCursor: string | null } };

const Opening = z.object({
  repository: z.object({
    discussion: z.extend(PostNode, { title: z.string(), comments: z.object({ totalCount: z.int() }) }),
  }),
});

export async function readDiscussion(client: Client, { repo, number }: ThreadAddress): Promise<ThreadData> {
  const fields = `discussion(number: $number) { title ${POST_FIELDS} comments { totalCount } }`;
  const body = { query: inRepository("$number: Int!", fields), variables: { ...variablesOf(repo), number } };
  const key = discussionKey({ repo, number });
  const { discussion } = (await ask(client, { key, what: `discussion #${number}`, schema: Opening, body })).repository;
  return {
    address: { repo, number, kind: "discussion" },
    title: discussion.title,
    written: writtenOf(discussion),
    counts: { comments: discussion.comments.totalCount, codeComments: 0 },
  };
}

export function discussionKey({ repo, number }: ThreadAddress): string {
  return `discussion ${repo} ${number}`;
}

const REPLY_FIELDS = `nodes { ${POST_FIELDS} } ${PAGE_FIELDS}`;
const Replies = pageOf(PostNode);
const Comments = z.object({
  repository: z.object({
    discussion: z.object({ comments: pageOf(z.extend(PostNode, { id: z.string(), replies: Replies })) }),
  }),
});

/** Each comment, and then its replies. */
export async function* readDiscussionComments(client: Client, address: ThreadAddress): AsyncGenerator<PostData> {
  const { repo, number } = address;
  const what = `discussion #${number}`;
  const fields = `nodes { id ${POST_FIELDS} replies(first: 50) { ${REPLY_FIELDS} } } ${PAGE_FIELDS}`;
  const query = inRepository(
    "$number: Int!, $after: String",
    `discussion(number: $number) { comments(first: 50, after: $after) { ${fields} } }`,
  );
  const comments = nodesOf(async (after) => {
    const body = { query, variables: { ...variablesOf(repo), number, after } };
    const key = `${discussionKey(address)} after ${after}`;
    return (await ask(client, { key, what, schema: Comments, body })).repository.discussion.comments;
  });
  for await (const comment of comments) {
    yield { ...writtenOf(comment), conversation: comment.id };
    const replies = nodesOf(async (after) => (after ? moreReplies(client, comment.id, after, what) : comment.replies));
    for await (const reply of replies) yield { ...writtenOf(reply), conversation: comment.id };
  }
}

async function moreReplies(client: Client, id: string, after: string, what: string): Promise<z.infer<typeof Replies>> {
  const query = `query ($id: ID!, $after: String) {
    node(id: $id) { ... on DiscussionComment { replies(first: 100, after: $after) { ${REPLY_FIELDS} } } } }`;
  const schema = z.object({ node: z.object({ replies: Replies }) });
  const body = { query, variables: { id, after } };
  return (await ask(client, { key: `replies ${id} after ${after}`, what, schema, body })).node.replies;
}

const Listed = z.object({
  repository: z.object({ discussions: pageOf(z.object({ number: z.int(), updatedAt: Time })) }),
});

/** The most recently changed first. */
export async function* changedDiscussions(
  client: Client,
  repo: string,
  since = "",
): ReturnType<ThreadListing["changedSince"]> {
  const query = inRepository(
    "$after: String",
    `discussions(first: 100, after: $after, orderBy: { field: UPDATED_AT, direction: DESC }) { nodes { number updatedAt } ${PAGE_FIELDS} }`,
  );
  const listed = nodesOf(async (after) => {
    const body = { query, variables: { ...variablesOf(repo), after } };
    const key = `discussions ${repo} after ${after}`;
    return (await ask(client, { key, what: "the list of discussions", schema: Listed, body })).repository.discussions;
  });
  for await (const { number, updatedAt } of listed) {
    if (updatedAt < since) return;
    yield { address: { repo, number, kind: "discussion" }, updatedAt };
  }
}

const Linked = z.object({
  number: z.int(),
  repository: z.object({ nameWithOwner: z.string().check(z.refine((name) => isRepoName(name))) }),
});
const Closing = z.object({
  repository: z.object({
    pullRequest: z.object({ closingIssuesReferences: z.nullable(z.object({ nodes: z.array(z.nullable(Linked)) })) }),
  }),
});

export async function readClosedIssues(client: Client, address: ThreadAddress): Promise<ThreadRef[]> {
  const fields = "closingIssuesReferences(first: 10) { nodes { number repository { nameWithOwner } } }";
  const query = inRepository("$number: Int!", `pullRequest(number: $number) { ${fields} }`);
  const body = { query, variables: { ...variablesOf(address.repo), number: address.number } };
  const what = `an issue linked to PR #${address.number}`;
  const { pullRequest } = (await ask(client, { key: closedIssuesKey(address), what, schema: Closing, body }))
    .repository;
  const nodes = pullRequest.closingIssuesReferences?.nodes ?? [null];
  if (nodes.includes(null) && client.freshness === "usual")
    client.call.addGap("unavailable", new Forbidden(what).message);
  return nodes.flatMap((node) =>
    node ? [{ repo: node.repository.nameWithOwner, number: node.number, kind: "issue" }] : [],
  );
}

export function closedIssuesKey({ repo, number }: ThreadAddress): string {
  return `closes ${repo} ${number}`;
}

const Reply = z.object({
  data: z.optional(z.unknown()),
  errors: z.optional(z.array(z.object({ type: z.optional(z.string()) }))),
});

function ask<Value>(
  client: Client,
  request: { key: string; what: string; schema: z.ZodMiniType<Value>; body: unknown },
): Promise<Value> {
  const unwrap = (json: unknown) => {
    const { data, errors = [] } = Reply.safeParse(json).data ?? {};
    const types = errors.map(({ type }) => type);
    const isForbidden = (type?: string) => type === "FORBIDDEN" || type === "INSUFFICIENT_SCOPES";
    // An error may be for one node, which is then null beside the rest of the data.
    const isForNodes = types.every((type) => type === "NOT_FOUND" || isForbidden(type));
    if (errors.length === 0 || (isForNodes && request.schema.safeParse(data).success)) return data ?? undefined;
    if (types.includes("NOT_FOUND")) return null;
    if (types.some(isForbidden)) throw new Forbidden(request.what);
    throw new CouldNotLook("unavailable", `GitHub could not give ${request.what}; ask again`);
  };
  const path = `${client.server.apiUrl.replace(/\/v3$/, "")}/graphql`;
  return client.get({ ...request, path, unwrap, needsToken: true, quota: "graphql" });
}

async function* nodesOf<Node>(read: (after: string | null) => Promise<NodePage<Node>>): AsyncGenerator<Node> {
  const seen = new Set<string | null>();
  for (let after: string | null = null; !seen.has(after); ) {
    seen.add(after);
    const { nodes, pageInfo }: NodePage<Node> = await read(after);
    for (const node of nodes) if (node !== null) yield node;
    if (pageInfo.hasNextPage) after = pageInfo.endCursor;
  }
}

function variablesOf(repo: string): { owner?: string; name?: string } {
  const [owner, name] = repo.split("/");
  return { owner, name };
}

function writtenOf({ url, body, createdAt: date, author }: z.infer<typeof PostNode>): PostData {
  return { url, body, date, author: author?.login, isBot: author?.__typename === "Bot" };
}
