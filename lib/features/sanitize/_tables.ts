/** Reads CSV or TSV as its rows, and rewrites cells in place, so that the file keeps its form. */

import { type Row, Table } from "../../core/records/table.ts";
import type { Part, RewriteCells } from "./_part.ts";
import { edited } from "./_splice.ts";

/** Throws at a ragged row, whose cells would be read under the wrong names. */
export function* partsOfTable(file: string): Generator<Part> {
  const table = new Table(file);
  try {
    for (const row of table.rows()) {
      const names = table.holdsData(row) ? table.names : [];
      const raggedness = names.length > 0 && table.raggedness(row);
      if (raggedness) throw raggedness;
      yield { text: row.text, rewrite: (rewrite) => rewritten(row, names, table, rewrite) };
    }
  } finally {
    table.close();
  }
}

/** No placeholder holds a separator, so a cell that had no quotes needs none. */
function rewritten(
  row: Row,
  names: readonly string[],
  table: Table,
  rewrite: RewriteCells,
): string {
  const cells = rewrite(row.cells, names);
  const edits = table.spans(row).flatMap((span, index) => {
    const cell = cells[index];
    if (cell === row.cells[index]) return [];
    const isQuoted = row.text[span.start] === '"';
    return { ...span, replacement: isQuoted ? `"${cell.replaceAll('"', '""')}"` : cell };
  });
  return edited(row.text, edits);
}
