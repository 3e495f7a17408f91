// Processor time, which a busy machine disturbs far less than it does the clock. Linux only: elsewhere NaN.
import { readdirSync, readFileSync } from "node:fs";

const TICK_MS = 10;

/** Used so far by a process, by its descendants that have ended, and by those that still run. */
function cpuMsOf(pid) {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const ticks = stat
      .slice(stat.lastIndexOf(")") + 2)
      .split(" ")
      .slice(11, 15);
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (task) => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").match(/\d+/g) ?? [],
    );
    const own = ticks.reduce((sum, each) => sum + Number(each) * TICK_MS, 0);
    return children.reduce((sum, child) => sum + (cpuMsOf(child) || 0), own);
  } catch {
    return Number.NaN;
  }
}

/** Adds `cpuMs` to what `work` gives: the time of every process that this one started, and not its own. */
export async function withCpu(work) {
  const used = () => {
    const { user, system } = process.cpuUsage();
    return cpuMsOf(process.pid) - (user + system) / 1000;
  };
  const before = used();
  const result = await work();
  return { ...result, cpuMs: used() - before };
}

export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
}
