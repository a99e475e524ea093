/** Judges each answer, and puts it wherever it belongs: the log, the webhook, the recording. */

import { jsonEquals } from "../../base/json/equals.ts";
import { canonical } from "../../base/json/stringify.ts";
import type { Json } from "../../base/json/value.ts";
import type { Take } from "../../core/cassettes/cassette.ts";
import type { Case } from "../../core/engine/case.ts";
import { type Explained, maskFor } from "../../core/engine/explain.ts";
import { judgeTrial } from "../../core/engine/judge.ts";
import { listPrice } from "../../core/engine/price_list.ts";
import { makeTrial, unanswered } from "../../core/engine/trial.ts";
import { InputError } from "../../core/results/diagnostic.ts";
import { OWN_IN_PROBLEM, OWN_IN_VALIDATION } from "../../core/results/report.ts";
import { maskedCall, maskedRequest, type Message, type Trial } from "../../core/results/trial.ts";
import { type Masked, maskTexts, vouchedFor } from "../../core/secrets/masked.ts";
import type { OwnFields, Redactor } from "../../core/secrets/redactor.ts";
import { heldIn } from "../../core/suite/masked_trials.ts";
import type { SuiteFile } from "../../core/suite/suite.ts";
import { type Journal, newId } from "../journal/journal.ts";
import { encodeRunLog, type RunLog } from "../journal/run_log.ts";
import type { Webhook } from "../journal/webhook.ts";
import type { Answer } from "./_answer.ts";
import type { NonAnswer } from "./_attempts.ts";
import type { Job } from "./_job.ts";
import type { Recording } from "./_recording.ts";
import { contractKey, keepAnswer, keepVerdict, keptIn, keptWithoutLeaks } from "./_resume.ts";
import { distrust } from "./_seal.ts";
import { takeOf } from "./_take.ts";
import type { TapedTrial } from "./_taped_trial.ts";
import {
  loggedScores,
  type LoggedVerdict,
  nonAnswerResult,
  noVerdict,
  verdictOf,
} from "./_verdict.ts";

/** A task's verdict, and the log that holds it. */
export interface Entry {
  readonly result: Explained;
  readonly log: Masked<RunLog>;
  /** What its cassette is to keep. */
  readonly take?: Masked<Take>;
  /** If a cassette answered it: the money that it cost this time. */
  readonly spent?: number;
}

/** When and how an answer was obtained. */
export interface Origin {
  readonly started: Date;
  /** The money that it cost, if that is known. */
  readonly spent?: number;
  readonly taped?: TapedTrial;
  /** The log that it was taken from, if it is not new. */
  readonly earlier?: Masked<RunLog>;
}

export interface Setting {
  readonly suite: SuiteFile;
  readonly redactor: Redactor;
  readonly journal: Journal;
  readonly webhook?: Webhook;
  readonly recording?: Recording;
  readonly strict?: boolean;
}

export class Logbook {
  readonly #setting: Setting;
  /** The logs written so far, each with the verdict to keep if its answer turns out to hold a leak. */
  readonly #written = new Map<string, Masked<Json> | undefined>();
  readonly #contractKeys = new Map<Case, string | undefined>();

  constructor(setting: Setting) {
    this.#setting = setting;
  }

  /**
   * Judges and logs an answer. If a check cannot be made, the answer is logged before the
   * `InputError` is thrown: it is paid for.
   */
  enter(job: Job, answer: Answer, origin: Origin): Entry {
    const { suite, redactor, webhook, recording, strict } = this.#setting;
    const { subject, judging } = job;
    const { taped, earlier } = origin;
    const trial = this.#trialOf(job, answer);
    if (answer.nonAnswer) return this.#enterNonAnswer(job, trial, answer.nonAnswer, origin);
    let result: Explained;
    try {
      result = judging.judgeTrial(subject, trial);
    } catch (error) {
      if (error instanceof InputError && !earlier) {
        this.#logUnjudged(job, answer, trial, origin, error);
      }
      throw error;
    }
    const doubt = taped && distrust(result, taped);
    if (doubt) return this.#enterNonAnswer(job, trial, doubt, origin);
    const mask = maskFor(subject, trial, redactor);
    const messages = maskedMessages(trial.messages, (value) => mask.value(value));
    // Whoever recorded it has seen it, and a reviewer would get it again on every commit.
    const unrouted = taped?.isWhollyReplayed && { routed_to_human: false, routing_reasons: [] };
    const verdict = {
      ...verdictOf(result, mask),
      ...unrouted,
      messages,
      scores: this.#scoresOf(trial),
    };
    const judge = (altered: Answer) =>
      judgeTrial(subject.contract, this.#trialOf(job, altered), strict);
    const held = () => heldIn(result, suite, subject);
    const judged = { answer, result, mask, redactor, judge, held };
    recording?.add(job, judged, taped?.tape.mask);
    if (earlier && isSameVerdict(earlier, verdict)) {
      return { result, log: { ...earlier, ...verdict } };
    }
    const log = this.#logOf(job, origin, verdict);
    const kept = keepVerdict(answer, result, this.#contractKey(subject));
    const resume = keepAnswer(answer, trial, mask) ?? kept;
    if (log.routed_to_human) webhook?.post(log);
    this.#write({ ...log, resume }, origin, kept);
    const take = taped?.isKept && !answer.isBrokenOff ? takeOf(judged, taped) : undefined;
    return { result, log, take, spent: taped?.isReplayed ? origin.spent : undefined };
  }

  costOf(job: Job, answer: Answer): number | undefined {
    return this.#trialOf(job, answer).metrics.cost_usd;
  }

  /**
   * The verdict on what an earlier run got. It is `"masked"` if only the unmasked answer would do,
   * and `undefined` if that run left nothing.
   */
  reuse(job: Job, log: Masked<RunLog>): Entry | "masked" | undefined {
    const { recording } = this.#setting;
    const kept = keptIn(log);
    if (!kept) return undefined;
    if ("answer" in kept) {
      return this.enter(job, kept.answer, { started: new Date(), earlier: log });
    }
    const stands = !recording && kept.contract !== undefined &&
      kept.contract === this.#contractKey(job.subject);
    if (!stands) return "masked";
    // A log does not hold the right answer, which the scores need.
    const trial = { ...unanswered(job.subject), ...kept.result.trial };
    // A score may read what the log has masked, or does not have.
    if (canonical(this.#scoresOf(trial) ?? []) !== canonical(log.scores ?? [])) return "masked";
    job.judging.noteCalls(trial);
    return { result: { ...kept.result, trial }, log };
  }

  /** Goes over the logs again if `forbidden` found anything, which an earlier one may hold. */
  close(): void {
    const { journal, redactor, webhook } = this.#setting;
    for (const [file, verdict] of redactor.hasLeaks ? this.#written : []) {
      // It is as this run wrote it.
      const log = vouchedFor(journal.read(file));
      const hidden = withoutLeaks(log, verdict, redactor);
      if (encodeRunLog(hidden) === encodeRunLog(log)) continue;
      journal.write(hidden);
      webhook?.amend({ ...hidden, resume: undefined });
    }
  }

  /** A log's cost is money spent, which a second verdict on an answer is not, nor a replay. */
  #write(log: Masked<RunLog>, { earlier, taped, spent }: Origin, verdict?: Masked<Json>): void {
    const { cost_usd, ...unpaid } = log.metrics;
    const paid = earlier ? undefined : taped?.isReplayed ? spent : spent || cost_usd;
    const metrics = paid === undefined ? unpaid : { ...log.metrics, cost_usd: paid };
    const reused = earlier || taped?.isReplayed ? { cost_usd } : undefined;
    this.#written.set(this.#setting.journal.write({ ...log, metrics, reused }), verdict);
  }

  #contractKey(subject: Case): string | undefined {
    const { suite, strict } = this.#setting;
    if (!this.#contractKeys.has(subject)) {
      this.#contractKeys.set(subject, contractKey(suite, subject, strict));
    }
    return this.#contractKeys.get(subject);
  }

  #logUnjudged(job: Job, answer: Answer, trial: Trial, origin: Origin, error: InputError): void {
    const mask = maskFor(job.subject, trial, this.#setting.redactor);
    const log = this.#logOf(job, origin, noVerdict(trial, error.diagnostics, mask));
    this.#write({ ...log, resume: keepAnswer(answer, trial, mask) }, origin);
  }

  #enterNonAnswer(job: Job, trial: Trial, nonAnswer: NonAnswer, origin: Origin): Entry {
    const mask = maskFor(job.subject, trial, this.#setting.redactor);
    const result = nonAnswerResult(trial, nonAnswer, mask);
    const scores = this.#scoresOf(result.trial);
    const log = this.#logOf(job, origin, { ...noVerdict(trial, result.problems!, mask), scores });
    this.#write(log, origin);
    const { taped, spent } = origin;
    return { result, log, spent: taped?.isReplayed && taped.canRun ? spent : undefined };
  }

  #logOf(job: Job, { started }: Origin, verdict: LoggedVerdict): Masked<RunLog> {
    const { suite, redactor } = this.#setting;
    const names = redactor.names({
      run_id: newId(started),
      suite: suite.name,
      case: job.id,
      trial: job.trial,
      task_key: job.key,
      started_at: started.toISOString(),
      model: job.model,
    });
    return { ...names, ...verdict };
  }

  #scoresOf(trial: Trial): Masked<RunLog["scores"]> {
    const { suite: { scores }, redactor } = this.#setting;
    return scores.length > 0 ? redactor.names(loggedScores(scores, trial)) : undefined;
  }

  #trialOf({ subject, model }: Job, { recorded }: Answer): Trial {
    const { prices, isAgent } = this.#setting.suite;
    return makeTrial(subject, recorded, { prices, isAgent, list: listPrice, model, live: true });
  }
}

const OWN_IN_LOG: OwnFields<RunLog> = {
  run_id: "name",
  suite: "name",
  case: "name",
  task_key: "name",
  started_at: "name",
  model: "name",
  stop: "name",
  status: "name",
  problems: OWN_IN_PROBLEM,
  scores: "name",
  validations: OWN_IN_VALIDATION,
};

function withoutLeaks(
  log: Masked<RunLog>,
  verdict: Masked<Json> | undefined,
  redactor: Redactor,
): Masked<RunLog> {
  const { input, actual, tool_calls, requests, messages, resume, ...rest } = log;
  const hide = (value: Json) =>
    maskTexts(value, (text) => redactor.withoutLeaks(redactor.names(text)));
  return {
    ...log,
    ...redactor.withoutLeaks(rest, OWN_IN_LOG),
    input: hide(input),
    actual: hide(actual),
    tool_calls: tool_calls?.map((call) => maskedCall(call, hide)),
    requests: requests?.map((request) => maskedRequest(request, hide)),
    messages: maskedMessages(messages, hide),
    resume: resume === undefined || jsonEquals(hide(resume), resume)
      ? resume
      : verdict && keptWithoutLeaks(verdict, redactor),
  };
}

function maskedMessages(
  messages: readonly Message[] | undefined,
  mask: (value: Json) => Masked<Json>,
): Masked<Message[]> | undefined {
  return messages?.map(({ role, text, calls }) => ({
    role,
    text: mask(text) as Masked,
    calls: calls.map((call) => maskedCall(call, mask)),
  }));
}

function isSameVerdict(a: LoggedVerdict, b: LoggedVerdict): boolean {
  const gist = ({ status, routing_reasons, validations }: LoggedVerdict) =>
    canonical([
      status,
      routing_reasons,
      validations.map(({ rule, passed, message }) => [rule, passed, message]),
    ]);
  return gist(a) === gist(b);
}
