/** Codex's saved sessions: items of the Responses API, among events that mostly repeat them. */

import { tryParseJson } from "../../../base/json/parse.ts";
import { field } from "../../../base/json/value.ts";
import { idOf, resultOf } from "../_call.ts";
import type { Conversation } from "../_conversation.ts";
import { isAllNotices, readPrompt } from "../_message.ts";
import type { Node } from "../_node.ts";
import { ENDS_IN_TURN, SUBAGENT_ALONE, type TranscriptFormat } from "../_reader.ts";
import { skipLine, unknownAction } from "../_unread.ts";
import { isResponsesItem, readResponsesItem } from "../providers/openai_responses.ts";
import { codexCounts, hasFailed, SUBAGENTS_ELSEWHERE } from "./_codex.ts";

/** What Codex itself tells the model, in the user's role. */
const NOTICES =
  /^# AGENTS\.md instructions[^]*|<(environment_context|user_instructions|user_shell_command|turn_aborted|subagent_notification|skill)>[^]*?<\/\1>/g;

const LINE_TYPES = ["session_meta", "response_item", "event_msg", "turn_context", "compacted"];
const SILENT_LINES = ["compacted", "world_state"];
const SILENT_ITEMS = /^(ghost_snapshot|(context_)?compaction(_summary|_trigger)?)$/;
const BETWEEN_AGENTS = /^(agent_message$|inter_agent_communication)/;
const ACTION = /^(exec_command|patch_apply|mcp_tool_call)_(begin|end)$/;

/** How the shell tools give an exit code, in the header above the output. */
const FAILED_EXIT = /^(?:Exit code:|Process exited with code) -?[1-9]/m;

/** How Codex answers a call that it did not carry out. */
const NOT_RUN =
  /^(apply_patch verification failed|(exec command|patch) rejected|aborted( by user|$)|failed (in sandbox|to parse function arguments)|unsupported call|(Command|Tool call) blocked by )/;

export const codexRollout: TranscriptFormat = {
  recognises: (line) =>
    (line.has("payload") && LINE_TYPES.includes(line.type)) ||
    line.get("record_type").value === "state" ||
    (line.has("instructions") && line.has("git") && line.has("timestamp")),

  read(lines, conversation) {
    const rollout = new Rollout(lines, conversation);
    for (const line of lines) rollout.read(line);
    rollout.finish();
  },
};

class Rollout {
  readonly #conversation: Conversation;
  /** The last event of each action, by the id of the call. */
  readonly #ends = new Map<string | undefined, Node>();
  readonly #callIds = new Set<string | undefined>();
  /** Whether token counts show where one response ends and the next begins. */
  readonly #marksResponses: boolean;
  /** Results that were logged between the calls of one response, which had not seen them. */
  #heldResults: Node[] = [];
  #isCalling = false;
  #isWorking = false;
  /** After the last item, the model's answer was still to come. */
  #awaitsModel = false;
  #model?: string;
  #total?: Node;
  /** The first header. A fork has its parent's after it. */
  #session?: Node;

  constructor(lines: readonly Node[], conversation: Conversation) {
    this.#conversation = conversation;
    const events = lines.filter(({ type }) => type === "event_msg").map((line) =>
      line.get("payload")
    );
    this.#marksResponses = events.some(({ type }) => type === "token_count");
    for (const event of events) {
      if (ACTION.test(event.type)) this.#ends.set(idOf(event.get("call_id")), event);
      else if (event.type === "item_completed" && hasFailed(event.get("item"))) {
        this.#ends.set(idOf(event.get("item").get("id")), event.get("item"));
      }
    }
  }

  read(line: Node): void {
    const payload = line.get("payload");
    this.#conversation.folder ??= payload.get("cwd").string;
    if (line.type === "response_item") this.#readItem(payload);
    else if (line.type === "event_msg") this.#readEvent(payload);
    else if (line.type === "turn_context") this.#model = payload.get("model").string ?? this.#model;
    else if (line.type === "session_meta") this.#readHeader(payload);
    else if (BETWEEN_AGENTS.test(line.type)) this.#conversation.lacks(SUBAGENTS_ELSEWHERE);
    // The first versions wrote the header and the items bare.
    else if (line.type === "" && line.has("timestamp", "record_type")) this.#readHeader(line);
    else if (isResponsesItem(line)) this.#readItem(line);
    else if (!SILENT_LINES.includes(line.type)) skipLine(line);
  }

  finish(): void {
    this.#endResponse();
    if (this.#isWorking || this.#awaitsModel) this.#conversation.breaksOff(ENDS_IN_TURN);
    if ([...this.#ends.keys()].some((id) => !this.#callIds.has(id))) {
      this.#conversation.lacks({
        calls: "the rollout tells of an action whose call it does not have",
      });
    }
  }

  #readHeader(header: Node): void {
    this.#session ??= header;
    const text = header.get("base_instructions").get("text").string ??
      header.get("instructions").string;
    if (text) this.#conversation.prompt("system", text);
    if (header.get("source").has("subagent")) this.#conversation.lacks(SUBAGENT_ALONE);
  }

  #readItem(item: Node): void {
    const conversation = this.#conversation;
    if (!SILENT_ITEMS.test(item.type)) {
      this.#awaitsModel = item.type === "reasoning" || item.has("call_id") ||
        item.get("role").value === "user" || item.get("phase").value === "commentary";
    }
    if (item.type.endsWith("_call_output")) {
      this.#heldResults.push(item);
      if (!this.#isCalling) this.#endResponse();
      return;
    }
    if (item.has("call_id")) {
      this.#callIds.add(idOf(item.get("call_id")));
      this.#isCalling = this.#marksResponses;
    } else if (this.#heldResults.length > 0) this.#endResponse();
    if (BETWEEN_AGENTS.test(item.type) || item.get("name").value === "spawn_agent") {
      conversation.lacks(SUBAGENTS_ELSEWHERE);
    }
    if (item.get("role").value === "user" && isAllNotices(item.get("content"), NOTICES)) {
      return readPrompt(item, "content", conversation, undefined, "system");
    }
    if (readResponsesItem(item, conversation)) return;
    if (!SILENT_ITEMS.test(item.type) && !BETWEEN_AGENTS.test(item.type)) {
      throw unknownAction(item, item.type);
    }
  }

  #endResponse(): void {
    if (this.#heldResults.length > 0) this.#conversation.endTurn();
    for (const item of this.#heldResults) {
      const id = idOf(item.get("call_id"));
      const [output, end] = [item.get("output"), this.#ends.get(id)];
      const result = resultOf(output.has("content") ? output.get("content") : output);
      const failed = (end !== undefined && hasFailed(end)) || hasFailed(output) ||
        (typeof result === "string" && tellsOfFailure(result));
      this.#conversation.answer(item, { id, result, failed });
    }
    [this.#heldResults, this.#isCalling] = [[], false];
  }

  #readEvent(event: Node): void {
    const { type } = event;
    if (type === "token_count") this.#readTokens(event.get("info"));
    else if (type === "task_started" || type === "turn_started") this.#isWorking = true;
    else if (["task_complete", "turn_complete", "turn_aborted", "error"].includes(type)) {
      this.#endResponse();
      [this.#isWorking, this.#awaitsModel] = [false, false];
      if (type === "turn_aborted") this.#conversation.stopped("cut_off");
      if (type === "error" || event.has("error")) this.#conversation.fail("the turn failed");
    } else if (type === "sub_agent_activity") this.#conversation.lacks(SUBAGENTS_ELSEWHERE);
  }

  /**
   * The count is a running total, which is often repeated, and may start again when a session
   * resumes.
   */
  #readTokens(info: Node): void {
    const total = info.get("total_token_usage");
    this.#endResponse();
    if (!total.exists) return;
    const inputOf = (usage?: Node) => usage?.get("input_tokens").count() ?? 0;
    const [now, before] = [inputOf(total), inputOf(this.#total)];
    const isAnew = now < before || (now > before && now === inputOf(info.get("last_token_usage")));
    const [own, parent] = ["id", "forked_from_id"].map((key) => this.#session?.get(key).string);
    // A fork's total goes on from its parent's, whether or not it has a copy of those calls.
    const counts = parent && !this.#total && info.has("last_token_usage")
      ? codexCounts(info.get("last_token_usage"))
      : codexCounts(total, isAnew ? undefined : this.#total);
    const [id, copyOf] = [own, parent].map((session) =>
      session && `${session} ${now} ${total.get("output_tokens").count()}`
    );
    if (counts.input || counts.output) {
      this.#conversation.used({ ...counts, model: this.#model, id, copyOf });
    }
    this.#total = total;
  }
}

function tellsOfFailure(output: string): boolean {
  if (output.startsWith("{")) {
    return Boolean(field(field(tryParseJson(output), "metadata"), "exit_code"));
  }
  const header = output.slice(0, Math.max(0, output.indexOf("\nOutput:")));
  return FAILED_EXIT.test(header) || NOT_RUN.test(output);
}
