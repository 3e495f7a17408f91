// Each store behind one face, and a small history to put in it.
import { join } from "node:path";
import { cli, library } from "../support/doors.js";
import { newDatabase } from "../support/postgres.js";
import { cleanEnv, makeRepo, tempDir } from "../support/repo.js";
import { fakeUpstash, TOKENS } from "../support/upstash.js";

export const retryRepo = () =>
  makeRepo([
    { message: "Add the client", files: { "client.js": "export function sendRequest() {}\n" } },
    {
      message: "Add jitter to the backoff\n\nClients all reconnected in the same second.",
      files: { "retry.js": "export const fullJitter = Math.random();\nexport const legacyDelay = 5;\n" },
    },
    { message: "Tidy", files: { "retry.js": "export const fullJitter = Math.random();\n" } },
  ]);

/** `env` reaches the store; `ids` and `dump` show what it holds; `plant` makes it claim that a commit says something. */
export const STORES = {
  sqlite: async () => ({ name: "sqlite", env: {}, readerEnv: async () => ({}) }),
  async postgres() {
    const database = await newDatabase();
    const { sql } = database;
    return {
      ...database,
      name: "postgres",
      env: { WHEREFORE_POSTGRES_URL: database.url },
      readerEnv: async () => ({ WHEREFORE_POSTGRES_URL: await database.readerUrl() }),
      envAt: (url) => ({ WHEREFORE_POSTGRES_URL: `${url.replace("http://", "postgres://user:hunter2@")}/db` }),
      repositories: async () => (await sql("SELECT key FROM wherefore.repositories")).length,
      ids: async () => (await sql("SELECT id FROM wherefore.commits").catch(() => [])).map(({ id }) => id),
      dump: async () =>
        JSON.stringify(await sql("SELECT *, (SELECT json_agg(lexeme) FROM wherefore.lexemes) FROM wherefore.commits")),
      async plant(id, text) {
        await sql("DELETE FROM wherefore.commits WHERE id = $1", [id]);
        await sql("INSERT INTO wherefore.commits VALUES (1, $1, 1, false, $2, to_tsvector('english', $2), '')", [
          id,
          text,
        ]);
        const lexemes = "unnest(tsvector_to_array(to_tsvector('english', $1)))";
        await sql(`INSERT INTO wherefore.lexemes SELECT 1, ${lexemes}, 1, 0 ON CONFLICT DO NOTHING`, [text]);
      },
    };
  },
  async upstash() {
    const fake = await fakeUpstash();
    const records = () => [...fake.namespaces.values()].at(-1);
    return {
      fake,
      name: "upstash",
      env: fake.env,
      readerEnv: async () => ({ ...fake.env, UPSTASH_VECTOR_REST_TOKEN: TOKENS.read }),
      envAt: (url) => ({ UPSTASH_VECTOR_REST_URL: url, UPSTASH_VECTOR_REST_TOKEN: "hunter2" }),
      repositories: async () => fake.namespaces.size - 1,
      ids: async () => [...records().keys()],
      dump: async () => JSON.stringify(fake.server.requests.map(({ body }) => body)),
      plant: async (id, data) => records().set(id, { id, data, metadata: { format: 1, time: 1, names: [] } }),
    };
  },
};

/** Runs `wherefore index`, and gives its exit code and its JSON. */
export async function index({ dir, env }, store, ...flags) {
  const args = ["index", "--json", "--store", store.name, ...flags];
  const { code, stdout, stderr } = await cli({ dir, env: { ...env, ...store.env } }, args, { offline: false });
  return { ...(stdout && JSON.parse(stdout)), code, stderr };
}

/** A teammate: a team store is read with an empty cache. */
export function reader({ dir, env }, store, { storeEnv = store.env, ...options } = {}) {
  const own = store.name === "sqlite" ? env : cleanEnv();
  return library({ dir, env: { ...own, ...storeEnv } }, { store: store.name, offline: false, ...options });
}

export function cloneOf(repo, ...flags) {
  const dir = join(tempDir(), "clone");
  repo.git("clone", "--quiet", "--no-local", ...flags, repo.dir, dir);
  return { dir, env: cleanEnv(), git: (...args) => repo.git("-C", dir, ...args) };
}

export const commitsOf = ({ citations }) => citations.map(({ commit }) => commit);
