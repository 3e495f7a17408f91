/**
 * A disposable SQLite database that several processes may share. A damaged or outdated file is replaced by an empty
 * one, and a file that cannot be written by memory, so any statement may find that earlier rows are gone.
 *
 * SQLite reads a changed bit as another value, or as no row at all. So a caller stores a checksum with each value, and
 * looks each key up in two indexes: damage to one of them cannot hide a row from both.
 */
import { accessSync, constants, mkdirSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { CouldNotLook } from "../evidence/call.js";
import { messageOf } from "../evidence/errors.js";
import { sha256 } from "../evidence/hash.js";
import { lockWaitMs } from "./lock-wait.js";
import { type Connection, connect, type SqlValue } from "./sqlite-driver.js";

const RETRY_LOCK_MS = 5;
/** SQLite's default. */
const PAGE_BYTES = 4096;
const DAMAGED =
  /malformed|not a database|corrupt|no such (table|column)|no column named|unsupported file format|outdated schema|cannot hold BLOB|vtable constructor|invalid fts5|missing row/i;
const UNWRITABLE = /readonly|disk is full|disk I\/O|unable to open|locking protocol/i;
const BUSY = /database (table )?is locked/i;

/** Statements are synchronous. Blobs come back as Buffers. */
export class CacheDatabase {
  readonly #path: string;
  readonly #schema: string;
  #connection: Connection | undefined;
  #inMemory = false;
  #inTransaction = false;
  #resets = 0;

  /**
   * Opens on first use. A file made with any other `schema` text is outdated. Statements throw `CouldNotLook` if there
   * is no SQLite, or if another process keeps the file locked.
   */
  constructor(path: string, schema: string) {
    this.#path = path;
    this.#schema = schema;
  }

  /** Rises whenever the rows are lost, so that what was derived from them can be dropped too. */
  get resets(): number {
    return this.#resets;
  }

  /** False once the rows live in memory only. */
  get isSaved(): boolean {
    return !this.#inMemory;
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.#withRecovery((connection) => connection.all(sql, values)) as Row[];
  }

  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  /** The rows that a query gives through both copies of an index, named `…_1` and `…_2`. If they differ, all rows go. */
  confirmed<Row>(sqlFor: (copy: 1 | 2) => string, ...values: SqlValue[]): Row[] {
    const read = () => {
      const rows = this.all<Row>(sqlFor(1), ...values);
      return isDeepStrictEqual(rows, this.all(sqlFor(2), ...values)) ? rows : undefined;
    };
    // Another process may have written between the two, so they are compared again under the lock.
    return read() ?? this.transaction(() => read() ?? raise("malformed index"));
  }

  /** The number of rows changed. */
  run(sql: string, ...values: SqlValue[]): number {
    return this.#withRecovery((connection) => connection.run(sql, values));
  }

  /** All or nothing, and the only writer. After damage, `work` runs again on an empty database. */
  transaction<T>(work: () => T): T {
    if (this.#inTransaction) return work();
    return this.#withRecovery((connection) => {
      this.#inTransaction = true;
      try {
        return atomically(connection, work);
      } finally {
        this.#inTransaction = false;
      }
    });
  }

  /** For damage that only the caller can see. A transaction ends here, and runs again. */
  reportDamage(): void {
    if (this.#inTransaction) raise("malformed row");
    this.#discard();
  }

  close(): void {
    this.#connection?.close();
    this.#connection = undefined;
  }

  #discard(): void {
    this.close();
    this.#resets++;
    try {
      if (!this.#inMemory) for (const suffix of ["-wal", "-shm", ""]) rmSync(this.#path + suffix, { force: true });
    } catch {
      this.#inMemory = true;
    }
  }

  #withRecovery<T>(work: (connection: Connection) => T): T {
    let giveUpAt: number | undefined;
    for (let failures = 0; ; ) {
      try {
        return work((this.#connection ??= this.#open()));
      } catch (error) {
        const message = messageOf(error);
        if (this.#inTransaction || this.#inMemory) throw error;
        // Not SQLite's busy timeout, which knows no deadline, and does not cover two processes that open a new file.
        if (BUSY.test(message)) {
          giveUpAt ??= performance.now() + lockWaitMs();
          if (performance.now() >= giveUpAt)
            throw new CouldNotLook("unavailable", "another process holds the cache; ask again");
          Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_LOCK_MS);
          continue;
        }
        if (!DAMAGED.test(message) && !UNWRITABLE.test(message)) throw error;
        this.#inMemory = ++failures > 1 || !DAMAGED.test(message);
        this.#discard();
      }
    }
  }

  #open(): Connection {
    this.#inMemory ||= !hasWritableFolder(this.#path);
    if (!this.#inMemory && endsInsidePage(this.#path)) throw new Error("malformed last page");
    const connection = connect(this.#inMemory ? ":memory:" : this.#path);
    try {
      connection.exec("PRAGMA busy_timeout = 0; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
      applySchema(connection, this.#schema);
      return connection;
    } catch (error) {
      connection.close();
      throw error;
    }
  }
}

/** SQLite notices pages that are missing, but reads the lost end of the last one as zeros. */
function endsInsidePage(path: string): boolean {
  try {
    return statSync(path).size % PAGE_BYTES !== 0;
  } catch {
    return false; // not made yet, or opening it will say what is wrong
  }
}

function hasWritableFolder(path: string): boolean {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    accessSync(dirname(path), constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

function raise(damage: string): never {
  throw new Error(damage);
}

/** The version also sums up the file's own copy of the schema, where one changed letter can change what is stored. */
function applySchema(connection: Connection, schema: string): void {
  const wanted = () => {
    const stored = connection.all("SELECT hex(name || rootpage || ifnull(sql, '')) AS entry FROM sqlite_master", []);
    return Number.parseInt(sha256(schema + JSON.stringify(stored)).slice(0, 7), 16) + 1;
  };
  const isCurrent = () => connection.all("PRAGMA user_version", [])[0]?.user_version === wanted();
  if (isCurrent()) return;
  atomically(connection, () => {
    if (isCurrent()) return;
    if (connection.all("SELECT 1 FROM sqlite_master LIMIT 1", []).length > 0) throw new Error("outdated schema");
    connection.exec(schema);
    connection.exec(`PRAGMA user_version = ${wanted()}`);
  });
}

function atomically<T>(connection: Connection, work: () => T): T {
  connection.exec("BEGIN IMMEDIATE");
  try {
    const result = work();
    connection.exec("COMMIT");
    return result;
  } catch (error) {
    try {
      connection.exec("ROLLBACK");
    } catch {
      // SQLite has already rolled back, as it does on a full disk.
    }
    throw error;
  }
}
