/** The skill file, in a folder that several hosts may share. */
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { withLf } from "../../text/decode.js";
import type { Host } from "./hosts.js";
import type { SetupPlan } from "./plan.js";
import { isStillUsed } from "./server.js";
import { SERVER_NAME } from "./settings-file.js";

export function planSkill(plan: SetupPlan, host: Host): void {
  const { executable, remove } = plan.request;
  const inFolder = (skills: string) => join(skills, SERVER_NAME, "SKILL.md");
  const shipped = readFileSync(inFolder(join(dirname(executable), "..", "skills")));
  const { skillsFolder } = plan.targetOf(host);
  const path = inFolder(skillsFolder);
  const present = plan.read(path);
  const isCurrent = withLf(String(present)) === withLf(String(shipped));
  if (remove ? !present || isStillUsed(plan, (other) => other.skillsFolder === skillsFolder) : isCurrent) return;
  // It may hold the user's own edits, or be from another release: we cannot tell, so it is set aside.
  if (present?.length && !isCurrent) plan.write(unusedName(plan, `${path}.old`), present);
  plan.write(path, remove ? undefined : shipped);
}

function unusedName(plan: SetupPlan, path: string, number = 1): string {
  const name = number === 1 ? path : `${path}${number}`;
  return plan.read(name) ? unusedName(plan, path, number + 1) : name;
}
