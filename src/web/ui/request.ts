/** Calls the server. A request that is no longer wanted is aborted, which stops its work there too. */
import { useEffect, useState } from "preact/hooks";
import type { Progress } from "../../evidence/call.js";
import type { TrailEntry } from "../../evidence/results.js";
import type { Api, StreamLine } from "../protocol.js";

export type Request<Value> = {
  value?: Value;
  /** The last value, kept on the screen while its successor loads. */
  stale?: Value;
  error?: string;
  isLoading: boolean;
  progress?: Progress;
  trail: TrailEntry[];
  elapsedMs?: number;
  retry: () => void;
};

type State<Value> = Partial<Request<Value>> & { key?: string };

/** With no input, nothing is asked. */
export function useRequest<Name extends keyof Api>(
  name: Name,
  input: Api[Name]["input"] | undefined,
): Request<Api[Name]["output"]> {
  type Value = Api[Name]["output"];
  const [state, setState] = useState<State<Value>>({});
  const [attempt, setAttempt] = useState(0);
  const body = input && JSON.stringify(input);
  const key = body && `${name} ${attempt} ${body}`;

  useEffect(() => {
    if (!body) return undefined;
    const stop = new AbortController();
    const startedAt = performance.now();
    setState(({ value, stale }) => ({ key, stale: value ?? stale }));
    const receive = (line: StreamLine<Value>) => {
      if (stop.signal.aborted) return;
      const elapsedMs = performance.now() - startedAt;
      setState((last) => {
        if (!("progress" in line)) return { key, trail: last.trail, elapsedMs, ...line };
        const { trailEntry } = line.progress;
        return { ...last, ...line, trail: [...(last.trail ?? []), ...(trailEntry ? [trailEntry] : [])] };
      });
    };
    post(name, body, stop.signal, receive).catch(() =>
      receive({ error: "The server did not answer. Is wherefore web still running?" }),
    );
    return () => stop.abort();
  }, [key]);

  const current: State<Value> = state.key === key ? state : { stale: state.value ?? state.stale };
  const isLoading = key !== undefined && current.elapsedMs === undefined;
  return { ...current, trail: current.trail ?? [], isLoading, retry: () => setAttempt(attempt + 1) };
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
