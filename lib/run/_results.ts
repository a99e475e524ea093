/** Gathers runs, which finish in any order, into the report that `check` would give. */

import type { Case } from "../engine/case.ts";
import { rememberLeaks, type TrialResult } from "../engine/judge.ts";
import { withoutLeaks } from "../engine/leaks.ts";
import type { Sampler } from "../engine/sample.ts";
import { Scoreboard } from "../engine/scoreboard.ts";
import { CaseTally } from "../engine/tally.ts";
import type { RunLog } from "../journal/run_log.ts";
import { preview } from "../results/evidence.ts";
import type { CaseResult, Report, RunResult } from "../results/report.ts";
import type { Metrics } from "../results/trial.ts";
import { Mask, maskCredentials } from "../secrets/mask.ts";
import type { SuiteFile } from "../suite/suite.ts";

/** A preview is text that no check has asked to show, so personal data is always masked in it. */
const PERSONAL = new Mask({ personal: true });

interface Finished {
  readonly result: TrialResult;
  readonly run: RunResult;
}

interface Scored {
  readonly result: CaseResult;
  readonly measures: readonly Metrics[];
}

export class Results {
  readonly #repeat: number;
  readonly #sampler?: Sampler;
  /** The trials of each case that is still waiting for some. */
  readonly #open = new Map<Case, Map<number, Finished>>();
  /** What `forbidden` has found so far. */
  readonly #leaks = new Set<string>();
  readonly #scored = new Map<Case, Scored>();

  constructor(repeat: number, sampler?: Sampler) {
    this.#repeat = repeat;
    this.#sampler = sampler;
  }

  add(subject: Case, result: TrialResult, log: RunLog, resumed: boolean): void {
    rememberLeaks(this.#leaks, result);
    const trials = this.#open.get(subject) ?? new Map<number, Finished>();
    this.#open.set(subject, trials.set(log.trial, { result, run: runOf(log, resumed) }));
    if (trials.size < this.#repeat) return;
    this.#scored.set(subject, this.#score(subject, ""));
    this.#open.delete(subject);
  }

  /** Whether every trial of a case has a verdict. */
  isComplete(subject: Case): boolean {
    return this.#scored.has(subject);
  }

  /** `whyUnsent` is said of any task that has no verdict. */
  report(suite: SuiteFile, cases: readonly Case[], whyUnsent: string): Report {
    const scoreboard = new Scoreboard();
    const score = scoreboard.open(suite);
    for (const subject of cases) {
      const { result, measures } = this.#scored.get(subject) ?? this.#score(subject, whyUnsent);
      score.add(result, measures);
    }
    const report = scoreboard.report(suite.assertions);
    if (cases.length > 0) return this.#leaks.size > 0 ? withoutLeaks(report, this.#leaks) : report;
    // The suite has cases, and they all fell to other shards.
    const [status, { summary }] = ["passed" as const, report];
    const name = maskCredentials(suite.name);
    const empty = { suite: name, file: suite.file, status, summary, budgets: [], cases: [] };
    return { ...report, status, suites: [empty] };
  }

  #score(subject: Case, whyUnsent: string): Scored {
    const tally = new CaseTally(subject, this.#sampler);
    const { measures } = tally;
    if (subject.skip !== undefined) return { result: tally.result(), measures };
    const runs: RunResult[] = [];
    for (let trial = 1; trial <= this.#repeat; trial++) {
      const finished = this.#open.get(subject)?.get(trial);
      tally.add(finished?.result ?? unsent(subject, whyUnsent));
      if (finished) runs.push(finished.run);
    }
    const result = { ...tally.result(), runs };
    if (runs.length === this.#repeat) return { result, measures };
    // Like a missing recording, a task that was never sent is forgiven by no pass rate.
    const status = result.status === "failed" ? "failed" : "errored";
    const trials_required = this.#repeat;
    return { result: { ...result, status, trials_required, unforgivable: true }, measures };
  }
}

function runOf(log: RunLog, resumed: boolean): RunResult {
  const { run_id, trial, status, metrics, routed_to_human, routing_reasons, validations } = log;
  return {
    run_id,
    trial,
    status,
    metrics,
    preview: log.actual === null && log.error !== undefined
      ? undefined
      : preview(PERSONAL.value(log.actual)),
    routed_to_human,
    routing_reasons,
    validations,
    resumed,
  };
}

function unsent({ input }: Case, message: string): TrialResult {
  return {
    status: "errored",
    trial: { input, metrics: {} },
    findings: [],
    problems: [{ rule: "not_sent", severity: "error", message }],
    unforgivable: false,
  };
}
