import type { CheckOptions } from "../../core/suite/check.ts";

/** How to approve. With `cases` or `tags`, the baseline's other cases are kept as they are. */
export interface ApproveOptions extends CheckOptions {
  /** The baseline's file; by default `x.baseline.json` beside `x.suite.json`. */
  readonly baseline?: string;
  /** `false` keeps only verdicts and metrics. */
  readonly outputs?: boolean;
}

/** How to compare. With `cases` or `tags`, the baseline's other cases are left out. */
export interface CompareOptions extends CheckOptions {
  /** The baseline's file; by default `x.baseline.json` beside `x.suite.json`. */
  readonly baseline?: string;
  /** Files or globs of recordings that are the other side, in place of a baseline. */
  readonly base?: readonly string[];
  /** A git revision, whose recordings or cassettes are the other side. */
  readonly baseRef?: string;
  /** Every change fails the comparison, not only those for the worse. */
  readonly failOnChange?: boolean;
  /** Paths into the output, or into `@calls`, whose differences do not count as changes. */
  readonly ignore?: readonly string[];
  /** The most that the mean cost may rise, in percent. */
  readonly maxCostIncrease?: number;
  /** The most that the mean latency may rise, in percent. */
  readonly maxLatencyIncrease?: number;
  /** Regressions fail only if chance explains them with at most this p-value, such as 0.05. */
  readonly significance?: number;
}
