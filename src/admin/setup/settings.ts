/** One settings file within a plan: read by keys, and edited so that all else in it stays as it was. */
import { WhereforeError } from "../../evidence/errors.js";
import { withLf } from "../../text/decode.js";
import { jsonSettings } from "./json-settings.js";
import type { SetupPlan } from "./plan.js";
import {
  decodeSettings,
  type SettingsObject,
  type SettingsFormat,
  isObject,
  type Keys,
  Unparsable,
} from "./settings-file.js";
import { tomlSettings } from "./toml-settings.js";

export class HostSettings {
  readonly #plan: SetupPlan;
  readonly #path: string;
  readonly #format: SettingsFormat;
  readonly #encode: (text: string) => Buffer;
  #text: string;
  #all: SettingsObject;

  constructor(plan: SetupPlan, path: string) {
    const { text, encode } = decodeSettings(plan.read(path) ?? Buffer.of());
    this.#plan = plan;
    this.#path = path;
    this.#format = path.endsWith(".toml") ? tomlSettings : jsonSettings;
    this.#encode = encode;
    this.#text = text;
    try {
      this.#all = this.#format.parse(text);
    } catch (error) {
      throw error instanceof Unparsable ? this.#refusal(error.line, error.message) : error;
    }
  }

  get all(): SettingsObject {
    return this.#all;
  }

  get(keys: Keys): unknown {
    return keys.reduce<unknown>((value, key) => (value as SettingsObject | undefined)?.[key], this.#all);
  }

  /** `shown` is the part of the value that a dry run prints. */
  set(keys: Keys, value: unknown, shown = value): void {
    if (this.get(keys) !== undefined && canonical(this.get(keys)) === canonical(value)) return;
    const { created } = this.#plan;
    for (const [depth, key] of keys.entries()) {
      const outer = keys.slice(0, depth);
      const container = this.get(outer);
      const [kind, fits] = typeof key === "number" ? ["a list", Array.isArray] : ["an object", isObject];
      if (container !== undefined && !fits(container)) {
        const before = this.#text.slice(0, this.#text.indexOf(String(outer.at(-1))));
        throw this.#refusal(withLf(before).split("\n").length, `${outer.join(".")} is not ${kind}`);
      }
      if (container === undefined || (isEmpty(container) && !this.#text.includes("{"))) created.add(this.#path, outer);
      else if (isEmpty(container)) created.delete(this.#path, outer);
    }
    if (isEmpty(this.#all) && this.#plan.read(this.#path)) created.delete(this.#path);
    this.#edit(keys, value, `set ${keys.join(".")}: ${JSON.stringify(shown)}`);
  }

  /** Also removes what was created only to hold the value, up to the file itself. */
  remove(keys: Keys): void {
    if (this.get(keys) === undefined) return;
    const { created } = this.#plan;
    this.#edit(keys, undefined, `remove ${keys.join(".")}`);
    for (let depth = keys.length - 1; depth >= 0; depth--) {
      const outer = keys.slice(0, depth);
      if (!isEmpty(this.get(outer)) || !created.has(this.#path, outer)) continue;
      // TOML has no braces to take away, and a comment may be someone's note.
      const isBare = this.#format === jsonSettings && !this.#dropsComment(outer);
      if (isBare) this.#edit(outer, undefined);
      created.delete(this.#path, outer);
    }
    if (this.#text === "" && created.has(this.#path)) this.#plan.write(this.#path, undefined);
  }

  #dropsComment(keys: Keys): boolean {
    const slashes = (text: string) => text.split("/").length;
    return slashes(this.#format.withValue(this.#text, keys, undefined)) < slashes(this.#text);
  }

  /** The edit is made on text, so it is checked by meaning: everything else must read as before. */
  #edit(keys: Keys, value: unknown, summary?: string): void {
    const text = this.#format.withValue(this.#text, keys, value);
    const edited = parsedOrNothing(this.#format, text);
    if (!edited || canonical(edited) !== canonical(withValue(this.#all, keys, value))) {
      throw new WhereforeError(
        "refused",
        `${this.#path} is laid out in a way that cannot be edited safely, and was left untouched`,
        "edit the entry by hand, as the guide shows",
      );
    }
    this.#text = text;
    this.#all = edited;
    this.#plan.write(this.#path, this.#encode(text), summary);
  }

  #refusal(line: number, problem: string): WhereforeError {
    return new WhereforeError(
      "refused",
      `${this.#path} cannot be parsed at line ${line} (${problem}), and was left untouched`,
      "fix that line and run setup again",
    );
  }
}

function withValue(container: unknown, [key, ...rest]: Keys, value: unknown): unknown {
  if (key === undefined) return value;
  const inner = withValue((container as SettingsObject | undefined)?.[key], rest, value);
  if (typeof key === "string") return { ...(container as SettingsObject), [key]: inner };
  return ((container ?? []) as unknown[]).toSpliced(key, 1, ...(inner === undefined ? [] : [inner]));
}

function isEmpty(value: unknown): boolean {
  return typeof value === "object" && value !== null && Object.keys(value).length === 0;
}

function parsedOrNothing(format: SettingsFormat, text: string): SettingsObject | undefined {
  try {
    return format.parse(text);
  } catch {
    return undefined;
  }
}

/** Equal for equal values, whatever the order of their keys. An empty object counts as none, as it does in TOML. */
function canonical(value: unknown): string | undefined {
  if (Array.isArray(value)) return `[${value.map(canonical).join()}]`;
  if (typeof value === "bigint") return `${value}`;
  if (!isObject(value) || value instanceof Date) return JSON.stringify(value);
  const members = Object.keys(value)
    .sort()
    .flatMap((key) => {
      const inner = canonical(value[key]);
      return inner === undefined ? [] : [`${JSON.stringify(key)}:${inner}`];
    });
  return members.length > 0 ? `{${members.join()}}` : undefined;
}
