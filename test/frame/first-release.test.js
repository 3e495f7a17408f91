// What version 0.1.0 printed and stored still holds. A failure here means a break: the fixture is never rewritten.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { commitsOf, index, reader, STORES } from "../store/support.js";
import { cli } from "../support/doors.js";
import { fieldsOf, releaseRepo } from "./first-release.js";

const { commands, namespace, records } = JSON.parse(readFileSync("test/fixtures/release-0.1.0.json", "utf8"));

test("its commands keep their flags, their exit codes and every field of their JSON", async () => {
  const repo = releaseRepo();
  for (const { args, code, fields } of commands) {
    const ran = await cli(repo, [...args, "--json"]);
    expect([ran.code, ran.stderr], args.join(" ")).toEqual([code, ""]);
    const present = fieldsOf(JSON.parse(ran.stdout));
    expect
      .soft(
        fields.filter((field) => !present.includes(field)),
        args.join(" "),
      )
      .toEqual([]);
  }
});

test("its receipt of every tool opens whole, and verifies against the sources", async () => {
  const repo = releaseRepo();
  for (const { receipt } of commands) {
    repo.write({ [`.wherefore/receipts/${receipt.id}.json`]: JSON.stringify(receipt) });
    expect(JSON.parse((await cli(repo, ["explain", receipt.id, "--json"])).stdout)).toEqual(receipt);
    const { ok, pieces } = JSON.parse((await cli(repo, ["verify", receipt.id, "--json"])).stdout);
    expect([ok, pieces.map(({ state }) => state)], receipt.tool).toEqual([true, receipt.kept.map(() => "same")]);
  }
});

test("its Upstash records are read, and added to", async () => {
  const [store, repo] = [await STORES.upstash(), releaseRepo()];
  store.fake.namespaces.set(namespace, new Map(records.map((record) => [record.id, record])));
  const found = await reader(repo, store).searchHistory({ query: "maxDelay" });
  expect([new Set(commitsOf(found)), found.gaps]).toEqual([new Set(repo.commits.slice(-2)), []]);
  expect(store.fake.server.requests.map(({ url }) => url.pathname)).toContain(`/query-data/${namespace}`);
  repo.commit("One more");
  expect((await index(repo, store)).history.added).toBe(1);
});
