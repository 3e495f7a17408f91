// Hunting a regression: guesses, ranges, dates, and opening what was found.
import { join } from "node:path";
import { expect, test } from "vitest";
import { addManyCommits } from "../support/many-commits.js";
import { cli, library } from "../support/doors.js";
import { makeRepo } from "../support/repo.js";

const places = ({ commits }, { citations }) => citations.map(({ commit }) => commits.indexOf(commit));
const lines = (word, count) => Array.from({ length: count }, (_, i) => `const ${word}${i} = ${i};\n`).join("");

test("a guess that changed in source outranks one in a test or a message, in any spelling", async () => {
  const load = (body) => `function load() {\n  ${body}\n}\n`;
  const repo = makeRepo([
    { message: "Start", files: { "src/form.js": load("return memory.get(key);") } },
    { message: "tidy", files: { "src/form.js": load("return readLocalStorageItem(key);") } },
    { message: "Cover more", files: { "test/form.test.js": "localStorage.clear();\n" } },
    { message: "Explain local storage", files: { "notes.md": "Notes\n" } },
    { message: "Catch a SecurityError", files: { "src/frame.js": "catch (SecurityError) {}\n" } },
    { message: "Use the storage of a local disk", files: { "src/disk.js": "1\n" } },
  ]);
  const workspace = library(repo);
  const ask = (terms) => workspace.searchHistory({ query: "the form no longer opens in private mode", terms });
  const found = await ask(["local_storage"]);
  expect(places(repo, found)[0]).toBe(1);
  expect(found.changes[0]).toMatchObject({
    author: "Test Author",
    subject: "tidy",
    lines: { path: "src/form.js", quote: "-  return memory.get(key);\n+  return readLocalStorageItem(key);" },
  });
  expect(found.text).toContain("src/form.js:2\n> -  return memory");
  expect((await ask("local_storage|zeppelin")).citations).toEqual(found.citations);
  expect(places(repo, await workspace.searchHistory({ terms: "storageitem" }))).toEqual([1]);
  expect((await cli(repo, ["verify", found.receipt.id])).code).toBe(0);
});

test("a line that was only put in another order, beside a long constant, is a change like any other", async () => {
  const alphabet = `  "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";\n`;
  const repo = makeRepo([
    { message: "Start", files: { "loop.js": `${alphabet}poll();\nlog();\nsleepBriefly();\n` } },
    { message: "Tidy", files: { "loop.js": `${alphabet}sleepBriefly();\npoll();\nlog();\n` } },
  ]);
  const found = await library(repo).searchHistory({ query: "it waits first", terms: ["sleep"] });
  expect(places(repo, found)).toEqual([1, 0]);
});

test("a range and dates narrow the search, and date order gives the newest first", async () => {
  const repo = makeRepo(
    ["Cache", "Tune the cache a little more", "Other", "Empty the cache at night"].map((message) => ({ message })),
  );
  repo.git("tag", "v1", repo.commits[0]);
  const workspace = library(repo);
  const ask = async (more) => places(repo, await workspace.searchHistory({ query: "cache", ...more }));
  expect((await ask({}))[0]).toBe(0);
  expect(await ask({ order: "date" })).toEqual([3, 1, 0]);
  expect(await ask({ order: "date", topK: 1 })).toEqual([3]);
  expect(await ask({ range: "v1..HEAD~1" })).toEqual([1]);
  expect(await ask({ range: "v1..", ref: "HEAD~1" })).toEqual([1]);
  expect(await ask({ range: "HEAD..v1" })).toEqual([]);
  expect(await ask({ since: "2023-11-15 12:00 +0000", until: "17 Nov 2023 12:00 +0000" })).toEqual([1]);
  expect(await ask({ since: "2 weeks ago" })).toEqual([]);
  expect(await ask({ until: "now", order: "date" })).toEqual([3, 1, 0]);
});

test("a bad range or date is named, and so is a request for nothing", async () => {
  const workspace = library(makeRepo([{ message: "One" }]));
  for (const [input, kind, named] of [
    [{ range: "v9..HEAD" }, "badRef", "v9"],
    [{ range: "HEAD..--all" }, "badRef", "--all"],
    [{ range: "main" }, "badRef", "main"],
    [{ range: "main..main", ref: "HEAD~1" }, "badArgument", "main..main"],
    [{ since: "whenever" }, "badArgument", "whenever"],
    [{ until: "2024-13-45" }, "badArgument", "2024-13-45"],
    [{ since: "2024-01-01", until: "2023-01-01" }, "badArgument", "2024-01-01"],
    [{}, "badArgument", "query"],
  ]) {
    await expect(workspace.searchHistory(input)).rejects.toMatchObject({
      kind,
      message: expect.stringContaining(named),
    });
  }
});

test("a range on an empty cache indexes only itself, and answers as it does later", async () => {
  const repo = makeRepo([{ message: "Start" }]);
  addManyCommits(repo, 50);
  repo.commit("Tidy", { "a.js": "fullJitter();\n" });
  const ask = async () => (await cli(repo, ["history", "jitter", "--range", "HEAD~3.."])).stdout;
  const cold = await ask();
  expect(cold).toContain("1 hit in 3 commits");
  expect((await cli(repo, ["index"])).stdout).toContain("52 commits, 49 new");
  expect(await ask()).toBe(cold);
});

test("a commit id opens that commit, source first, and the budget cuts only its diff", async () => {
  const message = "Add jitter\n\nClients reconnected together.\n\nSigned-off-by: A <a@example.com>";
  const files = {
    "a.test.js": "check();\n",
    "big.js": lines("b", 400),
    "yarn.lock": "lockedThing\n",
    ".env": "LOGIN=marmalade\n",
  };
  const repo = makeRepo([{ message: "Start" }, { message, files }, { message: `Follow up on deadbeef` }]);
  const workspace = library(repo);
  const found = await workspace.searchHistory({ query: repo.commits[1].slice(0, 8), budgetTokens: 600 });
  expect(found.citations.map(({ quote, path }) => path ?? quote)).toEqual([message, "big.js", "a.test.js"]);
  expect(found.opened.files.map(({ path, added, diff }) => [path, added, Boolean(diff)])).toEqual([
    [".env", 1, false],
    ["big.js", 400, true],
    ["yarn.lock", 1, false],
    ["a.test.js", 1, true],
  ]);
  expect(found.gaps).toMatchObject([{ kind: "overBudget" }]);
  expect(found.tokens).toBeGreaterThan(500);
  expect((await cli(repo, ["verify", found.receipt.id])).code).toBe(0);
  const asked = await workspace.askWhy({ question: `why was commit ${repo.commits[1].slice(0, 8)} made` });
  expect(asked.evidence[0].commit).toBe(repo.commits[1]);
  const narrowed = await workspace.searchHistory({ query: repo.commits[1], path: "a.test.js" });
  expect([narrowed.opened.files.length, narrowed.gaps]).toEqual([1, []]);
  expect(places(repo, await workspace.searchHistory({ query: "deadbeef" }))).toEqual([2]);
  expect((await workspace.searchHistory({ query: repo.commits[2], ref: "HEAD~1" })).text).toContain(
    "not in this branch",
  );
});

test("a subfolder opens no commit that changed only what lies beside it", async () => {
  const repo = makeRepo([
    { message: "Ours", files: { "app/a.js": "a\n" } },
    { message: "Theirs (#3)", files: { "b.js": "b\n" } },
  ]);
  const app = library({ dir: join(repo.dir, "app"), env: repo.env });
  await expect(app.searchHistory({ query: repo.commits[1] })).rejects.toMatchObject({ kind: "refused" });
  expect((await app.searchHistory({ query: "#3" })).text).not.toContain("Theirs");
  expect((await app.searchHistory({ since: "2020-01-01" })).changes).toMatchObject([{ subject: "Ours" }]);
});

test("a citation names the first release, also of a cherry-pick, and sees a new tag", async () => {
  const repo = makeRepo([{ message: "Start uploads", files: { "a.py": "LIMIT = 1\n" } }]);
  repo.git("tag", "v1.0.0");
  repo.commit("Add resumable uploads", { "b.py": "b = 1\n" });
  const fix = repo.commit("Fix refused uploads\n\nThe second one was refused, because of the limit.", {
    "a.py": "LIMIT = 2\n",
  });
  const retitled = repo.commit("Log uploads", { "c.py": "c = 1\n" });
  repo.git("checkout", "--quiet", "--detach", "v1.0.0");
  repo.git("cherry-pick", fix);
  repo.commit(`[1.0] Log them\n\n(cherry picked from commit ${retitled})`, { "c.py": "c = 1\n" });
  repo.git("tag", "--annotate", "--message=Patch", "v1.0.1");
  repo.git("checkout", "--quiet", "main");
  repo.git("tag", "latest");
  const workspace = library(repo);
  const releases = async () =>
    (await workspace.searchHistory({ query: "uploads", order: "date" })).citations.map(({ release }) => release);
  expect(await releases()).toEqual(["v1.0.1", "v1.0.1", undefined, "v1.0.0"]);
  const traced = await workspace.traceLine({ file: "a.py", line: 1 });
  expect([...traced.reasons, ...traced.evidence].find(({ commit }) => commit === fix).release).toBe("v1.0.1");
  expect(traced.text).toContain("in v1.0.1");
  repo.write({ "a.py": "LIMIT = 1\n" });
  expect((await workspace.checkChange({})).findings).toMatchObject([{ reasons: [{ release: "v1.0.1" }] }]);
  repo.git("checkout", "--quiet", ".");
  for (let i = 0; i < 14; i++) repo.git("tag", `old/v0.${i}`, "v1.0.0");
  repo.commit("Release");
  repo.git("tag", "v1.1.0");
  expect(await releases()).toEqual(["v1.0.1", "v1.0.1", "v1.1.0", "v1.0.0"]);
});

test("a day with no time is the whole day", async () => {
  const repo = makeRepo(["One", "Two", "Three"].map((message) => ({ message, files: { "a.js": message } })));
  const seconds = repo.git("log", "-1", "--format=%ct", "HEAD~");
  const date = new Date(seconds * 1000).toLocaleDateString("sv");
  const subjects = async (period) => (await library(repo).searchHistory(period)).changes.map(({ subject }) => subject);
  expect(await subjects({ since: date, until: date })).toEqual(["Two"]);
  expect(await subjects({ since: "1960-01-01", until: date })).toEqual(["Two", "One"]);
});

test("the text names a tag only if it is a version, and the fields always do", async () => {
  const versions = ["v2", "cli@1.5.0", "REL_16_1"];
  const deploys = ["release_4512", "alpha_release-1234-20240302", "deploy_2024_03_02"];
  const repo = makeRepo([{ message: "Start", files: { "a.js": "start();\n" } }]);
  for (const [i, tag] of [...versions, ...deploys].entries()) {
    repo.commit(`Retry uploads ${i}\n\nWe retry because the gateway fails often.`, { "a.js": `retry(${i});\n` });
    repo.git("tag", tag);
  }
  const workspace = library(repo);
  for (const request of [{ query: "uploads", order: "date" }, { path: "a.js" }]) {
    const { text, changes } = await workspace.searchHistory(request);
    expect(changes.map(({ release }) => release)).toEqual(expect.arrayContaining([...versions, ...deploys]));
    expect([...versions, ...deploys, "no release"].filter((tag) => text.includes(tag))).toEqual(versions);
  }
  const { text, reasons, evidence } = await workspace.traceLine({ file: "a.js", line: 1 });
  expect([[...reasons, ...evidence][0].release, text.includes("deploy_")]).toEqual(["deploy_2024_03_02", false]);
});

test("a long line of an opened commit is not cut inside a character", async () => {
  const repo = makeRepo([{ message: `Cheer\n\n${"word ".repeat(400)}${"🎉".repeat(3000)}`, files: { "a.js": "1\n" } }]);
  const { opened } = await library(repo).searchHistory({ query: repo.commits[0], budgetTokens: 800 });
  expect(opened.message.quote).toMatch(/word 🎉$/u);
});

test("the best hit has its message's matching words, also where its lines match better", async () => {
  const cards = (number) => ({ "src/cards.js": `export const GOOD_SANDBOX_CARD = "${number}";\n` });
  const why = "Replace 5555, which our docs no longer list.";
  const repo = makeRepo([
    { message: "Start", files: cards(5555) },
    { message: `Update\n\n${why}`, files: cards(2221) },
  ]);
  const request = { query: "the good sandbox card stopped working", terms: ["5555", "GOOD_SANDBOX_CARD"] };
  const { text, citations } = await library(repo).searchHistory({ ...request, range: "HEAD~1..HEAD" });
  expect([citations[0].kind, text]).toEqual(["diff", expect.stringContaining(why)]);
});
