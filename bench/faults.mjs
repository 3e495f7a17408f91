// Faults and load: node bench/faults.mjs [CALLS] [KILLS]. Exits 1 on any wrong answer, broken receipt or unclear refusal.
import { AssertionError } from "node:assert";
import { createHash } from "node:crypto";
import {
  closeSync,
  linkSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { makeProject, seededRandom } from "./faults/project.mjs";
import { EXECUTABLE, envIn, printTable, run, saveResults, withScratch, withServer } from "./support/measure.mjs";

const [CALLS = 10_000, KILLS = 100] = process.argv.slice(2).map(Number);
const SERVER = [process.execPath, EXECUTABLE, "mcp", "--offline", "--format", "json"];
const MEMORY_PROBE = fileURLToPath(new URL("faults/memory-probe.cjs", import.meta.url));
const HEAP_CAP_MB = 256;
const problems = [];
const several = (count, work) => Promise.all(Array.from({ length: count }, work));

async function whileEditing(project, work) {
  const random = seededRandom(2);
  const editing = setInterval(() => project.edit(random), 20);
  return work().finally(() => clearInterval(editing));
}

/** One server, eight calls at a time. Resident size also counts garbage, so the heap is measured after a collection too. */
function load(scratch) {
  const env = { ...envIn(scratch), MEMORY_LOG: join(scratch, "memory.jsonl") };
  const project = makeProject(scratch, env);
  const random = seededRandom(1);
  const probed = [SERVER[0], "--expose-gc", "--require", MEMORY_PROBE, ...SERVER.slice(1)];
  return withServer(probed, { cwd: project.dir, env }, ({ ask, pid }) =>
    whileEditing(project, async () => {
      let started = 0;
      let wrong = 0;
      for (let tenth = 1; tenth <= 10; tenth++) {
        await several(8, async () => {
          while (started < (CALLS * tenth) / 10) {
            started++;
            await project.askAndCheck(ask, random).catch((error) => problems.push(error.message) && wrong++);
          }
        });
        process.kill(pid, "SIGUSR2");
        await sleep(1000);
      }
      const samples = readFileSync(env.MEMORY_LOG, "utf8").trim().split("\n").map(JSON.parse);
      const byTenth = (bytesOf) => samples.map((sample) => Math.round(bytesOf(sample) / 2 ** 20));
      return {
        calls: started,
        wrong,
        heldMb: byTenth(({ heapUsed, external }) => heapUsed + external),
        residentMb: byTenth(({ rss }) => rss),
      };
    }),
  );
}

/** Four servers on one cache. It is emptied now and then, so that kills also land inside index builds. */
function kills(scratch) {
  const env = envIn(scratch);
  const project = makeProject(scratch, env);
  const random = seededRandom(3);
  const promised = new Set();
  const tally = { kills: 0, answers: 0, wrong: 0 };
  const answer = async (ask) => {
    const { receipt } = await project.askAndCheck(ask, random);
    if (receipt.saved) promised.add(receipt.id);
    tally.answers++;
  };
  const serveUntilKilled = async ({ ask, pid }) => {
    let isKilled = false;
    const killing = sleep(random(2000)).then(() => (isKilled = process.kill(pid, "SIGKILL")));
    for (let n = 0; n < CALLS && !isKilled; n++) {
      await answer(ask).catch(
        (error) => (!isKilled || error instanceof AssertionError) && problems.push(error.message) && tally.wrong++,
      );
    }
    await killing;
  };
  return whileEditing(project, async () => {
    while (tally.kills < KILLS) {
      rmSync(env.WHEREFORE_CACHE_DIR, { recursive: true, force: true, maxRetries: 5 });
      const until = Math.min(KILLS, tally.kills + 20);
      await several(4, async () => {
        while (tally.kills < until) {
          tally.kills++;
          await withServer(SERVER, { cwd: project.dir, env }, serveUntilKilled);
        }
      });
      await withServer(SERVER, { cwd: project.dir, env }, async ({ ask }) => {
        for (let n = 0; n < 40; n++) await answer(ask).catch((error) => problems.push(error.message) && tally.wrong++);
      });
    }
    const folder = join(project.dir, ".wherefore", "receipts");
    const onDisk = readdirSync(folder).flatMap((name) => /^(\w+)\.json$/.exec(name)?.[1] ?? []);
    const broken = [...new Set([...onDisk, ...promised])].filter((id) => !isIntact(folder, id));
    problems.push(...broken.map((id) => `receipt ${id} is broken`));
    return { ...tally, receipts: onDisk.length, broken: broken.length };
  });
}

function isIntact(folder, expected) {
  try {
    const { id, ...content } = JSON.parse(readFileSync(join(folder, `${expected}.json`), "utf8"));
    return id === expected && createHash("sha256").update(JSON.stringify(content)).digest("hex").startsWith(id);
  } catch {
    return false;
  }
}

async function limits(scratch) {
  const [small, crowded] = ["small", "crowded"].map((name) => join(scratch, name));
  mkdirSync(small);
  writeFileSync(join(small, "a.js"), "const backoff = 1;\n");
  const huge = openSync(join(small, "huge.txt"), "w");
  for (let i = 0; i < 600; i++) writeSync(huge, `backoff ${"x".repeat(91)}\n`.repeat(10_000));
  closeSync(huge);
  for (let folder = 0; folder <= 500; folder++) {
    mkdirSync(join(crowded, `${folder}`), { recursive: true });
    writeFileSync(join(crowded, `${folder}`, "0"), "x");
    for (let i = 1; i < 1000; i++) linkSync(join(crowded, `${folder}`, "0"), join(crowded, `${folder}`, `${i}`));
  }
  const cases = [
    ["budget of 100,001", small, ["context", "backoff", "--budget", "100001"], /from 300 to 100000/],
    ["query over 64 KiB", small, ["context", "x ".repeat(33_000)], /over 64 KiB/],
    ["600 MB file, searched", small, ["search", "backoff"], /skippedFile \(huge\.txt is over 2 MiB/],
    ["600 MB file, read by range", small, ["read", "huge.txt:6000000"], /^6000000 backoff/m],
    ["501,000 files", crowded, ["search", "backoff"], /500,?000/],
    ["time limit of 0.05 s", crowded, ["search", "backoff", "--timeout", "0.05"], /timeout|indexUnfinished/],
    ["41 turns", small, ["investigate", "a.js:1", "--max-turns", "41"], /from 1 to 40/],
  ];
  const rows = [];
  for (const [limit, cwd, args, expected] of cases) {
    const command = [process.execPath, `--max-old-space-size=${HEAP_CAP_MB}`, EXECUTABLE, "--offline", ...args];
    const start = performance.now();
    const said = await run(command, { cwd, env: envIn(scratch) }).then(
      ({ text }) => text,
      ({ message }) => message,
    );
    const isClear = expected.test(said) && !/exited with (?!2:)/.test(said);
    if (!isClear) problems.push(`${limit}: ${said}`);
    rows.push({ limit, isClear, seconds: (performance.now() - start) / 1000 });
  }
  return rows;
}

const results = {
  load: await withScratch(load),
  kills: await withScratch(kills),
  heapCapMb: HEAP_CAP_MB,
  limits: await withScratch(limits),
};
for (const rows of [[results.load], [results.kills], results.limits]) printTable(rows);
for (const problem of problems.slice(0, 10)) console.log(problem);
saveResults("faults", results);
process.exitCode = problems.length > 0 ? 1 : 0;
