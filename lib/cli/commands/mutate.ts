import { numberFrom, share } from "../../base/shape/scalars.ts";
import { mutateSuites } from "../../features/mutate/mutate.ts";
import { MUTATION_FORMATS } from "../../features/mutate/report/formats.ts";
import type { Command } from "../command.ts";
import { checkOptions, deliver, JUDGING_FLAGS, RECORDINGS_FLAG, withProgress } from "../judging.ts";
import { Output, outputFlags, outputNeeds } from "../output.ts";
import { watchable } from "../watch.ts";

export const mutate: Command = watchable({
  summary: "Find the regressions that a contract would miss",
  operands: "[SUITE...]",
  arity: [0, Infinity],
  description: `Damages each passing trial as real regressions do, judges the result as check would,
    and reports what got through, with a few lines of contract that would catch it. It calls no
    model, changes no file, and gives the same results on every run. Suites are found as by check.

    The score is the share of mutants that are caught. A survivor may be harmless, and a suite can
    accept one, with a reason, under "mutation".`,
  flags: {
    ...RECORDINGS_FLAG,
    ...JUDGING_FLAGS,
    "min-score": { value: "SHARE", help: "Fail if a smaller share of the mutants is caught" },
    sample: { value: "N", help: "Mutate this many cases of a suite; by default at most 1,000" },
    ...outputFlags(MUTATION_FORMATS),
    verbose: { short: "v", help: "List every survivor and idle check, however many there are" },
  },
  examples: [
    ["See what a suite would miss", "examples/support-triage.suite.json"],
    ["Keep the contracts in a folder from growing weaker", "evals --min-score 0.8"],
    ["Tighten a contract, and see what is left after each change", "refunds.suite.yaml --watch"],
    ["Browse every survivor", "refunds.suite.yaml --report html=mutants.html"],
  ],
  needs: outputNeeds,
  async run(args) {
    const output = new Output(args, MUTATION_FORMATS);
    const options = {
      minScore: args.number("min-score", share),
      sample: args.number("sample", numberFrom(1, Infinity, true)),
      samples: true,
      ...await checkOptions(args),
    };
    const report = await withProgress((observer, onProgress) =>
      mutateSuites(args.operands.length > 0 ? args.operands : ["."], { ...options, onProgress }, {
        ...observer,
        onFiles: (files) => output.protect(files),
      })
    );
    return await deliver(report, output);
  },
});
