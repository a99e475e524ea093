/** Sets today's results against the baseline, which it only reads, or against other recordings. */

import { commandLine } from "../../base/text/shell.ts";
import { listed } from "../../base/text/wording.ts";
import { inputError } from "../../core/results/diagnostic.ts";
import { Reasons } from "../../core/results/reasons.ts";
import { isFailing, OWN_IN_CASE, OWN_IN_PROBLEM, type Problem } from "../../core/results/report.ts";
import type { Masked } from "../../core/secrets/masked.ts";
import type { OwnFields, Redactor } from "../../core/secrets/redactor.ts";
import type { Observer } from "../../core/suite/check.ts";
import { isFiltered } from "../../core/suite/selection.ts";
import type { SuiteFile } from "../../core/suite/suite.ts";
import { overlapWarnings, readBase, requireShared, sidesOf } from "./_base.ts";
import { type Found, missingCase } from "./_change.ts";
import { ignoredSteps } from "./_diff.ts";
import { baselineRedactor } from "./_masking.ts";
import { fileOf, takeSnapshots } from "./_snapshots.ts";
import { pairOf, Sorter } from "./_sorter.ts";
import { type Baseline, baselineFile, lacksOutputs, readBaseline } from "./file.ts";
import type { CompareOptions } from "./options.ts";
import { type CaseChange, CHANGES, type Comparison, type Significance } from "./results.ts";
import { caseTest, differenceTest, suiteTest } from "./significance.ts";
import { answered, byText, standing } from "./snapshot.ts";

const OWN_IN_CHANGE: OwnFields<CaseChange> = {
  id: "name",
  change: "name",
  before: "name",
  after: "name",
  newly_failing: { rule: "name" },
  no_longer_failing: { rule: "name" },
  problems: OWN_IN_PROBLEM,
  diff: OWN_IN_PROBLEM.evidence,
  whole_values: OWN_IN_PROBLEM.evidence,
  samples: OWN_IN_CASE.samples,
};

const UNANSWERED: Problem = {
  rule: "baseline",
  code: "error",
  severity: "error",
  message: "no trial has an answer, so nothing was compared",
  help: "agentproof check shows why; record the outputs again, and approve them",
};

/** Throws an `InputError` if no verdict can be reached. `plugins` go into the approve command. */
export async function compareSuite(
  suite: string | SuiteFile,
  options: CompareOptions = {},
  observer: Observer = {},
  plugins: readonly string[] = [],
): Promise<Masked<Comparison>> {
  checkNumbers(options);
  const ignored = (options.ignore ?? []).map(ignoredSteps);
  const redactor = baselineRedactor();
  const base = options.base?.length || options.baseRef !== undefined
    ? await readBase(suite, options, redactor, observer)
    : undefined;
  const baseline = base
    ? { cases: base.cases, file: undefined, command: "" }
    : approvedSide(fileOf(suite), options, plugins, redactor);

  const sorter = new Sorter(baseline, ignored, redactor);
  let isAnswered = false;
  const { result, rules, files, gone, retagged } = await takeSnapshots(
    suite,
    { ...options, outputs: true },
    baseline,
    redactor,
    {
      onFiles: observer.onFiles,
      onTrial(subject, result) {
        sorter.addTrial(subject, result);
        observer.onTrial?.(subject, result);
      },
      onSnapshot(snapshot, subject, result) {
        isAnswered ||= answered(standing(snapshot)).trials > 0;
        sorter.addCase(snapshot, subject, result);
      },
    },
  );
  const sides = base && sidesOf(base, files, redactor);
  if (sides && !base.revision?.isEmpty) requireShared(sorter.shared, sides);
  sorter.finish(isFiltered(options), { sides, samples: options.samples });
  for (const each of gone.filter(({ status }) => status !== "skipped")) {
    sorter.found.push({ ...missingCase(each), ...retagged.has(each.id) && { lost_tag: true } });
  }
  if (options.failOnChange && sorter.withoutOutputs.length > 0) {
    const cases = listed(sorter.withoutOutputs, "and", 5);
    throw inputError(
      "baseline",
      `--fail-on-change needs outputs, and there are none for ${cases}`,
      {
        place: { file: baseline.file! },
        help: "approve the whole suite without --no-outputs, or leave out --fail-on-change",
      },
    );
  }

  const level = options.significance;
  const significance = level === undefined ? undefined : suiteTest(sorter.pairs, level);
  const changes = sorter.found.map((found) => weigh(found, significance, options.failOnChange));
  const limits = [
    ...sorter.movements.limits(options.maxCostIncrease, options.maxLatencyIncrease, sides),
    ...sorter.scoreMovements.limits(level),
  ];
  const overlap = base?.revision?.warnings ??
    (base ? overlapWarnings(base, files, redactor, options.strict) : []);
  const isBlocked = changes.some(({ blocking }) => blocking);
  const warnings = [...result.warnings, ...overlap, ...isAnswered || isBlocked ? [] : [UNANSWERED]];
  const holds = !isBlocked &&
    [...result.budgets, ...result.scores, ...limits].every(({ status }) => status === "passed") &&
    warnings.every(({ severity }) => severity === "warning");
  const shown = redactor.withoutLeaks(changes.sort(byUrgency), OWN_IN_CHANGE);
  const reasons = new Reasons();
  for (const change of shown) if (change.blocking) reasons.add(change);
  const counts = CHANGES.map((
    kind,
  ) => [kind, changes.filter(({ change }) => change === kind).length]);
  const comparison = redactor.names<Omit<Comparison, "rules">>({
    status: holds ? "passed" : "failed",
    suite: result.suite,
    file: result.file,
    baseline: sides?.before ?? baseline.file!,
    sides,
    from_cassettes: result.from_cassettes,
    prompts: redactor.withoutLeaks(base?.revision?.prompts, { cases: "name" }),
    summary: Object.fromEntries(counts),
    significance,
    chance: base && differenceTest(sorter.pairs),
    approve_command: baseline.command,
    movements: sorter.movements.results(),
    score_movements: sorter.scoreMovements.scores((label) => redactor.withoutLeaks(label)),
    tag_movements: sorter.scoreMovements.tags(),
    limits,
    budgets: result.budgets,
    scores: result.scores,
    warnings,
    waived: result.waived,
    reasons: reasons.all,
    changes: shown,
    known_failures: sorter.knownFailures.sort((a, b) => byText(a.id, b.id)),
    unchanged: sorter.unchanged.sort(),
  });
  return { ...comparison, rules };
}

/** The baseline's cases and file, and the command that would replace them with today's. */
function approvedSide(
  suiteFile: string,
  options: CompareOptions,
  plugins: readonly string[],
  redactor: Redactor,
): Pick<Baseline, "cases"> & { readonly file: string; readonly command: string } {
  const file = baselineFile(suiteFile, options.baseline);
  const baseline = readBaseline(file);
  const { recordings, cases, tags, strict } = options;
  const command = commandLine(
    "approve",
    ...redactor.names(
      [suiteFile, {
        recordings,
        baseline: [options.baseline ?? []].flat(),
        plugin: plugins,
        case: cases,
        tag: tags,
        strict,
        "no-outputs": baseline && lacksOutputs(baseline),
      }] as const,
    ),
  );
  if (baseline) return { cases: baseline.cases, file, command };
  throw inputError("baseline", `there is no baseline in ${file}`, {
    help: `make one from results that you trust: ${command}`,
  });
}

/** A level of 0 or a limit that is not a number would quietly pass everything. */
function checkNumbers({ significance, maxCostIncrease, maxLatencyIncrease }: CompareOptions): void {
  if (significance !== undefined && !(significance > 0 && significance < 1)) {
    throw inputError("usage", "the significance level must be above 0 and below 1", {
      help: "0.05 is usual",
    });
  }
  for (const limit of [maxCostIncrease, maxLatencyIncrease]) {
    if (limit === undefined || (Number.isFinite(limit) && limit >= 0)) continue;
    throw inputError("usage", "a limit on an increase must be a number from 0 up", {
      help: "write 10 for 10%",
    });
  }
}

/** Decides whether a change fails the comparison. */
function weigh(found: Found, significance?: Significance, failOnChange = false): CaseChange {
  const { change, before, after, unforgivable, errored_more } = found;
  const mayBeNoise = change === "regressed" && !unforgivable && !errored_more;
  const pair = mayBeNoise && pairOf(before!, after!);
  if (significance && pair) {
    const p_value = caseTest(pair, significance.cases);
    const isReal = significance.verdict === "worse" || p_value <= significance.level;
    return { ...found, blocking: isReal || failOnChange, p_value };
  }
  const isWorse = change === "new" ? isFailing(after!) : ["regressed", "missing"].includes(change);
  return { ...found, blocking: isWorse || failOnChange };
}

function byUrgency(a: CaseChange, b: CaseChange): number {
  return Number(b.blocking) - Number(a.blocking) ||
    CHANGES.indexOf(a.change) - CHANGES.indexOf(b.change) || byText(a.id, b.id);
}
