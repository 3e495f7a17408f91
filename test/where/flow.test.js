import { expect, test } from "vitest";
import { library, storedReceipt } from "../support/doors.js";
import { makeFolder } from "../support/repo.js";
import { lines, PROJECT, pathsOf } from "./project.js";

const chores = (name) => lines(14, (i) => `  state.${name}${i} = prepare(state, "${name} number ${i}");`);

const OPTION = {
  "src/args.js": `/** Reads the command line. */\nexport function read(flag, value, options) {\n  if (flag === "--max-count") options.maxCount = value;\n}\n`,
  "src/setup.js": `export function build(options, state) {\n${chores("a")}  state.hitCeiling = options.maxCount;\n${chores("b")}}\n`,
  "src/engine.js": `export function run(state) {\n${chores("c")}  if (state.seen >= state.hitCeiling) return;\n${chores("d")}}\n`,
  "test/engine.test.js": "test('x', () => run({ hitCeiling: 1 }));\n",
};
const QUESTION = "how does --max-count get from the command line to where the work ends";

test("an option is followed through a change of name, to a place that has no word of the question", async () => {
  const folder = makeFolder({ ...PROJECT, ...OPTION });
  const result = await library(folder).selectContext({ query: QUESTION });
  expect([...new Set(pathsOf(result))]).toEqual(["src/args.js", "src/setup.js", "src/engine.js"]);
  expect(result.text).toMatch(/^3\. src\/engine.js:\d+ in run \(1-31\)/m);
  expect(result.text).toContain("if (state.seen >= state.hitCeiling) return;");
  expect(JSON.stringify(storedReceipt(folder, result))).toContain("a hop of the flow");
});

test("the chain keeps to include", async () => {
  const { selectContext } = library(makeFolder({ ...PROJECT, ...OPTION }));
  expect((await selectContext({ query: QUESTION, include: ["!src/engine.js"] })).text).not.toContain("engine.js");
});

test("a status code leads to the error that has it, and on to where that is thrown", async () => {
  const entry = (name, status) => `  ${name}: define(\n    "no",\n    ${status},\n  ),`;
  const { selectContext } = library(
    makeFolder({
      ...PROJECT,
      "src/errors.js": `export const codes = {\n${lines(40, (i) => entry(i === 20 ? "ERR_TOO_BIG" : `ERR_N${i}`, 393 + i))}};\n`,
      "src/intake.js": "export function take(size, cap) {\n  if (size > cap) throw new codes.ERR_TOO_BIG();\n}\n",
    }),
  );
  const { text } = await selectContext({ query: "how does an oversized upload become a 413" });
  expect(text).toContain("throw new codes.ERR_TOO_BIG()");
});

const SIGN_UP = {
  "web/form.js": `export function submit(form) {\n${chores("a")}  return fetch("/api/new-account", { body: form });\n}\n`,
  "app/routes.py": `def routes(app):\n    app.add("/api/new-account", create_account)\n\n\ndef create_account(request):\n    WelcomeJob.perform_later(request.user)\n`,
  "app/welcome_job.py": "class WelcomeJob:\n    def perform(self, user):\n        deliver_greeting(user)\n",
  "app/post.py": "def deliver_greeting(user):\n    smtp.send(user.address)\n",
  "web/other.js": "export function deliver_greeting(user) {\n  return user;\n}\n",
  "test/test_post.py": "def test_smtp():\n    deliver_greeting(create_account(smtp))\n",
};

test("a flow is a chain in order, across a route, a language and a job, with each hop's line that leads on", async () => {
  const { text } = await library(makeFolder({ ...PROJECT, ...SIGN_UP })).selectContext({
    query: "how does a sign-up get from the form to an email",
    terms: ["submit", "create_account", "smtp"],
  });
  expect(text.match(/^\d\. .*/gm)).toEqual([
    '1. web/form.js:16 in submit (1-17): return fetch("/api/new-account", { body: form });',
    '2. app/routes.py:2 in routes (1-2): app.add("/api/new-account", create_account)',
    "3. app/routes.py:6 in create_account (5-6): WelcomeJob.perform_later(request.user)",
    "4. app/welcome_job.py:3 in perform (2-3): deliver_greeting(user)",
    "5. app/post.py:1-2 function deliver_greeting",
  ]);
  expect(text).not.toContain("test_post");
});

test("with a budget, the hops keep their order and grow into their functions", async () => {
  const { selectContext } = library(makeFolder({ ...PROJECT, ...OPTION }));
  const { spans } = await selectContext({ query: QUESTION, budgetTokens: 3000 });
  expect(spans.slice(0, 3)).toMatchObject([
    { symbol: "read" },
    { startLine: 1, endLine: 31 },
    { startLine: 1, endLine: 31 },
  ]);
});

const ORDER = {
  "app/api.py": `def place_order(request):
    shop = request.shop.get_order_limit()
    logger.info(
        "calling ship_order for the order",
    )
    count_order_placed(shop)
    book(request.cart)
`,
  "app/shop.py": "class Shop:\n    def get_order_limit(self):\n        return self.order_limit\n",
  "app/metrics.py": "def count_order_placed(shop):\n    orders.add(1)\n",
  "app/books.py": "def book(cart):\n    schedule_work(cart.id)\n",
  "app/work.py":
    "def schedule_work(id):\n    task = tasks.ship_order\n    wait = 3\n    task.apply_async(\n        [id], queue=SLOW\n    )\n",
  "app/tasks.py": "def ship_order(id):\n    parcel = pack(id)\n    send_parcel(parcel)\n",
  "app/wire.py": "def send_parcel(parcel):\n    body = encode(parcel)\n    session.post(URL, body)\n",
};

test("guessed functions are joined through others, past getters, logs and metrics, and on to the final act", async () => {
  const { text } = await library(makeFolder({ ...PROJECT, ...ORDER })).selectContext({
    query: "how does an order get to the courier",
    terms: ["place_order", "ship_order"],
  });
  expect(text.split("\n\nreceipt")[0]).toBe(`1. app/api.py:2 in place_order (1-7): shop = request.shop.get_order_limit()
  6: count_order_placed(shop)
  7: book(request.cart)
2. app/books.py:2 in book (1-2): schedule_work(cart.id)
3. app/work.py:2 in schedule_work (1-6): task = tasks.ship_order
  4: task.apply_async(
  5: [id], queue=SLOW
4. app/tasks.py:3 in ship_order (1-3): send_parcel(parcel)

5. app/wire.py:1-3 function send_parcel
1 def send_parcel(parcel):
2     body = encode(parcel)
3     session.post(URL, body)`);
});

test("a Ruby call with no brackets, at the end of a statement of two lines, reaches the class that opens it", async () => {
  const service = (name) => `class ${name}\n  def submit\n    Archive.keep_copy(@form)\n  end\nend\n`;
  const { text } = await library(
    makeFolder({
      ...PROJECT,
      "app/web/pages.rb": "def finish_form\n  Filing.new(form:,\n    mode:).submit\nend\n",
      "app/a/drafting.rb": service("Drafting"),
      "app/b/filing.rb": service("Filing"),
      "app/c/archive.rb": "class Archive\n  def self.keep_copy(form)\n    form.save!\n  end\nend\n",
    }),
  ).selectContext({ query: "how does a form get to the archive", terms: ["finish_form", "keep_copy"] });
  expect(text.match(/^\d\. [^:]+/gm)).toEqual(["1. app/web/pages.rb", "2. app/b/filing.rb", "3. app/c/archive.rb"]);
});

const hopsOf = (text) => [...text.matchAll(/^\d\. (?:\(.*?\) )?([\w/.]+):/gm)].map(([, path]) => path);

test("a call on a named class leads to that class alone, and a job's own helper leads to its perform", async () => {
  const service = (name, body) => `class ${name}\n  def call(item)\n    ${body}\n  end\nend\n`;
  const job = `class MailJob\n  def perform(item)\n    PostService.call(item)\n  end\n\n  def self.queue_up(item)\n    perform_async(item)\n  end\nend\n`;
  const { text } = await library(
    makeFolder({
      ...PROJECT,
      "app/change_controller.rb": service("ChangeController", "ChangeService.call(item)"),
      "app/change_service.rb": service("ChangeService", "MailJob.queue_up(item)"),
      "app/mail_job.rb": job,
      "app/post_service.rb": service("PostService", "client.send_email(item)"),
    }),
  ).selectContext({
    query: "how does a change get from the controller to an email",
    terms: ["ChangeController", "ChangeService", "MailJob", "PostService", "send_email"],
  });
  expect([...new Set(hopsOf(text))]).toEqual([
    "app/change_controller.rb",
    "app/change_service.rb",
    "app/mail_job.rb",
    "app/post_service.rb",
  ]);
  expect(text).not.toMatch(/new start|\(from/);
});

test("a one-word name leads to the file that it is imported from", async () => {
  const { text } = await library(
    makeFolder({
      ...PROJECT,
      "app/mentions.py": "from tasks.postman import ship\n\n\ndef note_mention(user):\n    ship.delay(user)\n",
      "tasks/postman.py": "def ship(user):\n    smtp.send(user)\n",
      "tasks/parcels.py": "def ship(user):\n    lorry.load(user)\n",
    }),
  ).selectContext({ query: "how does a mention get to an email", terms: ["note_mention", "postman", "smtp"] });
  expect(hopsOf(text)).toEqual(["app/mentions.py", "tasks/postman.py"]);
});

test("a hop also shows its other calls to the project's functions, once each, and no error report", async () => {
  const steps = ["check_quota(user)", "check_quota(user.team)", "report_error(user)", "sorted(user.names)"];
  const routes = SIGN_UP["app/routes.py"].replace("    Welcome", `${steps.map((step) => `    ${step}\n`).join("")}$&`);
  const helpers = "def check_quota(user):\n    assert user\n\n\ndef report_error(user):\n    assert user\n";
  const { text } = await library(
    makeFolder({ ...PROJECT, ...SIGN_UP, "app/routes.py": routes, "app/helpers.py": helpers }),
  ).selectContext({
    query: "how does a sign-up get from the form to an email",
    terms: ["submit", "create_account", "smtp"],
  });
  expect(steps.filter((step) => text.includes(`: ${step}\n`))).toEqual(["check_quota(user)"]);
});

test("a class that is named in full is preferred to one whose name only ends so", async () => {
  const command = (name) => `class ${name}\n  def call(item)\n    LiveJob.perform_async(item)\n  end\nend\n`;
  const { text } = await library(
    makeFolder({
      ...PROJECT,
      "app/items.rb": "class Items\n  def go_live(item)\n    Publish.call(item)\n  end\nend\n",
      "app/commands/republish.rb": command("Republish").replace("    Live", "    publish_again(item) if item.live\n$&"),
      "app/commands/publish.rb": command("Publish"),
      "app/live_job.rb": "class LiveJob\n  def perform(item)\n    store.put_item(item)\n  end\nend\n",
    }),
  ).selectContext({ query: "how does an item get to the store", terms: ["go_live", "publish", "LiveJob", "put_item"] });
  expect(hopsOf(text)).toEqual(["app/items.rb", "app/commands/publish.rb", "app/live_job.rb"]);
});

test("symmetric is no metric, and a login is no log", async () => {
  const { text } = await library(
    makeFolder({
      ...PROJECT,
      "app/api.py": "def open_vault(user):\n    login_user(user)\n    unseal_box(user.box)\n",
      "app/users.py": "def login_user(user):\n    assert user\n",
      "app/symmetric.py": "def unseal_box(box):\n    cipher.write(box)\n",
    }),
  ).selectContext({ query: "how does a box get from the vault to the cipher", terms: ["open_vault", "unseal_box"] });
  expect([hopsOf(text), text]).toEqual([
    ["app/api.py", "app/symmetric.py"],
    expect.stringContaining("login_user(user)"),
  ]);
});

test("a flow's question that only a metric matches still gets that", async () => {
  const { text } = await library(
    makeFolder({ ...PROJECT, "app/metrics.py": "def count_parcels(parcel):\n    tally.add(parcel)\n" }),
  ).selectContext({ query: "how does a parcel get to the tally", terms: ["count_parcels"] });
  expect(text).toContain("tally.add(parcel)");
});
