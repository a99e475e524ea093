/** The wording that the formats of a comparison share, so that they cannot drift apart. */

import { formatCount, formatP, formatUsd, listed, plural } from "../../../base/text/wording.ts";
import {
  diagnosticsOf,
  FROM_CASSETTES,
  STATUS_WORDS,
} from "../../../core/reporters/check/phrases.ts";
import { SCREENFUL } from "../../../core/reporters/check/reasons.ts";
import type { Diagnostic, Evidence } from "../../../core/results/diagnostic.ts";
import { isFailing } from "../../../core/results/report.ts";
import { formatMeasure } from "../../../core/results/units.ts";
import type {
  CaseChange,
  Comparison,
  FailedCheck,
  IncreaseLimit,
  KnownFailure,
  Movement,
  Significance,
  Standing,
} from "../results.ts";

const MOST_NAMED = 10;

/** Heads a comparison's reasons, which are those of its blocking changes alone. */
export const REASONS_TITLE = "What newly fails";

/** For a format that may run out of room, so that a common reason does not crowd out a rare one. */
export function examplesFirst({ changes, reasons }: Comparison): readonly CaseChange[] {
  if (changes.length <= SCREENFUL) return changes;
  const ids = new Set(reasons.flatMap(({ examples }) => examples));
  return changes.toSorted((a, b) => Number(ids.has(b.id)) - Number(ids.has(a.id)));
}

/** How many cases changed in each way, and how many did not. */
export function countsOf({ summary, unchanged }: Comparison): [word: string, count: number][] {
  return Object.entries({ ...summary, unchanged: unchanged.length });
}

/** `1 regressed`, `2 fixed`, `9 unchanged`: each count that is not zero. */
export function countPhrases(comparison: Comparison): string[] {
  return countsOf(comparison)
    .filter(([, count]) => count > 0).map(([word, count]) => `${formatCount(count)} ${word}`)
    .concat(comparison.from_cassettes ? FROM_CASSETTES : []);
}

function standingPhrase({ status, trials, trials_passed, trials_errored }: Standing): string {
  if (trials <= 1) return STATUS_WORDS[status];
  const errors = trials_errored > 0 ? ` (${trials_errored} errored)` : "";
  return `${STATUS_WORDS[status]} ${trials_passed}/${trials}${errors}`;
}

/** What there is to say of a change beyond its kind: `was PASS, now FAIL`. */
export function changePhrases(change: CaseChange): string[] {
  const { before, after, blocking, unforgivable, errored_more, p_value, cost_usd } = change;
  const [was, now] = [before && standingPhrase(before), after && standingPhrase(after)];
  const moved = was === now
    ? `still ${now}`
    : `was ${was}, now ${now ?? (change.lost_tag ? "without its tag" : "gone")}`;
  return [
    was === undefined ? now! : moved,
    unforgivable && (after?.trials === 0 ? "no recording" : "a security check failed"),
    errored_more && "more trials errored",
    cost_usd !== undefined && `${formatUsd(cost_usd.before)} → ${formatUsd(cost_usd.after)}`,
    p_value !== undefined && p_value < 1 && `${formatP(p_value)} on its own trials`,
    change.change === "regressed" && !blocking && "may be noise",
  ].filter((phrase) => phrase !== false);
}

/** The checks that began or ceased to fail, and then the diff. */
export function changeEvidence({ newly_failing, no_longer_failing, diff }: CaseChange): Evidence[] {
  const named = (label: string, checks: readonly FailedCheck[]) => {
    const names = checks.map(({ rule, subject }) => subject ? `${rule} ${subject}` : rule);
    return names.length > 0 ? [{ label, text: listed(names, "and", MOST_NAMED) }] : [];
  };
  return [
    ...named("newly fails", newly_failing),
    ...named("no longer fails", no_longer_failing),
    ...diff,
  ];
}

/** A change's problems as people should see them. Those that do not block only warn. */
export function changeDiagnostics({ problems, blocking }: CaseChange): Diagnostic[] {
  return diagnosticsOf({ problems, status: blocking ? "failed" : "passed" });
}

const MOVEMENT_NAMES: Record<Movement["name"], string> = {
  pass_rate: "pass rate",
  cost_usd: "mean cost",
  latency_ms: "mean latency",
  tokens: "mean tokens",
};

function signed(value: number): string {
  const tenths = Math.round(Math.abs(value) * 10) / 10;
  return `${value < 0 ? "-" : "+"}${tenths === 0 ? "<0.1" : formatCount(tenths)}`;
}

/** A change in a share: `-2.3 points`. */
export function pointsPhrase(rise: number): string {
  return `${signed(rise * 100)} points`;
}

/** What heads the figures of each side. */
export function sideTitles({ sides }: Comparison): [before: string, after: string] {
  return sides ? [sides.before, sides.after] : ["Baseline", "Today"];
}

/** `lstm.csv → cnn.csv` with `--base`. */
export function sidePhrases({ sides }: Comparison): string[] {
  return sides ? [`${sides.before} → ${sides.after}`] : [];
}

/** `in the baseline too`, or in the base's files. */
export function knownPhrase({ sides }: Comparison): string {
  return `in ${sides ? sides.before : "the baseline"} too`;
}

/** `max_cost_increase`, or `significance for mood`. */
export function limitName({ name, score }: IncreaseLimit): string {
  return score === undefined ? name : `${name} for ${score}`;
}

/** Cases that only feed a score all pass, and 100% on both sides would hide that the score fell. */
export function shownMovements({ movements, scores }: Comparison): readonly Movement[] {
  return movements.filter(({ name, before, after }) =>
    name !== "pass_rate" || scores.length === 0 || before < 1 || after < 1
  );
}

/** A movement's name, its two values, the step between them and the cases that it is over. */
export function movementCells(movement: Movement): [string, string, string, string, string] {
  const { name, unit, cases, before, after, increase_percent } = movement;
  const step = unit === "share"
    ? pointsPhrase(after - before)
    : increase_percent === null
    ? "from zero"
    : `${signed(increase_percent)}%`;
  // A mean has more digits than anyone reads.
  const shown = (value: number) =>
    formatMeasure(unit === "usd" ? Number(value.toPrecision(4)) : value, unit);
  const cells = [shown(before), shown(after), before === after ? "same" : step] as const;
  return [MOVEMENT_NAMES[name], ...cells, plural(cases, "case")];
}

/** What the test over the cases found, in plain words. */
export function significancePhrase(significance: Significance): string {
  const { level, p_value, cases, worse, better, verdict } = significance;
  const counts = `of ${plural(cases, "case")}, ${formatCount(worse)} fell and ` +
    `${formatCount(better)} rose (${formatP(p_value)}, level ${level})`;
  if (worse === 0) return `No pass rate fell: ${counts}.`;
  const weighed = `${counts}. Each case counts by how far it moved.`;
  if (verdict === "worse") return `The suite got worse: ${weighed}`;
  if (verdict === "within_noise") return `Chance can explain the suite's movement: ${weighed}`;
  return `Too little data to tell whether the suite got worse: ${counts}. So few cases moved ` +
    "that chance could explain all of them falling; add cases or trials.";
}

/** Why the test can disagree with the pass rates that are shown, which count errored trials. */
function errorsPhrase({ changes, sides }: Comparison): string | undefined {
  if (!changes.some(({ before, after }) => before?.trials_errored || after?.trials_errored)) return;
  const { length } = changes.filter(({ errored_more }) => errored_more);
  const blocked = ` ${plural(length, "case has", "cases have")} a greater share of them than ` +
    `${sides ? "the base has" : "was approved"}, which fails at any level.`;
  return `Errored trials are not noise, so the test leaves them out.${length > 0 ? blocked : ""}`;
}

/** Names the failures that no pass rate would forgive, so that approving never hides one. */
export function unforgivablePhrase(failures: readonly KnownFailure[]): string | undefined {
  const ids = failures.filter(({ unforgivable }) => unforgivable).map(({ id }) => id);
  if (ids.length === 0) return undefined;
  return `Approved with a failed security check or no recording: ${
    listed(ids, "and", MOST_NAMED)
  }.`;
}

/** The cases that fail on both sides. Those that got worse are not among the known failures. */
function stillFailingPhrase(comparison: Comparison): string | undefined {
  const { length: worse } = comparison.changes.filter(({ change, before, after }) =>
    change === "regressed" && before && after && isFailing(before) && isFailing(after)
  );
  const all = comparison.known_failures.length + worse;
  if (all === 0) return undefined;
  const which = worse === all ? "" : ` ${formatCount(worse)} of them`;
  const regressed = worse > 0 ? `, and${which} got worse` : "";
  return `${plural(all, "case fails", "cases fail")} ${knownPhrase(comparison)}${regressed}.`;
}

/** The sentences that follow the movements. */
export function closingPhrases(comparison: Comparison): string[] {
  const { significance } = comparison;
  return [
    significance && significancePhrase(significance),
    significance && errorsPhrase(comparison),
    stillFailingPhrase(comparison),
    unforgivablePhrase(comparison.known_failures),
  ].filter((phrase) => typeof phrase === "string");
}

/** Whether approving would settle anything. It does not mend a broken budget. */
export function isWorthApproving({ changes, limits, sides }: Comparison): boolean {
  return !sides && (changes.length > 0 || limits.some(({ status }) => status === "failed"));
}

/** Each change of a prompt, with the cases that have it. */
export function promptEvidence({ prompts = [] }: Comparison): Evidence[] {
  return prompts.map(({ cases, lines }) => ({ label: `in ${listed(cases, "and", 5)}`, lines }));
}
