/**
 * One walk of a syntax tree, collecting what a language's rules pick out. It enters only nodes that span lines, and
 * makes a node object only where a rule might hold, which keeps it to a fraction of the cost of parsing.
 */
import type { Node, Tree, TreeCursor } from "web-tree-sitter";
import type { Extent, Lines } from "../text/lines.js";
import { follow, holds, type Naming, namingOf } from "./match.js";
import type { LanguageRules, Rule } from "./rules/rule.js";

export type FoundDefinition = Extent & Naming & { kind: string; bodyAt?: number; parent?: number };

/** Everything is in offsets, in the order of the text. */
export type WalkResult = {
  definitions: FoundDefinition[];
  comments: Extent[];
  imports: Extent[];
  attached: Extent[];
  /** Strings of several lines. */
  literals: Extent[];
  /** Where a statement, member or element starts. */
  starts: number[];
};

/** What the walk needs to know about a node type. */
type NodeType = {
  rules: Rule[];
  isComment: boolean;
  isLiteral: boolean;
  isWrapper: boolean;
  isClosure: boolean;
  isNamed: boolean;
  holdsStatements: boolean;
};
type Nesting = { parent?: number; isLocal: boolean; depth: number };

const DEEPEST = 120;
const LONGEST_ENTERED_LINE = 300;
const CALLABLE = new Set(["function", "method", "constructor", "test", "handler", "macro", "property"]);
/** Grammars name their nodes alike enough for these to serve them all. */
const COMMENT = /comment$|^haddock$/;
const LITERAL = /^(?!concatenated).*(?:string|heredoc)|^(?:sigil|quasiquote|jsx_text)$/;
const EXPRESSION_PARTS =
  /parameter|binary|boolean_operator|ternary|conditional_expression|member_expression|selector|concatenated|parenthesized_expression/;

export function walk(tree: Tree, lines: Lines, language: LanguageRules): WalkResult {
  const { text } = lines;
  const found: WalkResult = { definitions: [], comments: [], imports: [], attached: [], literals: [], starts: [] };
  const nodeTypeAt = nodeTypesOf(tree, language);
  const cursor = tree.walk();
  let lineEnd = -1;

  function visitChildren(scope: Nesting, holdsStatements: boolean): void {
    if (scope.depth > DEEPEST || !cursor.gotoFirstChild()) return;
    do visit(scope, holdsStatements);
    while (cursor.gotoNextSibling());
    cursor.gotoParent();
  }

  function visit(scope: Nesting, mayCut: boolean): void {
    const nodeType = nodeTypeAt(cursor);
    if (!nodeType.isNamed) return;
    const start = cursor.startIndex;
    const end = cursor.endIndex;
    if (nodeType.isComment) return void found.comments.push(trimmed(start, end));
    if (start > lineEnd) lineEnd = lines.endOf(lines.lineAt(start));
    const spansLines = end > lineEnd + 1;
    if (spansLines && nodeType.isLiteral) found.literals.push({ start, end });
    if (mayCut) found.starts.push(start);
    const inner = { ...scope, isLocal: scope.isLocal || nodeType.isClosure, depth: scope.depth + 1 };
    const rules = scope.isLocal ? nodeType.rules.filter((rule) => !rule.topLevel) : nodeType.rules;
    const kind = rules.length > 0 ? apply(rules, cursor.currentNode, scope) : undefined;
    if (kind === "docstring" || kind === "attached" || (kind && !spansLines)) return;
    if (kind && kind !== "import") {
      inner.parent = found.definitions.length - 1;
      inner.isLocal = scope.isLocal || CALLABLE.has(kind);
    }
    const isEntered = spansLines
      ? !nodeType.isLiteral
      : (nodeType.isWrapper && !scope.isLocal) ||
        (end - start < LONGEST_ENTERED_LINE && language.holdsFunction?.test(text.slice(start, end)));
    // A docstring that is a function's whole body is wrapped in a one-line block.
    if (isEntered || (nodeType.isWrapper && /["']/.test(text.charAt(start)))) {
      visitChildren(inner, nodeType.holdsStatements && kind !== "import");
    }
  }

  /** Records the node under the first rule that holds, and gives that rule's kind. */
  function apply(rules: Rule[], node: Node, { parent }: Nesting): string | undefined {
    for (const rule of rules) {
      const groups = holds(rule, node, text);
      if (!groups) continue;
      const { kind } = rule;
      const extent = trimmed(node.startIndex, node.endIndex);
      if (kind === "import") found.imports.push(extent);
      else if (kind === "docstring") found.comments.push(extent);
      else if (kind === "attached") found.attached.push(extent);
      else {
        const naming = namingOf(rule, node, text, groups);
        if (!naming) continue;
        const sibling = rule.bodyAfter ? node.nextNamedSibling : null;
        const after = sibling?.type === rule.bodyAfter ? sibling : null;
        const bodyAt = (after ?? follow(node, rule.body ?? "body:"))?.startIndex;
        found.definitions.push({ ...extent, ...naming, kind, bodyAt, parent, end: after?.endIndex ?? extent.end });
      }
      return kind;
    }
    return undefined;
  }

  function trimmed(start: number, end: number): Extent {
    while (end > start + 1 && text.charCodeAt(end - 1) <= 32) end--;
    while (start < end - 1 && text.charCodeAt(start) <= 32) start++;
    return { start, end };
  }

  try {
    visitChildren({ isLocal: false, depth: 0 }, true);
  } finally {
    cursor.delete();
  }
  return found;
}

const nodeTypesByGrammar = new WeakMap<object, Map<number, NodeType>>();

function nodeTypesOf(tree: Tree, { rules, wrappers, closures }: LanguageRules): (cursor: TreeCursor) => NodeType {
  const known = nodeTypesByGrammar.get(tree.language) ?? new Map<number, NodeType>();
  nodeTypesByGrammar.set(tree.language, known);
  return (cursor) => {
    const id = cursor.nodeTypeId;
    let nodeType = known.get(id);
    if (!nodeType) {
      const type = cursor.nodeType;
      const isAmong = (types = "") => types.split("|").includes(type);
      nodeType = {
        rules: rules.filter((rule) => isAmong(rule.node)),
        isNamed: cursor.nodeIsNamed,
        isComment: COMMENT.test(type),
        isLiteral: LITERAL.test(type),
        isWrapper: isAmong(wrappers),
        isClosure: isAmong(closures),
        holdsStatements: !EXPRESSION_PARTS.test(type),
      };
      known.set(id, nodeType);
    }
    return nodeType;
  };
}
