/** `wherefore setup`: gives hosts the server, the hook and the skill, or lists the hosts that are here. */
import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  rmdirSync,
  rmSync,
  statSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { writeAtomically } from "../../cache/atomic.js";
import { WhereforeError } from "../../evidence/errors.js";
import { shown, visible } from "../../text/display.js";
import { maskSecrets } from "../../text/redact.js";
import { realPathSoFar } from "../../workspace/real-paths.js";
import type { CreatedList } from "./created.js";
import { planHook } from "./hook.js";
import { HOSTS, type Host, type SetupFolders } from "./hosts.js";
import { type FileWrite, SetupPlan, type SetupRequest } from "./plan.js";
import { isRegistered, planServer } from "./server.js";
import { planSkill } from "./skill.js";

const NAMES = Object.keys(HOSTS).join(", ");

/** With no `name`, every host that is found. If one file cannot be edited, none is. */
export function setUp(name: string | undefined, request: SetupRequest, dryRun: boolean) {
  const chosen = Object.entries(HOSTS).filter(([each, host]) => (name ? each === name : isFound(host, request)));
  if (chosen.length === 0 && (name || !request.remove)) {
    const problem = name ? `There is no host ${shown(name)}` : "No host was found";
    throw new WhereforeError("badArgument", problem, `name one of ${NAMES}`);
  }
  const plan = new SetupPlan(request);
  for (const [each, host] of chosen) {
    planServer(plan, host);
    planHook(plan, each, host);
    planSkill(plan, host);
  }
  const { changes } = plan;
  const files = changes.map(({ path, bytes }) => ({
    path,
    action: bytes ? (existsSync(path) ? "update" : "create") : "delete",
  }));
  if (!dryRun && changes.length > 0) apply(changes, plan.created);

  const lines = files.flatMap(({ path, action }, i) =>
    dryRun
      ? [`would ${action} ${path}`, ...(changes[i]?.summary ?? []).map((line) => `  ${maskSecrets(line)}`)]
      : [`${action}d ${path}`],
  );
  const titles = chosen.map(([, { title }]) => title).join(", ");
  if (changes.length === 0) lines.push(request.remove ? "Nothing to remove." : "Already set up; nothing changed.");
  else if (!dryRun && !request.remove) lines.push(`Restart ${titles}, and approve the server if it asks.`);
  const notes = [...plan.notes];
  const value = { host: name, hosts: chosen.map(([each]) => each), dryRun, files, notes };
  return { value, text: visible([...lines, ...notes].join("\n")) };
}

export function listHosts(request: SetupRequest) {
  const plan = new SetupPlan(request);
  const hosts = Object.entries(HOSTS).map(([name, host]) => {
    const registered = (["project", "user"] as const).filter((scope) => isRegistered(plan, host, host[scope](request)));
    return { name, title: host.title, found: isFound(host, request), registered };
  });
  const lines = hosts
    .filter(({ found }) => found)
    .map(
      ({ name, title, registered }) =>
        `${name.padEnd(9)} ${title}: ${registered.length > 0 ? `set up (${registered.join(", ")})` : "found"}`,
    );
  const advice = `Run \`wherefore setup --all\`, or \`wherefore setup HOST\` with one of ${NAMES}.`;
  return { value: { hosts }, text: [...(lines.length > 0 ? lines : ["No host was found."]), advice].join("\n") };
}

/** By a settings file, or by a folder that is the host's own. */
function isFound(host: Host, folders: SetupFolders): boolean {
  const { home, project } = folders;
  const shared = [
    home,
    project,
    join(project, ".github"),
    join(project, ".github/hooks"),
    join(home, ".copilot/hooks"),
  ];
  return [host.project(folders), host.user(folders)]
    .flatMap(({ configFile, hooksFile = configFile }) => [configFile, dirname(configFile), dirname(hooksFile)])
    .some((path) => !shared.includes(path) && existsSync(path));
}

function apply(changes: FileWrite[], created: CreatedList): void {
  try {
    // All are checked first. Replacing a file would also get past its being read-only.
    for (const { path } of changes) attempt(path, () => existsSync(path) && accessSync(path, constants.W_OK));
    for (const { path, bytes } of changes) {
      // A linked file, as in a dotfiles folder, is emptied rather than removed.
      if (!bytes && !lstatSync(path).isSymbolicLink()) attempt(path, () => remove(path, created));
      else attempt(path, () => replace(realPathSoFar(path), bytes ?? (path.endsWith(".json") ? "{}\n" : "")));
    }
  } finally {
    created.save();
  }
}

function replace(path: string, content: Buffer | string): void {
  const old = statSync(path, { throwIfNoEntry: false });
  mkdirSync(dirname(path), { recursive: true });
  if (!writeAtomically(path, [content], old?.mode)) throw new Error("not written");
  if (!old) return;
  chmodSync(path, old.mode); // the umask narrowed it
  try {
    chownSync(path, old.uid, old.gid);
  } catch {
    // Only root can give a file to another user.
  }
}

function remove(path: string, created: CreatedList): void {
  rmSync(path);
  created.delete(path);
  const isEmptyFolder = (dir: string) => lstatSync(dir).isDirectory() && readdirSync(dir).length === 0;
  for (let dir = dirname(path); created.has(dir) && isEmptyFolder(dir); dir = dirname(dir)) {
    rmdirSync(dir);
    created.delete(dir);
  }
}

function attempt(path: string, work: () => unknown): void {
  try {
    work();
  } catch {
    throw new WhereforeError(
      "refused",
      `${path} could not be written`,
      "check its permissions, and that the disk has room",
    );
  }
}
