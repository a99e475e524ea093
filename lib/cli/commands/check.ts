import { REPORT_FORMATS } from "../../core/reporters/check/formats.ts";
import { checkSuites } from "../../core/suite/check.ts";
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

export const check: Command = watchable({
  summary: "Check recorded outputs against their contracts",
  operands: "[SUITE...]",
  arity: [0, Infinity],
  description: `Holds recorded outputs and tool calls to the contracts and budgets in their suites.
    It calls no model and uses no network.

    A SUITE is a JSON, YAML or JSON Lines file, a glob, or a folder, in which every *.suite.json,
    *.suite.yaml and *.suite.jsonl is checked. With no SUITE, the current folder is. In a folder, a
    suite that has a target and nothing recorded is skipped.

    Recordings are JSON, JSON Lines, CSV or TSV records, or whole files: a response, a stream, an
    agent's log, a VCR or HAR cassette, or the results of Inspect or tau2.`,
  flags: { ...RECORDINGS_FLAG, ...JUDGING_FLAGS, ...outputFlags(REPORT_FORMATS), ...VERBOSE_FLAG },
  examples: [
    ["Check one suite", "examples/support-triage.suite.json"],
    ["Check the current folder, and again after each change", "--watch"],
    [
      "Check fresh outputs against a committed contract",
      "refunds.suite.yaml --recordings out.jsonl",
    ],
    [
      "Check a folder, and write reports for CI",
      "evals --report junit=junit.xml --report sarif=out.sarif",
    ],
  ],
  needs: outputNeeds,
  async run(args) {
    const output = new Output(args, REPORT_FORMATS);
    const options = { ...await checkOptions(args), samples: output.includes("html") };
    const report = await withProgress((observer) =>
      checkSuites(args.operands.length > 0 ? args.operands : ["."], options, {
        ...observer,
        showsCosts: output.includes("json") || output.includes("html"),
        onFiles: (files) => output.protect(files),
      })
    );
    return await deliver(report, output);
  },
});
