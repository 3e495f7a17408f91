import { expect, test } from "vitest";
import { createRedactor } from "../../src/text/redact.js";
import { library, mcpClient, storedReceipt } from "../support/doors.js";
import { makeFolder, makeRepo } from "../support/repo.js";
import { madeUpSecrets } from "../text/made-up-secrets.js";

const redact = createRedactor("secrets");
// Made up, and put together here so that no scanner takes this file for a leak.
const filler = (length) => "Zx9Qw3Er7Ty1Ui5Op".repeat(9).slice(0, length);
const GITHUB_KEY = `ghp_${filler(36)}`;
const pem = (edge) => `-----${edge} RSA PRIVATE KEY-----`;

test.each([
  [`id = AKIA${filler(16).toUpperCase()}`, "id = [REDACTED:aws-key-id]"],
  [`use ${GITHUB_KEY}.`, "use [REDACTED:github-token]."],
  [`sk_live_${filler(24)}`, "[REDACTED:stripe-key]"],
  [`sk-ant-api03-${filler(40)}`, "[REDACTED:anthropic-key]"],
  ["+- name: DB_PASS\n+  value: hunter22", "+- name: DB_PASS\n+  value: [REDACTED:password]"],
  ["db:\n  password: swordfish # prod\n  port: 1", "db:\n  password: [REDACTED:password] # prod\n  port: 1"],
  ["+    DB_PASSWORD: 'correct-horse'", "+    DB_PASSWORD: '[REDACTED:password]'"],
  ['password = "hunter22"', 'password = "[REDACTED:password]"'],
  [`"apiKey": "${filler(20)}"`, '"apiKey": "[REDACTED:secret]"'],
  [`AWS_SECRET_ACCESS_KEY=${filler(40)}`, "AWS_SECRET_ACCESS_KEY=[REDACTED:secret]"],
  ["postgres://app:s3same@db/app", "postgres://app:[REDACTED:url-password]@db/app"],
])("masks %#", (text, masked) => expect(redact(text)).toBe(masked));

test.each([
  "password = request.form.password",
  'const token = "close_parenthesis";',
  'password: "${DB_PASSWORD}"',
  "token = next_token2",
  "login({\n  user,\n  password: hashed\n})",
  "interface Login {\n  user: string\n  password: string\n}",
  "class Login:\n    password: Optional",
  "de:\n  password: Kennwort",
  "sign_in password: entered",
  '{ "password": "Contraseña", "confirmPassword": "Confirmar", resetPassword: "auth/reset" }',
  '{ password: "required|min:8", secret: "string" }',
  'get "/reset_password" => "login#reset_password"',
  "access_token = oauth2_access_token\npassword = sha256_hash\nmax_token = MAX_TOKENS*2",
  "integration.LinkAceAPIKey = i.LinkAceAPIKey",
  'S3_SECRET_KEY = envsecret("S3_SECRET_KEY")',
  'append(env, "MINIO_SECRET_KEY="+secret, "A=b")',
  "Culture=neutral, PublicKeyToken=b77a5c561934e089",
  'image = "docker://alpine:3.18@sha256:abc"',
  "https://user:password@example.com",
  `if (line === "${pem("BEGIN")}") start();`,
])("leaves %s", (text) => expect(redact(text)).toBe(text));

test("a secret is masked in every common form of settings and source, and in a range of its own line", () => {
  const inClear = madeUpSecrets(1).filter(({ text, value }) =>
    redact(text, text.lastIndexOf("\n") + 1).includes(value.slice(-6)),
  );
  expect(inClear).toEqual([]);
});

test("a diff that shows only a part of a private key shows none of it", async () => {
  const rows = [0, 1, 2, 3, 4, 5].map((i) => filler(64 + i).slice(i)).concat("Qw3Er7==");
  const source = (...after) => [`KEY = """${pem("BEGIN")}`, ...rows, `${pem("END")}"""`, ...after, ""].join("\n");
  const far = ["", "", "", "", "  # settings"];
  const repo = makeRepo(
    [source(), source(...far), source(...far, "  LEEWAY = 30")].map((text) => ({
      message: "Edit",
      files: { "conf.py": text },
    })),
  );
  const client = await mcpClient(repo, { flags: ["--offline", "--tools", "navigate"] });
  for (const commit of repo.commits) {
    const [{ text }] = (await client.callTool({ name: "get_commit_diff", arguments: { commit } })).content;
    expect(text).toContain("[REDACTED:private-key]");
    expect(text).not.toContain("Qw3Er");
  }
});

test("with redaction off, a secret in a request still reaches no receipt", async () => {
  const query = `login fails with password = '${filler(20)}'`;
  const repo = makeRepo([{ message: `Fix the ${query}`, files: { "notes.md": `# ${query}\n\nThe login fails.\n` } }]);
  const workspace = library(repo, { redact: "off" });
  for (const result of [
    await workspace.selectContext({ query, why: true }),
    await workspace.searchCode({ query }),
    await workspace.searchHistory({ query }),
    await workspace.askWhy({ question: query }),
  ]) {
    expect(JSON.stringify(storedReceipt(repo, result)).toLowerCase()).not.toContain(filler(9).toLowerCase());
  }
});

test("a range inside a private key is masked, and lines keep their numbers", async () => {
  const folder = makeFolder({
    "key.txt": [pem("BEGIN"), filler(64), filler(64), filler(20), pem("END"), "after"].join("\n"),
  });
  const { spans } = await library(folder).readCode({ files: "key.txt:3-6" });
  expect(spans[0].text.split("\n")).toEqual(["[REDACTED:private-key]", "[REDACTED:private-key]", pem("END"), "after"]);
});

test("a slice that cuts a key in half shows neither half", () => {
  expect(redact(`a ${GITHUB_KEY} b`, 0, 12) + redact(`a ${GITHUB_KEY} b`, 12)).toBe(
    "a [REDACTED:github-token][REDACTED:github-token] b",
  );
});

test("a key in a file, a commit or a query reaches no reply and no receipt", async () => {
  const message = `Set the deploy key ${GITHUB_KEY} because the deploy job cannot log in without it`;
  const repo = makeRepo([{ message, files: { "deploy.js": `const deployKey = "${GITHUB_KEY}";\n` } }]);
  const workspace = library(repo);
  const results = [
    await workspace.selectContext({ query: `deploy key ${GITHUB_KEY}`, why: true }),
    await workspace.searchCode({ query: "deployKey" }),
    await workspace.traceLine({ file: "deploy.js", line: 1 }),
    await workspace.askWhy({ question: "why is the deploy key set" }),
    await workspace.searchHistory({ query: "deploy key" }),
    await workspace.investigate({ file: "deploy.js", line: 1 }),
  ];
  for (const result of results) {
    expect(result.text).toContain("[REDACTED:github-token]");
    expect(JSON.stringify([result, storedReceipt(repo, result)]).toLowerCase()).not.toContain(filler(12).toLowerCase());
  }
});

test("a key in a heading does not reach the receipt as the span's name", async () => {
  const folder = makeFolder({
    "notes.md": `# Deploy with ${GITHUB_KEY}\n\nRun the deploy job.\n`,
    "big.txt": "x ".repeat(20_000),
  });
  const result = await library(folder).selectContext({ query: "deploy job" });
  expect(storedReceipt(folder, result).kept[0].symbol).toBe("Deploy with [REDACTED:github-token]");
});

test("a key in a history query or a question is not repeated word by word", async () => {
  const repo = makeRepo([{ message: "Add the deploy job", files: { "deploy.js": "deploy();\n" } }]);
  const query = `deploy sk-ant-${filler(30)}`;
  const results = [
    await library(repo).searchHistory({ query }),
    await library(repo).askWhy({ question: `why ${query}` }),
  ];
  expect(results[0].citations).toHaveLength(1);
  for (const result of results) expect(JSON.stringify([result, storedReceipt(repo, result)])).not.toContain(filler(12));
});

test("the caller's function runs after ours, and off means off", async () => {
  const folder = makeFolder({ "a.txt": `acme\n${GITHUB_KEY}\n` });
  const read = async (setting) =>
    (await library(folder, { redact: setting }).readCode({ files: "a.txt" })).spans[0].text;
  expect(await read((text) => text.replaceAll("acme", "[REDACTED:client]"))).toBe(
    "[REDACTED:client]\n[REDACTED:github-token]",
  );
  expect(await read("off")).toBe(`acme\n${GITHUB_KEY}`);
  await expect(read(() => "one line")).rejects.toMatchObject({ kind: "badSetting" });
});
