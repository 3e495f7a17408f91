// Flips one bit at a time in each cache, and asks again: npx tsx bench/damage.mjs [FLIPS]. Exits 1 if an answer changes.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openWorkspace } from "../dist/index.js";
import { CacheDatabase } from "../src/cache/sqlite.js";
import { connect } from "../src/cache/sqlite-driver.js";
import { SCHEMA, ThreadCache } from "../src/forge/client/cache.js";
import { makeProject, seededRandom } from "./faults/project.mjs";
import { envIn, printTable, saveResults, withScratch } from "./support/measure.mjs";

const FLIPS = Number(process.argv[2] ?? 600);

/** Half of the flips land in or beside a word that is asked about, and the rest on any byte that is not zero. */
async function flipping(path, words, isRight) {
  const connection = connect(path);
  connection.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  connection.close();
  const whole = readFileSync(path);
  const used = [...whole.keys()].filter((at) => whole[at]);
  const asked = [...whole.toString("latin1").matchAll(words)].map(({ index }) => index);
  const random = seededRandom(1);
  let changed = 0;
  for (let flip = 0; flip < FLIPS; flip++) {
    const at = flip % 2 ? used[random(used.length)] : asked[random(asked.length)] + random(16) - 6;
    for (const suffix of ["", "-wal", "-shm"]) rmSync(path + suffix, { force: true });
    writeFileSync(path, whole.with(at, whole[at] ^ (1 << random(8))));
    if (!(await isRight())) changed++;
  }
  return { flips: FLIPS, changed };
}

async function historyIndex(scratch) {
  const env = envIn(scratch);
  const { dir } = makeProject(scratch, env);
  const ask = async () => {
    const workspace = openWorkspace(dir, { offline: true, env });
    const replies = [
      await workspace.searchHistory({ query: "corbalix dundunix worker" }),
      await workspace.searchHistory({ query: "crash", path: "src/3" }),
    ];
    await workspace.close();
    return replies.map(({ text }) => text).join();
  };
  const expected = await ask();
  const name = readdirSync(scratch, { recursive: true }).find((each) => /history.*\.db$/.test(each));
  return flipping(join(scratch, name), /corbalix|dundunix|worker|crash/g, async () => (await ask()) === expected);
}

/** A cache that knows it lost its rows is right too: its threads are then fetched again. */
async function threadCache(scratch) {
  const path = join(scratch, "threads.sqlite");
  const numbers = Array.from({ length: 60 }, (_, i) => i);
  const using = (work) => {
    const database = new CacheDatabase(path, SCHEMA);
    const answer = JSON.stringify(work(new ThreadCache(database)));
    database.close();
    return database.resets > 0 ? undefined : answer;
  };
  using((cache) =>
    numbers.map((i) => {
      const post = {
        url: `https://example.com/issues/${i}`,
        text: `The ${i % 7 ? "queue" : "buffer"} holds ${i} rows.`,
      };
      cache.remember(`issue ${i}`, post);
      return cache.savePosts(`issue ${i}`, [post]);
    }),
  );
  const ask = () =>
    using((cache) => [cache.searchPosts(["buffer", "queue"], 20), numbers.map((i) => cache.recall(`issue ${i}`))]);
  const expected = ask();
  if (!expected.includes("buffer")) throw new Error("the thread cache was not filled");
  return flipping(path, /buffer|issue \d/g, () => [expected, undefined].includes(ask()));
}

const results = { historyIndex: await withScratch(historyIndex), threadCache: await withScratch(threadCache) };
printTable(Object.entries(results).map(([cache, counts]) => ({ cache, ...counts })));
saveResults("damage", results);
process.exitCode = Object.values(results).some(({ changed }) => changed > 0) ? 1 : 0;
