// Does a coding agent do better with Wherefore than with git and rg alone?
//   node bench/study.mjs prepare DIR --repos CLONES [--tasks TASKS.jsonl]
//   node bench/study.mjs score DIR [--tasks TASKS.jsonl]
// Between the two, give study/brief.md, DIR and an arm's name to a fresh agent for each arm. The agent works through
// the wrapper DIR/ARM, which calls `run` and `answer` here, and they log to DIR/.ARM.calls and DIR/.ARM.answers.
// study/marking.mjs describes the tasks. Needs a POSIX shell and bash. `score` writes bench/results/study.json.
import { spawnSync } from "node:child_process";
import { appendFileSync, copyFileSync, existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { isRight } from "./study/marking.mjs";
import { byCheckout, checkOut, groupsOf, readCases } from "./support/cases.mjs";
import { git } from "./support/git.mjs";
import { EXECUTABLE, exitWithUsage, printTable, run, saveResults } from "./support/measure.mjs";

const ARMS = ["plain", "tool"];
/** Agents' hosts cut a command's output at about this length. */
const LONGEST_OUTPUT_CHARS = 30_000;
const COMMANDS = { prepare, run: runCommand, answer: recordAnswer, score };

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    repos: { type: "string", default: "." },
    tasks: { type: "string", default: fileURLToPath(new URL("study/tasks.jsonl", import.meta.url)) },
  },
});
const [command, folder, ...rest] = positionals;
if (!Object.hasOwn(COMMANDS, command) || !folder)
  exitWithUsage("node bench/study.mjs prepare|score DIR [--repos CLONES] [--tasks TASKS.jsonl]");
const dir = resolve(folder);
const tasks = readCases(flags.tasks).map((task, index) => ({ ...task, n: index + 1 }));
await COMMANDS[command](...rest);

async function prepare() {
  if (existsSync(join(dir, "repos"))) throw new Error(`${dir} already holds a study; name a new folder`);
  for (const name of ["bin", "repos"]) mkdirSync(join(dir, name), { recursive: true });
  writeWrappers();
  for (const [task] of byCheckout(tasks)) {
    const checkout = checkoutOf(task);
    renameSync(checkOut(task, flags.repos, dir), checkout);
    git(checkout, ["remote", "remove", "origin"]);
    await run([join(dir, "bin", "wherefore"), "index"], { cwd: checkout });
  }
  writeFileSync(join(dir, "tasks.txt"), tasks.map((task) => `${task.n}. [${task.repo}] ${wordingOf(task)}\n`).join(""));
  copyFileSync(new URL("../skills/wherefore/SKILL.md", import.meta.url), join(dir, "SKILL.md"));
}

function writeWrappers() {
  const quoted = (...words) => words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
  const write = (name, line) => writeFileSync(join(dir, name), `#!/bin/sh\n${line}\n`, { mode: 0o755 });
  const product = quoted(process.execPath, EXECUTABLE, "--offline", "--state-dir", join(dir, "state"));
  write("bin/wherefore", `WHEREFORE_CACHE_DIR=${quoted(join(dir, "cache"))} exec ${product} "$@"`);
  const study = quoted(process.execPath, fileURLToPath(import.meta.url), "--tasks", resolve(flags.tasks));
  for (const arm of ARMS) {
    const path = arm === "tool" ? `PATH=${quoted(join(dir, "bin"))}:"$PATH" ` : "";
    write(arm, `${path}exec ${study} -- "$1" ${quoted(dir, arm)} "$2" "$3"`);
  }
}

function wordingOf({ kind, query, question, since, file, line }) {
  if (kind === "line") return `WHY is ${file}:${line} there?`;
  if (kind === "question") return `WHY: ${question}`;
  if (kind === "change") return `CHANGE (after ${since.slice(0, 12)}): ${question}`;
  return `${kind.toUpperCase()}: ${query}`;
}

function runCommand(arm, number, line) {
  const task = taskNumbered(number);
  const options = { cwd: checkoutOf(task), encoding: "utf8", maxBuffer: 2 ** 26, stdio: ["ignore", "pipe", "inherit"] };
  const output = spawnSync("bash", ["-c", `exec 2>&1\n${line}`], options).stdout.slice(0, LONGEST_OUTPUT_CHARS);
  log(arm, "calls", { n: task.n, command: line, output });
  process.stdout.write(output);
}

function recordAnswer(arm, number, text) {
  log(arm, "answers", { n: taskNumbered(number).n, text });
}

async function score() {
  const { countTokens } = await import("gpt-tokenizer/encoding/o200k_base");
  const tokensOf = ({ output }) => countTokens(output, { disallowedSpecial: new Set() });
  const rows = ARMS.flatMap((arm) => {
    const [calls, answers] = [logged(arm, "calls"), logged(arm, "answers")];
    const outcomes = tasks.map((task) => {
      const answer = answers.findLast(({ n }) => n === task.n);
      const right = answer !== undefined && isRight(task, answer.text, checkoutOf(task));
      if (!right) console.log(`${arm}, task ${task.n}: ${answer ? `wrong: ${answer.text}` : "no answer"}\n`);
      return { kind: task.kind, right, calls: calls.filter(({ n }) => n === task.n) };
    });
    return [...groupsOf(outcomes, ({ kind }) => kind), ["all", outcomes]].map(([kind, all]) => ({
      arm,
      kind,
      tasks: all.length,
      right: all.filter(({ right }) => right).length,
      calls: all.flatMap((each) => each.calls).length,
      settledByOneCall: all.filter((each) => each.right && each.calls.length === 1).length,
      outputTokens: all.flatMap((each) => each.calls).reduce((sum, call) => sum + tokensOf(call), 0),
    }));
  });
  printTable(rows);
  saveResults("study", { rows });
}

function taskNumbered(number) {
  return tasks[Number(number) - 1] ?? exitWithUsage(`ARM run|answer N TEXT, where N is from 1 to ${tasks.length}`);
}

function checkoutOf({ repo }) {
  return join(dir, "repos", basename(repo));
}

function log(arm, name, entry) {
  appendFileSync(join(dir, `.${arm}.${name}`), `${JSON.stringify(entry)}\n`);
}

function logged(arm, name) {
  const path = join(dir, `.${arm}.${name}`);
  return existsSync(path) ? readCases(path) : [];
}
