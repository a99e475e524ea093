/** Reads records from CSV or TSV: one for each row, with a key for each column. */

import type { Json, Pointer } from "../../base/json/value.ts";
import type { Place } from "../results/diagnostic.ts";
import { BadCell, failedFormula } from "./_cells.ts";
import { expectedNames, type Field, fieldsOf } from "./_fields.ts";
import { columnKey, isSpaced, isTitle } from "./_layout.ts";
import type { Columns } from "./columns.ts";
import { withValue } from "./map.ts";
import type { Origin, Source } from "./source.ts";
import { type Row, Table } from "./table.ts";

export function* readCsvRecords(file: string, origin: Origin, columns: Columns): Generator<Source> {
  const table = new Table(file, expectedNames(columns));
  try {
    yield* recordsOf(table, origin, columns);
  } finally {
    table.close();
  }
}

function* recordsOf(table: Table, origin: Origin, columns: Columns): Generator<Source> {
  const { kind, mistakes } = origin;
  const { header } = table.layout;
  if (!header) {
    return mistakes.add(kind, "the file is empty", { file: table.file }, "add a header and rows");
  }
  const mistakesBefore = mistakes.count;
  const fields = header.badQuote === undefined ? fieldsOf(table, columns, origin) : [];
  if (mistakes.count > mistakesBefore) return;
  const keys = table.names.map(columnKey);
  const spaced = isSpaced(table.layout);
  let isEmpty = true;
  for (const row of table.rows()) {
    if (row.line < header.line && !isTitle(row, header)) {
      const help = `move it under the header, which is on line ${header.line}, or remove it`;
      mistakes.add(kind, "a row stands above the header", table.place(row), help);
    }
    if (!table.holdsData(row)) continue;
    isEmpty = false;
    const raggedness = table.raggedness(row);
    const lateQuote = spaced ? row.cells.findIndex((cell) => cell.startsWith(' "')) : -1;
    if (lateQuote !== -1) {
      const help = "remove the space, or the quotes would be read as text";
      mistakes.add(kind, "a space stands before a quoted cell", table.place(row, lateQuote), help);
    } else if (raggedness) mistakes.absorb(raggedness);
    else if (isHeader(row, keys)) {
      mistakes.add(kind, "the header is repeated", table.place(row), "remove this row");
    } else if (isTotal(row)) {
      mistakes.add(kind, "the row holds totals, and is no case", table.place(row), "remove it");
    } else {
      const value = valueOf(row, spaced ? unspaced(row, table) : row.cells, fields, table, origin);
      if (value) yield new RowSource(value, row, fields, table);
    }
  }
  if (isEmpty) {
    mistakes.add(kind, "the file has a header and no rows", table.place(header), "add some");
  }
}

/** Files joined with `cat` keep a header at each seam. */
function isHeader({ cells }: Row, keys: readonly string[]): boolean {
  return keys.every((key, index) => columnKey(cells[index]) === key);
}

/** A row of totals would count as a case, and pass: its answer and right answer are both empty. */
function isTotal({ cells }: Row): boolean {
  return /^\s*((grand |sub)?totals?|sum|average):?\s*$/i.test(cells[0]) &&
    cells.some((cell) => cell.trim() === "") && !/\p{L}/u.test(cells.slice(1).join());
}

/** The cells without the space that follows each separator. */
function unspaced(row: Row, table: Table): string[] {
  return table.spans(row).map(({ start }, index) =>
    index > 0 && row.text[start] === " " ? row.cells[index].slice(1) : row.cells[index]
  );
}

function valueOf(
  row: Row,
  cells: readonly string[],
  fields: Field[],
  table: Table,
  origin: Origin,
): Json | undefined {
  let record: Record<string, Json> = {};
  let isSound = true;
  for (const { index, path, read, missing, isAnswer } of fields) {
    const cell = cells[index].trim();
    if (missing?.test(cell)) continue;
    const value = (isAnswer && failedFormula(cell)) || (read ? read(cell) : cells[index]);
    if (value instanceof BadCell) {
      const message = `the cell in the column "${table.names[index]}" ${value.message}`;
      origin.mistakes.add(origin.kind, message, table.place(row, index), value.help);
      isSound = false;
    } else if (path.length === 1 && path[0] !== "__proto__") record[path[0]] = value;
    else record = withValue(record, path, value) as Record<string, Json>;
  }
  return isSound ? record : undefined;
}

class RowSource implements Source {
  constructor(
    readonly value: Json,
    readonly row: Row,
    readonly fields: readonly Field[],
    readonly table: Table,
  ) {}

  place(pointer: Pointer): Place {
    const field = this.fields.find(({ path }) => path.every((key, at) => key === pointer[at]));
    return this.table.place(this.row, field?.index);
  }
}
