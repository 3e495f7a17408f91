// GitHub's published schemas, so that the fake can neither take a request nor give a reply that the real one would not.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const { Ajv } = require("ajv");
const addFormats = require("ajv-formats");
const { buildSchema, graphql } = require("graphql");

const restSchema = new URL("../../.cache/github-schema/api.github.com.json", import.meta.url);
/** scripts/github-schema.mjs fetches it. Without it, REST replies hold only our own fields, and are not checked. */
export const hasRestSchema = existsSync(restSchema);
const openApi = hasRestSchema && JSON.parse(readFileSync(restSchema, "utf8"));
const sdl = new URL("../../node_modules/@octokit/graphql-schema/schema.graphql", import.meta.url);
const graphqlSchema = buildSchema(readFileSync(sdl, "utf8"), { assumeValid: true });
const ajv = addFormats(new Ajv({ strict: false, logger: false, code: { optimize: false }, inlineRefs: false }));
const validators = new Map();

const resolved = (node) =>
  node.$ref
    ? node.$ref
        .split("/")
        .slice(1)
        .reduce((at, key) => at[key], openApi)
    : node;
const replySchemaOf = (route) => resolved(openApi.paths[route].get.responses[200]).content["application/json"].schema;

/** Runs a query against the real schema, which checks the query and the reply alike. */
export function runGraphql({ query, variables }, rootValue) {
  return graphql({ schema: graphqlSchema, source: query, variableValues: variables, rootValue });
}

/** `values`, with every other required field of that route's reply filled in. */
export function completed(route, values) {
  return hasRestSchema ? fill(replySchemaOf(route), values) : values;
}

/** What is wrong with an exchange on a route, as sentences. */
export function violations(route, query, body) {
  if (!hasRestSchema) return [];
  const known = (openApi.paths[route].get.parameters ?? []).map(resolved);
  const unknown = [...query].filter(([name, value]) => {
    const parameter = known.find((each) => each.name === name);
    return !parameter || parameter.schema.enum?.includes(value) === false;
  });
  if (!validators.has(route)) validators.set(route, ajv.compile(asJsonSchema(replySchemaOf(route))));
  const validate = validators.get(route);
  return [
    ...unknown.map(([name, value]) => `${route} takes no ${name}=${value}`),
    ...(validate(body) ? [] : [`${route}: ${ajv.errorsText(validate.errors)}`]),
  ];
}

const FORMATS = { uri: "https://example.com/", "date-time": "2023-01-01T00:00:00Z", email: "user@example.com" };
const BLANKS = { integer: 1, number: 1, boolean: false };

function fill(node, value) {
  const schema = resolved(node);
  if (value === null || (value === undefined && schema.nullable)) return null;
  const variant = (schema.oneOf ?? schema.anyOf ?? schema.allOf)?.[0];
  if (variant) return fill(variant, value);
  if (schema.type === "array") return (value ?? []).map((item) => fill(schema.items, item));
  if (!schema.properties) return value ?? schema.enum?.[0] ?? FORMATS[schema.format] ?? BLANKS[schema.type] ?? "x";
  const given = Object.keys(value ?? {}).filter((name) => value[name] !== undefined && name in schema.properties);
  const names = new Set([...(schema.required ?? []), ...given]);
  return Object.fromEntries([...names].map((name) => [name, fill(schema.properties[name], value?.[name])]));
}

/** OpenAPI 3.0 has `nullable`, where JSON Schema has a union. */
function asJsonSchema(node) {
  if (Array.isArray(node)) return node.map(asJsonSchema);
  if (typeof node !== "object" || node === null) return node;
  if (typeof node.$ref === "string") {
    const id = node.$ref.split("/").at(-1);
    if (!ajv.schemas[id]) ajv.addSchema(asJsonSchema(resolved(node)), id);
    return { $ref: id };
  }
  const entries = Object.entries(node).filter(([key]) => key !== "nullable" && key !== "example");
  const schema = Object.fromEntries(entries.map(([key, value]) => [key, asJsonSchema(value)]));
  return node.nullable === true ? { anyOf: [{ type: "null" }, schema] } : schema;
}
