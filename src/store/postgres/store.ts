/** The team store on PostgreSQL: connections and transactions. A reader only ever runs SELECT. */
import pg from "pg";
import { type Call, CouldNotLook } from "../../evidence/call.js";
import { codeOf } from "../../evidence/errors.js";
import type { Embedder } from "../../models/embedder.js";
import { askStore, type Service, WAIT_MS } from "../failure.js";
import type { Nomination, SharedCommit, StoreQuery, TeamStore } from "../team.js";
import { formatOf, LOCK_SCHEMA, partitionOf, prepareRepository, type Sql, VECTORS_TABLE } from "./schema.js";
import { addVectors, indexVectors, nearestCommits } from "./vectors.js";
import { addCommits, nominateByWords } from "./words.js";

type StoredRepository = { id: number; key: string; commits: number };

const UNTRANSLATABLE_CHARACTER = "22P05";
const MOST_CONNECTIONS = 4;
const BATCH_IDS = 10_000;
/** After this many, the planner's statistics and the text index are brought up to date at once, not when autovacuum comes. */
const MANY_COMMITS = 1000;

export class PostgresStore implements TeamStore {
  readonly name = "PostgreSQL";
  readonly #pool: pg.Pool;
  readonly #service: Service;
  #repositories = new Map<string, StoredRepository>();
  readonly #prepared = new Map<string, number>();

  constructor(url: string) {
    const password = /^[^/]*\/\/[^:/@]*:([^@]+)@/.exec(url)?.[1] ?? "";
    this.#service = { name: this.name, variables: "WHEREFORE_POSTGRES_URL", secrets: [url, password] };
    this.#pool = new pg.Pool({
      connectionString: url,
      application_name: "wherefore",
      max: MOST_CONNECTIONS,
      connectionTimeoutMillis: WAIT_MS.read,
      allowExitOnIdle: true,
    });
    // A connection that breaks while idle is replaced; one that breaks in use fails its query as well.
    this.#pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  }

  async repositories(call: Call): Promise<string[]> {
    const found = await this.#session(WAIT_MS.read, call, async (sql) =>
      (await formatOf(sql)) === 0
        ? []
        : sql<StoredRepository>("SELECT id::integer, key, commits::float8 FROM wherefore.repositories"),
    );
    this.#repositories = new Map(found.map((repository) => [repository.key, repository]));
    return [...this.#repositories.keys()];
  }

  async held(repository: string, ids: readonly string[], call: Call): Promise<string[]> {
    const held: string[] = [];
    for (let at = 0; at < ids.length; at += BATCH_IDS) {
      const rows = await this.#session(WAIT_MS.read, call, (sql) =>
        sql<{ id: string }>("SELECT id FROM wherefore.commits WHERE repository = $1 AND id = ANY ($2)", [
          this.#numberOf(repository),
          ids.slice(at, at + BATCH_IDS),
        ]),
      );
      held.push(...rows.map(({ id }) => id));
    }
    return held;
  }

  async nominate(key: string, query: StoreQuery, call: Call): Promise<Nomination> {
    const repository = this.#repositories.get(key);
    if (!repository)
      throw new CouldNotLook("unavailable", "this repository has just left the PostgreSQL store; ask again");
    const [byWords, byMeaning = []] = await Promise.all([
      this.#session(WAIT_MS.read, call, (sql) => nominateByWords(sql, repository, query)),
      call.attempt(() => this.#nominateByMeaning(repository.id, query, call)),
    ]);
    return { ...byWords, byMeaning };
  }

  async add(key: string, commits: readonly SharedCommit[], call: Call): Promise<number> {
    const repository = this.#prepared.get(key) ?? (await this.#transaction(call, (sql) => prepareRepository(sql, key)));
    this.#prepared.set(key, repository);
    return this.#transaction(call, (sql) => addCommits(sql, repository, commits));
  }

  async finish(key: string, { added, embedder }: { added: number; embedder?: Embedder }, call: Call): Promise<void> {
    const repository = this.#numberOf(key);
    const sql: Sql = (text, values) => this.#session(WAIT_MS.write, call, (send) => send(text, values));
    if (added >= MANY_COMMITS) await sql(`VACUUM (ANALYZE) ${partitionOf(repository)}, wherefore.lexemes`);
    if (!embedder) return;
    await this.#transaction(call, (inTurn) => inTurn(`${LOCK_SCHEMA}; ${VECTORS_TABLE}`));
    await addVectors(sql, repository, embedder, call);
    await this.#transaction(call, async (inTurn) => {
      await inTurn(LOCK_SCHEMA);
      await indexVectors(inTurn, repository, embedder);
    });
  }

  close(): Promise<void> {
    return this.#pool.end();
  }

  /** 0, which no repository has, for one that is not there. */
  #numberOf(key: string): number {
    return this.#prepared.get(key) ?? this.#repositories.get(key)?.id ?? 0;
  }

  async #nominateByMeaning(repository: number, { text, embedder }: StoreQuery, call: Call): Promise<string[]> {
    const [vector] = (await embedder?.embed([text], call)) ?? [];
    if (!embedder || !vector) return [];
    const nearest = await this.#session(WAIT_MS.read, call, (sql) => nearestCommits(sql, repository, embedder, vector));
    if (nearest) return nearest;
    throw new CouldNotLook(
      "indexUnfinished",
      "the store has no vectors from this model; run wherefore index --store postgres --semantic",
    );
  }

  #transaction<T>(call: Call, work: (sql: Sql) => Promise<T>): Promise<T> {
    return this.#session(WAIT_MS.write, call, async (sql) => {
      await sql("BEGIN ISOLATION LEVEL READ COMMITTED");
      const result = await work(sql);
      await sql("COMMIT");
      return result;
    });
  }

  /** A connection whose work failed or was abandoned is closed, which also rolls its transaction back. */
  #session<T>(waitMs: number, call: Call, work: (sql: Sql) => Promise<T>): Promise<T> {
    return askStore(this.#service, waitMs, call, async (signal) => {
      const client = await this.#pool.connect();
      let isHeld = true;
      const release = (destroy: boolean) => {
        if (isHeld) client.release(destroy);
        isHeld = false;
      };
      signal.addEventListener("abort", () => release(true));
      try {
        signal.throwIfAborted();
        const result = await work(
          async <Row>(text: string, values?: unknown[]) => (await client.query(text, values)).rows as Row[],
        );
        release(false);
        return result;
      } catch (error) {
        if (codeOf(error) !== UNTRANSLATABLE_CHARACTER) throw error;
        const remedy = "use one made with CREATE DATABASE name ENCODING 'UTF8' TEMPLATE template0";
        throw new CouldNotLook("unavailable", `the PostgreSQL database's encoding lacks a character; ${remedy}`);
      } finally {
        release(true);
      }
    });
  }
}
