// A line whose reason one pass misses: it is in a note that shares one word with the code, and that nothing points to.
import { makeRepo } from "../support/repo.js";

export const REASON = "We keep the pool small because the billing database refuses a fifth connection.";
export const AT = { file: "db.js", line: 2 };
export const NOTES = "docs/operations.md";

export function unexplainedLine({ files, notes = "" } = {}) {
  const sections = ["# Operations", "## Backups", "They run at night.", "## Limits", REASON, notes];
  return makeRepo([
    { message: "start", files: { "db.js": "export const settings = {\n};\n", "logo.css": "a {}\n" } },
    { message: "update", files: { "db.js": "export const settings = {\n  pool: 4,\n};\n", ...files } },
    { message: "notes", files: { [NOTES]: `${sections.join("\n\n")}\n` } },
    { message: "Paint it blue because the designer prefers that.", files: { "logo.css": "a { color: blue }\n" } },
  ]);
}

/** The id under which a tool result shows the passage that holds `words`. */
export function idOf(said, words) {
  const passage = said.split("[sourceId ").find((part, i) => i > 0 && part.includes(words));
  return passage?.slice(0, passage.indexOf("]"));
}
