// Fetches GitHub's published description of its REST API, against which the tests check their fake GitHub. The package
// that holds it unpacks to 400 MB, so it is no dependency: only the one file that is needed is kept.
import { execFileSync, execSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";

const PACKAGE = "@octokit/openapi@24.0.0";
const FILE = "api.github.com.json";
const folder = fileURLToPath(new URL("../.cache/github-schema/", import.meta.url));

mkdirSync(folder, { recursive: true });
process.chdir(folder);
if (!existsSync(FILE)) {
  // Through a shell, because on Windows npm is a batch file.
  const tarball = execSync(`npm pack --silent ${PACKAGE}`, { encoding: "utf8" }).trim();
  execFileSync("tar", ["-xzf", tarball, "--strip-components=2", `package/generated/${FILE}`]);
  rmSync(tarball);
}
