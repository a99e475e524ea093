/** CEL as expressions get it: numbers of both kinds mix, lists have `sum()`, and work is counted. */

import { field, isNumber, isObject, type Json } from "../../../base/json/value.ts";
import { pythonPattern, UndecidedPattern } from "../../../base/regex/pattern.ts";
import { countCharacters } from "../../../base/text/unicode.ts";
import { formatCount } from "../../../base/text/wording.ts";
import { CEL } from "../packages.ts";
import type { Environment } from "./_cel.ts";
import { GUARDS } from "./_guards.ts";
import type { Probe } from "./_rewrite.ts";

/** A few seconds of work, and room to compare each of a thousand items with every other. */
const MOST_STEPS = 20_000_000;
const CHARACTERS_PER_STEP = 32;

/** One evaluation of one expression. Under `each`, all of them share their `work`. */
export class Run {
  /** The last value that each probe saw. */
  readonly seen: unknown[] = [];
  /** Why there can be no verdict. CEL's `||` and `exists` would swallow the error itself. */
  fatal?: Error;
  readonly #weights = new WeakMap<object, number>();

  constructor(
    readonly probes: readonly Probe[],
    readonly open: (result: string) => Json | undefined,
    readonly work: { steps: number },
  ) {}

  probe(index: number, value: unknown): unknown {
    const { perItem = 0, weighed, computed } = this.probes[index];
    const items = perItem > 0 && typeof value === "object" && value !== null ? sizeOf(value) : 0;
    this.spend(items * perItem + (weighed ? this.#weigh(value) : 0));
    return this.seen[index] = computed && typeof value === "number" ? tidied(value) : value;
  }

  spend(steps: number): void {
    if ((this.work.steps += steps) > MOST_STEPS) {
      this.fatal ??= new RangeError(
        `an expression takes more than ${formatCount(MOST_STEPS)} steps`,
      );
    }
    if (this.fatal) throw this.fatal;
  }

  #weigh(value: unknown): number {
    if (typeof value === "string" || value instanceof Uint8Array) {
      return value.length / CHARACTERS_PER_STEP;
    }
    if (typeof value !== "object" || value === null) return 0;
    let weight = this.#weights.get(value);
    if (weight === undefined) {
      weight = Object.values(value).reduce(
        (sum: number, item) => sum + 0.25 + this.#weigh(item),
        0,
      );
      this.#weights.set(value, weight!);
    }
    return weight!;
  }
}

/** The library's functions take no context, and evaluating is synchronous. */
export const current: { run?: Run } = {};

function sizeOf(value: object): number {
  return Array.isArray(value) || value instanceof Uint8Array
    ? value.length
    : Object.keys(value).length;
}

/** Drops the noise of binary fractions, so that prices add up: 0.1 + 0.2 is 0.3. */
function tidied(value: number): number {
  if (!Number.isFinite(value)) throw new RangeError("a division by zero, or a number too large");
  if (Number.isInteger(value)) return value;
  const short = Number(value.toFixed(6));
  if (short !== 0 && Math.abs(value - short) < 1e-9) return short;
  // A third has no short form, and must stay equal to the third that the data holds.
  const rounded = Number(value.toPrecision(15));
  return rounded === Number(value.toPrecision(13)) ? rounded : value;
}

const MIXED: Record<string, (a: number, b: number) => number> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
};

function mismatch(message: string): never {
  throw new TypeError(message);
}

function isCall(value: Json): boolean {
  return typeof field(value, "failed") === "boolean" && field(value, "thread") !== undefined;
}

const FUNCTIONS: Record<string, (...args: never[]) => unknown> = {
  "probe(int, dyn): dyn": (index: bigint, value: unknown) =>
    current.run!.probe(Number(index), value),

  "guard(string, list): dyn": (name: string, args: unknown[]) =>
    GUARDS.get(name)!(args, (steps) => current.run!.spend(steps)) ?? args,

  "list.sum(): dyn": (items: unknown[]) => {
    if (!items.every(isNumber)) mismatch("sum() needs a list of numbers");
    return items.length > 0 && items.every((item) => typeof item === "bigint")
      ? items.reduce((sum, item) => sum + item)
      : items.reduce((sum: number, item) => tidied(sum + Number(item)), 0);
  },

  "sizeOf(dyn): dyn": (value: unknown) => {
    if (typeof value === "string") current.run!.spend(value.length / CHARACTERS_PER_STEP);
    else if (typeof value !== "object" || value === null) {
      mismatch("size() needs text, a list or an object");
    }
    const size = typeof value === "string" ? countCharacters(value) : sizeOf(value);
    if (isObject(value)) current.run!.spend(size);
    return BigInt(size);
  },

  // Every number from JSON is a fraction to CEL, and only a whole number can index a list.
  "keyOf(dyn): dyn": (key: unknown) => Number.isInteger(key) ? BigInt(key as number) : key,

  "hasKey(dyn, string): bool": (holder: Json, key: string) => {
    if (!isObject(holder)) mismatch("has() needs an object");
    const isThere = field(holder, key) !== undefined;
    if (!isThere && key === "args" && isCall(holder)) mismatch("the arguments cannot be read");
    return isThere;
  },

  "resultOf(dyn): dyn": (holder: Json) => {
    const result = field(holder, "result");
    if (result === undefined) mismatch("No such key: result");
    return isCall(holder) && typeof result === "string"
      ? current.run!.open(result) ?? result
      : result;
  },

  "search(dyn, dyn): bool": (text: unknown, pattern: unknown) => {
    if (typeof text !== "string" || typeof pattern !== "string") mismatch("matches() needs text");
    current.run!.spend(text.length);
    try {
      return pythonPattern(pattern).test(text);
    } catch (error) {
      if (error instanceof UndecidedPattern) current.run!.fatal = error;
      throw error;
    }
  },
};

/** Whether a function is there only for the rewritten expression to call. */
export function isInternal(name: string): boolean {
  return Object.keys(FUNCTIONS).some((signature) => signature.startsWith(`${name}(`));
}

export function environmentWith(variables: readonly string[]): Environment {
  const environment = new CEL.code.Environment({
    homogeneousAggregateLiterals: false,
    limits: { maxDepth: 1000 },
  });
  for (const name of variables) environment.registerVariable(name, "dyn");
  for (const [signature, handler] of Object.entries(FUNCTIONS)) {
    environment.registerFunction(signature, handler as (...args: unknown[]) => unknown);
  }
  for (const [sign, operate] of Object.entries(MIXED)) {
    const pairs = [
      ["int", "double"],
      ["double", "int"],
      ...sign === "%" ? [["double", "double"]] : [],
    ];
    for (const [left, right] of pairs) {
      environment.registerOperator(
        `${left} ${sign} ${right}: double`,
        (a, b) => operate(Number(a), Number(b)),
      );
    }
  }
  return environment;
}
