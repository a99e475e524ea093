/** mini-swe-agent's trajectories: messages in which the model runs commands, as calls or as text. */

import { field, type Json } from "../../../base/json/value.ts";
import { idOf } from "../_call.ts";
import type { Conversation } from "../_conversation.ts";
import { readEntry } from "../_entries.ts";
import { readContent, readTurn } from "../_message.ts";
import type { Node } from "../_node.ts";
import { ENDS_IN_TURN, only, type TranscriptFormat } from "../_reader.ts";
import { stopOf } from "../_stop.ts";
import { usdOf } from "../_tokens.ts";
import { chatCounts } from "../providers/openai_chat.ts";

/** How a command is written. Version 1 took a plain `bash` block. */
const COMMANDS = [
  /```mswea_bash_command\s*\n([^]*?)\n```/g,
  /<mswea_bash_command>([^]*?)<\/mswea_bash_command>/g,
  /```bash\s*\n([^]*?)\n```/g,
];
/** The common ending comes first, which is quicker to search every system prompt for. */
const SUBMITS = /_FINAL_OUTPUT(?<=(COMPLETE_TASK_AND_SUBMIT|MINI_SWE_AGENT)_FINAL_OUTPUT)/;
const RETURN_CODE = /^<returncode>(-?\d+)</;
const NOT_RUN = /^(Command not executed|The last command <command>)/;

export const miniSweAgent: TranscriptFormat = {
  recognises: (entry) => entry.get("trajectory_format").string?.startsWith("mini-swe") ?? false,

  read(entries, conversation) {
    const run = only(entries);
    const info = run.get("info");
    conversation.folder = info.get("config").get("environment").get("cwd").string;
    readMiniMessages(run.get("messages").items(), conversation, info.get("exit_status"));
  },
};

/** Whether a bare list of messages is its, by what the model is told and what comes back. */
export function isMiniList(messages: readonly Json[]): boolean {
  const has = (at: number, sign: RegExp) => {
    const content = field(messages[at], "content");
    return typeof content === "string" && sign.test(content);
  };
  return field(messages[0], "role") === "system" &&
    (has(3, RETURN_CODE) || has(0, SUBMITS) || has(1, SUBMITS));
}

export function readMiniMessages(
  messages: readonly Node[],
  conversation: Conversation,
  status?: Node,
): void {
  let [hasBegun, isRunning] = [false, false];
  for (const message of messages) {
    const [role, extra] = [message.get("role").value, message.get("extra")];
    const { extra: _, ...bare } = message.object;
    const failed = Boolean(extra.get("returncode").value || extra.get("exception_info").value);
    if (role === "exit") {
      conversation.settle({ result: message.get("content").value });
      status = extra.get("exit_status");
    } else if (role === "assistant") {
      [hasBegun, isRunning] = [true, readAnswer(message, conversation)];
    } else if (role !== "user" || !(hasBegun || extra.has("interrupt_type"))) {
      hasBegun ||= message.has("output");
      readEntry(message.decoded(bare), conversation);
      const id = idOf(message.get("tool_call_id", "call_id"));
      if (failed && id) conversation.answer(message, { id, failed });
    } else {
      const text = readContent(message.get("content"), conversation);
      const [, code] = RETURN_CODE.exec(text) ?? [];
      const interrupt = extra.get("interrupt_type").string;
      if (isRunning && !interrupt) {
        const isBad = failed || Number(code ?? 0) !== 0 || NOT_RUN.test(text);
        conversation.answer(message, { result: text, failed: isBad });
      } else {
        if (code !== undefined && !extra.exists) {
          conversation.lacks({ calls: "a command has a result, and was not found in its message" });
        }
        // An answer that could not be used is saved only with the complaint about it.
        if (extra.get("response").keys.length > 0) readEntry(extra.get("response"), conversation);
        const isUsers = interrupt?.startsWith("User") ||
          /^(Interrupted by user|The user added a new task)/.test(text);
        conversation.prompt(isUsers ? "user" : "system", text);
      }
      isRunning = false;
    }
  }
  if (!status || status.value === "Submitted") return;
  if (!status.value) conversation.breaksOff(ENDS_IN_TURN);
  else if (/^(Limits|Time)Exceeded$/.test(status.text())) conversation.stopped("cut_off");
  else conversation.fail("the run failed", status.decoded({ code: status.value }));
}

/** Says whether it ran a command that it wrote as text, whose result is then the next message. */
function readAnswer(message: Node, conversation: Conversation): boolean {
  const { extra: _, ...bare } = message.object;
  const extra = message.get("extra");
  let commands: string[] = [];
  if (message.get("tool_calls").item(0).exists) readEntry(message.decoded(bare), conversation);
  else {
    readTurn(message, ["content", "extra"], conversation, () => {
      const text = readContent(message.get("content"), conversation);
      commands = extra.has("actions")
        ? extra.get("actions").items().map((action) => action.get("command").text())
        : commandIn(text);
      conversation.reply(text);
      for (const command of commands) conversation.call({ name: "bash", args: { command } });
    }, ["extra"]);
  }
  const response = extra.get("response");
  conversation.stopped(stopOf(response.get("choices").item(0).get("finish_reason")));
  conversation.used({ ...chatCounts(response), estimated: usdOf(extra.get("cost")) });
  return commands.length > 0;
}

/** Of several commands in one message, none is run. */
function commandIn(text: string): string[] {
  const found = COMMANDS.map((pattern) => [...text.matchAll(pattern)]).find(({ length }) => length);
  return found?.length === 1 ? [found[0][1].trim()] : [];
}
