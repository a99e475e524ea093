/** Gathers everything that is wrong with the input, to be reported in one go. */

import type { Pointer } from "../../base/json/value.ts";
import type { Mistake } from "../../base/shape/shape.ts";
import { plural } from "../../base/text/wording.ts";
import { InputError, OWN_IN_DIAGNOSTIC } from "../results/diagnostic.ts";
import type { Diagnostic, Place } from "../results/diagnostic.ts";
import type { Redactor } from "../secrets/redactor.ts";

/** A generated file may have the same mistake on a million lines. The rest are counted. */
const MOST_SHOWN = 500;

/** The key of a suite that names some files of records. */
export type Role = "cases" | "recordings";

/** What kind of input a mistake is in. */
export type InputKind = "suite" | Role;

/** A value from a file, which can say where its parts were written. */
export interface Located {
  /** Where the value at `pointer`, or its key, begins; failing that, the nearest one above. */
  place(pointer: Pointer, onKey?: boolean): Place;
}

export class Mistakes {
  count = 0;
  readonly #diagnostics: Diagnostic[] = [];

  add(rule: string, message: string, place?: Place, help?: string): void {
    if (++this.count > MOST_SHOWN) return;
    this.#diagnostics.push({ rule, severity: "error", message, place, help });
  }

  /** The first few hundred, as they were found. They are not masked. */
  get all(): readonly Diagnostic[] {
    return this.#diagnostics;
  }

  /** Adds what a `Reading` of `source` found. `where` follows each message: ` in case a`. */
  addFrom(rule: InputKind, source: Located, found: readonly Mistake[], where = ""): void {
    for (const { message, help, at, onKey } of found) {
      const place = this.count < MOST_SHOWN ? source.place(at, onKey) : undefined;
      this.add(rule, message + where, place, help);
    }
  }

  /** Takes in an `InputError`, so that the other files are still read. Rethrows any other error. */
  absorb(error: unknown): void {
    if (!(error instanceof InputError)) throw error;
    for (const { rule, message, place, help } of error.diagnostics) {
      this.add(rule, message, place, help);
    }
  }

  /** With the command's `redactor`, no message repeats what a check has found. */
  throwIfAny(redactor?: Redactor): void {
    if (this.count === 0) return;
    const files = [...new Set(this.#diagnostics.map(({ place }) => place?.file))];
    const diagnostics = this.#diagnostics.toSorted(({ place: a }, { place: b }) =>
      files.indexOf(a?.file) - files.indexOf(b?.file) ||
      (a?.line ?? 0) - (b?.line ?? 0) || (a?.column ?? 0) - (b?.column ?? 0)
    );
    const input = diagnostics.every(({ rule }) => rule === "suite") ? "suite" : "input";
    const shown = this.count > MOST_SHOWN ? `; the first ${MOST_SHOWN} are shown` : "";
    const conclusion = `${plural(this.count, "problem")} in the ${input}${shown}.`;
    throw new InputError(
      redactor?.withoutLeaks(diagnostics, OWN_IN_DIAGNOSTIC) ?? diagnostics,
      `${conclusion} No cases were checked.`,
    );
  }
}
