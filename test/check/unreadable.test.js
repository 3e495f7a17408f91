// "No findings" is never said of what could not be read.
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { cli, library } from "../support/doors.js";
import { makeRepo, tempDir } from "../support/repo.js";
import { GUARDED, guardedRepo, PLAIN } from "./support.js";

const pointerTo = (text) =>
  `version https://git-lfs.github.com/spec/v1\noid sha256:${createHash("sha256").update(text).digest("hex")}\nsize ${text.length}\n`;

test.each([
  ["lfs", pointerTo(GUARDED)],
  ["git-crypt", "\0GITCRYPT\0\x01\x02\x03\0"],
  ["base64", Buffer.from(GUARDED).toString("base64")],
])("a file that is stored through %s is a gap for check and for why", async (filter, stored) => {
  const repo = makeRepo([
    { message: "Fix a crash", files: { ".gitattributes": `*.js filter=${filter}\n`, "parse.js": stored } },
  ]);
  repo.write({ "parse.js": PLAIN });
  const workspace = library(repo);
  for (const { text, gaps } of [
    await workspace.checkChange({}),
    await workspace.traceLine({ file: "parse.js", line: 2 }),
  ]) {
    expect(gaps).toEqual([{ kind: "skippedFile", detail: expect.stringContaining(`filter ${filter}`) }]);
    expect(text).not.toMatch(/No findings|not committed/);
  }
  repo.write({ "parse.js": GUARDED });
  if (filter === "lfs") expect(await workspace.checkChange({})).toMatchObject({ gaps: [], findings: [] });
});

test.runIf(process.platform === "linux")("so is a file whose name is not UTF-8", async () => {
  const repo = makeRepo();
  const file = Buffer.from(`${repo.dir}/caf\xe9.js`, "latin1");
  writeFileSync(file, GUARDED);
  repo.commit("Fix a crash");
  writeFileSync(file, PLAIN);
  repo.git("add", "--all");
  for (const staged of [true, false])
    expect((await library(repo).checkChange({ staged })).gaps).toEqual([
      { kind: "skippedFile", detail: expect.stringContaining("not UTF-8") },
    ]);
});

test("so is source that the change turns into what looks binary", async () => {
  const repo = guardedRepo();
  repo.write({ "parse.js": `${"\0".repeat(200)}${GUARDED}` });
  repo.git("add", "--all");
  for (const staged of [true, false])
    expect(await library(repo).checkChange({ staged })).toMatchObject({
      findings: [],
      gaps: [{ kind: "skippedFile", detail: expect.stringContaining("parse.js") }],
    });
  repo.write({ "parse.js": "" });
  expect((await library(repo).checkChange({})).gaps).toEqual([]);
});

test("a file that is too large is one gap, whichever of its versions is", async () => {
  const [repo, large] = [guardedRepo(), GUARDED.padEnd(9 * 2 ** 20)];
  repo.commit("Grow", { "parse.js": large });
  const workspace = library(repo);
  const checks = [await workspace.checkChange({ range: "HEAD^!" })];
  for (const text of [PLAIN, `${large}\n`]) {
    repo.write({ "parse.js": text });
    checks.push(await workspace.checkChange({}));
  }
  for (const { gaps, findings, text } of checks) {
    expect([findings, gaps]).toEqual([[], [{ kind: "skippedFile", detail: expect.stringContaining("over 8 MiB") }]]);
    expect(text).toContain("0 files checked");
  }
});

test("--strict fails where a shallow clone hides the history that it needs, and passes a first commit", async () => {
  const [repo, dir] = [guardedRepo(), tempDir()];
  repo.git("clone", "-q", "--depth=1", pathToFileURL(repo.dir).href, dir);
  const strict = (folder, ...flags) => cli(folder, ["check", "--strict", ...flags]);
  writeFileSync(`${dir}/parse.js`, PLAIN);
  const { code, stdout } = await strict({ ...repo, dir }, "--style", "markdown");
  expect([code, stdout]).toEqual([1, expect.stringMatching(/not all could be checked[^]*git fetch --unshallow/)]);
  expect((await strict(makeRepo(), "--staged")).code).toBe(0);
});
