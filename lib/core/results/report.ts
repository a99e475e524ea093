/** The results of checking suites. Field names are those of the JSON output. */

import type { OwnFields } from "../secrets/redactor.ts";
import { OWN_IN_DIAGNOSTIC } from "./diagnostic.ts";
import type { Diagnostic, Evidence, Place, Severity } from "./diagnostic.ts";
import type { ScoreResult, TagResult, TrialMark } from "./scores.ts";
import type { Metrics } from "./trial.ts";
import type { CostSource } from "./usage.ts";

/** A check that did not hold. Everything in it is masked. */
export interface Problem extends Diagnostic {
  /** A stable word for how the check failed, such as `missing` or `not_equal`. */
  readonly code: string;
  /** Where in the trial, as a path. */
  readonly path?: string;
  /** Where two objects should have been equal, the paths of the few fields that differ. */
  readonly fields?: readonly string[];
  /** The first trial with this problem, counted from 1, when the case has several. */
  readonly trial?: number;
  /** Every trial with this problem, when there is more than one. */
  readonly trials?: readonly number[];
  /** Under `samples`, the evidence with personal data masked and cut values whole, if that differs. */
  readonly page_evidence?: readonly Evidence[];
}

/** How one rule of the harness, or one of the suite's own checks, came out for one trial. */
export interface Validation {
  /** The name of the rule. */
  readonly rule: string;
  /** What a failure weighs. */
  readonly severity: Severity;
  /** Whether it held. */
  readonly passed: boolean;
  /** How it failed: a problem's `code`, or `blocked` if another failure left it nothing to judge. */
  readonly code?: string;
  /** The reason, in a few words. */
  readonly message: string;
}

/** `failed` is a wrong answer; `errored` is no answer. */
export type CaseStatus = "passed" | "failed" | "errored" | "skipped";

/** One live trial of a case, as `run` reports it. Everything in it is masked. */
export interface RunResult {
  /** Names its log, `logs/<run_id>.json`. */
  readonly run_id: string;
  /** Which of the case's trials it is, counted from 1. */
  readonly trial: number;
  /** The verdict on this trial alone. */
  readonly status: "passed" | "failed" | "errored";
  /** What was measured. */
  readonly metrics: Metrics;
  /** The beginning of the output, on one line. Absent if there was no output. */
  readonly preview?: string;
  /** Whether it went to the review queue. */
  readonly routed_to_human: boolean;
  /** Why it did. */
  readonly routing_reasons: readonly string[];
  /** How each of the harness's rules, and then each of the suite's own checks, came out. */
  readonly validations: readonly Validation[];
  /** `--resume` took the answer from an earlier run, and did not send the task again. */
  readonly resumed: boolean;
  /** Present if a cassette answered it, in whole or in part. `metrics` are then as recorded. */
  readonly replayed?: { readonly spent_usd: number };
}

/** A tool call in a {@linkcode Sample}. */
export interface SampledCall {
  /** The tool. */
  readonly name: string;
  /** Its arguments, if they were recorded. */
  readonly args?: string;
  /** Its result, if one was recorded. */
  readonly result?: string;
  /** The call failed. */
  readonly failed: boolean;
  /** The thread that made it; 0 is the conversation with the user. */
  readonly thread: number;
  /** The checks that singled it out, such as `tool_order: too early`. */
  readonly faults: readonly string[];
}

/** What one trial said and did, as text for people: masked, personal data too, and cut to size. */
export interface Sample {
  /** Which of the case's trials it is, counted from 1. */
  readonly trial: number;
  /** The verdict on this trial alone. */
  readonly status: "passed" | "failed" | "errored";
  /** The task, if it was recorded. */
  readonly input?: string;
  /** The output, if there was one. */
  readonly output?: string;
  /** The checks that failed on the output. */
  readonly output_faults: readonly string[];
  /** The first messages of the conversation, in order, but for those that only call tools. */
  readonly messages: readonly {
    /** Who spoke: `system`, `user` or `assistant`. */
    readonly role: string;
    /** What they said. */
    readonly text: string;
    /** How many of the `calls` were made before it. */
    readonly calls_before: number;
    /** The checks that singled it out. */
    readonly faults: readonly string[];
  }[];
  /** How many messages came after those. */
  readonly later_messages: number;
  /** The first tool calls, in order. */
  readonly calls: readonly SampledCall[];
  /** How many calls came after those. */
  readonly later_calls: number;
}

/** A message in a {@linkcode Sample}. */
export type SampledMessage = Sample["messages"][number];

/** The verdict on one case, over all its trials. */
export interface CaseResult {
  /** The case's id. */
  readonly id: string;
  /** The verdict. */
  readonly status: CaseStatus;
  /** How many trials were judged. */
  readonly trials: number;
  /** How many of them passed. */
  readonly trials_passed: number;
  /** How many had to, under `min_pass_rate`. */
  readonly trials_required: number;
  /** A security check failed or the recording is missing, which no pass rate forgives. */
  readonly unforgivable: boolean;
  /** The means of latency, cost and tokens over the trials that recorded them. */
  readonly metrics: Metrics;
  /** What did not hold. A case may pass with problems: warnings, or tolerated trials. */
  readonly problems: readonly Problem[];
  /** Why the case was skipped. */
  readonly skip?: string;
  /** The default checks that it waives. */
  readonly waived?: readonly string[];
  /** What each trial added to each of the suite's scores. The JSON output leaves it out. */
  readonly marks?: readonly TrialMark[];
  /** Its live trials, in order. Only `run` has them. */
  readonly runs?: readonly RunResult[];
  /** Some of its trials, if the `samples` option asked for them and there was room. */
  readonly samples?: readonly Sample[];
}

/** The metrics that a {@linkcode CaseResult} keeps. */
export const CASE_METRICS = ["latency_ms", "cost_usd", "input_tokens", "output_tokens"] as const;

/** Whether some trials passed and some did not. */
export function isFlaky({ trials, trials_passed }: CaseResult): boolean {
  return trials_passed > 0 && trials_passed < trials;
}

/** Whether the case failed or errored. */
export function isFailing({ status }: { readonly status: CaseStatus }): boolean {
  return status === "failed" || status === "errored";
}

/** Counts over a suite, or over all of them. */
export type Summary = {
  readonly cases: number;
  readonly passed: number;
  readonly failed: number;
  readonly errored: number;
  readonly skipped: number;
  readonly flaky: number;
  readonly warnings: number;
  readonly trials: number;
  readonly trials_passed: number;
  /** By k, the chance that k trials of a case all pass, averaged over the cases. */
  readonly pass_hat_k: Readonly<Record<string, number>>;
};

/** One cause of failure, and the cases that have it. */
export type Reason = SuiteResult["reasons"][number];

/** What a budget is measured in. */
export type Unit = "usd" | "ms" | "tokens" | "share" | "cases";

/** How a suite fared against one of its `budgets`. */
export interface BudgetResult {
  /** The budget's key, such as `max_total_cost_usd`. */
  readonly name: string;
  /** The tag whose cases it covers, if it is under `by_tag`. */
  readonly tag?: string;
  /** The verdict. */
  readonly status: "passed" | "failed";
  /** The unit of the limit and the values. */
  readonly unit: Unit;
  /** The limit in the suite. */
  readonly limit: number;
  /** The measured value; `null` if some trial lacks the metric. */
  readonly value: number | null;
  /** The value against the limit, in words. */
  readonly message: string;
  /** The cases that weigh most, heaviest first. */
  readonly contributors: readonly { readonly id: string; readonly value: number }[];
  /** Where the budget is set. */
  readonly place?: Place;
}

/** A default check that some cases waive. */
export interface Waiver {
  /** The name of the check. */
  readonly rule: string;
  /** How many of the cases that were judged waive it. */
  readonly cases: number;
}

/** The verdict on one suite. */
export interface SuiteResult {
  /** The suite's name. */
  readonly suite: string;
  /** Under `run` with several models, whose results these are. */
  readonly model?: string;
  /** The file that it came from. */
  readonly file: string;
  /** The verdict. Only a suite that was found in a folder can be `skipped`. */
  readonly status: "passed" | "failed" | "skipped";
  /** Why it was skipped. */
  readonly skip?: string;
  /** Its trials were read from its cassettes, and the agent was not run. */
  readonly from_cassettes?: boolean;
  /** Its counts. */
  readonly summary: Summary;
  /** Why its cases failed or errored, the commonest reason first. A case may have several. */
  readonly reasons: readonly {
    /** The name of the check. */
    readonly rule: string;
    /** How it failed, as a problem's `code`. */
    readonly code: string;
    /** Where, with `*` for any index. */
    readonly path?: string;
    /** How many cases failed for it. */
    readonly cases: number;
    /** The ids of the first three. */
    readonly examples: readonly string[];
    /** The problem in words, if they are the same for every case. The JSON output leaves it out. */
    readonly message?: string;
    /** The rule's `description`, if it is the same for every case. The JSON output leaves it out. */
    readonly description?: string;
    /** No pass rate would forgive any of its cases. The JSON output leaves it out. */
    readonly unforgivable: boolean;
  }[];
  /** Its budgets. */
  readonly budgets: readonly BudgetResult[];
  /** Its scores. */
  readonly scores: readonly ScoreResult[];
  /** Its pass rates by tag, in the order of the tags. */
  readonly tags: readonly TagResult[];
  /** Probable slips in the suite itself. Under `strict` they are errors, and fail it. */
  readonly warnings: readonly Problem[];
  /** The default checks that its cases waive. */
  readonly waived: readonly Waiver[];
  /** Where its costs came from, if it has any. */
  readonly cost_sources?: readonly CostSource[];
  /** Its cases in order, unpacked as they are read. It may be read many times. */
  readonly cases: Iterable<CaseResult>;
}

/** What a rule is for, for formats that list their rules. */
export interface RuleInfo {
  /** When the rule holds. */
  readonly description: string;
  /** Whether it is a security check. */
  readonly security?: boolean;
}

/** The verdict on everything that one command checked. */
export interface Report {
  /** `passed` only if some suite did, and none failed. */
  readonly status: "passed" | "failed";
  /** Counts over all the suites. */
  readonly summary: Summary;
  /** Each suite's results. */
  readonly suites: readonly SuiteResult[];
  /** The checks that were available, by name. */
  readonly rules: ReadonlyMap<string, RuleInfo>;
}

export const OWN_IN_PROBLEM: OwnFields<Problem> = {
  ...OWN_IN_DIAGNOSTIC,
  code: "name",
  page_evidence: OWN_IN_DIAGNOSTIC.evidence,
};

export const OWN_IN_VALIDATION: OwnFields<Validation> = {
  rule: "name",
  severity: "name",
  code: "name",
  message: "sentence",
};

export const OWN_IN_CASE: OwnFields<CaseResult> = {
  id: "name",
  status: "name",
  waived: "name",
  problems: OWN_IN_PROBLEM,
  marks: { score: "name" },
  runs: { run_id: "name", status: "name", validations: OWN_IN_VALIDATION },
  samples: { status: "name", messages: { role: "name" } },
};
