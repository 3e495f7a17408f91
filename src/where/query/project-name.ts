/**
 * What the project calls itself. A question often mentions it, and it says nothing of which code or commit is meant.
 * It is read from the files, since the folder and the remotes differ from one clone to the next.
 */
import { readdir } from "node:fs/promises";
import { compareText } from "../../evidence/signals.js";
import { hasSubject } from "../../text/keywords.js";
import { wordsOf } from "../../text/terms.js";
import { workingSource } from "../../workspace/disk.js";

const MANIFESTS: readonly [file: string, name: RegExp][] = [
  ["package.json", /^\s{0,8}\{?\s{0,8}"name": ?"([^"]+)"/m],
  ["composer.json", /^\s{0,8}\{?\s{0,8}"name": ?"([^"]+)"/m],
  ["Cargo.toml", /^name = "([^"]+)"/m],
  ["pyproject.toml", /^name = "([^"]+)"/m],
  ["go.mod", /^module (\S+?)(?:\/v\d+)?$/m],
];
const README = /^readme(?:\.\w+)?$/i;
const TITLE_CHARS = 2000;
const MARKUP = /<[^<>]*>|\]\([^()]*\)|^\.\. .*|^\s+:\w+:.*/gm;

/** The name in its manifest, or else the first word of its README. Empty if it has neither. */
export async function projectNameIn(root: string): Promise<string> {
  const textOf = (file: string) => workingSource(root, file, "doc")?.text ?? "";
  for (const [file, pattern] of MANIFESTS) {
    const name = pattern.exec(textOf(file))?.[1]?.split("/").at(-1);
    if (name) return name;
  }
  const readme = (await readdir(root).catch(() => [])).sort(compareText).find((file) => README.test(file));
  const opening = readme ? textOf(readme).slice(0, TITLE_CHARS).replace(MARKUP, " ") : "";
  return /\p{L}[\p{L}\p{N}_-]*/u.exec(opening)?.[0] ?? "";
}

const PROJECT_PLACE = /(?<=\b(?:do|does|did|can|will|in|makes?|when|stops?) )[\w-]+(?:['’]s)?(?=[ ?,]|\.?$)/gi;

/** False if `withoutProject` leaves the question alone whatever the name is, which then need not be read. */
export function mayNameProject(question: string): boolean {
  return question.trim().search(PROJECT_PLACE) >= 0;
}

/** In "where does axios set the header", the name would favour every file and class that is called after the project. */
export function withoutProject(question: string, project: string): string {
  const rest = question.replace(PROJECT_PLACE, (word) =>
    word.replace(/['’]s$/, "").toLowerCase() === project.toLowerCase() ? "it" : word,
  );
  return hasSubject(wordsOf(rest)) ? rest : question;
}
