/**
 * SWE-agent's trajectories. `history` has the messages, and `trajectory` has each action with its
 * plain result, including those that the history leaves out.
 */

import { tryParseJson } from "../../../base/json/parse.ts";
import { type Call, idOf, resultOf } from "../_call.ts";
import type { Conversation } from "../_conversation.ts";
import { isFromModel, readContent, readPrompt, readTurn } from "../_message.ts";
import type { Node } from "../_node.ts";
import { ENDS_IN_TURN, only, type TranscriptFormat } from "../_reader.ts";
import { usdOf } from "../_tokens.ts";
import { chatCall } from "../providers/openai_chat.ts";

const LIMIT = /exit_(cost|context|total_execution_time|command_timeout)/;
const FAILURE = /exit_(api|error|environment_error|format)/;

export const sweAgent: TranscriptFormat = {
  recognises(entry) {
    const first = entry.get("history").item(0);
    return first.has("role") && (first.has("agent") || entry.has("trajectory"));
  },

  read(entries, conversation) {
    const run = only(entries);
    const info = run.get("info");
    // The best of several attempts is also the run's own.
    for (const [at, attempt] of run.get("attempts").items().entries()) {
      if (at === info.get("best_attempt_idx").value) continue;
      conversation.inThread(attempt, () => readAttempt(attempt, conversation));
    }
    readAttempt(run, conversation);
    const status = info.get("exit_status").string ?? "";
    const [code] = FAILURE.exec(status) ?? [];
    if (code) conversation.fail("the run failed", info.decoded({ code }));
    else if (LIMIT.test(status)) conversation.stopped("cut_off");
    else if (status === "" && info.exists) conversation.breaksOff(ENDS_IN_TURN);

    const [stats, saved] = [info.get("model_stats"), run.get("replay_config")];
    const config = saved.string ? saved.decoded(tryParseJson(saved.string)) : saved;
    conversation.used({
      model: config.get("agent").get("model").get("name").string,
      // A replay counts none.
      input: stats.get("tokens_sent").count() || undefined,
      output: stats.get("tokens_received").count(),
      isSum: true,
      estimated: usdOf(stats.get("instance_cost")),
    });
  },
};

function readAttempt(attempt: Node, conversation: Conversation): void {
  const [messages, steps] = [attempt.get("history").items(), attempt.get("trajectory").items()];
  let next = 0;
  const readStepsUpTo = (end: number) => {
    for (; next < end; next++) readUnlisted(steps[next], conversation);
  };
  /** The step that the next message tells the result of. It is `null` if the history alone has it. */
  let answered: Node | null | undefined;
  for (const message of messages) {
    if (message.get("is_demo").value === true) {
      conversation.prompt("system", readContent(message.get("content"), conversation));
    } else if (isFromModel(message)) {
      let at = next;
      while (at < steps.length && actionOf(steps[at]) !== actionOf(message)) at++;
      answered = steps[at] ?? null;
      if (answered) readStepsUpTo(at);
      if (answered) next++;
      if (!readAction(message, answered, conversation)) answered = undefined;
    } else if (answered === undefined) readPrompt(message, "content", conversation);
    else {
      const id = idOf(message.get("tool_call_ids").item(0));
      if (!answered) conversation.answer(message, { id, result: resultOf(message.get("content")) });
      answered = undefined;
    }
  }
  readStepsUpTo(steps.length);
}

/** When it stops a run, SWE-agent writes a last step of its own. */
function actionOf(step: Node): string {
  const action = step.get("action").string?.trim() ?? "";
  return LIMIT.test(action) && !/\s/.test(action) || FAILURE.exec(action)?.[0] === action
    ? ""
    : action;
}

/** Says whether the message made a call. */
function readAction(message: Node, step: Node | null, conversation: Conversation): boolean {
  const listed = message.get("tool_calls").items().map(chatCall);
  const calls = listed.length > 0 ? listed : writtenCalls(message);
  readTurn(message, ["content", "tool_calls"], conversation, () => {
    conversation.reply(readContent(message.get("content"), conversation));
    for (const call of calls) {
      conversation.call(step ? withOutcome(call, step, conversation) : call);
    }
  }, calls.length > 0 ? ["action", "agent"] : ["agent"]);
  return calls.length > 0;
}

/** An action that was refused and asked for again, or that ended the run. */
function readUnlisted(step: Node, conversation: Conversation): void {
  const [[call], text] = [writtenCalls(step), step.get("response").string ?? ""];
  if (!call) return conversation.aside(text);
  conversation.beginTurn();
  conversation.reply(text);
  conversation.call(withOutcome(call, step, conversation));
  conversation.endTurn();
}

/** An action that is written as text is a line for the shell, which has the tools as commands. */
function writtenCalls(step: Node): Call[] {
  const action = actionOf(step);
  return action === "" ? [] : [{ name: action.split(/\s/, 1)[0], args: { command_line: action } }];
}

/** How the editor and the shell say that they did nothing. */
const NOT_DONE =
  /^\s*(Your proposed edit has introduced|Your edit was not applied|Your bash command contained syntax errors|No file open|File \S+ not found|(Interactive o|O)peration '.*' is not supported)/;

function withOutcome(call: Call, step: Node, conversation: Conversation): Call {
  const [saved, observation] = [step.get("state"), step.get("observation")];
  const state = saved.string ? saved.decoded(tryParseJson(saved.string)) : saved;
  conversation.folder ??= state.get("working_dir").string;
  const failed = NOT_DONE.test(observation.string ?? "");
  return { ...call, outcome: { result: observation.value, failed } };
}
