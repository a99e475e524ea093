/** Runs suites: plans, sends each task to the agent, judges, logs and routes. */

import { plural } from "../../base/text/wording.ts";
import { Session } from "../../core/engine/session.ts";
import { type OutputFile, refuseOverwrite } from "../../core/io/overwrite.ts";
import { prepareToWrite } from "../../core/io/write.ts";
import { Mistakes } from "../../core/records/mistakes.ts";
import { InputError, OWN_IN_DIAGNOSTIC } from "../../core/results/diagnostic.ts";
import type { Report } from "../../core/results/report.ts";
import type { Masked } from "../../core/secrets/masked.ts";
import { Redactor } from "../../core/secrets/redactor.ts";
import { WEBHOOK_SECRET } from "../../core/secrets/variables.ts";
import { judgeSuite } from "../../core/suite/check.ts";
import { isFiltered, Selection } from "../../core/suite/selection.ts";
import type { SuiteFile } from "../../core/suite/suite.ts";
import { Journal } from "../journal/journal.ts";
import type { RunLog } from "../journal/run_log.ts";
import { connect, type Connection } from "./_connect.ts";
import { makePlans, NUMBERS } from "./_plan.ts";
import { Spending } from "./_spending.ts";
import { SuiteRun } from "./_suite_run.ts";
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

/**
 * Runs the suites that have a target, and checks the others. A failed task is a report. An
 * `InputError` is thrown when the run cannot start or go on.
 */
export async function runSuites(
  sources: readonly (string | SuiteFile)[],
  options: RunOptions = {},
  extras: Extras = {},
): Promise<Masked<Report>> {
  const { strict, signal, shard, onWarning = () => {} } = options;
  const [selection, redactor, mistakes] = [new Selection(options), new Redactor(), new Mistakes()];
  const { plans: planned, checked } = await makePlans(sources, options, selection, extras.task);
  // A suite in which the filters select nothing needs no key.
  const plans = planned.filter(({ cases }) => cases.length > 0 || shard);
  const sampler = options.samples
    ? new (await import("../../core/engine/sample.ts")).Sampler(redactor)
    : undefined;
  const partial = isFiltered(options) || (shard ?? extras.task) !== undefined;
  const session = new Session({ redactor, strict, sampler, partial, verbose: true });
  const connections: Connection[] = [];
  for (const plan of plans) connections.push(await connect(plan, options, redactor));

  // These are written last, so a fault must show now, before anything is paid for.
  const outputs = [
    ...extras.reports ?? [],
    ...options.record === undefined ? [] : [{ what: "the recording", file: options.record }],
  ];
  const onFiles = (files: readonly string[]) => refuseOverwrite(outputs, files);
  onFiles(
    [...planned.map(({ suite }) => suite), ...checked].flatMap((
      suite,
    ) => [suite.file, ...suite.caseFiles, ...suite.referenced.keys()]),
  );
  onFiles(planned.flatMap(({ prompts }) => prompts.files));
  // The first shard has the suites that are only checked.
  for (const suite of checked) {
    if (shard && shard[0] > 1) {
      await suite.forEachCase(mistakes, (each) => selection.includes(each));
    } else await judgeSuite(suite, { session, selection, mistakes, observer: { onFiles } });
  }
  if (extras.task === undefined) selection.verify(mistakes);
  mistakes.throwIfAny(redactor);

  const spending = new Spending(options.maxCost);
  const progress = { done: 0, total: 0, failed: 0, routed: 0 };
  const onLog = (log: Masked<RunLog>) => {
    progress.done++;
    if (log.status !== "passed") progress.failed++;
    if (log.routed_to_human) progress.routed++;
    options.onProgress?.({ ...progress, cost_usd: spending.spent });
  };
  const runs: SuiteRun[] = [];
  for (const [at, plan] of plans.entries()) {
    runs.push(await SuiteRun.prepare(plan, connections[at], session, options, extras.plugins));
  }
  for (const { file } of outputs) prepareToWrite(file);
  session.refuseSlips({ early: true });
  progress.total = runs.reduce((sum, { jobs }) => sum + jobs.length, 0);
  if (progress.total === 0 && shard) {
    const help = "that is no failure: the suite's cases all fell to other shards";
    onWarning({ rule: "shard", severity: "warning", message: "this shard has no tasks", help });
  }
  const journal = plans.length > 0 ? Journal.create(options.logs) : undefined;
  const webhook = journal && options.webhook !== undefined
    ? new (await import("../journal/webhook.ts")).Webhook(options.webhook, journal, {
      secret: options.env?.[WEBHOOK_SECRET],
      signal,
    })
    : undefined;
  const shared = { journal: journal!, webhook, spending, partial, hurry: extras.hurry, onLog };
  try {
    for (const run of runs) await run.perform(shared);
  } catch (error) {
    if (!(error instanceof InputError) || progress.done === 0) throw error;
    const logged = `${progress.done} of ${plural(progress.total, "task")}`;
    throw new InputError(
      redactor.withoutLeaks(error.diagnostics, OWN_IN_DIAGNOSTIC),
      `Stopped after ${logged}; --resume sends the rest.`,
    );
  } finally {
    for (const run of runs) run.closeLogs();
    (await webhook?.flush())?.warnings.forEach((warning) => onWarning(warning));
  }
  return session.report({ shards: shard !== undefined });
}
