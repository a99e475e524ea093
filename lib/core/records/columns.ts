/** What a suite asks of a table's columns, through `map` and `types`. */

import { entriesOf } from "../../base/shape/combinators.ts";
import { name, word } from "../../base/shape/scalars.ts";
import type { Shape } from "../../base/shape/shape.ts";
import type { RecordMap } from "./map.ts";

export type CellType = "number" | "boolean" | "json" | "list";

/** Pairs of a column's name and the type of its cells. */
type ColumnTypes = readonly (readonly [column: string, type: CellType])[];

export const columnTypes: Shape<ColumnTypes> = entriesOf(
  name,
  word("number", "boolean", "json", "list"),
);

/** How to read the rows of some files. */
export interface Columns {
  readonly map?: RecordMap;
  readonly types?: ColumnTypes;
}
