/** A table of figures that is worded once, and that each format lays out in its own way. */

import { alignedRows } from "../../base/text/columns.ts";
import { plural } from "../../base/text/wording.ts";

export interface Table {
  readonly columns: readonly string[];
  /** The first cell of each is a user's text, and the others are our figures. */
  readonly rows: readonly (readonly string[])[];
  /** A sentence on the rows that are left out. */
  readonly omission?: string;
}

/** A table, and what a format that gives titles calls it. */
export type TitledTable = Table & { readonly title: string };

/** About a screenful. */
const MOST_ROWS = 20;

/** How to choose among too many rows. */
interface Choice<T> {
  readonly noun: readonly [one: string, many: string];
  /** The lowest is the worst. */
  rank(item: T): number;
  /** Whether the suite sets a limit on it, so that it is always shown. */
  isLimited(item: T): boolean;
  readonly verbose?: boolean;
}

/** All the items in their order or, of too many, those with a limit and then the worst. */
export function shortlist<T>(
  items: readonly T[],
  { noun: [one, many], rank, isLimited, verbose }: Choice<T>,
): { readonly shown: readonly T[]; readonly omission?: string } {
  if (verbose || items.length <= MOST_ROWS) return { shown: items };
  const worstFirst = items.map((item) => ({ item, rank: rank(item) }))
    .sort((a, b) => a.rank - b.rank).map(({ item }) => item);
  const others = worstFirst.filter((item) => !isLimited(item));
  const shown = [...worstFirst.filter(isLimited), ...others.slice(0, MOST_ROWS)];
  if (shown.length === items.length) return { shown: items };
  const omitted = plural(items.length - shown.length, `more ${one}`, `more ${many}`);
  return { shown, omission: `${omitted} not listed; --verbose lists them all.` };
}

/** A table as printable lines; none if it has no rows. */
export function tableLines({ columns, rows, omission }: Table): string[] {
  if (rows.length === 0) return [];
  return [...alignedRows([columns, ...rows], "right"), ...omission ? [omission] : []];
}
