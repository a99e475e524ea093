/** `--format`, `--output` and `--report`: where results go, and in what form. */

import { suggest } from "../base/text/spelling.ts";
import { type OutputFile, refuseOverwrite } from "../core/io/overwrite.ts";
import { environment, type Power } from "../core/io/permissions.ts";
import { repositoryPath } from "../core/io/repository.ts";
import { printOut, wantsColor } from "../core/io/terminal.ts";
import { prepareToWrite, streamAtomically } from "../core/io/write.ts";
import { type Formats, type RenderOptions, reportIn } from "../core/reporters/reporter.ts";
import type { Masked } from "../core/secrets/masked.ts";
import { type Arguments, type Flags, usageError } from "./arguments.ts";

/** The flags of a command that writes results in `formats`, of which `text` is the default. */
export function outputFlags(formats: Formats<never>): Flags {
  return {
    format: {
      value: "FORMAT",
      short: "f",
      choices: Object.keys(formats),
      help: "The form of the results",
    },
    output: { value: "FILE", short: "o", help: "Write the results to a file instead of stdout" },
    report: { value: "FORMAT=FILE", repeatable: true, help: "Also write the results to a file" },
  };
}

/** The permission that those flags need. */
export function outputNeeds(args: Arguments): Power[] {
  return args.has("output") || args.has("report") || args.text("format") === "github"
    ? ["write"]
    : [];
}

/** The files that `--output` and `--report` name. */
export function reportFiles(args: Arguments): OutputFile[] {
  const reports = args.list("report").map((report) => report.slice(report.indexOf("=") + 1));
  return [...args.list("output").filter((file) => file !== "-"), ...reports]
    .map((file) => ({ what: "the report", file }));
}

interface Destination {
  readonly format: string;
  /** Absent for standard output. */
  readonly file?: string;
}

/** Where results will go. Make it before the work, so that a bad flag costs nothing. */
export class Output<Results> {
  readonly #formats: Formats<Results>;
  readonly #destinations: Destination[];
  readonly #files: OutputFile[];
  readonly #verbose: boolean;

  /** `inputs` are the files that the command reads, which no report may replace. */
  constructor(
    args: Arguments,
    formats: Formats<Results>,
    inputs: readonly string[] = args.operands,
  ) {
    this.#formats = formats;
    this.#verbose = args.has("verbose");
    const output = args.text("output");
    this.#destinations = [
      { format: args.text("format") ?? "text", file: output === "-" ? undefined : output },
      ...args.list("report").map((report) => readReport(report, Object.keys(formats))),
    ];
    this.#files = reportFiles(args);
    this.protect([...inputs, ...args.list("plugin")]);
  }

  /** Refuses to go on if a report would replace one of these files. */
  protect(inputs: readonly string[]): void {
    refuseOverwrite(this.#files, inputs);
  }

  includes(format: string): boolean {
    return this.#destinations.some((destination) => destination.format === format);
  }

  report(
    format: string,
    results: Masked<Results>,
    options: RenderOptions = {},
  ): Promise<Iterable<Masked>> {
    return reportIn(this.#formats, format, results, options);
  }

  /** `pathOf` gives a file that the results name from the top of its repository. */
  async write(results: Masked<Results>, pathOf = repositoryPath): Promise<void> {
    // If one cannot be written there is no verdict, which no other may then give.
    for (const { file } of this.#files) prepareToWrite(file);
    for (const { format, file } of this.#destinations) {
      const color = file === undefined && wantsColor("stdout");
      const gitlab = environment("GITLAB_CI") !== undefined;
      const content = await this.report(format, results, {
        color,
        verbose: this.#verbose,
        repositoryPath: pathOf,
        gitlab,
      });
      if (file === undefined) printOut(content);
      else await streamAtomically(file, content);
    }
  }
}

function readReport(written: string, formats: readonly string[]): Destination {
  const [, format, file] = /^([^=]+)=(.+)$/s.exec(written) ?? [];
  if (!format) {
    throw usageError("--report needs a format and a file", "write --report json=out.json");
  }
  if (file === "-") {
    throw usageError("--report writes only to files", `for stdout, write --format ${format}`);
  }
  if (formats.includes(format)) return { format, file };
  throw usageError(`--report has no format "${format}"`, suggest(format, formats));
}
