/** One call's reads of one server's API: when the cache will do, and when to ask. No threads here. */
import * as z from "zod/mini";
import { type Call, CouldNotLook } from "../../evidence/call.js";
import { sha256 } from "../../evidence/hash.js";
import type { Network } from "../../network/network.js";
import type { CachedReply, ThreadCache } from "./cache.js";
import { Absent, failureOf, NotCached, tooLong } from "./failures.js";
import type { Freshness } from "../forge.js";
import type { WaitLimit } from "./wait-limit.js";
import { isRateLimited, pauseAfter, rateLimited } from "./quota.js";
import { SERVICES, type Server } from "../services.js";
import { type HttpReply, exchange, nextPageOf, saysDeleted } from "./transport.js";

type ClientParts = {
  server: Server;
  network: Network;
  cache: ThreadCache;
  call: Call;
  waitLimit: WaitLimit;
  freshness: Freshness;
  offline: boolean;
  findAuthorization: (signal: AbortSignal) => Promise<string | undefined>;
};

type ApiRequest<Value> = {
  /** Under the API's root, or a whole URL. */
  path: string;
  /** What it is cached under, where the path does not tell it from others. */
  key?: string;
  /** Names it in a gap: "PR #12". */
  what: string;
  /** Only the fields that it names are cached. */
  schema: z.ZodMiniType<Value>;
  /** Makes it a POST. */
  body?: unknown;
  /** Takes the part of a reply that `schema` describes. Null says that there is no such thing. */
  unwrap?: (json: unknown) => unknown;
  needsToken?: boolean;
  /** The quota that it counts against, where that is not the main one. */
  quota?: "search" | "graphql";
  /** How long a cached reply is used without asking. By default, not at all with a token and a day without. */
  keepMs?: number;
};
type ReplyPage<Value> = { value: Value; next?: string };

/** Without a token even "not modified" costs one of GitHub's 60 requests an hour, and old threads rarely change. */
const ANONYMOUS_KEEP_MS = 24 * 3_600_000;
const ABSENT_STATUSES = new Set([404, 409, 422]);
/** Of a thread's posts. It also ends a chain of paging links that loops. */
export const MOST_PAGES = 100;

export class Client {
  /** Of the main quota, as the latest reply gave it. */
  remaining: number | undefined;
  /** Requests sent, not counting those answered "not modified" or those with a `keepMs`. */
  spent = 0;
  readonly server: Server;
  readonly cache: ThreadCache;
  readonly call: Call;
  readonly freshness: Freshness;
  readonly #parts: ClientParts;
  readonly #asked = new Map<string, Promise<ReplyPage<unknown>>>();
  #authorization: Promise<string | undefined> | undefined;

  constructor(parts: ClientParts) {
    this.#parts = parts;
    this.server = parts.server;
    this.cache = parts.cache;
    this.call = parts.call;
    this.freshness = parts.freshness;
  }

  get mayAsk(): boolean {
    return !this.#parts.offline && this.freshness !== "cached";
  }

  async hasToken(): Promise<boolean> {
    return this.mayAsk && (await this.#findAuthorization()) !== undefined;
  }

  /** Whether the cache has an answer under this key. */
  holds(key: string): boolean {
    return this.cache.reply(key)?.status === 200;
  }

  async get<Value>(request: ApiRequest<Value>): Promise<Value> {
    return (await this.#page(request)).value;
  }

  /** The items of each page as it arrives, so that a failure leaves those before it. */
  async *each<Item>(request: ApiRequest<Item>, mostPages = MOST_PAGES): AsyncGenerator<Item> {
    const schema = z.array(request.schema);
    const separator = request.path.includes("?") ? "&" : "?";
    let path: string | undefined = request.path + separator + SERVICES[this.server.service].longestPage;
    for (let pages = 0; path; pages++) {
      if (pages === mostPages) throw tooLong(request.what);
      const page: ReplyPage<Item[]> = await this.#page({ ...request, path, schema });
      yield* page.value;
      path = page.next;
    }
  }

  async list<Item>(request: ApiRequest<Item>): Promise<Item[]> {
    const items: Item[] = [];
    for await (const item of this.each(request)) items.push(item);
    return items;
  }

  /** Like `Call.attempt`, but a `cached` client makes no gap, and a `fresh` one throws. */
  async attempt<T>(work: () => Promise<T>): Promise<T | undefined> {
    if (this.freshness === "usual") return this.call.attempt(work);
    return work().catch((error: unknown) => {
      if (this.freshness === "cached" && error instanceof CouldNotLook) return undefined;
      throw error;
    });
  }

  #page<Value>(request: ApiRequest<Value>): Promise<ReplyPage<Value>> {
    const key = request.key ?? request.path;
    if (this.freshness === "fresh") return this.#read(key, request);
    const page = this.#asked.get(key) ?? this.#read(key, request);
    this.#asked.set(key, page);
    return page as Promise<ReplyPage<Value>>;
  }

  async #read<Value>(key: string, request: ApiRequest<Value>): Promise<ReplyPage<Value>> {
    const stored = this.cache.reply(key);
    const cached = stored?.status !== 200 || request.schema.safeParse(stored.body).success ? stored : undefined;
    let reply = cached;
    try {
      if (this.mayAsk && !(await this.#isRecent(cached, request))) {
        reply = await this.#ask(request, cached);
        this.cache.saveReply(key, reply);
      }
    } catch (error) {
      if (cached?.status !== 200 || this.freshness === "fresh" || !(error instanceof CouldNotLook)) throw error;
      this.call.addGap(error.gap.kind, error.gap.detail);
    }
    if (!reply) throw new NotCached(request.what);
    if (reply.status !== 200) throw new Absent(reply.status, request.what, this.server, await this.hasToken());
    return { value: request.schema.parse(reply.body), next: reply.next };
  }

  async #isRecent(cached: CachedReply | undefined, { keepMs }: ApiRequest<unknown>): Promise<boolean> {
    if (!cached) return false;
    const ageMs = Date.now() - cached.checkedAt;
    const isKept = cached.status === 200 && keepMs !== undefined;
    if (isKept && keepMs === Infinity) return true;
    if (this.freshness === "fresh") return false;
    return isKept ? ageMs < keepMs : ageMs < ANONYMOUS_KEEP_MS && !(await this.hasToken());
  }

  async #ask(request: ApiRequest<unknown>, cached: CachedReply | undefined): Promise<CachedReply> {
    const { server, network, cache, waitLimit } = this.#parts;
    const { path, body, what, quota = "main" } = request;
    const authorization = await this.#findAuthorization();
    const hasToken = authorization !== undefined;
    if (request.needsToken && !hasToken)
      throw new CouldNotLook("unavailable", `reading ${what} needs a token; set ${server.tokenVariables}`);

    const pauseKey = `pause ${quota} ${hasToken ? sha256(authorization).slice(0, 8) : "anonymous"}`;
    const pausedUntil = cache.recall<number>(pauseKey) ?? 0;
    if (Date.now() < pausedUntil) throw rateLimited(server, pausedUntil, hasToken);

    const sent = { url: path.startsWith("/") ? server.apiUrl + path : path, authorization, etag: cached?.etag, body };
    const answer = await waitLimit.wait(server.service, (signal) => exchange(network, server, sent, signal));
    if (answer.status !== 304 && request.keepMs === undefined) this.spent++;
    if (quota === "main") this.remaining = answer.quota?.remaining;
    const pause = pauseAfter(answer, Date.now());
    if (pause) cache.remember(pauseKey, pause);
    if (pause && isRateLimited(answer)) throw rateLimited(server, pause, hasToken);

    const reply = { ...this.#replyFrom(answer, request, cached, hasToken), checkedAt: Date.now() };
    if (reply.next?.startsWith(`${server.apiUrl}/`)) reply.next = reply.next.slice(server.apiUrl.length);
    return reply;
  }

  #replyFrom(
    answer: HttpReply,
    { what, schema, unwrap }: ApiRequest<unknown>,
    cached: CachedReply | undefined,
    hasToken: boolean,
  ): Omit<CachedReply, "checkedAt"> {
    const { headers, json } = answer;
    // Jira serves a request with a wrong token as one with none, and says so only here.
    const status = /FAILED|DENIED/.test(headers.get("x-seraph-loginreason") ?? "") ? 401 : answer.status;
    // A full page is not modified when a comment is added after it, but it gains a link to the next.
    if (status === 304 && cached) return { ...cached, next: nextPageOf(answer) ?? cached.next };
    if (ABSENT_STATUSES.has(status) || saysDeleted(answer)) return { status, body: null };
    if (status !== 200) throw failureOf(status, what, this.server, hasToken);

    const value = unwrap ? unwrap(json) : json;
    if (unwrap && value === null) return { status: 404, body: null };
    const parsed = schema.safeParse(value);
    const { name, urlVariable } = SERVICES[this.server.service];
    if (!parsed.success)
      throw new CouldNotLook("unavailable", `a reply was not from ${name}'s API; check ${urlVariable}`);
    return { status, body: parsed.data, etag: headers.get("etag") ?? undefined, next: nextPageOf(answer) };
  }

  #findAuthorization(): Promise<string | undefined> {
    return (this.#authorization ??= this.#parts.waitLimit.wait(this.server.service, this.#parts.findAuthorization));
  }
}
