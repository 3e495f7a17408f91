import { readFileSync } from "node:fs";
import * as z from "zod/mini";
import { WhereforeError } from "../evidence/errors.js";
import { shown } from "../text/display.js";
import type { Example } from "./protocol.js";

/** Questions for the Compare page to offer, from a file that the user named. */
export function readExamples(file: string): Example[] {
  try {
    return z.array(z.object({ question: z.string(), note: z.string() })).parse(JSON.parse(readFileSync(file, "utf8")));
  } catch {
    throw new WhereforeError(
      "badSetting",
      `There are no examples in ${shown(file)}`,
      'name a JSON file of the form [{ "question": "…", "note": "…" }]',
    );
  }
}
