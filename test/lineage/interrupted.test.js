// History that a plain walk through parents does not reach, and what a step shows.
import { expect, test } from "vitest";
import { Call } from "../../src/evidence/call.js";
import { notesOf } from "../../src/git/notes.js";
import { keptQuote } from "../../src/reply/pieces.js";
import { verifyPieces } from "../../src/reply/receipts/verify.js";
import { cli, library } from "../support/doors.js";
import { workspaceOf } from "../support/internals.js";
import { makeRepo } from "../support/repo.js";
import { BACKOFF, CONNECT, text, trace } from "./support.js";

const PLAIN = CONNECT.toSpliced(2, 1);
const HISTORY = [
  { message: "start", files: { "a.js": text(PLAIN) } },
  { message: "keep alive", files: { "a.js": text(CONNECT) } },
];

test("a line is followed past its file's deletion, unless another file took the name", async () => {
  const repo = makeRepo([...HISTORY, { message: "delete", files: { "a.js": null } }]);
  for (let i = 0; i < 12; i++) repo.git("commit", "-q", "--allow-empty", "-m", "other");
  repo.commit("upload", { "a.js": text(CONNECT) });
  expect((await trace(repo, "a.js:3")).story).toEqual(["upload: restored", "keep alive: introduced"]);
  expect((await trace(repo, "a.js")).story).toEqual(["upload: restored", "start: introduced"]);
  repo.commit("delete again", { "a.js": null });
  repo.commit("reuse the name", { "a.js": text(BACKOFF) });
  expect((await trace(repo, "a.js")).story).toEqual(["reuse the name: introduced"]);
});

test.each([
  ["merge", "side", "main"],
  ["cherry-pick", "side", "main"],
  ["rebase", "main", "side"],
])("in a stopped %s, each side's line is traced in its own history", async (command, from, other) => {
  const repo = makeRepo(HISTORY);
  repo.git("checkout", "-qb", "side", "HEAD~1");
  repo.commit("log", { "a.js": text(PLAIN.toSpliced(2, 0, '  console.log("opened");')) });
  repo.git("checkout", "-q", from);
  expect(() => repo.git(command, other)).toThrow();
  expect(await trace(repo, "a.js:6")).toMatchObject({ story: ["keep alive: introduced"], gaps: [] });
  expect((await trace(repo, "a.js:4")).story).toEqual(["log: introduced"]);
});

test.each([["--graft"], ["--force"]])("history that is joined by git replace %s is followed", async (flag) => {
  const repo = makeRepo(HISTORY);
  repo.git("checkout", "-q", "--orphan", "fresh");
  repo.git("replace", flag, repo.commit("import"), repo.commits[1]);
  expect((await trace(repo, "a.js:3")).origin.commit.id).toBe(repo.commits[1]);
});

test("authors are named as .mailmap has them now", async () => {
  const repo = makeRepo(HISTORY);
  const workspace = library(repo);
  const authors = async () => [
    (await workspace.traceLine({ file: "a.js", line: 3 })).origin.author,
    (await workspace.searchHistory({ query: "setKeepAlive" })).citations[0].author,
  ];
  expect(await authors()).toEqual(["Test Author", "Test Author"]);
  repo.write({ ".mailmap": "# Nobody <author@example.com>\r\nBy Mail <AUTHOR@example.com>\r\n" });
  expect(await authors()).toEqual(["By Mail", "By Mail"]);
  repo.write({
    ".mailmap": "By Name <new@example.com> test author <author@example.com>\nBy Mail <author@example.com>",
  });
  expect(await authors()).toEqual(["By Name", "By Name"]);
});

test("a note is read, and read again by verify", async () => {
  const repo = makeRepo(HISTORY);
  const workspace = workspaceOf(repo);
  const read = async () =>
    notesOf(
      await workspace.repository(),
      repo.commits.map((id) => ({ id })),
    );
  expect((await read()).size).toBe(0);
  repo.git("notes", "add", "-m", "The balancer drops idle sockets.");
  const [[commit, note]] = await read();
  expect([commit, note.text]).toEqual([repo.commits[1], "The balancer drops idle sockets.\n"]);
  const receipt = { kept: [keptQuote(note.quote(0, 32), {})] };
  const state = async () => (await verifyPieces(workspace, receipt, new Call()))[0].state;
  expect(await state()).toBe("same");
  repo.git("notes", "remove");
  expect(await state()).toBe("gone");
});

test("a step shows the lines before and after: of a long block, those that differ", async () => {
  const body = Array.from({ length: 40 }, (_, i) => `  step${i}(state);`);
  const file = (lines) => ({ "a.js": text("function run(state) {", lines, "}") });
  const repo = makeRepo([
    { message: "start", files: file(body) },
    { message: "edit", files: file(body.with(30, "  step30(state, true);")) },
  ]);
  const [line, origin] = (await trace(repo, "a.js:32")).steps.map(({ step }) => step);
  expect(line).toMatchObject({ text: "  step30(state, true);", previousText: "  step30(state);" });
  expect(origin.previousText).toBeUndefined();
  const [{ step: block }] = (await trace(repo, "a.js:1")).steps;
  expect(block.previousText).toBe(body.slice(28).join("\n"));
});

test("a step shows no key, and nothing from outside the workspace or from a file that is now ignored", async () => {
  const key = [
    "-----BEGIN RSA PRIVATE KEY-----",
    "MIIEow".repeat(10),
    "IBAAKC".repeat(10),
    "-----END RSA PRIVATE KEY-----",
  ];
  const repo = makeRepo([
    { message: "start", files: { "a.js": text(CONNECT), "app/old.js": text(BACKOFF), "app/key.txt": text(key) } },
    {
      message: "move",
      files: {
        "a.js": null,
        "app/a.js": text(CONNECT),
        "app/old.js": null,
        "app/new.js": text(BACKOFF),
        ".gitignore": "old.js\n",
      },
    },
  ]);
  const app = { ...repo, dir: `${repo.dir}/app` };
  for (const at of ["a.js:3", "new.js:2"]) {
    const shown = (await trace(app, at)).steps.map(({ step }) => [typeof step.text, typeof step.previousText]);
    expect(shown).toEqual([
      ["string", "undefined"],
      ["undefined", "undefined"],
    ]);
  }
  expect((await trace(app, "key.txt:3")).origin.step.text).toBe("[REDACTED:private-key]");
});

test("text picks the statement of a line, or the head of a block, and must be on the line", async () => {
  const file = (head, line) => ({ "a.js": text(head, line, "  return socket;", "}") });
  const [head, open] = ["function connect(host) {", "  const socket = openSocket(host);"];
  const repo = makeRepo([
    { message: "start", files: file(head, open) },
    { message: "keep alive", files: file(head, `${open} socket.setKeepAlive(true, idleDelay);`) },
    { message: "comment", files: file(head, `${open} socket.setKeepAlive(true, idleDelay); // for the balancer`) },
  ]);
  const workspace = library(repo);
  const story = async (line, part) =>
    (await workspace.traceLine({ file: "a.js", line, text: part })).lineage.map(({ subject }) => subject);
  expect(await story(2, "setkeepalive( true")).toEqual(["keep alive"]);
  expect(await story(2, "openSocket")).toEqual(["start"]);
  expect((await story(2, "the balancer"))[0]).toBe("comment");
  expect(await story(1, "host")).toEqual(["start"]);
  const { code, stderr } = await cli(repo, ["why", "a.js:1", "--text", "return"]);
  expect([code, stderr]).toEqual([2, 'wherefore: The text "return" is not on a.js:1; it is on line 3.\n']);
});

const OVER_8_MIB = `${"x".repeat(1023)}\n`.repeat(8 * 1024);
const TOO_LARGE = { kind: "skippedFile", detail: "a version of a.js is over 8 MiB, so its lines were not read" };

test("a commit that shrinks a file too large to read is not the origin of its lines", async () => {
  const repo = makeRepo([
    { message: "start", files: { "a.js": text(CONNECT) + OVER_8_MIB } },
    { message: "shrink", files: { "a.js": text(CONNECT) } },
  ]);
  expect(await trace(repo, "a.js:3")).toMatchObject({ story: [], origin: null, gaps: [TOO_LARGE] });
  expect((await trace(repo, "a.js")).story).toEqual(["start: introduced"]);
});

test("a line in a file that grew too large to read is not said to be removed", async () => {
  const repo = makeRepo([...HISTORY, { message: "grow", files: { "a.js": text(CONNECT) + OVER_8_MIB } }]);
  const report = await library(repo).traceLine({ file: "a.js", line: 3, ref: "HEAD~" });
  expect(report).toMatchObject({ stillLive: { state: "unknown" }, gaps: [TOO_LARGE] });
});

test("a search for a file's former name says each time that it passed over a large file, but not a binary one", async () => {
  const repo = makeRepo([
    { message: "start", files: { "a.js": text(CONNECT) + OVER_8_MIB, "c.js": "\0".repeat(9 * 2 ** 20) } },
    { message: "extract", files: { "a.js": null, "c.js": null, "b.js": text(CONNECT) } },
  ]);
  const workspace = workspaceOf(repo);
  const gaps = async () => (await trace(repo, "b.js", { workspace })).gaps;
  expect([await gaps(), await gaps()]).toEqual([[TOO_LARGE], [TOO_LARGE]]);
});
