#!/usr/bin/env node
// Becomes dist/main.js. Compiling the program is half of its start-up, so it is one script, run with the code that V8
// compiled during the build. V8 refuses code from another version of itself, and then compiles as usual.
import { createRequire } from "node:module";

const require = createRequire(import.meta.url); // `import` would load all that these modules load lazily
const { existsSync, readFileSync } = require("node:fs");
const { Script } = require("node:vm");

const filename = require.resolve("./program.cjs");
// A server must be quick to shake hands, so it does not load the code of a whole answer.
export const cachePath = `${filename}.${process.argv.includes("mcp") ? "server" : "command"}.v8`;
const cachedData = existsSync(cachePath) ? readFileSync(cachePath) : undefined;

export const script = new Script(readFileSync(filename, "latin1"), { filename, cachedData });
// Nothing is hashed before the first call, and `crypto` is slow to load.
const lazyCrypto = new Proxy({}, { get: (_target, name) => require("node:crypto")[name] });
script.runInThisContext()((id) => (id === "node:crypto" ? lazyCrypto : require(id)), import.meta.url);
