/** The entry by which a host starts the server. */
import { sep } from "node:path";
import { HOSTS, type Host, type HostPaths } from "./hosts.js";
import { installationOf, launchWords } from "./launch.js";
import type { SetupPlan, SetupRequest } from "./plan.js";
import { HostSettings } from "./settings.js";
import { type SettingsObject, isObject, SERVER_NAME } from "./settings-file.js";

/** What the user has added to an earlier entry, flags included, is kept. */
export function planServer(plan: SetupPlan, host: Host): void {
  const { request } = plan;
  const target = plan.targetOf(host);
  const settings = new HostSettings(plan, target.configFile);
  const keys = [...host.serversAt(settings.all), SERVER_NAME];
  if (request.remove) return settings.remove(keys);

  const found = settings.get(keys);
  const existing = isObject(found) ? flattened(found) : {};
  const args = ownArguments([existing.command, existing.args].flat().filter(Boolean).map(String), request);
  const workspace = target.needsAbsoluteWorkspace ? request.project : target.workspaceVariable;
  if (workspace && !args.some((arg) => /^--workspace(=|$)/.test(arg))) args.push("--workspace", workspace);
  const words = [...launchWords(request, target.workspaceVariable), ...args];
  const ours = host.hasCommandList ? { command: words } : { command: words[0], args: words.slice(1) };
  const entry: SettingsObject = { ...ours, ...host.extras, ...existing, ...ours };
  // A later version may read more variables.
  const { env, env_vars: names } = host.extras ?? {};
  if (isObject(env) && isObject(existing.env)) entry.env = { ...env, ...existing.env };
  if (Array.isArray(names) && Array.isArray(existing.env_vars))
    entry.env_vars = [...new Set([...existing.env_vars, ...names])];
  settings.set(keys, entry, { ...ours, ...host.extras });
  for (const note of notesOn(target, request)) plan.notes.add(note);
  const { hiddenBy } = target;
  if (hiddenBy && plan.read(hiddenBy) && !isRegistered(plan, host, { ...target, configFile: hiddenBy }))
    plan.notes.add(
      `${host.title} reads only ${hiddenBy} while that exists. \`wherefore setup claude\` adds the server there.`,
    );
}

/** For what several hosts share: whether one that has it would still have the server. */
export function isStillUsed(plan: SetupPlan, has: (target: HostPaths) => boolean): boolean {
  return Object.values(HOSTS).some((host) => has(plan.targetOf(host)) && isRegistered(plan, host, plan.targetOf(host)));
}

/** False also when the file cannot be parsed. */
export function isRegistered(plan: SetupPlan, host: Host, { configFile }: HostPaths): boolean {
  try {
    const settings = new HostSettings(plan, configFile);
    return settings.get([...host.serversAt(settings.all), SERVER_NAME]) !== undefined;
  } catch {
    return false;
  }
}

/** Zed once kept the arguments and the environment inside `command`. */
function flattened(entry: SettingsObject): SettingsObject {
  if (!isObject(entry.command)) return entry;
  const { path, ...rest } = entry.command;
  return { ...entry, ...rest, command: path };
}

/** The end of a command line that is Wherefore's own: its flags, `mcp`, and what follows. Before it stands the launcher. */
function ownArguments(words: string[], { commonFlags }: SetupRequest): string[] {
  const leadsToCommand = (at: number): boolean => {
    const [flag = "", value] = (words[at] ?? "").split("=");
    if (!commonFlags.has(flag)) return words[at] === "mcp";
    return leadsToCommand(at + (commonFlags.get(flag) && value === undefined ? 2 : 1));
  };
  const start = words.findIndex((_, at) => at > 0 && leadsToCommand(at));
  return start === -1 ? ["mcp"] : words.slice(start);
}

function notesOn(target: HostPaths, request: SetupRequest): string[] {
  // A global command is a batch file on Windows, which not every host can start.
  const where = process.platform === "win32" ? "in the project" : "globally or in the project";
  return [
    installationOf(request) === "fullPath" &&
      !request.user &&
      `The entry names this machine's installation. For one that teammates can share, install Wherefore ${where}, and run setup again.`,
    request.executable.includes(`${sep}_npx${sep}`) &&
      "This copy is in npx's cache, which npm may clear. Install it to keep the entry working.",
    target.needsAbsoluteWorkspace && "This host cannot name the open project, so the entry serves this one only.",
  ].filter((note) => typeof note === "string");
}
