/** The run of one suite: its tasks, and where their answers go. */

import type { Case } from "../../core/engine/case.ts";
import { reads } from "../../core/engine/contract.ts";
import type { Session, SuiteSession } from "../../core/engine/session.ts";
import { modelsHash } from "../../core/engine/staleness.ts";
import { Lease } from "../../core/io/lease.ts";
import type { Masked } from "../../core/secrets/masked.ts";
import type { Redactor } from "../../core/secrets/redactor.ts";
import { toolsOf } from "../../core/transcripts/read.ts";
import type { Journal } from "../journal/journal.ts";
import type { RunLog } from "../journal/run_log.ts";
import type { Webhook } from "../journal/webhook.ts";
import type { Cassettes } from "./_cassettes.ts";
import type { Connection } from "./_connect.ts";
import { Dispatcher } from "./_dispatch.ts";
import type { Job } from "./_job.ts";
import { type Entry, Logbook } from "./_logbook.ts";
import type { Plan } from "./_plan.ts";
import { Recording } from "./_recording.ts";
import { Results } from "./_results.ts";
import { taskKey } from "./_resume.ts";
import { resume } from "./_reuse.ts";
import { Spending } from "./_spending.ts";
import type { RunOptions } from "./options.ts";

/** What the suites of a run share. */
export interface Together {
  readonly journal: Journal;
  readonly webhook?: Webhook;
  readonly spending: Spending;
  /** Only some of the cases are run. */
  readonly partial: boolean;
  readonly hurry?: AbortSignal;
  onLog(log: Masked<RunLog>): void;
}

const WAITING = {
  rule: "resume",
  severity: "warning",
  message: "another run is sending some of these tasks, so this one waits for its answers",
  help: "if that run was killed, the wait ends within ten seconds",
} as const;

export class SuiteRun {
  readonly jobs: readonly Job[];
  readonly #plan: Plan;
  readonly #redactor: Redactor;
  readonly #options: RunOptions;
  readonly #cassettes?: Cassettes;
  readonly #recording?: Recording;
  readonly #results = new Map<SuiteSession, Results>();
  #logbook?: Logbook;

  /** Throws an `InputError` for what would stop it. Nothing is sent yet. */
  static async prepare(
    plan: Plan,
    connection: Connection,
    session: Session,
    options: RunOptions,
    plugins?: readonly string[],
  ): Promise<SuiteRun> {
    const isWired = plan.cassettes !== undefined ||
      (connection.provider !== "http" && plan.cases.some((each) => needsWiring(each, plan)));
    const cassettes = isWired
      ? new (await import("./_cassettes.ts")).Cassettes(plan, connection, options, plugins)
      : undefined;
    return new SuiteRun(plan, connection, session, options, cassettes);
  }

  private constructor(
    plan: Plan,
    connection: Connection,
    session: Session,
    options: RunOptions,
    cassettes?: Cassettes,
  ) {
    const { suite, cases, others, models, prompts } = this.#plan = plan;
    const { provider, targets, redactor } = connection;
    [this.#redactor, this.#options, this.#cassettes] = [redactor, options, cassettes];
    if (options.record !== undefined) {
      this.#recording = new Recording(options.record, connection, {
        targetHash: prompts.hash,
        modelsHash: modelsHash(suite.header.target?.model),
      });
    }
    const trialsOf = ({ id }: Case, model?: string) =>
      options.repeat ??
        Math.max(suite.header.target?.repeat ?? 1, cassettes?.trialsOf(id, model) ?? 0);
    const judgings = models.map((model) => {
      const judging = session.open(suite, models.length > 1 ? { model } : {}, { validate: true });
      for (const subject of others) judging.passOver(subject);
      judging.foresee(cases, toolsOf({ tools: prompts.tools ?? [] }));
      this.#results.set(judging, new Results((each) => trialsOf(each, model), judging, redactor));
      return judging;
    });
    // A case's trials on every model follow each other, so that its cassette is soon done with.
    this.jobs = cases.filter(({ skip }) => skip === undefined).flatMap((subject) =>
      models.flatMap((model, index) => {
        const [{ id, input, script }, target, judging] = [subject, targets[index], judgings[index]];
        const key = taskKey(suite, subject, {
          provider,
          model,
          target,
          cassettes: plan.cassettes?.mode,
        });
        const job = { subject, id, input: input!, script, key, model, target, judging };
        return Array.from(
          { length: trialsOf(subject, model) },
          (_, at) => ({ ...job, trial: at + 1 }),
        );
      })
    );
  }

  async perform({ journal, webhook, spending, partial, hurry, onLog }: Together): Promise<void> {
    const [{ suite, cases }, options, redactor] = [this.#plan, this.#options, this.#redactor];
    const [cassettes, recording, results] = [this.#cassettes, this.#recording, this.#results];
    const { strict, signal, onWarning = () => {} } = options;
    const logbook = this.#logbook = new Logbook({
      suite,
      redactor,
      journal,
      webhook,
      recording,
      strict,
    });
    const isReplay = this.#plan.cassettes?.mode === "replay";
    const dispatcher = new Dispatcher(
      logbook,
      redactor,
      cassettes,
      isReplay ? new Spending() : spending,
      {
        ...options,
        timeoutMs: options.timeoutMs ?? suite.header.target?.timeout_ms,
        maxCost: isReplay ? undefined : options.maxCost,
      },
    );
    const count = (resumed: boolean) => ({ subject, judging }: Job, entry: Entry) => {
      results.get(judging)!.add(subject, entry, resumed);
      onLog(entry.log);
    };
    const lease = new Lease(journal.folder, this.jobs.map(({ key }) => key));
    try {
      let left = this.jobs;
      // A replay is free, and its whole point is to run today's agent.
      if (options.resume && !isReplay) {
        await lease.takeAlone(() => onWarning(WAITING), signal);
        left = resume(left, { journal, logbook, cassettes, onEntry: count(true), onWarning });
      } else if (!isReplay) lease.take();
      await dispatcher.dispatch(left, count(false), hurry);
    } finally {
      lease.release();
      await cassettes?.close();
    }
    // An interrupted run leaves the last whole recording as it is. A case that --max-cost cut short
    // is left out, so that on replay too no pass rate forgives it.
    const complete = cases.filter((subject) =>
      subject.skip !== undefined || [...results.values()].every((each) => each.isComplete(subject))
    );
    if (recording && !(signal?.aborted && complete.length < cases.length)) {
      const warnings = recording.write(complete.map(({ id }) => id), this.#plan.ids);
      for (const warning of warnings) onWarning(warning);
    }
    if (!partial && complete.length === cases.length) await cassettes?.finishWhole();
    for (const each of results.values()) each.finish(cases, dispatcher.whyUnsent);
  }

  /** Call it once every suite has been run, since a leak in one may be in another's logs. */
  closeLogs(): void {
    this.#logbook?.close();
  }
}

/** Without cassettes, an agent's traffic is still heard if the case answers it or checks it. */
function needsWiring({ script, contract }: Case, { isModel }: Plan): boolean {
  return script?.http_results !== undefined ||
    (!isModel && (script?.tool_results !== undefined || reads(contract, "@requests")));
}
