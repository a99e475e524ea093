/** Sums up a logs folder in one pass, holding one log at a time. */

import { getOrInsert } from "../../base/maps.ts";
import { type Diagnostic, InputError, type Severity } from "../../core/results/diagnostic.ts";
import type { Validation } from "../../core/results/report.ts";
import { maskCredentials } from "../../core/secrets/mask.ts";
import type { Masked } from "../../core/secrets/masked.ts";
import { RunTally } from "./_run_tally.ts";
import { Decisions } from "./decision.ts";
import { type ItemIds, itemIds } from "./item_id.ts";
import type { Journal } from "./journal.ts";
import type { History, PeriodTotals, RuleTotals } from "./results.ts";
import { type AnyPeriod, periodFor, shortPeriodFor, startOf } from "./time.ts";

type Tallies<Key = string> = Map<Key, RunTally>;

function tallyOf<Key>(tallies: Tallies<Key>, key: Key): RunTally {
  return getOrInsert(tallies, key, () => new RunTally());
}

/** Throws an `InputError` if there is no run to report on: an empty report would look like a pass. */
export function summariseJournal(journal: Journal, since?: Date): Masked<History> {
  const from = since?.toISOString() ?? "";
  const damaged: Diagnostic[] = [];
  const all = new RunTally();
  const suites = new Map<string, Tallies>();
  const models: Tallies<string | undefined> = new Map();
  // The period is known only once every log has been read, so runs are first counted by finer ones.
  const [hours, seconds]: Tallies[] = [new Map(), new Map()];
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
    tallyOf(getOrInsert(suites, log.suite, () => new Map()), log.case).add(log);
    tallyOf(models, log.model).add(log);
    tallyOf(hours, startOf("hour", started_at)).add(log);
    if (shortPeriodFor(first, last)) tallyOf(seconds, startOf("second", started_at)).add(log);
    rules.add(log.validations);
    if (log.routed_to_human) items.add(routed.get(log.run_id)!.item);
  }
  if (first === "") throw nothingToReport(journal.folder, from, last, damaged);

  const decisions = new Decisions(journal.decisions((warning) => damaged.push(warning)), routed);
  const [period, short] = [periodFor(first, last), shortPeriodFor(first, last)];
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
    ...short && { short_trend: { period: short, trend: trendOf(seconds, short) } },
    damaged,
  });
}

function inOrder<V>(groups: ReadonlyMap<string, V>): [string, V][] {
  return [...groups].sort(([a], [b]) => a < b ? -1 : 1);
}

function trendOf(finer: Tallies, period: AnyPeriod): PeriodTotals[] {
  const periods: Tallies = new Map();
  for (const [start, tally] of inOrder(finer)) {
    tallyOf(periods, startOf(period, start)).absorb(tally);
  }
  return [...periods].map(([start, { totals }]) => ({ start, ...totals }));
}

class RuleTally {
  readonly #counts = new Map<
    string,
    { rule: string; severity: Severity; runs: number; failed: number }
  >();

  /** A check may fail in several places, and counts once in a run. */
  add(validations: readonly Validation[]): void {
    for (const [key, own] of Map.groupBy(validations, (one) => `${one.severity} ${one.rule}`)) {
      const [{ rule, severity }] = own;
      const counts = getOrInsert(this.#counts, key, () => ({ rule, severity, runs: 0, failed: 0 }));
      counts.runs++;
      if (own.some(({ passed }) => !passed)) counts.failed++;
    }
  }

  get totals(): RuleTotals[] {
    return Array.from(this.#counts.values(), ({ failed, ...rule }) => {
      const passed = rule.runs - failed;
      return { ...rule, passed, failed, pass_rate: passed / rule.runs };
    }).sort((a, b) => b.failed - a.failed);
  }
}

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
