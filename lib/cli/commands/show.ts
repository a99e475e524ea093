import { formatCount, plural } from "../../base/text/wording.ts";
import { Progress } from "../../core/io/terminal.ts";
import { SHOW_FORMATS } from "../../features/show/report/formats.ts";
import { showLogs } from "../../features/show/show.ts";
import type { Command } from "../command.ts";
import { givenMap, MAP_FLAG } from "../map_flag.ts";
import { Output, outputFlags, outputNeeds } from "../output.ts";

export const show: Command = {
  summary: "Look at an agent's logs, with no suite",
  operands: "LOG...",
  arity: [1, Infinity],
  description:
    `Sums up files, folders or globs of logs: conversations, tools and their failures, the
    commonest errors, loops, cut-offs, tokens and cost. Credentials and personal data are masked.

    It judges nothing, so it exits with 0 whatever the agent did, and with 2 if there is nothing
    to show. A file that cannot be read is named, and the rest are shown.`,
  flags: {
    case: { value: "ID", repeatable: true, help: "Print this conversation; * stands for any text" },
    ...MAP_FLAG,
    ...outputFlags(SHOW_FORMATS),
    verbose: { short: "v", help: "List every tool and error, and cut no text short" },
  },
  examples: [
    ["See what an agent has been doing", "logs/"],
    ["Read one conversation", "logs/ --case refund-17"],
    ["Browse and search them all", "logs/ --report html=logs.html"],
  ],
  needs: outputNeeds,
  async run(args) {
    const output = new Output(args, SHOW_FORMATS);
    const progress = new Progress();
    const overview = await showLogs(args.operands, {
      cases: args.list("case"),
      map: givenMap(args),
      keep: output.includes("html") ? "timelines" : output.includes("json") ? "list" : undefined,
      onFiles: (files) => output.protect(files),
      onProgress: (read, done, files) =>
        progress.update(() =>
          `Read ${plural(read, "conversation")}, in file ${formatCount(done + 1)} of ${
            formatCount(files)
          }…`
        ),
    }).finally(() => progress.clear());
    await output.write(overview);
    return 0;
  },
};
