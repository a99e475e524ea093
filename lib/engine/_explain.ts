/** Turns violations into problems: masked first, then laid out and cut to size. */

import type { Violation } from "../assertions/assertion.ts";
import { formatPointer } from "../json/path.ts";
import type { Json, Pointer } from "../json/value.ts";
import type { Evidence } from "../results/diagnostic.ts";
import { contrast, listCalls, preview } from "../results/evidence.ts";
import type { Problem } from "../results/report.ts";
import type { Trial } from "../results/trial.ts";
import type { Mask } from "../secrets/mask.ts";
import { truncate } from "../text/wording.ts";

const MESSAGE_WIDTH = 300;
const INDEX_OR_ROOT = /^(-?\d{1,3}|\*|@(input|metrics|replies|calls|stop))$/;

export class Explainer {
  readonly #trial: Trial;
  readonly #mask: Mask;
  /** Several checks may show the same large output, which is masked only once. */
  readonly #masked = new Map<Json, Json>();

  constructor(trial: Trial, mask: Mask) {
    this.#trial = trial;
    this.#mask = mask;
  }

  sentence(text: string): string {
    return truncate(this.#mask.message(text), MESSAGE_WIDTH);
  }

  describe(
    violation: Violation,
    withEvidence: boolean,
  ): Pick<Problem, "message" | "path" | "evidence"> {
    const path = violation.path && this.#path(violation.path);
    const subject = path === undefined ? "" : `${path === "$" ? "the output" : path} `;
    const evidence = withEvidence ? this.#evidence(violation) : [];
    return {
      message: subject + this.sentence(violation.message),
      path,
      evidence: evidence.length > 0 ? evidence : undefined,
    };
  }

  #value(value: Json): Json {
    if (!this.#masked.has(value)) this.#masked.set(value, this.#mask.value(value));
    return this.#masked.get(value)!;
  }

  /** Keys come from the output, so they are masked like any of its text. */
  #path(pointer: Pointer): string {
    const steps = pointer.map((step) =>
      typeof step === "number" || INDEX_OR_ROOT.test(step) ? step : this.#mask.text(step)
    );
    return truncate(formatPointer(steps), MESSAGE_WIDTH);
  }

  #evidence({ expected, allowed, actual, within, note, calls }: Violation): Evidence[] {
    const subject = within ? this.#path(within) : "";
    const shown = (label: string, value: Json | undefined, lead = subject && `${subject}  `) =>
      value === undefined ? [] : [{ label, text: lead + preview(this.#value(value)) }];
    const values: Evidence[] = expected !== undefined && actual !== undefined
      ? contrast(this.#value(expected), this.#value(actual), subject)
      : [
        ...shown("expected", expected),
        ...shown("expected", allowed, "one of "),
        ...shown("actual", actual),
      ];
    if (note !== undefined) values.push({ label: "note", text: this.sentence(note) });
    if (calls) {
      const marked = calls === true ? undefined : calls;
      values.push(listCalls(this.#trial.calls ?? [], (value) => this.#value(value), marked));
    }
    return values;
  }
}
