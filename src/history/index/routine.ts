/** Tells the commits that mention much and explain little: releases, bumps, formatting and generated text. */
import type { Routine } from "../../store/commit-terms.js";
import { isAuthoredPath } from "../../syntax/roles.js";

const LABEL = /^(?:\[[^\]]{0,40}\]\s*|[\w-]{1,20}(?:\([^)]{0,40}\))?!?:\s*)/;
const VERSION = String.raw`v?\d+\.\d+[\w.+-]*`;
const RELEASE = new RegExp(
  String.raw`^(?:(?:prepare |preparing |tag |cut )?(?:for )?(?:the )?(?:release|version|publish)\s+(?:\S+ )?)?(?:\S+@)?${VERSION}(?: release)?\W*(?:\(#\d+\))?$` +
    String.raw`|^(?:bump(?:ed|ing)?|increment|update[d]?)\s+(?:the |package |dev )?versions?(?:\W*$|\s+(?:to|and|for|in|numbers?)\b|\W+v?\d)|^bump(?:ed)? (?:to )?${VERSION}|^version (?:bump|packages)\b|^prepare for (?:the )?next development`,
  "i",
);
const DEPENDENCIES = new RegExp(
  String.raw`^(?:bump|update|upgrade)\w*\s+(?:\S+ ){1,3}(?:from \S+ )?to ${VERSION}(?:\s+in \S+)?\s*(?:\(#\d+\))?$` +
    String.raw`|^(?:bump|update|upgrade)\w*\s+(?:all |dev |the )?(?:(?<=the )\S+ group (?:with|across|in)\b|(?:deps|dependencies|lock ?files?)\W*(?:\(#\d+\))?$)|^pre-commit autoupdate`,
  "i",
);
const FORMATTING =
  /^(?:(?:run|ran|apply|applied|fix(?:ed|es)?|remove[d]?|clean ?up)\s+)?(?:code |trailing |all )?(?:re)?(?:format(?:ting|ted)?|fmt|gofmt|rustfmt|prettier|black|clang-format|lint(?:ing)?|pep ?8|white ?spaces?|indent(?:ation)?)\b(?:\s+(?:code|files?|all|everything|errors|issues|fix(?:es)?|clean ?up|the \w+|with \S+))*\W*(?:\(#\d+\))?$/i;
const LONGEST_ROUTINE_SUBJECT = 200;

/** `paths` is empty where they are not known. */
export function routineOf(subject: string, paths: readonly string[]): Routine | undefined {
  if (subject.length <= LONGEST_ROUTINE_SUBJECT) {
    const bare = subject.replace(LABEL, "");
    if (RELEASE.test(bare)) return "release";
    if (DEPENDENCIES.test(bare)) return "dependencies";
    if (FORMATTING.test(bare) || /^style[(:]/i.test(subject)) return "formatting";
  }
  return paths.length > 0 && !paths.some(isAuthoredPath) ? "generated" : undefined;
}
