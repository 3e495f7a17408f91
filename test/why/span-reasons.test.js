import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Call } from "../../src/evidence/call.js";
import { searchSpans } from "../../src/where/search.js";
import { reasonsForSpans } from "../../src/why/line/span-reasons.js";
import { cli, library } from "../support/doors.js";
import { workspaceOf } from "../support/internals.js";
import { makeRepo } from "../support/repo.js";

const REASON = "Randomise the wait so that clients do not all reconnect in the same second.";
const backoff = (comment = "") =>
  `export function backoff(attempt) {\n${comment}  return Math.random() * 2 ** attempt;\n}\n`;
const OTHER = Array.from({ length: 900 }, (_, i) => `export const colour${i} = paint(${i});\n`).join("");
const repoWith = (message, text) =>
  makeRepo([
    { message: "Start", files: { "colours.js": OTHER } },
    { message, files: { "retry.js": text } },
  ]);

test("puts the reason under the span, cited, and in the receipt", async () => {
  const repo = repoWith(`Add backoff\n\n${REASON}`, backoff());
  for (const include of [undefined, "retry.js"]) {
    const { spans, text, receipt } = await library(repo).selectContext({ query: "backoff", include, why: true });
    expect(spans[0].why).toMatchObject({ kind: "commit", commit: repo.commits[1], quote: `Add backoff\n\n${REASON}` });
    expect(text).toContain(REASON);
    expect(await cli(repo, ["verify", receipt.id])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("commit"),
    });
  }
});

test.each([
  ["where no reason is recorded", backoff()],
  ["where the span shows the comment already", backoff(`  // ${REASON}\n`)],
])("adds nothing %s", async (_, text) => {
  const workspace = library(repoWith("update", text));
  const plain = await workspace.selectContext({ query: "backoff" });
  expect((await workspace.selectContext({ query: "backoff", why: true })).spans).toEqual(plain.spans);
});

test("a reason that does not fit is a gap, and the code stays", async () => {
  const long = `Randomise the wait because ${Array.from({ length: 60 }, (_, i) => `zone${i}x`).join(" ")} reconnect together.`;
  const selection = await library(repoWith(long, backoff())).selectContext({
    query: "backoff",
    why: true,
    budgetTokens: 300,
  });
  expect(selection.spans.map(({ path, why }) => [path, why])).toEqual([["retry.js", undefined]]);
  expect(selection.gaps).toMatchObject([
    { kind: "overBudget", detail: expect.stringContaining("reason for retry.js") },
  ]);
});

test("a file that shrinks between its ranking and its trace has no reason, and is no error", async () => {
  const repo = repoWith(`Add backoff\n\n${REASON}`, backoff());
  const workspace = workspaceOf(repo);
  const spans = await searchSpans(workspace, { query: "backoff" }, new Call());
  writeFileSync(join(repo.dir, "retry.js"), "export {};\n");
  expect([...(await reasonsForSpans(workspace, spans, new Call())).values()]).toEqual([[]]);
});
