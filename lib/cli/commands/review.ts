import { suggest } from "../../base/text/spelling.ts";
import { listed } from "../../base/text/wording.ts";
import { FAULTS } from "../../features/journal/decision.ts";
import { LIST_FORMATS } from "../../features/review/report/formats.ts";
import { type Arguments, usageError } from "../arguments.ts";
import type { Command } from "../command.ts";
import { LOGS_FLAG } from "../logs.ts";
import { outputFlags } from "../output.ts";
import { type Action, ACTIONS, AT_TERMINAL, ON_THE_WEB } from "../review_actions.ts";

export const review: Command = {
  summary: "Work through the runs that were routed to a human",
  operands: "[ACTION] [ID]",
  arity: [0, 2],
  actions: Object.fromEntries(Object.entries(ACTIONS).map(([name, { help }]) => [name, help])),
  description: `With no action, steps through the pending items in the terminal or, with --web, on a
    page that only this machine can reach.

    An item is what an agent said and did for one input of one case, in however many runs. An ID is
    an item's id, any unique beginning of it, or the id of one of its runs. A decision records who
    made it and when. It changes no log, and overruling it keeps it on record.`,
  flags: {
    ...LOGS_FLAG,
    all: { help: "With list: decided items too" },
    search: { value: "WORDS", help: "With list: only the items that hold all of these words" },
    note: { value: "TEXT", help: "With approve or reject: why" },
    corrected: {
      value: "OUTPUT",
      help: "With approve or reject: the right output, as JSON or text",
    },
    "corrected-file": { value: "FILE", help: "The same, from a file; - is stdin" },
    "corrected-as": {
      value: "NOTATION",
      choices: ["text", "json"],
      help: "Read the correction as the answer itself, in this notation",
    },
    "drop-correction": { help: "With approve or reject: do not keep the correction that stands" },
    wrong: { value: "PART", choices: FAULTS, help: "With reject: what an export is to fail" },
    overrule: { help: "With approve or reject: go against the decision that stands" },
    "if-pending": { help: "With approve or reject: refuse an item that has any decision" },
    reviewer: { value: "NAME", help: "Who decides; AGENTPROOF_REVIEWER or your login by default" },
    web: { help: "Serve a page for reviewing in a browser" },
    port: { value: "N", help: "With --web: the port; any free one by default" },
    webhook: { value: "URL", help: "With send: where to post" },
    ...outputFlags(LIST_FORMATS),
    verbose: { short: "v", help: "List every item and damaged file, however many there are" },
  },
  examples: [
    ["Step through the queue", ""],
    ["Review in a browser", "--web"],
    [
      "Reject an answer, and give the right one",
      'reject 5f1c --corrected Canberra --note "capital"',
    ],
    ["Turn the decisions into tests", "export agent.suite.json --output reviewed.suite.json"],
  ],
  needs: (args) => actionOf(args).needs(args),
  async run(args) {
    await actionOf(args).run(args, args.operands[1]);
    return 0;
  },
};

/** The action that was asked for. A flag that it would ignore is refused. */
function actionOf(args: Arguments): Action {
  const [name, operand] = args.operands;
  if (name !== undefined && !Object.hasOwn(ACTIONS, name)) {
    throw usageError(`review has no action "${name}"`, suggest(name, Object.keys(ACTIONS)));
  }
  const action = name === undefined ? args.has("web") ? ON_THE_WEB : AT_TERMINAL : ACTIONS[name];
  const command = `review ${name ?? (args.has("web") ? "--web" : "without an action")}`;
  if (operand === undefined ? action.operand === "ID" : action.operand === undefined) {
    const fault = operand === undefined ? "needs an ID" : "was given too many arguments";
    throw usageError(
      `${command} ${fault}`,
      `write agentproof ${command} ${action.operand ?? ""}`.trim(),
    );
  }
  const taken = ["logs", "verbose", ...action.flags];
  const stray = Object.keys(args.flags).find((flag) => args.has(flag) && !taken.includes(flag));
  if (stray === undefined) return action;
  const owners = Object.entries({ ...ACTIONS, "--web": ON_THE_WEB })
    .filter(([, { flags }]) => flags.includes(stray)).map(([owner]) => owner);
  throw usageError(`${command} takes no --${stray}`, `it is for review ${listed(owners, "or")}`);
}
