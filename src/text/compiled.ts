/** Cuts the cost of a large regular expression's first use, which a command pays on every run. */

/** From a text of this length on, V8 does not start by interpreting. */
const LONG_TEXT = "\n".repeat(1001);

/** Has V8 go straight to machine code. For many alternatives, the bytecode that it would make first takes five times as long. */
export function compiled(pattern: RegExp): RegExp {
  LONG_TEXT.search(pattern);
  return pattern;
}
