/** C, C++, Go, Rust, Zig and Swift. */
import { blank, kinds, type LanguageRules, type Rule } from "./rule.js";

const C_RULES: Rule[] = [
  { node: "preproc_include", kind: "import" },
  { node: "preproc_def", kind: "macro", has: "value:" },
  { node: "preproc_function_def", kind: "macro" },
  { node: "function_definition", kind: "test", head: /^(?:TYPED_)?TEST\w*\((?:\w+,\s*)?(?<name>\w+)\)/ },
  { node: "function_definition", kind: "function", name: "declarator:" },
  { node: "type_definition", kind: "type", name: "declarator:" },
  ...kinds({ struct_specifier: "struct", union_specifier: "union", enum_specifier: "enum" }, { has: "body:" }),
  { node: "enumerator", kind: "constant" },
  ...["", "pointer_declarator|reference_declarator ", "pointer_declarator pointer_declarator "].map(
    (route): Rule => ({
      node: "declaration|field_declaration",
      kind: "prototype",
      has: `${route}function_declarator identifier|field_identifier|operator_name|destructor_name`,
      name: "declarator:",
      topLevel: true,
    }),
  ),
  { node: "declaration", kind: "variable", name: "declarator:", topLevel: true },
  { node: "field_declaration", kind: "field", name: "declarator:", topLevel: true },
];

/** Macros that stand for attributes, which no grammar can know, would turn the declarations around them into errors. */
const ATTRIBUTE_MACROS = [
  /^[ \t]*[A-Z][A-Z\d]*_[A-Z\d_]+$(?<![,(=|&+?:\\]\n.*)/gm,
  /(?<=^ *(?:class|struct) )[A-Z][A-Z\d]*_[A-Z\d_]+(?= +(?!final\b)[A-Za-z]\w* *(?:[:{]|final\b|$))/gm,
  /\b[A-Z][A-Z\d]*_(?:API|EXPORT|EXTERN|DLL|INLINE|NODISCARD|MUST_USE_RESULT|ATTRIBUTE_[A-Z_]+)\b(?<!#.{0,80})(?!\()/g,
];

/** A comment inside a macro of several lines ends the macro for the grammar. */
const LONG_MACRO = /^[ \t]*#[ \t]*define (?:.*\\\n)+.*/gm;

function hideMacros(text: string): string {
  const uncommented = text.replace(LONG_MACRO, (macro) => macro.replace(/\/[*/]|\*\//g, "__"));
  return ATTRIBUTE_MACROS.reduce((rest, macro) => rest.replace(macro, blank), uncommented);
}

export const c: LanguageRules = { prepare: hideMacros, rules: C_RULES };

export const cpp: LanguageRules = {
  prepare: hideMacros,
  wrappers: "template_declaration",
  closures: "lambda_expression",
  rules: [
    ...C_RULES,
    { node: "using_declaration", kind: "import", topLevel: true },
    { node: "template_parameter_list", kind: "attached" },
    { node: "class_specifier", kind: "class", has: "body:" },
    ...kinds({ namespace_definition: "namespace", concept_definition: "concept" }),
    { node: "alias_declaration", kind: "type", topLevel: true },
  ],
};

export const go: LanguageRules = {
  wrappers: "type_declaration|const_declaration|var_declaration",
  closures: "func_literal",
  rules: [
    { node: "package_clause|import_declaration", kind: "import" },
    { node: "function_declaration", kind: "function" },
    { node: "method_declaration", kind: "method", head: /^func\s*\((?:\w+ +)?\*?(?<owner>\w+)/ },
    { node: "method_elem|method_spec", kind: "method" },
    { node: "type_spec", kind: "struct", has: "type:struct_type" },
    { node: "type_spec", kind: "interface", has: "type:interface_type" },
    { node: "type_spec|type_alias", kind: "type" },
    ...kinds({ const_spec: "constant", var_spec: "variable", field_declaration: "field" }, { topLevel: true }),
  ],
};

export const rust: LanguageRules = {
  closures: "closure_expression",
  rules: [
    { node: "mod_item", kind: "module", has: "body:" },
    { node: "use_declaration|extern_crate_declaration|mod_item", kind: "import", topLevel: true },
    { node: "attribute_item", kind: "attached" },
    { node: "impl_item", kind: "impl", name: "type:" },
    ...kinds({
      "function_item|function_signature_item": "function",
      struct_item: "struct",
      enum_item: "enum",
      union_item: "union",
      trait_item: "trait",
      "type_item|associated_type": "type",
      "const_item|static_item": "constant",
      macro_definition: "macro",
      enum_variant: "variant",
      field_declaration: "field",
    }),
  ],
  // Items inside a macro such as `cfg_rt! { … }` are only tokens to the grammar, so the macro becomes a module-less block.
  prepare: (text) =>
    text.replace(
      /^( *)([\w:]+! \{)(\n(?: *(?:\/\/|#!?\[).*\n|\n){0,200} *(?:pub|impl|fn|struct|enum|mod|use|unsafe)\b)/gm,
      (_all, indent: string, opener: string, rest: string) => `${indent}${"{".padStart(opener.length)}${rest}`,
    ),
};

export const zig: LanguageRules = {
  rules: [
    { node: "variable_declaration", kind: "import", head: /^(?:pub )?const \w+ = @import\(/ },
    { node: "function_declaration", kind: "function" },
    { node: "test_declaration", kind: "test", name: "string|identifier" },
    { node: "variable_declaration", kind: "struct", has: "struct_declaration|opaque_declaration", name: "identifier" },
    { node: "variable_declaration", kind: "enum", has: "enum_declaration|error_set_declaration", name: "identifier" },
    { node: "variable_declaration", kind: "union", has: "union_declaration", name: "identifier" },
    { node: "variable_declaration", kind: "constant", name: "identifier", topLevel: true },
    { node: "container_field", kind: "field", topLevel: true },
  ],
};

export const swift: LanguageRules = {
  closures: "lambda_literal|computed_property",
  rules: [
    { node: "import_declaration", kind: "import" },
    { node: "attribute", kind: "attached" },
    ...["struct", "enum", "extension", "actor", "class"].map((kind) => ({
      node: "class_declaration",
      kind,
      has: kind,
    })),
    ...kinds({
      "function_declaration|protocol_function_declaration": "function",
      protocol_declaration: "protocol",
      "typealias_declaration|associatedtype_declaration": "type",
      enum_entry: "variant",
    }),
    { node: "init_declaration", kind: "constructor", name: "init" },
    { node: "deinit_declaration", kind: "method", name: "deinit" },
    { node: "subscript_declaration", kind: "method", name: "subscript", body: "computed_property" },
    {
      node: "property_declaration|protocol_property_declaration",
      kind: "variable",
      name: "name: simple_identifier",
      topLevel: true,
    },
  ],
};
