/** CEL as expressions get it: numbers of both kinds mix, lists have `sum()`, and work is counted. */

import { retyped } from "../../../base/json/mistyped.ts";
import { field, isNumber, isObject, type Json } from "../../../base/json/value.ts";
import { type Pattern, pythonPattern, UndecidedPattern } from "../../../base/regex/pattern.ts";
import { countCharacters } from "../../../base/text/unicode.ts";
import { wildcard } from "../../../base/text/wildcard.ts";
import { formatCount } from "../../../base/text/wording.ts";
import type { ToolCall } from "../../results/trial.ts";
import { CALL_FIELDS } from "../_slips.ts";
import { CEL } from "../packages.ts";
import type { ASTNode, Environment } from "./_cel.ts";
import { GUARDS } from "./_guards.ts";
import type { Rewriter } from "./_rewrite.ts";
import { Duration, TIME_FUNCTIONS, TIME_OPERATORS, Timestamp } from "./_times.ts";
import { objectOf, unmapped } from "./_values.ts";

/** A few seconds of work, and room to compare each of a thousand items with every other. */
const MOST_STEPS = 20_000_000;
const CHARACTERS_PER_STEP = 32;
const SIFTED_PER_STEP = 32;
/** A shorter list is quicker to go through than to sift. */
const FEWEST_SIFTED = 16;

/** The last list that each sieve saw in a trial, and its keys. The next is mostly the same list. */
const sifted = new WeakMap<object, Map<unknown, { items: unknown[]; keys: unknown[] }>>();

/** One evaluation of one expression. Under `each`, all of them share their `work`. */
export class Run {
  /** The last value that each probe saw. */
  readonly seen: unknown[] = [];
  /** Why there can be no verdict. CEL's `||` and `exists` would swallow the error itself. */
  fatal?: Error;
  readonly #weights = new WeakMap<object, number>();

  constructor(
    readonly written: Pick<Rewriter, "probes" | "sieves" | "simpleLoops">,
    /** The value of a part for an item; `undefined` if it has none. */
    readonly partFor: (part: ASTNode, item: unknown) => unknown,
    readonly open: (result: string) => unknown,
    readonly work: { steps: number },
  ) {}

  probe(index: number, value: unknown): unknown {
    const { weighed, computed } = this.written.probes[index];
    this.spend(weighed ? this.#weigh(value) : 0);
    return this.seen[index] = computed && typeof value === "number" ? tidied(value) : value;
  }

  /** A loop's range, without the items that its sieves rule out. `outer` has their variables. */
  sift(loop: number, range: unknown, outer: unknown[]): unknown {
    if (!Array.isArray(range)) {
      if (isObject(range as Json)) this.spend(sizeOf(range as object));
      return range;
    }
    if (range.length < FEWEST_SIFTED) return range;
    let kept: number[] | undefined;
    this.written.sieves[loop].forEach((sieve, at) => {
      const key = "own" in sieve ? undefined : keyAt(outer[at], sieve.wanted.steps);
      if (!("own" in sieve) && key === undefined) return;
      const keys = "own" in sieve
        ? this.#valuesOf(sieve.own, range)
        : this.#remembered(sieve, range, (item) => keyAt(item, sieve.steps));
      const settles = "own" in sieve ? sieve.settles : undefined;
      const left: number[] = [];
      for (let next = 0; next < (kept ?? range).length; next++) {
        const index = kept ? kept[next] : next;
        const own = keys[index];
        if (settles === undefined ? own === key || own === undefined : own !== settles) {
          left.push(index);
        }
      }
      kept = left;
    });
    return kept?.map((index) => range[index]) ?? range;
  }

  /** The result of a `map` or `filter` that reads only its items, or else its range, and which. */
  quickly(loop: number, range: unknown): [isDone: boolean, unknown] {
    if (!Array.isArray(range) || range.length < FEWEST_SIFTED) return [false, range];
    const { name, body } = this.written.simpleLoops[loop];
    const values = this.#valuesOf(body, range).slice(0, range.length);
    // The loop itself says what went wrong.
    if (name === "map") return values.includes(undefined) ? [false, range] : [true, values];
    return values.every((value) => typeof value === "boolean")
      ? [true, range.filter((_, at) => values[at])]
      : [false, range];
  }

  /** The results of those calls of a tool that worked. */
  resultsOf(calls: unknown[], tool: string): unknown[] {
    const isWanted = wildcard(tool);
    const results = this.#remembered(tool, calls, (call) => {
      if (!isCall(call as Json)) mismatch("results() needs a list of calls");
      const { name, failed } = call as ToolCall;
      if (failed || !isWanted(name)) return undefined;
      const result = resultOf(call);
      return result === undefined ? mismatch("the result of a call was not recorded") : result;
    });
    return results.filter((result, at) => result !== undefined && at < calls.length);
  }

  #valuesOf(part: ASTNode, range: unknown[]): unknown[] {
    return this.#remembered(part, range, (item) => this.partFor(part, item));
  }

  #remembered(test: unknown, range: unknown[], keyOf: (item: unknown) => unknown): unknown[] {
    const known = sifted.get(this.work) ?? sifted.set(this.work, new Map()).get(this.work)!;
    if (!known.has(test)) known.set(test, { items: [], keys: [] });
    const { items, keys } = known.get(test)!;
    this.spend(range.length / SIFTED_PER_STEP);
    for (let at = 0; at < range.length; at++) {
      if (items[at] === range[at]) continue;
      this.spend(1);
      keys[at] = keyOf(range[at]);
      items[at] = range[at];
    }
    return keys;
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
      weight = Object.values(unmapped(value) as object).reduce(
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
    : Object.keys(unmapped(value) as object).length;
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
  "%": (a, b) => a % b,
};

function mismatch(message: string): never {
  throw new TypeError(message);
}

function isCall(value: Json): boolean {
  return typeof field(value, "failed") === "boolean" && field(value, "thread") !== undefined;
}

function hasKey(given: unknown, key: string): boolean {
  const holder = unmapped(given);
  if (!isObject(holder)) mismatch("has() needs an object");
  const isThere = field(holder, key) !== undefined;
  if (!isThere && key === "args" && isCall(holder)) mismatch("the arguments cannot be read");
  if (!isThere && isCall(holder) && !CALL_FIELDS.includes(key)) {
    mismatch("a call has no such field");
  }
  return isThere;
}

function resultOf(given: unknown): unknown {
  const holder = unmapped(given);
  const result = field(holder, "result");
  if (result !== undefined && isCall(holder) && typeof result === "string") {
    return current.run!.open(result) ?? result;
  }
  return result;
}

/**
 * What a sieve compares: two values whose keys differ are plainly not equal. There is no key where
 * only the loop's body can tell, as for a list or a missing field.
 */
function keyAt(root: unknown, steps: readonly string[]): unknown {
  let value = root;
  for (const [at, step] of steps.entries()) {
    const isLast = at === steps.length - 1;
    const holder = unmapped(value);
    if (!isObject(holder)) return undefined;
    value = step === "result" && !isLast ? resultOf(holder) : field(holder, step);
  }
  if (value === undefined || (typeof value === "object" && value !== null)) return undefined;
  if (typeof value === "string") current.run!.spend(value.length / CHARACTERS_PER_STEP);
  const key = retyped(value as Json);
  return isNumber(key) ? Number(key) : key;
}

function searching<T>(
  text: unknown,
  pattern: unknown,
  use: (pattern: Pattern, text: string) => T,
): T {
  if (typeof text !== "string" || typeof pattern !== "string") mismatch("a pattern needs text");
  current.run!.spend(text.length);
  try {
    return use(pythonPattern(pattern), text);
  } catch (error) {
    if (error instanceof UndecidedPattern) current.run!.fatal = error;
    throw error;
  }
}

/** Where the character at an index begins. The library counts an emoji as two, and `size` as one. */
function offsetOf(text: string, index: bigint): number {
  let [offset, left] = [0, Number(index)];
  for (; left > 0 && offset < text.length; left--) {
    offset += text.codePointAt(offset)! > 0xffff ? 2 : 1;
  }
  if (left !== 0) throw new RangeError("the index is outside the text");
  return offset;
}

function indexAt(text: string, offset: number): bigint {
  return BigInt(offset === -1 ? -1 : countCharacters(text.slice(0, offset)));
}

/** What an expression may call, beside the library's functions. */
const OFFERED: Record<string, (...args: never[]) => unknown> = {
  ...TIME_FUNCTIONS,

  "list.sum(): dyn": (items: unknown[]) => {
    if (!items.every(isNumber)) mismatch("sum() needs a list of numbers");
    return items.length > 0 && items.every((item) => typeof item === "bigint")
      ? items.reduce((sum, item) => sum + item)
      : items.reduce((sum: number, item) => tidied(sum + Number(item)), 0);
  },

  "list.results(string): list": (calls: unknown[], tool: string) =>
    current.run!.resultsOf(calls, tool),

  // Cut to the shorter list, `all` would hold of items that it never saw.
  "zip(list, list): list": (a: unknown[], b: unknown[]) =>
    a.length === b.length
      ? a.map((item, at) => [item, b[at]])
      : mismatch("zip() needs two lists of the same size"),

  "findAll(dyn, dyn): list<string>": (text: unknown, pattern: unknown) =>
    searching(text, pattern, (pattern, text) => pattern.captured(text, pattern.spans(text)))
      .map((match) => match ?? ""),

  "string.indexOf_(string): int": (text: string, part: string) => indexAt(text, text.indexOf(part)),
  "string.indexOf_(string, int): int": (text: string, part: string, from: bigint) =>
    indexAt(text, text.indexOf(part, offsetOf(text, from))),
  "string.lastIndexOf_(string): int": (text: string, part: string) =>
    indexAt(text, text.lastIndexOf(part)),
  "string.lastIndexOf_(string, int): int": (text: string, part: string, from: bigint) =>
    indexAt(text, text.lastIndexOf(part, offsetOf(text, from))),
  "string.substring_(int): string": (text: string, start: bigint) =>
    text.slice(offsetOf(text, start)),
  "string.substring_(int, int): string": (text: string, start: bigint, end: bigint) =>
    end < start
      ? mismatch("substring() ends before it starts")
      : text.slice(offsetOf(text, start), offsetOf(text, end)),
};

/** What only the rewritten expression calls. */
const INTERNAL: Record<string, (...args: never[]) => unknown> = {
  "probe(int, dyn): dyn": (index: bigint, value: unknown) =>
    current.run!.probe(Number(index), value),

  "guard(string, list): dyn": (name: string, args: unknown[]) => {
    GUARDS.get(name)!(args, (steps) => current.run!.spend(steps));
    return args;
  },

  "spend(int): bool": (steps: bigint) => {
    current.run!.spend(Number(steps));
    return true;
  },

  "sift(int, dyn, list): dyn": (loop: bigint, range: unknown, outer: unknown[]) =>
    current.run!.sift(Number(loop), range, outer),

  "quickly(int, dyn): list": (loop: bigint, range: unknown) =>
    current.run!.quickly(Number(loop), range),

  "objectOf(list): dyn": objectOf,

  // CEL rounds the quotient of whole numbers down, so that a share of 3 in 4 would be 0.
  "divide(dyn, dyn): dyn": (...operands: unknown[]) => {
    const [a, b] = operands.map((operand) => operand?.valueOf() as Json);
    if (!isNumber(a) || !isNumber(b)) mismatch("only numbers can be divided");
    const isWhole = typeof a === "bigint" && typeof b === "bigint" && b !== 0n && a % b === 0n;
    return isWhole ? a / b : Number(a) / Number(b);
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

  "hasKey(dyn, string): bool": hasKey,

  "resultOf(dyn): dyn": (holder: unknown) => {
    const result = resultOf(holder);
    return result === undefined ? mismatch("No such key: result") : result;
  },

  "search(dyn, dyn): bool": (text: unknown, pattern: unknown) =>
    searching(text, pattern, (pattern, text) => pattern.test(text)),
};

/** Whether a function is there only for the rewritten expression to call. */
export function isInternal(name: string): boolean {
  return name.endsWith("_") ||
    Object.keys(INTERNAL).some((signature) => signature.startsWith(`${name}(`));
}

export function environmentWith(variables: readonly string[]): Environment {
  const environment = new CEL.code.Environment({
    homogeneousAggregateLiterals: false,
    limits: { maxDepth: 1000 },
  });
  for (const name of variables) environment.registerVariable(name, "dyn");
  environment.registerType("Timestamp", Timestamp).registerType("Duration", Duration);
  for (const [signature, operate] of Object.entries(TIME_OPERATORS)) {
    environment.registerOperator(signature, operate);
  }
  for (const [signature, handler] of Object.entries({ ...OFFERED, ...INTERNAL })) {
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
