import fc from "fast-check";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { library, storedReceipt } from "../support/doors.js";
import { makeFolder, makeRepo } from "../support/repo.js";
import { lines, PROJECT } from "./project.js";

const chores = (count, name) => lines(count, (i) => `  total += row.${name}${i} * ${i};`);
const LONG = `export function run(row) {\n${chores(25, "a")}  if (row.nonce === "stale") dropHeader(row);\n${chores(25, "b")}}\n`;
const selecting = (files, options) => library(makeFolder({ ...PROJECT, ...files }), options).selectContext;
const holds = (path, line) => (span) => span.path === path && span.startLine <= line && line <= span.endLine;
const REQUEST = { query: "where is an old token thrown away", terms: ["nonce", "stale"] };

test("with no budget, a long function is cut to the lines around its match", async () => {
  const { spans, text, tokens } = await selecting({ "src/run.js": LONG })(REQUEST);
  expect(spans).toHaveLength(1);
  expect(text).toMatch(/^src\/run.js:\d+-\d+ in run \(1-53\)\n[^]*^27 {3}if \(row.nonce/m);
  expect(tokens).toBeLessThan(400);
});

test("a short function that also matches further on is shown whole", async () => {
  const twice = LONG.replace(/total \+= row\.(?:a0|b24) .*/g, "row.nonce = renew();");
  expect((await selecting({ "src/run.js": twice })(REQUEST)).spans).toMatchObject([{ startLine: 1, endLine: 53 }]);
});

test("a budget in the call or in the settings is used for the whole function", async () => {
  const whole = [{ startLine: 1, endLine: 53 }];
  expect((await selecting({ "src/run.js": LONG })({ ...REQUEST, budgetTokens: 2000 })).spans).toMatchObject(whole);
  expect((await selecting({ "src/run.js": LONG }, { budget: 2000 })(REQUEST)).spans).toMatchObject(whole);
});

test("the smallest budget cuts the lines around the match, and not the match", async () => {
  const wide = LONG.replaceAll("total +=", "t[0][1][2][3][4][5][6] +=");
  const { spans } = await selecting({ "src/run.js": wide })({ ...REQUEST, budgetTokens: 300 });
  expect(spans.some(holds("src/run.js", 27))).toBe(true);
});

test("the reply names the guesses that are nowhere, though their words are", async () => {
  const terms = ["back_off", "throttle", "ceiling attempt", "mailer.js", "colour899"];
  const { text } = await selecting({})({ query: "how long do we wait", terms });
  expect(text).toContain("not found: throttle, ceiling attempt;");
});

test("a secret among the guesses reaches neither the reply nor the receipt", async () => {
  const folder = makeFolder(PROJECT);
  const secret = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
  const result = await library(folder).selectContext({ query: "backoff", terms: [secret] });
  expect(result.text + JSON.stringify(storedReceipt(folder, result))).not.toMatch(/a1B2c3/i);
});

test("a copy of the text that is shown gets only a pointer", async () => {
  const { text } = await selecting({ "src/a.js": LONG, "src/b.js": LONG })({ ...REQUEST, budgetTokens: 4000 });
  expect(text.match(/row\.a24/g)).toHaveLength(1);
  expect(text).toContain('also: src/b.js:27 in run (1-53): if (row.nonce === "stale")');
});

test.each([
  "src/stock.js:121",
  "TypeError: undefined\n    at /app/src/stock.js:121:16\n    at send (/app/src/mailer.js:3:5)",
])("the line that %j names is shown, though functions have the file's name", async (query) => {
  const functions = lines(40, (i) => `export function stock_step${i}(row) {\n  return row.items[${i}];\n}`);
  const select = selecting({ "src/stock.js": `${functions}who.label = 1;\n` });
  const { spans } = await select({ query, budgetTokens: 300 });
  expect(spans.some(holds("src/stock.js", 121))).toBe(true);
  expect(spans.some(holds("src/mailer.js", 3))).toBe(query.includes("mailer"));
});

test("a receipt agrees with its reply and with itself, at any budget", async () => {
  const signer = (i) =>
    `export function sign${i}(cookie) {\n${chores(3 + 9 * i, `s${i}x`)}  return cookie.session;\n}\n`;
  const folder = makeFolder({ ...PROJECT, "src/session.js": lines(9, signer), "src/run.js": LONG });
  const { selectContext } = library(folder);
  const queries = fc.constantFrom("how is the session cookie signed", "total", "how does retry get to sleep");
  const budgets = fc.option(fc.integer({ min: 300, max: 2500 }), { nil: undefined });
  const property = fc.asyncProperty(queries, budgets, async (query, budgetTokens) => {
    const result = await selectContext({ query, budgetTokens });
    const { kept, dropped } = storedReceipt(folder, result);
    const overlap = (a, b) => a !== b && a.path === b.path && a.startLine <= b.endLine && b.startLine <= a.endLine;
    expect([...kept, ...dropped].filter((piece) => kept.some((other) => overlap(piece, other)))).toEqual([]);
    const footer = result.text.slice(result.text.lastIndexOf("\n\n") + 2);
    expect(kept.reduce((sum, { tokens }) => sum + tokens, countTokens(footer))).toBe(result.tokens);
    for (const { reason, tokens, signals } of dropped) {
      const score = signals.reduce((sum, { points }) => sum + points, 0);
      const [, left, least] = /^over budget: (\d+)|^scores below ([\d.]+)|^ranked \d+/.exec(reason);
      expect(tokens).toBeGreaterThan(Number(left ?? 0));
      expect(score).toBeLessThan(Number(least ?? Infinity) + 0.01);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test("a reason stays under a span that is cut to its key lines", async () => {
  const message = "Drop stale nonces\n\nWe drop the header because the gateway rejects a stale nonce.";
  const repo = makeRepo([
    { message: "Start", files: PROJECT },
    { message, files: { "src/run.js": LONG } },
  ]);
  const { spans } = await library(repo).selectContext({ ...REQUEST, why: true });
  expect(spans[0].startLine).toBeGreaterThan(1);
  expect(spans[0].why.quote).toContain("gateway rejects");
});

test("a guessed function that the best lines call is shown from its work, past a long docstring", async () => {
  const docstring = lines(30, (i) => `    Sentence ${i} of a long description that says very little.`);
  const { text } = await library(
    makeFolder({
      ...PROJECT,
      "app/course_copy.py":
        "def match_after_copy(course, old):\n    if course.is_copy:\n        return find_twin(course, old)\n",
      "app/store.py": `def find_twin(course, old):\n    """\n${docstring}    """\n    return course.files.get(old.name, old.bytes)\n`,
    }),
  ).selectContext({
    query: "where is the match found after a course copy",
    terms: ["match_after_copy", "course_copy", "is_copy", "find_twin"],
  });
  expect(text).toContain("return course.files.get(old.name, old.bytes)");
});

test("so is one that Ruby calls with no brackets", async () => {
  const model = `class Parcel\n  def may_ship?\n    packed && not_held?\n  end\n\n${lines(30, (i) => `  def other${i}\n    ${i} * weight * height * depth * density_of(material)\n  end\n`)}  def not_held?\n    updated_at < 100.days.ago\n  end\nend\n`;
  const { text } = await selecting({ "app/parcel.rb": model })({
    query: "when may a parcel go",
    terms: ["may_ship", "packed", "not_held"],
  });
  expect(text).toContain("updated_at < 100.days.ago");
});
