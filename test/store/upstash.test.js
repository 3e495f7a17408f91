import { join } from "node:path";
import { expect, test } from "vitest";
import { Call } from "../../src/evidence/call.js";
import { Network } from "../../src/network/network.js";
import { UpstashStore } from "../../src/store/upstash.js";
import { serveJson } from "../support/loopback.js";
import { addManyCommits } from "../support/many-commits.js";
import { makeFolder, makeRepo } from "../support/repo.js";
import { fakeUpstash, TOKENS } from "../support/upstash.js";
import { cloneOf, commitsOf, index, reader, retryRepo, STORES } from "./support.js";

test("records keep format 1, a newer one is refused, and no telemetry is sent", async () => {
  const [store, repo] = [await STORES.upstash(), retryRepo()];
  await index(repo, store);
  const record = store.fake.namespaces.get(`wherefore-${repo.commits[0].slice(0, 24)}`).get(repo.commits[2]);
  expect(record.data).toBe("Tidy\nFiles: retry.js\nRemoved: export const legacyDelay 5");
  expect(record.metadata).toEqual({ format: 1, time: 1_700_172_800, names: ["602faa29"] });
  expect(store.fake.server.requests.flatMap(({ headers }) => Object.keys(headers)).join()).not.toContain("telemetry");
  record.metadata.format = 2;
  expect((await index(repo, store)).gaps[0].detail).toMatch(/format 2.*upgrade wherefore/);
});

test("the index's model finds a commit that shares no word with the query", async () => {
  const [store, repo] = [await STORES.upstash(), retryRepo()];
  store.fake.synonyms = { randomness: "jitter" };
  await index(repo, store);
  const found = await reader(repo, store).searchHistory({ query: "randomness" });
  expect(commitsOf(found)).toContain(repo.commits[1]);
  store.fake.synonyms = { wobble: "jitter" };
  const byMeaning = await reader(repo, store).searchHistory({ query: "wobble' OR time > 0" });
  expect([commitsOf(byMeaning)[0], byMeaning.gaps]).toEqual([repo.commits[1], []]);
  expect(byMeaning.text).not.toContain("no match");
});

test("an enormous commit stays within the limits", async () => {
  const names = Array.from({ length: 20_000 }, (_, i) => `generatedName${i}`).join("\n");
  const repo = makeRepo([{ message: `Import\n\n${"words ".repeat(4000)}`, files: { "names.txt": names } }]);
  expect(await index(repo, await STORES.upstash())).toMatchObject({ code: 0, history: { added: 1 } });
});

test("a spent quota stops the upload, and the next run sends only the rest", async () => {
  const [store, repo] = [await STORES.upstash(), retryRepo()];
  addManyCommits(repo, 347);
  store.fake.dailyUpdates = 200;
  expect(await index(repo, store)).toMatchObject({ code: 1, gaps: [{ kind: "rateLimited" }] });
  store.fake.dailyUpdates = 10_000;
  expect((await index(repo, store)).history.added).toBe(150);
  expect(store.fake.updates).toBe(350);
});

test("an index with no model, and one that lags behind its uploads, are named", async () => {
  const [store, repo] = [await STORES.upstash(), retryRepo()];
  store.fake.hasModel = false;
  expect((await index(repo, store)).gaps[0].detail).toContain("Embedding data");
  Object.assign(store.fake, { hasModel: true, isLagging: true });
  await index(repo, store);
  expect((await reader(repo, store).searchHistory({ query: "jitter" })).gaps).toMatchObject([
    { kind: "indexUnfinished" },
  ]);
});

test("a store that hangs leaves time for the local answer, and is not waited for again at once", async () => {
  const [store, repo] = [await STORES.upstash(), retryRepo()];
  const silent = await serveJson(() => "hang");
  const workspace = reader(repo, store, { storeEnv: store.envAt(silent.url), timeout: 8 });
  for (const _ of [1, 2]) {
    const found = await workspace.searchHistory({ query: "jitter" });
    expect([commitsOf(found)[0], found.gaps[0].kind]).toEqual([repo.commits[1], "unavailable"]);
  }
  expect(silent.requests).toHaveLength(1);
});

test("a partial clone uploads no commit without its diff", async () => {
  const [store, repo] = [await STORES.upstash(), retryRepo()];
  repo.git("config", "uploadpack.allowFilter", "true");
  const upload = await index(cloneOf(repo, "--filter=blob:none", "--no-checkout"), store);
  expect([upload.code, await store.ids()]).toEqual([1, []]);
});

/** What the store nominates from `others` commits that say `usual`, and then one with the fields of `last`. */
async function nominated(text, { others, usual, last, ...settings }) {
  const { server } = Object.assign(await fakeUpstash(), settings);
  const [store, call] = [
    new UpstashStore({ url: server.url, token: TOKENS.write, network: new Network({}) }),
    new Call(),
  ];
  const blank = { time: 1, subject: usual, body: "", paths: [], added: [], removed: [], touched: [] };
  const commits = Array.from({ length: others }, (_, i) => ({ ...blank, id: `other${i}` }));
  await store.add("key", [...commits, { ...blank, id: "last", ...last }], call);
  await store.repositories(call);
  return { ...(await store.nominate("key", { text, limit: 5, sinceTime: 0, untilTime: 2 }, call)), gaps: call.gaps };
}

test("a name is found far from the query's meaning, and where it may have been passed over there is a gap", async () => {
  const story = { usual: "Tidy", last: { touched: ["legacyDelay"] } };
  expect(await nominated("legacyDelay", { ...story, others: 500 })).toMatchObject({ byWords: ["last"], gaps: [] });
  expect(await nominated("legacyDelay", { ...story, others: 2100 })).toMatchObject({
    byWords: [],
    gaps: [{ detail: expect.stringContaining("passed over") }],
  });
});

test("a BM25 index puts a rare word before common ones", async () => {
  const story = { isBm25: true, others: 20, usual: "Fix the test", last: { subject: "Jitter" } };
  expect((await nominated("fix the jitter", story)).byMeaning[0]).toBe("last");
});

test("two clones side by side each find the commit that the store lacks", async () => {
  const [store, repo, folder] = [await STORES.upstash(), retryRepo(), makeFolder()];
  await index(repo, store);
  const clone = (name) => repo.git("clone", "--quiet", repo.dir, join(folder.dir, name));
  const workspace = reader(folder, store);
  clone("first");
  // Its index then numbers the commits in another order than that of a later clone.
  await workspace.searchHistory({ query: "jitter", path: "first" });
  const id = repo.commit("Turn on keepalive", { "net.js": "keepalive();\n" });
  repo.git("-C", join(folder.dir, "first"), "pull", "--quiet");
  clone("second");
  for (const path of ["first", "second"])
    expect(commitsOf(await workspace.searchHistory({ query: "keepalive", path }))).toContain(id);
});
