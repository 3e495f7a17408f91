/** Checks a caller's options once, and gives the settings that the rest of the program reads. */
import { resolve } from "node:path";
import { cacheRootFrom } from "../cache/folder.js";
import { WhereforeError } from "../evidence/errors.js";
import type { WorkspaceOptions } from "../evidence/options.js";
import type { Environment } from "../git/run.js";
import { shown } from "../text/display.js";
import { TOKENIZERS } from "../text/tokens.js";

export const BUDGET_TOKENS = { least: 300, most: 100_000, default: 2000 } as const;

type Defaulted = "offline" | "redact" | "tokenizer" | "semantic" | "store";
export type Settings = Readonly<
  Omit<WorkspaceOptions, "env"> & Required<Pick<WorkspaceOptions, Defaulted>> & { env: Environment; cacheRoot: string }
>;

type OptionRule = { accepts: (value: unknown) => boolean; wants: string };
const oneOf = (...values: unknown[]): OptionRule => ({
  accepts: (value) => values.includes(value),
  wants: values.join(" or "),
});
const name: OptionRule = {
  accepts: (value) => typeof value === "string" && value !== "",
  wants: "a text that is not empty",
};

const RULES: Record<keyof WorkspaceOptions, OptionRule> = {
  budget: {
    accepts: (value) =>
      Number.isInteger(value) && Number(value) >= BUDGET_TOKENS.least && Number(value) <= BUDGET_TOKENS.most,
    wants: `a whole number of tokens from ${BUDGET_TOKENS.least} to ${BUDGET_TOKENS.most}`,
  },
  offline: oneOf(true, false),
  timeout: { accepts: (value) => typeof value === "number" && value > 0, wants: "a number of seconds above 0" },
  redact: {
    accepts: (value) => value === "secrets" || value === "off" || typeof value === "function",
    wants: "secrets or off",
  },
  tokenizer: oneOf(...TOKENIZERS),
  stateDir: name,
  model: name,
  semantic: oneOf(true, false),
  embedder: name,
  store: oneOf("sqlite", "postgres", "upstash"),
  env: { accepts: (value) => typeof value === "object" && value !== null, wants: "an object of environment variables" },
};

export function settingsFrom(options: WorkspaceOptions, processEnv: Environment): Settings {
  for (const [option, value] of Object.entries(options)) {
    if (!Object.hasOwn(RULES, option)) {
      throw new WhereforeError(
        "badSetting",
        `There is no option ${shown(option)}`,
        `use ${Object.keys(RULES).join(", ")}`,
      );
    }
    const { accepts, wants } = RULES[option as keyof WorkspaceOptions];
    if (value !== undefined && !accepts(value)) {
      throw new WhereforeError("badSetting", `The ${option} cannot be ${shown(value)}`, `give ${wants}`);
    }
  }
  const env = options.env ?? processEnv;
  return {
    ...options,
    offline: options.offline ?? false,
    redact: options.redact ?? "secrets",
    tokenizer: options.tokenizer ?? "o200k_base",
    semantic: options.semantic ?? false,
    store: options.store ?? "sqlite",
    stateDir: options.stateDir && resolve(options.stateDir),
    model: options.model ?? (env.WHEREFORE_MODEL || undefined),
    env,
    cacheRoot: cacheRootFrom(env),
  };
}
