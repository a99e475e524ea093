/** Exact arithmetic and fast membership for JSON values. */

import { jsonEquals } from "../../../base/json/equals.ts";
import { canonical } from "../../../base/json/stringify.ts";
import type { Json } from "../../../base/json/value.ts";

export function isInteger(value: Json): value is number | bigint {
  return Number.isInteger(value) || typeof value === "bigint";
}

/** Divides the numbers as they are written in decimal, so that 0.3 is a multiple of 0.1. */
export function isMultiple(value: number | bigint, divisor: number | bigint): boolean {
  if (Number.isSafeInteger(value) && Number.isSafeInteger(divisor)) {
    return Number(value) % Number(divisor) === 0;
  }
  const [a, b] = [toDecimal(value), toDecimal(divisor)];
  const scale = 10n ** BigInt(Math.abs(a.exponent - b.exponent));
  return a.exponent >= b.exponent
    ? (a.digits * scale) % b.digits === 0n
    : a.digits % (b.digits * scale) === 0n;
}

function toDecimal(value: number | bigint): { digits: bigint; exponent: number } {
  const [mantissa, exponent = "0"] = String(value).split("e");
  const [whole, fraction = ""] = mantissa.split(".");
  return { digits: BigInt(whole + fraction), exponent: Number(exponent) - fraction.length };
}

/** Up to this many lists and objects, comparing each is cheaper than writing one out. */
const FEW = 8;

/** A set under JSON's equality. */
export class JsonSet {
  readonly #scalars = new Set<Json>();
  readonly #few: Json[] = [];
  #many?: Set<string>;

  constructor(values: readonly Json[] = []) {
    for (const value of values) this.add(value);
  }

  has(value: Json): boolean {
    if (isScalar(value)) return this.#scalars.has(scalarKey(value));
    return this.#many?.has(canonical(value)) ?? this.#few.some((one) => jsonEquals(one, value));
  }

  /** Adds a value, and tells whether it is new. */
  add(value: Json): boolean {
    if (isScalar(value)) return grows(this.#scalars, scalarKey(value));
    if (this.#many) return grows(this.#many, canonical(value));
    if (this.has(value)) return false;
    if (this.#few.push(value) > FEW) this.#many = new Set(this.#few.map((one) => canonical(one)));
    return true;
  }
}

function isScalar(value: Json): boolean {
  return typeof value !== "object" || value === null;
}

/** An integer can be held as a number or a `bigint`, and both must find the same entry. */
function scalarKey(value: Json): Json {
  return typeof value === "bigint" && Number(value) == (value as unknown) ? Number(value) : value;
}

function grows<T>(set: Set<T>, key: T): boolean {
  return set.size < set.add(key).size;
}
