import { join } from "node:path";
import { structuredPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readCommit } from "../../src/git/commit.js";
import { parseFileDiff } from "../../src/git/diff/parse.js";
import { commitPatches, filePatch } from "../../src/git/diff/patches.js";
import { workspaceOf } from "../support/internals.js";
import { makeRepo } from "../support/repo.js";

const numbered = (count, word = "line") => Array.from({ length: count }, (_, i) => `${word} ${i + 1}\n`).join("");

async function lastCommit(repo, dir = repo.dir) {
  const repository = await workspaceOf({ ...repo, dir }).repository();
  return [repository, await readCommit(repository, repo.commits.at(-1))];
}

test("each patch is what plain git show prints, whatever the user's settings", async () => {
  const odd = process.platform === "win32" ? "a b/é.txt" : 'a b/"é".txt';
  const repo = makeRepo([
    { message: "one", files: { [odd]: numbered(30), "old.txt": numbered(30, "row"), "gone.txt": "bye\n" } },
    {
      message: "two",
      files: {
        [odd]: numbered(30).replace("line 5\n", "-- five\r\n").replace("line 15\n", ""),
        "old.txt": null,
        "new.txt": `${numbered(30, "row")}more`,
        "gone.txt": null,
        "logo.png": Buffer.from([0, 1, 2]),
      },
    },
  ]);
  const shown = `${repo.git("-c", "core.quotePath=false", "show", "--format=").replaceAll("\r\n", "\n")}\n`;
  const settings = { "diff.noprefix": "true", "diff.context": "9", "diff.interHunkContext": "9", "color.ui": "always" };
  for (const [name, value] of Object.entries(settings)) repo.git("config", name, value);
  const patches = await commitPatches(...(await lastCommit(repo)));
  expect(patches.map(({ path, oldPath, status, isBinary }) => [path, oldPath, status, isBinary])).toEqual([
    [odd, odd, "modified", false],
    ["gone.txt", "gone.txt", "deleted", false],
    ["logo.png", "logo.png", "added", true],
    ["new.txt", "old.txt", "renamed", false],
  ]);
  for (const { source } of patches) expect(shown).toContain(source.text);
  const added = patches[0].hunks[0].lines.find((line) => line.sign === "+");
  expect([patches[0].source.quote(added.start, added.end).text, added.newLine]).toEqual(["+-- five", 5]);
  expect((await filePatch(...(await lastCommit(repo)), "new.txt")).source.id).toBe(patches[3].source.id);
});

test("a subfolder sees only its own files, also when one moved in from outside", async () => {
  const repo = makeRepo([
    { message: "one", files: { "app/a.txt": "a\n", "b.txt": "b\n", "c.txt": `private\n${numbered(30)}` } },
    { message: "two", files: { "app/a.txt": "A\n", "b.txt": "B\n", "c.txt": null, "app/c.txt": numbered(30) } },
  ]);
  const patches = await commitPatches(...(await lastCommit(repo, join(repo.dir, "app"))));
  expect(patches.map(({ path, status }) => `${status} ${path}`)).toEqual(["modified a.txt", "added c.txt"]);
  expect(patches.map(({ text }) => text).join("")).not.toContain("private");
});

test("an enormous patch is listed as too large, and the files after it are whole", async () => {
  const repo = makeRepo([{ message: "one", files: { "a.csv": numbered(300_000), "b.txt": numbered(20_000) } }]);
  const patches = await commitPatches(...(await lastCommit(repo)));
  expect(patches.map(({ path, hunks, isTooLarge }) => [path, hunks[0]?.lines.length, isTooLarge])).toEqual([
    ["a.csv", undefined, true],
    ["b.txt", 20_000, undefined],
  ]);
});

test("a rewrite in UTF-16 that is too large to compare says so", async () => {
  const wide = (word) => ({ "a.js": Buffer.from(`\ufeff${numbered(1100, word)}`, "utf16le") });
  const repo = makeRepo(["one", "two"].map((word) => ({ message: word, files: wide(word) })));
  expect(await commitPatches(...(await lastCommit(repo)))).toMatchObject([{ hunks: [], isTooLarge: true }]);
});

test.each([
  ["\ufeffa\nb\n", "\ufeffa\nc\n", " a\n-b\n+c\n"],
  ["\ufeffa\n\ufeffb\n", "\ufeffc\n\ufeffb\n", "-a\n+c\n \ufeffb\n"],
])("line 1 has no byte-order mark on either side (%#)", async (before, after, lines) => {
  const repo = makeRepo([before, after].map((text) => ({ message: "edit", files: { "a.txt": text } })));
  const [{ text }] = await commitPatches(...(await lastCommit(repo)));
  expect(text).toBe(`--- a/a.txt\n+++ b/a.txt\n@@ -1,2 +1,2 @@\n${lines}`);
});

const TRICKY = ["a", "b", "", "-- a/x", "++ b/x", "@@ -1 +1 @@", "diff --git a/x b/x", "\\ x"];

test("line numbers lead back to both versions of any file", () => {
  const lines = fc.array(fc.constantFrom(...TRICKY), { minLength: 1, maxLength: 30 });
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      const { hunks } = structuredPatch("x", "x", `${before.join("\n")}\n`, `${after.join("\n")}\n`);
      const printed = hunks.map(
        (h) => `@@ -${h.oldStart},${h.oldLines} +${h.newStart},${h.newLines} @@\n${h.lines.join("\n")}\n`,
      );
      const file = parseFileDiff(`diff --git a/x b/x\n--- a/x\n+++ b/x\n${printed.join("")}`);
      const parsed = file.hunks.flatMap((hunk) => hunk.lines);
      expect(parsed.map(({ sign, text }) => sign + text)).toEqual(hunks.flatMap((hunk) => hunk.lines));
      for (const { sign, text, oldLine, newLine } of parsed) {
        if (sign !== "+") expect(before[oldLine - 1]).toBe(text);
        if (sign !== "-") expect(after[newLine - 1]).toBe(text);
      }
    }),
  );
});

test("any text at all parses, with offsets that address its lines", () => {
  const piece = fc.oneof(fc.constantFrom(...TRICKY, "\n", "\n+", "\n-", "\r", '"', "\n@@ -1 +1 @@"), fc.string());
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 60, size: "max" }), (pieces) => {
      const { text, hunks } = parseFileDiff(`diff --git ${pieces.join("")}`);
      for (const line of hunks.flatMap((hunk) => hunk.lines)) {
        expect(text.slice(line.start, line.end)).toBe(line.sign + line.text);
      }
    }),
    { numRuns: 500 },
  );
});
