/** Dot paths such as `citations.*.id`: reading them, following them and writing them. */

import { field, isList, isObject, type Json, type JsonObject, type Pointer } from "./value.ts";

/** The `*` step: every item of a list, or every value of an object. */
export const EVERY: unique symbol = Symbol("*");

/** One step of a path: a key, an index written as digits, or every item. */
export type Step = string | typeof EVERY;

/** Where a path led. Without a `value` it is a dead end, and `parent` is the last thing found. */
export interface Reached {
  readonly pointer: Pointer;
  readonly value?: Json;
  readonly parent?: Json;
  /** How many steps of `pointer` lead to `parent`. */
  readonly depth?: number;
}

/** The steps of a path, or `undefined` if one is empty. `$` alone has none. */
export function parseSteps(path: string): Step[] | undefined {
  const written = [""];
  for (const [piece] of path.matchAll(/\\[^]|[^]/g)) {
    if (piece === ".") written.push("");
    else written[written.length - 1] += piece;
  }
  if (written.includes("")) return undefined;
  if (written[0] === "$") written.shift();
  return written.map((step) => step === "*" ? EVERY : step.replace(/\\([.\\*$@[])/g, "$1"));
}

/** A pointer as a path that leads back to it; `$` if it is empty. */
export function formatPointer(pointer: Pointer): string {
  if (pointer.length === 0) return "$";
  return pointer.map((step) => String(step).replace(/[.\\]|^\$$/g, "\\$&")).join(".");
}

/** Steps as a path. */
export function formatSteps(steps: readonly Step[]): string {
  return formatPointer(steps.map((step) => step === EVERY ? "*" : step));
}

const INDEX = /^(0|-?[1-9]\d*)$/;

/** One step down: a key of an object, or an index of a list, where `-1` is the last item. */
export function child(value: Json | undefined, step: string): Json | undefined {
  if (!isList(value)) return field(value, step);
  return INDEX.test(step) ? value.at(Number(step)) : undefined;
}

/** The value at a path that has no `*`. */
export function valueAt(root: Json | undefined, steps: readonly string[]): Json | undefined {
  for (let index = 0; index < steps.length; index++) root = child(root, steps[index]);
  return root;
}

/** Adds the values that `steps` lead to, without their places. It stops, false, at a dead end. */
export function gather(
  root: Json | undefined,
  steps: readonly Step[],
  into: Json[],
  depth = 0,
): boolean {
  if (root === undefined) return false;
  const step = steps[depth];
  if (step === undefined) return into.push(root) > 0;
  if (step !== EVERY) return gather(child(root, step), steps, into, depth + 1);
  if (typeof root !== "object" || root === null) return false;
  for (const item of isList(root) ? root : Object.values(root)) {
    if (!gather(item, steps, into, depth + 1)) return false;
  }
  return true;
}

/** Everywhere that `steps` lead, dead ends included. `taken` are the steps that led to `root`. */
export function follow(root: Json, steps: readonly Step[], taken: Pointer = []): Reached[] {
  const reached: Reached[] = [];
  const descend = (value: Json, pointer: Pointer): void => {
    const step = steps[pointer.length];
    if (step === undefined) return void reached.push({ pointer, value });
    if (step === EVERY && (isList(value) || isObject(value))) {
      for (const key of Object.keys(value)) descend((value as JsonObject)[key], [...pointer, key]);
      return;
    }
    const next = step === EVERY ? undefined : child(value, step);
    if (next !== undefined) return descend(next, [...pointer, step as string]);
    const rest = steps.slice(pointer.length).map((step) => step === EVERY ? "*" : step);
    reached.push({ pointer: [...pointer, ...rest], parent: value, depth: pointer.length });
  };
  descend(root, taken);
  return reached;
}
