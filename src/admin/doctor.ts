/**
 * `wherefore doctor`: checks the installation in a disposable repository. Its output is made to be pasted into a bug
 * report, so it is built from fixed sentences and version numbers only: never a path, a setting's value or an exception.
 */
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { removeEntry } from "../cache/usage.js";
import { VERSION } from "../evidence/version.js";
import { table } from "../text/display.js";
import type { Settings } from "../workspace/settings.js";
import { CHECKS, type Diagnosis } from "./doctor-checks.js";
import { describeServices } from "./doctor-services.js";

const NOT_PROVED =
  "A pass does not prove that your host has registered the server or approves its calls, nor that an agent's answers are right.";

export async function examine({
  settings,
  executable,
  online,
}: {
  settings: Settings;
  executable: string;
  online: boolean;
}) {
  const checks = await runChecks(settings, executable);
  const services = await describeServices(settings, online);
  const ok = [...checks, ...services].every(({ status }) => status !== "failed");
  const rows = (list: Diagnosis[]) =>
    table(list.map(({ status, name, detail, remedy }) => [status, name, [detail, remedy].filter(Boolean).join("; ")]));
  const platform = `${process.platform} ${process.arch}`;
  const text = [
    `wherefore ${VERSION} on ${platform}`,
    ...rows(checks),
    "",
    `Optional services${online && !settings.offline ? "" : " (not contacted; --online does that)"}:`,
    ...rows(services),
    "",
    `${ok ? "All checks passed." : "A check failed."} ${NOT_PROVED}`,
  ].join("\n");
  return { value: { ok, version: VERSION, platform, checks, services, notProved: NOT_PROVED }, text };
}

async function runChecks(settings: Settings, executable: string): Promise<Diagnosis[]> {
  let scratch: string;
  try {
    scratch = mkdtempSync(join(tmpdir(), "wherefore-doctor-"));
  } catch {
    return [
      { name: "temporary folder", status: "failed", detail: "", remedy: "set TMPDIR to a folder that can be written" },
    ];
  }
  const diagnoses: Diagnosis[] = [];
  const env = { ...settings.env, WHEREFORE_CACHE_DIR: join(scratch, "cache"), WHEREFORE_MODEL: undefined };
  for (const { name, run, remedy } of CHECKS) {
    const detail = await run({ dir: join(scratch, "repository"), env, executable }).catch(() => false as const);
    diagnoses.push(detail === false ? { name, status: "failed", detail: "", remedy } : { name, status: "ok", detail });
  }
  removeEntry(scratch); // Windows may still hold a file open, which is no reason to lose the diagnoses
  return diagnoses;
}
