/** What a suite is held to as a whole, in one form: its budgets, and the minimums of its scores. */

import type { Diagnostic } from "../../results/diagnostic.ts";
import type { BudgetResult, SuiteResult } from "../../results/report.ts";
import type { ScoreLimit, ScoreResult } from "../../results/scores.ts";
import { formatMeasure } from "../../results/units.ts";
import { type Block, type Item, proseTable, type View } from "../blocks.ts";
import { badgeOf, contributorsPhrase, STATUS_WORDS } from "./phrases.ts";
import { limitFigures, measureName, scoreEvidence } from "./scores.ts";

/** The rule that a score under its minimum breaks. */
export const SCORE_RULE = "score";

export interface Gate {
  /** Tells it from the suite's others: `budget min_cases for smoke`, `score mood recall of joy`. */
  readonly title: string;
  readonly status: "passed" | "failed";
  /** The value against the limit. */
  readonly message: string;
  /** The same as an error, for where it is broken. */
  readonly diagnostic: Diagnostic;
  /** What tells it from the other gates of its rule, whatever was measured. */
  readonly identity: readonly string[];
}

export function gatesOf({ budgets, scores }: Pick<SuiteResult, "budgets" | "scores">): Gate[] {
  return [
    ...budgets.map(budgetGate),
    ...scores.flatMap((score) => score.limits.map((limit) => scoreGate(score, limit))),
  ];
}

/** `max_total_cost_usd`, or under `by_tag`, `min_cases for smoke`. */
export function budgetName({ name, tag }: BudgetResult): string {
  return tag === undefined ? name : `${name} for ${tag}`;
}

function budgetGate(budget: BudgetResult): Gate {
  const { name, tag, status, message, place, unit, value, limit } = budget;
  const evidence = [
    { label: "limit", text: value === null ? formatMeasure(limit, unit) : "" },
    { label: unit === "share" ? "not passed" : "most from", text: contributorsPhrase(budget) },
  ].filter(({ text }) => text !== "");
  return {
    title: `budget ${budgetName(budget)}`,
    status,
    message,
    diagnostic: { rule: name, severity: "error", message, place, evidence },
    identity: tag === undefined ? [] : [tag],
  };
}

function scoreGate(score: ScoreResult, limit: ScoreLimit): Gate {
  const { status, message, place, value, min } = limit;
  const unknown = value === null ? [{ label: "minimum", text: String(min) }] : [];
  return {
    title: `score ${score.name} ${measureName(limit)}`,
    status,
    message,
    diagnostic: {
      rule: SCORE_RULE,
      severity: "error",
      message: `in the score ${score.name}, ${message}`,
      place,
      evidence: status === "failed" ? [...unknown, ...scoreEvidence(score, limit)] : [],
    },
    identity: [score.name, measureName(limit)],
  };
}

/** A terminal spells a broken gate out. A page has tables, which it may cut, so those come first. */
export function gateBlocks(
  suite: Pick<SuiteResult, "budgets" | "scores">,
  { isTerminal }: View,
): Block[] {
  if (isTerminal) return [{ kind: "list", items: gatesOf(suite).map(gateItem) }];
  const budgets = failedFirst(suite.budgets).map((budget) => {
    const { status, value, limit, unit, message } = budget;
    const measured = value === null ? message : formatMeasure(value, unit);
    return [
      STATUS_WORDS[status],
      budgetName(budget),
      measured,
      formatMeasure(limit, unit),
      contributorsPhrase(budget),
    ];
  });
  const limits = suite.scores.flatMap(({ name, limits }) =>
    limits.map((limit) => ({ ...limit, name }))
  );
  const minimums = failedFirst(limits).map((limit) => {
    const [measured, least] = limitFigures(limit);
    const { status, name, value, message } = limit;
    return [
      STATUS_WORDS[status],
      name,
      measureName(limit),
      value === null ? message : measured,
      least,
    ];
  });
  return [
    proseTable(["Result", "Budget", "Measured", "Limit", "Cases that weigh most"], budgets),
    proseTable(["Result", "Score", "Measure", "Measured", "Minimum"], minimums),
  ];
}

function gateItem({ title: name, status, message, diagnostic }: Gate): Item {
  return status === "failed"
    ? { badge: badgeOf(status), name, diagnostics: [diagnostic] }
    : { badge: badgeOf(status), name, phrases: [message], evidence: diagnostic.evidence };
}

/** The broken ones first, for the formats that may have to cut a list short. */
export function failedFirst<T extends { readonly status: string }>(items: readonly T[]): T[] {
  return ["failed", "passed", "skipped"].flatMap((wanted) =>
    items.filter(({ status }) => status === wanted)
  );
}
