/** A case's checks: read from `assert` and `warn`, compiled once, and merged with the defaults. */

import type { Assertion, Judge, Resources } from "../assertions/assertion.ts";
import { jsonEquals } from "../json/equals.ts";
import { isEmpty, isList, isObject, type Json, type JsonObject } from "../json/value.ts";
import type { Severity } from "../results/diagnostic.ts";
import type { Concealment } from "../secrets/mask.ts";
import { described } from "../shape/combinators.ts";
import { Reading, type Shape } from "../shape/shape.ts";
import { suggest } from "../text/spelling.ts";
import type { Harness } from "./harness.ts";

/** One key of `assert` or `warn`, ready to judge. */
export interface Check {
  readonly assertion: Assertion;
  readonly severity: Severity;
  /** The configuration as it was written. */
  readonly written: Json;
  readonly judge: Judge;
  readonly concealment?: Concealment;
  /** It is written in the suite's `defaults`, not in the case. */
  readonly inherited?: boolean;
}

/** All that a case's trials are held to. */
export interface Contract {
  readonly checks: readonly Check[];
  readonly parse?: "json";
  readonly minPassRate: number;
  readonly harness?: Harness;
}

/** Compiles one check, and reuses the result while its configuration stays the same. */
class CheckReader {
  readonly shape: Shape<Check>;
  #last?: Check;
  #lastCounts = false;

  constructor(assertion: Assertion, severity: Severity, resources: Resources) {
    this.shape = {
      ...described(assertion.description, assertion.config),
      read(written, reading) {
        const mistakes = reading.mistakes.length;
        const config = assertion.config.read(written, reading);
        if (reading.mistakes.length > mistakes) return undefined;
        const judge = assertion.compile(config, reading, resources);
        if (reading.mistakes.length > mistakes) return undefined;
        return { assertion, severity, written, judge, concealment: assertion.conceals?.(config) };
      },
    };
  }

  /** The check, unless it has a mistake or checks nothing. */
  read(key: string, written: Json, reading: Reading): Check | undefined {
    if (!this.#last || !jsonEquals(this.#last.written, written)) {
      this.#last = reading.child(key, this.shape, written);
      this.#lastCounts = this.#last !== undefined && checksSomething(this.#last);
    }
    return this.#lastCounts ? this.#last : undefined;
  }
}

/** `"required": []` is allowed beside real checks, but it does not count as one. */
function checksSomething({ assertion, written }: Check): boolean {
  return assertion.whole || typeof written !== "object" || written === null || !isEmpty(written);
}

/** The shape of `assert` (for errors) or of `warn`. */
export function checksShape(
  assertions: readonly Assertion[],
  severity: Severity,
  resources: Resources,
): Shape<Check[]> {
  const readers = new Map<string, CheckReader>();
  for (const assertion of assertions) {
    readers.set(assertion.key, new CheckReader(assertion, severity, resources));
  }
  const properties = Object.fromEntries(
    [...readers].map(([key, { shape }]) => [key, shape.schema]),
  );
  // YAML aliases and JSON Lines hand over the very same object for a contract that recurs.
  let last = { value: null as Json, checks: [] as Check[] };
  return {
    expects: "an object of checks",
    schema: { type: "object", properties, additionalProperties: false },
    fits: isObject,
    read(value, reading) {
      if (value === last.value) return last.checks;
      const mistakes = reading.mistakes.length;
      const checks: Check[] = [];
      for (const key in value as JsonObject) {
        const reader = readers.get(key);
        const check = reader
          ? reader.read(key, (value as JsonObject)[key], reading)
          : reading.rejectKey(key, `unknown check "${key}"`, suggest(key, [...readers.keys()]));
        if (check) checks.push(check);
      }
      if (reading.mistakes.length === mistakes) last = { value, checks };
      return checks;
    },
  };
}

/**
 * The default checks that still apply beside a case's `own`. Lists add up; for the same path or
 * the same limit, the case wins. `shapes` recompiles a default that loses only some of its paths.
 */
export function inherit(
  defaults: readonly Check[],
  own: readonly Check[],
  shapes: Readonly<Record<Severity, Shape<Check[]>>>,
): Check[] {
  return defaults.flatMap((check) => {
    const { assertion, severity, written } = check;
    const rival = own.find((other) => other.assertion === assertion && other.severity === severity);
    if (!rival) return [check];
    if (assertion.whole) return [];
    if (!isObject(written) || !isObject(rival.written)) {
      return isLimit(check) && isLimit(rival) ? [] : [check];
    }
    const kept = Object.entries(written).filter(([key]) =>
      !Object.hasOwn(rival.written as object, key)
    );
    if (kept.length === Object.keys(written).length) return [check];
    const rest = new Reading().read(shapes[severity], {
      [assertion.key]: Object.fromEntries(kept),
    });
    return rest!.map((check) => ({ ...check, inherited: true }));
  });
}

/** A single value, other than one text that stands for a list of one. */
function isLimit({ assertion, written }: Check): boolean {
  if (isList(written) || isObject(written)) return false;
  return typeof written !== "string" || !assertion.config.fits([written]);
}
