import { approveSuite } from "../../features/baseline/approve.ts";
import { approvalBlocks } from "../../features/baseline/report/approval.ts";
import type { Command } from "../command.ts";
import { checkOptions, JUDGING_FLAGS, RECORDINGS_FLAG, withProgress } from "../judging.ts";
import { printBlocks } from "../printing.ts";

export const approve: Command = {
  summary: "Save today's results as the baseline",
  operands: "SUITE",
  arity: [1, 1],
  description: `Checks a suite and saves each case's verdict, failed checks, output, tool calls,
    metrics and scores in x.baseline.json beside x.suite.json, for you to commit. Forbidden matches,
    credentials and personal data are masked in it.

    Failing cases are recorded as failing, and the exit code is 0 once the file is written. With
    --case or --tag, the baseline's other cases are kept as they are.`,
  flags: {
    baseline: { value: "FILE", help: "Write the baseline to this file" },
    "no-outputs": { help: "Keep only verdicts and metrics" },
    ...RECORDINGS_FLAG,
    ...JUDGING_FLAGS,
  },
  examples: [
    ["Approve a suite's results", "refunds.suite.yaml"],
    [
      "Accept the change in one case",
      "refunds.suite.yaml --recordings out.jsonl --case late-refund",
    ],
  ],
  needs: () => ["write"],
  async run(args) {
    const options = {
      ...await checkOptions(args),
      baseline: args.text("baseline"),
      outputs: args.has("no-outputs") ? false : undefined,
    };
    const [suite] = args.operands;
    printBlocks(
      "stdout",
      approvalBlocks,
      await withProgress((observer) => approveSuite(suite, options, observer)),
    );
    return 0;
  },
};
