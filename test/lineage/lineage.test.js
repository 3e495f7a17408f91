import { expect, test } from "vitest";
import { Call } from "../../src/evidence/call.js";
import { mergesThatBrought } from "../../src/lineage/merges.js";
import { Version } from "../../src/lineage/code/version.js";
import { makeRepo } from "../support/repo.js";
import { BACKOFF, CONNECT, text, trace } from "./support.js";

const repoOf = (history) => makeRepo(Object.entries(history).map(([message, files]) => ({ message, files })));
const swap = (lines, from, to) => lines.map((line) => line.replace(from, to));

test("a line is followed through an edit, a reformat, a move to another file and a rename", async () => {
  const edited = swap(BACKOFF, "30000", "60000");
  const wrapped = swap(edited, /min\((.*), (.*)\);/, "min(\n    $1,\n    $2,\n  )");
  const repo = repoOf({
    start: { "client.js": text(CONNECT) },
    add: { "client.js": text(CONNECT, BACKOFF) },
    edit: { "client.js": text(CONNECT, edited) },
    format: { "client.js": text(CONNECT, wrapped) },
    split: { "client.js": text(CONNECT), "retry.js": text(wrapped) },
    rename: { "retry.js": null, "net/backoff.ts": text(wrapped) },
  });
  const { story, steps, origin } = await trace(repo, "net/backoff.ts:2");
  expect(story).toEqual(["rename: moved", "split: moved", "format: reformatted", "edit: modified", "add: introduced"]);
  expect(origin.step).toMatchObject({ commit: repo.commits[1], path: "client.js", line: 7 });
  expect(steps[3].before.text).toBe(BACKOFF[1]);
  expect(steps[3].size).toEqual({ files: 1, linesInFile: 2, hunksInFile: 1 });
  expect((await trace(repo, "net/backoff.ts:3")).story.slice(-2)).toEqual(["edit: modified", "add: introduced"]);
  expect((await trace(repo, "net/backoff.ts")).story).toEqual(["rename: moved", "split: introduced"]);
});

test.each([
  [
    "guard.py",
    ["def load(path):", "    data = read(path)", "    return parse(data)"],
    ["    if not data.strip():", "        return None"],
  ],
  [
    "guard.go",
    ["func load(path string) *Doc {", "\tdata := read(path)", "\treturn parse(data)", "}"],
    ["\tif len(data) == 0 {", "\t\treturn nil", "\t}"],
  ],
  [
    "guard.rb",
    ["def load(path)", "  data = read(path)", "  parse(data)", "end"],
    ["  if data.empty?", "    return nil", "  end"],
  ],
])("in %s a line that opens a block traces the block, and its neighbour is not blamed", async (path, plain, guard) => {
  const guarded = plain.toSpliced(2, 0, ...guard);
  const repo = repoOf({
    start: { [path]: text(plain) },
    guard: { [path]: text(guarded) },
    body: { [path]: text(swap(guarded, /return (None|nil)/, "return emptyDoc()")) },
  });
  const block = await trace(repo, `${path}:3`);
  expect(block.story).toEqual(["body: modified", "guard: introduced"]);
  expect(block.place.endLine).toBe(2 + guard.length);
  expect(block.steps[0].changedHead).toBe(false);
  expect((await trace(repo, `${path}:2`)).story).toEqual(["start: introduced"]);
});

test("a renamed function keeps its origin, and its logic counts as unchanged", async () => {
  const used = [...BACKOFF, "sleep(backoff(1));"];
  const repo = repoOf({ add: { "a.js": text(used) }, rename: { "a.js": text(swap(used, "backoff", "delayFor")) } });
  const { story, steps } = await trace(repo, "a.js:1");
  expect(story).toEqual(["rename: modified", "add: introduced"]);
  expect(steps[0].changedLogic).toBe(false);
});

test("calling another function everywhere is a change of logic, not a rename", async () => {
  const code = ["int f() {", "  char* first = alloca(size);", "  char* second = alloca(size * 2);", "}"];
  const repo = repoOf({ add: { "a.c": text(code) }, heap: { "a.c": text(swap(code, "alloca", "malloc")) } });
  expect((await trace(repo, "a.c:2")).steps[0]).toMatchObject({ step: { change: "modified" }, changedLogic: true });
});

test("a copy, a copied file and an extracted function are introduced, and name their source", async () => {
  const extracted = [
    "export function connect(host, port) {",
    "  return open(host, port);",
    "}",
    "function open(host, port) {",
    ...CONNECT.slice(1),
  ];
  const repo = repoOf({
    start: { "a.js": text(BACKOFF), "b.js": text(CONNECT) },
    copy: { "a.js": text(BACKOFF, swap(BACKOFF, "backoff", "jitter")) },
    fork: { "v2/b.js": text(CONNECT) },
    extract: { "b.js": text(extracted) },
  });
  for (const [at, step, path] of [
    ["a.js:5", "copy", "a.js"],
    ["v2/b.js:3", "fork", "b.js"],
    ["b.js:4", "extract", "b.js"],
  ]) {
    expect(await trace(repo, at)).toMatchObject({ story: [`${step}: introduced`], derivedFrom: { path } });
  }
  expect((await trace(repo, "a.js:1")).story).toEqual(["start: introduced"]);
  expect((await trace(repo, "b.js:6")).origin.step.subject).toBe("start");
});

test("a new line is not an edit of the return that it pushed down", async () => {
  const repo = repoOf({
    start: { "a.js": text("function wait(ceiling) {", "  return ceiling;", "}") },
    jitter: {
      "a.js": text("function wait(ceiling) {", "  const delay = Math.random() * ceiling;", "  return delay;", "}"),
    },
  });
  expect((await trace(repo, "a.js:2")).story).toEqual(["jitter: introduced"]);
});

test("a range goes back to its oldest part; a comment is followed through refilling; a blank line means the code below", async () => {
  const repo = repoOf({
    start: { "a.js": text(CONNECT.toSpliced(2, 1)) },
    grow: { "a.js": text("// Idle sockets are dropped by some proxies after a minute.", CONNECT) },
    refill: { "a.js": text("// Idle sockets are dropped by some proxies", "// after a minute.", "", CONNECT) },
  });
  expect((await trace(repo, "a.js:5-6")).story).toEqual(["grow: modified", "start: introduced"]);
  expect((await trace(repo, "a.js:1-2")).origin.step.subject).toBe("grow");
  expect((await trace(repo, "a.js:3")).place.startLine).toBe(4);
});

test("code that was once inside a comment is still followed", async () => {
  const padding = Array.from({ length: 4 }, (_, i) => `registerHandler("event number ${i}", handler${i});`);
  const code = [
    ...padding,
    "const limit = computeLimit(10);",
    ...padding.map((line) => line.replace("event", "signal")),
  ];
  const repo = repoOf({
    draft: { "a.js": text("/*", code, "*/") },
    edit: { "a.js": text("/*", swap(code, "(10)", "(20)"), "*/") },
    enable: { "a.js": text(swap(code, "(10)", "(20)")) },
  });
  expect((await trace(repo, "a.js:5")).story).toEqual(["edit: modified", "draft: introduced"]);
});

test("edits made on both sides of a merge are steps, and the merge is not", async () => {
  const repo = repoOf({ start: { "a.js": text(CONNECT, BACKOFF) } });
  repo.git("checkout", "-qb", "side");
  const side = repo.commit("side", { "a.js": text(swap(CONNECT, "openSocket", "openTlsSocket"), BACKOFF) });
  repo.git("checkout", "-q", "main");
  const main = repo.commit("main", { "a.js": text(swap(CONNECT, "return socket", "return track(socket)"), BACKOFF) });
  repo.git("merge", "-q", "--no-ff", "side", "-m", "merge");
  const lineage = await trace(repo, "a.js:1");
  expect(lineage.story).toEqual(["main: modified", "side: modified", "start: introduced"]);
  expect((await mergesThatBrought(lineage, side, new Call())).map(({ subject }) => subject)).toEqual(["merge"]);
  expect(await mergesThatBrought(lineage, main, new Call())).toEqual([]);
});

test("a line written on a branch is found when the main line renamed its file meanwhile", async () => {
  const repo = repoOf({ start: { "a.js": text(CONNECT.toSpliced(2, 1), BACKOFF) } });
  repo.git("checkout", "-qb", "side");
  repo.commit("keep alive", { "a.js": text(CONNECT, BACKOFF) });
  repo.git("checkout", "-q", "main");
  repo.commit("rename", { "a.js": null, "b.js": text(CONNECT.toSpliced(2, 1), BACKOFF) });
  repo.git("merge", "-q", "--no-ff", "side", "-m", "merge");
  expect((await trace(repo, "b.js:3")).origin.step).toMatchObject({ subject: "keep alive", path: "a.js" });
});

test("a commit in .git-blame-ignore-revs is passed through, even where it left nothing alike", async () => {
  const repo = repoOf({
    start: { "a.js": text("start();", "var x = a.indexOf(b) !== -1;", "finish();") },
    codemod: { "a.js": text("start();", "const found = items.includes(needle);", "finish();") },
  });
  expect((await trace(repo, "a.js:2")).story).toEqual(["codemod: introduced"]);
  repo.commit("ignore", { ".git-blame-ignore-revs": text("# codemod", repo.commits[1]) });
  expect((await trace(repo, "a.js:2")).story).toEqual(["codemod: reformatted", "start: introduced"]);
});

test("a statement is followed through the naming of its argument", async () => {
  const waiting = (...lines) => ({ "wait.rs": text("fn wait() {", "    poll();", lines, "}") });
  const repo = repoOf({
    start: waiting(),
    add: waiting("    thread::sleep(Duration::from_millis(1));"),
    name: waiting("    let dur = std::time::Duration::from_millis(1);", "    std::thread::sleep(dur);"),
  });
  expect((await trace(repo, "wait.rs:4")).story).toEqual(["name: modified", "add: introduced"]);
});

test("a passage that ends in half an emoji can be looked for in undecoded bytes", () => {
  const version = new Version("id", "a.js", Buffer.from("// é😀 and é😀\n"));
  expect([version.occurrences("é😀"), version.occurrences("é\ud83d")]).toEqual([2, 0]);
});

test("a Ruby method whose body opens with an instance variable is a block", async () => {
  const repo = repoOf({ start: { "a.rb": "def initialize(app)\n  @app = app\nend\n" } });
  expect((await trace(repo, "a.rb:1")).unit).toBe("block");
});

test("a commit belongs to the oldest merge that reaches it", async () => {
  const repo = repoOf({ start: { "a.js": text(CONNECT) } });
  const merge = (branch, message) => repo.git("merge", "-q", "--no-ff", branch, "-m", message);
  repo.git("checkout", "-qb", "inner");
  const early = repo.commit("early", { "b.js": "early();\n" });
  repo.git("checkout", "-qb", "outer", "main");
  merge("inner", "into outer");
  repo.git("checkout", "-q", "main");
  merge("outer", "into main");
  repo.git("checkout", "-q", "inner");
  const late = repo.commit("late", { "b.js": "late();\n" });
  repo.git("checkout", "-q", "main");
  merge("inner", "again");
  const lineage = await trace(repo, "a.js:1");
  const subjects = async (id) => (await mergesThatBrought(lineage, id, new Call())).map(({ subject }) => subject);
  expect(await subjects(early)).toEqual(["into outer", "into main"]);
  expect(await subjects(late)).toEqual(["again"]);
});
