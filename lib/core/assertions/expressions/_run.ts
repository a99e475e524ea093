/** One evaluation of an expression: the work that it has done, and the ways in which it saves some. */

import { retyped } from "../../../base/json/mistyped.ts";
import { field, isNumber, isObject, type Json } from "../../../base/json/value.ts";
import { wildcard } from "../../../base/text/wildcard.ts";
import { formatCount } from "../../../base/text/wording.ts";
import type { ToolCall } from "../../results/trial.ts";
import type { ASTNode } from "./_cel.ts";
import type { Rewriter } from "./_rewrite.ts";
import type { Comparison } from "./_sieve.ts";
import { unmapped } from "./_values.ts";

/** A few seconds of work, and room to compare each of a thousand items with every other. */
const MOST_STEPS = 20_000_000;
export const CHARACTERS_PER_STEP = 32;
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
    const keep = (keys: unknown[], isLeft: (key: unknown) => boolean) => {
      const left: number[] = [];
      for (let next = 0; next < (kept ?? range).length; next++) {
        const index = kept ? kept[next] : next;
        if (keys[index] === undefined || isLeft(keys[index])) left.push(index);
      }
      kept = left;
    };
    this.written.sieves[loop].forEach((sieve, at) => {
      if ("own" in sieve) {
        return keep(this.#valuesOf(sieve.own, range), (value) => value !== sieve.settles);
      }
      const { steps, wanted, keeps } = sieve;
      const key = keyAt(outer[at], wanted.steps, sieve);
      if (key === undefined) return;
      const keys = this.#remembered(sieve, range, (item) => keyAt(item, steps, sieve));
      keep(keys, (own) => keeps ? keeps(own as number, key as number) : own === key);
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

export function sizeOf(value: object): number {
  return Array.isArray(value) || value instanceof Uint8Array
    ? value.length
    : Object.keys(unmapped(value) as object).length;
}

/** Drops the noise of binary fractions, so that prices add up: 0.1 + 0.2 is 0.3. */
export function tidied(value: number): number {
  if (!Number.isFinite(value)) throw new RangeError("a division by zero, or a number too large");
  if (Number.isInteger(value)) return value;
  const short = Number(value.toFixed(6));
  if (short !== 0 && Math.abs(value - short) < 1e-9) return short;
  // A third has no short form, and must stay equal to the third that the data holds.
  const rounded = Number(value.toPrecision(15));
  return rounded === Number(value.toPrecision(13)) ? rounded : value;
}

export function mismatch(message: string): never {
  throw new TypeError(message);
}

export function isCall(value: Json): boolean {
  return typeof field(value, "failed") === "boolean" && field(value, "thread") !== undefined;
}

export function resultOf(given: unknown): unknown {
  const holder = unmapped(given);
  const result = field(holder, "result");
  if (result !== undefined && isCall(holder) && typeof result === "string") {
    return current.run!.open(result) ?? result;
  }
  return result;
}

/**
 * What a sieve compares: two values whose keys differ are plainly not equal. There is no key where
 * only the loop's body can tell, as for a list or a missing field. Only numbers are put in order.
 */
function keyAt(root: unknown, steps: readonly string[], { keeps }: Comparison): unknown {
  let value = root;
  for (const [at, step] of steps.entries()) {
    const isLast = at === steps.length - 1;
    const holder = unmapped(value);
    if (!isObject(holder)) return undefined;
    value = step === "result" && !isLast ? resultOf(holder) : field(holder, step);
  }
  if (keeps) return typeof value === "number" ? value : undefined;
  if (value === undefined || (typeof value === "object" && value !== null)) return undefined;
  if (typeof value === "string") current.run!.spend(value.length / CHARACTERS_PER_STEP);
  const key = retyped(value as Json);
  return isNumber(key) ? Number(key) : key;
}
