/** Applies one rule to one node of a syntax tree. */
import type { Node } from "web-tree-sitter";
import type { NodeRoute, Rule } from "./rules/rule.js";

export type Naming = { name: string; owner?: string; nameAt: number };

const HEAD_LENGTH = 300;
const NAME_LENGTH = 120;

/** Whether the rule's conditions hold, with the groups that its `head` captured. */
export function holds(rule: Rule, node: Node, text: string): Record<string, string | undefined> | undefined {
  const head = rule.head?.exec(text.slice(node.startIndex, Math.min(node.endIndex, node.startIndex + HEAD_LENGTH)));
  if (head === null || (rule.has && !follow(node, rule.has))) return undefined;
  return head?.groups ?? {};
}

export function namingOf(
  rule: Rule,
  node: Node,
  text: string,
  groups: Record<string, string | undefined>,
): Naming | undefined {
  if (groups.name) return { name: groups.name.slice(0, NAME_LENGTH), owner: groups.owner, nameAt: node.startIndex };
  const found = follow(node, rule.name ?? "name:");
  if (!found) return undefined;
  const { startIndex, endIndex, type } = innermostDeclarator(found);
  const written = text.slice(startIndex, Math.min(endIndex, startIndex + HEAD_LENGTH));
  const { name, owner } =
    type === "string" ? { name: written.slice(1, -1), owner: undefined } : splitQualified(written);
  return name ? { name: name.slice(0, NAME_LENGTH), owner: groups.owner ?? owner, nameAt: startIndex } : undefined;
}

type RouteStep = { field?: string; types?: string[] };
const parsedRoutes = new Map<NodeRoute, RouteStep[]>();

export function follow(from: Node, route: NodeRoute): Node | undefined {
  const steps = parsedRoutes.get(route) ?? route.split(" ").map(parseStep);
  parsedRoutes.set(route, steps);
  let node: Node | null | undefined = from;
  for (const { field, types } of steps) {
    node = field ? node.childForFieldName(field) : node.children.find((child) => types?.includes(child.type));
    if (!node || (types && !types.includes(node.type))) return undefined;
  }
  return node;
}

function parseStep(step: string): RouteStep {
  const [first = "", second] = step.split(":");
  return second === undefined
    ? { types: first.split("|") }
    : { field: first, types: second ? second.split("|") : undefined };
}

/** C buries a name in its declarators, as in `(*name[4])(int)`. */
function innermostDeclarator(outermost: Node): Node {
  let node = outermost;
  while (node.type.endsWith("_declarator")) {
    const inner = node.childForFieldName("declarator") ?? node.lastNamedChild;
    if (!inner) break;
    node = inner;
  }
  return node;
}

/** `a::Box<T>::open` is `open` of `Box`. Operators and other names that are not words stay as written. */
function splitQualified(written: string): { name: string; owner?: string } {
  const oneLine = written.replace(/\s+/g, " ").trim();
  const operator = /^(?:.*?(\w+)(?:<.*>)?::)?(operator\b.*)/.exec(oneLine);
  if (operator) return { name: operator[2] ?? oneLine, owner: operator[1] };
  const bare = oneLine.replace(/^&(?:'\w+ )?(?:mut )?|^dyn /, "").replace(/(?<=\w)<.*>(?=::|$)/, "");
  if (!/^[\p{L}_$][\p{L}\d_$.:~\\]*[?!=']?$/u.test(bare)) return { name: oneLine };
  const parts = bare.split(/[.:\\]+/);
  return { name: parts.at(-1) ?? bare, owner: parts.at(-2) };
}
