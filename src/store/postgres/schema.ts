/**
 * What is stored in PostgreSQL. Every later release must open it: never edit a migration, only append one. A release
 * refuses a format newer than its own, so raise the format only for a change that an older release would get wrong.
 */
import { newerFormat } from "../failure.js";

export type Sql = <Row>(text: string, values?: unknown[]) => Promise<Row[]>;

const MIGRATIONS: readonly string[] = [
  `CREATE TABLE wherefore.repositories (
     id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
     key text NOT NULL UNIQUE,
     commits bigint NOT NULL DEFAULT 0
   );
   CREATE TABLE wherefore.commits (
     repository integer NOT NULL,
     id text COLLATE "C" NOT NULL,
     time bigint NOT NULL,
     routine boolean NOT NULL,
     message text NOT NULL,
     message_words tsvector NOT NULL, -- A: the subject, B: the body
     change_words tsvector NOT NULL, -- A: added, B: removed, C: paths, D: other words of the changed lines
     PRIMARY KEY (repository, id)
   ) PARTITION BY LIST (repository);
   CREATE INDEX ON wherefore.commits (time, id);
   CREATE INDEX ON wherefore.commits USING gin (message_words);
   CREATE INDEX ON wherefore.commits USING gin (change_words);
   CREATE TABLE wherefore.lexemes (
     repository integer NOT NULL,
     lexeme text COLLATE "C" NOT NULL,
     messages integer NOT NULL,
     changes integer NOT NULL,
     PRIMARY KEY (repository, lexeme)
   ) WITH (fillfactor = 70)`,
];

/** Made by the first upload with `--semantic`, so that a server without pgvector serves everything else. */
export const VECTORS_TABLE = `
  CREATE EXTENSION IF NOT EXISTS vector;
  CREATE TABLE IF NOT EXISTS wherefore.vectors (
    repository integer NOT NULL,
    model text NOT NULL,
    id text COLLATE "C" NOT NULL,
    embedding vector, -- of the message; null if it has no words
    PRIMARY KEY (repository, model, id)
  )`;

/** Until the transaction ends. Writers take it for every change to the schema: `IF NOT EXISTS` is not safe in a race. */
export const LOCK_SCHEMA = "SELECT pg_advisory_xact_lock(hashtext('wherefore.format'))";

/** 0 for a database that was never written to. Throws `CouldNotLook` for a newer format. */
export async function formatOf(sql: Sql): Promise<number> {
  if (!(await hasTable(sql, "format"))) return 0;
  const version = (await sql<{ version: number }>("SELECT version FROM wherefore.format"))[0]?.version ?? 0;
  if (version > MIGRATIONS.length) throw newerFormat("PostgreSQL", version, MIGRATIONS.length);
  return version;
}

/** Brings the schema up to date, and gives the repository's number. Call it in a transaction. */
export async function prepareRepository(sql: Sql, key: string): Promise<number> {
  await sql(LOCK_SCHEMA);
  await migrate(sql);
  const [known] = await sql<{ id: number }>("SELECT id FROM wherefore.repositories WHERE key = $1", [key]);
  if (known) return known.id;
  const [added] = await sql<{ id: number }>("INSERT INTO wherefore.repositories (key) VALUES ($1) RETURNING id", [key]);
  const id = Number(added?.id);
  // A partition each, so that one repository's size does not slow the search of another.
  await sql(`CREATE TABLE ${partitionOf(id)} PARTITION OF wherefore.commits FOR VALUES IN (${id})`);
  return id;
}

export function partitionOf(repository: number): string {
  return `wherefore.commits_${repository}`;
}

/** Reads the catalog as a table: `to_regclass` may answer from a cache that predates the lock just taken. */
export async function hasTable(sql: Sql, name: string): Promise<boolean> {
  return (await sql("SELECT FROM pg_tables WHERE schemaname = 'wherefore' AND tablename = $1", [name])).length > 0;
}

async function migrate(sql: Sql): Promise<void> {
  const format = await formatOf(sql);
  if (format === MIGRATIONS.length) return;
  if (format === 0) {
    // An administrator may have made the schema for a role that could not.
    const schemas = await sql("SELECT FROM pg_namespace WHERE nspname = 'wherefore'");
    if (schemas.length === 0) await sql("CREATE SCHEMA wherefore");
    await sql("CREATE TABLE wherefore.format (version integer NOT NULL); INSERT INTO wherefore.format VALUES (0)");
  }
  for (const migration of MIGRATIONS.slice(format)) await sql(migration);
  await sql("UPDATE wherefore.format SET version = $1", [MIGRATIONS.length]);
}
