// A made-up history of any length, the same every time. Words follow Zipf's law, so that as in a real history a few
// are in a fixed share of all commits and the vocabulary keeps growing.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";

const VOCABULARY = 200_000;
const SYLLABLES = ["b", "d", "f", "g", "k", "m", "n", "p", "r", "t", "v", "z"].flatMap((consonant) =>
  ["a", "o", "u"].map((vowel) => consonant + vowel),
);
const FOLDERS = 32;
const FILES_A_FOLDER = 32;
const LINES_A_FILE = 8;

/** Does nothing if `dir` already holds a finished one. */
export async function generateHistory(dir, commits, env) {
  if (existsSync(join(dir, ".git", "index"))) return;
  execFileSync("git", ["init", "--quiet", "--initial-branch=main", dir], { env });
  const args = ["-c", "core.compression=1", "fast-import", "--quiet", "--force", "--depth=10"];
  const git = spawn("git", args, { cwd: dir, env, stdio: ["pipe", "inherit", "inherit"] });
  const [[code]] = await Promise.all([once(git, "close"), pipeline(importStream(commits), git.stdin)]);
  if (code !== 0) throw new Error(`git fast-import exited with ${code}`);
  execFileSync("git", ["reset", "--quiet", "--hard"], { cwd: dir, env });
}

/** Of one to four words, drawn as the messages' words are, so that common ones are asked for often; or of one name. */
export function generateQueries(count, seed) {
  const { word, name } = writer(seed);
  return Array.from({ length: count }, (_, i) =>
    i % 5 === 0 ? name() : Array.from({ length: i % 5 }, word).join(" "),
  );
}

function* importStream(commits) {
  const { random, word, name } = writer(1);
  const data = (text) => `data ${text.length}\n${text}\n`;
  const sentence = (length) => Array.from({ length }, word).join(" ");
  const files = new Map();
  let chunk = "";
  for (let i = 0; i < commits; i++) {
    const path = `${spelled(40 + random(FOLDERS))}/${spelled(100 + random(FILES_A_FOLDER))}.js`;
    const lines = files.get(path) ?? Array.from({ length: LINES_A_FILE }, () => "");
    lines[random(LINES_A_FILE)] = `const ${name()} = ${name()}(${word()});`;
    files.set(path, lines);
    const message = `${sentence(4 + random(5))}\n${random(3) === 0 ? `\n${sentence(10 + random(30))}\n` : ""}`;
    chunk += `commit refs/heads/main\ncommitter A <a@example.com> ${1_400_000_000 + i * 60} +0000\n${data(message)}`;
    chunk += `M 644 inline ${path}\n${data(`${lines.join("\n")}\n`)}`;
    if (chunk.length < 2 ** 16) continue;
    yield chunk;
    chunk = "";
  }
  yield chunk;
}

function writer(seed) {
  let state = seed;
  const fraction = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  const random = (below) => Math.floor(fraction() * below);
  const ranked = (most) => spelled(Math.floor(most ** fraction()));
  const word = () => ranked(VOCABULARY);
  return { random, word, name: () => ranked(100) + ranked(3000).replace(/^./, (letter) => letter.toUpperCase()) };
}

function spelled(number) {
  let word = "";
  for (let rest = number + SYLLABLES.length; rest > 0; rest = Math.floor(rest / SYLLABLES.length)) {
    word += SYLLABLES[rest % SYLLABLES.length];
  }
  return word;
}
