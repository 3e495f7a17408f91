import { once } from "node:events";
import { existsSync, readdirSync, truncateSync, utimesSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { CHECKS } from "../../src/admin/doctor-checks.js";
import { CACHE_LIMIT_BYTES } from "../../src/cache/usage.js";
import { cli, library } from "../support/doors.js";
import { makeFolder, tempDir } from "../support/repo.js";

async function loopbackService(status) {
  const paths = [];
  const server = createServer((request, response) => {
    paths.push(request.url.split("?")[0]);
    response.writeHead(status, { "content-type": "application/json" }).end('{"data":[{"id":"model"}],"result":{}}');
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  const url = `http://127.0.0.1:${server.address().port}`;
  const secret = "private-value";
  const env = {
    GITHUB_API_URL: url,
    GITHUB_TOKEN: secret,
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: secret,
    UPSTASH_VECTOR_REST_URL: url,
    UPSTASH_VECTOR_REST_TOKEN: secret,
  };
  return { paths, env };
}

test("doctor passes, touches neither the project nor a service, and prints nothing private", async () => {
  const [project, service] = [makeFolder({ "a.ts": "x\n" }), await loopbackService(200)];
  const { code, stdout } = await cli({ ...project, env: { ...project.env, ...service.env } }, ["doctor", "--json"], {
    offline: false,
  });
  const { checks, services } = JSON.parse(stdout);
  expect(checks.map(({ name, status }) => `${name} ${status}`)).toEqual(
    ["Node", "git", "tokenizer", "grammars", "SQLite", "selection", "receipt", "trace", "MCP"].map(
      (name) => `${name} ok`,
    ),
  );
  const set = services.filter(({ status }) => status === "set");
  expect(set.map(({ name }) => name)).toEqual(["GitHub", "Claude", "Upstash"]);
  expect([code, service.paths, readdirSync(project.dir), readdirSync(project.env.HOME)]).toEqual([0, [], ["a.ts"], []]);
  expect(stdout).not.toMatch(/private-value|127\.0|wherefore-(test|doctor)-|node_modules/);
});

test.each([
  ["20.2.0", false],
  ["20.18.1", "20.18.1"],
  ["22.0.0", "22.0.0"],
])("doctor's check of Node %s gives %j", async (node, outcome) => {
  const versions = vi.spyOn(process, "versions", "get").mockReturnValue({ ...process.versions, node });
  onTestFinished(() => versions.mockRestore());
  expect(await CHECKS.find(({ name }) => name === "Node").run()).toBe(outcome);
});

test("doctor --online asks the services that are set, and each failure has a remedy", async () => {
  const [project, answering, refusing] = [makeFolder(), await loopbackService(200), await loopbackService(401)];
  const env = { ...project.env, ...answering.env, GITHUB_API_URL: refusing.env.GITHUB_API_URL, PATH: tempDir() };
  const { code, stdout } = await cli({ ...project, env }, ["doctor", "--online"], { offline: false });
  expect([code, new Set(answering.paths), refusing.paths]).toEqual([1, new Set(["/info", "/v1/models"]), ["/meta"]]);
  expect(stdout).toMatch(/failed +git +install git.*failed +GitHub .*check GITHUB_TOKEN.*ok +Claude.*does not prove/s);
  expect(stdout).not.toMatch(/private-value|ENOENT|wherefore-(test|doctor)-/);
});

test("clean removes this workspace's cache; the others and the receipts go only when asked", async () => {
  const cache = makeFolder({ "workspaces/not-ours/file": "x", "notes.txt": "x" });
  const [one, two] = [0, 1].map(() => makeFolder({ "a.ts": "const backoff = 1;\n" }));
  for (const folder of [one, two]) {
    folder.env.WHEREFORE_CACHE_DIR = cache.dir;
    await cli(folder, ["search", "backoff"]);
  }
  const caches = () => readdirSync(join(cache.dir, "workspaces")).filter((name) => /^[0-9a-f]{16}$/.test(name)).length;
  const receipts = () => readdirSync(join(one.dir, ".wherefore/receipts")).length;
  expect((await cli(one, ["clean", "--all", "--dry-run"])).stdout).toMatch(
    /KiB +this workspace's cache: would be removed/,
  );
  expect([caches(), receipts()]).toEqual([2, 1]);
  await cli(one, ["clean"]);
  expect([caches(), receipts()]).toEqual([1, 1]);
  await cli(one, ["clean", "--all"]);
  expect([caches(), receipts()]).toEqual([0, 1]);
  await cli(one, ["clean", "--receipts"]);
  expect([
    receipts(),
    existsSync(join(cache.dir, "workspaces/not-ours/file")),
    existsSync(join(cache.dir, "notes.txt")),
  ]).toEqual([0, true, true]);
});

// The large files are sparse, which NTFS would fill in.
test.skipIf(process.platform === "win32")(
  "a cache over its limit loses the workspace used least recently",
  async () => {
    const [older, newer] = ["a", "b"].map((digit) => `workspaces/${digit.repeat(16)}`);
    const cache = makeFolder({ [`${older}/index`]: "", [`${newer}/index`]: "" });
    [older, newer].forEach((entry, day) => {
      truncateSync(join(cache.dir, entry, "index"), CACHE_LIMIT_BYTES * 0.625);
      for (const path of [`${entry}/index`, entry]) utimesSync(join(cache.dir, path), day * 86_400, day * 86_400);
    });
    const folder = makeFolder({ "a.ts": "const backoff = 1;\n" });
    folder.env.WHEREFORE_CACHE_DIR = cache.dir;
    const workspace = library(folder);
    await workspace.searchCode({ query: "backoff" });
    await workspace.close();
    await library(folder).searchCode({ query: "backoff" });
    expect([older, newer].map((entry) => existsSync(join(cache.dir, entry)))).toEqual([false, true]);
  },
);

test("clean --receipts leaves a file that is only named like a receipt", async () => {
  const [project, state] = [makeFolder({ "a.ts": "x\n" }), makeFolder({ "receipts/1735689600.json": '{"total": 5}' })];
  await cli(project, ["read", "a.ts", "--state-dir", state.dir]);
  expect((await cli(project, ["clean", "--receipts", "--state-dir", state.dir])).stdout).toContain(
    "1 receipt: removed",
  );
  expect(readdirSync(join(state.dir, "receipts")).sort()).toEqual([".gitignore", "1735689600.json"]);
});
