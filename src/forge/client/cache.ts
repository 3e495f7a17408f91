/** What has been read from one server: its replies, to be revalidated, and their posts, to be searched. */
import { join } from "node:path";
import { checksumOf } from "../../cache/checksum.js";
import { CacheDatabase } from "../../cache/sqlite.js";
import type { SqlValue } from "../../cache/sqlite-driver.js";
import { sha256 } from "../../evidence/hash.js";
import { termsOf } from "../../text/terms.js";
import { oncePer, type Workspace } from "../../workspace/workspace.js";
import type { PostRecord } from "../threads/posts.js";

/** A `body` of null records that the thing was not there. */
export type CachedReply = { body: unknown; status: number; etag?: string; next?: string; checkedAt: number };

/** Each index is kept twice, so that `CacheDatabase.confirmed` can notice damage to one. */
const COPIES = [1, 2];
const indexes = (copy: number) => `
  CREATE INDEX keys_${copy} ON facts (key);
  CREATE INDEX batches_${copy} ON posts (batch);
  CREATE VIRTUAL TABLE terms_${copy} USING fts5 (terms, url UNINDEXED);`;
export const SCHEMA = `
  CREATE TABLE facts (key TEXT PRIMARY KEY, sealed TEXT NOT NULL);
  CREATE TABLE posts (id INTEGER PRIMARY KEY, batch TEXT NOT NULL, sealed TEXT NOT NULL);
  ${COPIES.map(indexes).join("")}`;
/** As bytes, since libsql aborts the process on a text that is not UTF-8. */
const STORED = "CAST(sealed AS BLOB) AS stored";
/** The rest of a pasted issue adds little, and each term costs a scan. */
const MOST_QUERY_TERMS = 40;
const CONTEXT_CHARS = 300;

const cachesOf = oncePer<Workspace, Map<string, ThreadCache>>(() => new Map());

export function threadCacheOf(workspace: Workspace, host: string): ThreadCache {
  const caches = cachesOf(workspace);
  const known = caches.get(host);
  if (known) return known;
  const database = new CacheDatabase(join(workspace.cacheDir, `threads-${sha256(host).slice(0, 8)}.sqlite`), SCHEMA);
  workspace.onClose(() => database.close());
  const cache = new ThreadCache(database);
  caches.set(host, cache);
  return cache;
}

export class ThreadCache {
  readonly #database: CacheDatabase;

  constructor(database: CacheDatabase) {
    this.#database = database;
  }

  /** `key` is a path under the API, in any letter case. */
  reply(key: string): CachedReply | undefined {
    return this.recall<CachedReply>(`reply ${key}`);
  }

  saveReply(key: string, reply: CachedReply): void {
    this.remember(`reply ${key}`, reply);
  }

  recall<Value>(key: string): Value | undefined {
    return this.#values<Value>(
      (copy) => `SELECT ${STORED} FROM facts INDEXED BY keys_${copy} WHERE key = ?`,
      key.toLowerCase(),
    )[0];
  }

  remember(key: string, value: unknown): void {
    this.#database.run("INSERT OR REPLACE INTO facts VALUES (?, ?)", key.toLowerCase(), sealed(value));
  }

  /** Replaces what `batch` held, so that an edited or deleted post is no longer found. */
  savePosts(batch: string, posts: readonly PostRecord[]): void {
    const digest = sha256(JSON.stringify(posts));
    if (this.recall(`posts ${batch}`) === digest) return;
    const database = this.#database;
    const key = batch.toLowerCase();
    database.transaction(() => {
      for (const copy of COPIES) {
        const old = `SELECT id FROM posts INDEXED BY batches_${copy} WHERE batch = ?`;
        database.run(`DELETE FROM terms_${copy} WHERE rowid IN (${old})`, key);
      }
      database.run("DELETE FROM posts WHERE batch = ?", key);
      for (const post of posts.filter(({ isBot }) => !isBot)) {
        database.run("INSERT INTO posts (batch, sealed) VALUES (?, ?)", key, sealed(post));
        // An answer seldom repeats the words of its question, or of the code that it is about.
        const context = [
          !post.isOpening && post.title,
          post.inReplyTo?.slice(0, CONTEXT_CHARS),
          post.onCode?.lines.at(-1),
        ];
        const terms = termsOf([post.text, ...context].filter(Boolean).join("\n")).join(" ");
        for (const copy of COPIES) {
          database.run(
            `INSERT INTO terms_${copy} (rowid, terms, url) VALUES (last_insert_rowid(), ?, ?)`,
            terms,
            post.url,
          );
        }
      }
      this.remember(`posts ${batch}`, digest);
    });
  }

  hasPosts(): boolean {
    return this.#database.get("SELECT 1 FROM posts LIMIT 1") !== undefined;
  }

  /** People's posts that hold any of the terms, or stand under a title, a question or a line that does. Best first. */
  searchPosts(terms: readonly string[], most: number): PostRecord[] {
    if (terms.length === 0) return [];
    const query = terms.slice(0, MOST_QUERY_TERMS).map((term) => `"${term.replaceAll('"', '""')}"`);
    return this.#values<PostRecord>(
      (copy) => `SELECT ${STORED} FROM terms_${copy} LEFT JOIN posts ON posts.id = terms_${copy}.rowid
       WHERE terms_${copy} MATCH ? ORDER BY rank, url LIMIT CAST(? AS INTEGER)`,
      query.join(" OR "),
      most,
    );
  }

  /** One damaged value empties the cache, so that all is read again. */
  #values<Value>(sqlFor: (copy: number) => string, ...values: SqlValue[]): Value[] {
    const texts = this.#database
      .confirmed<{ stored: Buffer | null }>(sqlFor, ...values)
      .map(({ stored }) => String(stored));
    const jsons = texts.map((text) => text.slice(text.indexOf(" ") + 1));
    if (jsons.every((json, i) => withChecksum(json) === texts[i]))
      return jsons.map((json) => JSON.parse(json) as Value);
    this.#database.reportDamage();
    return [];
  }
}

const withChecksum = (json: string) => `${checksumOf(json)} ${json}`;
const sealed = (value: unknown) => withChecksum(JSON.stringify(value));
