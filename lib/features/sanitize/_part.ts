/** The pieces in which a file is sanitized. They join up to its text. */

/** Rewrites the cells of a row, whose columns may have names. */
export type RewriteCells = (cells: readonly string[], columns: readonly string[]) => string[];

export interface Part {
  readonly text: string;
  /** Valid JSON, whole or from an array, or free text. Without a kind it is only punctuation. */
  readonly kind?: "document" | "item" | "text";
  /** A table's row rewrites itself. */
  rewrite?(rewriteCells: RewriteCells): string;
}
