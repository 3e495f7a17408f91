/** One face for the two SQLite drivers: Node's own where it has one, else libsql. It knows no file and no schema. */
import { createRequire } from "node:module";
import { CouldNotLook } from "../evidence/call.js";

export type SqlValue = string | number | boolean | Uint8Array | null;
type SqlRow = Record<string, unknown>;
export type Connection = {
  exec(sql: string): void;
  /** The number of rows changed. */
  run(sql: string, values: readonly SqlValue[]): number;
  all(sql: string, values: readonly SqlValue[]): SqlRow[];
  close(): void;
};

type Statement = { run(...values: unknown[]): { changes: number | bigint }; all(...values: unknown[]): SqlRow[] };
type Native = { exec(sql: string): void; prepare(sql: string): Statement; close(): void };
type Driver = { Database: new (path: string) => Native; takesArray: boolean };

const MOST_STATEMENTS = 200;
const load = createRequire(import.meta.url);
let driver: Driver | undefined;

export function connect(path: string): Connection {
  const { Database, takesArray } = (driver ??= builtInDriver() ?? libsqlDriver());
  const native = new Database(path);
  const statements = new Map<string, Statement>();
  const execute = <T>(sql: string, values: readonly SqlValue[], how: (on: Statement, args: unknown[]) => T): T => {
    const statement = statements.get(sql) ?? native.prepare(sql);
    // Kept only after a success: libsql leaves a statement that failed unusable.
    statements.delete(sql);
    // libsql aborts the process on a lone Buffer, which it takes for named parameters.
    const result = how(statement, takesArray ? [values.map(bindable)] : values.map(bindable));
    if (statements.size < MOST_STATEMENTS) statements.set(sql, statement);
    return result;
  };
  return {
    exec: (sql) => native.exec(sql),
    run: (sql, values) => Number(execute(sql, values, (statement, args) => statement.run(...args)).changes),
    all: (sql, values) => execute(sql, values, (statement, args) => statement.all(...args)).map(withBuffers),
    close: () => {
      statements.clear();
      native.close();
    },
  };
}

/** Both drivers bind a number as REAL, and neither takes a boolean. */
function bindable(value: SqlValue | undefined): unknown {
  if (typeof value === "boolean" || Number.isSafeInteger(value)) return BigInt(value as boolean | number);
  if (value instanceof Uint8Array) return Buffer.from(value.buffer, value.byteOffset, value.byteLength);
  return value ?? null;
}

function withBuffers(row: SqlRow): SqlRow {
  for (const column in row) {
    const value = row[column];
    if (value instanceof ArrayBuffer) row[column] = Buffer.from(value);
    else if (value instanceof Uint8Array) row[column] = Buffer.from(value.buffer, value.byteOffset, value.byteLength);
  }
  return row;
}

function builtInDriver(): Driver | undefined {
  // Loading the module announces on stderr that it is experimental.
  const emitWarning = process.emitWarning.bind(process);
  process.emitWarning = () => {};
  try {
    const { DatabaseSync } = load("node:sqlite") as { DatabaseSync: Driver["Database"] };
    const probe = new DatabaseSync(":memory:");
    probe.exec("CREATE VIRTUAL TABLE probe USING fts5(text)");
    probe.close();
    return { Database: DatabaseSync, takesArray: false };
  } catch {
    return undefined;
  } finally {
    process.emitWarning = emitWarning;
  }
}

function libsqlDriver(): Driver {
  try {
    return { Database: load("libsql") as Driver["Database"], takesArray: true };
  } catch {
    throw new CouldNotLook("unavailable", "SQLite is missing; use Node 22.16 or later, or install libsql");
  }
}
