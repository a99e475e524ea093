/** Sums up a logs folder in one pass, holding one log at a time. */

import { type Diagnostic, InputError, type Severity } from "../../core/results/diagnostic.ts";
import type { Validation } from "../../core/results/report.ts";
import { maskCredentials } from "../../core/secrets/mask.ts";
import type { Masked } from "../../core/secrets/masked.ts";
import { RunTally } from "./_run_tally.ts";
import { Decisions } from "./decision.ts";
import { type ItemIds, itemIds } from "./item_id.ts";
import type { Journal } from "./journal.ts";
import type { History, Period, PeriodTotals, RuleTotals } from "./results.ts";
import { periodFor, startOf } from "./time.ts";

/** A map that makes what it lacks. */
class Groups<K, V> extends Map<K, V> {
  constructor(readonly make: () => V) {
    super();
  }

  of(key: K): V {
    return this.get(key) ?? this.set(key, this.make()).get(key)!;
  }
}

const tallies = <K>() => new Groups<K, RunTally>(() => new RunTally());

/** Throws an `InputError` if there is no run to report on: an empty report would look like a pass. */
export function summariseJournal(journal: Journal, since?: Date): Masked<History> {
  const from = since?.toISOString() ?? "";
  const damaged: Diagnostic[] = [];
  const all = new RunTally();
  const suites = new Groups<string, Groups<string, RunTally>>(tallies);
  const [models, hours] = [tallies<string | undefined>(), tallies<string>()];
  const seconds = tallies<string>();
  const rules = new RuleTally();
  const routed = new Map<string, ItemIds>();
  const items = new Set<string>();
  let [first, last] = ["", ""];

  for (const log of journal.logs((warning) => damaged.push(warning))) {
    const { started_at } = log;
    if (started_at > last) last = started_at;
    // A decision may have been made on a run from before the time that is covered.
    if (log.routed_to_human) routed.set(log.run_id, itemIds(log));
    if (started_at < from) continue;
    if (first === "" || started_at < first) first = started_at;
    all.add(log);
    suites.of(log.suite).of(log.case).add(log);
    models.of(log.model).add(log);
    hours.of(started_at.slice(0, "2026-01-31T09".length)).add(log);
    if (isShort(first, last)) {
      seconds.of(started_at.slice(0, "2026-01-31T09:00:00".length)).add(log);
    }
    rules.add(log.validations);
    if (log.routed_to_human) items.add(routed.get(log.run_id)!.item);
  }
  if (first === "") throw nothingToReport(journal.folder, from, last, damaged);

  const decisions = new Decisions(journal.decisions((warning) => damaged.push(warning)), routed);
  const period = periodFor(first, last);
  // Logs are masked when they are written, but files are copied and edited.
  return maskCredentials<History>({
    since: from || null,
    first_run_at: first,
    last_run_at: last,
    summary: all.totals,
    reviews: decisions.totals(items),
    rules: rules.totals,
    cases: inOrder(suites).flatMap(([suite, cases]) =>
      inOrder(cases).map(([id, { totals }]) => ({ suite, case: id, ...totals }))
    ).sort((a, b) =>
      b.failed - a.failed || b.routed_to_human - a.routed_to_human ||
      (a.scores?.[0].value ?? 1) - (b.scores?.[0].value ?? 1)
    ),
    models: [...models].map(([model, { totals }]) => ({
      model: model ?? null,
      ...totals,
    })).sort((a, b) => b.runs - a.runs),
    period,
    trend: trendOf(hours, period),
    ...isShort(first, last) && { short_trend: shortTrendOf(seconds, first, last) },
    damaged,
  });
}

function inOrder<V>(groups: ReadonlyMap<string, V>): [string, V][] {
  return [...groups].sort(([a], [b]) => a < b ? -1 : 1);
}

/** The period is known only once every log has been read, so runs are first counted by the hour. */
function trendOf(hours: ReadonlyMap<string, RunTally>, period: Period): PeriodTotals[] {
  const periods = tallies<string>();
  for (const [hour, tally] of inOrder(hours)) {
    periods.of(startOf(period, `${hour}:00Z`)).absorb(tally);
  }
  return [...periods].map(([start, { totals }]) => ({ start, ...totals }));
}

/** By the hour, such runs would make one or two points, and no trend. */
function isShort(first: string, last: string, minutes = 120): boolean {
  return Date.parse(last) - Date.parse(first) < minutes * 60_000;
}

function shortTrendOf(
  seconds: ReadonlyMap<string, RunTally>,
  first: string,
  last: string,
): History["short_trend"] {
  const period = isShort(first, last, 2) ? "second" : "minute";
  const periods = tallies<string>();
  for (const [second, tally] of inOrder(seconds)) {
    periods.of(`${period === "second" ? second : second.replace(/\d\d$/, "00")}.000Z`).absorb(
      tally,
    );
  }
  return { period, trend: [...periods].map(([start, { totals }]) => ({ start, ...totals })) };
}

class RuleTally {
  #run = 0;
  /** A check may fail in several places, so each rule remembers the last runs it was counted in. */
  readonly #counts = new Groups<string, Groups<Severity, Record<Count, number>>>(() =>
    new Groups(() => ({ runs: 0, failed: 0, lastRun: 0, lastFailure: 0 }))
  );

  add(validations: readonly Validation[]): void {
    const run = ++this.#run;
    for (const { rule, severity, passed } of validations) {
      const counts = this.#counts.of(rule).of(severity);
      if (counts.lastRun !== run) counts.runs++;
      if (!passed && counts.lastFailure !== run) counts.failed++;
      counts.lastRun = run;
      if (!passed) counts.lastFailure = run;
    }
  }

  get totals(): RuleTotals[] {
    return [...this.#counts].flatMap(([rule, severities]) =>
      [...severities].map(([severity, { runs, failed }]) => ({
        rule,
        severity,
        runs,
        passed: runs - failed,
        failed,
        pass_rate: (runs - failed) / runs,
      }))
    ).sort((a, b) => b.failed - a.failed);
  }
}

type Count = "runs" | "failed" | "lastRun" | "lastFailure";

const MOST_NAMED = 10;

function nothingToReport(
  folder: string,
  since: string,
  latest: string,
  damaged: readonly Diagnostic[],
): InputError {
  const [message, help] = latest === ""
    ? [
      `there are no ${damaged.length > 0 ? "readable " : ""}run logs in ${folder}`,
      "agentproof run SUITE writes them; name another folder with --logs DIR",
    ]
    : [`no run in ${folder} began since ${since}`, `the latest began at ${latest}`];
  return new InputError([
    ...damaged.slice(0, MOST_NAMED),
    { rule: "journal", severity: "error", message, help },
  ]);
}
