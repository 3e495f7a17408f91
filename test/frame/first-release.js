// The history and the commands behind fixtures/release-0.1.0.json, which holds what version 0.1.0 printed and stored for them.
import { makeRepo } from "../support/repo.js";

const PLAIN = `// The wait is random because clients would otherwise all reconnect in the same second.
export function backoff(attempt) {
  const ceiling = 250 * 2 ** attempt;
  return Math.random() * ceiling;
}
`;
const GUARD = "  if (ceiling > maxDelay) {\n    return clamp(maxDelay);\n  }\n";

/** The last commit removes the guard that the one before it added. */
export const releaseRepo = () =>
  makeRepo([
    {
      message: "Add backoff",
      files: {
        "src/retry.js": PLAIN,
        "src/client.js": 'import { backoff } from "./retry.js";\n\nexport const firstWait = backoff(1);\n',
        "docs/design.md": "# Transport\n\nWe use polling instead of websockets because the proxy drops idle sockets.\n",
      },
    },
    {
      message: "Add the pool\n\nLimit the pool to four threads because the database refuses more connections.",
      files: { "src/pool.js": "export function openPool() {\n  return new Pool({ threads: 4 });\n}\n" },
    },
    {
      message:
        "Fix the overflow\n\nCap the wait at maxDelay, because the timer would otherwise overflow and fire at once.",
      files: { "src/retry.js": PLAIN.replace("  return Math", `${GUARD}  return Math`) },
    },
    { message: "Simplify", files: { "src/retry.js": PLAIN } },
  ]);

export const COMMANDS = [
  ["context", "pool threads", "src", "--why", "--budget", "1000"],
  ["context", "backoff", "--outline", "--tokenizer", "cl100k_base"],
  ["search", "backoff", "src", "--kind", "usage", "--top-k", "5"],
  ["read", "src/retry.js:3-6", "docs/design.md", "--ref", "HEAD~1", "--redact", "off"],
  ["why", "src/retry.js:4-6", "--ref", "HEAD~1", "--timeout", "100"],
  ["why", "src/pool.js"],
  ["why", "why do we use polling instead of websockets", "--path", "docs"],
  ["history", "maxDelay", "--path", "src", "--top-k", "5", "--context", "timer", "--ref", "main", "--store", "sqlite"],
  ["investigate", "src/retry.js:2", "--ref", "HEAD", "--max-turns", "5"],
  ["check", "HEAD^!", "--strict"],
  ["check", "--staged"],
];

/** Each field of a JSON value with its type, as in `spans[].path: string`. */
export function fieldsOf(value, name = "") {
  if (Array.isArray(value)) return [`${name}: array`, ...new Set(value.flatMap((each) => fieldsOf(each, `${name}[]`)))];
  if (value === null || typeof value !== "object") return [`${name}: ${value === null ? "null" : typeof value}`];
  return Object.entries(value).flatMap(([key, each]) => fieldsOf(each, name ? `${name}.${key}` : key));
}
