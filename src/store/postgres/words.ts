/** Full-text search in PostgreSQL. Counts of each lexeme keep a query's work bounded however long the history is. */
import { cut } from "../../text/display.js";
import { STOP_TERMS, stemOf, wordsOf } from "../../text/terms.js";
import { plainWordsOf, wholeNameOf } from "../plain-words.js";
import type { Nomination, SharedCommit, StoreQuery } from "../team.js";
import type { Sql } from "./schema.js";

type Lexeme = { word: string; lexeme: string | null; messages: number; changes: number };
type ColumnSearch = { column: "message_words" | "change_words"; query: string; limit: number };

/** Five fields of these must fit in a tsvector, which holds 1 MB. */
const FIELD_CHARACTERS = 100_000;
const MESSAGE_CHARACTERS = 4000;
const MOST_QUERY_WORDS = 120;
const SCORED_LEXEMES = 12;
/** Every holder of the rarest lexemes is scored, up to this many; of common lexemes, only the newest that combine them. */
const RARE_HOLDERS = 1000;
const COMMON_HOLDERS = 200;

/** Call it in a transaction. Gives how many were new. */
export async function addCommits(sql: Sql, repository: number, commits: readonly SharedCommit[]): Promise<number> {
  // Writers take turns, or they would deadlock over the counts.
  await sql("SELECT FROM wherefore.repositories WHERE id = $1 FOR UPDATE", [repository]);
  const weighted = (field: string, weight: string) => `setweight(to_tsvector('english', ${field}), '${weight}')`;
  const [result] = await sql<{ added: number }>(
    `WITH new AS (
       INSERT INTO wherefore.commits (repository, id, time, routine, message, message_words, change_words)
       SELECT $1, id, time, routine, message, ${weighted("subject", "A")} || ${weighted("body", "B")},
              ${weighted("added", "A")} || ${weighted("removed", "B")} || ${weighted("paths", "C")} || ${weighted("touched", "D")}
       FROM json_to_recordset($2) AS given (id text, time bigint, routine boolean, message text,
                                            subject text, body text, added text, removed text, paths text, touched text)
       ON CONFLICT DO NOTHING RETURNING message_words, change_words
     ), counted AS (
       INSERT INTO wherefore.lexemes AS old
       SELECT $1, lexeme, sum(in_message), sum(1 - in_message)
       FROM (SELECT unnest(tsvector_to_array(message_words)), 1 FROM new
             UNION ALL SELECT unnest(tsvector_to_array(change_words)), 0 FROM new) AS found (lexeme, in_message)
       GROUP BY lexeme
       ON CONFLICT (repository, lexeme)
       DO UPDATE SET messages = old.messages + excluded.messages, changes = old.changes + excluded.changes
     ), total AS (
       UPDATE wherefore.repositories SET commits = commits + (SELECT count(*) FROM new) WHERE id = $1
     )
     SELECT count(*)::integer AS added FROM new`,
    [repository, JSON.stringify(commits.map(rowOf))],
  );
  return result?.added ?? 0;
}

export async function nominateByWords(
  sql: Sql,
  repository: { id: number; commits: number },
  { text, limit, sinceTime, untilTime }: StoreQuery,
): Promise<Omit<Nomination, "byMeaning">> {
  const words = [...new Set(wordsOf(text).flatMap(plainWordsOf))].filter((word) => !STOP_TERMS.has(stemOf(word)));
  const lexemes = await sql<Lexeme>(
    `SELECT word, stem AS lexeme, coalesce(messages, 0) AS messages, coalesce(changes, 0) AS changes
     FROM unnest($2::text[]) WITH ORDINALITY AS asked (word, place)
     CROSS JOIN LATERAL (SELECT (tsvector_to_array(to_tsvector('english', word)))[1] COLLATE "C") AS stems (stem)
     LEFT JOIN wherefore.lexemes ON repository = $1 AND lexeme = stem ORDER BY place`,
    [repository.id, words.slice(0, MOST_QUERY_WORDS)],
  );
  const counts = countsOf(lexemes, repository.commits);
  const scored = [...new Map(lexemes.map((each) => [each.lexeme, each])).values()]
    .filter(({ lexeme, messages, changes }) => lexeme !== null && messages + changes > 0)
    .sort((a, b) => holdersOf(a) - holdersOf(b))
    .slice(0, SCORED_LEXEMES);
  if (scored.length === 0) return { byWords: [], counts };

  const values: unknown[] = [];
  const bound = (value: unknown, type: string) => `$${values.push(value)}::${type}`;
  const searches = [...searchesIn("message_words", scored), ...searchesIn("change_words", scored)];
  const candidates = searches.map(
    (search) => `(SELECT ctid FROM wherefore.commits WHERE repository = ${repository.id} 
                  AND time BETWEEN ${bound(sinceTime, "bigint")} AND ${bound(untilTime, "bigint")}
                  AND ${search.column} @@ ${bound(search.query, "tsquery")} ORDER BY time DESC, id DESC LIMIT ${search.limit})`,
  );
  const points = scored.map((each) => {
    const [anywhere, inSubject] = [
      bound(queryOf([each], "|"), "tsquery"),
      bound(`${queryOf([each], "|")}:A`, "tsquery"),
    ];
    return `${bound(Math.log(1 + repository.commits / holdersOf(each)), "real")} * (
              CASE WHEN message_words @@ ${inSubject} THEN 0.6 WHEN message_words @@ ${anywhere} THEN 0.4 ELSE 0 END
              + CASE WHEN change_words @@ ${anywhere} THEN 0.1 + 2 / (5 + sqrt(length(change_words))) ELSE 0 END)`;
  });
  const best = await sql<{ id: string }>(
    `SELECT id FROM wherefore.commits WHERE repository = ${repository.id} AND ctid = ANY (ARRAY(${candidates.join(" UNION ")}))
     ORDER BY (${points.join(" + ")}) * CASE WHEN routine THEN 0.4 ELSE 1 END DESC, time DESC, id LIMIT ${bound(limit, "integer")}`,
    values,
  );
  return { byWords: best.map(({ id }) => id), counts };
}

function searchesIn(column: ColumnSearch["column"], lexemes: readonly Lexeme[]): ColumnSearch[] {
  const countOf = (each: Lexeme) => (column === "message_words" ? each.messages : each.changes);
  const present = lexemes.filter((each) => countOf(each) > 0).sort((a, b) => countOf(a) - countOf(b));
  let holders = 0;
  const rare = present.filter((each) => (holders += countOf(each)) <= RARE_HOLDERS);
  const common = present.slice(rare.length);
  // Each prefix of the common lexemes is a weaker match than the next, and may be the best that there is.
  const sizes = new Set([1, 2, 4].map((size) => Math.min(size, common.length)).filter(Boolean));
  return [
    ...(rare.length > 0 ? [{ column, query: queryOf(rare, "|"), limit: RARE_HOLDERS }] : []),
    ...[...sizes].map((size) => ({ column, query: queryOf(common.slice(0, size), "&"), limit: COMMON_HOLDERS })),
  ];
}

function queryOf(lexemes: readonly Lexeme[], operator: "&" | "|"): string {
  return lexemes.map(({ lexeme }) => `'${lexeme?.replace(/['\\]/g, "$&$&")}'`).join(` ${operator} `);
}

function holdersOf({ messages, changes }: Lexeme): number {
  return Math.max(messages, changes);
}

/** By our own terms. A word that PostgreSQL leaves out of its index is a very common one. */
function countsOf(lexemes: readonly Lexeme[], total: number): Nomination["counts"] {
  const common = { commits: Math.ceil(total / 4), messages: Math.ceil(total / 4) };
  return new Map(
    lexemes.flatMap((each) => {
      const count = each.lexeme === null ? common : { commits: holdersOf(each), messages: each.messages };
      return [each.word, stemOf(each.word)].map((term) => [term, count] as const);
    }),
  );
}

function rowOf({ id, time, isRoutine, subject, body, paths, added, removed, touched }: SharedCommit) {
  return {
    id,
    time,
    routine: isRoutine,
    // Through UTF-8 and back, since PostgreSQL refuses half of a character.
    message: Buffer.from(cut(`${subject}\n\n${body}`.trim(), MESSAGE_CHARACTERS).replaceAll("\0", "")).toString(),
    subject: fieldOf(wordsOf(subject)),
    body: fieldOf(wordsOf(body)),
    paths: fieldOf(wordsOf(paths.join(" "))),
    added: fieldOf(added),
    removed: fieldOf(removed),
    touched: fieldOf(touched),
  };
}

/** Whole identifiers come first, so they are the last to go from an enormous commit. */
function fieldOf(words: readonly string[]): string {
  const plain = new Set([...words.flatMap((word) => wholeNameOf(word) ?? []), ...words.flatMap(plainWordsOf)]);
  const text = [...plain].join(" ");
  return cut(text, /^[ -~]*$/.test(text) ? FIELD_CHARACTERS : FIELD_CHARACTERS / 4);
}
