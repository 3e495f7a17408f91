import { describe, expect, test } from "vitest";
import { webLinksOf } from "../../src/forge/links.js";
import { AFTER, AT, BEFORE, LINE, REASON, visitForge, shownIn, WITH_REASON } from "../support/backoff.js";
import { cli, library } from "../support/doors.js";
import { hasGitea, onGitea } from "../support/gitea.js";
import { makeRepo, tempDir } from "../support/repo.js";

const QUESTION = "Why is this delay random?";

/** A pull request of two commits, of which the first adds the line. Main moves on meanwhile. */
async function proposed(fields, options) {
  const repo = makeRepo([{ message: "start", files: { "retry.js": BEFORE } }]);
  const gitea = await onGitea(repo, options);
  repo.commit("other work", { "other.js": "export const other = 1;\n" });
  repo.git("push", "--quiet", "origin", "main");
  repo.git("checkout", "--quiet", "-b", "topic", "main~");
  repo.commit("update", { "retry.js": AFTER });
  repo.commit("notes", { "notes.txt": "none\n" });
  return { repo, gitea, number: await gitea.propose({ title: "Update", ...fields }) };
}
const reviewOf = (body) => ({ event: "COMMENT", body: "", comments: [{ path: "retry.js", new_position: 2, body }] });
const online = (repo, args) => cli(repo, args, { offline: false });

describe.skipIf(!hasGitea)("on a real Gitea", { timeout: 180_000 }, () => {
  test.each(["merge", "squash", "rebase"])("the review of a line gives its reason after a %s", async (style) => {
    const { repo, gitea, number } = await proposed();
    await gitea.reviewer("POST", `/pulls/${number}/reviews`, reviewOf(QUESTION));
    await gitea.author("POST", `/pulls/${number}/reviews`, reviewOf(REASON));
    await gitea.reviewer("POST", `/pulls/${number}/reviews`, { event: "APPROVED", body: "LGTM" });
    await gitea.merge(number, style);

    const report = await library(repo, { offline: false }).traceLine(AT);
    expect(report.gaps).toEqual([]);
    expect(shownIn(report)[0]).toMatchObject({ kind: "review", quote: WITH_REASON, author: "author" });
    expect(shownIn(report)[0].url).toContain(`${gitea.webUrl}/pulls/${number}`);
    expect(report.text).not.toContain("unconfirmed");
    expect(JSON.stringify(report)).not.toContain(repo.env.GITEA_TOKEN);
    expect(await online(repo, ["verify", report.receipt.id])).toMatchObject({ code: 0 });

    const { forge, read } = await visitForge(repo);
    const [question, answer] = (await read({ number })).filter(({ onCode }) => onCode);
    expect(answer.onCode).toEqual({ path: "retry.js", lines: [LINE], above: [BEFORE.split("\n")[0]] });
    expect([question.source.text, answer.conversation]).toEqual([QUESTION, question.conversation]);
    expect(await forge.pullRequestOf(repo.commits[1])).toBeUndefined();
    expect((await forge.thread({ number })).change.branch).toBe("topic");
  });

  test("the issue that a pull request closes is read, searched, checked against and verified", async () => {
    const { repo, gitea, number } = await proposed({ body: "Fixes #2" });
    const body = "Randomise the delay, because otherwise the server crashes when all clients reconnect at once.";
    await gitea.author("POST", "/issues", { title: "Reconnect storm", body });
    await gitea.merge(number, "squash");
    const { forge } = await visitForge(repo);
    expect(await forge.search(["storm"])).toMatchObject([{ thread: "issue #2" }]);

    repo.write({ "retry.js": BEFORE });
    expect((await online(repo, ["check", "--gitea"])).stdout).toContain(body);
    repo.write({ "retry.js": AFTER });
    const { reasons, receipt } = await library(repo, { offline: false }).traceLine(AT);
    expect(reasons).toMatchObject([{ kind: "issue", url: `${gitea.webUrl}/issues/2` }]);
    await gitea.author("PATCH", "/issues/2", { body: "Never mind." });
    expect(await online(repo, ["verify", receipt.id])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("changed"),
    });
  });

  test("reading ahead takes every page and no draft, then only what changed, and serves --offline", async () => {
    const { repo, gitea, number } = await proposed({ body: REASON });
    await gitea.author("POST", `/pulls/${number}/reviews`, {
      ...reviewOf("An unsent draft."),
      event: "PENDING",
      body: "Unsent.",
    });
    await gitea.merge(number, "merge");
    for (let i = 0; i < 51; i++) await gitea.reviewer("POST", "/issues", { title: `Report ${i}` });
    const index = async () =>
      (await online(repo, ["index", "--gitea"])).stdout.split("\n").find((line) => line.startsWith("gitea"));
    expect(await index()).toBe("gitea: 52 new or changed threads read");
    await gitea.reviewer("POST", "/issues/2/comments", { body: "The thundering herd is back." });
    expect(await index()).toBe("gitea: 1 new or changed thread read");

    const search = async (query) => (await library(repo).searchHistory({ query })).citations.map(({ url }) => url);
    expect(await search("thundering herd")).toEqual([
      expect.stringContaining(`${gitea.webUrl}/issues/2#issuecomment-`),
    ]);
    expect(await search("unsent draft")).toEqual([]);
    expect(await library(repo).traceLine(AT)).toMatchObject({ gaps: [], reasons: [{ quote: WITH_REASON }] });
  });

  test("the reviews after a page that is short of someone's unsent draft are read", async () => {
    const { repo, gitea, number } = await proposed();
    await gitea.reviewer("POST", `/pulls/${number}/reviews`, { event: "PENDING", body: "Unsent." });
    for (let i = 1; i <= 50; i++)
      await gitea.author("POST", `/pulls/${number}/reviews`, { event: "COMMENT", body: `Review ${i}` });
    const { read } = await visitForge(repo);
    expect((await read({ number })).map(({ source }) => source.text)).toContain("Review 50");
  });

  test("a repository whose issues are turned off is searched with no gap", async () => {
    const { repo, gitea } = await proposed();
    await gitea.author("PATCH", "", { has_issues: false });
    const { forge, call } = await visitForge(repo);
    await forge.search(["storm"]);
    expect(call.gaps).toEqual([]);
  });

  test("its pages are where the links say, and a token that is wrong or missing is named", async () => {
    const { repo, gitea, number } = await proposed({ body: REASON }, { isPrivate: false });
    await gitea.merge(number, "squash");
    const links = await webLinksOf((await visitForge(repo)).workspace);
    const head = repo.git("rev-parse", "HEAD");
    for (const url of [links.commit(head), links.file(head, "retry.js", 1, 2)])
      expect((await fetch(url)).status).toBe(200);

    const traceWith = (GITEA_TOKEN) => {
      const env = { ...repo.env, GITEA_TOKEN, WHEREFORE_CACHE_DIR: tempDir() };
      return library({ ...repo, env }, { offline: false }).traceLine(AT);
    };
    expect(await traceWith("")).toMatchObject({ gaps: [], reasons: [{ quote: WITH_REASON }] });
    expect((await traceWith("wrong")).gaps).toMatchObject([
      { detail: expect.stringContaining("(401); check GITEA_TOKEN") },
    ]);
    expect((await online(repo, ["doctor", "--online"])).stdout).toMatch(/ok +Gitea +answered/);
    await gitea.author("PATCH", "", { private: true });
    expect((await traceWith("")).gaps[0].detail).toContain("or it is private; set GITEA_TOKEN");
  });
});
