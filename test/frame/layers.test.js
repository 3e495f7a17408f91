import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";

/** A layer may import only those after it. */
const LAYERS =
  "main.ts index.ts cli mcp web admin tools reply why where history lineage store models forge network workspace git cache syntax text evidence".split(
    " ",
  );

const sources = readdirSync("src", { recursive: true })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => /\.tsx?$/.test(path))
  .map((path) => ({ path, layer: path.split("/")[0], text: readFileSync(`src/${path}`, "utf8") }));
const filesWith = (pattern) => sources.filter(({ text }) => pattern.test(text));

const moduleOf = (path) => path.replace(/\.tsx?$/, "");

/** Imports of types count too. `module` is a path in src/ with no extension. */
const imports = sources.flatMap(({ path, layer, text }) =>
  [...text.matchAll(/(?:from |import\(|import )"(\.[^"]+)\.js"/g)].map(([, written]) => {
    const module = posix.join(posix.dirname(path), written);
    return {
      from: moduleOf(path),
      layer,
      module,
      target: module.includes("/") ? module.split("/")[0] : `${module}.ts`,
    };
  }),
);

test("imports run one way", () => {
  expect(imports.length).toBeGreaterThan(sources.length);
  expect(sources.filter(({ layer }) => !LAYERS.includes(layer)).map(({ path }) => path)).toEqual([]);
  expect(imports.filter(({ layer, target }) => LAYERS.indexOf(target) < LAYERS.indexOf(layer))).toEqual([]);
});

test("no files import each other in a circle", () => {
  const circles = [];
  const finished = new Set();
  const visit = (module, chain) => {
    if (chain.includes(module)) circles.push([...chain.slice(chain.indexOf(module)), module].join(" -> "));
    else if (!finished.has(module)) {
      for (const next of imports.filter(({ from }) => from === module)) visit(next.module, [...chain, module]);
      finished.add(module);
    }
  };
  for (const { path } of sources) visit(moduleOf(path), []);
  expect(circles).toEqual([]);
});

test("only the code that fetches a text makes a Source of it", () => {
  expect(new Set(filesWith(/new Source\(/).map(({ layer }) => layer))).toEqual(new Set(["git", "forge", "workspace"]));
});

test("only the entries read the environment or own stdout", () => {
  expect(
    filesWith(/process\.(stdout|argv|env(?!\.\w+ (\?\?)?= ))|console\.log/)
      .map(({ path }) => path)
      .sort((a, b) => a.localeCompare(b)),
  ).toEqual(["index.ts", "main.ts"]);
});

test("only git/ knows git's commands, apart from the doctor's own repository", () => {
  const outside = filesWith(/git\.(text|records|stream|start)\(/).filter(({ layer }) => layer !== "git");
  expect(outside.map(({ path }) => path)).toEqual(["admin/doctor-checks.ts"]);
});

test("why/ knows a forge only by the files at the top of forge/", () => {
  expect(
    filesWith(/\/forge\/[\w-]+\//)
      .filter(({ layer }) => layer === "why")
      .map(({ path }) => path),
  ).toEqual([]);
});
