/** What unfolds under a case: its problems, and each trial's input, tool calls and output. */

import type { CaseResult, RunResult, Sample, SampledCall } from "../../results/report.ts";
import { plural } from "../../text/wording.ts";
import { diagnosticsOf } from "../phrases.ts";
import { runPhrases } from "../runs.ts";
import { diagnosticBlock } from "./_evidence.ts";
import { type Content, type Markup, tag } from "./_markup.ts";
import { badge, statusBadge } from "./_parts.ts";

/** Of one case: its samples, and then its other runs that failed or were routed. */
const MOST_TRIALS = 10;

export function caseBody(result: CaseResult): Markup[] {
  const { samples = [], runs = [] } = result;
  const [sampleOf, runOf] = [byTrial(samples), byTrial(runs)];
  const troubled = runs.filter((run) => run.status !== "passed" || run.routed_to_human);
  const chosen = new Set([...samples, ...troubled].map(({ trial }) => trial));
  const trials = [...chosen].slice(0, MOST_TRIALS).sort((a, b) => a - b).map((trial) =>
    trialBlock(result.trials > 1 ? trial : undefined, sampleOf.get(trial), runOf.get(trial))
  );
  const unseen = trials.length > 0 ? result.trials - trials.length : 0;
  // A whole timeline says all that a problem's own list of calls would.
  const problems = result.problems.map((problem) =>
    sampleOf.get(problem.trial ?? 1)?.later_calls === 0
      ? { ...problem, evidence: problem.evidence?.filter(({ label }) => label !== "calls") }
      : problem
  );
  return [
    ...diagnosticsOf({ ...result, problems }).map(diagnosticBlock),
    ...trials,
    ...unseen > 0 ? [tag("p.note", `${plural(unseen, "more trial")} not shown.`)] : [],
  ];
}

function byTrial<T extends { readonly trial: number }>(items: readonly T[]): Map<number, T> {
  return new Map(items.map((item) => [item.trial, item]));
}

function trialBlock(number: number | undefined, sample?: Sample, run?: RunResult): Markup {
  const { status } = (sample ?? run)!;
  const steps = [
    sample?.input !== undefined && textStep("Input", sample.input),
    sample?.calls.map(callStep),
    !!sample?.later_calls && step(".skipped", "", plural(sample.later_calls, "later call")),
    sample?.output !== undefined && textStep("Output", sample.output),
    run && run.validations.length > 0 && step("", "Rules", validations(run)),
    run?.routed_to_human && step(".warned", "Routed", run.routing_reasons.join("; ")),
  ];
  const title = number !== undefined &&
    [tag("b", `Trial ${number}`), " ", statusBadge(status), " "];
  return tag(
    "div.trial",
    (title || run) &&
      tag(
        "p",
        title,
        run && tag("span.place", [`run ${run.run_id}`, ...runPhrases(run)].join(" · "), " "),
      ),
    tag("ol.timeline", steps),
  );
}

/** The rules that did not hold, and then those that did. The problems give the reasons. */
function validations({ validations }: RunResult): Content {
  const held = validations.filter(({ passed }) => passed).map(({ rule }) => rule);
  return [
    validations.filter(({ passed }) => !passed).map(({ rule, severity }) =>
      tag(`span.rule.${severity === "error" ? "failed" : "warned"}`, `✗ ${rule} `)
    ),
    held.length > 0 && tag("span.rule.skipped", `✓ ${held.join(", ")}`),
  ];
}

function step(classes: string, label: string, ...content: Content[]): Markup {
  return tag(`li${classes}`, tag("span", label, " "), tag("div", content, " "));
}

function textStep(label: string, text: string): Markup {
  return step("", label, text === "" ? tag("i", "empty") : tag("div.text", text));
}

function callStep({ name, args, result, failed, faults }: SampledCall, index: number): Markup {
  return step(
    faults.length > 0 ? ".call.failed" : failed ? ".call.warned" : ".call.plain",
    `Call ${index + 1}`,
    tag("div.value", tag("b", name), " ", args, " "),
    result !== undefined && tag("div.value.returned", result, " "),
    failed && [badge("warned", "the call failed"), " "],
    faults.map((fault) => [badge("failed", fault), " "]),
  );
}
