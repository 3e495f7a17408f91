import { checkChange } from "./check-change.js";
import { askWhy } from "./ask-why.js";
import { investigate } from "./investigate.js";
import { NAVIGATION, submitFinding } from "./navigation.js";
import { readCode } from "./read-code.js";
import { searchCode } from "./search-code.js";
import { searchHistory } from "./search-history.js";
import { selectContext } from "./select-context.js";
import type { AnyTool } from "./tool.js";
import { traceLine } from "./trace-line.js";

/** The tools that every door offers, in the order in which they are listed, by their names in the library. */
export const TOOLS = {
  selectContext,
  searchCode,
  readCode,
  traceLine,
  askWhy,
  searchHistory,
  investigate,
  checkChange,
} satisfies Record<string, AnyTool>;

/** What `mcp --tools` can name, besides single tools. */
export const TOOL_SETS: Record<string, readonly AnyTool[]> = {
  default: Object.values(TOOLS),
  navigate: [...NAVIGATION, submitFinding],
};
