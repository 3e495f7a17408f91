/** Colours code. Prism only finds the tokens; its HTML is never used. */
import "./prism-settings.js";
import Prism from "prismjs";
import "prismjs/components/prism-markup-templating.js";
import "prismjs/components/prism-bash.js";
import "prismjs/components/prism-c.js";
import "prismjs/components/prism-cpp.js";
import "prismjs/components/prism-csharp.js";
import "prismjs/components/prism-dart.js";
import "prismjs/components/prism-elixir.js";
import "prismjs/components/prism-go.js";
import "prismjs/components/prism-haskell.js";
import "prismjs/components/prism-ini.js";
import "prismjs/components/prism-java.js";
import "prismjs/components/prism-json.js";
import "prismjs/components/prism-kotlin.js";
import "prismjs/components/prism-lua.js";
import "prismjs/components/prism-markdown.js";
import "prismjs/components/prism-php.js";
import "prismjs/components/prism-python.js";
import "prismjs/components/prism-ruby.js";
import "prismjs/components/prism-rust.js";
import "prismjs/components/prism-scala.js";
import "prismjs/components/prism-sql.js";
import "prismjs/components/prism-swift.js";
import "prismjs/components/prism-toml.js";
import "prismjs/components/prism-typescript.js";
import "prismjs/components/prism-jsx.js";
import "prismjs/components/prism-tsx.js";
import "prismjs/components/prism-yaml.js";
import "prismjs/components/prism-zig.js";
import type { ComponentChild } from "preact";
import { languageOf } from "../../syntax/languages.js";
import { visible } from "../../text/display.js";

/** Beyond these, colouring would hold up the page. */
const LONGEST_COLOURED = 400_000;
const LONG_LINE = /^.{2000}/m;

/** The content of each line of `text`. */
export function highlightedLines(path: string, text: string): ComponentChild[][] {
  const grammar = Prism.languages[path.endsWith(".toml") ? "toml" : (languageOf(path, text) ?? "")];
  const shown = visible(text);
  const lines: ComponentChild[][] = [[]];
  const add = (token: Prism.TokenStream, type?: string): void => {
    if (Array.isArray(token)) return token.forEach((each) => add(each, type));
    if (typeof token !== "string") return add(token.content, type === "comment" ? type : token.type);
    token.split("\n").forEach((part, i) => {
      if (i > 0) lines.push([]);
      const isPlain = !type || type === "punctuation" || type === "operator";
      if (part) lines.at(-1)?.push(isPlain ? part : <span data-token={type}>{part}</span>);
    });
  };
  add(grammar && text.length <= LONGEST_COLOURED && !LONG_LINE.test(text) ? Prism.tokenize(shown, grammar) : shown);
  return lines;
}
