/** Runs the product's own gathering on every case, with no weights involved, and keeps the result as plain data. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { deserialize, serialize } from "node:v8";
import { Call } from "../src/evidence/call.js";
import { Source, type SourceAddress } from "../src/evidence/source.js";
import { rereadPost } from "../src/forge/open.js";
import { type Commit, readCommit } from "../src/git/commit.js";
import { committedSource } from "../src/git/tree.js";
import { buildHistoryIndex } from "../src/history/index/build.js";
import { traceLineage } from "../src/lineage/trace.js";
import { type CodeWords, wordsOfCode } from "../src/why/line/compare.js";
import { stagesForCode } from "../src/why/line/stages.js";
import { readThreadsOfCode } from "../src/why/line/threads.js";
import { readThreadsOfQuestion } from "../src/why/question/threads.js";
import { Inquiry } from "../src/why/rank/inquiry.js";
import type { Asked } from "../src/why/question/asked.js";
import { openQuestion } from "../src/why/question/open.js";
import { stagesForQuestion } from "../src/why/question/stages.js";
import { editsAlong } from "../src/why/sources/edits.js";
import type { Gathered, Stage } from "../src/why/sources/gathered.js";
import { settingsFrom } from "../src/workspace/settings.js";
import { Workspace } from "../src/workspace/workspace.js";
import { readArchive } from "./archive.js";
import {
  ARCHIVES,
  cloneOf,
  LINES,
  type LineCase,
  type Pointer,
  QUESTIONS,
  type QuestionCase,
  REPOSITORIES,
  TEXTS,
} from "./cases.js";

/** `reasons` holds the words that the case's pointers point at. */
export type GatheredLine = LineCase & { words: CodeWords; answers: string[]; posts?: Gathered[] } & Record<
    "near" | "far" | "wide",
    Gathered[]
  >;
export type GatheredQuestion = QuestionCase & { asked: Asked; answers: string[]; gathered: Gathered[] };
export type GatheredText = { repo: string; source: Source; within?: [number, number]; reasons: [number, number][] };

/** What is gathered for each kind of case in one repository. */
export const GATHERERS = {
  async texts(workspace: Workspace, repo: string): Promise<GatheredText[]> {
    const texts = [];
    for (const text of TEXTS.filter((each) => each.repo === repo))
      texts.push({ ...text, source: await sourceAt(workspace, repo, text) });
    return texts;
  },

  async lines(workspace: Workspace, repo: string): Promise<GatheredLine[]> {
    await buildHistoryIndex(workspace, new Call());
    const lines = [];
    for (const each of LINES.filter((line) => line.repo === repo)) {
      const call = new Call();
      const lineage = await traceLineage(workspace, { path: each.file, line: each.line }, call);
      const edits = await editsAlong(lineage, call);
      const { near, far, wide } = stagesForCode(workspace, lineage, edits, call);
      const gathered = { near: await run(near, call), far: await run(far, call), wide: await run(wide, call) };
      const answers = await wordsAt(workspace, repo, each.reasons);
      const read = (inquiry: Inquiry) =>
        readThreadsOfCode(workspace, inquiry, { lineage, edits }, { threads: "cached" });
      const posts = ARCHIVES[repo] ? await postsAfter(gathered.near, read, call) : undefined;
      lines.push({ ...each, ...gathered, posts, answers, words: wordsOfCode(lineage.place) });
    }
    return lines;
  },

  /** Each question twice: with its guesses, and without. */
  async questions(workspace: Workspace, repo: string): Promise<GatheredQuestion[]> {
    await buildHistoryIndex(workspace, new Call());
    const questions = [];
    const own = QUESTIONS.filter((question) => question.repo === repo);
    for (const each of own.flatMap((question) => [question, { ...question, terms: undefined }])) {
      const call = new Call();
      const open = await openQuestion(workspace, each, call);
      const local = await runWhole(stagesForQuestion(open, call), call);
      const posts = ARCHIVES[repo]
        ? await postsAfter(local, (inquiry) => readThreadsOfQuestion(open, inquiry, "cached"), call)
        : [];
      const gathered = [...local.map(slimmed), ...posts];
      questions.push({
        ...each,
        gathered,
        asked: open.matcher.asked,
        answers: await wordsAt(workspace, repo, each.reasons),
      });
    }
    return questions;
  },
};

type Kind = keyof typeof GATHERERS;
type Cases<K extends Kind> = Awaited<ReturnType<(typeof GATHERERS)[K]>>;

/** Gathering takes far longer than fitting, so it is saved under `scratch`, and taken from there unless `isFresh`. */
export async function gatherCases<K extends Kind>(
  kind: K,
  repo: string,
  { checkout, clones, scratch, isFresh }: { clones: string; checkout: () => string; scratch: string; isFresh: boolean },
): Promise<Cases<K>> {
  const file = join(scratch, kind, repo.replace("/", "+"));
  if (isFresh || !existsSync(file)) {
    const env = { ...process.env, WHEREFORE_CACHE_DIR: join(scratch, "indexes") };
    const archive = ARCHIVES[repo];
    const dir = archive && cloneOf(clones, archive.repo);
    if (archive && !dir) throw new Error(`${clones} has no clone of ${archive.repo}`);
    if (archive && dir) await readArchive(checkout(), repo, { ...archive, dir }, env.WHEREFORE_CACHE_DIR);
    const workspace = new Workspace(checkout(), settingsFrom({ offline: true }, env));
    const cases = await GATHERERS[kind](workspace, repo).finally(() => workspace.close());
    mkdirSync(join(scratch, kind), { recursive: true });
    writeFileSync(file, serialize(withSources(cases, plainSource())));
  }
  const revived = new Map<PlainSource, Source>();
  const revive = (plain: PlainSource) =>
    revived.get(plain) ?? revived.set(plain, new Source(plain.address, plain.text)).get(plain);
  return withSources(deserialize(readFileSync(file)), revive) as Cases<K>;
}

type PlainSource = { address: SourceAddress; text: string };

function plainSource(): (source: Source) => PlainSource | undefined {
  const known = new Map<string, PlainSource>();
  return ({ id, address, text }) => known.get(id) ?? known.set(id, { address, text }).get(id);
}

/** The cases with each `source` in them converted. */
function withSources(value: unknown, convert: (source: never) => unknown): unknown {
  if (Array.isArray(value)) return value.map((each) => withSources(each, convert));
  if (value?.constructor !== Object) return value;
  const entries = Object.entries(value as object);
  return Object.fromEntries(
    entries.map(([key, each]) => [key, key === "source" ? convert(each as never) : withSources(each, convert)]),
  );
}

async function runWhole(stages: readonly Stage[], call: Call): Promise<Gathered[]> {
  const all: Gathered[] = [];
  for (const stage of stages) all.push(...((await call.attempt(() => stage.gather())) ?? []));
  return all;
}

async function run(stages: readonly Stage[], call: Call): Promise<Gathered[]> {
  return (await runWhole(stages, call)).map(slimmed);
}

/** Only what ranking reads is kept. */
function slimmed({ source, within, role, title, facts, code, inThread, commit }: Gathered): Gathered {
  return { source, within, role, title, facts, code, inThread, commit: commit && ({ id: commit.id } as Commit) };
}

/** The posts that `read` adds to an inquiry that holds `local`, and never has its answer. */
async function postsAfter(
  local: readonly Gathered[],
  read: (inquiry: Inquiry) => Promise<unknown>,
  call: Call,
): Promise<Gathered[]> {
  const inquiry = new Inquiry(call, { order: {}, claim: {}, threshold: Infinity }, () => []);
  for (const each of local) inquiry.add(each);
  await read(inquiry);
  return inquiry.gathered.filter(({ facts }) => facts.post).map(slimmed);
}

async function wordsAt(workspace: Workspace, repo: string, pointers: readonly Pointer[]): Promise<string[]> {
  return Promise.all(
    pointers.map(async (pointer) => (await sourceAt(workspace, repo, pointer)).text.slice(...pointer.at)),
  );
}

async function sourceAt(
  workspace: Workspace,
  repo: string,
  { url, commit, path }: Omit<Pointer, "at">,
): Promise<Source> {
  const repository = await workspace.repository();
  const post = url && (await rereadPost(workspace, Readable.from([repository]), url, new Call()));
  if (url && !post) throw new Error(`The archive of ${repo} has no ${url}`);
  if (post) return post;
  const at = await readCommit(repository, commit ?? REPOSITORIES[repo] ?? "");
  const source = path ? await committedSource(repository, at, path, "comment") : at.message;
  if (!source) throw new Error(`${repo} has no ${path} at ${at.id}`);
  return source;
}
