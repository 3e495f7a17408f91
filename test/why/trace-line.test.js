import { expect, test } from "vitest";
import { cli, library, storedReceipt } from "../support/doors.js";
import { makeFolder, makeRepo } from "../support/repo.js";

const REASON = "Cap the wait because the gateway closes idle sockets after a minute.";
const CAP = "  wait = Math.min(wait, MAX_WAIT_MS);\n";
const backoff = (middle = "") =>
  `export function backoff(attempt) {\n  let wait = 250 * 2 ** attempt;\n${middle}  return Math.random() * wait;\n}\n`;
const START = { message: "Add backoff", files: { "retry.js": backoff() } };
const capped = (message, files = {}) => ({ message, files: { "retry.js": backoff(CAP), ...files } });
const filler = (name, count) =>
  Array.from({ length: count }, (_, i) => `export const ${name}${i} = load("${name}", ${i});\n`).join("");

async function trace(history, args = {}) {
  const repo = Array.isArray(history) ? makeRepo(history) : history;
  const report = await library(repo).traceLine({ file: "retry.js", line: 3, ...args });
  return {
    ...report,
    repo,
    quotes: report.reasons.map(({ quote }) => quote),
    best: [...report.reasons, ...report.evidence][0],
  };
}

test("quotes the commit that introduced the line, past a move and a reformat", async () => {
  const report = await trace(
    [
      START,
      capped(`Limit the backoff (#12)\n\n${REASON}`),
      { message: "Move it so that the root stays tidy", files: { "retry.js": null, "net/retry.js": backoff(CAP) } },
      { message: "Use tabs for readability", files: { "net/retry.js": backoff(CAP).replaceAll("  ", "\t") } },
    ],
    { file: "net/retry.js" },
  );
  expect(report).toMatchObject({ status: "recovered", confidence: "high", stillLive: { state: expect.any(String) } });
  expect(report.reasons).toMatchObject([
    { kind: "commit", commit: report.repo.commits[1], quote: `Limit the backoff (#12)\n\n${REASON}` },
  ]);
  expect(report.text).toMatch(/^net\/retry.js:3\n3 wait = Math.min\(wait, MAX_WAIT_MS\);\nWHY /);
  expect(report.text).toMatch(/\[1\] commit \w{8}, 2023-11-15, Test Author, introduced the line/);
  expect(report.text).toMatch(/moved once, reformatted once \(first in retry.js\)/);
  expect(report.text).toMatch(/leads, not read: #12/);
  expect(storedReceipt(report.repo, report).kept[0].signals.map(({ name }) => name)).toContain("fewOtherLines");
});

test.each(["update", "fix #12", "Cap the wait at MAX_WAIT_MS"])(
  "the message %j is a lead, not a reason",
  async (message) => {
    const report = await trace([START, capped(message)]);
    expect(report).toMatchObject({ status: "partial", reasons: [], confidence: "none" });
    expect(report.origin.commit).toBe(report.repo.commits[1]);
    expect(report.text).toMatch(/^WHY +NOT RECOVERABLE: searched 1 commit message, comments, docs$/m);
    expect(report.text).toContain("Test Author");
  },
);

test("a sweeping commit's reason is not this line's", async () => {
  const message = "Load settings lazily because start-up was slow";
  expect((await trace([START, capped(message, { "settings.js": filler("setting", 200) })])).quotes).toEqual([]);
});

test("in a squash, only the part about this code counts", async () => {
  const own = "Cap the wait at MAX_WAIT_MS because the gateway closes idle sockets.";
  const message = `Release\n\n* Load settings\n\nRead setting1 early because start-up was slow. ${"Then read the rest. ".repeat(25)}\n\n* Limit backoff\n\n${own}`;
  expect((await trace([START, capped(message, { "settings.js": filler("setting", 40) })])).best.quote).toBe(
    `Limit backoff\n\n${own}`,
  );
});

test("one edit made in many files is still about each of them", async () => {
  const files = (module) =>
    Object.fromEntries(
      Array.from({ length: 50 }, (_, i) => [`m${i}.js`, `const helper${i} = require("${module}");\n`]),
    );
  const message = "Use the node prefix so that no package can shadow a built-in";
  const history = [
    { message: "Start", files: files("path") },
    { message, files: files("node:path") },
  ];
  expect((await trace(history, { file: "m7.js", line: 1 })).text).toContain(`"${message}"`);
});

test("a repair inside a long function is not the function's reason", async () => {
  const body = Array.from({ length: 20 }, (_, i) => `  wait += jitter${i}(attempt);\n`).join("");
  const history = [
    { message: "Add backoff", files: { "retry.js": backoff(body) } },
    { message: REASON, files: { "retry.js": backoff(body + CAP) } },
  ];
  expect((await trace(history, { line: 1 })).quotes).toEqual([]);
  expect((await trace(history, { line: 23 })).quotes).toEqual([REASON]);
});

test("a comment above the line gives its reason, but not its neighbour's", async () => {
  const repo = makeRepo([{ message: "update", files: { "retry.js": backoff(`  // ${REASON}\n${CAP}\n`) } }]);
  expect((await trace(repo, { line: 4 })).reasons).toMatchObject([
    { kind: "comment", path: "retry.js", startLine: 3, quote: REASON },
  ]);
  expect((await trace(repo, { line: 6 })).quotes).toEqual([]);
  expect((await trace(repo, { line: 4, ref: "HEAD" })).reasons).toMatchObject([{ commit: repo.commits[0] }]);
});

test("a comment that only describes, and API documentation, are not reasons", async () => {
  const text = `/** Returns a wait, so that you can sleep between tries. */\n${backoff(`  // Cap the wait if it is long.\n${CAP}`)}`;
  const repo = makeRepo([{ message: "update", files: { "retry.js": text } }]);
  expect((await trace(repo, { line: 2 })).quotes).toEqual([]);
  expect((await trace(repo, { line: 5 })).quotes).toEqual([]);
});

test("a comment that was later deleted still speaks", async () => {
  const history = [
    START,
    { message: "update", files: { "retry.js": backoff(`  // ${REASON}\n${CAP}`) } },
    capped("tidy"),
  ];
  const { reasons, evidence, repo } = await trace(history);
  expect([...reasons, ...evidence].slice(0, 1)).toMatchObject([
    { kind: "comment", commit: repo.commits[1], quote: REASON },
  ]);
});

test("a changeset speaks for its commit, even after a release has consumed it", async () => {
  const note = { ".changeset/cap.md": `---\n"retry": patch\n---\n\n${REASON}\n` };
  const { reasons } = await trace([
    START,
    capped("update", note),
    { message: "Release", files: { ".changeset": null } },
  ]);
  expect(reasons).toMatchObject([{ kind: "doc", path: ".changeset/cap.md", quote: REASON }]);
});

test("a changelog entry is joined to the line by its pull request", async () => {
  const changelog = `# 1.1\n\n- Log less to save disk space (#120)\n- ${REASON.slice(0, -1)} (#12)\n`;
  const { quotes } = await trace([
    START,
    capped("Cap (#12)"),
    { message: "Release", files: { "CHANGELOG.md": changelog } },
  ]);
  expect(quotes).toEqual([`${REASON.slice(0, -1)} (#12)`]);
});

test("a decision record speaks for the definition that it names", async () => {
  const decision = "We set MAX_WAIT_MS to a minute because the gateway closes idle sockets.";
  const history = [
    { message: "update", files: { "retry.js": "export const MAX_WAIT_MS = 60_000;\n" } },
    {
      message: "Record it",
      files: {
        "docs/adr/0001-retries.md": `# Retries\n\n${decision}\n\n<!--\n\nMAX_WAIT_MS was lower because tests were slow.\n\n-->\n`,
      },
    },
  ];
  const { text } = await trace(history, { line: 1 });
  expect([text.includes(decision), text.includes("tests were slow")]).toEqual([true, false]);
});

test("a changelog entry that only names a definition is not its reason", async () => {
  const history = [
    { message: "update", files: { "retry.js": "export const MAX_WAIT_MS = 60_000;\n" } },
    { message: "Release", files: { "CHANGELOG.md": "- Stop logging MAX_WAIT_MS because it filled the disk\n" } },
  ];
  expect((await trace(history, { line: 1 })).quotes).toEqual([]);
});

test("a merge speaks for the commit that it brought in", async () => {
  const repo = makeRepo([START]);
  repo.git("checkout", "--quiet", "-b", "cap");
  repo.commit("wip", { "retry.js": backoff(CAP) });
  repo.git("checkout", "--quiet", "main");
  repo.git("merge", "--no-ff", "cap", "--message", `Merge pull request #4 from a/cap\n\n${REASON}`);
  expect((await trace(repo)).best).toMatchObject({ commit: repo.git("rev-parse", "HEAD"), quote: REASON });
});

test("the subjects that a merge lists do not speak for each other's code", async () => {
  const repo = makeRepo([START]);
  repo.git("checkout", "--quiet", "-b", "dev");
  repo.commit("wip", { "retry.js": backoff(CAP) });
  repo.commit("Log less because the lines filled the disk", { "log.js": "export const level = 1;\n" });
  repo.git("checkout", "--quiet", "main");
  repo.git("merge", "--no-ff", "--no-edit", "--log", "dev");
  expect((await trace(repo)).quotes).toEqual([]);
});

test("an older changelog entry is not credited to the commit that wrote the one above it", async () => {
  const older = "Waits are random because clients otherwise retry in step.\n";
  const history = [
    { message: START.message, files: { ...START.files, "CHANGELOG.md": older } },
    capped("wip", { "CHANGELOG.md": `Capped.\n\n${older}` }),
  ];
  expect((await trace(history)).quotes).toEqual([]);
});

test("a revert leads to the reason for what it restored, not for its removal", async () => {
  const removal = { message: "Drop the cap because it slows the tests", files: START.files };
  const repo = makeRepo([START, capped(REASON), removal]);
  repo.git("revert", "--no-edit", "HEAD");
  expect((await trace(repo)).quotes).toEqual([REASON]);
});

test("so does a revert that names the undone commit by its subject alone", async () => {
  const removal = { message: "Drop the cap because it slows the tests", files: START.files };
  const restoring = capped(`Revert "${removal.message}"`);
  expect((await trace([START, capped(REASON), removal, restoring])).quotes).toEqual([REASON]);
});

test("with no line, says why the file was added", async () => {
  const message = "Add backoff so that clients do not reconnect together";
  expect((await trace([{ ...START, message }, capped(REASON)], { line: undefined })).quotes).toEqual([message]);
});

test("without git, a comment is still read, and the missing history is named", async () => {
  const folder = makeFolder({ "retry.js": backoff(`  // ${REASON}\n${CAP}`) });
  expect(await trace(folder, { line: 4 })).toMatchObject({ quotes: [REASON], gaps: [{ kind: "noHistory" }] });
  expect((await trace(folder, { line: 1 })).text).toMatch(/NOT (RECOVERABLE so far|CERTAIN)[^]*no history/);
  await expect(trace(folder, { line: 99 })).rejects.toThrow(/has 6 lines/);
});

test("bad input exits 2 with the way out", async () => {
  const repo = makeRepo([START]);
  for (const args of [["retry.js:99"], ["retry.js:3-2"], ["retyr.js:1"], ["retry.js:1", "--ref", "nope"]]) {
    expect(await cli(repo, ["why", ...args])).toMatchObject({ code: 2, stdout: "" });
  }
  await expect(trace(repo, { line: undefined, endLine: 2 })).rejects.toThrow(/endLine/);
});

test("a quoted comment is shown as its sentence, without its wraps and markers", async () => {
  const comment = "  // Cap the wait because the gateway\n  // closes idle sockets after a minute.\n";
  const { text } = await trace([START, { message: "update", files: { "retry.js": backoff(comment + CAP) } }], {
    line: 5,
  });
  expect(text).toContain(`"${REASON}"`);
});

test("a line made of two older statements gives the reason of each, as the reason of a part", async () => {
  const pool = (body) => ({ "pool.js": `export function poolSize(options) {\n${body}}\n` });
  const count = "  const cores = system.availableParallelism(options.affinity);\n";
  const counting = "Count with availableParallelism because the old call ignores containers.";
  const capping = "Stop at 12 because the disk saturates with more workers.";
  const history = [
    { message: "Add the pool", files: pool("  start();\n") },
    { message: counting, files: pool(`  start();\n${count}`) },
    { message: capping, files: pool(`  start();\n${count}  return Math.min(12, cores);\n`) },
    {
      message: "Shorten",
      files: pool("  start();\n  return Math.min(12, system.availableParallelism(options.affinity));\n"),
    },
  ];
  const report = await trace(history, { file: "pool.js", line: 3 });
  expect(report.quotes.toSorted()).toEqual([counting, capping]);
  expect(report.text).toContain("the code that became part of this");
});

test("docs past the limit are a named gap", async () => {
  const pages = Object.fromEntries(Array.from({ length: 2001 }, (_, i) => [`docs/${i}.md`, "A page.\n"]));
  const history = [
    { message: "Write the manual", files: pages },
    { message: "update", files: { "retry.js": "const maxWaitMs = 5;\n" } },
  ];
  expect((await trace(history, { line: 1 })).gaps).toEqual([
    { kind: "skippedFile", detail: expect.stringContaining("of 2001 docs") },
  ]);
});

test.each([
  ["a Go function's documentation", "// findSlot gets a slot while handling possible collisions in the table.\n"],
  ["a comment that has its name only in a link", "// No cache, because it leaks: https://example.com/findSlot\n\n"],
])("%s is not its reason", async (_, comment) => {
  const files = { "table.go": `package table\n\n${comment}func findSlot(key string) int {\n\treturn 0\n}\n` };
  const line = 2 + comment.split("\n").length;
  expect((await trace([{ message: "update", files }], { file: "table.go", line })).quotes).toEqual([]);
});

test("a file copied from another does not inherit the purpose of the first", async () => {
  const handler = (name) =>
    `export class ${name} {\n  constructor(client, channel, level) {\n    this.client = requireClient(client);\n    this.channel = normalise(channel);\n    this.level = levelOf(level);\n  }\n}\n`;
  const history = [
    { message: "Add a handler so that dashboards can poll", files: { "queue-handler.js": handler("QueueHandler") } },
    { message: "update", files: { "queue-push-handler.js": handler("QueuePushHandler") } },
  ];
  const report = await trace(history, { file: "queue-push-handler.js", line: 4 });
  expect(report.quotes).toEqual([]);
  expect(report.text).toMatch(/the code that this was copied from/);
});

test("a docstring does not speak for the block below it", async () => {
  const code =
    'def host_of(header):\n    """A socket path is ignored, because it would not be a useful host."""\n    if header:\n        return header\n    return ""\n';
  const report = await trace([{ message: "update", files: { "host.py": code } }], { file: "host.py", line: 4 });
  expect(report.quotes).toEqual([]);
});

test("a comment just above a line gives its reason with a plain so", async () => {
  const comment = "the gateway does not skip its comparison, so it should always succeed for us";
  const history = [{ message: "update", files: { "retry.js": backoff(`  // ${comment}\n  limit = Infinity;\n`) } }];
  expect((await trace(history, { line: 4 })).quotes).toEqual([comment]);
});

test("a comment in the test that came with the line is shown", async () => {
  const files = { "test/retry.test.js": `// ${REASON}\nexpect(backoff(99)).toBeLessThan(MAX_WAIT_MS);\n` };
  expect((await trace([START, capped("update", files)])).text).toContain(REASON);
});

test.each([
  ["copied with many others", '  "trim_blocks": True,\n'],
  ["rewritten", "  environment.trim_blocks = enabled(options.trim, 'blocks')\n"],
])("a line that was %s leads to the reason for the older one", async (how, line) => {
  const message = "Trim blocks, because the templates are full of blank lines otherwise";
  const options = (middle) => `OPTIONS = {\n${middle}}\n`;
  const moved = {
    "conf/base.py": `${line}${filler("setting", 100)}`,
    ...(how === "rewritten" && { "old.py": options("") }),
  };
  const history = [
    { message: "Start", files: { "old.py": options("") } },
    { message, files: { "old.py": options('  "trim_blocks": True,\n') } },
    { message: "Extract", files: moved },
  ];
  expect((await trace(history, { file: "conf/base.py", line: 1 })).text).toContain(message);
});
