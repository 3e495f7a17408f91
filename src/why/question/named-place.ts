/** Finds the code that a question names outright, as `file:line` or as a bare name. Such a question is about that code, whatever else it says. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Call } from "../../evidence/call.js";
import { WhereforeError } from "../../evidence/errors.js";
import { definitionsOf } from "../../where/names/definitions.js";
import { openSearch } from "../../where/query/request.js";
import { locate } from "../../workspace/locate.js";
import { normalisePath } from "../../workspace/paths.js";
import { parsePlace } from "../../workspace/place.js";
import { scanFiles } from "../../workspace/scan/scan.js";
import type { Workspace } from "../../workspace/workspace.js";
import type { Target } from "../../lineage/types.js";
import { targetOf } from "../line/target.js";
import type { QuestionRequest } from "./open.js";

/** A pasted stack trace names many places, and the first of the workspace's own is taken. */
const MOST_PLACES = 8;
const ONE_NAME = /^(?:why\s+)?`?([\p{L}_$][\p{L}\p{N}_$.:#]{0,200})(?:\(\))?`?\??$/iu;
const IN_WORDS = /\blines? (\d{1,9})(?:(?:-| to )(\d{1,9}))? (?:of|in) [`"']?([^\s`"'?,]{1,500})/gi;

/** Undefined if no such file is there: `localhost:8080` is no place. A line that the file lacks is an error. */
export async function placeNamedIn(
  workspace: Workspace,
  { question, path, ref }: QuestionRequest,
  call: Call,
): Promise<Target | undefined> {
  for (const text of placesIn(question).slice(0, MOST_PLACES)) {
    const place = await locate(workspace, text).catch(unlessMissing);
    if (!place) continue;
    const open = (file: string) => targetOf(workspace, { ref, ...place, file }, call).catch(unlessMissing);
    const target = (path && (await open(`${path}/${place.file}`))) || (await open(place.file));
    if (target) return target;
    const { files } = await scanFiles(workspace, call);
    const [only, another] = files.filter((file) => file.path.endsWith(`/${place.file}`));
    if (only && !another) return open(only.path);
  }
  return undefined;
}

/** For a question that is one name, with or without "why": its likeliest definition in the working tree. */
export async function definitionNamed(
  workspace: Workspace,
  { question, path, ref }: QuestionRequest,
  call: Call,
): Promise<Target | undefined> {
  const query = ONE_NAME.exec(question.trim())?.[1];
  if (!query || ref !== undefined) return undefined;
  if (path && !existsSync(join(workspace.root, normalisePath(workspace, path)))) return undefined;
  const search = await openSearch(workspace, { query, include: path ? [path] : [] }, call);
  const [name] = search.query.names;
  const [place] = name ? (await definitionsOf(search, name, 1, call)).places : [];
  return place && { path: place.path, line: place.line };
}

function placesIn(question: string): string[] {
  const written = question.replace(
    IN_WORDS,
    (_, line: string, end: string | undefined, file: string) =>
      `${file.replace(/\.$/, "")}:${line}${end ? `-${end}` : ""}`,
  );
  // A quoted path may hold spaces.
  const quoted = [...written.matchAll(/[`"]([^`"\n]{1,500})[`"]/g)].map((found) => found[1] as string);
  const words = written.split(/\s+/).filter((word) => word.length <= 500);
  const bare = words.map((word) =>
    word.replace(/^[(<`"']+|(?<=\(\d+(?:,\d+)*\)|\d(?<!\([\d,]+))(?:['’]s)?[)\]>`"'.,;:?!]*$/g, ""),
  );
  return [...quoted, ...bare].filter((text) => {
    const { file, line } = parsePlace(text);
    return line !== undefined && /\p{L}/u.test(file);
  });
}

function unlessMissing(error: unknown): undefined {
  if (error instanceof WhereforeError && error.kind !== "badRef") return undefined;
  throw error;
}
