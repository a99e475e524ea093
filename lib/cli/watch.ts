/** `--watch`: runs a command again whenever something that it read has changed. */

import { listed } from "../base/text/wording.ts";
import { STDIN } from "../core/io/files.ts";
import { Inputs } from "../core/io/inputs.ts";
import { fileUrl } from "../core/io/paths.ts";
import { pause } from "../core/io/pause.ts";
import { clearScreen, ownLines, printErr } from "../core/io/terminal.ts";
import { InputError } from "../core/results/diagnostic.ts";
import { type Arguments, usageError } from "./arguments.ts";
import type { Command } from "./command.ts";
import { reportFiles } from "./output.ts";
import { refuse } from "./printing.ts";

const LOOK_EVERY_MS = 100;
/** Looking through a large folder takes time, so the wait is at least this many times as long. */
const IDLE_FACTOR = 10;

/** The same command with `--watch`. Each run must read its files and plugins anew. */
export function watchable(command: Command): Command {
  return {
    ...command,
    flags: { ...command.flags, watch: { help: "Run again whenever a file that it read changes" } },
    run: (args) => args.has("watch") ? watch(command, args) : command.run(args),
  };
}

/** Only an interrupt or a wrong command line ends it, so it never exits with a verdict. */
async function watch(command: Command, args: Arguments): Promise<never> {
  const named = Object.keys(args.flags).filter((flag) => flag !== "output")
    .flatMap((flag) => args.flags[flag].value === "FILE" ? args.list(flag) : []);
  if ([...args.operands, ...named].includes(STDIN)) {
    throw usageError("--watch cannot read standard input again", "save it to a file");
  }
  const reports = new Set(reportFiles(args).map(({ file }) => fileUrl(file).href));
  for (let isFirst = true;; isFirst = false) {
    const inputs = new Inputs();
    try {
      await inputs.during(() => command.run(args));
    } catch (error) {
      if (isFirst && error instanceof InputError && error.diagnostics[0].rule === "usage") {
        throw error;
      }
      refuse(error);
    }
    printErr(ownLines("", "Watching for changes. Press Ctrl-C to stop."));
    const changed = await nextChanges(inputs, reports);
    clearScreen();
    printErr(ownLines(`Changed: ${listed(changed, "and", 3)}`, ""));
  }
}

/** Waits for files to change and then to stay as they are, so that few are read half written. */
async function nextChanges(inputs: Inputs, reports: ReadonlySet<string>): Promise<string[]> {
  for (let before = "";;) {
    const start = performance.now();
    const changes = inputs.changes().filter(({ file }) => !reports.has(fileUrl(file).href));
    const now = JSON.stringify(changes);
    if (changes.length > 0 && now === before) return changes.map(({ file }) => file);
    before = now;
    await pause(Math.max(LOOK_EVERY_MS, IDLE_FACTOR * (performance.now() - start)));
  }
}
