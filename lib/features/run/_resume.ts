/**
 * What a log keeps for `--resume`. Masked text is never judged, because the mask may hide just what
 * would fail. So a log keeps the whole answer if there is nothing in it to mask, and that is judged
 * afresh. Otherwise it keeps the verdict, which stands only while the contract is the same.
 */

// Web Crypto hands each digest to another thread, which costs more than judging the answer.
import { createHash } from "node:crypto";
import { jsonEquals } from "../../base/json/equals.ts";
import { canonical, stringify, type Writable } from "../../base/json/stringify.ts";
import { field, type Json } from "../../base/json/value.ts";
import { isPlugin } from "../../core/assertions/check.ts";
import type { Case } from "../../core/engine/case.ts";
import type { Explained } from "../../core/engine/explain.ts";
import { hasOutput, readRecord } from "../../core/records/answer.ts";
import { OWN_IN_PROBLEM } from "../../core/results/report.ts";
import type { Trial } from "../../core/results/trial.ts";
import type { Mask } from "../../core/secrets/mask.ts";
import { laidOut, type Masked, vouchedFor } from "../../core/secrets/masked.ts";
import type { Redactor } from "../../core/secrets/redactor.ts";
import { termsOf } from "../../core/suite/masked_trials.ts";
import type { SuiteFile } from "../../core/suite/suite.ts";
import { VERSION } from "../../version.ts";
import type { Journal, OnDamaged } from "../journal/journal.ts";
import type { RunLog } from "../journal/run_log.ts";
import type { Answer } from "./_answer.ts";
import type { Target } from "./target.ts";

export function digest(value: Writable): string {
  return createHash("sha256").update(canonical(value)).digest("hex").slice(0, 32);
}

/** Who is asked. The cassette mode counts, since resuming a live run would record nothing. */
export interface Asked {
  readonly provider: string;
  readonly model?: string;
  readonly target: Target;
  readonly cassettes?: string;
}

/** The same for two runs only if the same case said the same to the same agent. */
export function taskKey(suite: SuiteFile, { id, input, script }: Case, asked: Asked): string {
  const { provider, model = null, target, cassettes } = asked;
  // The input goes in as it is sent, since an agent may see the order of its keys.
  const parts = [suite.name, id, stringify(input!), provider, model, target.identity];
  return digest((script ?? cassettes) ? [...parts, { script, cassettes } as Writable] : parts);
}

/** The same only if any answer would get the same verdict. Of a plugin's code that is unknown. */
export function contractKey(
  suite: SuiteFile,
  subject: Case,
  strict = false,
  version: string | null = VERSION,
): string | undefined {
  const { checks } = subject.contract;
  return checks.some(isPlugin) ? undefined : digest({
    ...termsOf(suite, subject),
    checks: checks.map(({ name, severity, source }) => [name, severity, source!.written]),
    version,
    strict,
  });
}

interface KeptVerdict extends Pick<Explained, "status" | "unforgivable" | "problems"> {
  readonly contract?: string;
  /** The log of a second verdict on an answer has no cost of its own. */
  readonly cost_usd?: number;
}

/** The answer itself, if it may be kept. A call that gave none is worth making again. */
export function keepAnswer(
  { record, recorded, isBrokenOff }: Answer,
  { actual = null, calls = [] }: Trial,
  mask: Mask,
): Masked<Json> | undefined {
  if (!hasOutput(recorded) || isBrokenOff) return undefined;
  // The record is masked whole, since only its key may show that a value is a secret. JSON within a
  // text is looked at decoded too, where no escape can hide anything.
  const whole = [record, actual, calls as Json];
  const masked = mask.value(whole);
  return jsonEquals(masked, whole) ? sealed({ record: masked[0] }) : undefined;
}

/** The verdict in place of an answer that may not be kept. `contract` is its `contractKey`. */
export function keepVerdict(
  { recorded, isBrokenOff }: Answer,
  { status, trial, problems = [], unforgivable }: Explained,
  contract: string | undefined,
): Masked<Json> | undefined {
  if (!hasOutput(recorded) || isBrokenOff) return undefined;
  const verdict = { contract, status, unforgivable, problems, cost_usd: trial.metrics.cost_usd };
  return sealed(JSON.parse(JSON.stringify(verdict)));
}

/** A kept verdict without what has since been found to be a leak. */
export function keptWithoutLeaks(verdict: Masked<Json>, redactor: Redactor): Masked<Json> {
  const kept = field(verdict, "kept") as unknown as KeptVerdict;
  const problems = redactor.withoutLeaks(kept.problems!, OWN_IN_PROBLEM);
  return sealed({ ...kept, problems } as unknown as Masked<Json>);
}

/** The seal tells whether the log has been edited since, as `sanitize` would. */
function sealed(kept: Masked<Json>): Masked<Json> {
  return { kept, seal: laidOut(digest, kept) };
}

/** What an earlier run left: its answer, or its verdict under a certain contract. */
export type Kept =
  | { readonly answer: Answer }
  | { readonly contract?: string; readonly result: Explained };

/** It is `undefined` if the log keeps nothing that can be trusted. */
export function keptIn(log: Masked<RunLog>): Kept | undefined {
  const kept = field(log.resume, "kept");
  if (kept === undefined || field(log.resume, "seal") !== digest(kept)) return undefined;
  const record = field(kept, "record");
  if (record !== undefined) {
    const answer = readRecord(record);
    return typeof answer === "string" ? undefined : { answer };
  }
  const { contract, cost_usd, ...verdict } = kept as unknown as KeptVerdict;
  const { input, actual, tool_calls: calls, requests, stop, error } = log;
  const metrics = { ...log.metrics, ...cost_usd !== undefined && { cost_usd } };
  const trial = { input, actual, calls, requests, stop, error, metrics };
  return { contract, result: { ...verdict, trial, violations: [] } };
}

/** The latest log of each trial of the tasks with these keys. */
export function latestLogs(
  journal: Journal,
  keys: readonly string[],
  onDamaged: OnDamaged,
): Map<string, Masked<RunLog>[]> {
  const found = new Map(keys.map((key) => [key, [] as Masked<RunLog>[]]));
  for (const log of journal.logs(onDamaged)) {
    const trials = found.get(log.task_key ?? "");
    if (trials && log.run_id > (trials[log.trial]?.run_id ?? "")) {
      trials[log.trial] = vouchedFor(log);
    }
  }
  return found;
}
