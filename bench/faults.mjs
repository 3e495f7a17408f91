// node bench/faults.mjs [--short]
// Load, kills and limits, with the hook, linked worktrees and a forge that fails now and then. Exits 1 on any wrong
// answer, broken receipt or unclear refusal. Only a full run writes bench/results/faults.json.
import { AssertionError } from "node:assert";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { FAILURES, withForge } from "./faults/forge.mjs";
import { hookAndCheck, killHook } from "./faults/hook.mjs";
import { HEAP_CAP_MB, limits } from "./faults/limits.mjs";
import { makeProject, seededRandom } from "./faults/project.mjs";
import { EXECUTABLE, envIn, printTable, saveResults, timed, withScratch, withServer } from "./support/measure.mjs";

const { short } = parseArgs({ options: { short: { type: "boolean" } } }).values;
const [CALLS, KILLS] = short ? [500, 10] : [10_000, 100];
const KILLS_A_CACHE = 20;
const SERVER = [process.execPath, EXECUTABLE, "mcp", "--format", "json"];
const MEMORY_PROBE = fileURLToPath(new URL("faults/memory-probe.cjs", import.meta.url));
const problems = [];

const results = {
  load: await withTrial(load),
  kills: await withTrial(kills),
  heapCapMb: HEAP_CAP_MB,
  limits: await withScratch((scratch) => limits(scratch, problems)),
};
for (const rows of [[results.load], [results.kills], results.limits]) printTable(rows);
for (const problem of problems.slice(0, 10)) console.log(problem);
if (!short) saveResults("faults", results);
process.exitCode = problems.length > 0 ? 1 : 0;

/** Gives `work` a clone and a linked worktree that each change 50 times a second. Their forge fails one request in ten. */
function withTrial(work) {
  const [random, forgeRandom, editRandom] = [1, 2, 3].map(seededRandom);
  const failure = () => [FAILURES.error, FAILURES.drop, FAILURES.cutShort][forgeRandom(30)];
  return withScratch((scratch) =>
    withForge(failure, async (forge) => {
      const main = makeProject(scratch, { ...envIn(scratch), ...forge.env }, forge);
      const checkouts = [main, main.addWorktree("linked")];
      const tally = { answers: 0, fromForge: 0, hookChecks: 0, wrong: 0 };
      const answer = async (checkout, ask) => {
        const result = await checkout.askAndCheck(ask, random);
        tally.answers++;
        if (result.reasons?.[0]?.url) tally.fromForge++;
        return result;
      };
      const fail = (error) => {
        problems.push(error.message);
        tally.wrong++;
      };
      const checkHook = () => hookAndCheck(checkouts[random(2)], random).then(() => tally.hookChecks++, fail);
      const editing = setInterval(() => checkouts.forEach(({ edit }) => edit(editRandom)), 20);
      const trial = { scratch, checkouts, random, answer, checkHook, fail };
      const { ms, value: own } = await timed(() => work(trial)).finally(() => clearInterval(editing));
      if (tally.fromForge === 0) problems.push(`no reason came from the forge in the trial of ${work.name}`);
      const { requests: forgeRequests, failed: forgeFailures } = forge.tally;
      return { ...tally, forgeRequests, forgeFailures, ...own, seconds: ms / 1000 };
    }),
  );
}

/** Runs `work` `count` times, with `atOnce` under way at a time. */
async function repeat(count, atOnce, work) {
  let started = 0;
  const lanes = Array.from({ length: atOnce }, async (_, lane) => {
    while (started++ < count) await work(lane);
  });
  await Promise.all(lanes);
}

function serve({ dir, env }, work) {
  return withServer(SERVER, { cwd: dir, env }, work);
}

/**
 * One server takes eight calls at a time, beside the hook and a server in the worktree. Resident size also counts
 * garbage, so the first one's heap is measured after a collection too.
 */
async function load({ scratch, checkouts: [main, linked], answer, checkHook, fail }) {
  const env = { ...main.env, MEMORY_LOG: join(scratch, "memory.jsonl") };
  const probed = [SERVER[0], "--expose-gc", "--require", MEMORY_PROBE, ...SERVER.slice(1)];
  await withServer(probed, { cwd: main.dir, env }, ({ ask, pid }) =>
    serve(linked, async (other) => {
      for (let tenth = 1; tenth <= 10; tenth++) {
        await Promise.all([
          repeat(CALLS / 10, 8, () => answer(main, ask).catch(fail)),
          repeat(CALLS / 100, 1, () => answer(linked, other.ask).catch(fail)),
          repeat(CALLS / 1000, 1, checkHook),
        ]);
        process.kill(pid, "SIGUSR2");
        await sleep(1000);
      }
    }),
  );
  const samples = readFileSync(env.MEMORY_LOG, "utf8").trim().split("\n").map(JSON.parse);
  const byTenth = (bytesOf) => samples.map((sample) => Math.round(bytesOf(sample) / 2 ** 20));
  return { heldMb: byTenth(({ heapUsed, external }) => heapUsed + external), residentMb: byTenth(({ rss }) => rss) };
}

/** Four servers, two in each checkout, and the hook share one cache. It is emptied now and then, so that kills also land inside index builds. */
async function kills({ checkouts, random, answer, checkHook, fail }) {
  const promised = new Set();
  const answerWithReceipt = async (checkout, ask) => {
    const { receipt } = await answer(checkout, ask);
    if (receipt.saved) promised.add(join(receiptFolderOf(checkout), `${receipt.id}.json`));
  };
  const serveUntilKilled = (checkout) =>
    serve(checkout, async ({ ask, pid }) => {
      const server = { isKilled: false };
      setTimeout(() => (server.isKilled = process.kill(pid, "SIGKILL")), random(2000));
      const failUnlessKilled = (error) => (!server.isKilled || error instanceof AssertionError) && fail(error);
      while (!server.isKilled) {
        await answerWithReceipt(checkout, ask).catch(failUnlessKilled);
        await sleep(0); // a server that died by itself fails each call at once, which would starve the timer
      }
    });
  let hooksKilled = 0;
  const hookUntilKilled = async () => {
    if (await killHook(checkouts[random(2)], 1 + random(1000)).catch(fail)) hooksKilled++;
  };
  for (let done = 0; done < KILLS; done += KILLS_A_CACHE) {
    const count = Math.min(KILLS_A_CACHE, KILLS - done);
    rmSync(checkouts[0].env.WHEREFORE_CACHE_DIR, { recursive: true, force: true, maxRetries: 5 });
    await Promise.all([
      repeat(count, 4, (lane) => serveUntilKilled(checkouts[lane % 2])),
      repeat(count, 1, hookUntilKilled),
    ]);
    for (const checkout of checkouts)
      await serve(checkout, ({ ask }) => repeat(40, 1, () => answerWithReceipt(checkout, ask).catch(fail)));
    await checkHook();
  }
  const onDisk = checkouts
    .map(receiptFolderOf)
    .flatMap((folder) => readdirSync(folder).flatMap((name) => (/^\w+\.json$/.test(name) ? join(folder, name) : [])));
  const broken = [...new Set([...onDisk, ...promised])].filter((path) => !isIntact(path));
  problems.push(...broken.map((path) => `the receipt ${path} is ${existsSync(path) ? "broken" : "lost"}`));
  return { serversKilled: KILLS, hooksKilled, receipts: onDisk.length, broken: broken.length };
}

function receiptFolderOf({ dir }) {
  return join(dir, ".wherefore", "receipts");
}

function isIntact(path) {
  try {
    const { id, ...content } = JSON.parse(readFileSync(path, "utf8"));
    const hash = createHash("sha256").update(JSON.stringify(content)).digest("hex");
    return path.endsWith(`${id}.json`) && hash.startsWith(id);
  } catch {
    return false;
  }
}
