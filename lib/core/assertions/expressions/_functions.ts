/** CEL as expressions get it: numbers of both kinds mix, and there are more functions. */

import { field, isNumber, isObject, type Json } from "../../../base/json/value.ts";
import { type Pattern, pythonPattern, UndecidedPattern } from "../../../base/regex/pattern.ts";
import { countCharacters } from "../../../base/text/unicode.ts";
import { CALL_FIELDS } from "../_slips.ts";
import { CEL } from "../packages.ts";
import type { Environment } from "./_cel.ts";
import { GUARDS } from "./_guards.ts";
import {
  CHARACTERS_PER_STEP,
  current,
  isCall,
  mismatch,
  resultOf,
  sizeOf,
  tidied,
} from "./_run.ts";
import { Duration, TIME_FUNCTIONS, TIME_OPERATORS, Timestamp } from "./_times.ts";
import { objectOf, unmapped } from "./_values.ts";

const MIXED: Record<string, (a: number, b: number) => number> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "%": (a, b) => a % b,
};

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
