import { expect, test } from "vitest";
import { commentsOf } from "../../src/syntax/comments.js";
import { outlineOf } from "../../src/syntax/outline.js";

const textsOf = (text, comments) =>
  comments.map(({ start, end, isDoc }) => `${isDoc ? "doc " : ""}${text.slice(start, end)}`);

test.each([
  [
    "a.ts",
    '// a\n// b\n\n/** c */\nf("// no", /[/*]/, `\n// no`); // d\n// e\n',
    ["// a\n// b", "doc /** c */", "// d", "// e"],
  ],
  ["a.py", '#!/bin/python\ndef f():\n    """a"""\n    x = """# no"""  # b\n', ['doc """a"""', "# b"]],
  ["a.go", "// a\nfunc A() {}\n\n// b\nfunc b() { _ = `\n// no` }\n", ["doc // a", "// b"]],
  ["a.rs", "fn f<'a>(x: &'a str) { r#\"// no\"#; '\"'; } // a\n/// b\n", ["// a", "doc /// b"]],
  ["a.rb", "x = <<~TEXT\n  # no\nTEXT\n=begin\na\n=end\n", ["=begin\na\n=end"]],
  ["a.sh", "echo $# ${#a} '# no' # a\n", ["# a"]],
  ["a.lua", "--[[ a\n]]\nx = [[ -- no ]] -- b\n", ["--[[ a\n]]", "-- b"]],
  ["a.hs", "{-# LANGUAGE A #-}\nx = a --> b -- c\n", ["-- c"]],
  ["a.sql", "select '-- no' -- a\n/* b */\n", ["-- a", "/* b */"]],
  ["a.html", "<a href=//no>it's</a>\n<!-- a -->\n", ["<!-- a -->"]],
  ["a.md", "```\n<!-- no -->\n```\n<!-- a -->\n", ["<!-- a -->"]],
  ["ci.yml", "url: http://a/#no\nname: it's # a\n", ["# a"]],
  ["Dockerfile.dev", "# a\nFROM b\n", ["# a"]],
  ["setup.cfg", "; a\nb = c\n", ["; a"]],
  ["tsconfig.json", '{ "a": "src/**/*" } // a\n', ["// a"]],
  ["unknown.xyz", "# no\n", []],
])("finds the comments of %s", (path, text, expected) => {
  expect(textsOf(text, commentsOf(path, text))).toEqual(expected);
});

test("an outline keeps the remarks that end a one-line statement or an include", async () => {
  const text = "#include <netdb.h> /* for Solaris */\nint f() { return 1; /* never 0 */ }\n";
  expect(textsOf(text, (await outlineOf("a.c", text)).comments)).toEqual(["/* for Solaris */", "/* never 0 */"]);
});
