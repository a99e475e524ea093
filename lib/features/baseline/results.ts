/** The results of approving and comparing. Field names are those of the JSON output. */

import type { Evidence } from "../../core/results/diagnostic.ts";
import type {
  BudgetResult,
  CaseStatus,
  Problem,
  RuleInfo,
  Sample,
  SuiteResult,
  Unit,
  Waiver,
} from "../../core/results/report.ts";
import type { ScoreKind, ScoreResult, ScoreValues } from "../../core/results/scores.ts";

/** How a case differs from its baseline. */
export type Change = "regressed" | "fixed" | "missing" | "new" | "changed";

/** The kinds of change, in the order that reports count them. */
export const CHANGES: readonly Change[] = ["regressed", "fixed", "missing", "new", "changed"];

/** How a case stands on one side of a comparison. */
export interface Standing {
  /** The verdict. */
  readonly status: CaseStatus;
  /** How many trials were judged. */
  readonly trials: number;
  /** How many of them passed. */
  readonly trials_passed: number;
  /** How many gave no answer to judge. Under the harness, those cut off or refused count too. */
  readonly trials_errored: number;
}

/** One thing that a contract asks for and did not get. */
export interface FailedCheck {
  /** The name of the check. */
  readonly rule: string;
  /** Which path, text or tool, where the check has several. */
  readonly subject?: string;
}

/** A case that is not as it was approved. Everything in it is masked. */
export interface CaseChange {
  /** The case's id. */
  readonly id: string;
  /** How it differs. */
  readonly change: Change;
  /** It fails the comparison. */
  readonly blocking: boolean;
  /** Its recording is newly missing, or a security check fails newly or more often. */
  readonly unforgivable: boolean;
  /** A greater share of its trials errored than was approved, which blocks at any level. */
  readonly errored_more: boolean;
  /** It is missing only because it no longer has the tag that was asked for. */
  readonly lost_tag?: boolean;
  /** The baseline's verdict; absent if the baseline lacks the case. */
  readonly before?: Standing;
  /** Today's verdict; absent if the case is gone. */
  readonly after?: Standing;
  /** What fails today and did not in the baseline. */
  readonly newly_failing: readonly FailedCheck[];
  /** What failed in the baseline and does not today. */
  readonly no_longer_failing: readonly FailedCheck[];
  /** Today's problems, for a case that regressed or is new and fails. */
  readonly problems: readonly Problem[];
  /** How its output and calls differ: `-` opens a line of the baseline, `+` one of today. */
  readonly diff: readonly Evidence[];
  /** The mean cost of its trials on each side, in US dollars, if it has moved. */
  readonly cost_usd?: { readonly before: number; readonly after: number };
  /** Under `samples`, both sides of each diff that is cut. Only a page shows these. */
  readonly whole_values?: readonly Evidence[];
  /** Under `samples`, some of today's trials, if it has `problems` and there was room. */
  readonly samples?: readonly Sample[];
  /** Under a significance level, that of its own trials, corrected for the number of cases. */
  readonly p_value?: number;
}

/** A change in a system prompt, the tools or the settings that a model is sent. */
export interface PromptChange {
  /** The ids of the cases that have it. */
  readonly cases: readonly string[];
  /** `-` opens a line of the base, and `+` one of today. */
  readonly lines: readonly string[];
}

/** A case that fails today as it did when it was approved. It does not fail the comparison. */
export interface KnownFailure {
  /** The case's id. */
  readonly id: string;
  /** It fails a security check or has no recording. */
  readonly unforgivable: boolean;
}

/** A mean over the cases that have the measure on both sides. */
export interface Movement {
  /** What is measured. All but the pass rate are per trial. */
  readonly name: "pass_rate" | "cost_usd" | "latency_ms" | "tokens";
  /** The unit of the two means. */
  readonly unit: Unit;
  /** How many cases the means are over. */
  readonly cases: number;
  /** The baseline's mean. */
  readonly before: number;
  /** Today's mean. */
  readonly after: number;
  /** The rise, in percent of `before`; `null` for a rise from zero. */
  readonly increase_percent: number | null;
}

/** Whether chance explains a difference either way, by an exact paired test at the level 0.05. */
export interface Chance {
  /** How many cases fell. */
  readonly worse: number;
  /** How many rose. */
  readonly better: number;
  /** The chance that an unchanged agent differs this much, in either direction. */
  readonly p_value: number;
  /** With `too_little_data`, so few cases moved that all of them going one way would prove nothing. */
  readonly verdict: "worse" | "better" | "within_noise" | "too_little_data";
}

/** A score on both sides, over the cases that have it on both. */
export interface ScoreMovement {
  /** The score's name. */
  readonly name: string;
  /** How it is measured. */
  readonly by: ScoreKind;
  /** How many cases it is over. */
  readonly cases: number;
  /** How many more are on both sides, but were approved without this score. */
  readonly lacking: number;
  /** The baseline's values. Of a classification that was approved without outputs, only `accuracy`. */
  readonly before: ScoreValues;
  /** Today's values for the same measures. */
  readonly after: ScoreValues;
  /** Whether chance explains the difference in the accuracy or the mean. */
  readonly chance: Chance;
}

/** The cases that have a tag today, and are on both sides. */
export interface TagMovement {
  /** The tag. */
  readonly tag: string;
  /** How many cases have it. */
  readonly cases: number;
  /** How many of them passed in the baseline. */
  readonly passed_before: number;
  /** How many pass today. */
  readonly passed_after: number;
}

/** The two sides of a comparison with `base`, named by their files. */
export interface Sides {
  /** The base. */
  readonly before: string;
  /** Today's recordings, or the suite if it holds its own trials. */
  readonly after: string;
}

/** How a movement fared against the most that it may rise, or a score against a significance level. */
export interface IncreaseLimit {
  /** Which limit. */
  readonly name: "max_cost_increase" | "max_latency_increase" | "significance";
  /** Under `significance`, which score. */
  readonly score?: string;
  /** The verdict. It is `failed` too if some case lacks the measure on either side. */
  readonly status: "passed" | "failed";
  /** The limit in percent, or the level. */
  readonly limit: number;
  /** The movement against the limit, in words. */
  readonly message: string;
}

/** Whether chance explains the regressions, by an exact paired test of how far the cases moved. */
export interface Significance {
  /** The greatest p-value that counts as worse. */
  readonly level: number;
  /** The chance that an unchanged agent does this badly or worse. */
  readonly p_value: number;
  /** How many cases have trials on both sides. Errored trials are left out of the test. */
  readonly cases: number;
  /** How many of them have a lower pass rate today. */
  readonly worse: number;
  /** How many have a higher one. */
  readonly better: number;
  /** With `too_little_data`, so few cases moved that all of them falling would prove nothing. */
  readonly verdict: "worse" | "within_noise" | "too_little_data";
}

/** Today's results of one suite, set against its baseline. */
export interface Comparison {
  /** `failed` if a change is blocking, or a budget, a score or a limit is broken. */
  readonly status: "passed" | "failed";
  /** The suite's name. */
  readonly suite: string;
  /** The suite's file. */
  readonly file: string;
  /** The baseline's file or, with `base`, the name of that side. */
  readonly baseline: string;
  /** Present with `base`. */
  readonly sides?: Sides;
  /** The trials were read from cassettes, and the agent was not run. */
  readonly from_cassettes?: boolean;
  /** With `baseRef`, how what the agent tells its models has changed, each change once. */
  readonly prompts?: readonly PromptChange[];
  /** How many cases changed in each way. */
  readonly summary: Readonly<Record<Change, number>>;
  /** The cases that changed: the blocking ones first, then by kind and by id. */
  readonly changes: readonly CaseChange[];
  /** Why the blocking changes newly fail, the commonest reason first. */
  readonly reasons: SuiteResult["reasons"];
  /** The ids of the other cases that were judged. */
  readonly unchanged: readonly string[];
  /** The cases, changed or not, that still fail and did not regress. */
  readonly known_failures: readonly KnownFailure[];
  /** Pass rate, cost, latency and tokens, as far as both sides have them. */
  readonly movements: readonly Movement[];
  /** How each score moved. */
  readonly score_movements: readonly ScoreMovement[];
  /** How each tag's pass rate moved, in the order of the tags. */
  readonly tag_movements: readonly TagMovement[];
  /** With `base`, whether chance explains the difference in the pass rate. */
  readonly chance?: Chance;
  /** The limits on those movements that were asked for. */
  readonly limits: readonly IncreaseLimit[];
  /** The suite's own budgets, measured on today's results. */
  readonly budgets: readonly BudgetResult[];
  /** The suite's scores against their minimums, measured on today's results. */
  readonly scores: readonly ScoreResult[];
  /** Probable slips in the suite itself. Under `strict` they are errors. */
  readonly warnings: readonly Problem[];
  /** The default checks that today's cases waive. */
  readonly waived: readonly Waiver[];
  /** The checks that were available, by name. The JSON output leaves them out. */
  readonly rules: ReadonlyMap<string, RuleInfo>;
  /** Present if a significance level was given. */
  readonly significance?: Significance;
  /** The command that would make today's results the baseline, for a POSIX shell; empty with `base`. */
  readonly approve_command: string;
}

/** What approving did. */
export interface Approval {
  /** The suite's name. */
  readonly suite: string;
  /** The baseline's file. */
  readonly baseline: string;
  /** The trials were read from cassettes, and the agent was not run. */
  readonly from_cassettes?: boolean;
  /** False if the file already held just these results. */
  readonly written: boolean;
  /** Whether outputs and tool calls were recorded. */
  readonly outputs: boolean;
  /** How many cases were approved. */
  readonly cases: number;
  /** How many cases outside the filters were kept as they were. */
  readonly kept: number;
  /** How many cases were dropped because the suite no longer has them. */
  readonly removed: number;
  /** The approved cases that fail. */
  readonly known_failures: readonly KnownFailure[];
  /** The suite's own budgets. Approving does not excuse a broken one. */
  readonly budgets: readonly BudgetResult[];
  /** The suite's scores. Nor does it excuse one that is under its minimum. */
  readonly scores: readonly ScoreResult[];
  /** Probable slips in the suite itself. Under `strict` they are errors. */
  readonly warnings: readonly Problem[];
}
