import { describe, expect, test } from "vitest";
import { forgeOf, readAllThreads, rereadPost, searchReadPosts } from "../../src/forge/open.js";
import { keyTermsOf } from "../../src/text/terms.js";
import { visitForge } from "../support/backoff.js";
import { onGitHub, TOKEN } from "../support/github.js";
import { completed, hasRestSchema, violations } from "../support/github-schema.js";
import { serveJson } from "../support/loopback.js";
import { makeRepo } from "../support/repo.js";

const COMMIT = "a".repeat(40);
const numbered = (count) => Array.from({ length: count }, (_, i) => `comment ${i + 1}`);

async function setUp(threads, options) {
  const repo = makeRepo();
  const github = await onGitHub(repo, threads, options);
  const visit = async (how) => {
    const { read: readPosts, ...visited } = await visitForge(repo, how);
    const { workspace, repository } = visited;
    const read = async (number) => (await readPosts({ number })).map(({ source }) => source);
    const search = async (text) =>
      (await searchReadPosts(workspace, repository, keyTermsOf(text), 500)).map(({ source }) => source.text);
    return { ...visited, read, search };
  };
  return { github, visit };
}

test("the fake's REST replies are checked against GitHub's schema", ({ skip }) => {
  const remedy = "REST schema checks were skipped; run node scripts/github-schema.mjs";
  if (!hasRestSchema && !process.env.CI) {
    console.warn(remedy);
    skip();
  }
  const route = "/repos/{owner}/{repo}/issues/{issue_number}";
  const issue = completed(route, {});
  expect(violations(route, new URLSearchParams(), issue)).toEqual([]);
  expect(violations(route, new URLSearchParams("made=up"), { ...issue, number: "one" }), remedy).toHaveLength(2);
});

describe("reading a thread", () => {
  test("300 comments over several pages, a null body and a deleted user", async () => {
    const comments = [...numbered(299), { body: "last\r\nword", user: null }];
    const { visit } = await setUp([{ number: 1, title: "Slow start", comments }]);
    const posts = await (await visit()).read(1);
    expect(posts).toHaveLength(301);
    expect(posts[0].text).toBe("Slow start");
    expect([posts.at(-1).text, posts.at(-1).address]).toEqual([
      "last\nword",
      {
        kind: "thread_comment",
        url: "https://github.com/acme/widgets/issues/1#issuecomment-300",
        author: "ghost",
        date: "2023-11-01T10:00:00Z",
      },
    ]);
  });

  test("a number that is a discussion is read with all its replies, on Enterprise Server too", async () => {
    const comments = [{ body: "first", replies: numbered(120) }, ...numbered(60)];
    const options = { base: "/api/v3", remote: "git@code.corp.example:acme/widgets.git" };
    const { visit } = await setUp([{ number: 4, isDiscussion: true, body: "Why?", comments }], options);
    const posts = await (await visit()).read(4);
    expect(posts).toHaveLength(182);
    expect(new Set(posts.map(({ address }) => address.kind))).toEqual(new Set(["discussion"]));
    expect(await (await visit({ offline: true })).read(4)).toHaveLength(182);
  });

  test("a review that is still pending is not read", async () => {
    const { visit } = await setUp([
      { number: 2, commits: [COMMIT], reviews: ["sent", { body: "draft", isPending: true }] },
    ]);
    expect((await (await visit()).read(2)).map(({ text }) => text)).toEqual(["Thread 2", "sent"]);
  });

  test("a reply knows the post that it answers, and is found by that post's words", async () => {
    const onCode = (user, body, replyTo) => ({ path: "a.js", hunk: ["+wait(5);"], user, body, replyTo });
    const codeComments = [onCode("ben", "Why five?"), onCode("cy", "Typo."), onCode("ann", "The gateway needs it.", 1)];
    const comments = [
      { user: "ben", body: "Is it safe?" },
      { user: "cy", body: "I think so." },
      { user: "dee", body: "Nice." },
      { user: "ann", body: "@ben it is." },
    ];
    const { visit } = await setUp([{ number: 1, user: "ann", commits: [COMMIT], comments, codeComments }]);
    const { forge, search } = await visit();
    const replies = await forge.replies(await forge.thread({ number: 1 }));
    expect(
      replies.filter((post) => post.inReplyTo).map((post) => [post.inReplyTo, post.source.text, post.isByOpener]),
    ).toEqual([
      ["Is it safe?", "I think so.", false],
      ["Is it safe?", "@ben it is.", true],
      ["Why five?", "The gateway needs it.", true],
    ]);
    expect(await search("five")).toEqual(["Why five?", "The gateway needs it."]);
  });

  test("search words cannot leave the repository", async () => {
    const { github, visit } = await setUp([{ number: 1, body: "jitter" }]);
    const { forge } = await visit();
    expect(await forge.search(["jitter"])).toHaveLength(1);
    await forge.search(['x" OR repo:other/secret']);
    expect(github.requests.at(-1).url.searchParams.get("q")).toMatch(
      /^repo:acme\/widgets is:\S+ "x +OR repo other secret"$/,
    );
  });

  test("a search sends whole words in closed quotes, within GitHub's limit", async () => {
    const { github, visit } = await setUp([]);
    await (await visit()).forge.search(["x".repeat(300), "retry", "state$"]);
    expect(github.requests.at(-1).url.searchParams.get("q")).toMatch(/is:\S+ "retry" "state"$/);
  });

  test("a review of a file's last line is on that line, though the file has no final newline", async () => {
    const codeComments = [{ path: "a.js", hunk: [" first", "+last", "\\ No newline at end of file"], body: "Why?" }];
    const { forge } = await (await setUp([{ number: 1, commits: [COMMIT], codeComments }])).visit();
    const [{ onCode }] = await forge.replies(await forge.thread({ number: 1 }));
    expect(onCode).toEqual({ path: "a.js", lines: ["last"], above: ["first"] });
  });

  test("a token that may not read discussions is named, since asking again would not help", async () => {
    const { github, visit } = await setUp([]);
    github.intercept = ({ method }) => method === "POST" && { body: { errors: [{ type: "FORBIDDEN" }] } };
    const { read, call } = await visit();
    await read(4);
    expect(call.gaps).toMatchObject([{ detail: expect.stringContaining("the token may not read discussion #4") }]);
  });
});

describe("as GitHub's documentation has it", () => {
  test("a transferred issue's comments are at its new address", async () => {
    const { visit } = await setUp([{ repo: "acme/gadgets", number: 5, formerly: 1, comments: ["one"] }]);
    const { read, call } = await visit();
    expect([(await read(1)).length, call.gaps]).toEqual([2, []]);
  });

  test("one linked issue that may not be read hides no other, and does not stop reading ahead", async () => {
    const { visit } = await setUp([{ number: 1, commits: [COMMIT], closes: [null, 2] }, { number: 2 }]);
    const ahead = await visit();
    expect([await readAllThreads(ahead.workspace, ahead.call, "github"), ahead.call.gaps]).toEqual([2, []]);
    const { forge, call } = await visit();
    expect(await forge.closedBy(await forge.thread({ number: 1 }))).toMatchObject([{ number: 2 }]);
    expect(call.gaps).toMatchObject([{ detail: expect.stringContaining("may not read an issue linked to PR #1") }]);
  });

  test("reading ahead passes a thread that is refused, and tries it again on the next run", async () => {
    const { github, visit } = await setUp([{ number: 1 }, { number: 2, updatedAt: "2024-01-01T00:00:00Z" }]);
    const run = async () => {
      const { workspace, call } = await visit();
      return [await readAllThreads(workspace, call, "github"), call.gaps.length];
    };
    github.intercept = ({ url }) => url.pathname.endsWith("/issues/1") && { status: 403 };
    expect(await run()).toEqual([1, 1]);
    github.intercept = undefined;
    expect(await run()).toEqual([1, 0]);
  });

  test("a 410 means deleted only where it says so, and a retired version of the API is done without", async () => {
    const issue = { number: 1 };
    const { github, visit } = await setUp([issue], { token: null });
    const reread = async (how) => {
      const { workspace, repository, call } = await visit(how);
      return (await rereadPost(workspace, [repository], "https://github.com/acme/widgets/issues/1", call))?.text;
    };
    github.hasRetiredVersion = true;
    expect(await reread()).toBe("Thread 1");
    github.intercept = () => ({ status: 410, body: { message: "Issues are disabled for this repo" } });
    await expect(reread()).rejects.toMatchObject({ gap: { kind: "unavailable" } });
    expect(await reread({ offline: true })).toBe("Thread 1");
    github.intercept = undefined;
    issue.isDeleted = true;
    expect(await reread()).toBeUndefined();
  });

  test("an organisation's discussion is read again where the project's repository holds it", async () => {
    const url = "https://github.com/orgs/acme/discussions/7";
    const { workspace, repository, call } = await (await setUp([{ number: 7, isDiscussion: true, url }])).visit();
    const reread = (address) => rereadPost(workspace, [repository], address, call);
    expect((await reread(url)).text).toBe("Thread 7");
    await expect(reread(url.replace("acme", "other"))).rejects.toMatchObject({ gap: { kind: "unavailable" } });
  });
});

describe("the cache", () => {
  test("is revalidated by ETag, and sees an edit and a new page", async () => {
    const issue = { number: 1, body: "old words", comments: numbered(100) };
    const { github, visit } = await setUp([issue]);
    await (await visit()).read(1);
    github.requests.length = 0;
    await (await visit()).read(1);
    expect(github.requests.map(({ status }) => status)).toEqual([304, 304]);

    Object.assign(issue, { body: "new phrase", comments: numbered(101) });
    const { read, search } = await visit();
    expect(await read(1)).toHaveLength(102);
    expect([await search("words"), await search("phrases")]).toEqual([[], ["Thread 1\n\nnew phrase"]]);
  });

  test("answers --offline with no socket, and names what it lacks", async () => {
    const { github, visit } = await setUp([{ number: 1, comments: ["one"] }, { number: 2 }]);
    await (await visit()).read(1);
    const before = [github.sockets, github.requests.length];
    const { read, call } = await visit({ offline: true });
    expect([(await read(1)).length, (await read(2)).length]).toEqual([2, 0]);
    expect(call.gaps).toEqual([{ kind: "unavailable", detail: "#2 is not in the cache; ask without --offline" }]);
    const quiet = await visit({ reach: "cached" });
    expect([(await quiet.read(1)).length, await quiet.read(2), quiet.call.gaps]).toEqual([2, [], []]);
    expect([github.sockets, github.requests.length]).toEqual(before);
  });

  test("spares the anonymous quota", async () => {
    const { github, visit } = await setUp([{ number: 1 }], { token: null });
    for (let i = 0; i < 3; i++) await (await visit()).read(1);
    expect(github.paths()).toEqual(["/repos/acme/widgets", "/repos/acme/widgets/issues/1"]);
    expect(github.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
  });

  test("stands in, with a gap, while GitHub is down", async () => {
    const { github, visit } = await setUp([{ number: 1, comments: ["one"] }]);
    await (await visit()).read(1);
    github.intercept = () => ({ status: 503 });
    const { read, call } = await visit();
    expect(await read(1)).toHaveLength(2);
    expect(call.gaps).toMatchObject([{ kind: "unavailable" }]);
  });

  test("remembers a rate limit, so that no process asks again before it ends", async () => {
    const { github, visit } = await setUp([{ number: 1 }], { token: null });
    github.remaining = 0;
    for (let i = 0; i < 2; i++) {
      const { read, call } = await visit();
      await read(1);
      expect(call.gaps).toEqual([{ kind: "rateLimited", detail: expect.stringContaining("set GITHUB_TOKEN") }]);
    }
    expect(github.requests).toHaveLength(1);
  });
});

describe("the token", () => {
  test("follows a moved repository on the same host", async () => {
    const { github, visit } = await setUp([{ number: 1, repo: "acme/gadgets" }]);
    github.intercept = ({ url }) =>
      url.pathname.includes("widgets") && {
        status: 301,
        headers: { location: url.href.replace("widgets", "gadgets") },
      };
    expect(await (await visit()).read(1)).toHaveLength(1);
    expect(github.requests.at(-1).headers.authorization).toBe(`Bearer ${TOKEN}`);
  });

  test.each([
    ["a redirect", (url) => ({ status: 302, headers: { location: url } })],
    ["a paging link", (url) => ({ body: [], headers: { link: `<${url}>; rel="next"` } })],
  ])("is not led to another host by %s", async (_, pointTo) => {
    const elsewhere = await serveJson(() => ({ body: [] }));
    const { github, visit } = await setUp([{ number: 1, comments: ["one"] }]);
    github.intercept = ({ url }) => url.pathname.endsWith("/comments") && pointTo(`${elsewhere.url}/comments`);
    const { read, call } = await visit();
    await read(1);
    expect(elsewhere.sockets).toBe(0);
    expect(call.gaps).toEqual([
      { kind: "unavailable", detail: "GitHub pointed to another host, which was not followed" },
    ]);
  });
});

describe("a commit's pull request", () => {
  test("is the first that was merged, of several that hold it", async () => {
    const pull = (number, mergedAt) => ({
      number,
      commits: [COMMIT],
      mergeCommit: String(number).repeat(40),
      mergedAt,
    });
    const { visit } = await setUp([pull(1, null), pull(2, "2024-02-01T00:00:00Z"), pull(3, "2024-01-01T00:00:00Z")]);
    expect(await (await visit()).forge.pullRequestOf(COMMIT)).toMatchObject({ ref: { number: 3 }, confirmed: true });
  });

  test("is the parent's when origin is a fork that only copied the commit over", async () => {
    const threads = [
      { number: 1, repo: "me/widgets", commits: [COMMIT] },
      { number: 7, commits: [COMMIT] },
    ];
    const options = { remote: "git@github.com:me/widgets.git", parents: { "me/widgets": "acme/widgets" } };
    const { forge } = await (await setUp(threads, options)).visit();
    expect(await forge.pullRequestOf(COMMIT)).toMatchObject({
      ref: { repo: "acme/widgets", number: 7 },
      confirmed: true,
    });
  });

  test("is none, with no gap, for a commit that was never pushed", async () => {
    const { github, visit } = await setUp([]);
    github.intercept = ({ url }) =>
      url.pathname.endsWith("/pulls") && { status: 422, body: { message: "No commit found" } };
    const { forge, call } = await visit();
    expect([await forge.pullRequestOf(COMMIT), call.gaps]).toEqual([undefined, []]);
  });
});

test("a post is read again by its address: edited, deleted, or out of reach", async () => {
  const issue = { number: 1, comments: ["one", "two"] };
  const { github, visit } = await setUp([issue], { token: null });
  const [, one, two] = await (await visit()).read(1);
  const reread = async ({ address }) => {
    const { workspace, call } = await visit();
    return (await rereadPost(workspace, [await workspace.repository()], address.url, call))?.text;
  };
  issue.comments = ["edited"];
  expect([await reread(one), await reread(two)]).toEqual(["edited", undefined]);
  github.intercept = () => ({ status: 500 });
  await expect(reread(one)).rejects.toMatchObject({ gap: { kind: "unavailable" } });
});

test("reading one repository ahead does not count for another on the same server", async () => {
  const repo = makeRepo([{ message: "start", files: { "a.js": "a();\n" } }]);
  await onGitHub(repo, [{ number: 1 }]);
  repo.git("clone", "--quiet", ".", "inner");
  repo.git("-C", "inner", "remote", "set-url", "origin", "https://github.com/acme/gadgets.git");
  const { workspace, call, forge } = await visitForge(repo);
  await readAllThreads(workspace, call, "github");
  const inner = await forgeOf(workspace, await workspace.repository("inner/a.js"), call);
  expect([forge.cached(), inner.cached()]).toEqual(["all", "some"]);
});

test("reading ahead stops before the quota is spent, resumes, and then reads only what changed", async () => {
  const issues = numbered(130).map((body, i) => ({ number: i + 1, body }));
  const pull = { number: 200, commits: [COMMIT], reviews: ["reviewed"], updatedAt: "2024-01-01T00:00:00Z" };
  const { github, visit } = await setUp([
    ...issues,
    pull,
    { number: 201, isDiscussion: true, comments: ["discussed"] },
  ]);
  const run = async () => {
    const { workspace, call } = await visit();
    return [await readAllThreads(workspace, call, "github"), call.gaps.map(({ kind }) => kind)];
  };
  github.remaining = 40;
  expect(await run()).toEqual([23, ["rateLimited"]]);
  github.remaining = 5000;
  expect(await run()).toEqual([109, []]);
  Object.assign(issues[0], { comments: ["afterthought"], updatedAt: "2024-02-01T00:00:00Z" });
  expect(await run()).toEqual([1, []]);

  const { forge, search } = await visit({ offline: true });
  expect(await search("comment")).toHaveLength(130);
  expect((await search("reviewed discussed afterthought")).sort()).toEqual(["afterthought", "discussed", "reviewed"]);
  expect(await forge.pullRequestOf(COMMIT)).toMatchObject({ ref: { number: 200 }, confirmed: true });
});
