import { expect, test } from "vitest";
import { AFTER, BEFORE, REASON as REVIEWED } from "../support/backoff.js";
import { hasGitea, onGitea } from "../support/gitea.js";
import { onGitLab } from "../support/gitlab.js";
import { makeRepo } from "../support/repo.js";
import { webServer } from "../support/web.js";
import { inBrowser, isOnScreen, open, region, shows, soon } from "./browser.js";
import { REASON, RECORDED, retryRepo } from "./history.js";

const tracedLines = (page) =>
  page.locator('.line[aria-selected="true"]').evaluateAll((lines) => lines.map(({ id }) => id));
const heading = (page) => region(page, "Answer").getByRole("heading", { level: 1 }).textContent();

/** Lines that wrap. The second commit changes every twentieth, and so one inside `last`, at 400-404. */
function longRepo() {
  const text = (limit) => {
    const line = (n) => `const value${n} = [${n % 20 === 0 ? limit : 0}${", 1000".repeat(12)}];\n`;
    const body = `  const first = prepare(input);\n  const rest = finish(first, ${limit});\n  return rest;\n`;
    return `${Array.from({ length: 399 }, (_, n) => line(n)).join("")}function last(input) {\n${body}}\n`;
  };
  return makeRepo([
    { message: "Add the values", files: { "a.js": text(1) } },
    { message: "Raise the limits", files: { "a.js": text(2), "0.js": "other();\n" } },
  ]);
}

inBrowser("reading code with its reasons", () => {
  test("by keyboard alone: go to a line, move on from it, open a step's diff and close it", async () => {
    const page = await open(await webServer(retryRepo()), "/");
    await shows(page, "README.md");
    await page.keyboard.type("tretry:3\n");
    await page.locator('.code:focus [data-token="keyword"]').first().waitFor();
    expect(await page.locator(".source mark").first().textContent()).toContain(REASON);
    expect(await page.locator(".source").first().textContent()).toContain("Tested by hand.");
    expect(page.url()).toMatch("/why?file=src/retry.ts&line=3");
    await shows(page.locator(".timeline .moved"), "from client.ts");
    await page.keyboard.press("ArrowUp");
    await page.locator("#L2.chosen").waitFor();
    expect([await heading(page), await tracedLines(page)]).toEqual(["retry.ts:3", ["L3"]]);

    await page.locator(".timeline").getByRole("link", { name: "Add jitter" }).press("Enter");
    expect(await page.locator(".line.added.traced").textContent()).toBe("  return Math.random() * ceiling;");
    await page.reload();
    await shows(page.locator(".line.deleted.traced"), "return ceiling;");
    await page.keyboard.press("Escape");
    await page.locator(".choosable:focus").waitFor();
    expect(await region(page, "Commit").count()).toBe(0);
    for (const key of ["ArrowUp", "Enter"]) await page.keyboard.press(key);
    await soon(() => heading(page)).toBe("retry.ts:2");
  });

  test("a click traces a line, a shift-click or a drag a range, and a question needs no file", async () => {
    const page = await open(await webServer(retryRepo()), "/why?file=src/retry.ts");
    await page.locator("#L2").click();
    await shows(page, /^NOT RECOVERABLE\.$/);
    await page.locator("#L3").click({ modifiers: ["Shift"] });
    await soon(() => tracedLines(page)).toEqual(["L2", "L3"]);
    await page.locator("#L1 .number").dragTo(page.locator("#L4 .number"));
    await page.waitForURL(/line=1&end=4$/);
    await page.getByLabel("Question").fill(RECORDED);
    await page.keyboard.press("Enter");
    await region(page, "File").waitFor({ state: "detached" });
    await shows(page.locator(".reason blockquote"), REASON);
  });

  test("a question in everyday words is answered with guesses, which go along to Compare", async () => {
    const page = await open(await webServer(retryRepo()), "/why");
    await page.getByLabel("Question").fill("why does it dawdle unpredictably?");
    await page.keyboard.press("Enter");
    await shows(page, /^NOT RECOVERABLE\.$/);
    await page.getByLabel("Guesses").fill("jitter|backoff|random");
    await page.keyboard.press("Enter");
    await shows(page.locator("blockquote"), REASON);
    await page.reload();
    await soon(() => page.getByLabel("Guesses").inputValue()).toBe("jitter|backoff|random");

    await page.getByLabel("Guesses").fill("zebra");
    await page.keyboard.press("Enter");
    await page.getByRole("link", { name: "Investigate further" }).click();
    await shows(region(page, "C: "), /^NOT RECOVERABLE\.$/);
    await soon(() => page.getByLabel("Guesses").inputValue()).toBe("zebra");
    await page.getByLabel("Guesses").fill("jitter|backoff|random");
    await page.keyboard.press("Enter");
    await shows(region(page, "C: ").locator("blockquote"), REASON);
  });

  test("an uncertain answer leads with its passages, whose addresses open the code", async () => {
    const text =
      "function sweep(queue) {\n  // Expired entries go first.\n  const size = queue.length;\n  const batch = queue.slice(0, 40);\n  return [batch, size];\n}\n";
    const repo = makeRepo([{ message: "update", files: { "a.js": text } }]);
    const page = await open(await webServer(repo), "/why?file=a.js&line=3");
    await shows(page, "NOT CERTAIN");
    await page.locator(".absent + .quoted").getByRole("link", { name: "comment a.js:2" }).click();
    await soon(() => tracedLines(page)).toEqual(["L2"]);
  });

  test("a folder shows its story, and so does a file when asked", async () => {
    const page = await open(await webServer(retryRepo()), "/why?file=src");
    const story = page.getByRole("list", { name: "Story" });
    await shows(story, "Tidy");
    await page.getByRole("link", { name: "retry.ts" }).click();
    await page.locator("#L1").waitFor();
    await page.getByRole("link", { name: "Story", exact: true }).click();
    await shows(story.locator(".began"), "update");
    await shows(story.locator(".reason"), REASON);
    await story.getByRole("link", { name: "Add jitter" }).click();
    await shows(region(page, "Commit").locator(".added"), "Math.random()");
  });

  test("the code and the answer stay one version, through an edit and a checkout", async () => {
    const repo = retryRepo();
    const page = await open(await webServer(repo), "/why?file=src/retry.ts");
    await page.locator(".reasoned").waitFor();
    repo.write({ "src/retry.ts": `let a;\nlet b;\n${repo.git("show", "HEAD:src/retry.ts")}\n` });
    await page.locator("#L3").click();
    await shows(page, "What was at line 3 is now at line 5");
    await shows(page.locator(".reason blockquote"), REASON);
    expect([await heading(page), await tracedLines(page)]).toEqual(["retry.ts:5", ["L5"]]);
    await shows(page.locator(".run"), "Not committed yet");

    repo.commit("Stop waiting", { "src/retry.ts": "export const backoff = () => 0;\n" });
    await page.evaluate(() => dispatchEvent(new Event("focus")));
    await shows(page, "was edited or removed");
    await shows(page.locator(".run"), "Stop waiting");
    expect(await region(page, "Answer").count()).toBe(0);
  });

  test("the code does not wait for the gutter, which marks a reason and opens its commit", async () => {
    const page = await open(await webServer(retryRepo()), "/why?file=src");
    let release;
    const held = new Promise((resolve) => (release = resolve));
    await page.route("**/api/gutter", (route) => held.then(() => route.continue()));
    await page.getByRole("link", { name: "retry.ts" }).click();
    const before = await page.locator("#L3").boundingBox();
    release();
    await page.locator(".reasoned").waitFor();
    await soon(() => page.locator(".run .subject:first-child").allTextContents()).toEqual([
      "update",
      "Add jitter to backoff",
      "update",
    ]);
    expect(await page.locator("#L3").boundingBox()).toEqual(before);
    expect(await page.locator(".reasoned").getAttribute("title")).toContain(REASON);
    await page.locator(".reasoned").click();
    await shows(region(page, "Commit"), "Tested by hand.");
    await page.getByRole("link", { name: "File at this commit" }).click();
    await soon(() => heading(page)).toBe("client.ts:3");
  });

  test.each([1280, 640])("at %i px, what is clicked or opened is in view, and Back returns", async (width) => {
    const page = await open(await webServer(longRepo()), "/why?file=a.js", width);
    const code = page.locator(".choosable");
    await page.locator("#L250").evaluate((line) => line.scrollIntoView({ block: "end" }));
    await page.locator("#L250").click();
    await page.locator(".verdict").waitFor();
    expect(await isOnScreen(page.locator("#L250"))).toBe(true);
    await page.locator("#L120").evaluate((line) => line.scrollIntoView({ block: "center" }));
    await soon(() => isOnScreen(page.locator("#L120"))).toBe(true);
    await page.getByRole("link", { name: "Receipts" }).click();
    await code.waitFor({ state: "detached" });
    await page.goBack();
    await soon(() => isOnScreen(page.locator("#L120"))).toBe(true);

    await page.keyboard.type("ta.js:400-404\n");
    await soon(() => heading(page)).toBe("a.js:400-404");
    expect(await isOnScreen(page.locator("#L400"))).toBe(true);
    await page.locator(".timeline").getByRole("link", { name: "Raise the limits" }).click();
    const changed = page.locator(".added.traced");
    expect(await changed.textContent()).toContain("finish(first, 2)");
    expect(await isOnScreen(changed)).toBe(true);
  });

  test.skipIf(!hasGitea)("a reason from a review on a real Gitea is shown, linked and verified", async () => {
    const repo = makeRepo([{ message: "start", files: { "retry.js": BEFORE } }]);
    const gitea = await onGitea(repo);
    repo.git("checkout", "--quiet", "-b", "topic");
    repo.commit("update", { "retry.js": AFTER });
    const number = await gitea.propose({ title: "Update" });
    const comments = [{ path: "retry.js", new_position: 2, body: REVIEWED }];
    await gitea.author("POST", `/pulls/${number}/reviews`, { event: "COMMENT", body: "", comments });
    await gitea.merge(number, "squash");

    const page = await open(await webServer(repo, []), "/why?file=retry.js&line=2");
    const link = page.locator(".quoted", { hasText: REVIEWED }).getByRole("link", { name: `review #${number}` });
    expect(await link.getAttribute("href")).toContain(`${gitea.webUrl}/pulls/${number}`);
    expect(await region(page, "File").locator(".external").getAttribute("href")).toContain(gitea.webUrl);
    await region(page, "Answer").locator('a[href^="/receipts"]').click();
    await shows(page.locator(".card", { hasText: `/pulls/${number}` }).locator(".badge"), "same");
  });

  test("a merge request is numbered as GitLab numbers it", async () => {
    const repo = makeRepo([BEFORE, AFTER].map((text) => ({ message: "update", files: { "retry.js": text } })));
    await onGitLab(repo, [{ iid: 12, commits: [repo.commits[1]], description: REVIEWED }]);
    const page = await open(await webServer(repo, []), "/why?file=retry.js&line=2");
    await soon(() => page.locator(".quoted .external").first().textContent()).toBe("pull request !12");
  });

  test("HTML in a commit message, a file and its name stays text", async () => {
    const html = "<img src=x onerror=alert(1)><script>alert(2)<\\script>";
    const name = process.platform === "win32" ? "&lt;b&gt; #1%.js" : "<img src=x onerror=alert(3)> &amp; #1%.js";
    const message = `${html}\n\nEscape ${html} in markup because it breaks the \u202ereport page.`;
    const repo = makeRepo([{ message, files: { [name]: `const markup = "${html}";\n` } }]);
    const page = await open(await webServer(repo), "/");
    const injected = page.locator("main img, main script");
    await page.getByRole("link", { name }).click();
    await page.locator("#L1").click();
    await page.locator(".timeline").getByRole("link", { name: html }).click();
    expect(await page.locator(".message pre").textContent()).toBe(message.replace("\u202e", "\ufffd"));
    expect(await injected.count()).toBe(0);
    for (const [view, within] of [
      ["context", ".card"],
      ["compare", ".log"],
    ]) {
      await page.goto(new URL(`/${view}?q=markup`, page.url()).href);
      await shows(page.locator(within), html);
      expect(await injected.count()).toBe(0);
    }
  });

  test("a failed request says why, and can be tried again", async () => {
    const repo = retryRepo();
    const server = await webServer(repo);
    const page = await open(server, "/why?file=src/retri.ts");
    await shows(page.getByRole("alert"), "the closest are src/retry.ts");
    repo.write({ "src/retri.ts": "const late = 1;\n" });
    await page.getByRole("button", { name: "Try again" }).click();
    await page.locator(".run:not(.draft)").waitFor();
    await server.stop();
    await page.locator("#L1").click();
    await shows(page.getByRole("alert"), "The server did not answer");
  });

  test("a name that matches no file gets the nearest, and an empty question a hint", async () => {
    const page = await open(await webServer(retryRepo()), "/");
    await page.getByRole("button", { name: "Ask" }).click();
    await shows(page.getByRole("alert"), "click a line");
    await page.getByLabel("Find a file").fill("retyr.ts");
    await shows(page, "The nearest names");
    await page.getByRole("option", { name: "retry.ts" }).click();
    await page.locator("#L3").waitFor();
  });

  test("a long name of the workspace hides no view's link", async () => {
    const page = await open(await webServer(retryRepo()), "/why", 920);
    await shows(page.locator(".workspace"), "wherefore-test-");
    expect(await page.getByLabel("Views").evaluate((nav) => nav.scrollWidth - nav.clientWidth)).toBe(0);
  });

  test("the colours follow the system until a theme is chosen", async () => {
    const page = await open(await webServer(makeRepo()), "/");
    const background = () => page.locator("body").evaluate((body) => getComputedStyle(body).backgroundColor);
    const light = await background();
    await page.emulateMedia({ colorScheme: "dark" });
    expect(await background()).not.toBe(light);
    await page.getByRole("button", { name: "Theme: auto" }).click();
    await expect.poll(background, { timeout: 30_000 }).toBe(light);
  });
});
