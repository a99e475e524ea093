/** Decides how one case differs from its baseline. */

import { truncate } from "../../base/text/wording.ts";
import { ownCheck } from "../../core/engine/harness.ts";
import { isFailing, type Problem } from "../../core/results/report.ts";
import type { CaseChange, Change, FailedCheck, Standing } from "./results.ts";
import { answered, knownFailure, passRate, standing, voidedBy } from "./snapshot.ts";
import type { Snapshot, StoredViolation } from "./snapshot.ts";

const SUBJECT_WIDTH = 100;

/** A change, before it is decided whether it fails the comparison. */
export type Found = Omit<CaseChange, "blocking">;

/** What today's check has to show of a case. */
export type Today = Pick<CaseChange, "problems" | "samples">;

const NOTHING = {
  unforgivable: false,
  errored_more: false,
  newly_failing: [],
  no_longer_failing: [],
  problems: [],
  diff: [],
};

/** An approved case that is gone or, with `after`, skipped. */
export function missingCase(before: Snapshot, after?: Snapshot): Found {
  const sides = { before: standing(before), after: after && standing(after) };
  return { ...NOTHING, id: before.id, change: "missing", ...sides };
}

/** A case that the baseline lacks or, with `before`, has as skipped. */
export function newCase(after: Snapshot, today: Today, before?: Snapshot): Found {
  const sides = { before: before && standing(before), after: standing(after) };
  const found: Found = { ...NOTHING, id: after.id, change: "new", ...sides };
  return isFailing(after) ? { ...found, ...knownFailure(after), ...today } : found;
}

/** How a case that was judged on both sides differs, if it does. */
export function changeOf(
  before: Snapshot,
  after: Snapshot,
  today: Today,
  shown: Pick<CaseChange, "diff" | "whole_values">,
  remask: (text: string) => string,
): Found | undefined {
  const added = [
    ...difference(after.failed_checks, before.failed_checks),
    ...spread(before, after),
  ];
  // A check that was not made has not begun to hold.
  const isUnjudged = after.status === "errored" || added.some(voidedBy);
  const resolved = isUnjudged ? [] : difference(before.failed_checks, after.failed_checks);
  const unforgivable = after.trials === 0 ? before.trials > 0 : leaksMore(before, after);
  const [was, now] = [standing(before), standing(after)];
  const errored_more = errorRate(now) > errorRate(was);
  const rise = passRate(after) - passRate(before);
  // Fewer errors can lift the pass rate of an agent whose answers got worse.
  const fell = rise < 0 || passRate(answered(now)) < passRate(answered(was));
  const [wasFailing, fails] = [isFailing(before), isFailing(after)];

  let change: Change;
  if (unforgivable || errored_more || added.length > 0 || fell || (fails && !wasFailing)) {
    change = "regressed";
  } else if (rise > 0 || (wasFailing && !fails)) change = "fixed";
  else if (shown.diff.length + resolved.length > 0 || before.status !== after.status) {
    change = "changed";
  } else return undefined;

  const costs = [before, after].map(({ metrics }) => metrics.cost_usd);
  // What was failing already is no news, unless it is all that there is to show.
  const isNews = ({ rule }: Problem) =>
    added.some((each) => each.rule === rule) || (errored_more && ownCheck(rule)?.voids === "trial");
  const news = added.length > 0 || errored_more ? today.problems.filter(isNews) : today.problems;
  return {
    id: after.id,
    change,
    unforgivable,
    errored_more,
    before: was,
    after: now,
    newly_failing: added.map((failure) => describe(failure, remask)),
    no_longer_failing: resolved.map((failure) => describe(failure, remask)),
    ...change === "regressed" ? { ...today, problems: news } : { problems: [] },
    ...shown,
    ...costs.every((cost) => cost !== undefined) && costs[0] !== costs[1] &&
      { cost_usd: { before: costs[0], after: costs[1] } },
  };
}

function errorRate({ trials, trials_errored }: Standing): number {
  return trials_errored / (trials || 1);
}

function difference(
  failures: readonly StoredViolation[],
  others: readonly StoredViolation[],
): StoredViolation[] {
  const keys = new Set(others.map(({ key }) => key));
  return failures.filter(({ key }) => !keys.has(key));
}

/** The checks that fail more of the answers, in a case whose pass rate can fall no further. */
function spread(before: Snapshot, after: Snapshot): StoredViolation[] {
  if (passRate(before) > 0 || passRate(after) > 0) return [];
  const [was, now] = [before, after].map((each) => answered(standing(each)).trials);
  const approved = new Map(before.failed_checks.map(({ key, trials }) => [key, trials / was]));
  return after.failed_checks.filter((failure) =>
    !voidedBy(failure) && failure.trials / now > (approved.get(failure.key) ?? Infinity)
  );
}

/** Whether some security check fails in a greater share of the trials than was approved. */
function leaksMore(before: Snapshot, after: Snapshot): boolean {
  const approved = new Map(before.failed_checks.map((f) => [f.key, f.trials / before.trials]));
  return after.failed_checks.some(({ security, key, trials }) =>
    security && trials / after.trials > (approved.get(key) || 0)
  );
}

function describe(
  { rule, subject = [] }: StoredViolation,
  remask: (text: string) => string,
): FailedCheck {
  const [first, ...rest] = subject.map((part) => truncate(remask(part), SUBJECT_WIDTH));
  if (first === undefined) return { rule };
  return { rule, subject: rest.length > 0 ? `${first} (${rest.join(", ")})` : first };
}
