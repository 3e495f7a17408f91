// What makes a commit a fix, the ways to undo one, and how a finding is accepted.
import { describe, expect, test } from "vitest";
import { cli, library } from "../support/doors.js";
import { makeRepo } from "../support/repo.js";
import { findingsAfter, GUARD, GUARDED, guardedRepo, PLAIN, TEST } from "./support.js";

const LONG_COMMENT = "// note\n".repeat(4);

test.each([
  ["its type", "fix(http): long headers", {}],
  ["its type, though it formats something", "fix: formatting long headers", {}],
  ["a closed issue", "Long headers\n\nCloses #12", {}],
  ["a test", "Long headers", TEST],
])("a commit is a fix by %s, and with no reason its subject is quoted", async (_, message, others) => {
  const repo = guardedRepo(message, others);
  const [finding] = await findingsAfter(repo, { "parse.js": PLAIN });
  expect(finding.commit).toBe(repo.commits[1]);
  expect(finding.reasons[0].quote).toContain(message.split("\n")[0]);
});

test.each([
  ["Long headers", {}],
  ["feat: long headers", TEST],
  ["Fix lint", {}],
  ["Fix formatting in the parser", {}],
])('"%s" is no fix', async (message, others) => {
  expect(await findingsAfter(guardedRepo(message, others), { "parse.js": PLAIN })).toEqual([]);
});

test("a fix's test is named, and removing both comes first", async () => {
  const repo = guardedRepo("Fix long headers", TEST);
  repo.commit("Start the page", { "a.js": "render(title, name);\n" });
  repo.commit("Fix an XSS", { "a.js": "render(title, escapeHtml(name));\n" });
  const kept = await findingsAfter(repo, { "parse.js": PLAIN, "a.js": "render(title, name);\n" });
  expect(kept).toMatchObject([{ path: "a.js" }, { tests: ["test/parse.test.js"] }]);
  const moved = await findingsAfter(repo, {
    "test/parse.test.js": null,
    "test/http.test.js": TEST["test/parse.test.js"],
  });
  expect(moved.map(({ testRemoved }) => testRemoved)).toEqual([undefined, undefined]);
  expect(await findingsAfter(repo, { "test/http.test.js": null })).toMatchObject([
    { testRemoved: true },
    { path: "a.js" },
  ]);
});

test.each([
  ["only removed a line", "a.js", "open(file);\nclose(file);\nread(file);\n", "open(file);\nread(file);\n"],
  [
    "stands above a long comment",
    "a.js",
    `await run("a");\n${LONG_COMMENT}await run("c");\n`,
    `await run("a");\nawait run("b");\n${LONG_COMMENT}await run("c");\n`,
  ],
  [
    "only reordered lines",
    "a.js",
    "open(file);\nunlock(mutex);\nsave(state);\n",
    "open(file);\nsave(state);\nunlock(mutex);\n",
  ],
  [
    "only indented a line",
    "a.py",
    "for row in rows:\n    check(row)\nsave(row)\nlog(rows)\n",
    "for row in rows:\n    check(row)\n    save(row)\nlog(rows)\n",
  ],
  [
    "changed an operator",
    "a.go",
    "for i := 0; i <= n; i++ {\n\tuse(i)\n}\n",
    "for i := 0; i < n; i++ {\n\tuse(i)\n}\n",
  ],
  [
    "is under com/example",
    "src/com/example/demo/A.java",
    "int mean = sum / count;\n",
    "int mean = sum / max(1, count);\n",
  ],
])("a fix that %s is undone by its reversal", async (_, path, before, after) => {
  const repo = makeRepo([
    { message: "Start", files: { [path]: before } },
    { message: "Fix a crash", files: { [path]: after } },
  ]);
  expect(await findingsAfter(repo, { [path]: before })).toMatchObject([{ commit: repo.commits[1] }]);
});

test.each([
  ["  console.log(header);\n"],
  ["  if (!header) return [];\n"],
  ["  if (closed) throw new RangeError(tooLate);\n"],
])("a guard that is swapped for %j is undone", async (other) => {
  expect(await findingsAfter(guardedRepo(), { "parse.js": GUARDED.replace(GUARD, other) })).toHaveLength(1);
});

test("of two fixes that added the same guard, only the one that is undone is cited", async () => {
  const other = (code) => code.replace("parse(", "parseTrailer(").replace("fields.map(decodeField)", "new Set(fields)");
  const repo = makeRepo([
    { message: "Start", files: { "parse.js": PLAIN + other(PLAIN) } },
    { message: "Fix long headers", files: { "parse.js": GUARDED + other(PLAIN) } },
    { message: "Fix long trailers", files: { "parse.js": GUARDED + other(GUARDED) } },
  ]);
  expect(await findingsAfter(repo, { "parse.js": PLAIN + other(GUARDED) })).toMatchObject([
    { commit: repo.commits[1] },
  ]);
  expect(await findingsAfter(repo, { "parse.js": GUARDED + other(PLAIN) })).toMatchObject([
    { commit: repo.commits[2] },
  ]);
});

test("a fix is found after its code moved into another file, and after its file was deleted for a while", async () => {
  const repo = guardedRepo();
  const other = "export const separator = /,/;\nexport const tooLong = describe(limit);\n";
  repo.commit("Add words", { "http.js": other });
  repo.commit("Gather", { "parse.js": "", "http.js": other + GUARDED });
  repo.commit("Clean up", { "http.js": null });
  repo.commit("Upload", { "http.js": other + GUARDED });
  expect(await findingsAfter(repo, { "http.js": other + PLAIN })).toMatchObject([{ commit: repo.commits[1] }]);
});

test("a re-wrap does not bring back what a revert once re-wrapped", async () => {
  const call = (gap) => ({ "a.js": `register(${gap}handler,${gap}{ retries: limit, onError: report },${gap});\n` });
  const repo = makeRepo([
    { message: "Start", files: call("") },
    { message: "Revert the workflow\n\nIt crashed.", files: call("\n  ") },
  ]);
  expect(await findingsAfter(repo, call(""))).toEqual([]);
});

test.each([["merge"], ["cherry-pick"]])("a %s that is resolved by dropping the other side's fix", async (command) => {
  const repo = guardedRepo();
  const counts = (...requests) =>
    Promise.all(requests.map(async (each) => (await library(repo).checkChange(each)).findingCount));
  repo.git("checkout", "-qb", "topic", "HEAD~1");
  const logged = (code) => code.replace("  const", "  trace(started);\n  const");
  repo.commit("Trace", { "parse.js": logged(PLAIN) });
  expect(() => repo.git(command, "main")).toThrow();
  repo.git("checkout", "--ours", "parse.js");
  repo.git("add", "parse.js");
  repo.write({ "parse.js": logged(GUARDED) });
  expect(await counts({ staged: true }, {})).toEqual([1, 0]);
  if (command !== "merge") return;
  repo.git("commit", "-qm", "Merge");
  expect(await counts({ range: "HEAD^!" })).toEqual([1]);
});

describe("a finding is accepted", () => {
  test("by --undoes or the message being written, as its text says", async () => {
    const repo = guardedRepo();
    const id = repo.commits[1].slice(0, 8);
    repo.write({ "parse.js": PLAIN, ".git/message": `Simplify\r\n\r\nUndoes: ${id}\r\n` });
    const check = (...flags) => cli(repo, ["check", "--strict", ...flags]);
    expect(await check("--undoes", "HEAD~1")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(`"Undoes: ${id}"`),
    });
    expect(await check("--undoes", id)).toMatchObject({ code: 0, stdout: expect.stringContaining("1 accepted") });
    expect((await check("--message-file", ".git/message")).code).toBe(0);
    expect((await check("--undoes", "nowhere")).code).toBe(2);
  });

  test.each([["Undoes: ID"], ["This reverts commit ID."]])('by "%s" in any checked commit', async (line) => {
    const repo = guardedRepo();
    repo.commit("Simplify", { "parse.js": PLAIN });
    repo.commit(`Say why\n\n${line.replace("ID", repo.commits[1])}`);
    const count = async (range) => (await library(repo).checkChange({ range })).findingCount;
    expect([await count("HEAD~2..HEAD~1"), await count("HEAD~2")]).toEqual([1, 0]);
  });
});
