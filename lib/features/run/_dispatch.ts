/** Sends the tasks, several at a time, until all are done or something stops the run. */

import type { Json } from "../../base/json/value.ts";
import { formatUsd } from "../../base/text/wording.ts";
import { scratchFolder } from "../../core/io/entries.ts";
import { hasOutput, readRecord } from "../../core/records/answer.ts";
import { inputError } from "../../core/results/diagnostic.ts";
import type { Redactor } from "../../core/secrets/redactor.ts";
import { type Answer, answerOf } from "./_answer.ts";
import { type CallLimits, converse, type Ending, type NonAnswer } from "./_attempts.ts";
import type { Cassettes } from "./_cassettes.ts";
import type { Job } from "./_job.ts";
import type { Entry, Logbook } from "./_logbook.ts";
import type { Allowance, Spending } from "./_spending.ts";
import { endingWithoutRun, withTraffic } from "./_taped_ending.ts";
import type { TapedTrial } from "./_taped_trial.ts";
import type { RunOptions } from "./options.ts";

const CONCURRENCY = 4;
const RETRIES = 2;
const TIMEOUT_MS = 120_000;

/** Calls under way are paid for, so they get this long to finish. CI runners kill after ten seconds. */
const GRACE_MS = 5000;

export class Dispatcher {
  readonly #spending: Spending;
  readonly #logbook: Logbook;
  readonly #redactor: Redactor;
  readonly #cassettes?: Cassettes;
  readonly #options: RunOptions;
  readonly #limits: CallLimits;
  readonly #stopped = new AbortController();
  readonly #abandoned = new AbortController();
  readonly #errors: unknown[] = [];
  #grace?: ReturnType<typeof setTimeout>;

  constructor(
    logbook: Logbook,
    redactor: Redactor,
    cassettes: Cassettes | undefined,
    spending: Spending,
    options: RunOptions,
  ) {
    this.#spending = spending;
    this.#logbook = logbook;
    this.#redactor = redactor;
    this.#cassettes = cassettes;
    this.#options = options;
    this.#limits = {
      timeoutMs: options.timeoutMs ?? TIMEOUT_MS,
      retries: options.retries ?? RETRIES,
      stopped: this.#stopped.signal,
      abandoned: this.#abandoned.signal,
    };
  }

  /** What to say of a task that was left without a verdict. */
  get whyUnsent(): string {
    return this.#stopped.signal.aborted
      ? "the run was stopped before the task was answered"
      : `the task was not sent: ${this.#spent}`;
  }

  get #spent(): string {
    return `the ${formatUsd(this.#options.maxCost ?? 0)} of --max-cost is spent`;
  }

  /** Throws, once the calls under way have ended, if no task could have gone any better. */
  async dispatch(
    jobs: readonly Job[],
    onEntry: (job: Job, entry: Entry) => void,
    hurry?: AbortSignal,
  ): Promise<void> {
    const { concurrency = CONCURRENCY, signal } = this.#options;
    const stop = () => this.#stop();
    const abandon = () => this.#abandoned.abort();
    if (signal?.aborted) stop();
    signal?.addEventListener("abort", stop);
    hurry?.addEventListener("abort", abandon);
    const queue = jobs.values();
    const work = async () => {
      for (const job of queue) {
        const allowance = this.#stopped.signal.aborted ? undefined : await this.#spending.open();
        if (!allowance) return;
        await this.#perform(job, allowance, onEntry);
      }
    };
    await Promise.all(Array.from({ length: Math.min(concurrency, jobs.length) }, work));
    clearTimeout(this.#grace);
    signal?.removeEventListener("abort", stop);
    hurry?.removeEventListener("abort", abandon);
    if (this.#errors.length > 0) throw this.#errors[0];
  }

  async #perform(
    job: Job,
    allowance: Allowance,
    onEntry: (job: Job, entry: Entry) => void,
  ): Promise<void> {
    let [taped, state]: [TapedTrial?, ReturnType<typeof scratchFolder>?] = [];
    try {
      const started = new Date();
      if (job.target.keepsState) job = { ...job, stateFolder: (state = scratchFolder()).path };
      taped = this.#cassettes?.tapedTrial(job, () => this.#mayPay(job, allowance, taped));
      const outcome = await this.#send(job, allowance, taped);
      if (!outcome) return;
      const { failure, record } = outcome;
      const fatal = failure?.consequence.fatal;
      const answer = answerOf(outcome, this.#redactor);
      const spent = this.#costOf(job, taped, answer);
      // A replay says nothing of what the next call will cost.
      if (spent !== 0 || !taped) allowance.charge(spent);
      if (fatal) {
        // What the conversation has cost so far is not to be lost.
        const nonAnswer = { rule: "target", code: "stopped", message: failure.message };
        if (record !== undefined || spent) {
          this.#logbook.enter(job, { ...answer, nonAnswer }, { started, spent, taped });
        }
        throw inputError("target", failure.message, { help: fatal });
      }
      const entry = this.#logbook.enter(job, answer, { started, spent, taped });
      onEntry(job, entry);
      await this.#cassettes?.settle(job, taped!, entry.take);
      if (spent === undefined && hasOutput(answer.recorded) && !answer.isBrokenOff) {
        this.#requireKnownCost();
      }
    } catch (error) {
      this.#fail(error);
    } finally {
      taped?.close();
      state?.remove();
      allowance.close();
    }
  }

  async #send(
    job: Job,
    allowance: Allowance,
    taped: TapedTrial | undefined,
  ): Promise<Ending | undefined> {
    if (taped?.canRun === false) return endingWithoutRun(taped);
    const outcome = await converse(
      job.target,
      job.target.begin(job, taped),
      this.#limits,
      async (record) => this.#mayPay(job, allowance, taped, record) && await allowance.next(),
    );
    if (taped) this.#redactor.addKeys(taped.keys);
    const explained = taped ? withTraffic(outcome, taped) : outcome;
    if (!outcome.isCutShort && !taped?.tape.isCutShort) return explained;
    const record = outcome.record ?? taped?.paidFor;
    return record === undefined ? undefined : { ...outcome, record, nonAnswer: this.#cutShort };
  }

  get #cutShort(): NonAnswer {
    const why = this.#stopped.signal.aborted ? "the run was stopped" : this.#spent;
    const message = `the conversation was not finished: ${why}`;
    return { rule: "not_sent", code: "not_sent", message };
  }

  /** Charges what a trial has cost so far, and says whether it may make another request. */
  #mayPay(job: Job, allowance: Allowance, taped: TapedTrial | undefined, record?: Json): boolean {
    if (this.#stopped.signal.aborted) return false;
    if (this.#options.maxCost === undefined) return true;
    const cost = this.#costOf(job, taped, readRecord(record ?? null));
    try {
      if (cost === undefined) this.#requireKnownCost();
      return allowance.charge(cost || undefined);
    } catch (error) {
      this.#fail(error);
      return false;
    }
  }

  /** The money that a trial has spent. What a cassette answered was paid for in another run. */
  #costOf(job: Job, taped: TapedTrial | undefined, answer: Answer | string): number | undefined {
    const costOf = (answer: Answer | string) =>
      typeof answer === "string" ? undefined : this.#logbook.costOf(job, answer);
    if (!taped) return costOf(answer);
    const { paidFor, isReplayed } = taped;
    const paid = paidFor ? costOf(readRecord(paidFor)) : 0;
    if (isReplayed) return paid ?? costOf(answer);
    // A record lacks a turn that failed, and the traffic lacks whatever else the agent paid for.
    const costs = [costOf(answer), paid].filter((cost) => cost !== undefined);
    return costs.length === 0 ? undefined : Math.max(...costs);
  }

  #requireKnownCost(): void {
    if (this.#options.maxCost === undefined) return;
    throw inputError("target", "an answer has no known cost, so --max-cost cannot be kept", {
      help: "have the target report its cost, or the tokens of a model that has a price",
    });
  }

  #fail(error: unknown): void {
    this.#errors.push(error);
    this.#stop();
  }

  #stop(): void {
    this.#stopped.abort();
    this.#grace ??= setTimeout(() => this.#abandoned.abort(), GRACE_MS);
  }
}
