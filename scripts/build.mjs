// Bundles src/ into dist/, which cuts start-up to a third. `dependencies` stay outside the bundle and load on first
// use; every other package is bundled, and its licence goes into dist/THIRD-PARTY-NOTICES.txt.
import { execFileSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, transform } from "esbuild";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const manifest = JSON.parse(readFileSync("package.json", "utf8"));
const workers = readdirSync("src", { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".worker.ts"));

rmSync("dist", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ["main.ts", "index.ts", ...workers].map((path) => join("src", path)),
  entryNames: "[name]",
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  mainFields: ["module", "main"],
  target: "node20",
  minifySyntax: true,
  minifyWhitespace: true,
  external: Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies, ...manifest.peerDependencies }),
  // Bundled CommonJS packages require Node's own modules.
  banner: { js: 'import{createRequire as requireFrom}from"node:module";const require=requireFrom(import.meta.url);' },
  metafile: true,
  logLevel: "warning",
});
chmodSync("dist/main.js", 0o755);
writeNotices(Object.keys(metafile.inputs));
await writeRanks();
if (process.argv.includes("--types")) writeTypes();

async function writeRanks() {
  const { code } = await transform(readFileSync("src/text/ranks.ts", "utf8"), { loader: "ts" });
  const { packRanks } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  for (const name of ["o200k_base", "cl100k_base"]) {
    const data = createRequire(import.meta.url).resolve(`gpt-tokenizer/data/${name}.tiktoken`);
    writeFileSync(`dist/${name}.ranks`, packRanks(readFileSync(data, "latin1")));
  }
}

function writeNotices(inputs) {
  const folders = new Set(inputs.map((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0]).filter(Boolean));
  const notices = [...folders].map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), "utf8") : ""}`;
  });
  writeFileSync("dist/THIRD-PARTY-NOTICES.txt", notices.join(`\n${"-".repeat(80)}\n`));
}

function writeTypes() {
  const tsc = join(dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin", "tsc");
  const flags = ["--noEmit", "false", "--declaration", "--emitDeclarationOnly", "--noCheck", "--rootDir", "src"];
  execFileSync(process.execPath, [tsc, ...flags, "--outDir", "dist/types"], { stdio: "inherit" });
}
