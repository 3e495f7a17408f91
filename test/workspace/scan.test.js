import { execFileSync } from "node:child_process";
import fs, { chmodSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Call } from "../../src/evidence/call.js";
import { Git } from "../../src/git/run.js";
import { scanFiles } from "../../src/workspace/scan/scan.js";
import { asAnotherUser, expiredCall, workspaceOf } from "../support/internals.js";
import { makeFolder, makeRepo, tempDir } from "../support/repo.js";

const isPosix = process.platform !== "win32";
const repoWith = (files) => makeRepo([{ message: "start", files }]);
const scan = (workspace) => scanFiles(workspace, new Call());
const pathsIn = async (workspace) => (await scan(workspace)).files.map((file) => file.path);
const detailsIn = async (workspace) => (await scan(workspace)).skipped.map((each) => each.detail);

/** A workspace whose listing is old enough to be trusted, so that only a noticed change can renew it. */
async function warm(workspace) {
  await setTimeout(60);
  await scan(workspace);
  return workspace;
}

const IGNORE_RULES = {
  ".gitignore": "\ufeff*.log\nbuild/\n/top.txt\n# note.txt\n",
  "note.txt": "",
  "top.txt": "",
  "a.log": "",
  "build/out.js": "",
  "lib/.gitignore": "\ufeff!keep.log\r\n!build/\r\n/only-here.txt\r\ndeep/one.txt\r\n*.tmp  \r\n",
  "lib/top.txt": "",
  "lib/keep.log": "",
  "lib/drop.log": "",
  "lib/build/kept.js": "",
  "lib/only-here.txt": "",
  "lib/deep/only-here.txt": "",
  "lib/deep/one.txt": "",
  "lib/deep/two.tmp": "",
  "lib/more/deep/one.txt": "",
  "app/[id]/.gitignore": "secret.txt\n",
  "app/[id]/secret.txt": "",
  "app/[id]/page.tsx": "",
  "app/i/secret.txt": "",
  "UPPER.LOG": "",
  "-dash 'é'.txt": "",
};

describe("the file set", () => {
  test("agrees with git's, in a repository and in a plain folder", async () => {
    const repo = makeRepo();
    repo.git("config", "core.ignoreCase", "false");
    repo.write(IGNORE_RULES);
    const expected = repo.git("ls-files", "-z", "--others", "--exclude-standard").split("\0").filter(Boolean).sort();
    expect(expected).toContain("lib/build/kept.js");
    expect(await pathsIn(workspaceOf(repo))).toEqual(expected);
    expect(await pathsIn(workspaceOf(makeFolder(IGNORE_RULES)))).toEqual(expected);
  });

  test("of a plain folder agrees with git's under generated rules", async () => {
    const paths = ["a", "aba", "a.o", "b.c", "ab.o.c", "d/a", "d/b.o", "d/e/a.o", "d/e/b", "e/a/b.c", "e/d/ab"];
    const files = Object.fromEntries(paths.map((path) => [path, ""]));
    const [repo, plain] = [makeRepo(), makeFolder(files)];
    repo.write(files);
    const name = fc.constantFrom("a", "b*", "*.o", "d", "e", "*", "**", "?.c", "[ab].o", "*.[co]", "a*c", "a*a", "\\a");
    const rule = fc
      .tuple(fc.constantFrom("", "", "!", "/", "!/"), fc.array(name, { minLength: 1, maxLength: 2 }), fc.boolean())
      .map(([start, names, isFolder]) => start + names.join("/") + (isFolder ? "/" : ""));
    const rules = fc.array(rule, { maxLength: 3 }).map((lines) => `${lines.join("\n")}\n`);
    const workspace = workspaceOf(plain);
    const property = fc.asyncProperty(rules, rules, async (top, nested) => {
      for (const folder of [repo, plain]) folder.write({ ".gitignore": top, "d/.gitignore": nested });
      const shown = repo.git("ls-files", "--others", "--exclude-standard").split("\n").filter(Boolean);
      expect(await pathsIn(workspace)).toEqual(shown.sort());
    });
    await fc.assert(property, { seed: 1, numRuns: 80 });
  });

  test("has a tracked file that a rule matches, and no deleted one", async () => {
    const repo = repoWith({ "kept.log": "", "gone.txt": "" });
    repo.write({ ".gitignore": "*.log\n", "gone.txt": null, "new.log": "" });
    expect(await pathsIn(workspaceOf(repo))).toEqual([".gitignore", "kept.log"]);
  });

  test("leaves out receipts and the cache, even where they are tracked", async () => {
    const files = { "a.ts": "", ".wherefore/r.json": "", "sub/.wherefore/r.json": "", "state/r.json": "", "c/x": "" };
    for (const folder of [repoWith(files), makeFolder({ ...files, "sub/.git/config": "" })]) {
      const env = { ...folder.env, WHEREFORE_CACHE_DIR: join(folder.dir, "c") };
      expect(await pathsIn(workspaceOf(folder, { env, stateDir: join(folder.dir, "state") }))).toEqual(["a.ts"]);
    }
  });

  test("of a subfolder is that folder's, under the rules above it", async () => {
    const repo = repoWith({ "top.ts": "", "pkg/a.ts": "", "pkg/b/c.ts": "", "pkg2/d.ts": "" });
    repo.write({ "pkg/x.tmp": "" });
    const workspace = await warm(workspaceOf({ ...repo, dir: join(repo.dir, "pkg") }));
    expect(await pathsIn(workspace)).toEqual(["a.ts", "b/c.ts", "x.tmp"]);
    repo.write({ ".gitignore": "*.tmp\n" });
    expect(await pathsIn(workspace)).toEqual(["a.ts", "b/c.ts"]);
  });

  test("of a folder that its repository ignores is that of a plain folder", async () => {
    const repo = repoWith({ ".gitignore": "vendor/\n", "vendor/lib/a.ts": "" });
    expect(await pathsIn(workspaceOf({ ...repo, dir: join(repo.dir, "vendor/lib") }))).toEqual(["a.ts"]);
  });

  test("of a linked worktree is its own, and is not repeated in the main one", async () => {
    const repo = repoWith({ "a.ts": "" });
    repo.git("worktree", "add", "--quiet", "side");
    repo.write({ "side/b.ts": "" });
    expect(await pathsIn(workspaceOf({ ...repo, dir: join(repo.dir, "side") }))).toEqual(["a.ts", "b.ts"]);
    expect(await pathsIn(workspaceOf(repo))).toEqual(["a.ts"]);
  });

  test("takes in a submodule while it is checked out", async () => {
    const inner = repoWith({ "lib.ts": "", ".gitignore": "*.tmp\n" });
    const repo = repoWith({ "a.ts": "" });
    repo.git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", inner.dir, "deps/inner");
    repo.commit("add", { "deps/inner/x.tmp": "", "deps/inner/new.ts": "" });
    const workspace = await warm(workspaceOf(repo));
    const inside = [".gitignore", "lib.ts", "new.ts"].map((name) => `deps/inner/${name}`);
    expect(await pathsIn(workspace)).toEqual([".gitmodules", "a.ts", ...inside]);
    repo.git("submodule", "deinit", "--force", "--all");
    expect(await pathsIn(workspace)).toEqual([".gitmodules", "a.ts"]);
  });

  test("is still found when git's index is damaged", async () => {
    const repo = repoWith({ "a.ts": "" });
    repo.write({ ".git/index": "not an index, but long enough to be taken for one" });
    expect(await pathsIn(workspaceOf(repo))).toEqual(["a.ts"]);
  });

  test("past 500,000 files is refused", async () => {
    const repo = repoWith({ "a.ts": "" });
    const blob = repo.git("rev-parse", "HEAD:a.ts");
    const input = Array.from({ length: 500_000 }, (_, i) => `100644 ${blob}\tf${100_000 + i}\n`).join("");
    execFileSync("git", ["update-index", "--index-info"], { cwd: repo.dir, env: repo.env, input });
    await expect(scan(workspaceOf(repo))).rejects.toMatchObject({ kind: "overLimit" });
  });
});

describe.runIf(isPosix)("what is not safe to read", () => {
  test.each([repoWith, makeFolder])("a pipe, a link loop and a link that leaves are named (%#)", async (make) => {
    const folder = make({ "a.ts": "", ".gitignore": "*.sock\n" });
    execFileSync("mkfifo", ["pipe", "quiet.sock"], { cwd: folder.dir });
    symlinkSync("loop", join(folder.dir, "loop"));
    symlinkSync(makeFolder({ "key.txt": "" }).dir, join(folder.dir, "out"));
    symlinkSync("a.ts", join(folder.dir, "alias.ts"));
    symlinkSync(".", join(folder.dir, "self"));
    const workspace = workspaceOf(folder);
    expect(await pathsIn(workspace)).toEqual([".gitignore", "a.ts"]);
    expect(await detailsIn(workspace)).toEqual([
      "loop is a link that loops",
      "out is a link that leaves the workspace",
      "pipe is not a regular file",
    ]);
  });

  test("a tracked folder that became a link is not followed", async () => {
    const repo = repoWith({ "src/deep/key.txt": "ours" });
    const workspace = await warm(workspaceOf(repo));
    rmSync(join(repo.dir, "src"), { recursive: true });
    symlinkSync(makeFolder({ "deep/key.txt": "theirs" }).dir, join(repo.dir, "src"));
    expect(await pathsIn(workspace)).toEqual([]);
  });

  test("an unreadable folder is named", async () => {
    const folder = makeFolder({ "a.ts": "", "locked/b.ts": "" });
    chmodSync(folder.dir, 0o755);
    chmodSync(join(folder.dir, "locked"), 0);
    onTestFinished(() => chmodSync(join(folder.dir, "locked"), 0o700));
    const workspace = workspaceOf(folder);
    await scan(workspaceOf(makeFolder()));
    expect(await asAnotherUser(() => detailsIn(workspace))).toEqual(["locked/ cannot be read; check its permissions"]);
  });
});

describe("a warm scan", () => {
  test("starts no git, also after an edit, a save by renaming and a receipt", async () => {
    const repo = repoWith({ "src/a.ts": "one", ".gitignore": "out/\n", "out/x": "" });
    const workspace = await warm(workspaceOf(repo));
    const start = vi.spyOn(Git.prototype, "start");
    onTestFinished(() => start.mockRestore());
    const before = await scan(workspace);
    repo.write({ ".wherefore/receipts/r.json": "", "out/y": "" });
    expect(await scan(workspace)).toBe(before);
    repo.write({ "src/a.new": "two" });
    renameSync(join(repo.dir, "src/a.new"), join(repo.dir, "src/a.ts"));
    expect((await scan(workspace)).files[1].stamp).not.toBe(before.files[1].stamp);
    expect(start).not.toHaveBeenCalled();
  });

  test("sees a new file in a folder that was empty, or held only ignored files", async () => {
    const repo = repoWith({ ".gitignore": "*.log\n", "logs/a.log": "" });
    mkdirSync(join(repo.dir, "x/y/z"), { recursive: true });
    const workspace = workspaceOf(repo);
    for (const path of ["x/y/z/new.ts", "logs/README"]) {
      await warm(workspace);
      repo.write({ [path]: "" });
      expect(await pathsIn(workspace)).toContain(path);
    }
  });

  test("sees a change to each source of ignore rules, and a forced add", async () => {
    const repo = repoWith({ "sub/.gitignore": "#\n" });
    const named = join(tempDir(), "rules");
    repo.write({ "sub/a": "", b: "", c: "", d: "", e: "" });
    const workspace = workspaceOf(repo);
    const check = async (change, expected) => {
      await warm(workspace);
      change();
      expect((await pathsIn(workspace)).join(" ")).toBe(`${expected} sub/.gitignore`);
    };
    await check(() => repo.write({ "sub/.gitignore": "a\n" }), "b c d e");
    await check(() => repo.write({ ".git/info/exclude": "b\n" }), "c d e");
    mkdirSync(join(repo.env.HOME, ".config/git"), { recursive: true });
    await check(() => writeFileSync(join(repo.env.HOME, ".config/git/ignore"), "c\n"), "d e");
    await check(() => repo.git("config", "--global", "core.excludesFile", named), "c d e");
    await check(() => writeFileSync(named, "d\n"), "c e");
    await check(() => repo.git("add", "--force", "b"), "b c e");
  });

  test("sees an edit that leaves the size and every time as they were", async () => {
    const folder = makeFolder({ "a.ts": "one" });
    // A file system whose clock has not ticked since the file was written.
    const frozen = Object.assign(fs.lstatSync(join(folder.dir, "a.ts")), { ctimeMs: Date.now() + 60_000 });
    const { lstatSync } = fs;
    const spy = vi.spyOn(fs, "lstatSync");
    spy.mockImplementation((path, options) => (path.endsWith("a.ts") ? frozen : lstatSync(path, options)));
    syncBuiltinESMExports();
    onTestFinished(() => {
      spy.mockRestore();
      syncBuiltinESMExports();
    });
    const workspace = workspaceOf(folder);
    const before = await scan(workspace);
    folder.write({ "a.ts": "two" });
    expect((await scan(workspace)).files[0].stamp).not.toBe(before.files[0].stamp);
    expect(spy).toHaveReturnedWith(frozen);
  });

  test("follows a call that ran out of time", async () => {
    const workspace = workspaceOf(repoWith({ "a.ts": "" }));
    const call = await expiredCall();
    const [late, next] = await Promise.allSettled([scanFiles(workspace, call), pathsIn(workspace)]);
    expect(late.reason.gap.kind).toBe("timeout");
    expect(next.value).toEqual(["a.ts"]);
  });
});
