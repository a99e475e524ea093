/**
 * What `run` adds to a report: each live trial, rule by rule.
 *
 * ```text
 * PASS  forecast · 438 ms · routed to a human
 *       {"result": "Probably rain", "confidence": 0.3}
 *       ok    agent_success         the call completed
 *       warn  confidence_threshold  confidence 0.3 is below 0.7
 * ```
 */

import {
  formatCount,
  formatMs,
  formatUsd,
  plural,
  withoutFloatNoise,
} from "../../../base/text/wording.ts";
import { ownCheck } from "../../engine/harness.ts";
import type { CaseResult, RunResult, SuiteResult, Validation } from "../../results/report.ts";
import type { Badge, View } from "../blocks.ts";
import { STATUS_WORDS } from "./phrases.ts";

/** A run's latency, cost and routing. */
export function runPhrases({ metrics, routed_to_human, resumed, replayed }: RunResult): string[] {
  return [
    metrics.latency_ms !== undefined && formatMs(metrics.latency_ms),
    metrics.cost_usd !== undefined && formatUsd(metrics.cost_usd),
    routed_to_human ? "routed to a human" : "not routed",
    resumed && "resumed",
    replayed !== undefined && "replayed",
  ].filter((phrase) => phrase !== false);
}

/** The phrases of a case's run if it has just one, for the case's own line. */
export function soleRunPhrases({ runs, trials }: CaseResult): string[] {
  return trials === 1 && runs?.length === 1 ? runPhrases(runs[0]) : [];
}

/**
 * A case's runs. Of several, each shows only the rules that did not hold, unless `verbose`. In a
 * terminal one that passes shows those of the harness too, which say what they found.
 */
export function runLines(
  { runs = [], trials }: CaseResult,
  { verbose, isTerminal }: View,
): (string | Badge)[][] {
  const several = trials > 1;
  return runs.flatMap((run) => {
    const isBrief = isTerminal && run.status === "passed";
    const rules = run.validations.filter(({ rule, passed }) =>
      verbose || !passed || (!several && (!isBrief || ownCheck(rule)))
    );
    const width = Math.max(0, ...rules.map(({ rule }) => rule.length));
    const details = rules.map((
      each,
    ) => [outcomeBadge(each), `  ${each.rule.padEnd(width)}  ${each.message}`]);
    if (run.preview !== undefined && (!several || rules.length > 0)) {
      details.unshift([{ text: run.preview, style: "dim" }]);
    }
    if (!several) return details;
    const title = [`trial ${run.trial}`, STATUS_WORDS[run.status], ...runPhrases(run)];
    return [[title.join(" · ")], ...details.map((line) => ["  ", ...line])];
  });
}

function outcomeBadge({ passed, severity }: Validation): Badge {
  if (passed) return { text: "ok  ", style: "green" };
  return severity === "error" ? { text: "fail", style: "red" } : { text: "warn", style: "yellow" };
}

/** `5 runs · 1 routed to a human · $0.02`; nothing for recorded trials. */
export function runTotalPhrases(...suites: readonly SuiteResult[]): string[] {
  let [count, routed, resumed, replayed, cost] = [0, 0, 0, 0, 0];
  for (const { cases } of suites) {
    for (const { runs, skip } of cases) {
      if (!runs && skip === undefined) return [];
      for (const run of runs ?? []) {
        count++;
        if (run.routed_to_human) routed++;
        if (run.resumed) resumed++;
        if (run.replayed) replayed++;
        cost += run.replayed?.spent_usd ?? run.metrics.cost_usd ?? 0;
      }
    }
  }
  return count === 0 ? [] : [
    plural(count, "run"),
    resumed > 0 && `${formatCount(resumed)} resumed`,
    replayed > 0 && `${formatCount(replayed)} replayed`,
    cost > 0 && formatUsd(withoutFloatNoise(cost)),
    `${formatCount(routed)} routed to a human${routed > 0 ? " (see agentproof review)" : ""}`,
  ].filter((phrase) => phrase !== false);
}
