/** JavaScript, TypeScript and TSX, whose grammars share their node types. */
import { kinds, type LanguageRules } from "./rule.js";

const FUNCTION = "arrow_function|function_expression|function|generator_function";
const FIELD = "public_field_definition|field_definition";
const ASSIGNED = /^(?:(?:module\.)?exports\.|(?<owner>[\w$]+)\.(?:[\w$]+\.)*)?(?<name>[\w$]+)\s*=/;
/** `ip: { get() {…} }`, as given to `Object.defineProperties`: the name that callers know is the outer one. */
const DESCRIPTOR =
  /^[^:\n]+:\s*\{\s*(?:\w+: (?:true|false),\s*)*(?:get(?:: function)?\s*\(\)|value(?:: (?:async )?function)?\s*\()/;

export const javascript: LanguageRules = {
  wrappers: "export_statement|lexical_declaration|variable_declaration|expression_statement|ambient_declaration",
  closures: FUNCTION,
  rules: [
    { node: "import_statement", kind: "import" },
    { node: "export_statement", kind: "import", has: "source:" },
    {
      node: "lexical_declaration|variable_declaration",
      kind: "import",
      head: /^\w+ [^=;]+=\s*require\(/,
      topLevel: true,
    },
    { node: "decorator", kind: "attached" },
    ...kinds({
      "function_declaration|generator_function_declaration|function_signature": "function",
      "class_declaration|abstract_class_declaration": "class",
      "method_definition|method_signature|abstract_method_signature": "method",
      interface_declaration: "interface",
      enum_declaration: "enum",
      "internal_module|module": "namespace",
    }),
    { node: "type_alias_declaration", kind: "type", body: "value:" },
    {
      node: "export_statement",
      kind: "function",
      has: `value:${FUNCTION}`,
      head: /^export (?<name>default)/,
      body: "value: body:",
    },
    {
      node: "variable_declarator",
      kind: "function",
      has: `value:${FUNCTION}`,
      name: "name:identifier",
      body: "value: body:",
    },
    { node: "variable_declarator", kind: "class", has: "value:class", name: "name:identifier", body: "value: body:" },
    { node: "variable_declarator", kind: "constant", name: "name:identifier", topLevel: true },
    {
      node: FIELD,
      kind: "method",
      has: `value:${FUNCTION}`,
      name: "property_identifier|private_property_identifier",
      body: "value: body:",
    },
    { node: FIELD, kind: "field", name: "property_identifier|private_property_identifier" },
    { node: "pair", kind: "method", has: `value:${FUNCTION} body:statement_block`, name: "key:", body: "value: body:" },
    { node: "pair", kind: "method", head: DESCRIPTOR, name: "key:", body: "value:" },
    {
      node: "assignment_expression",
      kind: "function",
      head: /^module\.exports\s*=/,
      name: "right: name:",
      body: "right: body:",
    },
    { node: "assignment_expression", kind: "function", has: `right:${FUNCTION}`, head: ASSIGNED, body: "right: body:" },
    { node: "assignment_expression", kind: "class", has: "right:class", head: ASSIGNED, body: "right: body:" },
    {
      node: "assignment_expression",
      kind: "constant",
      head: /^(?:module\.)?exports\.(?<name>[\w$]+)\s*=/,
      topLevel: true,
    },
    // A function that is passed on under a name of its own, as to `defineGetter(req, "ip", function ip() {…})`.
    {
      node: "arguments",
      kind: "function",
      name: "function_expression name:",
      body: "function_expression body:",
      topLevel: true,
    },
    {
      node: "call_expression",
      kind: "test",
      has: `arguments: ${FUNCTION}`,
      head: /^(?:describe|it|test|suite|context|bench)(?:\.\w+)*\(\s*(["'`])(?<name>.+?)\1/,
    },
  ],
};
