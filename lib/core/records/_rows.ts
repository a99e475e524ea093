/** Splits delimited text into rows, which join up to the exact text and know their lines. */

import Papa from "papaparse";
import type { Span } from "../../base/text/span.ts";

export interface Dialect {
  readonly delimiter: string;
  /** CRLF counts as LF, so that a file may mix the two. */
  readonly newline: "\n" | "\r";
}

export interface Row {
  readonly cells: readonly string[];
  /** As it is written, with its line ending. */
  readonly text: string;
  /** The line on which it begins. */
  readonly line: number;
  /** Where in `text` a quoted cell begins that does not end as one must. */
  readonly badQuote?: number;
}

interface ParsedRow {
  readonly data: [string[]];
  readonly errors: readonly { readonly index: number }[];
  readonly meta: { readonly cursor: number };
}

export function newlineOf(text: string): Dialect["newline"] {
  return Papa.parse(text, { delimiter: ",", preview: 1 }).meta.linebreak === "\r" ? "\r" : "\n";
}

/** The rows of a text that begins on `line`. Unless it `isWhole`, an unfinished row is left out. */
export function rowsIn(text: string, dialect: Dialect, line: number, isWhole: boolean): Row[] {
  const rows: Row[] = [];
  let start = 0;
  const step = ({ data: [cells], errors, meta: { cursor } }: ParsedRow) => {
    const written = text.slice(start, cursor);
    const last = cells[cells.length - 1];
    if (last.endsWith("\r") && written.endsWith(`${last}\n`)) {
      cells[cells.length - 1] = last.slice(0, -1);
    }
    const badQuote = errors.length > 0 ? errors[0].index - 1 - start : undefined;
    if (written !== "") rows.push({ cells, text: written, line, badQuote });
    line += occurrences(written, dialect.newline);
    start = cursor;
  };
  // Papa's own streams are asynchronous, which would cost a promise for every row.
  new Papa.Parser({ ...dialect, step }).parse(text, 0, !isWhole);
  // The parser is collected late, and its `step` would keep the rows alive until then.
  return rows.splice(0);
}

export function occurrences(text: string, character: string): number {
  let count = 0;
  for (let at = text.indexOf(character); at !== -1; at = text.indexOf(character, at + 1)) count++;
  return count;
}

/** Where each cell is written in its row's text, with its quotes. */
export function spansOf({ cells, text }: Row, delimiter: string): Span[] {
  let start = 0;
  return cells.map((cell) => {
    const quotes = text[start] === '"' ? 2 + occurrences(cell, '"') : 0;
    const span = { start, end: start + cell.length + quotes };
    start = text.indexOf(delimiter, span.end) + 1;
    return span;
  });
}

/** How many of a row's cells hold more than spaces. */
export function filled({ cells }: Row): number {
  return cells.reduce((count, cell) => cell.trim() === "" ? count : count + 1, 0);
}
