/** What unfolds under a case: its problems, and then each trial. */

import { plural } from "../../../../base/text/wording.ts";
import type { CaseResult, RunResult, Sample } from "../../../results/report.ts";
import { diagnosticBlock } from "../../page/evidence.ts";
import { type Content, element, type Markup, tag } from "../../page/markup.ts";
import { statusBadge } from "../../page/parts.ts";
import { gradeOf } from "../marks.ts";
import { diagnosticsOf } from "../phrases.ts";
import { runPhrases } from "../runs.ts";
import { step, timelineItems } from "./_timeline.ts";

/** More problems than this would push the conversation out of sight. */
const MOST_UNFOLDED = 3;

type Shown = Pick<CaseResult, "status" | "problems" | "trials" | "samples" | "runs" | "marks">;

export function caseBody(result: Shown): Markup[] {
  const { samples = [], runs = [], marks = [] } = result;
  const [sampleOf, runOf] = [byTrial(samples), byTrial(runs)];
  const troubled = runs.filter((run) => run.status !== "passed" || run.routed_to_human);
  const chosen = [...byTrial([...samples, ...troubled]).values()].sort((a, b) => a.trial - b.trial);
  const gradeAt = (trial: number) => {
    const { status } = (sampleOf.get(trial) ?? runOf.get(trial))!;
    const each = marks.length / result.trials;
    return gradeOf({ status, marks: marks.slice((trial - 1) * each, trial * each) }, false);
  };
  const first = chosen.find(({ trial }) => !["passed", "right"].includes(gradeAt(trial))) ??
    chosen[0];
  const trials = chosen.map(({ trial }) => {
    const [sample, run] = [sampleOf.get(trial), runOf.get(trial)];
    if (result.trials === 1) {
      return tag("div.trial", run && tag("p", runNote(run)), timeline(sample, run));
    }
    const rules = result.problems.filter((each) => (each.trials ?? [each.trial]).includes(trial))
      .map(({ rule }) => rule);
    const { status } = (sample ?? run)!;
    return element(
      `details.trial.${status}`,
      { open: trial === first.trial ? "" : undefined },
      tag(
        "summary",
        [tag("b", `Trial ${trial}`), " ", statusBadge(gradeAt(trial)), " "],
        tag("small", [...new Set(rules)].join(" · "), " "),
        run && runNote(run),
      ),
      timeline(sample, run),
    );
  });
  const unseen = trials.length > 0 ? result.trials - trials.length : 0;
  const note = `${plural(unseen, "more trial")} not kept; --case ID makes room for them.`;
  return [
    ...problemBlocks(result, sampleOf),
    ...trials,
    ...unseen > 0 ? [tag("p.note", note)] : [],
  ];
}

/** Of many problems, the first of each kind is in view and the others are folded. */
function problemBlocks(result: Shown, sampleOf: ReadonlyMap<number, Sample>): Markup[] {
  const problems = result.problems.map((problem) => {
    const evidence = problem.page_evidence ?? problem.evidence;
    // A whole timeline says all that a problem's own list of calls would.
    const hasTimeline = sampleOf.get(problem.trial ?? 1)?.later_calls === 0;
    return {
      ...problem,
      evidence: evidence?.filter(({ label }) => !hasTimeline || label !== "calls"),
    };
  });
  const all = diagnosticsOf({ ...result, problems });
  const kinds = new Set<string>();
  const inView = new Set(
    all.filter(({ rule, message }) =>
      all.length <= MOST_UNFOLDED || kinds.size < kinds.add(rule + message.replace(/\d+/g, "")).size
    ),
  );
  const others = all.filter((each) => !inView.has(each));
  const summary = tag("summary", `${plural(others.length, "more problem")} `);
  return [
    ...Array.from(inView, diagnosticBlock),
    ...others.length > 0 ? [tag("details.others", summary, others.map(diagnosticBlock))] : [],
  ];
}

function byTrial<T extends { readonly trial: number }>(items: readonly T[]): Map<number, T> {
  return new Map(items.map((item) => [item.trial, item]));
}

function runNote(run: RunResult): Markup {
  return tag("span.place", [`run ${run.run_id}`, ...runPhrases(run)].join(" · "), " ");
}

function timeline(sample?: Sample, run?: RunResult): Markup {
  return tag(
    "ol.timeline",
    sample && timelineItems(sample),
    run && run.validations.length > 0 && step("", "Rules", validations(run)),
    run?.routed_to_human && step(".warned", "Routed", run.routing_reasons.join("; ")),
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
