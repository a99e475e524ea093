/** All that a case's trials are held to: its own checks, merged with the suite's defaults. */

import { jsonEquals } from "../../base/json/equals.ts";
import type { Pattern } from "../../base/regex/pattern.ts";
import { type Concealment, Reading, type Shape } from "../../base/shape/shape.ts";
import type { ShellTool } from "../assertions/actions/actions.ts";
import { type Check, isPlugin } from "../assertions/check.ts";
import { COST } from "../assertions/path.ts";
import type { Finder } from "../results/answer.ts";
import type { Severity } from "../results/diagnostic.ts";

export interface Contract extends Finder {
  /** The checks that come with the engine or the harness, which say if there is an answer at all. */
  readonly preamble: readonly Check[];
  /** The checks that the suite writes. */
  readonly checks: readonly Check[];
  readonly minPassRate: number;
  /** What the result of a failed call looks like, in place of the usual wordings. */
  readonly toolErrors?: readonly Pattern[];
  readonly shellTools?: readonly ShellTool[];
  /** The codes of the gaps in a recording that are accepted, and of the slips that are meant. */
  readonly waivers?: readonly string[];
}

/** Whether some check reads an `@` name. */
export function reads({ preamble, checks }: Contract, root: string): boolean {
  return [...preamble, ...checks].some(({ notes }) =>
    notes.some((note) => note.kind === "root" && note.name === root)
  );
}

/** Whether some check may read the cost. The code of a plugin's is closed to us. */
export function readsCost(contract: Contract): boolean {
  return reads(contract, COST) ||
    contract.checks.some(isPlugin);
}

/** What the checks say must be masked. */
export function concealments(checks: readonly Check[]): Concealment[] {
  return checks.flatMap(({ notes }) =>
    notes.flatMap((note) => note.kind === "conceals" ? [note.concealment] : [])
  );
}

/**
 * The default checks that still apply beside a case's `own`. Security checks add up; of any other,
 * its shape says what is left. `shapes` recompiles a default that loses only some of its entries.
 */
export function inherit(
  defaults: readonly Check[],
  own: readonly Check[],
  shapes: Readonly<Record<Severity, Shape<Check[]>>>,
): Check[] {
  return defaults.flatMap((check) => {
    const { name, severity, security } = check;
    const { assertion, written } = check.source!;
    const over = own.find((other) =>
      other.name === name && other.severity === severity && other.source!.assertion === assertion
    )?.source?.written;
    if (over === undefined) return [check];
    if (security) return jsonEquals(written, over) ? [] : [check];
    const left = assertion.whole ? undefined : assertion.config.inherit?.(written, over);
    if (left === undefined) return [];
    if (left === written) return [check];
    const rest = new Reading().read(shapes[severity], { [assertion.key]: left })!;
    return rest.map((check) => ({ ...check, inherited: true }));
  });
}
