import type { SearchCodeArguments } from "../evidence/arguments.js";
import type { Hits } from "../evidence/results.js";
import { INCLUDE, TERMS, TOP_K, type Tool } from "./tool.js";

export const searchCode: Tool<SearchCodeArguments, Pick<Hits, "hits">> = {
  name: "search_code",
  description:
    "Ranked path:line hits: the best files for a query (any), a name's definition or usage, or a file by its path.",
  parameters: {
    query: { type: "string", help: "a question, a name, part of a path or a whole bug report", required: true },
    terms: TERMS,
    kind: {
      type: "string",
      help: "any (the default: the best places, one a file), definition, usage or file",
      values: ["any", "definition", "usage", "file"],
    },
    include: INCLUDE,
    topK: TOP_K,
  },
  command: {
    name: "search",
    summary: "ranked places, definitions, usages or files",
    operands: ["query", "include"],
    examples: ['search "retry with backoff"', "search backoff src --kind usage"],
  },
  async run({ kind = "any", topK = 10, ...request }, { workspace, call, page }) {
    const [{ openSearch }, { findHits }, { draftHits }] = await Promise.all([
      import("../where/query/request.js"),
      import("../where/hits.js"),
      import("../reply/spans/hits.js"),
    ]);
    const search = await openSearch(workspace, request, call);
    const found = await findHits(search, kind, topK, call);
    return draftHits(await page(), search.shownQuery, found, topK);
  },
};
