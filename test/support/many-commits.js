import { execFileSync } from "node:child_process";

/** Adds `count` commits to a repository's main branch at once. Number `i` says "Adjust gadget i" and adds `knobINumber`. */
export function addManyCommits({ dir, env, git }, count) {
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const commits = Array.from({ length: count }, (_, i) =>
    [
      `commit refs/heads/main\ncommitter Test Author <author@example.com> ${1_750_000_000 + i} +0000\n`,
      data(`Adjust gadget ${i}\n`),
      i === 0 ? `from ${git("rev-parse", "HEAD")}\n` : "",
      `M 644 inline gadgets/${i % 10}.js\n${data(`export const knob${i}Number = 1;\n`)}`,
    ].join(""),
  );
  execFileSync("git", ["fast-import", "--quiet"], { cwd: dir, env, input: commits.join("") });
  git("reset", "--quiet", "--hard");
}
