/** Drafts a contract from recordings: surveys them, writes what they share, and tries it on them. */

import type { Json, JsonObject } from "../../base/json/value.ts";
import { formatCount, listed, plural } from "../../base/text/wording.ts";
import { statIfExists } from "../../core/io/files.ts";
import { type Diagnostic, InputError, inputError } from "../../core/results/diagnostic.ts";
import type { Report } from "../../core/results/report.ts";
import type { Masked } from "../../core/secrets/masked.ts";
import { suiteNameOf } from "../../core/suite/files.ts";
import type { SuiteFile } from "../../core/suite/suite.ts";
import { mutateSuites, type MutationProgress } from "../mutate/mutate.ts";
import type { MutationReport } from "../mutate/results.ts";
import { isSensitive } from "../survey/copying.ts";
import { Survey } from "../survey/survey.ts";
import { type AnswerCheck, comparisonOf, scoresOf, toleranceOf } from "./_comparison.ts";
import { conductOf } from "./_conduct.ts";
import { locate } from "./files.ts";
import { Terms } from "./_terms.ts";
import { checkDraft, openDraft, readTrials, Shortfalls } from "./_trial_run.ts";
import type { Evidence } from "./evidence.ts";
import { layOut } from "./layout.ts";

/** How to draft. */
export interface DraftOptions {
  /** Where the draft is to be saved. Its recordings are named relative to it. */
  readonly file?: string;
  /** Where a trial's keys are in a record, as in a suite. What it leaves open is guessed. */
  readonly map?: Readonly<Record<string, string>>;
  /** Called after each mutant, while the draft is being scored. */
  onProgress?(progress: MutationProgress): void;
}

/** A suite drafted from recordings. Nothing has been written. */
export interface Draft {
  /** Where it is to be saved. */
  readonly file: string;
  /** The suite. */
  readonly suite: JsonObject;
  /** The suite as the text of that file, in JSON or YAML. */
  readonly text: string;
  /** Its verdict on the recordings, which fail only for a credential, an errored trial or blanks alone. */
  readonly report: Report;
  /** Errors for what fails the recordings, and warnings for what the draft leaves unchecked. */
  readonly diagnostics: readonly Diagnostic[];
  /** What it would miss, as `mutate` finds it but with no suggestions. Absent if no trial passes. */
  readonly mutation?: MutationReport;
}

/** `out.suite.json` for `logs/out.jsonl`. */
export function defaultFile(paths: readonly string[]): string {
  const name = paths.length === 1 && statIfExists(paths[0])?.isFile
    ? suiteNameOf(paths[0]).replace(/(?<=.)\.recordings$/, "")
    : "draft";
  return `${isSensitive(name) ? "draft" : name}.suite.json`;
}

/** Throws an `InputError` if the recordings cannot be read, or hold nothing to draft from. */
export async function draftFrom(
  paths: readonly string[],
  options: DraftOptions,
): Promise<Draft & { readonly text: Masked }> {
  const { file = defaultFile(paths) } = options;
  const { files, recordings } = await locate(paths, file, options.map);

  const survey = new Survey();
  await readTrials({ recordings }, file, files, ({ id }, trial) => survey.add(id, trial));
  const terms = new Terms(survey);
  if (survey.trials === 0 || Object.keys(terms.checks).length === 0) {
    const fault = survey.trials === 0 ? "every trial errored" : "the trials have nothing in common";
    throw inputError("recordings", `${fault}, so there is nothing to draft from`, {
      help: "record some good outputs first, or say where they are with --map actual=PATH",
    });
  }

  const waive = [...survey.waivers];
  const waiving: JsonObject = waive.length > 0 ? { waive } : {};
  if (waive.length > 0) {
    terms.notes.push(
      `some recordings have gaps, so the draft waives ${
        listed(waive)
      }, and passes what is in them unseen`,
    );
    terms.evidence.add(["defaults", "waive"], "record whole runs, and remove this");
  }
  const bare = { recordings, defaults: waiving };
  const conduct = await conductOf(survey, {
    suite: await openDraft(bare, file),
    forEachTrial: (visit) => readTrials(bare, file, files, visit),
    evidence: terms.evidence,
  });

  /** `measured` is the report on an earlier attempt, from which the comparison gets its limits. */
  const attempt = async (guards: Guards, comparison?: AnswerCheck, measured?: Report) => {
    const budgets = { ...terms.budgets, ...measured && toleranceOf(measured) };
    const scores = comparison && scoresOf(comparison, measured);
    const suite = {
      suite: suiteNameOf(file),
      description: "Drafted by agentproof init. It says what was recorded, not what is right.",
      recordings,
      defaults: {
        ...terms.parse && { parse: "json" },
        ...waiving,
        assert: { ...terms.checks, ...comparison?.check, ...guards.assert, ...conduct },
        ...guards.warn && { warn: guards.warn },
      },
      ...Object.keys(budgets).length > 0 && { budgets },
      ...scores && { scores },
    };
    const faults = new Shortfalls(Object.keys(comparison?.check ?? {}));
    const report = await checkDraft(suite, file, files, (result) => faults.add(result));
    return { suite, guards, faults, report };
  };
  const strictest = await attempt({
    assert: { no_secrets: true, ...survey.outputs.count > 0 && { no_pii: true } },
  });
  const guards = guardsAfter(strictest.faults, terms, survey);
  let best = guards ? await attempt(guards) : strictest;
  const comparison = comparisonOf(survey, terms.notes);
  if (comparison) {
    const compared = await attempt(best.guards, comparison);
    // A pass rate would tolerate errored trials too, so recordings that fail anyway set no limits.
    if (best.report.status !== "passed") best = compared;
    else if (compared.report.summary.passed === 0) {
      terms.notes.push("no output is like its right answer, so the draft compares none");
    } else best = await attempt(best.guards, comparison, compared.report);
  }
  const { suite, faults, report } = best;

  const refusals = report.suites[0].warnings.filter(({ severity }) => severity === "error");
  const isExplained = report.status === "passed" ||
    faults.errored + faults.leaks.no_secrets + refusals.length > 0;
  if (faults.unexpected.size > 0 || !isExplained) {
    const checks = listed([...faults.unexpected]) || "a budget";
    throw inputError("draft", `the recordings fail their own draft, on ${checks}`, {
      help: "try again if they were being written; if not, this is a bug, so please report it",
    });
  }
  const diagnostics = [
    ...explain(faults),
    ...refusals,
    ...terms.notes.map((message) => ({ rule: "draft", severity: "warning" as const, message })),
  ];
  explainTheRest(terms.evidence, report, faults, comparison);
  const text = await layOut(suite, file, terms.evidence);
  const mutation = await scoreOf(await openDraft(suite, file), files, options);
  return { file, suite, text, report, diagnostics, mutation };
}

async function scoreOf(
  suite: SuiteFile,
  recordings: readonly string[],
  { onProgress }: DraftOptions,
): Promise<MutationReport | undefined> {
  try {
    return await mutateSuites([suite], { recordings, suggest: false, onProgress });
  } catch (error) {
    // With no passing trial there is no score, but the draft still says what is wrong.
    if (!(error instanceof InputError && error.diagnostics[0].rule === "mutation")) throw error;
  }
}

/** The evidence for the lines whose figures come from trying the draft. */
function explainTheRest(
  evidence: Evidence,
  { summary, suites }: Report,
  { leaks, unsearched }: Shortfalls,
  comparison?: AnswerCheck,
): void {
  const trials = plural(summary.trials, "trial");
  for (const guard of ["no_secrets", "no_pii"] as const) {
    const found = `found in ${formatCount(leaks[guard])} of ${trials}`;
    const unread = unsearched[guard] > 0
      ? `; ${formatCount(unsearched[guard])} not searched in full`
      : "";
    evidence.add(["defaults", "warn", guard], found + unread);
    const isNarrowed = guard === "no_pii" && leaks.no_pii > 0;
    evidence.onCheck([guard], isNarrowed ? `none in these fields in ${trials}` : found);
  }
  for (const check of Object.keys(comparison?.check ?? {})) {
    evidence.onCheck([check], `${formatCount(summary.trials_passed)} of ${trials} pass`);
  }
  const passing = `${formatCount(summary.passed)} of ${plural(summary.cases, "case")} pass`;
  evidence.add(["budgets", "min_case_pass_rate"], passing);
  for (const { name, limits } of suites[0].scores) {
    for (const { measure, value } of limits) {
      evidence.add(
        ["scores", name, "min", measure],
        `${Number(value?.toPrecision(4))} over ${trials}`,
      );
    }
  }
}

interface Guards {
  readonly assert: JsonObject;
  readonly warn?: JsonObject;
}

/**
 * Personal data may be the very thing that a workflow extracts, so a guard that meets some only
 * warns, and still fails the fields that had none. A credential is never let through.
 */
function guardsAfter(faults: Shortfalls, terms: Terms, survey: Survey): Guards | undefined {
  const assert: Record<string, Json> = {};
  const warn: Record<string, Json> = {};
  if (faults.leaks.no_secrets > 0 || faults.unsearched.no_secrets === 0) assert.no_secrets = true;
  else {
    warn.no_secrets = true;
    const paths = survey.transcripts === survey.trials ? ["$", "@replies"] : ["$"];
    if (!faults.wordless && survey.outputs.count === survey.trials) assert.no_secrets = paths;
  }
  if (faults.leaks.no_pii + faults.unsearched.no_pii > 0) {
    warn.no_pii = true;
    const required = terms.checks.required as string[] | undefined ?? [];
    const clean = required.filter((path) => !faults.personalFields.has(path));
    if (clean.length > 0) assert.no_pii = clean;
  } else if (survey.outputs.count > 0) assert.no_pii = true;
  return Object.keys(warn).length > 0 ? { assert, warn } : undefined;
}

function explain({ errored, leaks, unsearched }: Shortfalls): Diagnostic[] {
  const trials = (count: number) => plural(count, "trial");
  const all: (Diagnostic | false)[] = [
    leaks.no_secrets > 0 && {
      rule: "no_secrets",
      severity: "error",
      message: `a credential is in ${trials(leaks.no_secrets)}, so the recordings fail the draft`,
      help: "revoke it, and remove it from the recordings with agentproof sanitize",
    },
    errored > 0 && {
      rule: "error",
      severity: "error",
      message: `${trials(errored)} did not complete, so the recordings fail the draft`,
      help: "record again; the draft describes only the trials that completed",
    },
    leaks.no_pii > 0 && {
      rule: "no_pii",
      severity: "warning",
      message: `personal data is in ${trials(leaks.no_pii)}, so no_pii only warns of it there`,
      help: 'if it does not belong, mend the workflow and move no_pii from "warn" to "assert"',
    },
    ...Object.entries(unsearched).map(([rule, count]): Diagnostic | false =>
      count > 0 && {
        rule,
        severity: "warning",
        message: `${trials(count)} cannot be searched in full, so ${rule} may only warn`,
        help: "record every output, and every tool call's arguments as valid JSON",
      }
    ),
  ];
  return all.filter((diagnostic) => diagnostic !== false);
}
