/** JSON that is safe to print: the same value, with nothing that a terminal or runner acts on. */

import { stringify, type Writable } from "../../base/json/stringify.ts";
import { printable } from "../../base/text/printable.ts";

/** A value on one line. */
export function jsonLine(value: Writable): string {
  return printable(stringify(value));
}

/** An indented document, ended by a line feed. */
export function jsonDocument(value: Writable): string {
  return `${stringify(value, 2).split("\n").map(printable).join("\n")}\n`;
}

/** A list with one item a line, in pieces, for lists too long to hold. `indent` is the list's own. */
export function* jsonList<T>(
  items: Iterable<T>,
  indent: string,
  write: (item: T) => string,
): Generator<string> {
  let opening = "[";
  for (const item of items) {
    yield `${opening}\n${indent}  ${write(item)}`;
    opening = ",";
  }
  yield opening === "[" ? "[]" : `\n${indent}]`;
}

/** A document with one field a line, and one item a line in the fields that are lists. */
export function* jsonFields(fields: object): Generator<string> {
  let opening = "{";
  for (const [key, value] of Object.entries(fields)) {
    if (value === undefined) continue;
    yield `${opening}\n  "${key}": `;
    yield* Array.isArray(value) ? jsonList(value, "  ", jsonLine) : [jsonLine(value)];
    opening = ",";
  }
  yield "\n}\n";
}
