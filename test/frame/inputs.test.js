// Seeded properties of what a caller passes in: guesses, ranges of commits and of lines, and pasted places.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { library } from "../support/doors.js";
import { makeRepo } from "../support/repo.js";

const RUNS = Number(process.env.PROPERTY_RUNS ?? 5);

const holds = (property, seed, share) => fc.assert(property, { seed, numRuns: RUNS * share, endOnFailure: true });
const gluedFrom = (...parts) =>
  fc
    .array(fc.oneof({ arbitrary: fc.constantFrom(...parts), weight: 4 }, fc.string({ unit: "binary", maxLength: 3 })), {
      minLength: 1,
      maxLength: 6,
    })
    .map((each) => each.join(""));

async function expectResultsOrClearErrors(calls) {
  for (const { reason } of await Promise.allSettled(calls))
    if (reason && (reason.name !== "WhereforeError" || !reason.hint)) throw reason;
}

describe("terms", () => {
  const retryRepo = () =>
    makeRepo([
      { message: "Add the parser", files: { "parse.js": "export const parse = (text) => text.split(comma);\n" } },
      {
        message: "Limit the attempts\n\nWe stop at maxRetryCount because the gateway bans clients that never give up.",
        files: { "send.js": "export function send(attempt) {\n  if (attempt > maxRetryCount) return null;\n}\n" },
      },
    ]);
  const askWith = (workspace, terms) => {
    const query = "when does it quit trying";
    return [
      workspace.selectContext({ query, terms }),
      workspace.searchCode({ query, terms }),
      workspace.askWhy({ question: query, terms }),
      workspace.searchHistory({ query, terms }),
      workspace.investigate({ question: query, terms }),
    ];
  };
  const SYNTAX = [".*", "(", "[a-", "\\", "$&", "--all", ":(glob)", '"', "'", "%", "_", "NEAR", "__proto__"];
  const term = gluedFrom(...SYNTAX, " ", "\n", "\0", "\ud83d", "İ", "ß", "缓存", "\u0301", "7", "z".repeat(33));
  const withoutBar = term.map((each) => each.replaceAll("|", ""));

  test("any that are within the limits are answered, and the same as a list or joined by |", async () => {
    const workspace = library(retryRepo());
    const property = fc.asyncProperty(fc.array(withoutBar, { maxLength: 32, size: "max" }), async (terms) => {
      const listed = await Promise.all(askWith(workspace, terms));
      const joined = await Promise.all(askWith(workspace, terms.join("|")));
      const withoutReceipt = ({ text, receipt }) => text.replace(receipt.id, "");
      expect(joined.map(withoutReceipt)).toEqual(listed.map(withoutReceipt));
      for (const { tokens, budgetTokens } of listed) expect(tokens).toBeLessThanOrEqual(budgetTokens);
    });
    await holds(property, 21, 2);
  });

  test("one right guess, in any spelling, leads among any wrong ones", async () => {
    const repo = retryRepo();
    const workspace = library(repo);
    const right = fc
      .tuple(
        fc.constantFrom("retry", "Retry", "RETRY"),
        fc.constantFrom("", "_", "-", " "),
        fc.constantFrom("count", "Count", "COUNT"),
      )
      .map((parts) => parts.join(""));
    const wrong = fc.array(term, { maxLength: 31, size: "max" });
    const property = fc.asyncProperty(right, wrong, fc.nat(31), async (guess, others, at) => {
      const [selected, searched, , history] = await Promise.all(askWith(workspace, others.toSpliced(at, 0, guess)));
      expect([selected.spans[0]?.path, searched.hits[0]?.path]).toEqual(["send.js", "send.js"]);
      expect(history.citations[0]?.commit).toBe(repo.commits[1]);
    });
    await holds(property, 22, 3);
  });

  test("32 of 200 characters are taken, and one more of either is refused", async () => {
    const workspace = library(retryRepo());
    const property = fc.asyncProperty(withoutBar, fc.boolean(), async (filler, isJoined) => {
      const outcomesOf = async (count, length) => {
        const terms = Array.from({ length: count }, (_, i) => `${String(i).padEnd(length - 1, filler || "x")}x`);
        const settled = await Promise.allSettled(askWith(workspace, isJoined ? terms.join("|") : terms));
        return [...new Set(settled.map(({ reason }) => (reason ? `${reason.kind}: ${reason.hint}` : "taken")))];
      };
      const refused = ["overLimit: give at most 32, of 200 characters each"];
      expect(await outcomesOf(32, 200)).toEqual(["taken"]);
      expect([await outcomesOf(33, 10), await outcomesOf(1, 201)]).toEqual([refused, refused]);
    });
    await holds(property, 23, 1);
  });
});

describe("ranges", () => {
  /** A merged branch, and one that is not merged. Every commit says "widget". */
  function branchedRepo() {
    const repo = makeRepo();
    const add = (name) => repo.commit(`Add the ${name} widget`, { [`${name}.js`]: `export const ${name} = 1;\n` });
    add("red");
    repo.git("tag", "--annotate", "--message", "First", "v1.0");
    repo.git("checkout", "-b", "topic/merged");
    ["green", "blue"].forEach(add);
    repo.git("checkout", "-b", "open");
    add("pink");
    repo.git("checkout", "main");
    add("grey");
    repo.git("merge", "--message", "Merge the branch", "topic/merged");
    add("white");
    return repo;
  }
  const REFS = ["main", "HEAD", "v1.0", "topic/merged", "open", "HEAD~1", "main^^2", "open~2", "@"];

  test("A..B searches the commits that git lists for it", async () => {
    const repo = branchedRepo();
    const workspace = library(repo);
    const end = fc.constantFrom(...REFS, ...repo.commits.map((id) => id.slice(0, 8)));
    const dots = fc.constantFrom("..", "...");
    const property = fc.asyncProperty(end, dots, fc.oneof(end, fc.constant("")), async (from, between, to) => {
      const { changes } = await workspace.searchHistory({ query: "widget", range: from + between + to, topK: 50 });
      const listed = repo.git("rev-list", "--no-merges", `${from}..${to}`).match(/\w+/g) ?? [];
      expect(new Set(changes.map(({ commit }) => commit))).toEqual(new Set(listed));
    });
    await holds(property, 24, 8);
  });

  test("any text as a range of commits gives a result or a clear error", async () => {
    const workspace = library(branchedRepo());
    const end = fc.oneof(fc.constantFrom(...REFS, ""), gluedFrom(...REFS, "^", "~9", "@{", ":", "-", "^{tree}", " "));
    const range = fc
      .tuple(end, fc.constantFrom("..", "...", "....", "^!", " .. ", ""), end)
      .map((each) => each.join(""));
    const property = fc.asyncProperty(range, (given) =>
      expectResultsOrClearErrors([
        workspace.searchHistory({ range: given }),
        workspace.searchHistory({ query: "widget", range: given }),
        workspace.checkChange({ range: given }),
      ]),
    );
    await holds(property, 25, 12);
  });

  test("FILE:A-B gives those lines up to the file's end, and is refused unless it starts in the file and runs forward", async () => {
    const lines = Array.from({ length: 9 }, (_, i) => `export const limit${i} = ${i};`);
    const workspace = library(makeRepo([{ message: "Add the limits", files: { "a.js": `${lines.join("\n")}\n` } }]));
    const number = fc.oneof({ arbitrary: fc.nat(11), weight: 5 }, fc.constantFrom(2 ** 31, 2 ** 32, 10 ** 14));
    const property = fc.asyncProperty(number, number, fc.constantFrom(undefined, "HEAD"), async (first, last, ref) => {
      const place = `a.js:${first}-${last}`;
      const [read, traced] = await Promise.allSettled([
        workspace.readCode({ files: place, ref }),
        workspace.traceLine({ file: place, ref }),
      ]);
      if (first < 1 || first > lines.length || last < first) {
        expect([read.reason?.kind, traced.reason?.kind]).toEqual(["badArgument", "badArgument"]);
        return;
      }
      const text = lines.slice(first - 1, last).join("\n");
      expect(read.value.spans).toMatchObject([{ startLine: first, endLine: Math.min(last, lines.length), text }]);
      expect(traced.value.origin).toMatchObject({ line: first, text });
    });
    await holds(property, 26, 10);
  });
});

describe("pasted places", () => {
  const PATHS = ["a.js", "src/net/client.js", "src/v1.2/my-file_2.test.js", "app/@shop/c++.js"];
  const ODD_PATHS = ["src/my client.js", "app/(shop)/[id].js", "src/größe.js"];
  const LINES = 30;
  const lineOf = (n) => `export const part${n} = ${n};`;
  function projectOf(paths) {
    const text = Array.from({ length: LINES }, (_, i) => `${lineOf(i + 1)}\n`).join("");
    const repo = makeRepo([{ message: "Add the parts", files: Object.fromEntries(paths.map((path) => [path, text])) }]);
    repo.git("remote", "add", "origin", "git@forge.example:team/shop.git");
    const place = fc.record({
      path: fc.constantFrom(...paths),
      line: fc.integer({ min: 1, max: LINES }),
      column: fc.integer({ min: 1, max: 200 }),
    });
    return { repo, place, workspace: library(repo) };
  }

  test("what an editor, a compiler or a forge gives is read and traced at its line", async () => {
    const { repo, place, workspace } = projectOf([...PATHS, ...ODD_PATHS]);
    const link = (view, path) => `https://forge.example/team/shop/${view}/${encodeURI(path)}`;
    const form = fc.constantFrom(
      ({ path, line }) => `./${path}:${line}`,
      ({ path, line, column }) => `${join(repo.dir, path)}:${line}:${column}: error: expected (3) at b.js:9`,
      ({ path, line, column }) => `${path.replaceAll("/", "\\")}(${line},${column}): error TS1005`,
      ({ path, line }) => `  File "${join(repo.dir, path)}", line ${line}, in connect`,
      ({ path, line, column }) => `${pathToFileURL(join(repo.dir, path)).href}:${line}:${column}`,
      ({ path, line, column }) => `${link(`blob/${repo.commits[0]}`, path)}?plain=1#L${line}C${column}`,
      ({ path, line }) => `${link("-/blob/main", path)}#L${line}`,
      ({ path, line }) => `${link("src/branch/main", path)}#lines-${line}`,
    );
    const property = fc.asyncProperty(place, form, async ({ path, line, column }, write) => {
      const pasted = write({ path, line, column });
      const { spans } = await workspace.readCode({ files: pasted });
      expect(spans, pasted).toMatchObject([{ path, startLine: line, text: lineOf(line) }]);
      expect((await workspace.traceLine({ file: pasted })).origin, pasted).toMatchObject({ path, line });
    });
    await holds(property, 27, 10);
  });

  test("the line of a frame is shown, wherever the stack trace was made and whatever other frames it has", async () => {
    const { place, workspace } = projectOf(PATHS);
    const form = fc.constantFrom(
      (file, line, column) => `    at run (${file}:${line}:${column})`,
      (file, line, column) => `    at async file://${file}:${line}:${column}`,
      (file, line) => `  File "${file}", line ${line}, in run`,
      (file, line) => `\t${file}:${line} +0x1d`,
      (file, line) => `${file}:${line}:in 'run'`,
      (file, line) => `   at Shop.Run() in C:${file.replaceAll("/", "\\")}:line ${line}`,
    );
    const root = fc.constantFrom("/app", "/home/ci/build-7/shop");
    const property = fc.asyncProperty(place, form, root, fc.nat(3), async ({ path, line, column }, write, from, at) => {
      const others = ["loop", "timers", "main"].map((name, i) => write(`/usr/lib/runtime/${name}.js`, 100 + i, 1));
      const query = ["Error: it broke", ...others.toSpliced(at, 0, write(`${from}/${path}`, line, column))].join("\n");
      const { spans } = await workspace.selectContext({ query });
      const shown = spans.filter((span) => span.path === path).flatMap(({ text }) => text.split("\n"));
      expect(shown, query).toContain(lineOf(line));
    });
    await holds(property, 28, 10);
  });

  test("any broken link or frame gives a result or a clear error", async () => {
    const { workspace } = projectOf(PATHS);
    const start = fc.constantFrom("https://forge.example/team/shop/blob/", "https://", "file:///", 'File "', "at f (");
    const rest = gluedFrom("main/", "a.js", "src/", "../", "%", "%00", "%2e%2e/", "#L", "?", ":", "7", '", line ', ")");
    const property = fc.asyncProperty(start, rest, (first, second) => {
      const pasted = first + second;
      return expectResultsOrClearErrors([
        workspace.readCode({ files: pasted }),
        workspace.traceLine({ file: pasted }),
        workspace.askWhy({ question: `why ${pasted}` }),
        workspace.selectContext({ query: pasted, include: pasted }),
        workspace.searchHistory({ path: pasted }),
      ]);
    });
    await holds(property, 29, 8);
  });
});
