/** Works out from the opening of a table what separates its cells, and which row is its header. */

import { type Dialect, filled, newlineOf, type Row, rowsIn, spansOf } from "./_rows.ts";

const DELIMITERS = [",", ";", "\t", "|"];

/** How many rows that are not blank may be the header, and how many are compared with it. */
const MOST_ABOVE = 20;
const MOST_COMPARED = 100;

export interface Layout {
  readonly dialect: Dialect;
  /** Absent if every row is blank. */
  readonly header?: Row;
  /** The rows of the opening that follow the header. */
  readonly sample: readonly Row[];
}

/** What two spellings of one column's name have in common. */
export function columnKey(name: string): string {
  return name.trim().replace(/\s+/g, " ").normalize().toLowerCase();
}

/** Papa's own guess is misled by a title, and by the decimal commas that go with semicolons. */
export function layoutOf(opening: string, isWhole: boolean, names: readonly string[]): Layout {
  const newline = newlineOf(opening);
  const keys = new Set(names.map(columnKey));
  const named = ({ cells }: Row) => new Set(cells.map(columnKey).filter((k) => keys.has(k))).size;
  const layouts = DELIMITERS.map((delimiter): Layout => {
    const dialect = { delimiter, newline };
    const rows = rowsIn(opening, dialect, 1, true).filter((row) => filled(row) > 0);
    if (!isWhole && rows.length > 1) rows.pop();
    // The median, so that no ragged row makes the header look like a title.
    const usual = rows.map(filled).sort((a, b) => a - b)[rows.length >> 1];
    const isFull = (row: Row) => filled(row) > 1 && filled(row) * 2 > usual;
    const header = best(rows.slice(0, MOST_ABOVE), (row) => [named(row), Number(isFull(row))]);
    return { dialect, header, sample: rows.slice(rows.indexOf(header!) + 1) };
  });
  return best(layouts, ({ header, sample }) => {
    if (!header) return [];
    const width = header.cells.length;
    const agreeing = sample.slice(0, MOST_COMPARED)
      .filter(({ cells, badQuote }) => cells.length === width && badQuote === undefined);
    return [named(header), Number(width > 1), agreeing.length, width];
  })!;
}

/** Whether a space follows every separator, as in a file that was typed, but for quoted cells. */
export function isSpaced({ dialect, header, sample }: Layout): boolean {
  return header !== undefined && header.cells.length > 1 &&
    [header, ...sample].every((row) =>
      spansOf(row, dialect.delimiter).slice(1)
        .every(({ start, end }) => start === end || /[ "]/.test(row.text[start]))
    ) && header.cells[1].startsWith(" ");
}

/** A title, or a note such as `Exported,2026-01-01`, has too few cells to be a row of the table. */
export function isTitle(row: Row, header: Row): boolean {
  const [own, whole] = [filled(row), filled(header)];
  const isNote = own === 2 && (whole > 3 || row.cells.length < header.cells.length);
  return own < whole && (own <= 1 || isNote);
}

/** The first of the items with the highest marks, of which the earlier count for more. */
function best<T>(items: readonly T[], marksOf: (item: T) => number[]): T | undefined {
  const lead = (a: number[], b: number[]) => a.map((mark, at) => mark - b[at]).find(Boolean) ?? 0;
  return items.map((item) => ({ item, marks: marksOf(item) }))
    .sort((a, b) => lead(b.marks, a.marks))[0]?.item;
}
