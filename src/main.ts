/** The executable: the only place, with the library's entry, that reads the process's arguments and environment. */
import { fileURLToPath } from "node:url";
import { runCli } from "./cli/program.js";

// A reader that has seen enough, such as `head`, is no failure.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => process.exit(process.exitCode));

// No top-level await: this file is bundled into a plain script, which V8 can cache.
void runCli(process.argv.slice(2), {
  env: process.env,
  cwd: process.cwd(),
  executable: fileURLToPath(import.meta.url),
  stdout: process.stdout,
  stderr: process.stderr,
}).then((code) => (process.exitCode = code));
