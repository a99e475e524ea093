/** Matches a table's header with what a suite asks for: where each cell goes, and as what. */

import { EVERY, formatSteps } from "../../base/json/path.ts";
import { nearest } from "../../base/text/spelling.ts";
import { listed } from "../../base/text/wording.ts";
import { type CellReader, cellReader } from "./_cells.ts";
import { columnKey } from "./_layout.ts";
import type { Columns } from "./columns.ts";
import { RECORD_KEYS } from "./map.ts";
import type { Origin } from "./source.ts";
import type { Table } from "./table.ts";

/** One column's place in a record. */
export interface Field {
  readonly index: number;
  /** A column such as `metrics.cost_usd` lies deeper than one key. */
  readonly path: readonly string[];
  /** Absent for text. */
  readonly read?: CellReader;
  /** The cells that are a missing value. Absent where even an empty one is text. */
  readonly missing?: RegExp;
  /** It holds the output or the right answer. */
  readonly isAnswer: boolean;
}

const OWN_NAMES = [...RECORD_KEYS, "expected"];

/** Empty text means nothing under these, and as an `error` it would fail the trial. */
const NEVER_EMPTY = ["id", "tags", "error", "metrics", "transcript", "tool_calls"];

const EMPTY = /^$/;
/** How spreadsheets, databases and pandas say that there was no error. */
const NO_ERROR = /^(|false|no|0|0\.0|none|null|nan)$/i;

/** The names that the header may be expected to have. */
export function expectedNames({ map = [], types = [] }: Columns): string[] {
  const mapped = map.flatMap(([, from]) => [from.slice(0, 1), from].map(nameOf));
  return [...OWN_NAMES, ...mapped, ...types.map(([name]) => name)].filter(Boolean);
}

function nameOf(steps: readonly (string | typeof EVERY)[]): string {
  return steps.map((step) => step === EVERY ? "*" : step).join(".");
}

/** The fields of a table that has a header. What is wrong with that goes to `origin`. */
export function fieldsOf(table: Table, { map = [], types = [] }: Columns, origin: Origin): Field[] {
  const { names, layout: { header, sample, dialect } } = table;
  const keys = names.map(columnKey);
  const fault = (message: string, help: string, index?: number) =>
    origin.mistakes.add(origin.kind, message, table.place(header!, index), help);
  const find = (name: string, askedBy: string) => {
    const index = keys.indexOf(columnKey(name));
    if (index !== -1) return index;
    const meant = nearest(name, names);
    const all = listed(names.filter(Boolean).map((name) => `"${name}"`), "and", 20);
    const help = meant ? `did you mean "${meant}"?` : `correct the name; the columns are ${all}`;
    fault(`there is no column "${name}", ${askedBy}`, help);
  };
  keys.forEach((key, index) => {
    const first = keys.indexOf(key);
    if (key === "" || first === index) return;
    const message = `the header "${names[index]}" is repeated, in columns ${first + 1} and ${
      index + 1
    }`;
    fault(message, "rename one, or remove it", index);
  });

  const typeAt = new Map(types.map(([name, type]) => [find(name, 'which "types" names'), type]));
  const mapped = map.filter(([, from]) => from.length > 0).map(([to, from]) => {
    const path = (keys.includes(columnKey(nameOf(from))) ? from : from.slice(0, 1))
      .map((step) => nameOf([step]));
    const index = find(nameOf(path), `from which "map" takes ${formatSteps(to)}`);
    return { index, path, to: path.length === from.length ? to : [] };
  });

  return keys.flatMap((key, index) => {
    if (key === "") return [];
    const own = /^metrics\.[^.]+$/.test(key) ? key.split(".") : OWN_NAMES.includes(key) && [key];
    const asked = mapped.filter((each) => each.index === index);
    const uses = own ? [...asked, { path: own, to: own }] : asked;
    const isMetric = uses.some(({ to }) => to[0] === "metrics" && to.length > 1);
    const type = typeAt.get(index) ?? (isMetric ? "number" : undefined);
    const cells = sample.map(({ cells }) => cells[index]?.trim() ?? "");
    const read = type && cellReader(type, cells, dialect.delimiter);
    const isOptional = type !== undefined ||
      (uses.length > 0 && uses.every(({ to }) => NEVER_EMPTY.includes(to[0])));
    const isError = uses.length > 0 && uses.every(({ to }) => to[0] === "error");
    const missing = isError ? NO_ERROR : isOptional ? EMPTY : undefined;
    const isAnswer = uses.some(({ to }) => to[0] === "actual" || to[0] === "expected");
    const paths = new Map(uses.map(({ path }) => [formatSteps(path), path]));
    return (paths.size > 0 ? [...paths.values()] : [[names[index]]])
      .map((path) => ({ index, path, read, missing, isAnswer }));
  });
}
