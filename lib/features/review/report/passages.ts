/** Lays a recorded value out to be read: prose as prose, and the rest as JSON. Nothing is cut. */

import { formatPointer } from "../../../base/json/path.ts";
import { stringify } from "../../../base/json/stringify.ts";
import { stringsIn } from "../../../base/json/texts.ts";
import type { Json, Pointer } from "../../../base/json/value.ts";
import { printable } from "../../../base/text/printable.ts";

/** A piece of a section. Its texts are as they were recorded, and not yet printable. */
export interface Passage {
  readonly kind: "prose" | "code";
  readonly text: string;
  /** Which field of a value it is, or who said it. */
  readonly label?: string;
  /** Whose part of a conversation it is. */
  readonly role?: "system" | "user" | "assistant" | "call" | "result" | "failure";
}

/** Up to this length a text reads well enough between quotes. */
const LONGEST_QUOTED = 80;
/** Line breaks and quotes, which JSON would escape, and the scripts that run from right to left. */
const SPOILT_BY_JSON = /[\n"\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

const isProse = (text: string) => text.length > LONGEST_QUOTED || SPOILT_BY_JSON.test(text);

/** One passage for a value, or one for each of its fields if there is prose among them. */
export function passagesOf(value: Json, pointer: Pointer = []): Passage[] {
  const label = pointer.length > 0 ? formatPointer(pointer) : undefined;
  if (typeof value === "string" && value.trim() !== "" && (!label || isProse(value))) {
    return [{ kind: "prose", label, text: value }];
  }
  return typeof value === "object" && value !== null && stringsIn(value).some(isProse)
    ? Object.entries(value).flatMap(([key, inner]) => passagesOf(inner, [...pointer, key]))
    : [{ kind: "code", label, text: stringify(value, 2) }];
}

/** A passage for a terminal. A text of several lines stands under its label. */
export function linesOf({ label, text }: Passage): string[] {
  const lines = text.split(/\r?\n/);
  if (label === undefined) return lines.map(printable);
  if (lines.length === 1) return [printable(`${label}: ${text}`.trimEnd())];
  return [`${label}:`, ...lines.map((line) => line && `  ${line}`)].map(printable);
}
