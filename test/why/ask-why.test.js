import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { cli, library, storedReceipt } from "../support/doors.js";
import { cleanEnv, makeFolder, makeRepo, tempDir } from "../support/repo.js";

const START = { message: "Start", files: { "src/main.js": "export const ready = true;\n" } };
const JITTER = {
  message:
    "Add jitter to the reconnect delay\n\nOtherwise every client would come back in the same second and swamp the server.",
  files: { "src/net.js": "export function reconnectDelay(base) {\n  return base * Math.random();\n}\n" },
};
const JITTER_QUESTION = "Why is there jitter in the reconnect delay?";
const ADD_CACHE = {
  message: "Cache parsed templates\n\nParsing a template on each request was slow, so keep the parsed form in memory.",
  files: { "src/cache.js": "export const templateCache = new Map();\n" },
};
const revertOf = (repo, body) =>
  repo.commit(`Revert "Cache parsed templates"\n\nThis reverts commit ${repo.commits.at(-1)}.\n${body}`, {
    "src/cache.js": null,
  });

/** Claimed or not, best first. */
const shownIn = ({ reasons, candidates = [], evidence }) => [...reasons, ...candidates, ...evidence];
const ask = (repo, question, more = {}) => library(repo).askWhy({ question, ...more });

describe("routes", () => {
  test("the commit that made a change gives its reason, and the receipt shows the signals", async () => {
    const repo = makeRepo([START, JITTER]);
    const report = await ask(repo, JITTER_QUESTION);
    expect(report).toMatchObject({ status: "recovered", stillLive: { state: "unused" }, gaps: [] });
    expect(report.reasons).toMatchObject([
      { commit: repo.commits[1], quote: expect.stringContaining("swamp the server") },
    ]);
    expect(JSON.stringify(storedReceipt(repo, report))).toContain("titleOnTopic");
  });

  test("a short option in the question counts for the commit that spells it", async () => {
    const removal = (option) => ({
      message: `Remove the ${option} option\n\nI removed it because it lost data when the disk was full.`,
      files: { "src/main.js": `export const without = ${option.charCodeAt(1)};\n` },
    });
    const repo = makeRepo([START, removal("-i"), removal("-x")]);
    const [first] = shownIn(await ask(repo, "Why was the -i option removed?"));
    expect(first).toMatchObject({ commit: repo.commits[1] });
  });

  describe("a changelog entry in the asker's words", () => {
    const QUESTION = "Why is the semicolon no longer a query parameter separator?";
    const CHANGELOG = {
      "CHANGELOG.md":
        "# Changes\n\n- The semicolon is no longer a query parameter separator. ([#12](https://github.com/acme/web/pull/12))\n",
    };
    const message = "Split on & only\n\nWe drop ; because proxies read it differently, which allows cache poisoning.";

    test("is shown with the commit that wrote it", async () => {
      const repo = makeRepo([START, { message, files: { ...CHANGELOG, "src/split.js": "export const ON = /&/;\n" } }]);
      expect(shownIn(await ask(repo, QUESTION))).toContainEqual(expect.objectContaining({ quote: message }));
    });
  });

  test("a doc's heading names the subject, and the paragraph below it gives the reason", async () => {
    const doc =
      "# Design\n\n## Amounts are stored as integer cents\n\nWe chose this because floating point sums drift over a year.\n";
    const report = await ask(
      makeRepo([START, { message: "Write", files: { "DESIGN.md": doc } }]),
      "Why are amounts stored as integer cents?",
    );
    expect(report.reasons).toMatchObject([
      { kind: "doc", path: "DESIGN.md", quote: expect.stringContaining("sums drift") },
    ]);
  });

  test("a comment answers without git, and the missing history is a gap", async () => {
    const code =
      "// The upload buffer is flushed twice because the driver loses the first flush.\nuploadBuffer.flush();\n";
    const report = await ask(makeFolder({ "upload.js": code }), "Why is the upload buffer flushed twice?");
    expect(report).toMatchObject({
      status: "recovered",
      reasons: [{ kind: "comment" }],
      gaps: [{ kind: "noHistory" }],
    });
  });

  test("a question in the code's words is traced to a commit that shares none of them", async () => {
    const message =
      "Stay under the gateway's quota\n\nAnything larger is rejected upstream, so the import failed every night.";
    const repo = makeRepo([
      START,
      { message, files: { "src/main.js": "export const ready = true;\nconst maxBatchRows = 250;\n" } },
    ]);
    const report = await ask(repo, "Why is maxBatchRows 250?");
    expect(shownIn(report)[0].quote).toBe(message);
    expect(report.text).toContain("src/main.js:2");
  });

  test("the paragraph that carries a long message's argument on is shown too", async () => {
    const scene = `Each exporter has its own method today. ${"One of them has yet another name for it. ".repeat(11)}`;
    const message = `Give all exporters a getRows method\n\n${scene}\n\nMore formats are coming, so a single name spares callers a new branch for every one of them.`;
    const repo = makeRepo([START, { message, files: { "a.js": "getRows\n" } }]);
    expect((await ask(repo, "Why do all exporters have a getRows method?")).text).toContain("More formats are coming");
  });

  test("a comment is about the function that it is in, however far below its name", async () => {
    const code = `export function uploadThumbnail(image) {
  const bytes = encode(image);
  // Retry just once, because the storage service bills every attempt.
  return send(bytes, 2);
}
`;
    const repo = makeRepo([START, { message: "wip", files: { "src/a.js": code } }]);
    const report = await ask(repo, "Why does uploadThumbnail retry?");
    expect(shownIn(report)[0]).toMatchObject({ kind: "comment", startLine: 3 });
  });

  test("of a long squash, only the entry about the subject is quoted", async () => {
    const message = `Spring cleaning

* Sort invoices by date, because customers could not find the latest
* Gzip the audit log, because it filled the disk within weeks
${"* Drop the footer, because nobody read it\n".repeat(15)}`;
    const report = await ask(makeRepo([START, { message, files: { "a.js": "1\n" } }]), "Why do we gzip the audit log?");
    expect(shownIn(report)[0].quote).toBe("Gzip the audit log, because it filled the disk within weeks");
  });
});

describe("changes that took something away", () => {
  test("removed code is explained by the commit that removed it, not the one that added it", async () => {
    const message =
      "Remove the templateCache\n\nIt served stale pages after a deploy, because nothing ever cleared it.";
    const repo = makeRepo([START, ADD_CACHE, { message, files: { "src/cache.js": null } }]);
    const report = await ask(repo, "Why was templateCache dropped?");
    expect(report).toMatchObject({ reasons: [{ commit: repo.commits[2] }], stillLive: { state: "removed" } });
    expect((await ask(repo, "Why was templateCache dropped?", { path: "src/cache.js" })).status).toBe("recovered");
  });

  test("a bare revert is not explained by what it reverted", async () => {
    const repo = makeRepo([START, ADD_CACHE]);
    const revert = revertOf(repo, "");
    const report = await ask(repo, "Why was caching of parsed templates backed out?");
    expect(report.status).toBe("partial");
    expect([...(report.candidates ?? []), ...report.evidence].map(({ commit }) => commit)).toContain(revert);
  });

  test("a bare removal is not explained by a well-argued change to the same thing", async () => {
    const message =
      "Drop the nightly step from the Jenkins pipeline\n\nIt ran twice, because the Jenkins pipeline also starts on tags.";
    const repo = makeRepo([
      START,
      { message, files: { "a.yml": "1\n" } },
      { message: "Remove the Jenkins pipeline", files: { "a.yml": null } },
    ]);
    const report = await ask(repo, "Why was the Jenkins pipeline removed?");
    expect(report.status).toBe("partial");
    expect([...(report.candidates ?? []), ...report.evidence].map(({ commit }) => commit)).toContain(repo.commits[2]);
  });

  test("a reason that was later reverted says so", async () => {
    const repo = makeRepo([START, ADD_CACHE]);
    revertOf(repo, "");
    const report = await ask(repo, "Why did we cache parsed templates?");
    expect(report).toMatchObject({ reasons: [{ commit: repo.commits[1] }], stillLive: { state: "reverted" } });
  });
});

describe("declining", () => {
  test("a removal that never was is a false premise", async () => {
    const message = "Remove the lock from reconnectDelay logging\n\nIt could deadlock, because the logger calls back.";
    const report = await ask(
      makeRepo([START, JITTER, { message, files: { "a.js": "1\n" } }]),
      "Why was reconnectDelay removed?",
    );
    expect(report.reasons).toEqual([]);
    expect(report.text).toContain("the premise looks false: reconnectDelay is still in the code, at src/net.js:1");
  });

  test("a false premise points at the definition, also of a name with underscores", async () => {
    const files = { "app.py": "print(max_delay())\n", "wait.py": "def max_delay():\n    return 5\n" };
    const { text } = await library(makeRepo([{ message: "Start", files }])).askWhy({
      question: "why was max_delay removed",
    });
    expect(text).toContain("max_delay is still in the code, at wait.py:1");
  });

  test("a bare name is traced to its definition, however the path is written", async () => {
    const repo = makeRepo([{ message: "Start", files: { "src/wait.py": "def max_delay():\n    return 5\n" } }]);
    for (const path of ["src", join(repo.dir, "src")]) {
      const { text } = await library(repo).askWhy({ question: "max_delay", path });
      expect(text).toMatch(/^src\/wait.py:1-2\n/);
    }
  });

  test("a subject that nothing mentions is not recoverable, and is named", async () => {
    const report = await ask(makeRepo([START, JITTER]), "Why did we choose Cassandra?");
    expect(report.status).toBe("not_recoverable");
    expect(report.text).toContain("no file or commit has Cassandra");
  });

  test("a body that only restates the change is no reason", async () => {
    const message = "Increase the worker pool limit\n\nIncrease the WORKER_POOL_SIZE limit to 64 and update the docs.";
    const report = await ask(
      makeRepo([START, { message, files: { "a.js": "64\n" } }]),
      "Why was the worker pool limit raised to 64?",
    );
    expect(report).toMatchObject({ status: "partial", evidence: [{ quote: expect.stringContaining("to 64") }] });
  });

  test("'the X option' was not removed while the code has X", async () => {
    const report = await ask(makeRepo([START, JITTER]), "Why was the reconnectDelay option removed?");
    expect(report.text).toContain("the premise looks false");
  });

  test("a clear reason that has only stray words of the question is no answer", async () => {
    const guide = `# Uploads

Upload files must be opened in binary mode, in order to avoid the encoding issues that can result from files opened in text mode.
`;
    const repo = makeRepo([{ message: "Start", files: { "GUIDE.md": guide } }]);
    expect((await ask(repo, "Why do we cache DNS results on disk?")).reasons).toEqual([]);
  });

  test("what was only disabled is still in the code, and that is no false premise", async () => {
    const code = (isOn) => ({ "src/queue.js": `export const retryQueue = { isOn: ${isOn} };\n` });
    const message = "Disable retryQueue\n\nIt sent each order twice, because the gateway retries too.";
    const repo = makeRepo([START, { message: "Add it", files: code(true) }, { message, files: code(false) }]);
    const report = await ask(repo, "Why was `retryQueue` disabled?");
    expect([report.status, report.text]).toEqual(["recovered", expect.not.stringContaining("premise")]);
  });

  test("a question about a value that no one explained shows its line, and the commit that set it", async () => {
    const code = (hours) => ({ "src/limits.js": `export const SESSION_TIMEOUT_HOURS = ${hours};\n` });
    const repo = makeRepo([
      START,
      { message: "Add sessions", files: code(24) },
      { message: "update", files: code(48) },
    ]);
    const report = await ask(repo, "Why is the session timeout 48 hours?", { terms: ["SESSION_TIMEOUT"] });
    expect(report).toMatchObject({ status: "partial", origin: { commit: repo.commits[1] } });
    expect(report.text).toMatch(/^src\/limits.js:1\n[^]*was: export const SESSION_TIMEOUT_HOURS = 24;/);
  });

  test("two subjects that fit equally are candidates, and a path chooses between them", async () => {
    const repo = makeRepo([
      START,
      {
        message: "Double the socket timeout\n\nSlow mobile links dropped uploads, because ten seconds passed.",
        files: { "web/a.js": "1\n" },
      },
      {
        message: "Shorten the socket timeout\n\nA dead replica blocked failover, since queries kept waiting.",
        files: { "db/a.js": "2\n" },
      },
    ]);
    const question = "Why was the socket timeout changed?";
    const report = await ask(repo, question);
    expect(report.status).toBe("partial");
    expect(report.candidates).toHaveLength(2);
    expect(shownIn(await ask(repo, question, { path: "db" }))).toMatchObject([{ commit: repo.commits[2] }]);
  });

  test("a shallow clone is a gap, never 'nothing is recorded'", async () => {
    const repo = makeRepo([JITTER, START]);
    const dir = tempDir();
    execFileSync("git", ["clone", "--quiet", "--depth=1", pathToFileURL(repo.dir).href, dir], { env: repo.env });
    const report = await ask({ dir, env: cleanEnv() }, "Why would clients swamp the server?");
    expect(report).toMatchObject({ status: "partial", gaps: [{ kind: "shallowClone" }] });
  });
});

describe("arguments", () => {
  test.each(["Why the random factor in src/net.js:2?", "What is line 2 of `src/net.js` for?", "why net.js:2"])(
    "%s traces that line",
    async (question) => {
      const repo = makeRepo([START, JITTER]);
      expect(await ask(repo, question)).toMatchObject({ status: "recovered", origin: { commit: repo.commits[1] } });
    },
  );

  test("a host and port is no place, and a line past the end is an error", async () => {
    const repo = makeRepo([START, JITTER]);
    expect((await ask(repo, `${JITTER_QUESTION} I see it on localhost:8080`)).searched).toContain("2 commits");
    await expect(ask(repo, "Why src/net.js:90?")).rejects.toMatchObject({ kind: "badArgument" });
  });

  test("at a ref, later commits are not cited and docs are read as they were", async () => {
    const doc =
      "# Amounts are stored as integer cents\n\nWe chose this because floating point sums drift over a year.\n";
    const repo = makeRepo([
      { message: "Write", files: { "DESIGN.md": doc } },
      { ...JITTER, files: { ...JITTER.files, "DESIGN.md": null } },
    ]);
    const [ref] = repo.commits;
    expect((await ask(repo, JITTER_QUESTION, { ref })).status).toBe("not_recoverable");
    expect((await ask(repo, "Why are amounts stored as integer cents?", { ref })).reasons).toMatchObject([
      { commit: ref, path: "DESIGN.md" },
    ]);
  });

  test.each([
    [{ question: "Why is it so?" }, "badArgument"],
    [{ ref: "--all" }, "badRef"],
    [{ path: "src/none.js" }, "notFound"],
    [{ path: "../elsewhere" }, "refused"],
  ])("%o is bad input", async (input, kind) => {
    await expect(ask(makeRepo([START]), JITTER_QUESTION, input)).rejects.toMatchObject({ kind });
  });

  test("operators, Japanese and a pasted page are plain text", async () => {
    const repo = makeRepo([START, { message: "再接続の待ち時間を延ばす", files: { "a.js": "1\n" } }]);
    const wherefore = library(repo);
    expect((await wherefore.askWhy({ question: "なぜ再接続の待ち時間が長い" })).evidence).toMatchObject([
      { commit: repo.commits[1] },
    ]);
    for (const question of [
      'why "(a OR b)* NEAR $x.y(',
      `why ${"_b.".repeat(20_000)}`,
      `jitter ${"x".repeat(60_000)}`,
    ]) {
      expect((await wherefore.askWhy({ question, budgetTokens: 300 })).tokens).toBeLessThanOrEqual(300);
    }
  });

  test.each([{ "package.json": '{ "name": "@acme/Dynamo" }\n' }, { "README.md": '<h1 align="center">Dynamo</h1>\n' }])(
    "the project's name comes from its files, and not from its folder: %o",
    async (files) => {
      const repo = makeRepo([{ message: "Start", files }, JITTER]);
      const dir = join(tempDir(), "reconnect-jitter");
      repo.git("clone", "--quiet", ".", dir);
      const question = "Why does Dynamo put jitter in the reconnect delay?";
      const report = await ask(repo, question);
      expect(report.status).toBe("recovered");
      expect(await ask({ dir, env: cleanEnv() }, question)).toEqual(report);
    },
  );

  test("the command gives the same bytes with a cold cache and a warm one", async () => {
    const repo = makeRepo([START, JITTER]);
    const cold = await cli(repo, ["why", JITTER_QUESTION]);
    expect(cold.stdout).toContain("swamp the server");
    expect(await cli(repo, ["why", JITTER_QUESTION])).toEqual(cold);
  });
});

test("a commit and its changelog entry are not offered as two subjects", async () => {
  const title = "Remove the Visual Studio Dark theme";
  const other = "- A new dark theme is useful for people who often work at night in a terminal emulator\n";
  const repo = makeRepo([
    { message: "Start", files: { "themes/visual-studio-dark.xml": "<theme/>\n" } },
    { message: title.replace("the ", ""), files: { "themes/visual-studio-dark.xml": null } },
    { message: "Release", files: { "CHANGELOG.md": `# Changes\n\n- ${title}, see #35 (@someone)\n${other}` } },
  ]);
  const report = await ask(repo, "why was the Visual Studio Dark theme removed");
  expect(report.text).toContain(title);
  expect(report.text).not.toContain("several subjects");
});
