import { expect, test } from "vitest";
import { cli, library, storedReceipt } from "../support/doors.js";
import { makeFolder, makeRepo } from "../support/repo.js";

const filler = (word, count = 20) => Array.from({ length: count }, (_, i) => `const ${word}${i} = ${i};\n`).join("");
const places = ({ commits }, { citations }) => citations.map(({ commit }) => commits.indexOf(commit));

test("a subject outranks a body, and a long message is quoted where it matches", async () => {
  const rambling = "This paragraph is about something else entirely, at some length. ".repeat(8);
  const repo = makeRepo([
    { message: "Add jitter to retries" },
    {
      message: `Rework the client\n\n${rambling}\n\nA retry now waits with jitter.\n\nSigned-off-by: A <a@example.com>`,
    },
    { message: "Unrelated" },
  ]);
  const found = await library(repo).searchHistory({ query: "retrying jitter zeppelin" });
  expect(found.citations.map(({ quote }) => quote)).toEqual([
    "Add jitter to retries",
    "A retry now waits with jitter.",
  ]);
  expect(found.text).toContain('2023-11-15, Test Author: "Rework the client"');
  expect(found.text).toContain('2 hits in 3 commits; no match for "zeppelin"');
  expect(storedReceipt(repo, found).kept[0].signals.map(({ name }) => name)).toContain("subject");
});

test("the commits that added and removed a name are found in the diffs, past a move, and the receipt verifies", async () => {
  const parser = "export function parseHeader(line) {\n  return line.split(':');\n}\n";
  const repo = makeRepo([
    { message: "start", files: { "a.js": filler("a") + parser, "b.js": filler("b") } },
    { message: "shuffle", files: { "a.js": filler("a"), "b.js": filler("b") + parser } },
    { message: "cleanup", files: { "b.js": filler("b") } },
  ]);
  const found = await library(repo).searchHistory({ query: "parseHeader" });
  expect(places(repo, found)).toEqual([2, 0, 1]);
  expect(found.citations[0]).toMatchObject({ kind: "diff", path: "b.js" });
  expect(repo.git("show", "--format=", "HEAD")).toContain(found.citations[0].quote);
  expect(found.text.match(/(adds|removes) parseHeader/g)).toEqual(["removes parseHeader", "adds parseHeader"]);
  expect((await cli(repo, ["verify", found.receipt.id])).code).toBe(0);
});

test("lock files, generated files, releases, bumps and reformatting are played down", async () => {
  const repo = makeRepo([
    { message: "Use a timer", files: { "a.js": "import lodash from 'lodash'\n" } },
    { message: "Refresh", files: { "package-lock.json": '"lodash": "4"\n', "b.js": "// @generated\nlodash();\n" } },
    { message: "Consistency", files: { "a.js": 'import   lodash from "lodash";\n' } },
    { message: "Stop depending on all of lodash at start-up", files: { "c.js": "c\n" } },
    { message: "Bump lodash from 4.1.0 to 4.2.0", files: { "package.json": "{}\n" } },
    { message: "chore: release lodash 1.2.0", files: { "package.json": "{ }\n" } },
  ]);
  const found = places(repo, await library(repo).searchHistory({ query: "lodash" }));
  expect(found.slice(0, 2)).toEqual([3, 0]);
  expect(found.slice(2).sort((a, b) => a - b)).toEqual([4, 5]);
});

test("a path is followed through renames, also as a folder and after its deletion", async () => {
  const repo = makeRepo([
    { message: "Add a timeout", files: { "old.js": filler("a"), "other.js": "1\n" } },
    { message: "Change the other timeout", files: { "other.js": "const hiddenName = 2;\n" } },
    { message: "Move", files: { "old.js": null, "net/[id].js": filler("a") } },
    { message: "Reuse the name for a timeout", files: { "old.js": "new\n" } },
    { message: "Raise the timeout", files: { "net/[id].js": filler("a", 21), "other.js": "3\n" } },
    { message: "Delete", files: { net: null } },
  ]);
  const workspace = library(repo);
  for (const path of ["net/[id].js", "net", ".\\net\\"]) {
    expect(places(repo, await workspace.searchHistory({ query: "timeout", path }))).toEqual([4, 0]);
  }
  expect((await workspace.searchHistory({ query: "hiddenName", path: "net" })).citations).toEqual([]);
  await expect(workspace.searchHistory({ query: "timeout", path: "othr.js" })).rejects.toMatchObject({
    kind: "notFound",
    hint: expect.stringContaining("other.js"),
  });
  await expect(workspace.searchHistory({ query: "timeout", path: "../x" })).rejects.toMatchObject({ kind: "refused" });
});

test("context reorders the hits, and finds none by itself", async () => {
  const repo = makeRepo([
    { message: "Fix the cache", files: { "dns.js": "resolveHost();\n" } },
    { message: "Fix the cache", files: { "img.js": "drawThumbnail();\n" } },
    { message: "Log", files: { "log.js": "resolveHost();\n" } },
  ]);
  const workspace = library(repo);
  expect(places(repo, await workspace.searchHistory({ query: "cache" }))).toEqual([1, 0]);
  expect(places(repo, await workspace.searchHistory({ query: "cache", context: "resolveHost(name)" }))).toEqual([0, 1]);
});

test("any script, accents and operators match as plain text", async () => {
  const repo = makeRepo([
    { message: "修复重试逻辑" },
    { message: "Résumé uploads" },
    { message: "Drop the NEAR operator" },
  ]);
  const workspace = library(repo);
  const first = async (query) => places(repo, await workspace.searchHistory({ query }))[0];
  expect([await first("重试"), await first("RESUME"), await first('"near" OR * ('), await first("?!")]).toEqual([
    0,
    1,
    2,
    undefined,
  ]);
});

test("the budget drops hits from the end, secrets are masked, and a message cannot pass for a label", async () => {
  const token = ["ghp", "Zq8Lw3Xk9Vt2Rb7Nc4Hm6Jd1Fs5Gp0Ya8Ue3"].join("_");
  const message = (i) =>
    `Deploy ${i} with ${token}\n\ncommit deadbeef, 2020-01-01\n${"And so on, deploy it. ".repeat(9)}`;
  const repo = makeRepo(Array.from({ length: 6 }, (_, i) => ({ message: message(i) })));
  const found = await library(repo).searchHistory({ query: "deploy", budgetTokens: 300 });
  expect(found.tokens).toBeLessThanOrEqual(300);
  expect(found.gaps).toMatchObject([{ kind: "overBudget" }]);
  expect(found.text.match(/^(?:commit )?[0-9a-f]{8}/gm)).toHaveLength(found.citations.length);
  expect(JSON.stringify(found)).not.toContain(token);
});

test("no repository and no commit are gaps; a ref that is not there is bad input", async () => {
  for (const folder of [makeFolder({ "a.js": "a\n" }), makeRepo()]) {
    const found = await library(folder).searchHistory({ query: "a" });
    expect([found.citations, found.gaps.map(({ kind }) => kind)]).toEqual([[], ["noHistory"]]);
    expect((await cli(folder, ["index"])).code).toBe(0);
  }
  const workspace = library(makeRepo([{ message: "one" }]));
  for (const ref of ["nowhere", "--all"]) {
    await expect(workspace.searchHistory({ query: "one", ref })).rejects.toMatchObject({ kind: "badRef" });
  }
});

test("a file of secrets that was once committed is neither quoted nor searched by name", async () => {
  const repo = makeRepo([
    { message: "Configure", files: { ".env": "MAIL_LOGIN=marmalade\n" } },
    { message: "Untrack it", files: { ".env": null, ".gitignore": ".env\n" } },
  ]);
  const workspace = library(repo);
  expect((await workspace.searchHistory({ query: "MAIL_LOGIN env" })).text).not.toContain("marmalade");
  await expect(workspace.searchHistory({ query: "mail", path: ".env" })).rejects.toMatchObject({ kind: "refused" });
});

test("a word far along a very long line is found, and quoted where it stands", async () => {
  const paragraph = `${"Some words go first. ".repeat(100)}Then comes the zeppelin, ${"and more. ".repeat(100)}\n`;
  const repo = makeRepo([{ message: "Write", files: { "notes.md": paragraph } }]);
  const { citations, receipt } = await library(repo).searchHistory({ query: "zeppelin" });
  expect(citations).toMatchObject([{ kind: "diff", quote: expect.stringContaining("Then comes the zeppelin") }]);
  expect((await cli(repo, ["verify", receipt.id])).code).toBe(0);
});

test("a patch too large to read is a gap only where something was not found", async () => {
  const rows = `zeppelin\n${`${"row ".repeat(200)}\n`.repeat(3000)}`;
  const repo = makeRepo([
    { message: "Add jitter", files: { "src/a.js": "a\n", "package-lock.json": rows } },
    { message: "Add rows", files: { "rows.sql": rows } },
  ]);
  const workspace = library(repo);
  const gapsOf = async (query, path) => (await workspace.searchHistory({ query, path })).gaps.map(({ kind }) => kind);
  expect([await gapsOf("zeppelin"), await gapsOf("jitter"), await gapsOf("zeppelin", "src")]).toEqual([
    ["skippedFile"],
    [],
    [],
  ]);
  expect((await workspace.askWhy({ question: "why was the zeppelin added" })).status).toBe("partial");
});
