// node bench/stores.mjs [SMALL LARGE] [--keep DIR]
// How the history index scales in SQLite and PostgreSQL, on generated histories of 100,000 and 1,000,000 commits unless
// other sizes are given. Writes bench/results/stores.json. `--keep` keeps the histories for the next run.
import { join } from "node:path";
import { parseArgs } from "node:util";
import pg from "pg";
import { startPostgres } from "../scripts/postgres.mjs";
import { percentile, withCpu } from "./support/cpu.mjs";
import { generateHistory, generateQueries } from "./history/generate.mjs";
import { readersBesideWriter } from "./history/readers.mjs";
import {
  EXECUTABLE,
  envIn,
  exitWithUsage,
  printTable,
  run,
  saveResults,
  target,
  withScratch,
  withServer,
} from "./support/measure.mjs";

const QUERIES = 100;
const WARM_UP_QUERIES = 5;

const { values, positionals } = parseArgs({ options: { keep: { type: "string" } }, allowPositionals: true });
const sizes = positionals.length > 0 ? positionals.map(Number) : [100_000, 1_000_000];
if (sizes.length !== 2 || !(sizes[0] >= 1000 && sizes[1] > sizes[0]))
  exitWithUsage("node bench/stores.mjs [SMALL LARGE] [--keep DIR]");

const postgres = await startPostgres(["shared_buffers=512MB", "max_wal_size=4GB"]);
await withScratch(async (scratch) => {
  const dirOf = (commits) => join(values.keep ?? scratch, String(commits));
  for (const commits of sizes) await generateHistory(dirOf(commits), commits, envIn(scratch));
  const results = { sizes: [], targets: [] };
  for (const store of ["sqlite", "postgres"]) {
    const setups = [];
    for (const commits of sizes) {
      const env = { ...envIn(join(scratch, store)), WHEREFORE_POSTGRES_URL: await newDatabase(`${store}${commits}`) };
      const flags = ["--store", store, "--state-dir", join(scratch, "state")];
      const command = (...args) => [process.execPath, EXECUTABLE, ...args, ...flags];
      const setup = { store, commits, command, options: { cwd: dirOf(commits), env } };
      const { ms, cpuMs, peakMb } = await withCpu(() => run(command("index"), { ...setup.options, watchMemory: true }));
      setups.push({ ...setup, indexing: { indexSeconds: ms / 1000, indexCpuSeconds: cpuMs / 1000, peakMb } });
      printTable([{ store, commits, ...setups.at(-1).indexing }]);
    }
    const queries = await timeQueries(setups);
    const rows = setups.map(({ commits, indexing }, i) => ({ store, commits, ...indexing, ...queries[i] }));
    const growth = (measure, most) =>
      target(`${store}: growth of ${measure}`, rows[1][measure] / rows[0][measure], most);
    const mostGrowth = (1.2 * sizes[1]) / sizes[0];
    results.sizes.push(...rows);
    results.targets.push(growth("indexSeconds", mostGrowth), growth("indexCpuSeconds", mostGrowth), growth("p95Ms", 3));
    results.targets.push(target(`${store}: the indexer's peak MB, with git`, rows[1].peakMb, 1024));
    printTable(rows);
    if (store === "postgres") results.readers = await readersBesideWriter(setups[0], scratch);
  }
  for (const table of [results.sizes, results.readers, results.targets]) printTable(table);
  saveResults("stores", results);
}).finally(postgres.stop);

async function newDatabase(name) {
  const client = new pg.Client({ connectionString: postgres.url });
  await client.connect();
  await client.query(`CREATE DATABASE ${name}`).finally(() => client.end());
  return postgres.url.replace(/postgres$/, name);
}

/** A whole `search_history` call over MCP, each query new. The sizes take turns, so that noise falls on both. */
function timeQueries([small, large]) {
  const serve = ({ command, options }, work) => withServer(command("mcp", "--format", "json"), options, work);
  return serve(small, (first) =>
    serve(large, async (second) => {
      const samples = [[], []];
      for (const query of generateQueries(WARM_UP_QUERIES + QUERIES, 7)) {
        for (const [i, { ask }] of [first, second].entries()) {
          const { ms, cpuMs, text } = await withCpu(() => ask({ name: "search_history", arguments: { query } }));
          const [gap] = JSON.parse(text).gaps;
          if (gap) throw new Error(`${query}: ${gap.detail}`);
          samples[i].push({ ms, cpuMs });
        }
      }
      return samples.map((all) => {
        const at = (measure, share) =>
          percentile(
            all.slice(WARM_UP_QUERIES).map((each) => each[measure]),
            share,
          );
        return { p50Ms: at("ms", 0.5), p95Ms: at("ms", 0.95), p95CpuMs: at("cpuMs", 0.95) };
      });
    }),
  );
}
