import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { explainReceipt } from "../../src/reply/receipts/explain.js";
import { sealReceipt } from "../../src/reply/receipts/receipt.js";
import { parseReceipt } from "../../src/reply/receipts/receipt-reader.js";
import { cli, library, storedReceipt } from "../support/doors.js";
import { makeFolder, makeRepo } from "../support/repo.js";

const CODE = "export function backoff(attempt) {\n  return Math.random() * 2 ** attempt;\n}\n";
const MESSAGE = "Add backoff\n\nMake the backoff random so that clients do not all reconnect in the same second.";

async function verify(folder, id) {
  const { code, stdout } = await cli(folder, ["verify", id, "--json"]);
  return { code, ...JSON.parse(stdout) };
}

test.each([
  ["same", {}, 0],
  ["same", { "a.ts": `\ufeff${CODE.replaceAll("\n", "\r\n")}` }, 0],
  ["moved", { "a.ts": `// new\n${CODE}` }, 0, "a.ts:2-4"],
  ["moved", { "a.ts": null, "lib/b.ts": `\n\n${CODE}` }, 0, "lib/b.ts:3-5"],
  ["changed", { "a.ts": CODE.replace("2 **", "3 **") }, 1],
  ["changed", { "a.ts": `// ${CODE}` }, 1],
  ["gone", { "a.ts": null }, 1],
  ["could_not_look", { "a.ts": Buffer.of(0, 0, 0, 0) }, 1],
])("a span is %s (%#)", async (state, edit, code, movedTo) => {
  const folder = makeFolder({ "a.ts": CODE });
  const { receipt } = await library(folder).readCode({ files: "a.ts" });
  folder.write(edit);
  const found = await verify(folder, receipt.id);
  expect([found.code, found.pieces[0].state, found.pieces[0].movedTo]).toEqual([code, state, movedTo]);
});

test("a span with a secret, or under the caller's own redaction, is found again", async () => {
  const text = `const password = "hunter22";\nconst owner = "acme";\n`;
  const folder = makeFolder({ "a.ts": text });
  const { receipt } = await library(folder, { redact: (each) => each.replaceAll("acme", "*") }).readCode({
    files: "a.ts",
  });
  folder.write({ "a.ts": `\n${text}` });
  expect((await verify(folder, receipt.id)).pieces).toMatchObject([{ state: "moved", movedTo: "a.ts:2-3" }]);
});

test("quotes of messages and diffs are read again from git, and another clone cannot look", async () => {
  const repo = makeRepo([{ message: MESSAGE, files: { "a.ts": CODE } }]);
  const workspace = library(repo);
  const results = [
    await workspace.traceLine({ file: "a.ts", line: 2 }),
    await workspace.searchHistory({ query: "Math attempt" }),
  ];
  const pieces = [];
  for (const { receipt } of results) pieces.push(...(await verify(repo, receipt.id)).pieces);
  expect(new Set(pieces.map(({ kind, state }) => `${kind} ${state}`))).toEqual(new Set(["commit same", "diff same"]));

  const other = makeRepo([{ message: "other", files: { "a.ts": CODE } }]);
  const { code, stdout } = await cli(other, [
    "verify",
    results[0].receipt.id,
    "--state-dir",
    join(repo.dir, ".wherefore"),
  ]);
  expect([code, stdout]).toEqual([1, expect.stringContaining("could not look")]);
});

test("an edited or damaged receipt is reported as such, and a planted one reads nothing outside", async () => {
  const folder = makeFolder({ "a.ts": CODE });
  const result = await library(folder).readCode({ files: "a.ts" });
  const path = `.wherefore/receipts/${result.receipt.id}.json`;
  const saved = readFileSync(join(folder.dir, path), "utf8");
  const { id: _id, ...content } = storedReceipt(folder, result);
  folder.write({ [path]: saved.replace('"startLine":1', '"startLine":2') });
  expect(await verify(folder, result.receipt.id)).toMatchObject({ code: 1, receipt: "edited" });
  folder.write({ [path]: saved.slice(0, 50) });
  expect(await verify(folder, result.receipt.id)).toMatchObject({ code: 1, receipt: "damaged" });

  const planted = sealReceipt({ ...content, kept: [{ ...content.kept[0], path: "../outside.ts" }] });
  folder.write({ [`.wherefore/receipts/${planted.id}.json`]: JSON.stringify(planted) });
  expect((await verify(folder, planted.id)).pieces).toMatchObject([
    { state: "could_not_look", detail: expect.stringContaining("outside") },
  ]);
  expect((await cli(folder, ["verify", "../../a.ts"])).code).toBe(2);
});

test("explain runs a query, shows a stored receipt the same way, and lists the recent ones", async () => {
  const folder = makeFolder({ "a.ts": CODE });
  expect((await cli(folder, ["explain"])).stdout).toContain("no receipts yet");
  const { stdout } = await cli(folder, ["explain", "backoff"]);
  expect(stdout).toMatch(/\nkept +\d+ .* a\.ts:1-3 .*Heuristics.*query class: name.*keyword coverage: 1 of 1/s);
  const [id] = /[0-9a-f]{10}/.exec(stdout);
  expect((await cli(folder, ["explain", id])).stdout).toBe(stdout);
  expect((await cli(folder, ["explain"])).stdout).toMatch(new RegExp(`^${id} .* select_context query="backoff"`));
});

test("any change to a receipt's file gives a state or a clear error, and never passes for intact", async () => {
  const folder = makeFolder({ "a.ts": CODE });
  const receipt = storedReceipt(folder, await library(folder).selectContext({ query: "backoff" }));
  const saved = JSON.stringify(receipt);
  const spliced = fc
    .tuple(fc.nat(saved.length), fc.nat(9), fc.string())
    .map(([at, cut, text]) => saved.slice(0, at) + text + saved.slice(at + cut));
  const replaced = fc
    .tuple(fc.constantFrom(...Object.keys(receipt)), fc.jsonValue())
    .map(([key, value]) => JSON.stringify({ ...receipt, [key]: value }));
  const property = fc.property(fc.oneof(spliced, replaced, fc.json()), (text) => {
    let opened;
    try {
      opened = parseReceipt(receipt.id, text);
    } catch (error) {
      return expect(error.hint).toContain("upgrade");
    }
    if (opened.state === "intact") expect(JSON.stringify(opened.receipt)).toBe(saved);
    if (opened.state !== "damaged") expect(explainReceipt(opened.receipt)).toContain("Heuristics");
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
});
