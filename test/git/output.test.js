// Fuzzes every reader of git's output: real git, on generated commits, with its output cut at any byte.
import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { ancestorIds } from "../../src/git/ancestors.js";
import { changedFiles } from "../../src/git/diff/changes.js";
import { readCommit } from "../../src/git/commit.js";
import { shownPaths } from "../../src/git/worktree/ls-files.js";
import { streamDiffs } from "../../src/git/diff/stream.js";
import { Git } from "../../src/git/run.js";
import { streamSummaries } from "../../src/git/log/summaries.js";
import { listCommittedFiles } from "../../src/git/tree.js";
import { workspaceOf } from "../support/internals.js";
import { makeRepo } from "../support/repo.js";

const ID = "a".repeat(40);
const ODD = process.platform === "win32" ? [] : ['"', "\\", "\n", "\t", "\x01", ":", "*"];
const name = fc.string({ unit: fc.constantFrom("a", "R", " b/", " ", "é", "缓", ID, ...ODD), maxLength: 4 });
const path = name.map((middle) => `f${middle.replaceAll("/", "/d")}.txt`);
const row = fc.constantFrom("x", "", "é缓😀", "diff --git a/x b/x", "@@ -1 +1 @@", "-- a/x", `${ID} blob 3`, "R100");
const text = fc.array(row, { minLength: 1, maxLength: 6 }).map((rows) => `${rows.join("\n")}\n`);
const files = fc.dictionary(path, text, { minKeys: 1, maxKeys: 4, noNullPrototype: true });
const history = fc.array(fc.record({ message: text, files }), { minLength: 1, maxLength: 4 });

/** Each commit replaces the whole tree, and touches no disk, which might refuse the names. */
function repoOf(commits) {
  const repo = makeRepo();
  const data = (content) => `data ${Buffer.byteLength(content)}\n${content}\n`;
  const quoted = (file) => JSON.stringify(file).replaceAll("\\u0001", "\\001");
  const input = commits.flatMap(({ message, files: tree }, i) => [
    `commit refs/heads/main\ncommitter A <a@example.com> ${1e9 + i} +0000\n${data(message)}deleteall\n`,
    ...Object.entries(tree).map(([file, content]) => `M 100644 inline ${quoted(file)}\n${data(content)}`),
  ]);
  execFileSync("git", ["fast-import", "--quiet"], { cwd: repo.dir, env: repo.env, input: input.join("") });
  repo.git("-c", "core.protectNTFS=false", "read-tree", "HEAD");
  return repo;
}

/** From now on, every git hands over its output in pieces of at most `size()` bytes. */
function cutOutput(size) {
  const { start, stream } = Object.getOwnPropertyDescriptors(Git.prototype);
  function* piecesOf(chunk) {
    for (let at = 0; at < chunk.length; at += size()) yield chunk.subarray(at, at + size());
  }
  vi.spyOn(Git.prototype, "stream").mockImplementation(async function* (...args) {
    for await (const chunk of stream.value.apply(this, args)) yield* piecesOf(chunk);
  });
  vi.spyOn(Git.prototype, "start").mockImplementation(function (words, options) {
    const child = start.value.call(this, words, options);
    const on = child.stdout.on.bind(child.stdout);
    if (words[0] === "cat-file") {
      child.stdout.on = (event, listener) =>
        on(event, event === "data" ? (chunk) => [...piecesOf(chunk)].forEach(listener) : listener);
    }
    return child;
  });
  onTestFinished(() => vi.restoreAllMocks());
}

async function all(items) {
  const found = [];
  for await (const item of items) found.push(item);
  return found;
}

const sideOf = ({ hunks }, sign) =>
  hunks.flatMap(({ lines }) => lines.filter((line) => line.sign !== sign).map((line) => `${line.text}\n`)).join("");

test("commits, trees, listings, summaries and patches are read back as they were written", async () => {
  let pieceBytes = 1;
  cutOutput(() => pieceBytes);
  const property = fc.asyncProperty(history, fc.integer({ min: 1, max: 40 }), async (written, size) => {
    pieceBytes = size;
    const workspace = workspaceOf(repoOf(written));
    const repository = await workspace.repository();
    const ids = await ancestorIds(repository, { tip: await repository.head(), parentsFirst: true });
    const commits = await Promise.all(ids.map((id) => readCommit(repository, id)));
    const summaries = await all(streamSummaries(repository, ids, "paths"));
    const diffs = await all(streamDiffs(repository, ids, { contextLines: 9 }));
    expect([ids, summaries, diffs].map(({ length }) => length)).toEqual(Array(3).fill(written.length));

    for (const [i, { message, files: after }] of written.entries()) {
      const before = written[i - 1]?.files ?? {};
      const changed = new Set(Object.keys({ ...before, ...after }).filter((file) => before[file] !== after[file]));
      const pathsOf = (changes) => new Set(changes.flatMap((each) => [each.path, each.oldPath ?? each.path]));
      expect([commits[i].message.text, summaries[i].message]).toEqual([message, message]);
      expect(pathsOf(summaries[i].changes)).toEqual(changed);
      expect(pathsOf(await changedFiles(repository, commits[i - 1]?.tree, commits[i].tree))).toEqual(changed);
      expect(pathsOf(diffs[i].files)).toEqual(changed);
      for (const file of diffs[i].files) {
        const versions = [before[file.oldPath] ?? "", after[file.path] ?? ""];
        if (versions[0] !== versions[1]) expect([sideOf(file, "+"), sideOf(file, "-")]).toEqual(versions);
      }
    }
    const last = new Set(Object.keys(written.at(-1).files));
    expect(new Set(await listCommittedFiles(repository, ids.at(-1)))).toEqual(last);
    expect(new Set((await all(shownPaths(repository, "."))).flat().map((each) => each.path))).toEqual(last);
    await workspace.close();
  });
  await fc.assert(property, { seed: 1, numRuns: Number(process.env.PROPERTY_RUNS ?? 15), endOnFailure: true });
});
