import fc from "fast-check";
import { expect, test } from "vitest";
import { Source } from "../../src/evidence/source.js";
import { passagesOf } from "../../src/why/passages/cut.js";
import { statedReason } from "../../src/why/passages/reason.js";

const COMMIT = { kind: "commit" };
const POST = { kind: "pull_request", author: "someone" };
const REASON = "We reconnect first, because the proxy drops idle sockets.";
const cut = (text, address = COMMIT) => passagesOf(new Source(address, text));
const reasonIn = (text, address = COMMIT) => statedReason(new Source(address, text))?.quote.text;

test.each([
  "Copy the list because callers mutate it",
  "Sort the keys so that the output is stable",
  "Fix crash when the list is empty",
  "Escape `<!--` in scripts\n\nBrowsers otherwise hide the rest, because it opens a comment.",
  "Remove warm_pool\n\nPrefetching exhausted the database's connections during deploys, which caused errors.",
  "Use a queue\n\nRejected: a second thread | hard to test",
])("states a reason: %j", (text) => expect(reasonIn(text)).toBe(text));

test.each(["update", "fix #12", "Add a retry option to the client", "Call avoid_leak and `preventCrash` when done"])(
  "states none: %s",
  (text) => expect(reasonIn(text)).toBeUndefined(),
);

test("a decision record marks its reasons by their heading", () => {
  const record = (heading) => `# Use cents\n\n## ${heading}\n\nAmounts are summed each year.\n`;
  expect(reasonIn(record("Context"), { kind: "doc" })).toContain("summed each year");
  expect(reasonIn(record("Usage"), { kind: "doc" })).toBeUndefined();
});

test.each([
  ["an unfilled template", `## Why\n\n<!-- ${REASON} -->\nPlease explain why this is needed.\n\n- [x] ${REASON}`, POST],
  ["a bot's summary", `Adds a flag.\n\n## Summary by ReviewBot\n\n${REASON}`, POST],
  ["a bot's post", REASON, { kind: "thread_comment", author: "helper[bot]" }],
  ["a quoted reply", `> ${REASON}\n\nAgreed.`, POST],
  ["a code block", `Example\n\n\`\`\`\n// ${REASON}\n\n${REASON}\n\`\`\``, POST],
  [
    "a block inside a longer fence",
    `Example\n\n\`\`\`\`\n\`\`\`\n# Why\n\n${REASON}\n\`\`\`\n\`\`\`\``,
    { kind: "doc" },
  ],
  ["a commented-out doc section", `# Sockets\n\n<!--\n\n${REASON}\n\n-->`, { kind: "doc" }],
  ["a trailer", "Add a flag\n\nReviewed-by: someone, because it was needed for the release", COMMIT],
  ["a merge's list of commits", `Merge #12: Tidy up\n\n9bd41c2e07 ${REASON} (Ann)`, COMMIT],
  ["a merge's approvals", `Merge #12: Tidy up\n\nACKs for top commit:\n  ann:\n    ACK 9bd41c2e. ${REASON}`, COMMIT],
  ["a licence", "// Copyright 2020 A. This is distributed so that it will be useful.", { kind: "comment" }],
  ["an updater's release notes", `Bump x\n\n${REASON}`, { kind: "commit", author: "dependabot[bot]" }],
])("%s is not a reason", (_, text, address) => {
  expect(reasonIn(text, address)).toBeUndefined();
  expect(reasonIn(REASON, { kind: address.kind })).toBe(REASON);
});

test("a short message is one passage, without its trailers", () => {
  const message = `Reconnect\n\n${REASON}\n\n- Tidy the imports`;
  expect(cut(`${message}\n\nSigned-off-by: A <a@example.com>`).map(({ quote }) => quote.text)).toEqual([message]);
});

test("a long message is cut between sentences, whatever its wraps, and one passage holds the problem and the fix", () => {
  const filler = "Tidy the imports of one more\nfile, e.g. this one. ".repeat(12);
  const argument = "The proxy drops idle\nsockets after a minute.\n\nWe now reconnect before\neach write.";
  const quotes = cut(`Reconnect\n\n${filler}\n\n${argument}`).map(({ quote }) => quote.text);
  expect(quotes.filter((quote) => !quote.endsWith("."))).toEqual([]);
  expect(quotes.at(-1)).toContain(argument);
});

test("a colon takes along the error that it announces", () => {
  const message = "Include the header\n\nWe need it because old compilers stop with:\n\n```\nerror: unknown type\n```";
  expect(reasonIn(message)).toBe(message);
});

test("a lint directive gives way to the reason after it", () => {
  expect(reasonIn(`// eslint-disable-next-line no-await-in-loop -- ${REASON}`, { kind: "comment" })).toBe(REASON);
});

test("any text gives whole characters in passages of at most 600", () => {
  const marks = [
    "because ",
    "This avoids it. ",
    "\n",
    "\n\n* ",
    "```",
    "<!--",
    "// ",
    "# ",
    ":",
    "> ",
    "---",
    "\t",
    "===",
  ];
  const piece = fc.constantFrom(...marks, "é😀".repeat(350), "word ".repeat(90));
  const kind = fc.constantFrom("commit", "comment", "doc", "issue");
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), kind, (pieces, kind) => {
      for (const { quote, sentences } of cut(pieces.join(""), { kind })) {
        expect(quote.text.length).toBeLessThanOrEqual(600);
        expect([quote.text.isWellFormed(), sentences.length > 0]).toEqual([true, true]);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
