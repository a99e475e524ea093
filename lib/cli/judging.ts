/** The flags of every command that judges a suite, and the delivery of its report. */

import { formatCount, plural } from "../base/text/wording.ts";
import { statIfExists } from "../core/io/files.ts";
import { environment } from "../core/io/permissions.ts";
import { Progress } from "../core/io/terminal.ts";
import { appendToFile } from "../core/io/write.ts";
import { laidOut, type Masked } from "../core/secrets/masked.ts";
import type { CheckOptions, Observer } from "../core/suite/check.ts";
import type { MutationProgress } from "../features/mutate/mutate.ts";
import type { Arguments, Flags } from "./arguments.ts";
import type { ExitCode } from "./command.ts";
import type { Output } from "./output.ts";

export const RECORDINGS_FLAG: Flags = {
  recordings: {
    value: "FILE",
    short: "r",
    repeatable: true,
    help: "Take the outputs from this file or glob; - is stdin",
  },
};

export const JUDGING_FLAGS: Flags = {
  case: { value: "ID", repeatable: true, help: "Only this case; * stands for any text" },
  tag: { value: "TAG", repeatable: true, help: "Only cases with this tag" },
  strict: { help: "Fail on warnings too" },
  plugin: { value: "FILE", repeatable: true, help: "Load checks of your own from a module" },
};

export const VERBOSE_FLAG: Flags = {
  verbose: { short: "v", help: "List every case and problem, however many there are" },
};

/** Reads those flags. This loads the plugins, so permissions must have been dropped already. */
export async function checkOptions(args: Arguments): Promise<CheckOptions> {
  return {
    recordings: args.list("recordings"),
    cases: args.list("case"),
    tags: args.list("tag"),
    strict: args.has("strict"),
    verbose: args.has("verbose"),
    assertions: args.has("plugin")
      ? await (await import("./plugins.ts")).loadPlugins(args.list("plugin"))
      : [],
  };
}

/** Runs `work` with an observer that counts trials, and a listener that counts mutants, on a terminal. */
export async function withProgress<T>(
  work: (observer: Observer, onProgress: (progress: MutationProgress) => void) => Promise<T>,
): Promise<T> {
  const progress = new Progress();
  let trials = 0;
  const describe = () => `Checked ${plural(trials, "trial")}…`;
  return await work(
    { onTrial: () => void (++trials % 64 === 0 && progress.update(describe)) },
    ({ done, planned }) =>
      progress.update(() => `Judged ${formatCount(done)} of ${plural(planned, "mutant")}…`),
  ).finally(() => progress.clear());
}

const STEP_SUMMARY_BYTES = 1024 * 1024;

/** Writes results wherever they were asked for, and gives their verdict. */
export async function deliver<Results>(
  results: Masked<Results> & { readonly status: "passed" | "failed" },
  output: Output<Results>,
): Promise<ExitCode> {
  await output.write(results);
  const summaryFile = output.includes("github") ? environment("GITHUB_STEP_SUMMARY") : undefined;
  if (summaryFile !== undefined) {
    const { stepSummary } = await import("../core/reporters/github.ts");
    const room = STEP_SUMMARY_BYTES - (statIfExists(summaryFile)?.size ?? 0);
    appendToFile(summaryFile, laidOut(stepSummary, await output.report("markdown", results), room));
  }
  return results.status === "passed" ? 0 : 1;
}
