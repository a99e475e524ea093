/**
 * OpenTelemetry traces with `gen_ai.*` or OpenInference attributes, and Langfuse's. A trace tells
 * most things more than once, so the work here is to count each of them once.
 */

import { canonical } from "../../../base/json/stringify.ts";
import { isList } from "../../../base/json/value.ts";
import type { Stop } from "../../results/trial.ts";
import { argumentsOf, type Call, idOf, nameOf } from "../_call.ts";
import type { Conversation } from "../_conversation.ts";
import type { Node } from "../_node.ts";
import type { TranscriptFormat } from "../_reader.ts";
import { toolsOf } from "../_requests.ts";
import { candidateStop, stopOf } from "../_stop.ts";
import { type Counts, tierOf, usdOf } from "../_tokens.ts";
import { UNREAD_INPUT } from "./_langfuse.ts";
import { holdsSpans } from "./_span_lists.ts";
import { blocksAsText, inputOf, isModels, outputOf, parsed, REDACTED } from "./_span_messages.ts";
import type { SpanMessage } from "./_span_messages.ts";
import { SpanThreads, tasksOfTraces, withoutTwins } from "./_span_threads.ts";
import { eventsOf, type Span, spansOf } from "./_spans.ts";

const CAPTURE_HELP = "record the tools' spans, or turn on the capture of message content";

/** Reads an export, or a list of them, since exporters split one trace over several. */
export const otlp: TranscriptFormat = {
  recognises: holdsSpans,
  tasks: tasksOfTraces,

  read(exports, conversation) {
    const all = spansOf(exports);
    if (all.every(({ kind }) => kind === "agent")) {
      throw exports[0].error(
        "the trace has no model or tool spans",
        "spans need gen_ai.* or OpenInference attributes; give a trace that is split over " +
          "several exports as one list of them",
      );
    }
    const outputs = new Map(all.map((span) => [span, span.kind === "tool" ? [] : outputOf(span)]));
    const spans = withoutTwins(all, outputs);
    const withOutput = innermost(spans, (span) => outputs.get(span)!.length > 0);
    const withUsage = innermost(spans, (span) => usageOf(span).input !== undefined);
    const turns = turnsOf(spans, withOutput);
    const aboveUsage = wrappersOf(withUsage);
    const isCounted = (span: Span) =>
      span.failed || aboveUsage.has(span) ||
      [...wrappersOf([span])].some((each) => withUsage.has(each));
    const tools = new Set(spans.filter((span) => span.kind === "tool" && !repeatsParent(span)));

    const threads = new SpanThreads(inOrder([...turns]), outputs);
    if (Object.values(threads.gaps).some(Boolean)) conversation.lacks(threads.gaps);
    const heard = new Map<unknown, Heard>();
    const running: [Span, () => void][] = [];
    const endTools = (time?: bigint) => {
      running.sort(([a], [b]) => Number(a.end - b.end));
      while (running.length > 0 && (time === undefined || running[0][0].end <= time)) {
        running.shift()![1]();
      }
    };

    // An agent's span comes last, but the task in it was given first.
    const [lone] = [...turns].filter(({ parent }) => !parent);
    if (lone && tools.size > 0 && [...turns].every(({ kind }) => kind === "agent")) {
      const task = inputOf(lone).findLast(({ role }) => role === "user");
      if (task?.text) conversation.prompt("user", task.text);
    }

    // A model span that may have called tools which nothing in the trace names.
    let unexplained: Span | undefined;
    for (const span of inOrder(spans)) {
      endTools(timeOf(span));
      if (withUsage.has(span)) conversation.used(usageOf(span));
      else if (turns.has(span) && !isCounted(span)) conversation.used({});
      for (const tool of offeredIn(span)) conversation.offered.add(tool);
      if (!tools.has(span) && !turns.has(span)) continue;
      const key = threads.keyOf(span, tools.has(span) ? toolName(span).string : undefined);
      const thread = heard.get(key) ?? heard.set(key, { prompts: new Set() }).get(key)!;
      conversation.inThread(key, () => {
        const before = conversation.callCount;
        if (tools.has(span)) {
          running.push([span, startTool(span, thread.isCalling, conversation)]);
          unexplained = undefined;
        } else {
          const output = outputs.get(span)!;
          // An agent's span sums up a run, so its calls are those that the tools' spans told.
          const withCalls = span.kind === "model" || tools.size === 0;
          if (withCalls) readHistory(inputOf(span), thread, threads.notTheUsers, conversation);
          const stop = readTurn(span, output, withCalls, conversation);
          const mayHaveCalled = stop === "tool_call"
            ? output.every(({ calls }) => calls.length === 0)
            : stop === undefined && output.length === 0 && tools.size === 0 && !span.failed;
          if (mayHaveCalled) unexplained = span;
          // Gemini, and OpenAI when a tool is forced, report an ordinary stop after a call.
          if (output.length === 0 && tools.size === 0 && !span.failed) {
            conversation.lacks({
              calls: "the trace has neither the model's output nor a tool's span",
            });
          }
          if (output.some(({ text }) => text.includes(REDACTED))) {
            conversation.doubtReply("the trace hides the model's text");
          }
          [thread.isCalling, thread.hasBegun] = [stop === "tool_call", true];
        }
        thread.hasCalls ||= conversation.callCount > before;
      });
    }
    endTools();
    if ([...turns].some(({ attributes }) => attributes.has(UNREAD_INPUT))) {
      conversation.lacks({ user: "a model's input was saved in a shape that is not read" });
    }
    if (turns.size === 0) conversation.replyNotRecorded();
    const [mute] = [...turns].filter((span) => !withOutput.has(span) && !span.failed);
    const reason = "the trace has the content of some model calls, and not of others";
    if (mute && [...withOutput].some(({ kind }) => kind === "model")) {
      conversation.lacks({ calls: reason, replies: reason });
    }
    if (unexplained !== undefined) {
      throw unexplained.node.error(
        "the trace does not say which tools this span called",
        CAPTURE_HELP,
      );
    }
  },
};

/** Spans by their start, but an agent's by its end, since it holds the final answer. */
function inOrder(spans: readonly Span[]): Span[] {
  return spans.toSorted((a, b) => Number(timeOf(a) - timeOf(b)));
}

function timeOf({ kind, start, end }: Span): bigint {
  return kind === "agent" ? end : start;
}

/** What has been read of one thread. */
interface Heard {
  readonly prompts: Set<string>;
  hasBegun?: boolean;
  hasCalls?: boolean;
  /** Its last model span stopped for its calls, which it then made together. */
  isCalling?: boolean;
}

/** The spans that wrap any of these. What a tool does inside is not part of its caller's work. */
function wrappersOf(spans: Iterable<Span>): Set<Span> {
  const wrappers = new Set<Span>();
  for (const span of spans) {
    let above = span.parent;
    for (; above && above.kind !== "tool" && !wrappers.has(above); above = above.parent) {
      if (above === span) throw span.node.error("this span is its own ancestor");
      wrappers.add(above);
    }
  }
  return wrappers;
}

/** Frameworks, agents and clients each record the same model call. The innermost record counts. */
function innermost(spans: readonly Span[], records: (span: Span) => boolean): Set<Span> {
  const recording = spans.filter((span) => span.kind !== "tool" && records(span));
  const wrappers = wrappersOf(recording);
  return new Set(recording.filter((span) => !wrappers.has(span)));
}

/** One span for each model call: the one that holds its output, if any does. */
function turnsOf(spans: readonly Span[], withOutput: ReadonlySet<Span>): Set<Span> {
  const isRepeat = ({ parent }: Span) => parent?.kind === "model" && withOutput.has(parent);
  const isTurn = (span: Span) => withOutput.has(span) || (span.kind === "model" && !isRepeat(span));
  return new Set([...withOutput, ...innermost(spans, isTurn)]);
}

function readTurn(
  span: Span,
  output: readonly SpanMessage[],
  withCalls: boolean,
  conversation: Conversation,
): Stop | undefined {
  conversation.beginTurn();
  if (output.length === 0) conversation.replyNotRecorded();
  else if (output.some(({ role }) => role !== "tool" && role !== "user")) conversation.reply("");
  for (const { node, role, text, calls, answers } of output) {
    const read = () => {
      if (text !== "" && role !== "tool" && role !== "user") conversation.reply(text);
      if (withCalls) { for (const call of calls) conversation.call(withSignature(call)); }
      for (const answer of answers) conversation.recall(answer);
    };
    if (withCalls && node && role !== "tool" && role !== "user") {
      conversation.accountFor(node, read);
    } else read();
  }
  const stop = (output.length > 0 ? stopOf(output[output.length - 1].reason) : undefined) ??
    recordedStop(span);
  conversation.stopped(stop);
  if (span.failed) {
    const type = span.attributes.get("error.type").value ?? null;
    conversation.fail("the last model call failed", span.node.decoded({ type }));
  }
  return stop;
}

/** Each request repeats the conversation so far. Only what no span has told is taken from it. */
function readHistory(
  history: readonly SpanMessage[],
  { prompts, hasBegun, hasCalls }: Heard,
  notTheUsers: ReadonlySet<string>,
  conversation: Conversation,
): void {
  const lastTurn = history.findLastIndex(isModels);
  for (const [index, message] of history.entries()) {
    const { role, text, calls, answers } = message;
    if (hasCalls && index <= lastTurn) continue;
    const isNew = !hasBegun || (lastTurn === -1 ? !prompts.has(text) : index > lastTurn);
    if (isNew && (role === "user" || role === "system") && text !== "") {
      conversation.prompt(role, text, notTheUsers.has(text) ? [] : undefined);
      prompts.add(text);
    }
    if ((!hasBegun && isModels(message)) || (!hasCalls && calls.length > 0)) {
      conversation.beginTurn();
      if (!hasBegun) conversation.reply(text);
      for (const call of hasCalls ? [] : calls) conversation.call(call);
    }
    for (const answer of answers) conversation.recall(answer);
  }
}

function recordedStop({ attributes }: Span): Stop | undefined {
  const reasons = parsed(attributes.get("gen_ai.response.finish_reasons", "llm.finish_reason"));
  const body = parsed(attributes.get("output.value"));
  return [
    reasons.string === undefined ? reasons.item(0) : reasons,
    body.get("choices").item(0).get("finish_reason"),
    body.get("stop_reason"),
    body.get("incomplete_details").get("reason"),
    body.get("generations").item(0).item(0).get("generation_info").get("finish_reason"),
  ].map(stopOf).find(Boolean) ?? candidateStop(body.get("candidates").item(0));
}

function usageOf({ attributes, kind }: Span): Counts {
  const count = (openInference: string, ...genAi: string[]) =>
    attributes.get(...genAi.map((key) => `gen_ai.usage.${key}`), `llm.token_count.${openInference}`)
      .count();
  return {
    model: attributes.get("gen_ai.response.model", "llm.model_name", "gen_ai.request.model").string,
    input: count("prompt", "input_tokens", "prompt_tokens"),
    output: count("completion", "output_tokens", "completion_tokens"),
    total: count("total", "total_tokens"),
    cacheRead: count(
      "prompt_details.cache_read",
      "cache_read.input_tokens",
      "cache_read_input_tokens",
      "cache_read_tokens",
    ),
    cacheWrite: count(
      "prompt_details.cache_write",
      "cache_creation.input_tokens",
      "cache_write.input_tokens",
      "cache_creation_input_tokens",
      "cache_creation_tokens",
      "cache_write_tokens",
    ),
    audioInput: count("prompt_details.audio"),
    audioOutput: count("completion_details.audio"),
    tier: tierOf(
      attributes.get("openai.response.service_tier", "gen_ai.openai.response.service_tier"),
    ),
    isSum: kind === "agent",
    estimated: usdOf(attributes.get("gen_ai.usage.cost", "llm.cost.total", "operation.cost")),
  };
}

function offeredIn({ attributes }: Span): string[] {
  const listed = parsed(attributes.get("gen_ai.tool.definitions", "ai.prompt.tools"));
  const flat = attributes.fields().filter(([key]) => FLAT_TOOL.test(key));
  const tools = [...isList(listed.value) ? listed.items() : [], ...flat.map(([, tool]) => tool)]
    .map(parsed).map(({ string: name, object }) => name === undefined ? object : { name });
  return toolsOf({ tools });
}

const FLAT_TOOL = /^llm\.(tools\.\d+\.tool\.json_schema|request\.functions\.\d+\.name)$/;

function toolName({ attributes, node }: Span): Node {
  const name = attributes.get(
    "gen_ai.tool.name",
    "tool.name",
    "ai.toolCall.name",
    "traceloop.entity.name",
  );
  return name.exists ? name : node.decoded(node.get("name").string?.replace(/^execute_tool /, ""));
}

/** A framework's span for a call may hold the MCP client's span for the same call. */
function repeatsParent(span: Span): boolean {
  const { parent } = span;
  if (parent?.kind !== "tool" || toolName(parent).value !== toolName(span).value) return false;
  const [outer, inner] = [toolCall(parent), toolCall(span)];
  const agree = (key: "id" | "signature") =>
    !outer[key] || !inner[key] || outer[key] === inner[key];
  return parent !== span && agree("id") && agree("signature");
}

function toolCall(span: Span): Call {
  const { attributes } = span;
  const [told] = eventsOf(span.node, "gen_ai.tool.message");
  const args = told?.get("content") ?? attributes.get(
    "gen_ai.tool.call.arguments",
    "gcp.vertex.agent.tool_call_args",
    "ai.toolCall.args",
    "tool_arguments",
    "input.value",
  );
  return withSignature({
    id: idOf(attributes.get("gen_ai.tool.call.id", "tool_call.id", "tool.id", "ai.toolCall.id")),
    name: nameOf(toolName(span)),
    // Arguments are recorded only on request, and `{}` would claim that there were none.
    ...(args.exists ? argumentsOf(args) : {}),
  });
}

/** Gives what ends the call, since what its sub-agents do comes in between. */
function startTool(
  span: Span,
  isCalling: boolean | undefined,
  conversation: Conversation,
): () => void {
  const call = toolCall(span);
  const [told] = eventsOf(span.node, "gen_ai.choice");
  const result = told?.get("message") ?? span.attributes.get(
    "gen_ai.tool.call.result",
    "gcp.vertex.agent.tool_response",
    "ai.toolCall.result",
    "tool_response",
    "output.value",
  );
  const end = conversation.start({ ...call, hosted: !isCalling });
  return () => end({ ...call, result: blocksAsText(result), failed: span.failed });
}

/** Tool spans often lack the call's id. Its arguments then tell parallel calls apart. */
function withSignature(call: Call): Call {
  return call.args === undefined ? call : { ...call, signature: canonical(call.args) };
}
