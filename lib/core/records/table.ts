/** A CSV or TSV file as a stream of rows under a header. It knows nothing of what they mean. */

import { positionsIn } from "../../base/text/lines.ts";
import type { Span } from "../../base/text/span.ts";
import { plural } from "../../base/text/wording.ts";
import { displayName } from "../io/files.ts";
import { MAX_DOCUMENT_LENGTH, readPieces } from "../io/text.ts";
import { type InputError, inputError, type Place } from "../results/diagnostic.ts";
import { type Layout, layoutOf } from "./_layout.ts";
import { filled, occurrences, type Row, rowsIn, spansOf } from "./_rows.ts";

export type { Row };

/** How much text the layout is worked out from. */
const OPENING_LENGTH = 32 * 1024;

/** How much is parsed at a time. More rows at once outlive V8's young generation, and cost memory. */
const BATCH_LENGTH = 4 * 1024;

const QUOTING = 'put the whole cell in quotes, and write each quote within it twice: "a ""b"", c"';

export class Table {
  readonly file: string;
  readonly layout: Layout;
  /** The header's cells, without the spaces around them and the empty ones at its end. */
  readonly names: readonly string[];
  readonly #pieces: Generator<string>;
  #held = "";

  /** `expected` are names that its columns may have, which tell the header from a title. */
  constructor(file: string, expected: readonly string[] = []) {
    this.file = displayName(file);
    this.#pieces = readPieces(file);
    const isWhole = this.#readUpTo(OPENING_LENGTH);
    this.layout = layoutOf(this.#held, isWhole, expected);
    const names = this.layout.header?.cells.map((cell) => cell.trim()) ?? [];
    this.names = names.slice(0, names.findLastIndex(Boolean) + 1);
  }

  /** Every row, titles and blank ones too, once. Throws where it is unknown where a row ends. */
  *rows(): Generator<Row> {
    const { dialect } = this.layout;
    for (let line = 1, size = BATCH_LENGTH, isWhole = false; !isWhole;) {
      isWhole = this.#readUpTo(size);
      const text = this.#held.slice(0, size);
      let length = 0;
      for (const row of rowsIn(text, dialect, line, isWhole)) {
        this.#checkQuotes(row);
        length += row.text.length;
        yield row;
      }
      line += occurrences(text.slice(0, length), dialect.newline);
      this.#held = this.#held.slice(length);
      // Doubling keeps the work linear when one row is very long.
      size = length === 0 ? 2 * size : BATCH_LENGTH;
      if (size > MAX_DOCUMENT_LENGTH / 2) {
        throw inputError("file", "the row is over the limit of 128 MiB", {
          place: { file: this.file, line },
          help: "look for a quote that is never closed",
        });
      }
    }
  }

  /** Whether a row is under the header and not blank. In a lone column, a blank is an empty value. */
  holdsData(row: Row): boolean {
    const { header } = this.layout;
    return header !== undefined && row.line > header.line &&
      (filled(row) > 0 || header.cells.length === 1);
  }

  /** The error for a row of data whose cells do not line up with the header. */
  raggedness(row: Row): InputError | undefined {
    const [{ cells }, { names }] = [row, this];
    const width = this.layout.header!.cells.length;
    if (cells.length === names.length) return undefined;
    const counts = `the row has ${plural(cells.length, "cell")}, and the header ${names.length}`;
    if (cells.length < names.length) {
      return inputError("table", `${counts}: "${names[cells.length]}" is missing`, {
        place: this.#placeAt(row, this.spans(row).at(-1)!.end),
        help: "give it every cell, even an empty one, and put a cell of several lines in quotes",
      });
    }
    const stray = cells.findIndex((cell, at) => at >= width || (at >= names.length && cell.trim()));
    if (stray === -1) return undefined;
    return inputError("table", `${counts}: column ${stray + 1} has no name`, {
      place: this.place(row, stray),
      help: "put a cell that holds the separator in quotes, or name the column",
    });
  }

  /** Where each cell is written in its row's text, with its quotes. */
  spans(row: Row): Span[] {
    return spansOf(row, this.layout.dialect.delimiter);
  }

  /** Where a row, or the cell at an index, begins. */
  place(row: Row, index = 0): Place {
    if (index === 0) return { file: this.file, line: row.line, column: 1 };
    return this.#placeAt(row, this.spans(row)[index].start);
  }

  close(): void {
    this.#pieces.return(undefined);
  }

  #placeAt(row: Row, offset: number): Place {
    const { line, column } = positionsIn(row.text)(offset);
    return { file: this.file, line: row.line + line - 1, column };
  }

  /** Tells whether the file has ended. */
  #readUpTo(length: number): boolean {
    while (this.#held.length < length) {
      const piece = this.#pieces.next();
      if (piece.done) return true;
      this.#held += piece.value;
    }
    return false;
  }

  #checkQuotes(row: Row): void {
    if (row.badQuote !== undefined) {
      throw inputError("table", "a cell opens with a quote, and does not close with one", {
        place: this.#placeAt(row, row.badQuote),
        help: QUOTING,
      });
    }
    // Many programs write no quoting, and then two stray quotes would swallow the rows between.
    const { delimiter, newline } = this.layout.dialect;
    if (row.cells.length === 1) return;
    const index = row.cells.findIndex((cell) => cell.includes(newline));
    if (index === -1) return;
    const lines = row.text.split(newline).filter((line) => line.trim() !== "");
    // Prose has commas, so it takes more to tell rows by them.
    const looksLikeRows = Math.min(lines.length, row.cells.length) >= 3 &&
      lines.every((line) => line.split(delimiter).every((cell) => /[\p{L}\p{N}]/u.test(cell)));
    if (delimiter !== "\t" && !looksLikeRows) return;
    if (lines.some((line) => occurrences(line, delimiter) !== row.cells.length - 1)) return;
    throw inputError("table", `a quote makes one cell of what look like ${lines.length} rows`, {
      place: this.place(row, index),
      help: QUOTING,
    });
  }
}
