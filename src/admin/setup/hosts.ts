/** Where each host keeps its servers, hooks and skills, as data. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../../git/run.js";
import { type SettingsObject, isObject } from "./settings-file.js";

/** What a host's files are found from. `env` may move them out of the home folder. */
export type SetupFolders = { project: string; home: string; env: Environment };

export type HostPaths = {
  configFile: string;
  skillsFolder: string;
  hooksFile?: string;
  /** While this file exists, the host reads it in place of `configFile`. It is Claude Code's. */
  hiddenBy?: string;
  /** The host starts servers in no particular folder and has no variable for the project. */
  needsAbsoluteWorkspace?: true;
  /** Stands for the project in an entry. Without one, the host starts the server there, or says where that is. */
  workspaceVariable?: string;
};

export type Host = {
  title: string;
  /** The keys that lead to the servers, given what the file holds. */
  serversAt(settings: SettingsObject): string[];
  /** The program and its arguments are one list, in `command`. */
  hasCommandList?: true;
  /** What an entry has besides `command` and `args`. */
  extras?: SettingsObject;
  hook?: Hook;
  project(folders: SetupFolders): HostPaths;
  user(folders: SetupFolders): HostPaths;
};

/** How a host is told to run a command after each edit. */
export type Hook = {
  /** The argument of `wherefore hook`, if not the host's own name. */
  runsAs?: string;
  event: string;
  /** The host's tools that edit files. */
  matcher: string;
  /** What a hook has besides its `command`. */
  fields: SettingsObject;
  /** `grouped`: hooks stand in groups that share a matcher. `flat`: each has its own, in a file that states its version. */
  layout: "grouped" | "flat";
  /** How a shell command names the project, where hooks may run in another folder. */
  projectVariable?: string;
};

/** The hook stops itself much sooner. This only bounds a start that hangs. */
const HOOK_LIMIT_SECONDS = 10;

/** Names only: their values never go into a file. */
const FORWARDED_VARIABLES = [
  "GITHUB_TOKEN",
  "GH_TOKEN",
  "GH_HOST",
  "GH_CONFIG_DIR",
  "GH_ENTERPRISE_TOKEN",
  "GITHUB_API_URL",
  "GITLAB_HOST",
  "CI_SERVER_URL",
  "GITLAB_TOKEN",
  "GITLAB_ACCESS_TOKEN",
  "GITEA_URL",
  "GITEA_TOKEN",
  "FORGEJO_URL",
  "FORGEJO_TOKEN",
  "CODEBERG_TOKEN",
  ...["URL", "USERNAME", "API_TOKEN", "PERSONAL_TOKEN", "CLOUD_ID", "PROJECTS_FILTER"].map((name) => `JIRA_${name}`),
  "ANTHROPIC_API_KEY",
  "ANTHROPIC_BASE_URL",
  "UPSTASH_VECTOR_REST_URL",
  "UPSTASH_VECTOR_REST_TOKEN",
  "HF_ENDPOINT",
  "WHEREFORE_MODEL",
  "WHEREFORE_POSTGRES_URL",
  "WHEREFORE_CACHE_DIR",
  "XDG_CACHE_HOME",
  "NODE_EXTRA_CA_CERTS",
  ...["HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"].flatMap((name) => [name, name.toLowerCase()]),
];

/** VS Code reads the same file. It ignores the matcher, and so runs the hook after every tool. */
const COPILOT_HOOK: Hook = {
  runsAs: "copilot",
  event: "postToolUse",
  matcher: "edit|create|apply_patch|str_replace_editor",
  fields: { type: "command", cwd: ".", timeoutSec: HOOK_LIMIT_SECONDS },
  layout: "flat",
};

const WITH_VARIABLE = { workspaceVariable: "${workspaceFolder}" };
const SHARED_SKILLS = join(".agents", "skills");

const inFolder = (folder: string, configFile: string, skillsFolder = "skills", hooksFile?: string): HostPaths => ({
  configFile: join(folder, configFile),
  skillsFolder: join(folder, skillsFolder),
  hooksFile: hooksFile && join(folder, hooksFile),
});

const geminiIn = (folder: string) => inFolder(folder, ".gemini/settings.json", SHARED_SKILLS, ".gemini/settings.json");

function openCodeIn(folder: string, skillsRoot: string): HostPaths {
  const configFile = join(folder, existsSync(join(folder, "opencode.jsonc")) ? "opencode.jsonc" : "opencode.json");
  return { configFile, skillsFolder: join(skillsRoot, SHARED_SKILLS) };
}

export const HOSTS: Record<string, Host> = {
  claude: {
    title: "Claude Code",
    serversAt: () => ["mcpServers"],
    // A shell line, not `args`: Cursor and Copilot read this file too, and would run the program without them.
    hook: {
      event: "PostToolUse",
      matcher: "Edit|MultiEdit|Write|NotebookEdit",
      fields: { type: "command", timeout: HOOK_LIMIT_SECONDS },
      layout: "grouped",
      projectVariable: "${CLAUDE_PROJECT_DIR}",
    },
    project: ({ project }) => inFolder(project, ".mcp.json", ".claude/skills", ".claude/settings.json"),
    user: ({ home, env }) =>
      env.CLAUDE_CONFIG_DIR
        ? inFolder(env.CLAUDE_CONFIG_DIR, ".claude.json", "skills", "settings.json")
        : inFolder(home, ".claude.json", ".claude/skills", ".claude/settings.json"),
  },
  codex: {
    title: "Codex",
    serversAt: () => ["mcp_servers"],
    // Codex passes a server only the variables that are named, and older builds stop a call before `investigate` does.
    extras: { env_vars: FORWARDED_VARIABLES, tool_timeout_sec: 300 },
    hook: {
      event: "PostToolUse",
      matcher: "apply_patch",
      fields: { type: "command", timeout: HOOK_LIMIT_SECONDS },
      layout: "grouped",
      projectVariable: "$(git rev-parse --show-toplevel)",
    },
    project: ({ project }) => inFolder(project, ".codex/config.toml", SHARED_SKILLS, ".codex/hooks.json"),
    user: ({ home, env }) => ({
      ...inFolder(env.CODEX_HOME || join(home, ".codex"), "config.toml", "", "hooks.json"),
      skillsFolder: join(home, SHARED_SKILLS),
    }),
  },
  copilot: {
    title: "Copilot CLI",
    serversAt: () => ["mcpServers"],
    extras: { type: "local", tools: ["*"] },
    hook: COPILOT_HOOK,
    project: ({ project }) => ({
      ...inFolder(join(project, ".github"), "mcp.json", "skills", "hooks/wherefore.json"),
      hiddenBy: join(project, ".mcp.json"),
    }),
    user: ({ home, env }) =>
      inFolder(env.COPILOT_HOME || join(home, ".copilot"), "mcp-config.json", "skills", "hooks/wherefore.json"),
  },
  cursor: {
    title: "Cursor",
    serversAt: () => ["mcpServers"],
    hook: { event: "postToolUse", matcher: "Write", fields: { timeout: HOOK_LIMIT_SECONDS }, layout: "flat" },
    project: ({ project }) => ({
      ...inFolder(project, ".cursor/mcp.json", SHARED_SKILLS, ".cursor/hooks.json"),
      ...WITH_VARIABLE,
    }),
    user: ({ home }) => ({ ...inFolder(join(home, ".cursor"), "mcp.json", "skills", "hooks.json"), ...WITH_VARIABLE }),
  },
  gemini: {
    title: "Gemini CLI",
    serversAt: () => ["mcpServers"],
    // Gemini withholds what looks like a credential, unless the entry names it.
    extras: {
      env: Object.fromEntries(
        FORWARDED_VARIABLES.filter((name) => /TOKEN|KEY|POSTGRES/.test(name)).map((name) => [name, `$${name}`]),
      ),
    },
    hook: {
      event: "AfterTool",
      matcher: "^(replace|write_file)$",
      fields: { type: "command", name: "wherefore", timeout: HOOK_LIMIT_SECONDS * 1000 },
      layout: "grouped",
    },
    project: ({ project }) => geminiIn(project),
    user: ({ home, env }) => geminiIn(env.GEMINI_CLI_HOME || home),
  },
  opencode: {
    title: "OpenCode",
    // Version 2 also reads the layout of version 1, so its own is used only where the file has it already.
    serversAt: ({ mcp }) =>
      isObject(mcp) && isObject(mcp.servers) && !mcp.servers.type ? ["mcp", "servers"] : ["mcp"],
    hasCommandList: true,
    extras: { type: "local" },
    project: ({ project }) => openCodeIn(project, project),
    user: (folders) => openCodeIn(join(xdgSettings(folders), "opencode"), folders.home),
  },
  vscode: {
    title: "VS Code",
    serversAt: () => ["servers"],
    extras: { type: "stdio" },
    hook: COPILOT_HOOK,
    project: ({ project }) => ({
      ...inFolder(project, ".vscode/mcp.json", ".github/skills", ".github/hooks/wherefore.json"),
      ...WITH_VARIABLE,
    }),
    // A user's file belongs to no folder, so the variable may fail there and stop the server.
    user: (folders) => ({
      configFile: join(applicationSettings(folders), "Code", "User", "mcp.json"),
      skillsFolder: join(folders.home, ".copilot", "skills"),
      hooksFile: join(folders.home, ".copilot", "hooks", "wherefore.json"),
    }),
  },
  windsurf: {
    title: "Windsurf (Devin Desktop)",
    serversAt: () => ["mcpServers"],
    project: ({ project }) => inFolder(join(project, ".devin"), "mcp_config.json"),
    user: (folders) => {
      const settings = process.platform === "win32" ? applicationSettings(folders) : join(folders.home, ".config");
      const [current, older] = [join(settings, "devin"), join(folders.home, ".codeium", "windsurf")];
      return existsSync(older) && !existsSync(current)
        ? { ...inFolder(older, "mcp_config.json"), needsAbsoluteWorkspace: true }
        : inFolder(current, "mcp_config.json");
    },
  },
  zed: {
    title: "Zed",
    serversAt: () => ["context_servers"],
    project: ({ project }) => inFolder(project, ".zed/settings.json", SHARED_SKILLS),
    user: (folders) => {
      const settings = process.platform === "darwin" ? join(folders.home, ".config") : applicationSettings(folders);
      return {
        configFile: join(settings, process.platform === "win32" ? "Zed" : "zed", "settings.json"),
        skillsFolder: join(folders.home, SHARED_SKILLS),
      };
    },
  },
};

function applicationSettings({ home, env }: SetupFolders): string {
  if (process.platform === "win32") return env.APPDATA || join(home, "AppData", "Roaming");
  if (process.platform === "darwin") return join(home, "Library", "Application Support");
  return xdgSettings({ home, env });
}

function xdgSettings({ home, env }: Pick<SetupFolders, "home" | "env">): string {
  return env.XDG_CONFIG_HOME || join(home, ".config");
}
