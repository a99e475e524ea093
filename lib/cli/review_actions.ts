/** The actions of `review`. Each is declared with the flags and the permissions that it uses. */

import type { Writable } from "../base/json/stringify.ts";
import { field, type JsonObject } from "../base/json/value.ts";
import { numberFrom } from "../base/shape/scalars.ts";
import { listed, plural } from "../base/text/wording.ts";
import { onInterrupt } from "../core/io/interrupt.ts";
import type { Power } from "../core/io/permissions.ts";
import { ownLines, printErr, printOut } from "../core/io/terminal.ts";
import { readText } from "../core/io/text.ts";
import { jsonDocument } from "../core/reporters/json.ts";
import type { Formats } from "../core/reporters/reporter.ts";
import { type Diagnostic, InputError } from "../core/results/diagnostic.ts";
import { vouchedFor } from "../core/secrets/masked.ts";
import type { Decision, Fault } from "../features/journal/decision.ts";
import { Journal } from "../features/journal/journal.ts";
import { damagedBlocks } from "../features/journal/report/blocks.ts";
import { changeOfType, type Notation, parseCorrection } from "../features/review/answer.ts";
import { Queue } from "../features/review/queue.ts";
import { standingBlocks } from "../features/review/report/blocks.ts";
import {
  DECIDED_FORMATS,
  ITEM_FORMATS,
  LIST_FORMATS,
  UNDONE_FORMATS,
} from "../features/review/report/formats.ts";
import type { ReviewList } from "../features/review/results.ts";
import { type Arguments, usageError } from "./arguments.ts";
import { logsAtRisk } from "./logs.ts";
import { Output, outputNeeds } from "./output.ts";
import { printBlocks, warn } from "./printing.ts";

export interface Action {
  /** What it does, in a line. */
  readonly help: string;
  readonly operand?: "ID" | "[SUITE]";
  /** The flags that it takes besides `--logs` and `--verbose`. */
  readonly flags: readonly string[];
  needs(args: Arguments): readonly Power[];
  run(args: Arguments, operand: string): Promise<void>;
}

const OUTPUT_FLAGS = ["format", "output", "report"];
const CORRECTION_FLAGS = ["corrected", "corrected-file", "corrected-as", "drop-correction"];

function openQueue(args: Arguments): Queue {
  const queue = new Queue(Journal.open(args.text("logs")));
  const describe = (damaged: readonly Diagnostic[]) => damagedBlocks(damaged, args.has("verbose"));
  printBlocks("stderr", describe, queue.damaged);
  if (queue.damaged.length > 0) printErr(ownLines(""));
  return queue;
}

/** With `args`, it also names the decisions of their reviewer that others have overruled. */
function printStanding(queue: Queue, args?: Arguments): void {
  queue.refresh();
  const overruled = args ? queue.list({ reviewer: args.text("reviewer") }).overruled : [];
  const describe = (list: Pick<ReviewList, "summary" | "overruled">) =>
    standingBlocks(list, args?.has("verbose"));
  printBlocks("stdout", describe, { summary: queue.summary, overruled });
}

function deciding(state: Decision["state"], help: string): Action {
  return {
    help,
    operand: "ID",
    flags: [
      "note",
      ...CORRECTION_FLAGS,
      ...state === "rejected" ? ["wrong"] : [],
      "reviewer",
      "overrule",
      "if-pending",
      ...OUTPUT_FLAGS,
    ],
    needs: () => ["write"],
    async run(args, id) {
      const output = new Output(args, DECIDED_FORMATS, [
        ...logsAtRisk(args),
        ...args.list("corrected-file"),
      ]);
      const typed = typedCorrection(args);
      const queue = openQueue(args);
      const item = queue.item(id);
      const notation = args.text("corrected-as") as Notation | undefined;
      const corrected = typed === undefined ? undefined : parseCorrection(typed, item, notation);
      await output.write(queue.decide(item.id, {
        state,
        note: args.text("note"),
        corrected,
        dropCorrection: args.has("drop-correction"),
        reviewer: args.text("reviewer"),
        wrong: args.text("wrong") as Fault | undefined,
        seen: args.has("if-pending") ? "" : undefined,
        neverOverrule: !args.has("overrule"),
      }));
      const change = corrected !== undefined && !notation && changeOfType(corrected, item);
      const help = "if that is a slip, undo it, and add --corrected-as text or json";
      if (change) warn([{ rule: "review", severity: "warning", message: change, help }]);
    },
  };
}

function typedCorrection(args: Arguments): string | undefined {
  const file = args.text("corrected-file");
  if (file !== undefined && args.has("corrected")) {
    throw usageError("there are two corrected outputs", "give --corrected or --corrected-file");
  }
  const isGiven = file !== undefined || args.has("corrected");
  if (isGiven && args.has("drop-correction")) {
    throw usageError("a correction is both given and dropped", "leave out --drop-correction");
  }
  if (!isGiven && args.has("corrected-as")) {
    throw usageError("--corrected-as needs a corrected output", "add --corrected OUTPUT");
  }
  const typed = file === undefined
    ? args.text("corrected")
    : readText(file).replaceAll("\r\n", "\n").replace(/\n$/, "");
  if (typed?.trim() !== "") return typed;
  throw usageError("the corrected output is empty", 'write "" in quotes if that is the answer');
}

const asSuite = () => Promise.resolve((suite: JsonObject) => [jsonDocument(suite)]);
const SUITE_FORMATS: Formats<JsonObject> = { text: asSuite, json: asSuite };

export const ACTIONS: Readonly<Record<string, Action>> = {
  list: {
    help: "List the pending items",
    flags: ["all", "search", "reviewer", ...OUTPUT_FLAGS],
    needs: outputNeeds,
    async run(args) {
      const output = new Output(args, LIST_FORMATS, logsAtRisk(args));
      const [search, reviewer] = [args.text("search"), args.text("reviewer")];
      await output.write(openQueue(args).list({ all: args.has("all"), search, reviewer }));
    },
  },
  show: {
    help: "Show the item ID: its task, output, reasons and decisions",
    operand: "ID",
    flags: OUTPUT_FLAGS,
    needs: outputNeeds,
    async run(args, id) {
      await new Output(args, ITEM_FORMATS, logsAtRisk(args)).write(openQueue(args).item(id));
    },
  },
  approve: deciding("approved", "Record that the output and the calls of the item ID are right"),
  reject: deciding("rejected", "Record that they are not"),
  undo: {
    help: "Take back your decision on the item ID",
    operand: "ID",
    flags: ["reviewer", ...OUTPUT_FLAGS],
    needs: () => ["write"],
    async run(args, id) {
      const output = new Output(args, UNDONE_FORMATS, logsAtRisk(args));
      await output.write(openQueue(args).undo(id, { reviewer: args.text("reviewer") }));
    },
  },
  export: {
    help: "Write the decisions as a suite; given the SUITE that was run, with its target",
    operand: "[SUITE]",
    flags: OUTPUT_FLAGS,
    needs: outputNeeds,
    async run(args, source?: string) {
      const output = new Output(args, SUITE_FORMATS, [
        ...logsAtRisk(args),
        ...args.operands.slice(1),
      ]);
      if (/\.(jsonl|ndjson)$/i.test(args.text("output") ?? "")) {
        throw usageError(
          "the export is one JSON document, not JSON Lines",
          "end its name in .json",
        );
      }
      const { exportDecisions } = await import("../features/review/export.ts");
      const { suite, unresolved, pending, left_out } = await exportDecisions(
        openQueue(args),
        source,
      );
      await output.write(suite);
      warn(left_out);
      printErr([
        `Exported ${plural((suite.cases as Writable[]).length, "case")}.`,
        pending > 0 && `Left out: ${plural(pending, "pending item")}.`,
        unresolved.length > 0 &&
        `Failing until a better run is recorded: ${listed(unresolved, "and", 10)}.`,
        source !== undefined && field(suite.target, "provider") === "command" &&
        `Keep it in the folder of ${source}, where its command runs.`,
        source === undefined && "To run it, name the original: agentproof review export SUITE",
      ].flatMap((line) => line ? ownLines(line) : []));
    },
  },
  send: {
    help: "Post the runs that a webhook has yet to receive",
    flags: ["webhook"],
    needs: () => ["net", "write"],
    async run(args) {
      const url = args.text("webhook");
      if (!url) throw usageError("review send needs the webhook's URL", "add --webhook URL");
      const { Webhook } = await import("../features/journal/webhook.ts");
      const { sent, kept, warnings } = await new Webhook(url, Journal.open(args.text("logs")))
        .flush();
      const outcome = `Sent ${plural(sent, "run")}; ${kept} left in the outbox.`;
      if (kept > 0) throw new InputError(warnings, outcome);
      warn(warnings);
      printOut(ownLines(outcome));
    },
  },
};

export const AT_TERMINAL: Action = {
  help: "Step through the pending items",
  flags: ["reviewer"],
  needs: () => ["write"],
  async run(args) {
    if (!Deno.stdin.isTerminal() || !Deno.stdout.isTerminal()) {
      throw usageError(
        "review needs a terminal to step through the queue",
        "without one, use review list, show ID, approve ID, reject ID, undo ID, export, send or --web",
      );
    }
    const queue = openQueue(args);
    const reviewer = args.text("reviewer");
    if (queue.summary.pending > 0) {
      await (await import("../features/review/terminal.ts")).sitAtTerminal(queue, reviewer);
    }
    printStanding(queue, args);
  },
};

export const ON_THE_WEB: Action = {
  help: "Serve the review page",
  flags: ["web", "port", "reviewer"],
  needs: () => ["net", "write"],
  async run(args) {
    const port = args.number("port", numberFrom(0, 65535, true));
    const queue = openQueue(args);
    const { serveReviews } = await import("../features/review/web/server.ts");
    const { url } = await serveReviews(queue, { port, reviewer: args.text("reviewer") });
    const interrupted = new Promise<void>((resolve) => onInterrupt(resolve));
    // The address holds a token, which a mask could take for a credential.
    printOut(vouchedFor(`${url}\n`));
    printErr(ownLines("Open that address in a browser on this machine. Press Ctrl-C to stop."));
    await interrupted;
    printStanding(queue);
  },
};
