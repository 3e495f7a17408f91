/** `wherefore index`: does now what the first calls would otherwise do bit by bit. */
import type { Call } from "../evidence/call.js";
import type { Gap } from "../evidence/results.js";
import { readAllThreads } from "../forge/open.js";
import { SERVICES, type ServiceId } from "../forge/services.js";
import { counted, inline } from "../text/display.js";
import { buildCodeIndex } from "../where/index/code-index.js";
import { buildHistoryIndex } from "../history/index/build.js";
import { embedHistory } from "../history/search/meaning.js";
import { inEachRepository } from "../workspace/repositories.js";
import type { Workspace } from "../workspace/workspace.js";

export type IndexFlags = Partial<Record<ServiceId, boolean>>;
type IndexReport = {
  value: Record<string, unknown>;
  text: string;
  /** Running it again could do more. */
  isUnfinished: boolean;
};

/** `run` gives the step's figures and a line about them, or nothing if the step was not asked for. */
type IndexStep = {
  name: string;
  run(workspace: Workspace, call: Call, flags: IndexFlags): Promise<{ value: object; line: string } | undefined>;
};

const STEPS: readonly IndexStep[] = [
  {
    name: "code",
    async run(workspace, call) {
      const value = await buildCodeIndex(workspace, call);
      return { value, line: counted(value.files, "file") };
    },
  },
  {
    name: "history",
    async run(workspace, call) {
      const built = await inEachRepository(workspace, {}, call, (path) => buildHistoryIndex(workspace, call, path));
      const value = { store: workspace.settings.store, ...totalOf(built) };
      return {
        value,
        line: `${counted(value.commits, "commit")}, ${value.added} new${value.store === "sqlite" ? "" : ` to ${value.store}`}`,
      };
    },
  },
  {
    name: "meaning",
    async run(workspace, call) {
      if (!workspace.settings.semantic) return undefined;
      const each = await inEachRepository(workspace, {}, call, (path) => embedHistory(workspace, call, path));
      const value = totalOf(each);
      if (!each.some(Boolean)) return undefined;
      return { value, line: `${counted(value.commits, "commit")} embedded, ${value.added} new` };
    },
  },
  ...(Object.keys(SERVICES) as ServiceId[]).map(
    (service): IndexStep => ({
      name: service,
      async run(workspace, call, flags) {
        if (!flags[service]) return undefined;
        const read = (path?: string) => readAllThreads(workspace, call, service, path);
        // A submodule is mostly someone else's project, whose threads would use up the rate limit.
        const counts = await inEachRepository(workspace, { prefersOuter: true }, call, read);
        const threads = counts.reduce((sum, count) => sum + count, 0);
        return { value: { threads }, line: `${counted(threads, "new or changed thread")} read` };
      },
    }),
  ),
];

function totalOf(figures: readonly ({ commits: number; added: number } | undefined)[]) {
  const sum = (name: "commits" | "added") => figures.reduce((total, each) => total + (each?.[name] ?? 0), 0);
  return { commits: sum("commits"), added: sum("added") };
}

/** The other gaps say what this workspace lacks, which no second run would mend. */
const UNFINISHED: readonly Gap["kind"][] = ["timeout", "indexUnfinished", "rateLimited", "unavailable"];
const LISTED_GAPS = 10;

export async function buildIndexes(workspace: Workspace, flags: IndexFlags, call: Call): Promise<IndexReport> {
  const value: Record<string, unknown> = {};
  const lines: string[] = [];
  for (const step of STEPS) {
    const done = await call.attempt(() => step.run(workspace, call, flags));
    if (!done) continue;
    value[step.name] = done.value;
    lines.push(`${step.name}: ${done.line}`);
  }
  const gaps = call.gaps.map(({ kind, detail }) => ({ kind, detail: workspace.redact(detail) }));
  const unfinished = gaps.filter(({ kind }) => UNFINISHED.includes(kind));
  const listed = [...new Set([...unfinished, ...gaps])].slice(0, LISTED_GAPS);
  lines.push(...listed.map(({ kind, detail }) => `gap: ${kind} (${inline(detail)})`));
  if (gaps.length > listed.length)
    lines.push(`and ${counted(gaps.length - listed.length, "more gap")}; --json lists them`);
  return { value: { ...value, gaps }, text: lines.join("\n"), isUnfinished: unfinished.length > 0 };
}
