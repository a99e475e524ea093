/** Judges each answer, and puts it wherever it belongs: the log, the webhook, the recording. */

import { type Case, maskFor } from "../engine/case.ts";
import { judgeTrial, type TrialResult } from "../engine/judge.ts";
import { type Journal, newId } from "../journal/journal.ts";
import type { RunLog } from "../journal/run_log.ts";
import type { Webhook } from "../journal/webhook.ts";
import { canonical, type Writable } from "../json/stringify.ts";
import { InputError } from "../results/diagnostic.ts";
import { type Concealment, Mask } from "../secrets/mask.ts";
import type { SuiteFile } from "../suite/suite.ts";
import { type Answer, trialOf } from "./_answer.ts";
import type { Connection } from "./_connect.ts";
import type { Recording } from "./_recording.ts";
import { contractKey, keepAnswer, keepVerdict, keptIn } from "./_resume.ts";
import { noVerdict, type Verdict, verdictOf } from "./_verdict.ts";
import type { Task } from "./target.ts";

/** A task, with the case that it is a trial of. */
export interface Job extends Task {
  readonly subject: Case;
  /** Its `task_key`. */
  readonly key: string;
}

/** A task's verdict, and the log that holds it. */
export interface Entry {
  readonly result: TrialResult;
  readonly log: RunLog;
}

export interface Office {
  readonly suite: SuiteFile;
  readonly connection: Connection;
  readonly journal: Journal;
  readonly webhook?: Webhook;
  readonly recording?: Recording;
  readonly strict?: boolean;
}

export class Clerk {
  readonly #office: Office;
  readonly #conceal: Concealment;
  /** For the names in a log. Under a contract's mask, two cases could come to share one. */
  readonly #names: Mask;

  constructor(office: Office) {
    this.#office = office;
    this.#conceal = { secrets: office.connection.secrets.spellings };
    this.#names = new Mask(this.#conceal);
  }

  /**
   * Judges and logs an answer. `earlier` is the log that it was taken from, if it is not new. If a
   * check cannot be made, the answer is logged before the `InputError` is thrown: it is paid for.
   */
  enter(job: Job, answer: Answer, started: Date, earlier?: RunLog): Entry {
    const { suite, journal, webhook, recording, strict } = this.#office;
    const { subject } = job;
    let result: TrialResult;
    try {
      result = this.#judge(subject, answer);
    } catch (error) {
      if (error instanceof InputError && !earlier) this.#logUnjudged(job, answer, started, error);
      throw error;
    }
    const mask = maskFor(subject.contract, result.trial, this.#conceal);
    const verdict = verdictOf(subject, result, mask);
    recording?.add(job, answer, result, (altered) => this.#judge(subject, altered));
    if (earlier && isSameVerdict(earlier, verdict)) {
      return { result, log: { ...earlier, ...verdict } };
    }
    const log = this.#logOf(job, started, verdict);
    const resume = keepAnswer(answer, result.trial, mask) ??
      keepVerdict(answer, result, contractKey(suite, subject, strict));
    if (log.routed_to_human) webhook?.post(log);
    // A second verdict on the same answer must not add its cost to the totals again.
    const { cost_usd: _paid, ...unpaid } = log.metrics;
    journal.write({ ...log, metrics: earlier ? unpaid : log.metrics, resume });
    return { result, log };
  }

  /**
   * The verdict on what an earlier run got. It is `"masked"` if only the unmasked answer would do,
   * and `undefined` if that run left nothing.
   */
  reuse(job: Job, log: RunLog): Entry | "masked" | undefined {
    const { suite, recording, strict } = this.#office;
    const kept = keptIn(log);
    if (!kept) return undefined;
    if ("answer" in kept) return this.enter(job, kept.answer, new Date(), log);
    const stands = !recording && kept.contract !== undefined &&
      kept.contract === contractKey(suite, job.subject, strict);
    return stands ? { result: kept.result, log } : "masked";
  }

  #logUnjudged(job: Job, answer: Answer, started: Date, { diagnostics }: InputError): void {
    const { contract } = job.subject;
    // With no check to make, judging only parses the output, which the mask must see decoded.
    const { trial } = this.#judge(
      { ...job.subject, contract: { ...contract, checks: [] } },
      answer,
    );
    const mask = maskFor(contract, trial, this.#conceal);
    const log = this.#logOf(job, started, noVerdict(trial, diagnostics, mask));
    this.#office.journal.write({ ...log, resume: keepAnswer(answer, trial, mask) });
  }

  #logOf(job: Job, started: Date, verdict: Verdict): RunLog {
    const { suite, connection: { model } } = this.#office;
    return {
      run_id: newId(started),
      suite: this.#names.text(suite.name),
      case: this.#names.text(job.id),
      trial: job.trial,
      task_key: job.key,
      started_at: started.toISOString(),
      model: model && this.#names.text(model),
      ...verdict,
    };
  }

  #judge(subject: Case, answer: Answer): TrialResult {
    const { suite, connection, strict } = this.#office;
    const trial = trialOf(answer, subject, connection.model, suite.reader.prices);
    return judgeTrial(subject, trial, { strict, conceal: this.#conceal });
  }
}

function isSameVerdict(a: Verdict, b: Verdict): boolean {
  const gist = ({ status, routing_reasons, validations }: Verdict) =>
    canonical([status, routing_reasons, validations] as unknown as Writable);
  return gist(a) === gist(b);
}
