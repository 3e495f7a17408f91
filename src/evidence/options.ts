/** The command line's flags, as the library takes them. Public: options may be added, never changed or removed. */
export type WorkspaceOptions = {
  /** The `budgetTokens` of a call that gives none: 300 to 100,000. Default 2,000. */
  budget?: number;
  /** Open no socket. */
  offline?: boolean;
  /** Seconds after which a call gives its best answer so far. Default: no limit. */
  timeout?: number;
  /** A function runs after the built-in rules, and must keep the number of lines. Default `secrets`. */
  redact?: "secrets" | "off" | ((text: string) => string);
  tokenizer?: "o200k_base" | "cl100k_base";
  /** Where receipts go. Default: `.wherefore` in the workspace. */
  stateDir?: string;
  /** The Claude model that drives `investigate`. Without it, no code goes to a language model. */
  model?: string;
  /** Also rank by meaning, with a local embedding model. */
  semantic?: boolean;
  /** That model's name on Hugging Face, or a folder that holds it. */
  embedder?: string;
  /** Where the history index lives. Default `sqlite`. */
  store?: "sqlite" | "postgres" | "upstash";
  /** Environment variables, in place of those of this process. */
  env?: Record<string, string | undefined>;
};
