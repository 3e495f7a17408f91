/** What each format of embedding model provides. */

export type Model = {
  /** Equal ids give equal vectors, on any machine. Hex digits only. */
  readonly id: string;
  readonly dimensions: number;
  vectorOf(text: string): Float32Array | Promise<Float32Array>;
};
