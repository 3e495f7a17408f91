import type { Progress } from "../evidence/call.js";
import { abridged, inline } from "../text/display.js";

const QUIET_MS = 400;
const BAR_WIDTH = 24;

/** Appears only once work has lasted. On a terminal it redraws one line; in a log it adds a line now and then. */
export function progressBar(stream: NodeJS.WriteStream): { show: (progress: Progress) => void; clear: () => void } {
  const intervalMs = stream.isTTY ? 100 : 10_000;
  let dueAt = performance.now() + Math.max(QUIET_MS, intervalMs);
  let isDrawn = false;
  const clear = () => {
    if (isDrawn) stream.write("\r\x1b[K");
    isDrawn = false;
  };
  const show = ({ label, done, total }: Progress) => {
    if (performance.now() < dueAt) return;
    dueAt = performance.now() + intervalMs;
    const filled = total ? Math.round(BAR_WIDTH * Math.min(1, done / total)) : 0;
    const amount = total ? `[${"#".repeat(filled).padEnd(BAR_WIDTH, "-")}] ${done}/${total}` : `${done}`;
    const line = `${amount} ${inline(label)}`;
    clear();
    stream.write(stream.isTTY ? abridged(line, (stream.columns || 80) - 1) : `${line}\n`);
    isDrawn = Boolean(stream.isTTY);
  };
  return { show, clear };
}
