import { execFileSync } from "node:child_process";
import { readdirSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Call } from "../../src/evidence/call.js";
import { LocalIndex } from "../../src/store/local.js";
import { openHistory } from "../../src/history/history.js";
import { indexerOf } from "../../src/history/index/indexer.js";
import { rankCommits } from "../../src/history/search/rank.js";
import { viewOf } from "../../src/history/index/view.js";
import { Workspace } from "../../src/workspace/workspace.js";
import { cloneOf, commitsOf, retryRepo } from "../store/support.js";
import { cli, library } from "../support/doors.js";
import { expiredCall, workspaceOf } from "../support/internals.js";
import { addManyCommits } from "../support/many-commits.js";
import { cleanEnv, makeRepo } from "../support/repo.js";

const kinds = ({ gaps }) => gaps.map(({ kind }) => kind);
const fresh = (repo) => library({ dir: repo.dir, env: cleanEnv() });

test("a finished index gives the same bytes, whatever was indexed before it", async () => {
  const repo = retryRepo();
  const used = library(repo);
  const ask = (workspace) => workspace.searchHistory({ query: "jitter gadget backoff", topK: 3 });
  addManyCommits(repo, 80);
  await ask(used);
  repo.git("reset", "--quiet", "--hard", "HEAD~30");
  repo.commit("More jitter");
  await ask(used);
  repo.git("commit", "--quiet", "--amend", "--allow-empty", "--message", "Less backoff");
  const [warm, cold] = [await ask(used), await ask(fresh(repo))];
  expect(warm.gaps).toEqual([]);
  expect(warm).toEqual(cold);
  expect(warm.text).not.toContain("More jitter");
});

test("a new commit costs only itself", async () => {
  const repo = retryRepo();
  const workspace = workspaceOf(repo);
  const rank = async (call = new Call()) =>
    rankCommits(await openHistory(workspace, {}, call), { text: "cap", limit: 1 }, call);
  await rank();
  const added = repo.commit("Cap it", { "cap.js": "60\n" });
  const [register, save] = ["register", "save"].map((method) => vi.spyOn(LocalIndex.prototype, method));
  expect((await rank()).commits[0].commit.id).toBe(added);
  expect(register.mock.calls).toEqual([[[added]]]);
  expect(save.mock.calls.map(([, batch]) => batch.size)).toEqual([1, 1]);
  vi.restoreAllMocks();
});

test("a long history is searched by message at once, with a gap, and a server finishes it when idle", async () => {
  const repo = retryRepo();
  addManyCommits(repo, 1100);
  const server = new Workspace(repo.dir, workspaceOf(repo).settings, { isServer: true });
  const call = new Call();
  const history = await openHistory(server, {}, call);
  const { commits } = await rankCommits(history, { text: "jitter", limit: 1 }, call);
  expect([commits[0].commit.id, kinds(call)]).toEqual([repo.commits[1], ["indexUnfinished"]]);
  const { index, all } = await viewOf(history, call);
  await vi.waitUntil(() => index.unfinished(all, 7).length === 0, { timeout: 100_000, interval: 200 });
  await server.close();
  expect((await cli(repo, ["index"])).stdout).toContain("history: 1103 commits, 0 new");
});

test.runIf(process.platform !== "win32")("a server stops indexing when idle if git can read nothing", async () => {
  const repo = retryRepo();
  execFileSync("mkfifo", [join(repo.dir, ".gitattributes")]);
  const server = new Workspace(repo.dir, workspaceOf(repo).settings, { isServer: true });
  const [call, endOfIdleCall] = [new Call(), vi.spyOn(Call.prototype, "end")];
  onTestFinished(() => server.close().then(() => vi.restoreAllMocks()));
  await rankCommits(await openHistory(server, {}, call), { text: "jitter", limit: 1 }, call);
  expect(kinds(call)).toEqual(["skippedFile", "indexUnfinished"]);
  await vi.waitUntil(() => endOfIdleCall.mock.calls.length > 0, { timeout: 30_000, interval: 200 });
});

test.each([{}, { since: "1990-01-01" }])(
  "a call that opens a long history again does not wait again: %j",
  async (scope) => {
    const repo = retryRepo();
    addManyCommits(repo, 1100);
    const [workspace, call] = [workspaceOf(repo), new Call()];
    const rank = async () => rankCommits(await openHistory(workspace, scope, call), { text: "jitter", limit: 1 }, call);
    await rank();
    const save = vi.spyOn(LocalIndex.prototype, "save");
    expect((await rank()).commits[0].commit.id).toBe(repo.commits[1]);
    expect(save).not.toHaveBeenCalled();
    vi.restoreAllMocks();
  },
);

test("a call past its deadline does not wait behind another's listing", async () => {
  const [workspace, late] = [workspaceOf(retryRepo()), await expiredCall()];
  const { repository, tip } = await openHistory(workspace, {}, new Call());
  const indexer = indexerOf(workspace, repository);
  const listing = indexer.reach(tip, new Call()).then(() => "listed");
  expect(await Promise.race([listing, indexer.reach(tip, late).catch(({ gap }) => gap.kind)])).toBe("timeout");
  await listing;
});

test("diffs are indexed newest first, and each slice goes on from the last", async () => {
  const repo = retryRepo();
  addManyCommits(repo, 247);
  const [workspace, call] = [workspaceOf(repo), new Call()];
  const history = await openHistory(workspace, {}, call);
  const { index, all } = await viewOf(history, call);
  const slice = () => indexerOf(workspace, history.repository).advance(all, { summariesMs: 60_000, hunksMs: 0 }, call);
  expect([await slice(), await slice()]).toEqual([
    { messages: 0, hunks: 150 },
    { messages: 0, hunks: 50 },
  ]);
  expect(index.idsOf(all, index.unfinished(all, 7)).slice(-3)).toEqual(repo.commits.toReversed());
});

test("a truncated index, and a cache folder that cannot be written, give the same answer", async () => {
  const repo = retryRepo();
  const ask = async (env) => (await cli({ dir: repo.dir, env }, ["history", "legacyDelay"])).stdout;
  const expected = await ask(repo.env);
  expect(expected).toContain("2 hits");
  const cache = repo.env.WHEREFORE_CACHE_DIR;
  const files = readdirSync(cache, { recursive: true }).filter((name) => /history-.*\.db(-wal)?$/.test(name));
  expect(files).not.toEqual([]);
  for (const file of files) truncateSync(join(cache, file), statSync(join(cache, file)).size >> 1);
  expect(await ask(repo.env)).toBe(expected);
  const blocked = cleanEnv();
  writeFileSync(blocked.WHEREFORE_CACHE_DIR, "");
  expect(await ask(blocked)).toBe(expected);
});

test("a shallow clone's cut-off commit is not credited with every line, and deepening mends the index", async () => {
  const repo = retryRepo();
  const clone = cloneOf(repo, "--depth=2");
  const workspace = library(clone);
  const ask = (asked) => asked.searchHistory({ query: "sendRequest legacyDelay" });
  const shallow = await ask(workspace);
  expect([commitsOf(shallow), kinds(shallow)]).toEqual([[repo.commits[2]], ["shallowClone"]]);
  clone.git("fetch", "--quiet", "--unshallow");
  const deep = await ask(workspace);
  expect(deep.citations).toHaveLength(3);
  expect(deep).toEqual(await ask(fresh(clone)));
});

test.each(["blob:none", "tree:0"])("a partial clone (%s) is searched by message, with a gap", async (filter) => {
  const repo = retryRepo();
  repo.git("config", "uploadpack.allowFilter", "true");
  const clone = cloneOf(repo, `--filter=${filter}`, "--no-checkout");
  const found = await library(clone).searchHistory({ query: "jitter" });
  expect([commitsOf(found), kinds(found)]).toEqual([[repo.commits[1]], ["missingObject"]]);
});

test("one lost object spoils only the commits that need it", async () => {
  const repo = retryRepo();
  const blob = repo.git("rev-parse", "HEAD:retry.js");
  rmSync(join(repo.dir, ".git", "objects", blob.slice(0, 2), blob.slice(2)), { force: true });
  repo.commit("Later", { "retry.js": null, "later.js": "laterName();\n" });
  const found = await library(repo).searchHistory({ query: "sendRequest" });
  expect([commitsOf(found), kinds(found)]).toEqual([[repo.commits[0]], ["missingObject"]]);
});

test("a clone without its largest files is indexed past them, and spoils no neighbour", async () => {
  const steps = ["alpha", "beta", "gamma", "delta", "epsilon"].flatMap((word) => [
    { message: "Code", files: { [`${word}.js`]: `${word}Name();\n` } },
    { message: "Data", files: { "rows.csv": `${word}\n`.repeat(2000) } },
  ]);
  const repo = makeRepo(steps);
  repo.git("config", "uploadpack.allowFilter", "true");
  const workspace = library(cloneOf(repo, "--filter=blob:limit=2k", "--no-checkout"));
  const found = await workspace.searchHistory({ query: "name" });
  expect([found.citations.length, kinds(found)]).toEqual([5, ["missingObject"]]);
});

test("a subfolder, a submodule and SHA-256 ids each answer from their own history", async () => {
  const repo = makeRepo(
    [
      { message: "Tune the cache here", files: { "app/a.js": "a\n", "secret.js": "outsideName();\n" } },
      { message: "Tune the cache elsewhere", files: { "secret.js": "b\n" } },
    ],
    { initFlags: ["--object-format=sha256"] },
  );
  const app = library({ dir: join(repo.dir, "app"), env: repo.env });
  expect(commitsOf(await app.searchHistory({ query: "cache" }))).toEqual([repo.commits[0]]);
  expect(commitsOf(await app.searchHistory({ query: "outsideName secret" }))).toEqual([]);

  const [outer, inner] = [makeRepo([{ message: "No jitter out here" }]), retryRepo()];
  outer.git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", inner.dir, "lib");
  const { citations } = await library(outer).searchHistory({ query: "sendRequest", path: "lib" });
  expect(citations).toMatchObject([{ commit: inner.commits[0], path: "lib/client.js" }]);
});
