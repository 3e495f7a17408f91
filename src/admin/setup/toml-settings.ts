/** TOML. No parser writes comments back, so our own tables are cut out and written anew, and the rest is not touched. */
import { parse, stringify, TomlError } from "smol-toml";
import { withLf } from "../../text/decode.js";
import { type SettingsFormat, lineEndOf, Unparsable } from "./settings-file.js";

export const tomlSettings: SettingsFormat = {
  parse(text) {
    try {
      return parse(withLf(text), { integersAsBigInt: "asNeeded" });
    } catch (error) {
      // The parser's message quotes the lines around the fault, which may hold a key.
      throw new Unparsable(error instanceof TomlError ? error.line : 1, "it is not valid TOML");
    }
  },

  /** Only a table two keys deep, which is all that a server's entry needs. */
  withValue(text, [serversKey = "", name = ""], entry) {
    const eol = lineEndOf(text);
    const ourHeader = new RegExp(String.raw`^\s*\[\s*["']?${serversKey}["']?\s*\.\s*["']?${name}["']?\s*[.\]]`);
    const kept: string[] = [];
    let at: number | undefined;
    let isOurs = false;
    for (const line of text.match(/[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+/g) ?? []) {
      if (line.trimStart().startsWith("[")) isOurs = ourHeader.test(line);
      if (isOurs) at ??= kept.length;
      if (!isOurs || /^\s*(#|$)/.test(line)) kept.push(line);
    }
    const [before, after] = [kept.slice(0, at).join(""), kept.slice(at ?? kept.length).join("")];
    if (!entry)
      return at !== undefined && before.endsWith(eol + eol) ? before.slice(0, -eol.length) + after : before + after;
    const gap = at !== undefined || before === "" ? "" : before.endsWith(eol) ? eol : eol + eol;
    const table = `${stringify({ [serversKey]: { [name]: entry } }).trim()}\n`;
    return before + gap + table.replaceAll("\n", eol) + after;
  },
};
