import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
  symlinkSync,
  chmodSync,
} from "node:fs";
import { delimiter, join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { parse as parseJson } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { expect, onTestFinished, test, vi } from "vitest";
import { HOSTS } from "../../src/admin/setup/hosts.js";
import { lastingPathOf } from "../../src/admin/setup/launch.js";
import { listHosts, setUp } from "../../src/admin/setup/setup.js";
import { cli, EXECUTABLE } from "../support/doors.js";
import { makeFolder, tempDir } from "../support/repo.js";
import { requestFor } from "./setup-request.js";

const isPosix = process.platform !== "win32";
const read = ({ dir }, path) => readFileSync(join(dir, path));
const run = (project, host, changes) => setUp(host, requestFor(project, changes), false);

test.each([
  ["claude", ".mcp.json", "mcpServers", ".claude/skills"],
  ["codex", ".codex/config.toml", "mcp_servers", ".agents/skills"],
  ["copilot", ".github/mcp.json", "mcpServers", ".github/skills"],
  ["cursor", ".cursor/mcp.json", "mcpServers", ".agents/skills"],
  ["gemini", ".gemini/settings.json", "mcpServers", ".agents/skills"],
  ["opencode", "opencode.json", "mcp", ".agents/skills"],
  ["vscode", ".vscode/mcp.json", "servers", ".github/skills"],
  ["windsurf", ".devin/mcp_config.json", "mcpServers", ".devin/skills"],
  ["zed", ".zed/settings.json", "context_servers", ".agents/skills"],
])("%s gets an entry that starts the server, and the skill; --remove undoes it", async (host, file, key, skills) => {
  const project = makeFolder({ "a.ts": "here\n" });
  project.env.GITHUB_TOKEN = "a-value-that-stays-out";
  expect(setUp(host, requestFor(project), true).text).toContain('"mcp"');
  expect(readdirSync(project.dir)).toEqual(["a.ts"]);

  await cli(project, ["setup", host]);
  const text = read(project, file).toString();
  expect(text).not.toMatch(/a-value-that-stays-out|wherefore-test-/);
  expect(text.includes("GITHUB_TOKEN")).toBe(host === "codex" || host === "gemini");
  expect(text.includes("CI_SERVER_URL")).toBe(host === "codex");
  expect(read(project, `${skills}/wherefore/SKILL.md`)).toEqual(readFileSync("skills/wherefore/SKILL.md"));
  expect(run(project, host).text).toContain("nothing changed");
  expect(listHosts(requestFor(project)).text).toMatch(new RegExp(`${host} .*set up \\(project\\)`));
  expect((await cli(project, ["setup", host, "--remove"])).code).toBe(0);
  expect(readdirSync(project.dir)).toEqual(["a.ts"]);

  const entry = (file.endsWith("toml") ? parseToml(text) : JSON.parse(text))[key].wherefore;
  const [command, ...args] = host === "opencode" ? entry.command : [entry.command, ...entry.args];
  const client = new Client({ name: "host", version: "1" });
  const expanded = args.map((arg) => arg.replace("${workspaceFolder}", project.dir));
  await client.connect(new StdioClientTransport({ command, args: expanded, cwd: project.dir, env: project.env }));
  onTestFinished(() => client.close());
  expect((await client.callTool({ name: "read_code", arguments: { files: "a.ts" } })).content[0].text).toContain(
    "1 here",
  );
});

test("--all sets up the hosts that are found, or none if a file is broken", async () => {
  const project = makeFolder({ ".zed/settings.json": "{,}", ".github/CODEOWNERS": "" });
  mkdirSync(join(project.env.HOME, ".gemini"));
  expect((await cli(project, ["setup", "--all"])).stderr).toContain("line 1");
  expect(readdirSync(project.dir)).toEqual([".github", ".zed"]);

  writeFileSync(join(project.dir, ".zed/settings.json"), "{}");
  const { hosts, files } = JSON.parse((await cli(project, ["setup", "--all", "--json"])).stdout);
  expect([hosts, files.map(({ action }) => action)]).toEqual([
    ["gemini", "zed"],
    ["create", "create", "update"],
  ]);
  await cli(project, ["setup", "--all", "--remove"]);
  expect([readdirSync(project.dir), read(project, ".zed/settings.json").toString()]).toEqual([
    [".github", ".zed"],
    "{}",
  ]);
  expect((await cli(project, ["setup", "--remove"])).stderr).toContain("give one host, or --all");
  expect((await cli(makeFolder(), ["setup", "--all"])).stderr).toContain("No host was found");
});

test.each([
  [["wherefore", "--offline", "mcp"], "--offline mcp"],
  [
    ["node", "--no-warnings", "old.js", "--budget", "900", "--redact=off", "mcp", "--tools", "all"],
    "--budget 900 --redact=off mcp --tools all",
  ],
  [["npx", "--offline", "wherefore", "--workspace", "mcp", "mcp"], "--workspace mcp mcp"],
])("the flags of %j are kept, and its launcher is not", async ([command, ...args], kept) => {
  const project = makeFolder({ ".mcp.json": JSON.stringify({ mcpServers: { wherefore: { command, args } } }) });
  await cli(project, ["setup", "claude"]);
  expect(JSON.parse(read(project, ".mcp.json")).mcpServers.wherefore.args).toEqual([EXECUTABLE, ...kept.split(" ")]);
});

test("an entry keeps its comments, and the layout of OpenCode 2 or an older Zed is understood", () => {
  const project = makeFolder({
    "opencode.jsonc": '{"mcp": {"servers": {"wherefore": {/* mine */ "command": ["old", "--offline", "mcp"]}}}}',
    ".zed/settings.json":
      '{"context_servers": {"wherefore": {"command": {"path": "old", "args": ["--offline", "mcp"], "env": {"A": "1"}}}}}',
  });
  run(project, undefined);
  const [node, args] = [lastingPathOf(process.execPath), [EXECUTABLE, "--offline", "mcp"]];
  const openCode = read(project, "opencode.jsonc").toString();
  expect(openCode).toContain("/* mine */");
  expect(parseJson(openCode).mcp).toEqual({ servers: { wherefore: { type: "local", command: [node, ...args] } } });
  expect(JSON.parse(read(project, ".zed/settings.json")).context_servers).toEqual({
    wherefore: { command: node, args, env: { A: "1" } },
  });
});

test("Copilot's entry is said to be hidden, until the file that hides it has one too", () => {
  const project = makeFolder({ ".mcp.json": "{}" });
  expect(run(project, "copilot").text).toContain("reads only");
  run(project, "claude");
  expect(run(project, "copilot").text).not.toContain("reads only");
});

test("--dry-run shows nothing that the file already holds", () => {
  const servers = { db: { args: ["--key", "k7Xm2Vb9"] }, wherefore: { command: "old", env: { A: "k7Xm2Vb9" } } };
  const project = makeFolder({ ".mcp.json": JSON.stringify({ mcpServers: servers }) });
  for (const remove of [false, true]) {
    const { text } = setUp("claude", requestFor(project, { remove }), true);
    expect([text.includes("mcpServers.wherefore"), text.includes("k7Xm2Vb9")]).toEqual([true, false]);
  }
});

test.runIf(isPosix)("a file keeps its mode, and an empty file or folder of the user's is not removed", () => {
  const project = makeFolder();
  run(project, "claude");
  rmSync(join(project.dir, ".claude"), { recursive: true });
  const file = join(project.dir, ".mcp.json");
  writeFileSync(file, "{}\n"); // no longer the file that setup made
  chmodSync(file, 0o666);
  mkdirSync(join(project.dir, ".zed"));
  for (const remove of [false, true]) for (const host of ["claude", "zed"]) run(project, host, { remove });
  expect([readdirSync(project.dir), statSync(file).mode & 0o777]).toEqual([[".mcp.json", ".zed"], 0o666]);
});

const COMMENTED =
  '// café\n{\n\t"mcpServers": { // ours\n\t\t/* keep */ "other": {"command":"x",   "args":[],},\n\t},\n}\n';
test.each([
  ["comments, tabs and trailing commas", Buffer.from(COMMENTED)],
  ["a byte-order mark and CRLF", Buffer.from(`\ufeff${COMMENTED.replaceAll("\n", "\r\n")}`)],
  ["Latin-1", Buffer.from(COMMENTED, "latin1"), "latin1"],
  ["UTF-16", Buffer.from(`\ufeff${COMMENTED}`, "utf16le"), "utf-16le"],
  ["one line", Buffer.from('{"mcpServers":{"other":{"command":"x"}}}')],
  ["an empty list of servers", Buffer.from('{\n  "mcpServers": {}\n}\n')],
  ["nothing", Buffer.of()],
  ["only a comment", Buffer.from("// later\n")],
  ["no servers yet", Buffer.from('{\n    "theme": "dark"\n}')],
])("a JSON file with %s keeps every byte of its own", (_, bytes, encoding = "utf-8") => {
  const project = makeFolder({ ".mcp.json": bytes });
  const settings = () => parseJson(new TextDecoder(encoding).decode(read(project, ".mcp.json")));
  const before = settings();
  run(project, "claude");
  expect(settings()).toEqual({
    ...before,
    mcpServers: {
      ...before?.mcpServers,
      wherefore: { command: lastingPathOf(process.execPath), args: [EXECUTABLE, "mcp"] },
    },
  });
  expect(run(project, "claude").value.files).toEqual([]);
  run(project, "claude", { remove: true });
  expect(read(project, ".mcp.json")).toEqual(bytes);
});

test.each(["\n", "\r\n"])("a TOML file keeps its comments and line ends (%j)", (eol) => {
  const text = ["\ufeff# mine", 'model = "x" # why', "", "[mcp_servers.other]", 'command = "y"', ""].join(eol);
  const project = makeFolder({ ".codex/config.toml": text });
  run(project, "codex");
  const after = read(project, ".codex/config.toml").toString();
  expect([after.startsWith(text), after.replaceAll(eol, "").includes("\n")]).toEqual([true, false]);
  run(project, "codex", { remove: true });
  expect(read(project, ".codex/config.toml").toString()).toBe(text);
});

test("what the user added to the entry or the skill is not lost", () => {
  const entry =
    '[mcp_servers.wherefore]\n# slow disk\ncommand = "old"\nargs = ["mcp", "--semantic"]\n[mcp_servers.wherefore.env]\nA = "1"\n';
  const project = makeFolder({ ".codex/config.toml": entry, ".agents/skills/wherefore/SKILL.md": "my notes" });
  run(project, "codex");
  const text = read(project, ".codex/config.toml").toString();
  expect(parseToml(text).mcp_servers.wherefore).toMatchObject({
    args: [EXECUTABLE, "mcp", "--semantic"],
    env: { A: "1" },
  });
  expect(text).toContain("# slow disk");
  expect(read(project, ".agents/skills/wherefore/SKILL.md.old").toString()).toBe("my notes");
});

test("an entry that stands last is removed with its comma, and a skill that another host uses stays", () => {
  const project = makeFolder({ ".cursor/mcp.json": '{"mcpServers": {"a": {}, /* b */ "wherefore": {}}}' });
  run(project, "codex");
  run(project, "cursor", { remove: true });
  expect(read(project, ".cursor/mcp.json").toString()).toBe('{"mcpServers": {"a": {} /* b */}}');
  expect(existsSync(join(project.dir, ".agents/skills/wherefore/SKILL.md"))).toBe(true);
});

test.each([
  ["claude", ".mcp.json", '{\n  "a": 1\n  "b": 2\n}', "line 3"],
  ["claude", ".mcp.json", '{\n  "mcpServers": []\n}', "line 2"],
  ["codex", ".codex/config.toml", "a = 1\nb = = 2\n", "line 2"],
  ["codex", ".codex/config.toml", 'mcp_servers = { other = { command = "x" } }\n', "by hand"],
])("%s leaves a %s that it cannot edit untouched (%#)", async (host, file, text, message) => {
  const project = makeFolder({ [file]: text });
  const { code, stderr } = await cli(project, ["setup", host]);
  expect([code, stderr, read(project, file).toString()]).toEqual([2, expect.stringContaining(message), text]);
  expect(readdirSync(project.dir)).toHaveLength(1);
});

test.runIf(isPosix)("a project's entry is one that teammates can use, where the installation allows", () => {
  const entryOf = (project, file, key) => JSON.parse(read(project, file))[key].wherefore;
  const [global, bin] = [makeFolder(), tempDir()];
  symlinkSync(EXECUTABLE, join(bin, "wherefore"));
  run(global, "claude", { env: { PATH: ["/nowhere", bin].join(delimiter) } });
  expect(entryOf(global, ".mcp.json", "mcpServers")).toEqual({ command: "wherefore", args: ["mcp"] });

  const local = makeFolder({ "node_modules/wherefore/dist/main.js": "" });
  cpSync("skills", join(local.dir, "node_modules/wherefore/skills"), { recursive: true });
  run(local, "vscode", { executable: join(local.dir, "node_modules/wherefore/dist/main.js") });
  expect(entryOf(local, ".vscode/mcp.json", "servers").args[0]).toBe(
    "${workspaceFolder}/node_modules/wherefore/dist/main.js",
  );
});

test.runIf(isPosix)(
  "--user writes through a link and keeps the file private; a project's link may not leave it",
  async () => {
    const [project, dotfiles] = [makeFolder(), makeFolder({ "claude.json": '{"numStartups": 3}' })];
    const real = join(dotfiles.dir, "claude.json");
    chmodSync(real, 0o600);
    symlinkSync(real, join(project.env.HOME, ".claude.json"));
    symlinkSync(real, join(project.dir, ".mcp.json"));
    expect(await cli(project, ["setup", "claude"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("leaves the project"),
    });
    expect((await cli(project, ["setup", "claude", "--user"], { cwd: project.env.HOME })).code).toBe(0);
    expect(JSON.parse(readFileSync(real))).toMatchObject({ numStartups: 3, mcpServers: { wherefore: {} } });
    expect([lstatSync(join(project.env.HOME, ".claude.json")).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([
      true,
      0o600,
    ]);
  },
);

test("--user gives VS Code no variable, and puts Codex's skill where it looks for them", () => {
  const project = makeFolder();
  const [entry] = run(project, "vscode", { user: true }).value.files;
  expect(JSON.parse(readFileSync(entry.path)).servers.wherefore.args).toEqual([EXECUTABLE, "mcp"]);

  mkdirSync(join(project.env.HOME, ".agents"));
  rmSync(join(project.env.HOME, ".copilot"), { recursive: true });
  const { hosts } = listHosts(requestFor(project)).value;
  expect(hosts.filter(({ found }) => found).map(({ name }) => name)).toEqual(["vscode"]);
  const skill = run(project, "codex", { user: true }).value.files.at(-1);
  expect(skill.path).toBe(join(project.env.HOME, ".agents/skills/wherefore/SKILL.md"));
});

test("on Windows, Devin's settings are under APPDATA", () => {
  const project = makeFolder();
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("win32");
  onTestFinished(() => platform.mockRestore());
  const { configFile } = HOSTS.windsurf.user({ home: project.env.HOME, env: { APPDATA: project.dir } });
  expect(configFile).toBe(join(project.dir, "devin", "mcp_config.json"));
});

test("--remove deletes a skill under a linked folder, and keeps the link", () => {
  const [project, dotfiles] = [makeFolder(), tempDir()];
  symlinkSync(dotfiles, join(project.env.HOME, ".claude"), "junction");
  run(project, "claude", { user: true });
  run(project, "claude", { user: true, remove: true });
  expect([readdirSync(dotfiles), readdirSync(project.env.HOME)]).toEqual([[], [".claude", "cache"]]);
});

test.runIf(isPosix)("Homebrew's Node is named by the path that outlives an upgrade", () => {
  const { dir } = makeFolder({ "opt/node@22/bin/node": "" });
  expect(lastingPathOf(`${dir}/Cellar/node@22/22.1.0/bin/node`)).toBe(`${dir}/opt/node@22/bin/node`);
  expect(lastingPathOf(`${dir}/Cellar/node/24.0.0/bin/node`)).toBe(`${dir}/Cellar/node/24.0.0/bin/node`);
});

test("the older Windsurf, which cannot name the project, gets its path", () => {
  const project = makeFolder();
  mkdirSync(join(project.env.HOME, ".codeium/windsurf"), { recursive: true });
  run(project, "windsurf", { user: true });
  const { args } = JSON.parse(readFileSync(join(project.env.HOME, ".codeium/windsurf/mcp_config.json"))).mcpServers
    .wherefore;
  expect(args.slice(-2)).toEqual(["--workspace", project.dir]);
});

test("the skill is valid under the Agent Skills specification", () => {
  const [, frontMatter, body] = readFileSync("skills/wherefore/SKILL.md", "utf8").split(/^---\n/m);
  const fields = Object.fromEntries(
    frontMatter
      .trim()
      .split("\n")
      .map((line) => line.split(/: (.*)/, 2)),
  );
  expect(Object.keys(fields)).toEqual(["name", "description", "license", "compatibility"]);
  expect(fields.name).toBe("wherefore");
  expect(fields.description).toMatch(/^(?!.*(: | #)).{1,1024}$/); // those two would end a plain YAML string
  expect(body.split("\n").length).toBeLessThan(500);
});
