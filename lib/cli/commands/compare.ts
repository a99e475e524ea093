import { amount, share } from "../../base/shape/scalars.ts";
import { compareSuite } from "../../features/baseline/compare.ts";
import { baselineFile } from "../../features/baseline/file.ts";
import { COMPARISON_FORMATS } from "../../features/baseline/report/formats.ts";
import type { Command } from "../command.ts";
import {
  checkOptions,
  deliver,
  JUDGING_FLAGS,
  RECORDINGS_FLAG,
  VERBOSE_FLAG,
  withProgress,
} from "../judging.ts";
import { Output, outputFlags, outputNeeds } from "../output.ts";
import { watchable } from "../watch.ts";

export const compare: Command = watchable({
  summary: "Compare today's results with the baseline",
  operands: "SUITE",
  arity: [1, 1],
  description: `Checks a suite and sorts its cases into regressed, fixed, missing, new and changed,
    against the baseline that approve saved. It never changes the baseline. With --base, the other
    side comes from recordings, and it says whether the difference is more than chance.

    It fails on a regressed or missing case, a new case that fails, a broken budget, or a score
    under its minimum. Failures that are already in the baseline do not fail it.`,
  flags: {
    baseline: { value: "FILE", help: "Read the baseline from this file" },
    base: {
      value: "FILE",
      repeatable: true,
      help: "Compare with these recordings, not a baseline",
    },
    "base-ref": {
      value: "REF",
      help: "Compare with the recordings or cassettes at a git revision",
    },
    significance: { value: "LEVEL", help: "Let regressions pass that chance explains; try 0.05" },
    "fail-on-change": { help: "Fail on every change, not only on those for the worse" },
    ignore: { value: "PATH", repeatable: true, help: "Do not count differences at this path" },
    "max-cost-increase": { value: "PERCENT", help: "Fail if the mean cost rises by more" },
    "max-latency-increase": { value: "PERCENT", help: "Fail if the mean latency rises by more" },
    ...RECORDINGS_FLAG,
    ...JUDGING_FLAGS,
    ...outputFlags(COMPARISON_FORMATS),
    ...VERBOSE_FLAG,
  },
  examples: [
    ["See what a new prompt made worse", "refunds.suite.yaml --recordings out.jsonl"],
    ["Show what a pull request does to an agent", "agent.suite.yaml --base-ref main -f markdown"],
    ["Set one model against another", "refunds.suite.yaml --base old.jsonl --recordings new.jsonl"],
    [
      "Gate a noisy agent, and write a pull-request comment",
      "refunds.suite.yaml --significance 0.05 --report markdown=comment.md",
    ],
    ["Hold outputs still, but for their ids", "refunds.suite.yaml --fail-on-change --ignore id"],
  ],
  needs: (args) => args.has("base-ref") ? ["run", "write"] : outputNeeds(args),
  async run(args) {
    const [suite] = args.operands;
    const [baseline, plugins] = [args.text("baseline"), args.list("plugin")];
    const base = args.list("base");
    const inputs = base.length > 0 || args.has("base-ref")
      ? [suite]
      : [suite, baselineFile(suite, baseline)];
    const output = new Output(args, COMPARISON_FORMATS, inputs);
    const options = {
      baseline,
      base,
      baseRef: args.text("base-ref"),
      significance: args.number("significance", share),
      failOnChange: args.has("fail-on-change"),
      ignore: args.list("ignore"),
      maxCostIncrease: args.number("max-cost-increase", amount),
      maxLatencyIncrease: args.number("max-latency-increase", amount),
      ...await checkOptions(args),
      samples: output.includes("html"),
    };
    const onFiles = (files: readonly string[]) => output.protect(files);
    const comparison = await withProgress((observer) =>
      compareSuite(suite, options, { ...observer, onFiles }, plugins)
    );
    return await deliver(comparison, output);
  },
});
