import { version } from "../../package.json";

export const VERSION: string = version;

declare const EXTRACTION_DIGEST: string | undefined;

/** Changes with the code that turns a file into terms or an outline, so that nothing cached outlives it. The build sets it. */
export const EXTRACTION_VERSION: string = typeof EXTRACTION_DIGEST === "string" ? EXTRACTION_DIGEST : "unbuilt";
