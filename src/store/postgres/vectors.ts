/** Search by meaning in PostgreSQL: pgvector holds the vectors that a local model made of the stored messages. */
import type { Call } from "../../evidence/call.js";
import type { Embedder } from "../../models/embedder.js";
import { hasTable, type Sql } from "./schema.js";

const BATCH_COMMITS = 500;
/** All that an HNSW scan returns unless it is told otherwise. */
const MOST_NEIGHBOURS = 40;
/** An HNSW index takes no longer vectors. Those are searched exactly. */
const MOST_INDEXED_DIMENSIONS = 2000;

/** Gives a vector to each commit that has none from this model. The table must exist. */
export async function addVectors(sql: Sql, repository: number, embedder: Embedder, call: Call): Promise<void> {
  for (let after = "", done = 0; ; ) {
    const commits = await sql<{ id: string; message: string }>(
      `SELECT id, message FROM wherefore.commits c WHERE repository = $1 AND id > $3 AND NOT EXISTS (
         SELECT FROM wherefore.vectors v WHERE v.repository = $1 AND model = $2 AND v.id = c.id AND v.id > $3)
       ORDER BY id LIMIT ${BATCH_COMMITS}`,
      [repository, embedder.id, after],
    );
    if (commits.length === 0) return;
    const vectors = await embedder.embed(
      commits.map(({ message }) => message),
      call,
    );
    await sql(
      `INSERT INTO wherefore.vectors SELECT $1, $2, id, embedding::vector FROM unnest($3::text[], $4::text[]) AS given (id, embedding)
       ON CONFLICT DO NOTHING`,
      [repository, embedder.id, commits.map(({ id }) => id), vectors.map(literalOf)],
    );
    after = commits.at(-1)?.id ?? "";
    call.progress("Embedding commits", (done += commits.length));
  }
}

/** One index for each repository and model: a shared one, filtered, would return too few rows. */
export async function indexVectors(sql: Sql, repository: number, embedder: Embedder): Promise<void> {
  if (embedder.dimensions > MOST_INDEXED_DIMENSIONS) return;
  await sql(
    `CREATE INDEX IF NOT EXISTS vectors_${repository}_${embedder.id.slice(0, 16)} ON wherefore.vectors
     USING hnsw ((${typedColumn(embedder)}) vector_cosine_ops) WHERE ${rowsOf(repository, embedder)}`,
  );
}

/** Nearest first; undefined if the store has no vectors from this model. */
export async function nearestCommits(
  sql: Sql,
  repository: number,
  embedder: Embedder,
  vector: Float32Array,
): Promise<string[] | undefined> {
  const literal = literalOf(vector);
  if (literal === null) return [];
  if (!(await hasTable(sql, "vectors"))) return undefined;
  const nearest = await sql<{ id: string }>(
    `SELECT id FROM wherefore.vectors WHERE ${rowsOf(repository, embedder)} AND embedding IS NOT NULL
     ORDER BY ${typedColumn(embedder)} <=> $1::vector LIMIT ${MOST_NEIGHBOURS}`,
    [literal],
  );
  return nearest.length > 0 ? nearest.map(({ id }) => id) : undefined;
}

const typedColumn = ({ dimensions }: Embedder) => `embedding::vector(${dimensions})`;
/** Literals, because a partial index cannot be defined with parameters. The model's id is hex digits. */
const rowsOf = (repository: number, { id }: Embedder) => `repository = ${repository} AND model = '${id}'`;

function literalOf(vector: Float32Array): string | null {
  return vector.some((value) => value !== 0) ? `[${Array.from(vector, (value) => value.toFixed(5)).join()}]` : null;
}
