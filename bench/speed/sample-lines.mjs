// A seeded sample of the lines that people ask about: code in source files, not tests, imports, comments or brackets.
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { trackedFiles } from "../support/git.mjs";

const SOURCE = /\.(?:c|cc|cpp|cs|go|java|js|kt|php|py|rb|rs|swift|ts)$/;
const NOT_SOURCE = /(?:^|[/._-])(?:tests?|specs?|bench\w*|examples?|samples?|docs?|vendor|deps|dist)[/._-]|Tests?[/.]/;
const NOT_CODE = /^(?:\/[/*]|\*|#|>>>|import |from |use )/;

/** `{ file, line, code }`, each line of the checkout equally likely. */
export function sampleLines(dir, seed, count) {
  const files = trackedFiles(dir).filter(
    (file) => SOURCE.test(file) && !NOT_SOURCE.test(file) && existsSync(join(dir, file)),
  );
  const lines = files.flatMap((file) =>
    readFileSync(join(dir, file), "utf8")
      .replace(/"""[^]*?"""|\/\*[^]*?\*\//g, (comment) => comment.replace(/.+/g, ""))
      .split("\n")
      .map((text, at) => ({ file, line: at + 1, code: text.trim() }))
      .filter(({ code }) => code.length > 12 && !NOT_CODE.test(code)),
  );
  return Array.from({ length: Math.min(count, lines.length) }, (_, draw) => {
    const at = createHash("sha256").update(`${seed} ${draw}`).digest().readUInt32BE() % lines.length;
    return lines.splice(at, 1)[0];
  });
}
