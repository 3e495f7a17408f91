/**
 * The history index in the cache folder. It holds every commit that it was ever shown, from any branch, and knows no
 * git: a `CommitSet` says which rows count. Row numbers depend on the order of indexing, so nothing may be ranked by them.
 *
 * Postings are our own rather than FTS5's, because a term's rarity must be counted over reachable commits only, which
 * means visiting every posting: a typed array does that a hundred times faster than rows do.
 *
 * Every value is checked as it is read, a row counts as absent only if a second index or the table agrees, and any
 * damage costs the whole index. Values are read as bytes or as numbers, since libsql aborts the process on a text
 * that is not UTF-8.
 */
import { checksumOf } from "../cache/checksum.js";
import { CacheDatabase } from "../cache/sqlite.js";
import { ALL_PARTS, type CommitFacts, type CommitTerms, FIELDS, PART_OF, type Routine } from "./commit-terms.js";
import { blockOf, numbersIn, PLACE_UNIT, type PostingBlock, PostingsBuilder, unpacked } from "./postings.js";

/** A set of commits: the commit time of each by row, and 0 for a row that is not in it. */
export type CommitSet = { readonly times: Uint32Array; readonly count: number; readonly epoch: number };
type IndexedCommit = CommitFacts & { row: number; id: string; parts: number };

/** The database was rebuilt, so row numbers from before mean nothing. */
export class IndexLost extends Error {}

const KEPT_REACHES = 8;
/** Up to this many rows are looked up one by one; beyond it, scanning the unfinished ones is quicker. */
const FEW_ROWS = 1000;
const CACHE_KB = { listing: 64_000, saving: 24_000 };
const COLUMNS = "row, id, parts, files, lines, routine, checksum";

const schemaFor = (termsVersion: string) => `
  -- terms ${termsVersion}
  CREATE TABLE commits (
    row INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, parts INTEGER NOT NULL DEFAULT 0,
    files INTEGER NOT NULL DEFAULT 0, lines INTEGER, routine TEXT, checksum INTEGER NOT NULL);
  CREATE INDEX unfinished_1 ON commits (parts) WHERE parts < ${ALL_PARTS};
  CREATE INDEX unfinished_2 ON commits (parts) WHERE parts < ${ALL_PARTS};
  CREATE TABLE postings (block INTEGER NOT NULL, term TEXT NOT NULL, entries BLOB NOT NULL);
  CREATE UNIQUE INDEX terms_1 ON postings (block, term);
  CREATE INDEX terms_2 ON postings (block, term);
  CREATE TABLE reaches (key TEXT NOT NULL UNIQUE, count INTEGER NOT NULL, times BLOB NOT NULL, checksum INTEGER NOT NULL);
  CREATE TABLE roots (tip TEXT PRIMARY KEY, root TEXT NOT NULL, checksum INTEGER NOT NULL)`;

type CommitRow = {
  row: number;
  id: string;
  parts: number;
  files: number;
  lines: number | null;
  routine: Routine | null;
};

/** A commit's row is not known yet when it is registered, with no parts. */
const commitChecksum = ({ row, id, parts, files, lines, routine }: CommitRow) =>
  checksumOf(`${parts && row} ${parts} ${files} ${lines} ${routine}`, checksumOf(id));
const reachChecksum = (key: string, count: number, times: Uint32Array) =>
  checksumOf(times, checksumOf(`${key} ${count}`));

export class LocalIndex {
  readonly #database: CacheDatabase;

  /** An index made under another `termsVersion` is rebuilt. */
  constructor(path: string, termsVersion: string) {
    this.#database = new CacheDatabase(path, schemaFor(termsVersion));
  }

  get epoch(): number {
    return this.#database.resets;
  }

  get isSaved(): boolean {
    return this.#database.isSaved;
  }

  /** Gives each id a row, unless it has one. */
  register(ids: readonly string[]): number[] {
    return this.#database.transaction(() => {
      // Ids are random, so their index is written all over: it must fit in memory.
      this.#database.run(`PRAGMA cache_size = -${CACHE_KB.listing}`);
      const next = this.#database.get<{ row: number }>("SELECT ifnull(max(row), 0) + 1 AS row FROM commits")?.row ?? 1;
      const sql = "INSERT OR IGNORE INTO commits (id, checksum) SELECT key, value FROM json_each(?)";
      const added = ids.map(
        (id) => `"${id}":${commitChecksum({ row: 0, id, parts: 0, files: 0, lines: null, routine: null })}`,
      );
      const areAllNew = this.#database.run(sql, `{${added.join()}}`) === ids.length;
      return areAllNew ? ids.map((_, i) => next + i) : this.rowsOf(ids);
    });
  }

  /** 0, which is in no set, for an id that has no row. */
  rowsOf(ids: readonly string[]): number[] {
    const sql = `SELECT json_group_array(iif(found.row ISNULL, 0, iif(stored.id IS value, found.row, -1))) AS list
                 FROM json_each(?) LEFT JOIN commits AS found ON found.id = value
                 LEFT JOIN commits AS stored NOT INDEXED ON stored.row = found.row`;
    const rows = this.#list<number>(sql, JSON.stringify(ids));
    const absent = ids.filter((_, i) => rows[i] === 0);
    const hidden = `SELECT 1 FROM commits AS stored NOT INDEXED WHERE id IN (SELECT value FROM json_each(?))
                    AND NOT EXISTS (SELECT 1 FROM commits WHERE id = stored.id)`;
    const isDamaged = rows.includes(-1) || (absent.length > 0 && this.#database.get(hidden, JSON.stringify(absent)));
    return isDamaged ? this.#discardIndex() : rows;
  }

  /** In the order of `rows`. */
  idsOf(commitSet: CommitSet, rows: readonly number[]): string[] {
    const ids = new Map(this.#commitRows(commitSet, rows).map(({ row, id }) => [row, id]));
    return rows.map((row) => ids.get(row) as string);
  }

  commits(commitSet: CommitSet, rows: readonly number[]): IndexedCommit[] {
    return this.#commitRows(commitSet, rows).map((commit) => ({
      ...commit,
      lines: commit.lines ?? undefined,
      routine: commit.routine ?? undefined,
    }));
  }

  /** The rows that lack any of `parts`, newest first. */
  unfinished(commitSet: CommitSet, parts: number): number[] {
    const sqlFor = (copy: number) => `SELECT CAST(json_group_array(row) AS BLOB) AS list FROM commits
      INDEXED BY unfinished_${copy} WHERE parts & ${parts} <> ${parts} AND parts < ${ALL_PARTS}`;
    const rows =
      commitSet.count <= FEW_ROWS
        ? this.#commitRows(commitSet, rowsIn(commitSet)).flatMap((commit) => (~commit.parts & parts ? commit.row : []))
        : (JSON.parse(String(this.#database.confirmed<{ list: Buffer }>(sqlFor)[0]?.list)) as number[]);
    const { times } = this.#unlessRebuilt(commitSet, commitSet);
    return rows.filter((row) => times[row]).sort((a, b) => (times[b] as number) - (times[a] as number) || a - b);
  }

  /** A part that another process saved meanwhile is not saved twice. */
  save(commitSet: CommitSet, batch: ReadonlyMap<number, CommitTerms>): void {
    this.#database.transaction(() => {
      this.#database.run(`PRAGMA cache_size = -${CACHE_KB.saving}`);
      const postings = new PostingsBuilder();
      const updates = this.#commitRows(commitSet, [...batch.keys()]).map((old) => {
        const { parts, fields, files = old.files, lines = old.lines, routine } = batch.get(old.row) as CommitTerms;
        const kind = routine ?? old.routine ?? undefined;
        for (const field of FIELDS) {
          if (parts & ~old.parts & PART_OF[field]) postings.add(old.row, field, fields[field] ?? [], kind);
        }
        const saved = { row: old.row, id: old.id, parts: old.parts | parts, files, lines, routine: kind ?? null };
        return [old.row, saved.parts, files, lines, kind, commitChecksum(saved)];
      });
      this.#database.run(
        `UPDATE commits SET parts = value ->> 1, files = value ->> 2, lines = value ->> 3, routine = value ->> 4,
         checksum = value ->> 5 FROM json_each(?) WHERE row = value ->> 0`,
        JSON.stringify(updates),
      );
      for (const { block, bytes, places } of postings.packed()) {
        this.#database.run(
          `INSERT INTO postings SELECT ?, key, substr(?, value / ${PLACE_UNIT} + 1, value % ${PLACE_UNIT})
           FROM json_each(?) WHERE true
           ON CONFLICT DO UPDATE SET entries = CAST(entries || excluded.entries AS BLOB)`,
          block,
          bytes,
          places,
        );
      }
    });
  }

  /** Of all rows, in the set or not. */
  postings(commitSet: CommitSet, term: string): PostingBlock[] {
    const blocks = Array.from({ length: blockOf(commitSet.times.length) + 1 }, (_, block) => block);
    const found = this.#database.all<{ block: number; entries: Buffer | null; copies: number }>(
      `SELECT value AS block, CAST(entries AS BLOB) AS entries,
         (SELECT count(*) FROM postings INDEXED BY terms_2 WHERE block = value AND term = ?) AS copies
       FROM json_each(?) LEFT JOIN postings INDEXED BY terms_1 ON block = value AND term = ?`,
      term,
      JSON.stringify(blocks),
      term,
    );
    return this.#unlessRebuilt(commitSet, found)
      .filter(({ entries, copies }) => entries || copies > 0)
      .map(({ block, entries, copies }) => (copies === 1 && unpacked(block, term, entries)) || this.#discardIndex());
  }

  /** The terms that have this text inside them, from any commit. */
  termsHolding(text: string): string[] {
    const sqlFor = (copy: number) =>
      `SELECT DISTINCT CAST(term AS BLOB) AS term FROM postings INDEXED BY terms_${copy} WHERE instr(term, ?) ORDER BY 1`;
    return this.#database.confirmed<{ term: Buffer }>(sqlFor, text).map(({ term }) => term.toString());
  }

  /** The keys of the saved reaches. A reach is the set of commits that one tip reaches. */
  reachKeys(): Set<string> {
    return new Set(this.#list<string>("SELECT json_group_array(key) AS list FROM reaches"));
  }

  loadReach(key: string): CommitSet | undefined {
    const saved = this.#database.get<{ count: number; times: Buffer | null; checksum: number }>(
      "SELECT count + 0.0 AS count, CAST(times AS BLOB) AS times, checksum + 0.0 AS checksum FROM reaches WHERE key = ?",
      key,
    );
    if (!saved) return undefined;
    const times = numbersIn(saved.times ?? this.#discardIndex());
    if (saved.checksum !== reachChecksum(key, saved.count, times)) this.#discardIndex();
    return { times, count: saved.count, epoch: this.epoch };
  }

  saveReach(key: string, reach: CommitSet): void {
    this.#database.transaction(() => {
      const { times, count } = this.#unlessRebuilt(reach, reach);
      const bytes = new Uint8Array(times.buffer, times.byteOffset, times.byteLength);
      const checksum = reachChecksum(key, count, times);
      this.#database.run("INSERT OR REPLACE INTO reaches VALUES (?, ?, ?, ?)", key, count, bytes, checksum);
      this.#database.run("DELETE FROM reaches WHERE rowid <= (SELECT max(rowid) FROM reaches) - ?", KEPT_REACHES);
    });
  }

  /** The root that was saved for any of these commits. */
  loadRoot(tips: readonly string[]): string | undefined {
    const sql = `SELECT json_group_array(json_array(tip, root, checksum)) AS list FROM roots
                 WHERE tip IN (SELECT value FROM json_each(?))`;
    const saved = this.#list<[string, string, number]>(sql, JSON.stringify(tips));
    return saved.find(([tip, root, checksum]) => checksum === checksumOf(`${tip} ${root}`))?.[1];
  }

  saveRoot(tip: string, root: string): void {
    this.#database.run("INSERT OR REPLACE INTO roots VALUES (?, ?, ?)", tip, root, checksumOf(`${tip} ${root}`));
  }

  close(): void {
    this.#database.close();
  }

  #commitRows(commitSet: CommitSet, rows: readonly number[]): CommitRow[] {
    const sql = `SELECT json_group_array(json_array(${COLUMNS})) AS list FROM commits
                 WHERE row IN (SELECT value FROM json_each(?))`;
    type StoredValues = [number, string, number, number, number | null, Routine | null, number];
    const found = this.#unlessRebuilt(commitSet, this.#list<StoredValues>(sql, JSON.stringify(rows)));
    const absent = new Set(rows);
    const commits = found.map(([row, id, parts, files, lines, routine, checksum]) => {
      const commit = { row, id: String(id), parts, files, lines, routine };
      return absent.delete(row) && checksum === commitChecksum(commit) ? commit : this.#discardIndex();
    });
    return absent.size === 0 ? commits : this.#discardIndex();
  }

  /** Lists cross as one JSON text, since a driver takes longer over a row than SQLite does. */
  #list<T>(sql: string, ...values: string[]): T[] {
    const found = this.#database.get<{ bytes: Buffer }>(`SELECT CAST(list AS BLOB) AS bytes FROM (${sql})`, ...values);
    return JSON.parse(found?.bytes.toString() ?? "[]") as T[];
  }

  #discardIndex(): never {
    this.#database.reportDamage();
    throw new IndexLost();
  }

  #unlessRebuilt<T>(commitSet: CommitSet, value: T): T {
    if (commitSet.epoch !== this.epoch) throw new IndexLost();
    return value;
  }
}

export function rowsIn({ times }: CommitSet): number[] {
  const rows: number[] = [];
  for (let row = 1; row < times.length; row++) if (times[row]) rows.push(row);
  return rows;
}

/** Those of `rows` that are in the set. */
export function narrowed(commitSet: CommitSet, rows: Iterable<number>): CommitSet {
  const times = new Uint32Array(commitSet.times.length);
  let count = 0;
  for (const row of rows) {
    if (!commitSet.times[row] || times[row]) continue;
    times[row] = commitSet.times[row];
    count++;
  }
  return { times, count, epoch: commitSet.epoch };
}
