/** Claude Code's saved sessions, and the `stream-json` that it and the Agent SDK print. */

import { stringify } from "../../../base/json/stringify.ts";
import { isList } from "../../../base/json/value.ts";
import type { Conversation } from "../_conversation.ts";
import { isAllNotices, readContent, readPrompt } from "../_message.ts";
import type { Node } from "../_node.ts";
import { ENDS_IN_TURN, SUBAGENT_ALONE, type TranscriptFormat } from "../_reader.ts";
import { stopOf } from "../_stop.ts";
import { refuseCallFields, refuseCallsWithin, skipLine } from "../_unread.ts";
import { readAnthropicBlock } from "../providers/anthropic.ts";
import { isSidechain, type LoggedTurn, missingFrom, stepsOf } from "./_claude_code_lines.ts";
import { ClaudeCodeUsage } from "./_claude_code_usage.ts";

/** Lines that hold no message and no action, or that repeat one. */
const SILENT_TYPES = [
  "summary",
  "file-history-snapshot",
  "queue-operation",
  "attachment",
  "progress",
  "custom-title",
  "ai-title",
  "last-prompt",
  "permission-mode",
  "stream_event",
  "tool_progress",
  "tool_use_summary",
  "rate_limit_event",
  "auth_status",
  "prompt_suggestion",
  "control_request",
  "control_response",
  "api-request-blob",
  "call-started",
];

const ID_KEYS = ["sessionId", "session_id", "leafUuid", "messageId"];
const INTERRUPTION = "[Request interrupted by user";
/** What Claude Code itself logs in the user's role, without marking it so. */
const NOTICES =
  /^\s*<task-notification>[^]*|<(teammate-message|system-reminder|local-command-\w+|bash-std\w+)\b[^]*?<\/\1>/g;
const DELEGATING_TOOLS = ["Task", "Agent"];

export const claudeCode: TranscriptFormat = {
  recognises: (line) =>
    line.type === "user" || line.type === "assistant"
      ? line.get("message").has("role")
      : line.type === "system" || line.type === "result"
      ? line.has("subtype")
      : SILENT_TYPES.includes(line.type) && line.has(...ID_KEYS),

  read(lines, conversation) {
    const session = new Session(conversation);
    const steps = stepsOf(lines);
    for (const step of steps) conversation.inThread(step.agent ?? 0, () => session.read(step));
    if (
      steps.some(({ agent, lines }) => !agent && isSidechain(lines[0]) && lines[0].has("message"))
    ) {
      conversation.lacks(SUBAGENT_ALONE);
    }
    const missing = missingFrom(steps, conversation.isLive);
    if (missing) conversation.lacks({ calls: missing, usage: missing });
    session.finish();
  },
};

class Session {
  readonly #conversation: Conversation;
  readonly #usage = new ClaudeCodeUsage();
  readonly #callIds = new Set<string>();
  /** The ids of the calls that start a sub-agent. */
  readonly #delegations = new Set<string | undefined>();
  /** What the results of sub-agents say that they did, and what the log has of it. */
  readonly #subagents = { ran: false, reportedCalls: 0, loggedCalls: 0, loggedMessages: 0 };
  /** A stream ends each turn with a result. A saved session has none. */
  #isStream = false;
  #awaitsResult = false;
  #isUnanswered = false;
  #hasMessages = false;

  constructor(conversation: Conversation) {
    this.#conversation = conversation;
  }

  read(step: LoggedTurn): void {
    const [line] = step.lines;
    this.#conversation.folder ??= line.get("cwd").string;
    if (line.type === "assistant") this.#readAssistant(step);
    else if (line.type === "user") this.#readUser(line, step.agent !== undefined);
    else if (line.type === "result") this.#readResult(line);
    else if (line.type === "system") this.#readSystem(line);
    else if (line.get("attachment").type === "queued_command") this.#readQueued(line);
    else if (!SILENT_TYPES.includes(line.type)) skipLine(line);
  }

  finish(): void {
    const conversation = this.#conversation;
    if ((this.#isStream && this.#awaitsResult) || this.#isUnanswered) {
      conversation.breaksOff(ENDS_IN_TURN);
    }
    const { ran, reportedCalls, loggedCalls, loggedMessages } = this.#subagents;
    const reason = "the work of a sub-agent is not in this log";
    if (reportedCalls > loggedCalls) conversation.lacks({ calls: reason });
    if (ran && !this.#usage.hasTotals && (loggedMessages === 0 || reportedCalls > loggedCalls)) {
      conversation.lacks({ usage: reason });
    }
    this.#usage.report(conversation);
  }

  #readAssistant({ lines, agent }: LoggedTurn): void {
    const [conversation, isDelegated] = [this.#conversation, agent !== undefined];
    const last = lines[lines.length - 1];
    const message = last.get("message");
    const hasFailed = last.has("error") || last.get("isApiErrorMessage").value === true;
    // Claude Code itself writes these, to keep the roles alternating.
    if (!hasFailed && message.get("model").value === "<synthetic>") return;
    this.#hasMessages = true;
    if (hasFailed) {
      const code = last.get("error").value ?? null;
      return conversation.fail("the request failed", last.decoded({ code }));
    }
    const before = conversation.callCount;
    conversation.beginTurn();
    const parts = lines.map((line) => line.get("message"));
    conversation.accountFor(
      last.decoded(parts.map(({ object }) => object)),
      () => conversation.reply(parts.map((part) => this.#readBlocks(part)).join("")),
    );
    conversation.endTurn();
    const isAborted = last.get("aborted").value === true;
    conversation.stopped(isAborted ? "cut_off" : stopOf(message.get("stop_reason")));
    this.#usage.addMessage(message, isDelegated);
    this.#isStream ||= last.has("session_id") && !last.has("sessionId");
    if (isDelegated) {
      this.#subagents.loggedCalls += conversation.callCount - before;
      this.#subagents.loggedMessages++;
    } else {
      // After a call, the model is asked again.
      const hasCalled = parts.some((part) =>
        part.get("content").some(({ type }) => type === "tool_use")
      );
      [this.#awaitsResult, this.#isUnanswered] = [true, hasCalled];
    }
  }

  #readBlocks(message: Node): string {
    refuseCallFields(message);
    if (!message.has("content")) throw message.get("content").expected("a list of blocks");
    return readContent(message.get("content"), this.#conversation, (block, conversation) => {
      const id = block.type === "tool_use" ? block.get("id").string : undefined;
      if (id && this.#callIds.has(`${message.get("id").string} ${id}`)) return true;
      if (id && message.has("id")) this.#callIds.add(`${message.get("id").string} ${id}`);
      if (id && DELEGATING_TOOLS.includes(block.get("name").string!)) this.#delegations.add(id);
      return readAnthropicBlock(block, conversation);
    });
  }

  #readUser(line: Node, isDelegated: boolean): void {
    const conversation = this.#conversation;
    const message = line.get("message");
    const content = message.get("content");
    // The user did not write these, so a rule must not take them for the user's word.
    const isInjected = isAllNotices(content, NOTICES) ||
      ["isMeta", "isSynthetic", "isCompactSummary"].some((key) => line.get(key).value === true);
    readPrompt(
      message,
      "content",
      conversation,
      readAnthropicBlock,
      isInjected ? "system" : "user",
    );
    const text = content.string ?? content.item(0).get("text").string;
    const isInterruption = text?.startsWith(INTERRUPTION);
    if (isInterruption) conversation.stopped("cut_off");
    // A command such as /exit is logged within tags, and is not for the model to answer.
    if (!isInjected && !isDelegated && /^[^<]/.test(text ?? "")) {
      this.#isUnanswered = !isInterruption;
    }

    const report = line.spelt("toolUseResult");
    const isStopped = report.string?.includes(INTERRUPTION) &&
      this.#delegations.has(content.item(0).get("tool_use_id").string);
    if (!isStopped && !report.has("totalToolUseCount", "agentId")) return;
    this.#subagents.ran = true;
    // One that was stopped, or runs in the background, has not said, and is taken to call something.
    this.#subagents.reportedCalls += report.get("totalToolUseCount").count() ?? 1;
  }

  /** What the user typed while the model was at work. */
  #readQueued(line: Node): void {
    const attachment = line.get("attachment");
    const prompt = attachment.get("prompt");
    if (prompt.string === undefined && !isList(prompt.value)) return;
    const isTyped = (attachment.get("commandMode").value ?? "prompt") === "prompt";
    this.#conversation.prompt(isTyped ? "user" : "system", readContent(prompt, this.#conversation));
  }

  /** Notices about a call, from hooks and permissions, repeat it. */
  #readSystem(line: Node): void {
    const isNotice = line.has("tool_use_id", "toolUseID", "hook_id", "hookCount");
    if (line.get("subtype").value === "init") {
      for (const tool of [line.get("tools").value].flat()) {
        if (typeof tool === "string") this.#conversation.offered.add(tool);
      }
    } else if (!isNotice) refuseCallsWithin(line);
  }

  #readResult(result: Node): void {
    const conversation = this.#conversation;
    [this.#awaitsResult, this.#isUnanswered] = [false, false];
    this.#usage.addResult(result);
    const subtype = result.get("subtype").text();
    if (subtype !== "success" || result.get("is_error").value === true) {
      const code = subtype === "success" ? null : subtype;
      return conversation.fail("the run failed", result.decoded({ code }));
    }
    if (!this.#hasMessages && (result.get("num_turns").count() ?? Infinity) > 1) {
      throw result.error(
        "this is only the result of a run, without its calls",
        "run Claude Code with --output-format stream-json --verbose",
      );
    }
    const { value: structured } = result.get("structured_output");
    if (structured !== undefined || !this.#hasMessages) {
      conversation.beginTurn();
      conversation.reply(
        structured === undefined ? result.get("result").text() : stringify(structured),
      );
      conversation.endTurn();
    }
    if (structured === undefined) conversation.stopped(stopOf(result.get("stop_reason")));
    const ending = result.get("terminal_reason").string ?? "completed";
    if (ending !== "completed") {
      conversation.stopped(ending.startsWith("aborted") ? "cut_off" : "other");
    }
  }
}
