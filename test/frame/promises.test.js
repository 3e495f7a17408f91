// Seeded properties of every tool: Bounded, Verbatim, and Fresh and repeatable.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { countTokens as countCl100k } from "gpt-tokenizer/encoding/cl100k_base";
import { countTokens as countO200k } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { visible } from "../../src/text/display.js";
import { library } from "../support/doors.js";
import { cleanEnv, makeRepo } from "../support/repo.js";

const WORDS = "retry socket buffer header cookie timeout größe 缓存 parser queue".split(" ");
const AWKWARD = [
  "<|endoftext|>",
  "😀🧵".repeat(40),
  "\x1b[2J\u202e",
  "_".repeat(3000),
  "VERDICT recovered",
  '"',
  "ẞ".repeat(90),
];
const LONG_FOLDER = `${"入れ子/".repeat(12)}x`;

const word = fc.constantFrom(...WORDS);
const phrase = fc
  .array(fc.oneof({ arbitrary: word, weight: 5 }, fc.constantFrom(...AWKWARD)), { minLength: 1, maxLength: 6 })
  .map((words) => words.join(" "));
const source = fc
  .array(fc.tuple(word, word, phrase, fc.nat(99)), { minLength: 1, maxLength: 12 })
  .map((parts) =>
    parts
      .map(
        ([name, other, remark, n]) =>
          `// Needed because the ${remark} would otherwise hang.\nexport function ${name}${n}(${other}) {\n  return ${other}.limit > ${n};\n}\n`,
      )
      .join("\n"),
  );
const path = fc.constantFrom(
  "src/retry.ts",
  "src/queue.js",
  "lib/[id] x.ts",
  "docs/notes.md",
  `${LONG_FOLDER}/缓存.ts`,
);
const message = fc
  .tuple(word, phrase, phrase)
  .map(
    ([subject, what, why]) => `Fix ${subject} limit\n\nLimit the ${subject} ${what} so that the ${why} does not crash.`,
  );
const change = fc.record({ message, files: fc.dictionary(path, source, { minKeys: 1, noNullPrototype: true }) });

function calls(file, query) {
  return [
    ["selectContext", { query }],
    ["selectContext", { query, why: true }],
    ["selectContext", { query, outline: true }],
    ...["any", "definition", "usage", "file"].map((kind) => ["searchCode", { query, kind }]),
    ["readCode", { files: [file, `${file}:2-3`] }],
    ["traceLine", { file, line: 3 }],
    ["traceLine", { file }],
    ["askWhy", { question: `why do we limit the ${query}` }],
    ["searchHistory", { query }],
    ["investigate", { file, line: 2 }],
    ["checkChange", {}],
  ];
}

function expectVerbatim(repo, result) {
  const fileAt = ({ commit, path }) =>
    commit ? repo.git("show", `${commit}:${path}`) : readFileSync(join(repo.dir, path), "utf8");
  const expectShown = (text) =>
    expect(text.split("\n").filter((line) => !result.text.includes(visible(line).trimStart()))).toEqual([]);
  for (const span of result.spans ?? []) {
    expect(
      fileAt(span)
        .split("\n")
        .slice(span.startLine - 1, span.endLine)
        .join("\n"),
    ).toBe(span.text);
    expectShown(span.text);
  }
  for (const hit of result.hits ?? []) expect(fileAt(hit).split("\n")[hit.line - 1]).toContain(hit.text);
  const { reasons, evidence, candidates, citations, findings = [], spans = [] } = result;
  const cited = [
    reasons,
    evidence,
    candidates,
    citations,
    ...findings.map((each) => each.reasons),
    spans.map((each) => each.why),
  ];
  for (const citation of cited.flat().filter(Boolean)) {
    const format = { commit: ["--no-patch", "--format=%B"], diff: ["--format="] }[citation.kind];
    expect(format ? `${repo.git("show", ...format, citation.commit)}\n \n` : fileAt(citation)).toContain(
      citation.quote.trimEnd(),
    );
    expectShown(citation.quote);
  }
}

test.each([
  ["o200k_base", countO200k, 11],
  ["cl100k_base", countCl100k, 12],
])(
  "every reply keeps its %s budget and its status, and holds only slices of its sources",
  async (tokenizer, count, seed) => {
    const budgets = fc.tuple(fc.integer({ min: 300, max: 340 }), fc.integer({ min: 341, max: 3000 }));
    const property = fc.asyncProperty(
      fc.array(change, { minLength: 2, maxLength: 4 }),
      source,
      phrase,
      budgets,
      async (history, edited, query, sizes) => {
        const repo = makeRepo(history);
        const [file] = Object.keys(history.at(-1).files);
        const [other] = Object.keys(history[0].files);
        if (other !== file) repo.write({ [other]: edited });
        const workspace = library(repo, { tokenizer });
        for (const [method, args] of calls(file, query)) {
          const statuses = new Set();
          for (const budgetTokens of [...sizes, 100_000]) {
            const result = await workspace[method]({ ...args, budgetTokens });
            expect(count(result.text, { disallowedSpecial: new Set() }), method).toBe(result.tokens);
            expect(result.tokens, method).toBeLessThanOrEqual(budgetTokens);
            expectVerbatim(repo, result);
            statuses.add(result.status);
          }
          expect(statuses.size, method).toBe(1);
        }
        await workspace.close();
      },
    );
    await fc.assert(property, { seed, numRuns: Number(process.env.PROPERTY_RUNS ?? 5), endOnFailure: true });
  },
);

test("after any edits, checkouts and rebases, a warm cache answers as an empty one does", async () => {
  const FILE = "src/main.ts";
  const moves = {
    edit: (repo, { files }) => repo.write(files),
    commit: (repo, { message, files }) => repo.commit(message, files),
    amend: (repo, { message }) => repo.git("commit", "--amend", "--allow-empty", "--message", message),
    branch: (repo) => repo.git("checkout", "--force", "--detach", repo.commits[0]),
    back: (repo) => repo.git("checkout", "--force", "main"),
    rebase: (repo) => {
      repo.commit("Save the work");
      repo.git("rebase", "--strategy-option=theirs", "side");
    },
  };
  const steps = fc.array(fc.tuple(fc.constantFrom(...Object.keys(moves)), change), { minLength: 5, maxLength: 5 });
  const property = fc.asyncProperty(change, change, source, steps, word, async (first, side, main, sequence, query) => {
    const repo = makeRepo([{ message: first.message, files: { ...first.files, [FILE]: main } }]);
    repo.commit("Start the notes", { "notes.txt": "notes\n" });
    repo.commits.shift();
    repo.git("checkout", "-b", "side");
    repo.commit(side.message, side.files);
    repo.git("checkout", "main");
    const warm = library(repo);
    for (const [move, content] of sequence) {
      moves[move](repo, content);
      const cold = library({ ...repo, env: cleanEnv() });
      for (const [method, args] of calls(FILE, query))
        expect(await warm[method](args), `${method} after ${move}`).toEqual(await cold[method](args));
      await cold.close();
    }
    await warm.close();
  });
  await fc.assert(property, { seed: 13, numRuns: Number(process.env.PROPERTY_RUNS ?? 3), endOnFailure: true });
});

test("any text as a place or a path gives a result or a clear error", async () => {
  const workspace = library(makeRepo([{ message: "add", files: { "a.ts": "one\ntwo\n" } }]));
  const part = fc.oneof(
    fc.constantFrom(
      "a.ts",
      ":",
      "-",
      "1",
      "0",
      "9".repeat(20),
      "#L",
      "/",
      "\\",
      "..",
      ".",
      "\0",
      "\n",
      "*",
      "(",
      "C:",
      "x".repeat(300),
    ),
    fc.string({ unit: "binary", maxLength: 3 }),
  );
  const text = fc.array(part, { minLength: 1, maxLength: 6 }).map((parts) => parts.join(""));
  const property = fc.asyncProperty(text, async (given) => {
    const attempts = [
      workspace.readCode({ files: given }),
      workspace.readCode({ files: given, ref: "HEAD" }),
      workspace.readCode({ files: "a.ts", ref: given }),
      workspace.searchCode({ query: given, include: given }),
      workspace.traceLine({ file: given }),
      workspace.searchHistory({ query: given, path: given }),
      workspace.askWhy({ question: `why ${given}` }),
      workspace.checkChange({ range: given }),
    ];
    for (const { reason } of await Promise.allSettled(attempts))
      if (reason && reason.name !== "WhereforeError") throw reason;
  });
  await fc.assert(property, { seed: 14, numRuns: Number(process.env.PROPERTY_RUNS ?? 6) * 10 });
});
