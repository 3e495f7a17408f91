import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { align } from "../../src/lineage/code/align.js";
import { pieceAt } from "../../src/lineage/match/piece.js";
import { findInFormerFile } from "../../src/lineage/predecessor.js";
import { Version } from "../../src/lineage/code/version.js";
import { workspaceOf } from "../support/internals.js";
import { makeRepo } from "../support/repo.js";
import { trace } from "./support.js";

const seed = 20_240_302;
const VERBS = "load parse send check merge store render flush sort count".split(" ");
const NOUNS = "user order token frame cache route batch image queue price shape".split(" ");

/** A project of functions, each a list of calls that remember the commit that wrote them. */
class Project {
  functions = [];
  extension;
  #isWrapped = false;
  #folder = "src";
  #made = 0;

  constructor(extension) {
    this.extension = extension;
  }

  apply([action, a, b], commit) {
    const target = this.functions[a % this.functions.length];
    const call = target?.calls[b % target.calls.length];
    if (!target || action === "addFunction") {
      this.functions.push({ name: this.#name(), file: a % 3, calls: [this.#call(commit), this.#call(commit)] });
    } else if (action === "addLine") target.calls.splice(b % target.calls.length, 0, this.#call(commit));
    else if (action === "editLine") call.number++;
    else if (action === "renameFunction") target.name = this.#name();
    else if (action === "moveFunction") target.file = b % 4;
    else if (action === "reorder") this.functions.reverse();
    else if (action === "moveFiles") this.#folder = `dir${commit}`;
    else this.#isWrapped = !this.#isWrapped;
  }

  /** The files, and where each call is. */
  render() {
    const isPython = this.extension === "py";
    const [files, places] = [{}, []];
    for (const { name, file, calls } of this.functions) {
      const path = `${this.#folder}/file${file}.${this.extension}`;
      const lines = (files[path] ??= []);
      lines.push(isPython ? `def ${name}(input):` : `function ${name}(input) {`);
      for (const { result, callee, label, number, commit } of calls) {
        places.push({ at: `${path}:${lines.length + 1}`, commit });
        const start = `  ${isPython ? "" : "const "}${result} = ${callee}(`;
        lines.push(
          ...(this.#isWrapped
            ? [start, "    input,", `    '${label}',`, `    ${number},`, "  )"]
            : [`${start}input, "${label}", ${number})`]),
        );
      }
      lines.push(isPython ? "" : "}");
    }
    return { files, places };
  }

  #name() {
    this.#made++;
    return `${VERBS[this.#made % VERBS.length]}_${NOUNS[this.#made % NOUNS.length]}`;
  }

  #call(commit) {
    return { result: this.#name(), callee: this.#name(), label: `step${this.#made}`, number: this.#made * 100, commit };
  }
}

test("the known origin of every line is found in generated histories of edits, moves and reformatting", async () => {
  const action = fc.constantFrom(
    "addFunction",
    "addLine",
    "editLine",
    "renameFunction",
    "moveFunction",
    "reorder",
    "moveFiles",
    "reformat",
  );
  const actions = fc.array(fc.tuple(action, fc.nat(20), fc.nat(20)), { minLength: 8, maxLength: 14 });
  const property = fc.asyncProperty(fc.constantFrom("js", "py"), actions, async (extension, history) => {
    const project = new Project(extension);
    const data = (content) => `data ${content.length}\n${content}\n`;
    const stream = history.map((each, commit) => {
      project.apply(each, commit);
      const files = Object.entries(project.render().files).map(
        ([path, lines]) => `M 100644 inline ${path}\n${data(`${lines.join("\n")}\n`)}`,
      );
      return `commit refs/heads/main\ncommitter T <t@example.com> ${1e9 + commit} +0000\n${data(String(commit))}deleteall\n${files.join("")}`;
    });
    const repo = makeRepo();
    execFileSync("git", ["fast-import", "--quiet"], { cwd: repo.dir, env: repo.env, input: stream.join("") });
    const options = { commit: repo.git("rev-parse", "HEAD"), workspace: workspaceOf(repo) };
    for (const { at, commit } of project.render().places) {
      expect((await trace(repo, at, options)).origin.step.subject, at).toBe(String(commit));
    }
    await options.workspace.close();
  });
  await fc.assert(property, { seed, numRuns: 20, endOnFailure: true });
}, 120_000);

test("any text can be followed into any other, and what is found lies inside it", () => {
  const atom = fc.constantFrom(
    ..."\n \n \n ( ) { } [ ] ; , : = @ . \" ' ` /* */ // # if else def end class foo bar 1".split(" "),
    "  ",
    "\n  ",
  );
  const source = fc.array(atom, { minLength: 1, maxLength: 60, size: "max" }).map((atoms) => atoms.join(" "));
  const property = fc.property(
    fc.constantFrom("a.js", "a.py", "a.rb", "a.md"),
    source,
    source,
    fc.nat(5),
    fc.nat(2),
    (path, common, extra, line, more) => {
      const [now, old] = [common + extra, extra + common].map((content) => new Version(content, path, content));
      const startLine = 1 + (line % now.lines.count);
      const piece = pieceAt(now, startLine, Math.min(now.lines.count, startLine + more));
      const found = piece && findInFormerFile(piece, old).found?.piece;
      return !found || (found.from >= 0 && found.from < found.to && found.to <= old.text.length);
    },
  );
  fc.assert(property, { seed, numRuns: 1500 });
});

test("an alignment pairs only equal items, in order", () => {
  const items = fc.array(fc.constantFrom(..."abcdefgh".split("")), { maxLength: 40, size: "max" });
  const property = fc.property(items, items, (a, b) => {
    const pairs = [...align(a, b).entries()].filter(([, inB]) => inB >= 0);
    return pairs.every(([inA, inB], at) => a[inA] === b[inB] && (at === 0 || inB > pairs[at - 1][1]));
  });
  fc.assert(property, { seed, numRuns: 1000 });
});
