/** Python, Ruby, PHP, Lua and Bash. */
import { kinds, type LanguageRules } from "./rule.js";

export const python: LanguageRules = {
  wrappers: "expression_statement|block",
  rules: [
    { node: "import_statement|import_from_statement|future_import_statement", kind: "import", topLevel: true },
    { node: "decorator", kind: "attached" },
    { node: "expression_statement", kind: "docstring", head: /^[rRuU]?(?:"""|'''|"[^"\n]*"$|'[^'\n]*'$)/ },
    ...kinds({ function_definition: "function", class_definition: "class" }),
    { node: "type_alias_statement", kind: "type", head: /^type (?<name>\w+)/ },
    { node: "assignment", kind: "function", has: "right:lambda", name: "left:identifier", topLevel: true },
    { node: "assignment", kind: "constant", head: /^(?<name>[A-Z_][A-Z\d_]*)\s*[:=]/, topLevel: true },
    { node: "assignment", kind: "variable", name: "left:identifier", topLevel: true },
  ],
};

export const ruby: LanguageRules = {
  wrappers: "body_statement",
  rules: [
    { node: "call", kind: "import", head: /^require(?:_relative)?[ (]/, topLevel: true },
    ...kinds({ "method|singleton_method": "function", class: "class", module: "module" }),
    { node: "alias", kind: "method" },
    { node: "assignment", kind: "constant", name: "left:constant", topLevel: true },
    { node: "call", kind: "method", head: /^(?:define_method|alias_method)[ (]+:(?<name>\w+[?!=]?)/ },
    { node: "call", kind: "field", head: /^attr_(?:reader|writer|accessor)[ (]+:(?<name>\w+)/ },
    { node: "call", kind: "task", has: "block:", head: /^task[ (]+:?(?<name>\w+)/ },
    {
      node: "call",
      kind: "test",
      has: "block:",
      head: /^(?:RSpec\.)?(?:describe|context|it|test|specify)[ (]+(["']?)(?<name>.+?)\1(?:[,)]| do\b| \{)/,
    },
  ],
};

export const php: LanguageRules = {
  closures: "anonymous_function|anonymous_function_creation_expression",
  rules: [
    { node: "namespace_definition", kind: "namespace", has: "body:" },
    { node: "namespace_definition|namespace_use_declaration", kind: "import" },
    { node: "expression_statement", kind: "import", head: /^(?:require|include)(?:_once)?\b/, topLevel: true },
    { node: "attribute_list", kind: "attached" },
    ...kinds({
      function_definition: "function",
      method_declaration: "method",
      class_declaration: "class",
      interface_declaration: "interface",
      trait_declaration: "trait",
      enum_declaration: "enum",
      enum_case: "constant",
    }),
    { node: "const_declaration", kind: "constant", name: "const_element name" },
    { node: "property_declaration", kind: "field", name: "property_element variable_name name" },
    { node: "expression_statement", kind: "constant", head: /^define\(\s*['"](?<name>\w+)/ },
  ],
};

const LUA_TARGET = /^(?:(?<owner>\w+)\.(?:\w+\.)*)?(?<name>\w+)\s*=/;

export const lua: LanguageRules = {
  wrappers: "variable_declaration",
  closures: "function_definition",
  rules: [
    { node: "variable_declaration", kind: "import", head: /^local \w+\s*=\s*require\b/, topLevel: true },
    { node: "function_declaration", kind: "function" },
    { node: "assignment_statement", kind: "function", has: "expression_list function_definition", head: LUA_TARGET },
    { node: "assignment_statement", kind: "variable", head: LUA_TARGET, topLevel: true },
    { node: "field", kind: "function", has: "value:function_definition" },
    { node: "function_call", kind: "test", head: /^(?:describe|it)\(\s*(["'])(?<name>.+?)\1/ },
  ],
};

export const bash: LanguageRules = {
  // A Bats test becomes a function with a name of the same length; the rule below reads the title from the real text.
  prepare: (text) => text.replace(/^@test .*(?= \{)/gm, (title) => `${"t".repeat(title.length - 2)}()`),
  rules: [
    { node: "command", kind: "import", head: /^(?:source|\.|load) /, topLevel: true },
    { node: "function_definition", kind: "test", head: /^@test +(["']?)(?<name>.+?)\1 +\{/ },
    { node: "function_definition", kind: "function", head: /^(?:function\s+)?(?<name>[^\s(){]+)/ },
    { node: "variable_assignment", kind: "variable", name: "name:variable_name", topLevel: true },
    { node: "declaration_command", kind: "variable", name: "variable_assignment name:variable_name", topLevel: true },
  ],
};
