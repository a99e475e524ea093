/** Keeps track of which checks, budgets and scores have noticed a mutant. */

import type { Check } from "../../core/assertions/check.ts";
import { type Case, placeOf } from "../../core/engine/case.ts";
import type { Gate } from "./_gates.ts";
import type { Kept } from "./_sample.ts";

export class IdleChecks {
  readonly #checks = new Map<string, readonly [Case, Check]>();
  readonly #gates: Map<string, Gate>;

  /** The checks of a case with no passing trial had no mutant to catch, and are left out. */
  constructor(cases: readonly Kept[], gates: ReadonlyMap<string, Gate>) {
    this.#gates = new Map(gates);
    for (const { subject, results } of cases) {
      if (!results.some(({ status }) => status === "passed")) continue;
      for (const check of subject.contract.checks) {
        this.#checks.set(keyOf(subject, check), [subject, check]);
      }
    }
  }

  creditChecks(subject: Case, checks: readonly Check[]): void {
    for (const check of checks) if (check.source) this.#checks.delete(keyOf(subject, check));
  }

  creditGates(keys: readonly string[]): void {
    for (const key of keys) this.#gates.delete(key);
  }

  get idle(): Gate[] {
    const checks = Array.from(this.#checks.values(), ([subject, check]) => ({
      rule: check.name,
      place: placeOf(subject, check),
    }));
    return [...checks, ...this.#gates.values()];
  }
}

/** A default is one check, however many cases have it. */
function keyOf({ id }: Case, { severity, inherited, source }: Check): string {
  return JSON.stringify([inherited ? null : id, severity, source!.at]);
}
