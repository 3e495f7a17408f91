import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Call } from "../../src/evidence/call.js";
import { termsOf } from "../../src/text/terms.js";
import { SegmentBuilder } from "../../src/where/index/builder.js";
import { codeIndex } from "../../src/where/index/code-index.js";
import { hashOf, IntList } from "../../src/where/index/hashing.js";
import { FIELDS } from "../../src/where/index/segment.js";
import { Vocabulary } from "../../src/where/index/vocabulary.js";
import { settingsFrom } from "../../src/workspace/settings.js";
import { Workspace } from "../../src/workspace/workspace.js";
import { asAnotherUser, expiredCall, workspaceOf } from "../support/internals.js";
import { cleanEnv, makeFolder, makeRepo } from "../support/repo.js";

const WORDS = ["alpha", "beta", "gamma", "delta"];
const indexOf = (workspace, call = new Call()) => codeIndex(workspace, call);
const mentioning = async (workspace, name) => (await indexOf(workspace)).filesMentioning(name).map(({ path }) => path);
const savedFiles = ({ worktreeCacheDir: cacheDir }) =>
  readdirSync(join(cacheDir, "code")).map((name) => join(cacheDir, "code", name));
const numbered = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`f${i}.js`, `function alpha() { beta(${i}); }\n`]));

/** Files this young are known by their content, and are indexed once more when they have aged. */
const settle = () => setTimeout(60);

/** All that a query can learn from an index. */
async function viewOf(workspace) {
  const call = new Call();
  const index = await indexOf(workspace, call);
  index.addGaps(call);
  return {
    files: index.files.map(({ stamp: _stamp, ...file }) => file),
    averageLengths: index.averageLengths,
    postings: FIELDS.flatMap((field) => WORDS.map((word) => index.postings(field, word))),
    gaps: call.gaps,
  };
}

const coldViewOf = ({ dir }) => viewOf(workspaceOf({ dir, env: cleanEnv() }));

/** Counts the files that are indexed from now on. `before` runs ahead of each. */
function watchIndexing(before = () => {}) {
  const { add } = Object.getOwnPropertyDescriptors(SegmentBuilder.prototype);
  const spy = vi.spyOn(SegmentBuilder.prototype, "add").mockImplementation(function (file) {
    before(file);
    add.value.call(this, file);
  });
  onTestFinished(() => spy.mockRestore());
  return spy;
}

describe("terms", () => {
  test("counted from bytes are those of termsOf", () => {
    const unit = fc.oneof(
      fc.constantFrom(
        ..."aAbBsSeEzZ019_$ .\n".split(""),
        "ing",
        "URLs",
        "é",
        "e\u0301",
        "検索",
        "—",
        "😀",
        "x".repeat(49),
      ),
      fc.string({ unit: "binary", maxLength: 1 }),
    );
    const vocabulary = new Vocabulary();
    const property = fc.property(fc.string({ unit, maxLength: 40, size: "max" }), (text) => {
      const expected = {};
      for (const key of termsOf(text).map((term) => hashOf(term).join())) expected[key] = (expected[key] ?? 0) + 1;
      const pairs = new IntList();
      vocabulary.countText(text);
      vocabulary.drainInto(pairs);
      const counted = {};
      for (let i = 0; i < pairs.length; i += 2) {
        const term = pairs.items[i];
        counted[vocabulary.hashes.items.slice(term * 2, term * 2 + 2).join()] = pairs.items[i + 1];
      }
      expect(counted).toEqual(expected);
    });
    fc.assert(property, { seed: 1, numRuns: 3000 });
  });

  test("are the same with accents as without", () => {
    const ascii = fc.string({ unit: fc.constantFrom(..."aAbBsS019_$ ".split("")), maxLength: 30, size: "max" });
    const property = fc.property(ascii, (text) => {
      expect(termsOf(text.replaceAll("a", "á"))).toEqual(termsOf(text));
    });
    fc.assert(property, { seed: 4, numRuns: 1000 });
  });

  test("have their exact counts, however large", async () => {
    const index = await indexOf(workspaceOf(makeFolder({ a: "beta", b: "none", c: "beta ".repeat(70_000) })));
    expect(index.postings("body", "beta")).toEqual({ files: Int32Array.of(0, 2), counts: Int32Array.of(1, 70_000) });
  });
});

describe("awkward files", () => {
  test("are found in any encoding, and a guess is flagged in its scope", async () => {
    const shiftJis = Buffer.from("8c9f8df582cc8c8b89ca82f0955c8ea682b582dc82b78142", "hex");
    const workspace = workspaceOf(
      makeFolder({
        "bom.js": "\ufeffneedle\r\n",
        "utf16.js": Buffer.from("\ufeffneedle", "utf16le"),
        "old/latin1.js": Buffer.from("needle café", "latin1"),
        "old/sjis.js": Buffer.concat([Buffer.from("needle // "), shiftJis]),
        "logo.ai": Buffer.from(`%PDF-1.6 \xe2\xe3 needle ${" ".repeat(9000)}\0`, "latin1"),
        "image.png": Buffer.from("needle\0\0\0\0"),
      }),
    );
    expect(await mentioning(workspace, "needle")).toEqual(["bom.js", "old/latin1.js", "old/sjis.js", "utf16.js"]);
    expect(await mentioning(workspace, "CAFE")).toEqual(["old/latin1.js"]);
    expect(await mentioning(workspace, "検索")).toEqual(["old/sjis.js"]);
    const call = new Call();
    (await indexOf(workspace)).addGaps(call, (path) => path !== "old/sjis.js");
    expect(call.gaps).toEqual([{ kind: "uncertainEncoding", detail: expect.stringContaining("old/latin1.js") }]);
  });

  test("a notebook gives its cells and not its outputs; endless lines and words are indexed", async () => {
    const cells = [{ cell_type: "code", source: ["needle = 1"], outputs: [{ data: { "image/png": "pixels" } }] }];
    const workspace = workspaceOf(
      makeFolder({
        "book.ipynb": JSON.stringify({ cells }, null, 1),
        "bundle.min.js": `${"var a=b(c),".repeat(50_000)}needle`,
        "rule.txt": `${"_".repeat(200_000)} needle ${"é".repeat(200_000)}`,
      }),
    );
    expect(await mentioning(workspace, "needle")).toEqual(["book.ipynb", "bundle.min.js", "rule.txt"]);
    expect(await mentioning(workspace, "pixels")).toEqual([]);
  });

  test("one over 2 MiB that is not vendored, and one that vanishes after the scan, are named", async () => {
    const big = "x".repeat(2 ** 21 + 1);
    const folder = makeFolder({ "big.txt": big, ".yarn/yarn.cjs": big, "gone.txt": "" });
    watchIndexing(() => rmSync(join(folder.dir, "gone.txt"), { force: true }));
    expect((await viewOf(workspaceOf(folder))).gaps).toEqual([
      { kind: "skippedFile", detail: "big.txt is over 2 MiB; read it by range" },
      { kind: "skippedFile", detail: "gone.txt vanished while it was being read" },
    ]);
  });

  test.runIf(process.platform !== "win32")("an unreadable one is named until it can be read", async () => {
    const folder = makeFolder({ "locked.js": "needle" });
    const workspace = workspaceOf(folder);
    await indexOf(workspaceOf(makeFolder()));
    chmodSync(folder.dir, 0o755);
    chmodSync(join(folder.dir, "locked.js"), 0);
    await settle();
    const { gaps } = await asAnotherUser(() => viewOf(workspace));
    expect(gaps).toEqual([{ kind: "skippedFile", detail: "locked.js cannot be read; check its permissions" }]);
    if (process.geteuid() !== 0) chmodSync(join(folder.dir, "locked.js"), 0o644);
    expect(await mentioning(workspace, "needle")).toEqual(["locked.js"]);
  });
});

describe("freshness", () => {
  test("an edit is seen at the same size and modification time", async () => {
    const folder = makeFolder({ "a.js": "alpha" });
    const workspace = workspaceOf(folder);
    for (const word of ["gamma", "delta", "alpha", "gamma"]) {
      folder.write({ "a.js": word });
      utimesSync(join(folder.dir, "a.js"), 1e9, 1e9);
      if (word === "delta") await settle();
      expect(await mentioning(workspace, word)).toEqual(["a.js"]);
    }
  });

  test("another process reads the saved index, and indexes only what changed", async () => {
    const folder = makeFolder(numbered(20));
    await settle();
    await indexOf(workspaceOf(folder));
    folder.write({ "f3.js": "gamma" });
    const indexed = watchIndexing();
    expect(await mentioning(workspaceOf(folder), "gamma")).toEqual(["f3.js"]);
    expect(indexed).toHaveBeenCalledTimes(1);
  });

  test("many edits leave few segments, which answer as a fresh index does", async () => {
    const folder = makeFolder(numbered(60));
    const workspace = workspaceOf(folder);
    for (let i = 0; i < 60; i++) {
      folder.write({ [`f${(i * 7) % 60}.js`]: `function gamma() { beta(beta); } // ${i}\n` });
      if (i % 4 === 0) await settle();
      await indexOf(workspace);
    }
    expect(savedFiles(workspace).length).toBeLessThan(16);
    expect(await viewOf(workspace)).toEqual(await coldViewOf(folder));
  });

  test("after any edits, deletes and checkouts, a warm cache answers as an empty one does", async () => {
    const path = fc.constantFrom("a.js", "b.js", "src/c.js", "src/deep/d.js", "src.js");
    const word = fc.constantFrom(...WORDS);
    const step = fc.oneof(
      fc.tuple(path, word, word).map(([to, one, two]) => (repo) => {
        repo.write({ [to]: `function ${one}() {\n  ${two}();\n}\n` });
      }),
      fc.oneof(path, fc.constant("src")).map((gone) => ({ dir }) => {
        rmSync(join(dir, gone), { force: true, recursive: true });
      }),
      fc.constantFrom("", "a.js", "deep/").map((rule) => (repo) => repo.write({ ".gitignore": rule })),
      fc.constant((repo) => repo.commit("save")),
      fc.nat().map((n) => (repo) => repo.git("checkout", "--force", repo.commits[n % repo.commits.length])),
    );
    const moves = fc.array(fc.record({ step, waits: fc.boolean(), restarts: fc.boolean() }), { minLength: 6 });
    const property = fc.asyncProperty(moves, async (steps) => {
      const repo = makeRepo([{ message: "start", files: { ...numbered(4), "a.js": "alpha", "src/c.js": "beta" } }]);
      const running = workspaceOf(repo);
      for (const { step, waits, restarts } of steps) {
        step(repo);
        if (waits) await settle();
        const warm = await viewOf(restarts ? workspaceOf(repo) : running);
        expect(warm).toEqual(await coldViewOf(repo));
      }
    });
    await fc.assert(property, { seed: 2, numRuns: 6 });
  });
});

describe("the cache folder", () => {
  test("a truncated or damaged index is rebuilt", async () => {
    const folder = makeFolder(numbered(5));
    await settle();
    const first = workspaceOf(folder);
    const expected = await viewOf(first);
    const [file] = savedFiles(first);
    const whole = readFileSync(file);
    const damage = fc.record({
      at: fc.nat(whole.length - 1),
      flip: fc.integer({ min: 1, max: 255 }),
      cuts: fc.boolean(),
    });
    const property = fc.asyncProperty(damage, async ({ at, flip, cuts }) => {
      writeFileSync(file, cuts ? whole.subarray(0, at) : whole.with(at, whole[at] ^ flip));
      expect(await viewOf(workspaceOf(folder))).toEqual(expected);
      expect(readFileSync(file).equals(whole)).toBe(true);
    });
    await fc.assert(property, { seed: 3, numRuns: 40 });
  });

  test("what a killed writer or an older release left is cleared once it is old", async () => {
    const folder = makeFolder(numbered(2));
    const first = workspaceOf(folder);
    await indexOf(first);
    const [young, old] = ["a.tmp", "00000000-a.segment"].map((name) => join(first.worktreeCacheDir, "code", name));
    for (const stray of [young, old]) writeFileSync(stray, "half");
    utimesSync(old, 1e9, 1e9);
    expect(await mentioning(workspaceOf(folder), "beta")).toHaveLength(2);
    expect([young, old].map(existsSync)).toEqual([true, false]);
  });

  test("need not be writable", async () => {
    const folder = makeFolder(numbered(2));
    writeFileSync(folder.env.WHEREFORE_CACHE_DIR, "a file in the way");
    expect(await mentioning(workspaceOf(folder), "beta")).toHaveLength(2);
    expect(statSync(folder.env.WHEREFORE_CACHE_DIR).isFile()).toBe(true);
  });

  test("is shared by overlapping calls and processes", async () => {
    const folder = makeFolder(numbered(30));
    await settle();
    const workspaces = [workspaceOf(folder), workspaceOf(folder)];
    const indexed = watchIndexing();
    const views = await Promise.all(Array.from({ length: 16 }, (_, i) => viewOf(workspaces[i % 2])));
    expect(indexed.mock.calls.length).toBeLessThanOrEqual(60);
    expect(views).toEqual(Array(16).fill(await coldViewOf(folder)));
  });
});

describe("a call that cannot wait", () => {
  const slowly = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30);

  /** A call whose time is up once some files are indexed. */
  function hurriedCall(indexed) {
    const call = new Call({}, 600);
    vi.spyOn(call, "remainingMs", "get").mockImplementation(() => (indexed.mock.calls.length > 2 ? 0 : 600_000));
    return call;
  }

  test("gets a partial index and a gap, and the work is kept", async () => {
    const folder = makeFolder(numbered(30));
    await settle();
    const indexed = watchIndexing(slowly);
    const call = hurriedCall(indexed);
    const { files, unindexed } = await indexOf(workspaceOf(folder), call);
    expect(files.length).toBeGreaterThan(2);
    expect(call.gaps).toEqual([
      { kind: "indexUnfinished", detail: expect.stringContaining(`${unindexed.length} of 30 files`) },
    ]);
    expect(await mentioning(workspaceOf(folder), "beta")).toHaveLength(30);
    expect(indexed).toHaveBeenCalledTimes(30);
  });

  test.each([
    ["while indexing", hurriedCall],
    ["while listing", expiredCall],
  ])("leaves a server going on, when stopped %s", async (_when, callOf) => {
    const folder = makeFolder(numbered(30));
    await settle();
    const server = new Workspace(folder.dir, settingsFrom({}, folder.env), { isServer: true });
    onTestFinished(() => server.close());
    const indexed = watchIndexing(slowly);
    const call = await callOf(indexed);
    await indexOf(server, call);
    expect(call.gaps.map(({ kind }) => kind)).toEqual(["indexUnfinished"]);
    await vi.waitFor(() => expect(indexed).toHaveBeenCalledTimes(30), { timeout: 60_000 });
  });

  test("reports progress, and stops the work when it is cancelled", async () => {
    const workspace = workspaceOf(makeFolder(numbered(100)));
    const indexed = watchIndexing(slowly);
    const stop = new AbortController();
    const onProgress = ({ total }) => stop.abort(new Error(`cancelled with ${total} to do`));
    await expect(indexOf(workspace, new Call({ signal: stop.signal, onProgress }))).rejects.toThrow("with 100 to do");
    expect(indexed.mock.calls.length).toBeLessThan(100);
  });
});
