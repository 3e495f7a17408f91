// npm run bench -- REPO...
// Times Wherefore beside the peers that are on PATH, on a copy of each clone, and writes bench/results/speed.json.
import { cpSync, realpathSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { PEERS, WHEREFORE, WHEREFORE_WITH_PAUSE } from "./speed/contenders.mjs";
import {
  envIn,
  exitWithUsage,
  median,
  printTable,
  ripgrepPass,
  run,
  saveResults,
  target,
  timed,
  withScratch,
  withServer,
} from "./support/measure.mjs";
import { fileToEdit, queriesFor, withEdits } from "./speed/workload.mjs";

const STARTS = 5;
const ROUNDS = 5;
const WARM_QUERIES = 20;
const EDITS = 5;
/** A slow program gets fewer rounds and fewer queries, so that a run takes minutes. The counts are in the results. */
const ALLOWANCE_MS = { rounds: 18_000, queries: 3000, edits: 1500 };

const dirs = process.argv.slice(2);
if (dirs.length === 0) exitWithUsage("npm run bench -- REPO...");
const measured = [];
for (const source of dirs) {
  const samples = await withScratch((scratch) => {
    cpSync(realpathSync(source), join(scratch, "repo"), { recursive: true, verbatimSymlinks: true });
    return measure(join(scratch, "repo"));
  });
  measured.push([basename(resolve(source)), samples]);
}
// Loaded last: a large process is slower to start others, which would flatter every ratio.
const { countTokens } = await import("gpt-tokenizer/encoding/o200k_base");
const repositories = Object.fromEntries(measured.map(([name, samples]) => [name, summarise(samples)]));
for (const [name, { floors, programs, targets, notes }] of Object.entries(repositories)) {
  console.log(`${name}\n`);
  for (const table of [floors, programs, targets]) printTable(table);
  for (const note of notes) console.log(`${note}\n`);
}
saveResults("speed", { repositories });

async function measure(dir) {
  const queries = queriesFor(dir, 1 + 2 * (WARM_QUERIES + EDITS));
  const workload = { dir, queries, edited: fileToEdit(dir) };
  const entries = [WHEREFORE, WHEREFORE_WITH_PAUSE, ...PEERS].map((contender) => ({
    contender,
    rounds: [],
    starts: [],
    spentMs: 0,
  }));
  const floors = { node: [], ripgrep: [] };
  const attempt = async (entry, work) => {
    if (entry.failure) return;
    await work().catch((error) => {
      if (entry.contender?.server === WHEREFORE.server) throw error;
      entry.failure = error.code === "ENOENT" ? "it is not on PATH" : error.message;
    });
  };
  const ripgrep = {};
  for (let round = 0; round < ROUNDS; round++) {
    for (const entry of entries) {
      if (round > 0 && entry.spentMs * (1 + 1 / entry.rounds.length) > ALLOWANCE_MS.rounds) continue;
      console.error(`round ${round + 1}: ${entry.contender.name}`);
      const { ms } = await timed(() =>
        attempt(entry, async () => entry.rounds.push(await coldRound(entry.contender, workload))),
      );
      entry.spentMs += ms;
    }
    for (const query of queries.slice(0, 5)) {
      const word = query.split(" ").sort((a, b) => b.length - a.length)[0];
      await attempt(ripgrep, async () => floors.ripgrep.push(await ripgrepPass(word, { cwd: dir, env: envIn(dir) })));
    }
  }
  // Each program keeps one home for all its starts, as it would on a user's machine.
  await withScratch(async (home) => {
    const envs = entries.map(({ contender }) => ({ ...envIn(home), ...contender.prepare({ dir: home, home }) }));
    for (let start = 0; start < STARTS; start++) {
      floors.node.push(await run([process.execPath, "--eval", "0"], { env: envIn(home) }));
      for (const [i, entry] of entries.entries()) {
        const options = { cwd: dir, env: envs[i] };
        await attempt(entry, () =>
          withServer(entry.contender.server, options, ({ startMs }) => entry.starts.push(startMs)),
        );
      }
    }
  });
  return { entries, floors, ripgrepFailure: ripgrep.failure };
}

/** From an empty cache: the first answer, then new queries, then a new query after each edit. */
function coldRound(contender, { dir, queries, edited }) {
  return withScratch(async (home) => {
    const options = { cwd: dir, env: { ...envIn(home), ...contender.prepare({ dir, home }) } };
    const indexing = contender.indexStep && (await run(contender.indexStep, { ...options, watchMemory: true }));
    return withServer(contender.server, options, async ({ startMs, ask, peakMb }) => {
      const tools = Object.keys(contender.tools);
      const unasked = [...queries];
      const askNew = async (tool, extra = "") => ({
        tool,
        ...(await ask({ name: tool, arguments: contender.tools[tool](`${extra} ${unasked.shift()}`.trim(), dir) })),
      });
      const repeat = async (times, allowanceMs, work) => {
        const answers = [];
        for (const end = performance.now() + allowanceMs; times-- > 0 && performance.now() < end; ) {
          for (const tool of tools) answers.push(await work(tool));
        }
        return answers;
      };
      const firstMs = (indexing?.ms ?? 0) + startMs + (await askNew(tools[0])).ms;
      await setTimeout(contender.pauseMs);
      const warm = await repeat(WARM_QUERIES, ALLOWANCE_MS.queries, (tool) => askNew(tool));
      const afterEdit = await withEdits(dir, edited, (edit) =>
        repeat(EDITS, ALLOWANCE_MS.edits, async (tool) => {
          const name = edit();
          const { ms } = await askNew(tool, name);
          const { text } = await ask({ name: tool, arguments: contender.tools[tool](name, dir) });
          return { tool, ms, isSeen: text.includes(edited) && text.includes(name) };
        }),
      );
      return { firstMs, warm, afterEdit, peakMb: Math.max(peakMb() ?? 0, indexing?.peakMb ?? 0) || undefined };
    });
  });
}

function summarise({ entries, floors, ripgrepFailure }) {
  const tokensOf = ({ text }) => countTokens(text, { disallowedSpecial: new Set() });
  const msOf = (samples) => median(samples.map(({ ms }) => ms));
  const programs = entries
    .filter(({ failure }) => !failure)
    .flatMap(({ contender, rounds, starts }) =>
      Object.keys(contender.tools).map((tool, i) => {
        const answers = (phase) => rounds.flatMap((round) => round[phase]).filter((answer) => answer.tool === tool);
        const [warm, afterEdit] = [answers("warm"), answers("afterEdit")];
        return {
          program: contender.name,
          tool,
          startMs: median(starts),
          firstMs: i === 0 ? median(rounds.map(({ firstMs }) => firstMs)) : undefined,
          warmMs: msOf(warm),
          afterEditMs: msOf(afterEdit),
          editsSeen: `${afterEdit.filter(({ isSeen }) => isSeen).length} of ${afterEdit.length}`,
          peakMb: median(rounds.map(({ peakMb }) => peakMb)),
          replyTokens: median(warm.map(tokensOf)),
          rounds: rounds.length,
          queries: warm.length,
        };
      }),
    );
  const [nodeMs, ripgrepMs] = [msOf(floors.node), msOf(floors.ripgrep)];
  const notes = entries.map(({ contender: { name, note }, failure }) =>
    failure ? `${name} could not run: ${failure}` : note && `${name} ${note}`,
  );
  return {
    floors: [
      { floor: "bare node", ms: nodeMs },
      { floor: "one ripgrep pass", ms: ripgrepMs },
    ],
    programs,
    targets: targetsOf(programs, nodeMs, ripgrepMs),
    notes: [...notes, ripgrepFailure && `ripgrep could not run: ${ripgrepFailure}`].filter(Boolean),
  };
}

function targetsOf([select, search, _paused, ...peers], nodeMs, ripgrepMs) {
  const fastest = (measure) => (peers.length > 0 ? Math.min(...peers.map((peer) => peer[measure])) : undefined);
  const codegraph = peers.find(({ program }) => program === "codegraph");
  return [
    target("start / fastest peer's", select.startMs / fastest("startMs"), 1 / 3),
    target("start / bare node", select.startMs / nodeMs, 4),
    target("first answer / fastest peer's", select.firstMs / fastest("firstMs"), 1),
    target("first answer / codegraph's", select.firstMs / codegraph?.firstMs, 0.15),
    target("warm search_code / ripgrep pass", search.warmMs / ripgrepMs, 1),
    target("warm select_context / ripgrep pass", select.warmMs / ripgrepMs, 2),
    target("search_code after an edit / warm", search.afterEditMs / search.warmMs, 2),
    target("select_context after an edit / warm", select.afterEditMs / select.warmMs, 2),
  ].filter(({ value }) => !Number.isNaN(value));
}
