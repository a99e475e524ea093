/** Runs a suite: plans, sends each task to the agent, judges, logs and routes. */

import { plural } from "../../base/text/wording.ts";
import type { Case } from "../../core/engine/case.ts";
import { Session, type SuiteSession } from "../../core/engine/session.ts";
import { Lease } from "../../core/io/lease.ts";
import { type OutputFile, refuseOverwrite } from "../../core/io/overwrite.ts";
import { prepareToWrite } from "../../core/io/write.ts";
import { InputError, OWN_IN_DIAGNOSTIC } from "../../core/results/diagnostic.ts";
import type { Report } from "../../core/results/report.ts";
import type { Masked } from "../../core/secrets/masked.ts";
import { isFiltered } from "../../core/suite/selection.ts";
import type { SuiteFile } from "../../core/suite/suite.ts";
import { toolsOf } from "../../core/transcripts/read.ts";
import { Journal } from "../journal/journal.ts";
import { connect, type Connection } from "./_connect.ts";
import { Dispatcher } from "./_dispatch.ts";
import type { Job } from "./_job.ts";
import { type Entry, Logbook } from "./_logbook.ts";
import { makePlan, NUMBERS, type Plan } from "./_plan.ts";
import { Recording } from "./_recording.ts";
import { Results } from "./_results.ts";
import { taskKey } from "./_resume.ts";
import { resume } from "./_reuse.ts";
import { WEBHOOK_SECRET } from "./_settings.ts";
import { CASSETTE_MODES } from "./_target_plan.ts";
import type { RunOptions } from "./options.ts";

export { CASSETTE_MODES, NUMBERS };

/** What only the command line asks for. */
export interface Extras {
  /** One input to send in place of the suite's cases. */
  readonly task?: string;
  /** Gives up the calls under way, without the grace that `signal` allows them. */
  readonly hurry?: AbortSignal;
  /** The files that reports will be written to. */
  readonly reports?: readonly OutputFile[];
  /** The files that the options' `assertions` came from. */
  readonly plugins?: readonly string[];
}

/** A failed task is a report. An `InputError` is thrown when the run cannot start or go on. */
export async function runSuite(
  source: string | SuiteFile,
  options: RunOptions = {},
  extras: Extras = {},
): Promise<Masked<Report>> {
  const { repeat = 1, strict, signal, onWarning = () => {} } = options;
  const plan = await makePlan(source, options, extras.task);
  const { suite, cases, others, models } = plan;
  const connection = await connect(plan, options);
  const { redactor } = connection;
  const recording = options.record === undefined
    ? undefined
    : new Recording(options.record, connection);
  // These are written last, so a fault must show now, before anything is paid for.
  const outputs = [
    ...extras.reports ?? [],
    ...options.record === undefined ? [] : [{ what: "the recording", file: options.record }],
  ];
  refuseOverwrite(outputs, [
    suite.file,
    ...suite.caseFiles,
    ...suite.referenced.keys(),
    ...plan.prompts.files,
  ]);
  for (const { file } of outputs) prepareToWrite(file);
  const cassettes = plan.cassettes &&
    new (await import("./_cassettes.ts")).Cassettes(plan, connection, options, extras.plugins);
  const journal = Journal.create(options.logs);
  const webhook = options.webhook === undefined
    ? undefined
    : new (await import("../journal/webhook.ts")).Webhook(options.webhook, journal, {
      secret: options.env?.[WEBHOOK_SECRET],
      signal,
    });
  const sampler = options.samples
    ? new (await import("../../core/engine/sample.ts")).Sampler(redactor)
    : undefined;

  const partial = isFiltered(options) || (options.shard ?? extras.task) !== undefined;
  const session = new Session({
    redactor,
    strict,
    sampler,
    partial,
    verbose: true,
    validate: true,
  });
  const judgings = models.map((model) => session.open(suite, models.length > 1 ? { model } : {}));
  for (const judging of judgings) others.forEach((subject) => judging.passOver(subject));
  const offered = toolsOf({ tools: plan.prompts.tools ?? [] });
  for (const judging of judgings) judging.foresee(cases, offered);
  session.refuseSlips({ early: true });
  const results = new Map(judgings.map((each) => [each, new Results(repeat, each, redactor)]));
  const logbook = new Logbook({ suite, redactor, journal, webhook, recording, strict });
  const isReplay = plan.cassettes?.mode === "replay";
  const dispatcher = new Dispatcher(logbook, redactor, cassettes, {
    ...options,
    timeoutMs: options.timeoutMs ?? suite.header.target?.timeout_ms,
    maxCost: isReplay ? undefined : options.maxCost,
  });
  const jobs = cases.flatMap((subject) => jobsOf(subject, plan, connection, judgings, repeat));
  if (jobs.length === 0) {
    const help = "that is no failure: the suite's cases all fell to other shards";
    onWarning({ rule: "shard", severity: "warning", message: "this shard has no tasks", help });
  }
  const progress = { done: 0, total: jobs.length, failed: 0, routed: 0 };
  const count = (resumed: boolean) => ({ subject, judging }: Job, entry: Entry) => {
    const { log } = entry;
    results.get(judging)!.add(subject, entry, resumed);
    progress.done++;
    if (log.status !== "passed") progress.failed++;
    if (log.routed_to_human) progress.routed++;
    options.onProgress?.({ ...progress, cost_usd: dispatcher.spending.spent });
  };

  const lease = new Lease(journal.folder, jobs.map(({ key }) => key));
  try {
    let left = jobs;
    // A replay is free, and its whole point is to run today's agent.
    if (options.resume && !isReplay) {
      await lease.takeAlone(() => onWarning(WAITING), signal);
      left = resume(jobs, { journal, logbook, cassettes, onEntry: count(true), onWarning });
    } else if (!isReplay) lease.take();
    await dispatcher.dispatch(left, count(false), extras.hurry);
  } catch (error) {
    if (!(error instanceof InputError) || progress.done === 0) throw error;
    const logged = `${progress.done} of ${plural(progress.total, "task")}`;
    throw new InputError(
      redactor.withoutLeaks(error.diagnostics, OWN_IN_DIAGNOSTIC),
      `Stopped after ${logged}; --resume sends the rest.`,
    );
  } finally {
    logbook.close();
    lease.release();
    (await cassettes?.close())?.forEach((warning) => onWarning(warning));
    (await webhook?.flush())?.warnings.forEach((warning) => onWarning(warning));
  }
  // An interrupted run leaves the last whole recording as it is. A case that --max-cost cut short
  // is left out, so that on replay too no pass rate forgives it.
  const complete = cases.filter((subject) =>
    subject.skip !== undefined || [...results.values()].every((each) => each.isComplete(subject))
  );
  if (recording && !(signal?.aborted && complete.length < cases.length)) {
    for (const warning of recording.write(complete.map(({ id }) => id))) onWarning(warning);
  }
  if (!partial && complete.length === cases.length) cassettes?.prune();
  for (const each of results.values()) each.finish(cases, dispatcher.whyUnsent);
  return session.report(suite.assertions, { shards: true });
}

const WAITING = {
  rule: "resume",
  severity: "warning",
  message: "another run is sending some of these tasks, so this one waits for its answers",
  help: "if that run was killed, the wait ends within ten seconds",
} as const;

/** A case's trials on every model follow each other, so that its cassette is soon done with. */
function jobsOf(
  subject: Case,
  { suite, models, cassettes }: Plan,
  { provider, targets }: Connection,
  judgings: readonly SuiteSession[],
  repeat: number,
): Job[] {
  const { id, input, script, skip } = subject;
  return skip !== undefined ? [] : models.flatMap((model, index) => {
    const [target, judging] = [targets[index], judgings[index]];
    const key = taskKey(suite, subject, { provider, model, target, cassettes: cassettes?.mode });
    const job = { subject, id, input: input!, script, key, model, target, judging };
    return Array.from({ length: repeat }, (_, at) => ({ ...job, trial: at + 1 }));
  });
}
