/**
 * The one way to call the server, and to call it again. A request that is no longer wanted is aborted, which stops its
 * work there too.
 */
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Progress } from "../../evidence/call.js";
import type { Gap, TrailEntry } from "../../evidence/results.js";
import type { Api, StreamLine } from "../protocol.js";

export type RequestState<Value> = {
  /** For the present input. It stays while that is asked again. */
  value?: Value;
  /** For an earlier input, while its successor loads. */
  stale?: Value;
  error?: string;
  isLoading: boolean;
  /** What an index still lacks. As long as this is set, the request is repeated by itself. */
  unfinished?: string;
  progress?: Progress;
  trail: TrailEntry[];
  elapsedMs?: number;
  retry: () => void;
};

type StoredState<Value> = Partial<RequestState<Value>> & { key?: string; attempt?: number; stalls?: number };

/** The requests that show what is on disk are sent again when the reader comes back from another window. */
const OF_DISK: (keyof Api)[] = ["overview", "file", "changes", "check", "verify"];
const REPEAT_MS = 1000;
/** An index that has not grown in this many tries is waiting for something else, which its gap names. */
const MOST_STALLS = 4;

const mounted = new Set<{ name: keyof Api; retry: () => void }>();

/** Asks everything on the page again. */
export function refresh(): void {
  for (const { retry } of mounted) retry();
}

function refreshFromDisk(): void {
  for (const { name, retry } of mounted) if (OF_DISK.includes(name)) retry();
}
addEventListener("focus", refreshFromDisk);

/** With no input, nothing is asked. */
export function useRequest<Name extends keyof Api>(
  name: Name,
  input: Api[Name]["input"] | undefined,
): RequestState<Api[Name]["output"]> {
  type Value = Api[Name]["output"];
  const [state, setState] = useState<StoredState<Value>>({});
  const [attempt, setAttempt] = useState(0);
  const retry = () => setAttempt((last) => last + 1);
  const body = input && JSON.stringify(input);
  const key = body && `${name} ${body}`;
  const carried = (last: StoredState<Value>): StoredState<Value> =>
    last.key === key ? last : { key, stale: last.value ?? last.stale };

  // Before the browser lays the page out, so that the server works meanwhile.
  useLayoutEffect(() => {
    if (!body) return setState({});
    const [stop, self, startedAt] = [new AbortController(), { name, retry }, performance.now()];
    mounted.add(self);
    setState((last) => ({ ...carried(last), attempt: undefined, error: undefined, progress: undefined, trail: [] }));
    const receive = (line: StreamLine<Value>) => {
      if (stop.signal.aborted) return;
      if ("error" in line && line.isOutdated) refreshFromDisk();
      const ended = { key, attempt, elapsedMs: performance.now() - startedAt };
      setState((last) => {
        if ("error" in line) return { ...ended, error: line.error, trail: last.trail };
        if ("value" in line) return { ...ended, value: line.value, ...indexingOf(name, line.value, last) };
        const { trailEntry } = line.progress;
        return { ...last, ...line, trail: [...(last.trail ?? []), ...(trailEntry ? [trailEntry] : [])] };
      });
    };
    post(name, body, stop.signal, receive).catch(() =>
      receive({ error: "The server did not answer. Is wherefore web still running?" }),
    );
    return () => {
      mounted.delete(self);
      stop.abort();
    };
  }, [key, attempt]);

  const current = carried(state);
  const isLoading = key !== undefined && current.attempt !== attempt;
  useEffect(() => {
    if (!current.unfinished || isLoading) return undefined;
    const timer = setTimeout(retry, REPEAT_MS * 2 ** (current.stalls ?? 0));
    return () => clearTimeout(timer);
  }, [current.unfinished, isLoading]);
  return { ...current, trail: current.trail ?? [], isLoading, retry };
}

function indexingOf(name: keyof Api, value: object, last: StoredState<unknown>): StoredState<never> {
  // An investigation may cost model tokens, so it is never repeated unasked.
  const { gaps = [] } = name === "investigate" ? {} : (value as { gaps?: Gap[] });
  const unfinished = gaps.find(({ kind }) => kind === "indexUnfinished")?.detail.split(";")[0];
  const stalls = unfinished === last.unfinished ? (last.stalls ?? 0) + 1 : 0;
  return stalls < MOST_STALLS ? { unfinished, stalls } : {};
}

async function post<Value>(
  name: string,
  body: string,
  signal: AbortSignal,
  receive: (line: StreamLine<Value>) => void,
): Promise<void> {
  const headers = { "Content-Type": "application/json", Accept: "application/x-ndjson" };
  const response = await fetch(`/api/${name}`, { method: "POST", headers, body, signal });
  if (!response.ok || !response.body) return receive((await response.json()) as { error: string });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines.map((each) => JSON.parse(each) as StreamLine<Value>)) {
      receive(line);
      if (!("progress" in line)) return;
    }
  }
  throw new Error("The response ended early");
}
