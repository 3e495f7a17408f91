/** Jira Cloud and Data Center, through version 2 of their API, which gives each text as its author's wiki markup. */
import * as z from "zod/mini";
import { CouldNotLook } from "../../evidence/call.js";
import type { Repository } from "../../git/repository.js";
import type { Environment } from "../../git/run.js";
import {
  type ThreadAddress,
  type ThreadListing,
  MOST_LISTED_PAGES,
  type ThreadData,
  query,
  REPOSITORY_KEEP_MS,
  SEARCH_KEEP_MS,
  SEARCH_RESULTS,
  type Tracker,
} from "../threads/adapter.js";
import { type Client, MOST_PAGES } from "../client/client.js";
import { Absent, NotCached, tooLong } from "../client/failures.js";
import { nameOf, type Thread } from "../forge.js";
import { Time, type PostData } from "../threads/posts.js";
import { projectsNamedIn } from "./projects.js";

const User = z.nullish(z.object({ displayName: z.optional(z.string()), accountType: z.optional(z.string()) }));
const Key = z.string().check(z.regex(/^[A-Z][A-Z\d_]*-\d+$/));
const OPENING_FIELDS = "summary,description,reporter,created";
const Ticket = z.object({
  key: Key,
  fields: z.object({ summary: z.string(), description: z.nullish(z.string()), reporter: User, created: Time }),
});
const Listed = z.object({ key: Key, fields: z.object({ updated: Time }) });
const Comments = z.object({
  total: z.int(),
  comments: z.array(
    z.object({ id: z.string().check(z.regex(/^\d+$/)), body: z.nullish(z.string()), author: User, created: Time }),
  ),
});
const Projects = z.array(z.object({ key: z.string() }));

const PAGE_SIZE = 100;
/** A time in a query is read in the user's own zone, which we do not know. */
const ZONE_MARGIN_MS = 24 * 3_600_000;

export class Jira implements Tracker {
  readonly client: Client;
  readonly #repository: Repository;
  readonly #env: Environment;

  constructor(client: Client, repository: Repository, env: Environment) {
    this.client = client;
    this.#repository = repository;
    this.#env = env;
  }

  async open(address: ThreadAddress, what: string): Promise<ThreadData | undefined> {
    try {
      const path = `/issue/${nameOf(address)}?fields=${OPENING_FIELDS}`;
      return this.#opened(await this.client.get({ path, what, schema: Ticket }));
    } catch (error) {
      // With no token, a project that cannot be seen may only be private.
      const couldTell = error instanceof Absent || error instanceof NotCached;
      if (couldTell && this.client.server.authorization && (await this.#lacksProject(address.repo))) return undefined;
      throw error;
    }
  }

  replies(thread: Thread): AsyncIterable<PostData>[] {
    return [this.#commentsOn(thread)];
  }

  search(_home: string, words: readonly string[]): Promise<ThreadData[]>[] {
    const searching = async () => {
      const projects = this.client.mayAsk ? await this.projects() : [];
      if (projects.length === 0) return [];
      const clauses = [
        `project in ("${projects.join('", "')}")`,
        ...words.map((word) => `text ~ "${word.toLowerCase()}"`),
      ];
      const fields = { jql: clauses.join(" AND "), fields: OPENING_FIELDS, maxResults: SEARCH_RESULTS };
      const { issues } = await this.#find(fields, Ticket, SEARCH_KEEP_MS);
      return issues.map((ticket) => this.#opened(ticket));
    };
    return [searching()];
  }

  async listings(): Promise<ThreadListing[]> {
    const projects = await this.projects();
    if (projects.length > 0)
      return projects.map((key) => ({ name: `tickets ${key}`, changedSince: (time) => this.#changedSince(key, time) }));
    const remedy = `name the projects in JIRA_PROJECTS_FILTER, or check ${this.client.server.tokenVariables}`;
    throw new CouldNotLook("unavailable", `no recent commit names a project that Jira shows; ${remedy}`);
  }

  async *#changedSince(project: string, time: string | undefined): ReturnType<ThreadListing["changedSince"]> {
    const since = time
      ? ` AND updated >= "${new Date(Date.parse(time) - ZONE_MARGIN_MS).toISOString().slice(0, 10)}"`
      : "";
    const fields = { jql: `project = "${project}"${since} ORDER BY key`, fields: "updated", maxResults: PAGE_SIZE };
    // Cloud pages by a token, and Data Center by an offset.
    let next: { nextPageToken?: string; startAt?: number } | undefined = {};
    for (let [pages, listed] = [0, 0]; next && pages < MOST_LISTED_PAGES; pages++) {
      const page: TicketPage<z.infer<typeof Listed>> = await this.#find({ ...fields, ...next }, Listed);
      const { issues, nextPageToken, total = 0 } = page;
      for (const { key, fields: found } of issues) yield { address: addressOf(key), updatedAt: found.updated };
      listed += issues.length;
      next = nextPageToken ? { nextPageToken } : issues.length > 0 && listed < total ? { startAt: listed } : undefined;
    }
  }

  /** By their own request, since the ticket's reply may hold only the first few comments. */
  async *#commentsOn(thread: Thread): AsyncGenerator<PostData> {
    for (let [pages, startAt] = [0, 0]; pages < MOST_PAGES; pages++) {
      const path = `/issue/${nameOf(thread)}/comment?${query({ startAt, maxResults: PAGE_SIZE })}`;
      const { comments, total } = await this.client.get({ path, what: thread.label, schema: Comments });
      for (const { id, body, author, created } of comments)
        yield writtenOf(`${thread.opening.source.address.url}?focusedCommentId=${id}`, body, author, created);
      startAt += comments.length;
      if (comments.length === 0 || startAt >= total) return;
    }
    throw tooLong(thread.label);
  }

  /** Cloud has retired the search that Data Center has. */
  async #find<Item>(
    fields: Parameters<typeof query>[0],
    item: z.ZodMiniType<Item>,
    keepMs?: number,
  ): Promise<TicketPage<Item>> {
    const path = `${(await this.#isCloud()) ? "/search/jql" : "/search"}?${query(fields)}`;
    const schema = z.object({
      issues: z.array(item),
      total: z.optional(z.int()),
      nextPageToken: z.nullish(z.string()),
    });
    return this.client.get({ path, what: "a search of Jira", schema, keepMs });
  }

  /** One Jira serves a whole company, so searches keep to the projects that this repository works on. */
  async projects(): Promise<string[]> {
    const named = await projectsNamedIn(this.#repository, this.#env, this.client.call);
    return named.length > 0 ? this.#existing(named) : [];
  }

  /** False also when the list of projects cannot be read. */
  async #lacksProject(key: string): Promise<boolean> {
    const found = await this.#existing([key]).catch((error: unknown) => {
      if (error instanceof CouldNotLook) return [key];
      throw error;
    });
    return found.length === 0;
  }

  /** A query that names an unknown project is refused whole. */
  async #existing(keys: readonly string[]): Promise<string[]> {
    const request = { what: "the list of Jira's projects", keepMs: SEARCH_KEEP_MS };
    const path = `/project/search?${keys.map((key) => `keys=${key}`).join("&")}`;
    const projects = (await this.#isCloud())
      ? (await this.client.get({ ...request, path, schema: z.object({ values: Projects }) })).values
      : await this.client.get({ ...request, path: "/project", schema: Projects });
    return keys.filter((key) => projects.some((project) => project.key === key));
  }

  async #isCloud(): Promise<boolean> {
    const schema = z.object({ deploymentType: z.optional(z.string()) });
    const request = { path: "/serverInfo", what: "Jira's description of itself", schema, keepMs: REPOSITORY_KEEP_MS };
    return (await this.client.get(request)).deploymentType === "Cloud";
  }

  /** A ticket that was moved answers to its old key with its new one. */
  #opened({ key, fields: { summary, description, reporter, created } }: z.infer<typeof Ticket>): ThreadData {
    const written = writtenOf(`${this.client.server.webUrl}/browse/${key}`, description, reporter, created);
    return { address: addressOf(key), title: summary, written, counts: { comments: 1, codeComments: 0 } };
  }
}

type TicketPage<Item> = { issues: Item[]; total?: number; nextPageToken?: string | null };

function addressOf(key: string): ThreadData["address"] {
  const [repo = "", number] = key.split("-");
  return { repo, mark: "-", number: Number(number), kind: "ticket" };
}

function writtenOf(url: string, body: PostData["body"], user: z.infer<typeof User>, date: string): PostData {
  return { url, body, date, author: user?.displayName, isBot: user?.accountType === "app" };
}
