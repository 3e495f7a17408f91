// How each program is driven: through its own MCP server, with telemetry off and no download. Peers are found on PATH.
import { createHash } from "node:crypto";
import { cpSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { EXECUTABLE } from "../support/measure.mjs";
import { termsFor } from "./workload.mjs";

const withTerms = (query) => ({ query, terms: termsFor(query) });

/**
 * `server` and `indexStep` are commands, run in the repository. `tools` make a request from a query; the first gives
 * the first answer. `prepare` removes what a past round left in the repository, and gives more environment.
 */
export const WHEREFORE = {
  name: "wherefore",
  server: [process.execPath, EXECUTABLE, "mcp", "--offline"],
  tools: { select_context: withTerms, search_code: withTerms },
  prepare: () => ({}),
};

/** An agent thinks between calls, and a server uses that time. The targets are held to the figures with no pause. */
export const WHEREFORE_WITH_PAUSE = {
  ...WHEREFORE,
  name: "wherefore, after a 10 s pause",
  tools: { select_context: WHEREFORE.tools.select_context },
  pauseMs: 10_000,
};

const { SEMBLE_MODEL_NAME, HF_HOME = join(homedir(), ".cache", "huggingface") } = process.env;
/** tiktoken names a cached vocabulary by the hash of its address. gpt-tokenizer ships the same file. */
const VOCABULARY_ADDRESS = "https://openaipublic.blob.core.windows.net/encodings/o200k_base.tiktoken";

export const PEERS = [
  {
    name: "codegraph",
    indexStep: ["codegraph", "init", "--yes", "."],
    server: ["codegraph", "serve", "--mcp"],
    tools: { codegraph_explore: (query) => ({ query }) },
    prepare({ dir }) {
      rmSync(join(dir, ".codegraph"), { recursive: true, force: true });
      return {
        DO_NOT_TRACK: "1",
        CODEGRAPH_TELEMETRY: "0",
        CODEGRAPH_NO_UPDATE_CHECK: "1",
        CODEGRAPH_NO_DAEMON: "1",
        CODEGRAPH_NO_DOWNLOAD: "1",
      };
    },
  },
  {
    name: "semble",
    note: SEMBLE_MODEL_NAME && `ran with the model ${basename(SEMBLE_MODEL_NAME)} in place of its default`,
    server: ["semble"],
    tools: { search: (query, dir) => ({ query, repo: dir }) },
    // Its model must be downloaded already: run one `semble search` first.
    prepare: () => ({
      HF_HOME,
      HF_HUB_OFFLINE: "1",
      HF_HUB_DISABLE_TELEMETRY: "1",
      ...(SEMBLE_MODEL_NAME && { SEMBLE_MODEL_NAME }),
    }),
  },
  {
    name: "pasr",
    server: ["pasr-mcp"],
    // Its `select_context` takes at most 100 files; this is its search of a whole workspace.
    tools: { find_evidence: (query) => ({ query }) },
    prepare({ dir, home }) {
      rmSync(join(dir, ".pasr"), { recursive: true, force: true });
      const vocabulary = createRequire(import.meta.url).resolve("gpt-tokenizer/data/o200k_base.tiktoken");
      cpSync(vocabulary, join(home, "tiktoken", createHash("sha1").update(VOCABULARY_ADDRESS).digest("hex")));
      return { TIKTOKEN_CACHE_DIR: join(home, "tiktoken") };
    },
  },
];
