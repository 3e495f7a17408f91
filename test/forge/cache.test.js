import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CacheDatabase } from "../../src/cache/sqlite.js";
import { connect } from "../../src/cache/sqlite-driver.js";
import { sha256 } from "../../src/evidence/hash.js";
import { SCHEMA, ThreadCache, threadCacheOf } from "../../src/forge/client/cache.js";
import { workspaceOf } from "../support/internals.js";
import { makeFolder, tempDir } from "../support/repo.js";

test.each([
  ["another word", "replace(sealed, 'never', 'lever')"],
  ["bytes that are no text", "CAST(x'ff' || sealed AS TEXT)"],
])("a cached reply or post that damage turned into %s is forgotten", (_, damaged) => {
  const post = { url: "https://github.com/a/b/issues/1", text: "We never retry." };
  const reads = { facts: (cache) => cache.recall("issue"), posts: (cache) => cache.searchPosts(["never"], 1)[0] };
  for (const [table, read] of Object.entries(reads)) {
    const workspace = workspaceOf(makeFolder());
    const cache = threadCacheOf(workspace, "github.com");
    cache.remember("issue", post);
    cache.savePosts("issue", [post]);
    expect(read(cache)).toEqual(post);
    const connection = connect(join(workspace.cacheDir, `threads-${sha256("github.com").slice(0, 8)}.sqlite`));
    connection.exec(`UPDATE ${table} SET sealed = ${damaged}`);
    connection.close();
    expect(read(cache)).toBeUndefined();
  }
});

test("a changed letter in any copy of a key is seen, or changes nothing", () => {
  const path = join(tempDir(), "whole.db");
  const post = { url: "https://github.com/a/b/issues/1", text: "The buffer is full." };
  const first = new CacheDatabase(path, SCHEMA);
  new ThreadCache(first).savePosts("issue", [post]);
  new ThreadCache(first).remember("buffer", post);
  first.all("PRAGMA wal_checkpoint(TRUNCATE)");
  first.close();
  const whole = readFileSync(path);
  const outcomes = [...whole.toString("latin1").matchAll(/buffer/g)].map(({ index }) => {
    writeFileSync(path + index, whole.with(index + 5, 0));
    const database = new CacheDatabase(path + index, SCHEMA);
    const found = [new ThreadCache(database).recall("buffer"), ...new ThreadCache(database).searchPosts(["buffer"], 1)];
    database.close();
    return database.resets > 0 ? "seen" : found.filter(Boolean).length;
  });
  expect(new Set(outcomes)).toEqual(new Set(["seen", 2]));
});
