// A small project for the search tests, padded so that the whole of it never fits a default budget.
export const RETRY = `import { sleep } from "./sleep.js";

/** Waits longer after each failure. */
export function backoff(attempt) {
  const ceiling = Math.min(30000, 250 * 2 ** attempt);
  return Math.random() * ceiling;
}

export async function retry(work) {
  for (let attempt = 0; ; attempt++) {
    try {
      return await work();
    } catch (error) {
      if (attempt > 4) throw new Error("gave up after too many attempts");
      // backoff spreads the clients out
      await sleep(backoff(attempt));
    }
  }
}
`;

export const lines = (count, line) => `${Array.from({ length: count }, (_, i) => line(i)).join("\n")}\n`;

export const PADDING = {
  "src/palette.js": lines(900, (i) => `export const colour${i} = "#${(i * 4099).toString(16)}";`),
};

export const PROJECT = {
  ...PADDING,
  "src/net/retry.js": RETRY,
  "src/net/sleep.js": "export function sleep(ms) {\n  return new Promise((done) => setTimeout(done, ms));\n}\n",
  "src/client.js": `import { backoff } from "./net/retry.js";

export class Client {
  send(message) {
    this.delay = backoff(this.failures);
    return this.socket.write(message);
  }
}
`,
  "src/mailer.js": "export class Mailer {\n  send(letter) {\n    return this.outbox.push(letter);\n  }\n}\n",
  "test/retry.test.js": `import { backoff, retry } from "../src/net/retry.js";
test("retry waits with backoff", () => retry(() => backoff(1) + backoff(2)));
`,
  "docs/retry.md": "# Retry\n\nWe retry with backoff. Retry, retry, backoff, backoff.\n",
};

export const placesOf = ({ hits }) => hits.map(({ path, line }) => `${path}:${line}`);
export const pathsOf = ({ hits, spans }) => (hits ?? spans).map(({ path }) => path);
