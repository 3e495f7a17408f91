// `path` follows a file wherever it has been.
import { renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, library } from "../support/doors.js";
import { makeRepo } from "../support/repo.js";

const CLIENT = Array.from({ length: 12 }, (_, i) => `setting${i} = ${i}\n`).join("");
const fixed = (path) => [
  { message: "Start", files: { [path]: CLIENT } },
  { message: "Turn on keepalive", files: { [path]: `${CLIENT}keepalive = 1\n` } },
];
const subjects = async (repo, path, query) =>
  (await library(repo).searchHistory({ path, query })).changes.map(({ subject }) => subject);

test("what a branch did under the old name is found, and a later file of that name is not", async () => {
  const repo = makeRepo(fixed("client.py").slice(0, 1));
  repo.git("branch", "topic");
  repo.commit("Move", { "client.py": null, "net.py": CLIENT });
  repo.git("checkout", "--quiet", "topic");
  repo.commit("Turn on keepalive", fixed("client.py")[1].files);
  repo.git("checkout", "--quiet", "main");
  repo.git("merge", "--quiet", "--no-edit", "topic");
  repo.commit("Another keepalive", { "client.py": "other\n" });
  expect(await subjects(repo, "net.py", "keepalive")).toEqual(["Turn on keepalive"]);
  expect(await subjects(repo, "net.py")).toEqual(["Turn on keepalive", "Move", "Start"]);
});

test("a subtree's commits are found, and not those of our own file with the same name", async () => {
  const [lib, repo] = [
    makeRepo(fixed("client.py")),
    makeRepo([{ message: "Our keepalive", files: { "client.py": "ours\n" } }]),
  ];
  repo.git("fetch", "--quiet", lib.dir, "main");
  repo.git("merge", "--quiet", "-s", "ours", "--no-commit", "--allow-unrelated-histories", "FETCH_HEAD");
  repo.git("read-tree", "--prefix=net/", "-u", "FETCH_HEAD");
  repo.commit("Bring it in");
  for (const path of ["net/client.py", "net"]) {
    const found = await subjects(repo, path, "keepalive");
    expect([found[0], found.includes("Our keepalive")]).toEqual(["Turn on keepalive", false]);
  }
});

test("a link, and a move that is not committed, lead to the file's commits", async () => {
  const repo = makeRepo(fixed("src/client.py"));
  const all = ["Turn on keepalive", "Start"];
  symlinkSync("src", join(repo.dir, "link"), "junction");
  expect(await subjects(repo, "link/client.py")).toEqual(all);
  renameSync(join(repo.dir, "src"), join(repo.dir, "lib"));
  expect(await subjects(repo, "lib")).toEqual(all);
  renameSync(join(repo.dir, "lib/client.py"), join(repo.dir, "net.py"));
  repo.git("add", "--all");
  expect(await subjects(repo, "net.py")).toEqual(all);
  repo.write({ "new.py": "unrelated\n" });
  expect(await subjects(repo, "new.py")).toEqual([]);
});

test("a line that a merge itself wrote is found, and those that it only brought in are not its own", async () => {
  const repo = makeRepo(fixed("client.py").slice(0, 1));
  repo.git("checkout", "--quiet", "-b", "topic");
  const topic = repo.commit("Work", { "client.py": `topicFlag = 1\n${CLIENT}` });
  repo.git("checkout", "--quiet", "main");
  repo.commit("Notes", { "README.md": "Notes\n" });
  repo.git("merge", "--quiet", "--no-commit", "topic");
  const merge = repo.commit("Merge branch topic", { "client.py": `topicFlag = 1\n${CLIENT}SO_KEEPALIVE = 1\n` });
  for (const path of [undefined, "client.py"]) {
    const { citations, receipt } = await library(repo).searchHistory({ query: "SO_KEEPALIVE", path });
    expect(citations).toMatchObject([{ commit: merge, quote: "++SO_KEEPALIVE = 1" }]);
    expect((await cli(repo, ["verify", receipt.id])).code).toBe(0);
  }
  expect(
    (await library(repo).searchHistory({ query: "topicFlag" })).changes.filter(({ lines }) => lines),
  ).toMatchObject([{ commit: topic }]);
});

test("what was indexed while the attributes said -diff is found all the same", async () => {
  const repo = makeRepo([{ message: "Start", files: { "a.js": "colour();\n", "b.tmpl": "flavour\n" } }]);
  repo.write({ ".gitattributes": "* -diff\n" });
  await cli(repo, ["index"]);
  repo.write({ ".gitattributes": null });
  for (const query of ["colour", "flavour"]) expect(await subjects(repo, undefined, query)).toEqual(["Start"]);
});

test("a moved file that was not looked for among all the deleted ones is a gap", async () => {
  const others = Array.from({ length: 200 }, (_, i) => `a${i}.py`);
  const repo = makeRepo(fixed("client.py"));
  repo.commit("More", Object.fromEntries(others.map((name) => [name, "other\n"])));
  repo.git("rm", "--quiet", ...others);
  repo.git("mv", "client.py", "net.py");
  const { gaps } = await library(repo).searchHistory({ path: "net.py", query: "keepalive" });
  expect(gaps).toEqual([{ kind: "skippedFile", detail: expect.stringContaining("200 of the 201 deleted files") }]);
});
