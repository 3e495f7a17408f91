/**
 * The form in which each language's rules are written. They are matched during one walk of the tree, because
 * compiling a tree-sitter query for a large grammar costs more than parsing the few files that an answer needs.
 */

/**
 * A way down from a node, as steps with spaces between them. A step is `field:`, `type` or `field:type`, and takes the
 * first child that fits; `a|b` allows either type.
 */
export type NodeRoute = string;

export type Rule = {
  /** The node types that it applies to, as `a|b`. Of several rules for a type, the first that holds is used. */
  node: string;
  /** A definition's kind, or `import`, `docstring` or `attached` (a decorator, which belongs to what follows it). */
  kind: string;
  /** Holds only if this route leads somewhere. */
  has?: NodeRoute;
  /** Holds only if the start of the node's text matches. A group called `name` or `owner` gives that. */
  head?: RegExp;
  /** The route to the name; `name:` unless given. */
  name?: NodeRoute;
  /** The route to the body, where the signature ends; `body:` unless given. */
  body?: NodeRoute;
  /** Holds only outside functions: a local variable is not a definition. */
  topLevel?: true;
  /** The type of a following sibling that is the body. */
  bodyAfter?: string;
};

export type LanguageRules = {
  /** The grammar's file name, where that is not the language's name. */
  grammar?: string;
  rules: Rule[];
  /** Node types, as `a|b`, that may wrap a one-line definition. Other one-line nodes are not entered. */
  wrappers?: string;
  /** A one-line node whose text matches is entered too, inside functions as well. */
  holdsFunction?: RegExp;
  /** Node types of anonymous functions, whose variables are local. */
  closures?: string;
  /** Adjacent functions of one name are clauses of one definition. */
  hasClauses?: true;
  /** Rewrites what the grammar cannot read. It must keep every offset and line. */
  prepare?: (text: string) => string;
};

/** Rules for node types that need only a kind. */
export function kinds(byNode: Record<string, string>, shared: Partial<Rule> = {}): Rule[] {
  return Object.entries(byNode).map(([node, kind]) => ({ ...shared, node, kind }));
}

export function blank(text: string): string {
  return text.replace(/[^\n]+/g, (run) => " ".repeat(run.length));
}
