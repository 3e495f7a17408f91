/** What a caller did wrong. New kinds may be added. */
export type ErrorKind = "badArgument" | "badSetting" | "notFound" | "badRef" | "refused" | "overLimit" | "noWorkspace";

/** Bad input: `message` names the offending value and `hint` gives the way out. Any other error is a bug. */
export class WhereforeError extends Error {
  override readonly name = "WhereforeError";
  readonly kind: ErrorKind;
  readonly hint: string;

  /** Both texts are clauses with no final stop, so that a door can join them into one sentence. */
  constructor(kind: ErrorKind, message: string, hint: string) {
    super(message);
    this.kind = kind;
    this.hint = hint;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}
