/** The entry by which a host runs `wherefore hook HOST` after each edit. The user's other hooks are left as they are. */
import type { Hook, Host } from "./hosts.js";
import { launchLine } from "./launch.js";
import type { SetupPlan } from "./plan.js";
import { isStillUsed } from "./server.js";
import { HostSettings } from "./settings.js";
import { decodeSettings, type Keys } from "./settings-file.js";

const VERSION = ["version"];

export function planHook(plan: SetupPlan, hostName: string, host: Host): void {
  const { hook } = host;
  const path = plan.targetOf(host).hooksFile;
  if (!hook || !path) return;
  if (plan.request.remove && isStillUsed(plan, ({ hooksFile }) => hooksFile === path)) return;
  const name = hook.runsAs ?? hostName;
  const isWanted = plan.request.hook && !plan.request.remove;
  // A broken file stops nothing that need not touch it.
  if (!isWanted && !decodeSettings(plan.read(path) ?? Buffer.of()).text.includes(`hook ${name}`)) return;

  const settings = new HostSettings(plan, path);
  const launch = launchLine(plan.request, hook.projectVariable);
  const ours = hooksIn(settings, hook).flatMap((keys) => {
    const args = ownArguments(settings.get([...keys, "command"]), name, launch);
    return args === undefined ? [] : [{ keys, args }];
  });
  if (!isWanted) {
    for (const { keys } of ours.reverse()) {
      const isAlone = hook.layout === "grouped" && itemsOf(settings, keys.slice(0, -1)).length === 1;
      settings.remove(isAlone ? keys.slice(0, -2) : keys);
    }
    if (settings.get(["hooks"]) === undefined && plan.created.has(path, VERSION)) settings.remove(VERSION);
  } else if (ours.length > 0) {
    for (const { keys, args } of ours) settings.set([...keys, "command"], launch + args);
  } else {
    const { event, matcher, fields, layout } = hook;
    const entry = { command: `${launch} hook ${name}`, ...fields };
    const next = ["hooks", event, itemsOf(settings, ["hooks", event]).length];
    settings.set(next, layout === "grouped" ? { matcher, hooks: [entry] } : { matcher, ...entry });
    if (layout === "flat" && settings.get(VERSION) === undefined) {
      settings.set(VERSION, 1);
      plan.created.add(path, VERSION);
    }
    if (name === "codex") plan.notes.add("Codex runs a new hook only after you trust it in /hooks.");
  }
}

function hooksIn(settings: HostSettings, { event, layout }: Hook): Keys[] {
  const items = itemsOf(settings, ["hooks", event]);
  return layout === "flat" ? items : items.flatMap((group) => itemsOf(settings, [...group, "hooks"]));
}

function itemsOf(settings: HostSettings, keys: Keys): Keys[] {
  const list = settings.get(keys);
  return Array.isArray(list) ? list.map((_, index) => [...keys, index]) : [];
}

/** What follows the program in a command that runs our hook and nothing else. A longer script is the user's own. */
function ownArguments(command: unknown, name: string, launch: string): string | undefined {
  if (typeof command !== "string") return undefined;
  const anyCopy = /^[^;&|\n]*?\bwherefore(?:\.cmd|[^\s/]*\/dist\/main\.js)?["']?(?= )/;
  const program = command.startsWith(`${launch} `) ? launch : anyCopy.exec(command)?.[0];
  const args = command.slice(program?.length);
  return program && args.includes(` hook ${name}`) && !/[;&|\n]/.test(args) ? args : undefined;
}
