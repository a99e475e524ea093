/** Walks the parts of a value, and copies it with one of them changed. */

import { isList, isObject, typeOf } from "../../base/json/value.ts";
import type { Json, JsonObject, Pointer } from "../../base/json/value.ts";
import { getOrInsert } from "../../base/maps.ts";
import { isFieldName } from "../survey/copying.ts";
import type { Outline } from "../survey/outline.ts";
import { pathOfKey } from "../survey/structure.ts";
import { retyped } from "./_wrong_values.ts";

export interface Part {
  readonly value: Json;
  readonly pointer: Pointer;
  /** The pointer with `*` for each index, and for each key that is data, so that trials share it. */
  readonly steps: readonly string[];
  /** What all the trials have there. */
  readonly outline?: Outline;
}

/** A value and all that is in it, as deep as its outline goes. */
export function* partsOf(
  value: Json,
  outline: Outline | undefined,
  pointer: Pointer = [],
  steps: readonly string[] = [],
): Generator<Part> {
  yield { value, pointer, steps, outline };
  if (!outline) return;
  if (isList(value)) {
    for (const [index, item] of value.entries()) {
      yield* partsOf(item, outline.items, [...pointer, index], [...steps, "*"]);
    }
  } else if (isObject(value)) {
    for (const [key, member] of Object.entries(value)) {
      const field = outline.fields.get(key);
      const step = field && !outline.overflow && isShown(key, field, steps) ? key : "*";
      yield* partsOf(member, field ?? outline.overflow, [...pointer, key], [...steps, step]);
    }
  }
}

const shown = new WeakMap<Outline, boolean>();

/** A report may name a field that only one case has, which a draft would not copy. */
function isShown(key: string, field: Outline, above: readonly string[]): boolean {
  const recurs = field.cases.recurs || above.length > 0;
  const sighting = { above, always: true, recurs, inRecord: true };
  return getOrInsert(shown, field, () => isFieldName(key, sighting));
}

/** The part as another type. One that some recorded trial has there is not a wrong one. */
export function wronglyTyped({ value, outline }: Part): Json | undefined {
  const other = retyped(value);
  return other === undefined || outline?.types.has(typeOf(other)) ? undefined : other;
}

/** Steps as a suite writes them. */
export function pathOf(steps: readonly string[]): string {
  return steps.map(pathOfKey).join(".") || "$";
}

/** A copy of `root` with `value` at a pointer or, if that is `undefined`, with nothing there. */
export function withPart(root: Json, [step, ...rest]: Pointer, value: Json | undefined): Json {
  if (step === undefined) return value!;
  const inner = rest.length > 0 ? withPart((root as JsonObject)[step], rest, value) : value;
  if (isList(root)) return root.toSpliced(Number(step), 1, ...inner === undefined ? [] : [inner]);
  if (inner !== undefined) return { ...root as JsonObject, [step]: inner };
  const { [step]: _, ...others } = root as JsonObject;
  return others;
}
