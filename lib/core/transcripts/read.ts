/** Reads a conversation as it was saved, in the format that its shape shows. */

import { field, isList, type Json } from "../../base/json/value.ts";
import type { HttpRequest } from "../results/trial.ts";
import { isServerSent } from "../traffic/events.ts";
import { anyStream } from "./_assemble.ts";
import { argumentsOf } from "./_call.ts";
import { Conversation } from "./_conversation.ts";
import { readEntries, readEntry, readerOf } from "./_entries.ts";
import { hasKnownRole } from "./_message.ts";
import { Node } from "./_node.ts";
import { severalConversations, type TranscriptFormat } from "./_reader.ts";
import { tasksOfEntries } from "./_tasks.ts";
import { readTurns } from "./_turns.ts";
import { KNOWN_SHAPES } from "./_unread.ts";
import { atif } from "./coding_agents/atif.ts";
import { claudeCode } from "./coding_agents/claude_code.ts";
import { codexExec } from "./coding_agents/codex_exec.ts";
import { codexRollout } from "./coding_agents/codex_rollout.ts";
import { geminiEvents, geminiSession } from "./coding_agents/gemini_cli.ts";
import { isMiniList, miniSweAgent, readMiniMessages } from "./coding_agents/mini_swe_agent.ts";
import { openhandsActions, openhandsEvents, openhandsLog } from "./coding_agents/openhands.ts";
import { sweAgent } from "./coding_agents/swe_agent.ts";
import { adk } from "./frameworks/adk.ts";
import { inspect } from "./frameworks/inspect.ts";
import { pydanticAi } from "./frameworks/pydantic_ai.ts";
import { shareGpt } from "./frameworks/sharegpt.ts";
import { tau2 } from "./frameworks/tau2.ts";
import { holdsMessages, readHolder } from "./message_holder.ts";
import { errorBody } from "./providers/error_body.ts";
import { isPlainMessage, readPlainMessages } from "./providers/openai_chat.ts";
import { assembleEvents, serverSentEvents } from "./streams.ts";
import { otlp } from "./telemetry/otlp.ts";
import { REQUESTS, type Transcript, TranscriptError, TURNS } from "./transcript.ts";

export { type Transcript, TranscriptError };
export { withCalls } from "./_more_calls.ts";
export { toolsOf } from "./_requests.ts";

/** Formats in which one conversation takes many entries, often a line each. */
const LOGS: readonly TranscriptFormat[] = [
  otlp,
  geminiSession,
  geminiEvents,
  openhandsEvents,
  openhandsActions,
  claudeCode,
  codexExec,
  codexRollout,
  adk,
  pydanticAi,
];

/** One of these reads the whole transcript. What none recognises is messages and bodies. */
const FORMATS: readonly TranscriptFormat[] = [
  ...LOGS,
  atif,
  inspect,
  tau2,
  sweAgent,
  miniSweAgent,
  openhandsLog,
  shareGpt,
];

/**
 * Reads messages, response bodies, a stream, an agent's log or a trace. Throws a
 * {@linkcode TranscriptError} for anything else, and wherever a tool call could be missed.
 */
export function readTranscript(value: Json): Transcript {
  const root = new Node(value);
  if (root.has(REQUESTS)) {
    const requests = root.get(REQUESTS).items().map(({ object }) => object as HttpRequest);
    return { ...readTranscript(root.get("transcript").value ?? null), requests };
  }
  if (root.has(TURNS)) return readTurns(root, readTranscript);
  const conversation = conversationIn(root);
  if (!conversation.isEmpty) return conversation.finish();
  throw root.error(
    "the transcript has no assistant message",
    "save the model's answer as well as the request",
  );
}

/** A call that is about to be made. */
export interface ExpectedCall {
  readonly name: string;
  readonly args?: Json;
  readonly id?: string;
}

/**
 * The conversation so far, which may be none, with a call that is about to be made at `focus`. If
 * it has a call that may or may not be this one, it is read both ways.
 */
export function readUpTo(
  value: Json,
  { name, args, id }: ExpectedCall,
  subagent?: string,
): { transcript: Transcript; focus: number }[] {
  const call = { id, name, ...argumentsOf(new Node(args)) };
  const messages = field(value, "messages") ?? value;
  const read = () => {
    const conversation = Object.assign(new Conversation(), { isLive: true });
    const isNew = isList(messages) && messages.length === 0;
    return isNew ? conversation : conversationIn(new Node(value), conversation);
  };
  const adding = (conversation: Conversation) => {
    let focus = 0;
    conversation.inThread(subagent ?? 0, () => focus = conversation.expect(call));
    return { transcript: conversation.finish(), focus };
  };
  const conversation = read();
  const found = conversation.findExpected(call);
  if (!found) return [adding(conversation)];
  const own = { transcript: conversation.finish(), focus: found.index };
  return found.isSure ? [own] : [own, adding(read())];
}

export function conversationIn(root: Node, conversation = new Conversation()): Conversation {
  const { value } = root;
  if (isList(value)) readList(root, conversation);
  else if (typeof value === "string" && isServerSent(value)) {
    readList(root.decoded(fromEvents(value)), conversation);
  } else readOne(root, conversation);
  return conversation;
}

/**
 * What a value is, by its shape alone: a `"whole"` transcript, a `"part"` of one (a message, a
 * body, an event or a log's line, which is read in a list with the others), or neither. It does not say that
 * the value can be read. An error body is neither, since any record may have an `error`.
 */
export function transcriptKind(value: Json): "whole" | "part" | undefined {
  if (typeof value === "string") return isServerSent(value) ? "whole" : undefined;
  const node = new Node(value);
  if (isList(value)) {
    return isLog(value) || transcriptKind(value[0] ?? null) === "part" ? "whole" : undefined;
  }
  const format = formatOf([node]);
  if (format === shareGpt && node.has("from")) return "part";
  if (format) return LOGS.includes(format) && !node.has("events") ? "part" : "whole";
  if (holdsMessages(node)) return "whole";
  if (node.has("role") && !hasKnownRole(node)) return undefined;
  if (!anyStream(node) && (readerOf(node) ?? errorBody) === errorBody) return undefined;
  return node.has("custom_id") ? "whole" : "part";
}

/**
 * The transcript that server-sent text or a list of events makes: an agent's log as it is, or a model's response
 * put together. Throws a {@linkcode TranscriptError} for events of any other kind.
 */
export function fromEvents(stream: string | readonly Json[]): readonly Json[] {
  const root = new Node(stream);
  const events = typeof stream === "string" ? serverSentEvents(stream) : stream;
  return isLog(events) ? events : assembleEvents(events === stream ? root : root.decoded(events));
}

/** Whether these are the lines of an agent's log, or the exports of a trace. */
export function isLog(lines: readonly Json[]): boolean {
  const format = formatOf(new Node(lines).items());
  return format !== undefined && LOGS.includes(format);
}

/** The conversations in a log or a trace by their ids, if it has several. */
export function tasksIn(value: Json): Map<string, Json[]> | undefined {
  const root = new Node(value);
  const entries = isList(value) ? root.items() : [root];
  try {
    const tasks = (formatOf(entries)?.tasks ?? tasksOfEntries)(entries);
    return tasks.size > 1 ? tasks : undefined;
  } catch (error) {
    // Reading it will say what is wrong.
    if (!(error instanceof TranscriptError)) throw error;
  }
}

/** A log may open with lines that say nothing of its format, but never with a bare message. */
function formatOf(entries: readonly Node[]): TranscriptFormat | undefined {
  if (entries[0]?.has("role")) return undefined;
  return FORMATS.find((format) => entries.some((entry) => format.recognises(entry)));
}

function readOne(root: Node, conversation: Conversation): void {
  const format = formatOf([root]);
  if (format) readAs(format, [root], conversation);
  else if (holdsMessages(root)) readHolder(root, conversation, readList);
  else readEntry(root, conversation);
}

function readList(list: Node, conversation: Conversation): void {
  const { value } = list;
  if (isList(value) && isMiniList(value)) return readMiniMessages(list.items(), conversation);
  if (isList(value) && value.length > 0 && value.every(isPlainMessage)) {
    return readPlainMessages(list, conversation);
  }
  const entries = list.items();
  if (entries.length === 0) throw list.error("the transcript is an empty list", KNOWN_SHAPES);
  readAs(formatOf(entries), entries, conversation);
}

function readAs(
  format: TranscriptFormat | undefined,
  entries: readonly Node[],
  conversation: Conversation,
): void {
  if ((format?.tasks ?? tasksOfEntries)(entries).size > 1) throw severalConversations(entries[0]);
  (format?.read ?? readEntries)(entries, conversation);
}
