/**
 * Hides what `forbidden` found in one trial from what is shown of the others, whose own patterns
 * may miss it. The leak may be the last thing read, so this is done to the finished report.
 */

import type { Evidence } from "../results/diagnostic.ts";
import type { CaseResult, Problem, Report, Sample } from "../results/report.ts";

type Hide = (text: string) => string;

/** What is shown is already cut to size, so a longer leak is known by its opening. */
const OPENING = 40;

export function withoutLeaks(report: Report, leaks: Iterable<string>): Report {
  const hide = hider(leaks);
  const suites = report.suites.map((suite) => ({
    ...suite,
    cases: {
      *[Symbol.iterator]() {
        for (const result of suite.cases) yield hideInCase(result, hide);
      },
    },
  }));
  return { ...report, suites };
}

function hider(leaks: Iterable<string>): Hide {
  const sources = [...leaks].sort((a, b) => b.length - a.length).map((leak) =>
    leak.slice(0, OPENING).replace(/\W/g, "\\$&") + (leak.length > OPENING ? "[^]*" : "")
  );
  const regexp = new RegExp(`(\\[masked:[\\w-]+\\])|${sources.join("|")}`, "g");
  return (text) => text.replace(regexp, (_, placeholder) => placeholder ?? "[masked:forbidden]");
}

function hideInCase(result: CaseResult, hide: Hide): CaseResult {
  const problems = result.problems.map((problem) => hideInProblem(problem, hide));
  const samples = result.samples?.map((sample) => hideInSample(sample, hide));
  const runs = result.runs?.map((run) => ({ ...run, preview: run.preview && hide(run.preview) }));
  return { ...result, problems, ...samples && { samples }, ...runs && { runs } };
}

/** Of a message, only the path that opens it is touched: the rest is our own wording. */
function hideInProblem(problem: Problem, hide: Hide): Problem {
  const { message, path, evidence } = problem;
  return {
    ...problem,
    ...path && message.startsWith(path) &&
      { path: hide(path), message: hide(path) + message.slice(path.length) },
    ...evidence && { evidence: evidence.map((fact) => hideInEvidence(fact, hide)) },
  };
}

function hideInEvidence(fact: Evidence, hide: Hide): Evidence {
  const { label, text, lines } = fact;
  if (label === "record") return fact;
  return { ...fact, ...text && { text: hide(text) }, ...lines && { lines: lines.map(hide) } };
}

function hideInSample(sample: Sample, hide: Hide): Sample {
  const shown = (text?: string) => text && hide(text);
  return {
    ...sample,
    input: shown(sample.input),
    output: shown(sample.output),
    calls: sample.calls.map((call) => ({
      ...call,
      name: hide(call.name),
      args: shown(call.args),
      result: shown(call.result),
    })),
  };
}
