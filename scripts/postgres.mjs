// A real PostgreSQL with pgvector on loopback, from conda-forge, for the tests and the benchmarks.
//
//   node scripts/postgres.mjs install   needs micromamba; does nothing if it is already there
//   node scripts/postgres.mjs start     prints a URL, and serves an empty database until it is interrupted
import { execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

// PostgreSQL refuses to run as root, and the user that runs it instead may not be able to enter this checkout.
const IS_ROOT = process.getuid?.() === 0;
const NOBODY = { uid: 65534, gid: 65534 };
const PREFIX = IS_ROOT
  ? "/var/cache/wherefore-postgres"
  : fileURLToPath(new URL("../.cache/postgres", import.meta.url));
const program = (name) =>
  process.platform === "win32" ? join(PREFIX, "Library/bin", `${name}.exe`) : join(PREFIX, "bin", name);

export const isInstalled = () => existsSync(program("postgres"));

/** Resolves to `{ url, pid, stop }`. Its data is thrown away on `stop`. `settings` are `name=value`. */
export async function startPostgres(settings = []) {
  if (!isInstalled()) throw new Error("PostgreSQL is not installed; run: node scripts/postgres.mjs install");
  const dir = mkdtempSync(join(tmpdir(), "wherefore-postgres-"));
  const password = randomBytes(16).toString("hex");
  writeFileSync(join(dir, "password"), password);
  if (IS_ROOT) for (const path of [dir, join(dir, "password")]) chownSync(path, NOBODY.uid, NOBODY.gid);
  const options = { cwd: dir, env: { PATH: process.env.PATH, LC_ALL: "C" }, ...(IS_ROOT && NOBODY) };
  const identity = ["--username=postgres", "--pwfile=password", "--auth=scram-sha-256"];
  execFileSync(
    program("initdb"),
    ["--pgdata=data", "--encoding=UTF8", "--locale=C", "--no-sync", ...identity],
    options,
  );

  const port = await freePort();
  const all = ["listen_addresses=127.0.0.1", `port=${port}`, "unix_socket_directories=", ...settings];
  const args = ["-D", "data", ...all.flatMap((setting) => ["-c", setting])];
  const server = spawn(program("postgres"), args, { ...options, stdio: ["ignore", "ignore", "pipe"] });
  const ended = once(server, "close");
  const kill = () => server.kill("SIGQUIT");
  process.on("exit", kill);
  const stop = async () => {
    kill();
    await ended;
    process.off("exit", kill);
    rmSync(dir, { recursive: true, force: true });
  };
  await new Promise((resolve, reject) => {
    let log = "";
    server.stderr.on("data", (chunk) => {
      log = (log + chunk).slice(-4000);
      if (log.includes("ready to accept connections")) resolve();
    });
    ended.then(() => reject(new Error(`PostgreSQL did not start:\n${log}`)), reject);
  });
  return { url: `postgres://postgres:${password}@127.0.0.1:${port}/postgres`, pid: server.pid, stop };
}

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

function install() {
  if (isInstalled()) return;
  const packages = ["--override-channels", "--channel", "conda-forge", "postgresql", "pgvector"];
  try {
    execFileSync("micromamba", ["create", "--yes", "--quiet", "--prefix", PREFIX, ...packages], { stdio: "inherit" });
  } catch (error) {
    throw error.code === "ENOENT" ? new Error("micromamba is not on the PATH; install it first") : error;
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  if (process.argv[2] === "install") {
    install();
  } else if (process.argv[2] === "start") {
    const { url, stop } = await startPostgres();
    console.log(`WHEREFORE_POSTGRES_URL=${url}`);
    await Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
    await stop();
  } else {
    console.error("Usage: node scripts/postgres.mjs install|start");
    process.exitCode = 2;
  }
}
