import { execFileSync } from "node:child_process";

/** The tests drive the built executable and library, so they must not see an older build. */
export function setup() {
  execFileSync(process.execPath, ["scripts/build.mjs"], { stdio: "inherit" });
}
