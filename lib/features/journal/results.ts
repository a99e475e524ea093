/** What the logged runs add up to. Field names are those of the JSON output. All text is masked. */

import type { Diagnostic, Severity } from "../../core/results/diagnostic.ts";

/** Latencies in milliseconds. The percentiles are by nearest rank. */
export interface Latencies {
  /** The mean. */
  readonly mean: number;
  /** The median. */
  readonly p50: number;
  /** The 95th percentile. */
  readonly p95: number;
  /** The 99th percentile. */
  readonly p99: number;
  /** The slowest. */
  readonly max: number;
}

/** One of the suites' scores, over some runs. */
export interface ScoreMean {
  /** The score's name. */
  readonly name: string;
  /** What the value is. */
  readonly measure: "accuracy" | "mean";
  /** What it came to. */
  readonly value: number;
  /** How many runs have it. */
  readonly runs: number;
}

/** Counts and measurements over some runs, of which there is at least one. */
export interface RunTotals {
  /** How many runs there are: those that passed and those that failed. */
  readonly runs: number;
  /** How many passed. */
  readonly passed: number;
  /** How many did not, the errored ones included. */
  readonly failed: number;
  /** How many of the failed runs gave no answer. */
  readonly errored: number;
  /** How many went to the review queue. A run may pass and still go. */
  readonly routed_to_human: number;
  /** The share that passed, from 0 to 1. */
  readonly pass_rate: number;
  /** The share that went to the review queue, from 0 to 1. */
  readonly handoff_rate: number;
  /** The scores, each over the runs that have it; absent if none has any. */
  readonly scores?: readonly ScoreMean[];
  /** Over the runs that recorded a latency; `null` if none did. */
  readonly latency_ms: Latencies | null;
  /** The sum over the runs that recorded a cost; `null` if none did. */
  readonly cost_usd: number | null;
  /** How many runs recorded a cost. */
  readonly runs_with_cost: number;
  /** The sum of the input tokens that were recorded. */
  readonly input_tokens: number;
  /** The sum of the output tokens that were recorded. */
  readonly output_tokens: number;
}

/** How one rule fared. It counts once in a run, and fails if it failed anywhere in it. */
export interface RuleTotals {
  /** The name of the rule. */
  readonly rule: string;
  /** What a failure weighs. A check under both `assert` and `warn` has an entry for each. */
  readonly severity: Severity;
  /** How many runs it was applied to. */
  readonly runs: number;
  /** In how many it held. */
  readonly passed: number;
  /** In how many it did not. */
  readonly failed: number;
  /** The share in which it held, from 0 to 1. */
  readonly pass_rate: number;
}

/** The runs of one case. */
export interface CaseTotals extends RunTotals {
  /** The suite's name. */
  readonly suite: string;
  /** The case's id. */
  readonly case: string;
}

/** The runs of one model. */
export interface ModelTotals extends RunTotals {
  /** The model's name; `null` for targets that name none. */
  readonly model: string | null;
}

/** The runs that began in one period of the trend. */
export interface PeriodTotals extends RunTotals {
  /** When the period begins, in ISO 8601 and UTC. */
  readonly start: string;
}

/** What became of the routed runs. Runs that said and did the same are one item. */
export interface ReviewTotals {
  /** How many items there are. */
  readonly items: number;
  /** How many await a decision. */
  readonly pending: number;
  /** How many were approved. */
  readonly approved: number;
  /** How many were rejected. */
  readonly rejected: number;
  /** How many of the decisions give a corrected output. */
  readonly corrected: number;
}

/** The length of the periods of a trend. A week begins on Monday. */
export type Period = "hour" | "day" | "week" | "month";

/** The summary of a logs folder, as `agentproof report` gives it. */
export interface History {
  /** Runs that began before this time are left out; `null` if none is. */
  readonly since: string | null;
  /** When the first run began, in ISO 8601 and UTC. */
  readonly first_run_at: string;
  /** When the last run began. */
  readonly last_run_at: string;
  /** Over all the runs. */
  readonly summary: RunTotals;
  /** What reviewers made of the routed runs. */
  readonly reviews: ReviewTotals;
  /** By rule, those that failed most often first. */
  readonly rules: readonly RuleTotals[];
  /** By case, those that failed and were routed most often first. */
  readonly cases: readonly CaseTotals[];
  /** By model, the most used first. */
  readonly models: readonly ModelTotals[];
  /** The length of the trend's periods, chosen to suit the time that the runs span. */
  readonly period: Period;
  /** The periods that have runs, oldest first. */
  readonly trend: readonly PeriodTotals[];
  /** If the runs span under two hours, the same by the minute or, under two minutes, the second. */
  readonly short_trend?: {
    /** The length of its periods. */
    readonly period: "minute" | "second";
    /** The periods that have runs, oldest first. */
    readonly trend: readonly PeriodTotals[];
  };
  /** A warning for each file that could not be read, and is in no count. */
  readonly damaged: readonly Diagnostic[];
}
