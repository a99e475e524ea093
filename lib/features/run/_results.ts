/** Gathers runs, which finish in any order, into the cases of a session. */

import type { Case } from "../../core/engine/case.ts";
import type { Explained } from "../../core/engine/explain.ts";
import type { SuiteSession } from "../../core/engine/session.ts";
import { unanswered } from "../../core/engine/trial.ts";
import { preview } from "../../core/results/evidence.ts";
import type { RunResult } from "../../core/results/report.ts";
import type { Mask } from "../../core/secrets/mask.ts";
import { laidOut, type Masked } from "../../core/secrets/masked.ts";
import type { Redactor } from "../../core/secrets/redactor.ts";
import type { Entry } from "./_logbook.ts";
import { nonAnswerResult } from "./_verdict.ts";

interface Finished {
  readonly result: Explained;
  readonly run: Masked<RunResult>;
}

export class Results {
  readonly #trialsOf: (subject: Case) => number;
  readonly #judging: SuiteSession;
  /** A preview is text that no check has asked to show, so personal data is always masked in it. */
  readonly #previews: Mask;
  /** The trials of each case that is still waiting for some. */
  readonly #open = new Map<Case, Map<number, Finished>>();
  readonly #complete = new Map<Case, () => void>();
  readonly #wanting = new Set<Case>();

  constructor(trialsOf: (subject: Case) => number, judging: SuiteSession, redactor: Redactor) {
    this.#trialsOf = trialsOf;
    this.#judging = judging;
    this.#previews = redactor.steadyMask([{ personal: true }]);
  }

  add(subject: Case, entry: Entry, resumed: boolean): void {
    const { result, log } = entry;
    if (result.wanting) this.#wanting.add(subject);
    const trials = this.#open.get(subject) ?? new Map<number, Finished>();
    this.#open.set(subject, trials.set(log.trial, { result, run: this.#runOf(entry, resumed) }));
    if (trials.size < this.#trialsOf(subject)) return;
    this.#complete.set(subject, this.#gather(subject, ""));
    this.#open.delete(subject);
  }

  /** Whether every trial of a case was answered. */
  isComplete(subject: Case): boolean {
    return this.#complete.has(subject) && !this.#wanting.has(subject);
  }

  /** Hands the cases to the session in order. `whyUnsent` is said of any task with no verdict. */
  finish(cases: readonly Case[], whyUnsent: string): void {
    for (const subject of cases) {
      (this.#complete.get(subject) ?? this.#gather(subject, whyUnsent))();
    }
  }

  /** Takes in a case's trials in order, so that they need not be held, and gives what closes it. */
  #gather(subject: Case, whyUnsent: string): () => void {
    const open = this.#judging.begin(subject);
    if (subject.skip !== undefined) return () => open.close();
    const runs: Masked<RunResult>[] = [];
    for (let trial = 1; trial <= this.#trialsOf(subject); trial++) {
      const finished = this.#open.get(subject)?.get(trial);
      open.add(finished?.result ?? unsent(subject, whyUnsent));
      if (finished) runs.push(finished.run);
    }
    return () => open.close(runs);
  }

  #runOf({ log, spent }: Entry, resumed: boolean): Masked<RunResult> {
    const { run_id, trial, status, metrics, routed_to_human, routing_reasons, validations } = log;
    return {
      run_id,
      trial,
      status,
      metrics,
      preview: log.actual === null && log.error !== undefined
        ? undefined
        : laidOut(preview, this.#previews.value(log.actual)),
      routed_to_human,
      routing_reasons,
      validations,
      resumed,
      ...spent !== undefined && { replayed: { spent_usd: spent } },
    };
  }
}

function unsent(subject: Case, message: string): Explained {
  return nonAnswerResult(unanswered(subject), { rule: "not_sent", code: "not_sent", message });
}
