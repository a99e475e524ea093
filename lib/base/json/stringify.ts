/** Writes JSON, long integers included. */

import { isList, isObject, type Json } from "./value.ts";

/** A value to write: JSON in which a field may be `undefined`, and is then left out. */
export type Writable = Json | readonly Writable[] | {
  readonly [key: string]: Writable | undefined;
};

interface Layout {
  readonly comma: string;
  readonly colon: string;
  readonly indent: string;
  readonly canonical?: boolean;
}

/** Like `JSON.stringify`, but a `bigint` is written as its digits. */
export function stringify(value: Writable, indent = 0): string {
  try {
    return JSON.stringify(value, null, indent);
  } catch {
    const layout = { comma: ",", colon: indent ? ": " : ":", indent: " ".repeat(indent) };
    return write(value as Json, layout, "\n");
  }
}

/** One line with a space after each comma and colon, for people to read. */
export function inline(value: Json): string {
  return write(value, { comma: ", ", colon: ": ", indent: "" }, "\n");
}

/** On one line if it fits in `room`, and otherwise a member a line, each folded to `width`. */
export function folded(value: Json, width: number, indent = "", room = width): string {
  const line = inline(value);
  if (line.length < room || !(isList(value) || isObject(value))) return line;
  const inner = `${indent}  `;
  const members = Object.entries(value).map(([key, member]) => {
    const opening = isList(value) ? inner : `${inner}${JSON.stringify(key)}: `;
    return opening + folded(member, width, inner, width - opening.length);
  });
  return `${line[0]}\n${members.join(",\n")}\n${indent}${line.at(-1)}`;
}

/** Text that is the same for two values exactly when they are equal. Keys are sorted. */
export function canonical(value: Writable, indent = 0): string {
  const colon = indent ? ": " : ":";
  const layout = { comma: ",", colon, indent: " ".repeat(indent), canonical: true };
  return write(value as Json, layout, "\n");
}

function write(value: Json, layout: Layout, lineStart: string): string {
  if (typeof value === "bigint") return String(value);
  if (layout.canonical && Number.isInteger(value)) return String(BigInt(value as number));
  if (!isList(value) && !isObject(value)) return JSON.stringify(value);
  const inner = lineStart + layout.indent;
  const members: string[] = [];
  if (isList(value)) {
    for (const item of value) members.push(write(item, layout, inner));
  } else {
    const keys = Object.keys(value).filter((key) => value[key] !== undefined);
    for (const key of layout.canonical ? keys.sort() : keys) {
      members.push(JSON.stringify(key) + layout.colon + write(value[key], layout, inner));
    }
  }
  const body = layout.indent && members.length > 0
    ? inner + members.join(layout.comma + inner) + lineStart
    : members.join(layout.comma);
  return isList(value) ? `[${body}]` : `{${body}}`;
}

/** A text as it is, and any other value as JSON. */
export function textOf(value: Json): string {
  return typeof value === "string" ? value : stringify(value);
}
