/** Elixir and Haskell, in which one function is written as several clauses. */
import { blank, kinds, type LanguageRules } from "./rule.js";

export const elixir: LanguageRules = {
  hasClauses: true,
  // Every form is a call, so only its text tells what it defines.
  rules: [
    { node: "call", kind: "import", head: /^(?:alias|import|require|use) /, topLevel: true },
    { node: "call", kind: "module", head: /^defmodule (?:(?<owner>[\w.]+)\.)?(?<name>\w+)/ },
    { node: "call", kind: "protocol", head: /^defprotocol (?:(?<owner>[\w.]+)\.)?(?<name>\w+)/ },
    { node: "call", kind: "impl", head: /^defimpl (?:[\w.]+\.)?(?<name>\w+)/ },
    { node: "call", kind: "function", head: /^def(?:p|delegate|guardp?|np?)?[ (](?<name>\w+[?!]?)/, body: "do_block" },
    { node: "call", kind: "macro", head: /^defmacrop?[ (](?<name>\w+[?!]?)/, body: "do_block" },
    { node: "call", kind: "test", head: /^(?:test|describe|property) "(?<name>.+?)"(?:,| do)/ },
    { node: "unary_operator", kind: "docstring", head: /^@(?:module|type)?doc (?:~[sS])?["']/ },
    { node: "unary_operator", kind: "attached", head: /^@(?:spec|impl|doc|moduledoc|deprecated|tag|dialyzer)\b/ },
    { node: "unary_operator", kind: "type", head: /^@(?:typep?|opaque) (?<name>\w+)/ },
    { node: "unary_operator", kind: "callback", head: /^@(?:macro)?callback (?<name>\w+[?!]?)/ },
    { node: "unary_operator", kind: "import", head: /^@behaviour / },
    { node: "unary_operator", kind: "constant", head: /^@(?<name>\w+) /, topLevel: true },
  ],
};

export const haskell: LanguageRules = {
  hasClauses: true,
  wrappers: "imports|declarations|class_declarations|instance_declarations",
  prepare: (text) => text.replace(/^#(?!-\}).*/gm, blank),
  rules: [
    { node: "header|import", kind: "import" },
    { node: "pragma", kind: "attached" },
    { node: "signature|function|bind", kind: "function", name: "name:", topLevel: true },
    { node: "function", kind: "function", name: "infix operator:", topLevel: true },
    ...kinds({
      "data_type|newtype|type_synomym|type_synonym|type_family|data_family": "type",
      class: "class",
      instance: "instance",
    }),
  ],
};
