import { numberFrom } from "../../base/shape/scalars.ts";
import { formatCount, formatUsd } from "../../base/text/wording.ts";
import { withOwnAssertions } from "../../core/engine/plugins.ts";
import { onHangup, onInterrupt } from "../../core/io/interrupt.ts";
import { ownLines, printErr, Progress } from "../../core/io/terminal.ts";
import { Mistakes } from "../../core/records/mistakes.ts";
import { REPORT_FORMATS } from "../../core/reporters/check/formats.ts";
import { inputError } from "../../core/results/diagnostic.ts";
import { SuiteFile } from "../../core/suite/suite.ts";
import { LONGEST_TIMEOUT_MS } from "../../core/suite/target.ts";
import type { CassetteMode, RunOptions, RunProgress } from "../../features/run/options.ts";
import { CASSETTE_MODES, NUMBERS, runSuites } from "../../features/run/run.ts";
import { type Arguments, usageError } from "../arguments.ts";
import type { Command } from "../command.ts";
import { checkOptions, deliver, JUDGING_FLAGS, VERBOSE_FLAG } from "../judging.ts";
import { LOGS_FLAG } from "../logs.ts";
import { Output, outputFlags, reportFiles } from "../output.ts";
import { warn } from "../printing.ts";

const TASK_MODEL = "claude-haiku-5-5";
const BAR_WIDTH = 20;

export const run: Command = {
  summary: "Send each task to an agent, validate, log, and route to review",
  operands: "[SUITE_OR_FOLDER...]",
  arity: [0, Infinity],
  description: `Sends each case's input to the suite's target, and judges the answer as check would.
    Every run is logged. One that fails, or whose confidence is low, is routed to a human: see
    agentproof review. A suite that has no target is checked, so one command gates a whole folder.

    The anthropic target reads ANTHROPIC_API_KEY and ANTHROPIC_BASE_URL, and the openai target
    OPENAI_API_KEY and OPENAI_BASE_URL. A command target is a program that the suite names, so run
    only suites that you trust.

    A target with cassettes is answered from them, and nothing is sent. Record them with
    --cassettes update, which adds what is missing, or --cassettes record, which starts anew.`,
  flags: {
    task: { value: "TEXT", help: "Send this one task; without a SUITE, under the harness" },
    provider: {
      value: "NAME",
      choices: ["anthropic", "openai"],
      help: "Where a --task without a SUITE goes",
    },
    model: {
      value: "NAME",
      short: "m",
      repeatable: true,
      help: "Use this model in place of the target's own",
    },
    cassettes: {
      value: "MODE",
      choices: CASSETTE_MODES,
      help: "What to do with the target's cassettes (default: replay)",
    },
    repeat: { value: "N", help: "Trials of each case (default: the target's, or all recorded)" },
    concurrency: { value: "N", short: "j", help: "Tasks under way at once (default: 4)" },
    timeout: { value: "SECONDS", help: "The limit for each call (default: 120)" },
    retries: { value: "N", help: "More attempts after a 429, 5xx or lost request (default: 2)" },
    "max-cost": { value: "USD", help: "Send no more tasks once this much is spent" },
    ...LOGS_FLAG,
    resume: { help: "Send only the tasks that the logs have no answer to" },
    shard: { value: "I/N", help: "Run only part I of N, such as 2/4" },
    record: { value: "FILE", help: "Write the answers for check to replay" },
    webhook: { value: "URL", help: "Post each routed run to this address" },
    ...JUDGING_FLAGS,
    ...outputFlags(REPORT_FORMATS),
    ...VERBOSE_FLAG,
  },
  examples: [
    ["Try the whole loop without a key", "examples/rule-agent.suite.json"],
    ["Run an agent's own code against its recorded traffic", "examples/refund-agent.suite.yaml"],
    ["Gate every suite in a folder", "evals"],
    ["Compare two models", "agent.suite.json -m claude-haiku-5-5 -m claude-sonnet-5-6"],
    ["Ask Claude one thing", '--task "What is the capital of France?"'],
    [
      "Take five trials of each case for at most $2, and keep them for check",
      "agent.suite.json --repeat 5 --max-cost 2 --record out.jsonl",
    ],
  ],
  needs: () => ["net", "run", "write"],
  async run(args) {
    const output = new Output(args, REPORT_FORMATS);
    const options = await runOptions(args);
    const suites = args.operands.length > 0 ? args.operands : [await taskSuite(args)];
    const progress = new Progress();
    const [stop, hurry] = [new AbortController(), new AbortController()];
    // A terminal that closes may say so twice, which is no call to give up what is paid for.
    const stopHearing = onHangup(() => stop.abort());
    const unlisten = onInterrupt(() => {
      if (stop.signal.aborted) return hurry.abort();
      progress.clear();
      printErr(
        ownLines("Stopping. Calls under way get five seconds; interrupt again to give them up."),
      );
      stop.abort();
    });
    const report = await runSuites(suites, {
      ...options,
      samples: output.includes("html"),
      signal: stop.signal,
      onProgress: (state) => progress.update(() => progressBar(state)),
      onWarning(warning) {
        progress.clear();
        warn([warning]);
      },
    }, {
      task: args.text("task"),
      hurry: hurry.signal,
      reports: reportFiles(args),
      plugins: args.list("plugin"),
    }).finally(() => {
      progress.clear();
      unlisten();
      stopHearing();
    });
    const verdict = await deliver(report, output);
    if (!stop.signal.aborted) return verdict;
    throw inputError("interrupted", "the run was interrupted", {
      help: "every finished run is logged; add --resume to send the rest",
    });
  },
};

async function runOptions(args: Arguments): Promise<RunOptions> {
  if (args.has("provider") && args.operands.length > 0) {
    throw usageError(
      "--provider is for a --task without a suite",
      'set it in the suite\'s "target"',
    );
  }
  const filter = ["case", "tag", "shard"].find((flag) => args.has(flag));
  if (args.has("task") && filter) throw usageError(`--${filter} cannot be used with --task`);
  const timeout = args.number("timeout", numberFrom(0.001, LONGEST_TIMEOUT_MS / 1000));
  return {
    model: args.has("model") ? args.list("model") : undefined,
    cassettes: args.text("cassettes") as CassetteMode | undefined,
    repeat: args.number("repeat", NUMBERS.repeat),
    concurrency: args.number("concurrency", NUMBERS.concurrency),
    timeoutMs: timeout && Math.round(timeout * 1000),
    retries: args.number("retries", NUMBERS.retries),
    maxCost: args.number("max-cost", NUMBERS.maxCost),
    logs: args.text("logs"),
    resume: args.has("resume"),
    shard: readShard(args.text("shard")),
    record: args.text("record"),
    webhook: args.text("webhook"),
    ...await checkOptions(args),
  };
}

function readShard(written: string | undefined): RunOptions["shard"] {
  if (written === undefined) return undefined;
  const [index, count] = /^(\d{1,9})\/(\d{1,9})$/.exec(written)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return [index, count];
  throw usageError(`--shard cannot be "${written}"`, "write I/N with I from 1 to N, such as 2/4");
}

/** The suite that `--task` stands for when no file is named. */
async function taskSuite(args: Arguments): Promise<SuiteFile> {
  if (!args.has("task")) {
    throw usageError("run needs a suite or a task", 'write agentproof run SUITE, or --task "..."');
  }
  const provider = args.text("provider") ?? "anthropic";
  const model = args.text("model") ?? (provider === "anthropic" ? TASK_MODEL : undefined);
  if (model === undefined) throw usageError(`--provider ${provider} needs a model`, "add --model");
  const value = { suite: "task", target: { provider, model }, harness: true };
  const source = { value, place: () => ({ file: "--task" }) };
  return (await SuiteFile.of("--task", source, withOwnAssertions(), new Mistakes()))!;
}

function progressBar({ done, total, failed, routed, cost_usd }: RunProgress): string {
  const filled = Math.floor(BAR_WIDTH * done / total);
  return [
    `[${"#".repeat(filled).padEnd(BAR_WIDTH, "-")}] ${formatCount(done)}/${formatCount(total)}`,
    failed > 0 && `${formatCount(failed)} failed`,
    routed > 0 && `${formatCount(routed)} routed`,
    cost_usd > 0 && formatUsd(cost_usd),
  ].filter(Boolean).join(" · ");
}
