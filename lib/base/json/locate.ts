/** Finds where a value stands in valid JSON text, indexing only the containers on the way to it. */

import type { Pointer } from "./value.ts";

/** Where a member's key and value begin. A list item's two offsets are the same. */
export interface Offsets {
  readonly key: number;
  readonly value: number;
}

/** A function from a pointer to its offsets, or to those of the deepest value that exists. */
export function offsetsIn(text: string): (pointer: Pointer) => Offsets {
  const containers = new Map<number, Map<string, Offsets>>();
  return (pointer) => {
    const start = skipSpace(text, 0);
    let found: Offsets = { key: start, value: start };
    for (const step of pointer) {
      let members = containers.get(found.value);
      if (!members) containers.set(found.value, members = membersAt(text, found.value));
      const member = members.get(String(step));
      if (!member) break;
      found = member;
    }
    return found;
  };
}

/** The text of the member of a list or object whose value begins at `offset`. */
export function textAt(text: string, offset: number): string {
  return text.slice(offset, memberEnd(text, offset)).trimEnd();
}

/** Whether a text closes every bracket that it opens, as a whole JSON value does. */
export function isClosed(text: string): boolean {
  return memberEnd(`${text},`, 0) === text.length;
}

function membersAt(text: string, start: number): Map<string, Offsets> {
  const members = new Map<string, Offsets>();
  const keyed = text[start] === "{";
  if (!keyed && text[start] !== "[") return members;
  let key = skipSpace(text, start + 1);
  while (key < text.length && text[key] !== "}" && text[key] !== "]") {
    const keyEnd = keyed ? stringEnd(text, key) : key;
    const value = keyed ? skipSpace(text, skipSpace(text, keyEnd) + 1) : key;
    members.set(keyed ? JSON.parse(text.slice(key, keyEnd)) : String(members.size), { key, value });
    const end = memberEnd(text, value);
    key = text[end] === "," ? skipSpace(text, end + 1) : end;
  }
  return members;
}

function skipSpace(text: string, offset: number): number {
  while (text.charCodeAt(offset) <= 0x20) offset++;
  return offset;
}

/** The offset just past the string that opens at `start`. */
export function stringEnd(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); quote !== -1;) {
    let before = quote - 1;
    while (text[before] === "\\") before--;
    if ((quote - before) & 1) return quote + 1;
    quote = text.indexOf('"', quote + 1);
  }
  return text.length;
}

/** The offset just past the string, list or object that opens at `start`, or the end of the text. */
export function valueEnd(text: string, start: number): number {
  for (let at = start, depth = 0; at < text.length; at++) {
    if (text[at] === '"') at = stringEnd(text, at) - 1;
    else if (text[at] === "{" || text[at] === "[") depth++;
    else if (text[at] === "}" || text[at] === "]") depth--;
    if (depth === 0) return at + 1;
  }
  return text.length;
}

/** The offset of the comma or bracket that follows the value at `offset`. */
function memberEnd(text: string, offset: number): number {
  for (let depth = 0; offset < text.length; offset++) {
    const character = text[offset];
    if (character === '"') offset = stringEnd(text, offset) - 1;
    else if (character === "{" || character === "[") depth++;
    else if (character === "}" || character === "]") depth--;
    if (depth < 0 || (depth === 0 && character === ",")) break;
  }
  return offset;
}
