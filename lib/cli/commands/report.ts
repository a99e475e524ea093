import { summariseJournal } from "../../features/journal/history.ts";
import { Journal } from "../../features/journal/journal.ts";
import { HISTORY_FORMATS } from "../../features/journal/report/formats.ts";
import { parseSince } from "../../features/journal/time.ts";
import type { Command } from "../command.ts";
import { LOGS_FLAG, logsAtRisk } from "../logs.ts";
import { Output, outputFlags, outputNeeds } from "../output.ts";

export const report: Command = {
  summary: "Summarise all logged runs",
  operands: "",
  arity: [0, 0],
  description: `Adds up the logs that run wrote: pass rates overall, by rule, by case and by model,
    handoffs and what reviewers decided, latency, cost and the trend over time. It uses no network.

    It judges nothing, so it exits with 0 whatever the runs' results were, and with 2 if there is
    no run to report on. A damaged log is named and left out.`,
  flags: {
    ...LOGS_FLAG,
    since: {
      value: "WHEN",
      help: "Only runs since a date (2026-01-31) or of an age (12h, 7d, 4w)",
    },
    ...outputFlags(HISTORY_FORMATS),
    verbose: { short: "v", help: "List every case and damaged file, however many there are" },
  },
  examples: [
    ["Summarise every run", ""],
    ["Write the last week's summary as Markdown", "--since 7d --format markdown --output week.md"],
  ],
  needs: outputNeeds,
  async run(args) {
    const output = new Output(args, HISTORY_FORMATS, logsAtRisk(args));
    const since = args.has("since") ? parseSince(args.text("since")!, new Date()) : undefined;
    await output.write(summariseJournal(Journal.open(args.text("logs")), since));
    return 0;
  },
};
