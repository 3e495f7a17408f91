// node bench/checkouts.mjs REPO...
// Measures eight worktrees of the first clone and, given several, a folder that holds them all. Writes
// bench/results/checkouts.json.
import { basename, join, resolve } from "node:path";
import { withCpu } from "./support/cpu.mjs";
import { git, sharedClone } from "./support/git.mjs";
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

const WORKTREES = 8;
const QUERIES_EACH = 3;
/** In the folder, each clone is set back to this commit of its main line, so that twenty take minutes. */
const COMMITS_EACH = 300;

const clones = process.argv.slice(2).map((dir) => resolve(dir));
if (clones.length === 0) exitWithUsage("node bench/checkouts.mjs REPO...");
const command = (...args) => [process.execPath, EXECUTABLE, "--offline", "--timeout", "3600", ...args];
const cpuOf = async (work) => (await withCpu(work)).cpuMs;

const targets = [...(await withScratch(worktrees)), ...(clones.length > 1 ? await withScratch(folder) : [])];
printTable(targets);
saveResults("checkouts", { repositories: clones.map((dir) => basename(dir)), targets });

async function worktrees(scratch) {
  const dirs = Array.from({ length: WORKTREES }, (_, i) => join(scratch, String(i)));
  sharedClone(clones[0], dirs[0]);
  for (const dir of dirs.slice(1)) git(dirs[0], ["worktree", "add", "--detach", dir]);
  const env = envIn(join(scratch, "in-turn"));
  const [cold, second] = [
    await withCpu(() => run(command("index"), { cwd: dirs[0], env })),
    await withCpu(() => run(command("index"), { cwd: dirs[1], env })),
  ];

  const queries = queriesIn(dirs[0]);
  const answersOf = (cwd, env) =>
    withServer(command("mcp"), { cwd, env }, async ({ ask }) => {
      await run(command("index"), { cwd, env }); // a reply with a gap depends on how far indexing has come
      const texts = [];
      for (const query of queries) {
        for (const name of ["select_context", "search_history"])
          texts.push((await ask({ name, arguments: { query } })).text);
        texts.push((await ask({ name: "ask_why", arguments: { question: query } })).text);
      }
      return texts;
    });
  const alone = await answersOf(dirs[0], env);
  const together = await Promise.all(dirs.map((dir) => answersOf(dir, envIn(join(scratch, "at-once")))));
  const differing = together.flatMap((texts) => texts.filter((text, i) => text !== alone[i]));
  return [
    target("indexing a second worktree, in first ones (CPU)", second.cpuMs / cold.cpuMs, 0.15),
    target("the same by the clock", second.ms / cold.ms, 0.15),
    target(
      `answers of ${WORKTREES} servers at once that differ from one's, of ${together.flat().length}`,
      differing.length,
      0,
    ),
  ];
}

async function folder(scratch) {
  const root = join(scratch, "all");
  const dirs = clones.map((_, i) => join(root, `repo${i}`));
  for (const [i, dir] of dirs.entries()) {
    sharedClone(clones[i], dir, "--no-checkout");
    const ids = git(dir, ["rev-list", "--first-parent", "--reverse", "HEAD"]).trim().split("\n");
    git(dir, ["reset", "--hard", ids.slice(0, COMMITS_EACH).at(-1)]);
  }
  const env = envIn(join(scratch, "home"));
  const ratioOf = async (...args) => {
    let sum = 0;
    for (const cwd of dirs) sum += await cpuOf(() => run(command(...args), { cwd, env }));
    const together = await cpuOf(() => run(command(...args), { cwd: root, env }));
    return target(`\`${args[0]}\` in the folder, in the sum of its repositories (CPU)`, together / sum, 1);
  };
  const costs = [
    await ratioOf("index"),
    await ratioOf("history", "fix a crash on empty input"),
    await ratioOf("why", "why is there a timeout"),
    await ratioOf("check"),
  ];

  const firstHits = (cwd, queries) =>
    withServer(command("mcp", "--format", "json"), { cwd, env }, async ({ ask }) => {
      const commits = [];
      for (const query of queries)
        commits.push(
          JSON.parse((await ask({ name: "search_history", arguments: { query } })).text).citations[0]?.commit,
        );
      return commits;
    });
  const alone = [];
  for (const dir of dirs) alone.push(...(await firstHits(dir, queriesIn(dir))));
  const together = await firstHits(root, dirs.flatMap(queriesIn));
  const displaced = alone.filter((commit, i) => commit !== together[i]).length;
  return [...costs, { measure: `first hits that another repository displaces, of ${alone.length}`, value: displaced }];
}

/** The words of some recent subjects, in reverse so that no phrase matches. */
function queriesIn(dir) {
  const subjects = git(dir, ["log", "--no-merges", "--format=%s", "--max-count=300"]).split("\n");
  const words = subjects.map((subject) => subject.match(/\b[a-z]{3,}\b/gi) ?? []).filter(({ length }) => length >= 6);
  const step = Math.ceil(words.length / QUERIES_EACH);
  return words.filter((_, i) => i % step === 0).map((each) => each.reverse().join(" "));
}
