import assert from "node:assert/strict";
import type { Json } from "../../../lib/base/json/value.ts";
import { readTranscript, transcriptKind } from "../../../lib/core/transcripts/read.ts";
import {
  ADK_SESSION,
  AGENT_SAMPLES,
  claudeHears,
  claudeSays,
  codexItem,
  rolloutEvent,
  rolloutItem,
  use,
} from "./_agent_samples.ts";
import { ASK, LOOKING, SAMPLES, SORRY } from "./_samples.ts";
import { STREAMS } from "./_stream_samples.ts";

const seen = (saved: Json) => readTranscript(saved).timing.map(({ seenFrom }) => seenFrom);
const said = (saved: Json) => readTranscript(saved).messages.map(({ role, text }) => [role, text]);
const RESULT = { type: "result", subtype: "success", session_id: "s", result: "Hi" };

Deno.test("what the user said is among the messages, once", () => {
  for (const [name, sample] of Object.entries({ ...AGENT_SAMPLES, ADK_SESSION })) {
    const prompts = said(sample).filter(([role]) => role === "user");
    assert.deepEqual(prompts, name === "codex exec" ? [] : [["user", ASK]], name);
  }
  assert.equal(said(AGENT_SAMPLES["Pydantic AI"]).filter(([role]) => role === "system").length, 1);
});

Deno.test("Claude Code: calls of one message have not seen each other, whatever lies between", () => {
  const log = (second: string) => [
    claudeSays("a", use("1", "read")),
    claudeHears("1", "x"),
    claudeSays(second, use("2", "write")),
    claudeHears("2", "y"),
  ];
  assert.deepEqual([seen(log("a")), seen(log("b"))], [[2, 2], [1, 2]]);
});

Deno.test("Claude Code: a sub-agent's calls count, but its words are not the conversation's", () => {
  const inner = [
    { type: "user", message: { role: "user", content: "yes" } },
    claudeSays("b", use("2", "Bash")),
    claudeHears("2", "x"),
    claudeSays("c", "Found it"),
  ];
  const forms = [
    inner.map((line) => ({ ...line, parent_tool_use_id: "1" })),
    inner.map((line) => ({ ...line, isSidechain: true })),
    inner.map((message) => ({ type: "progress", data: { type: "agent_progress", message } })),
  ];
  const main = [
    claudeSays("a", use("1", "Task")),
    claudeHears("1", "x", { toolUseResult: { totalToolUseCount: 1 } }),
    claudeSays("d", "Hi"),
  ];
  for (const lines of forms) {
    for (const log of [main.toSpliced(1, 0, ...lines), [...main, ...lines]]) {
      const { calls, text, replies, reasoning, messages, gaps, stop } = readTranscript(log);
      assert.deepEqual(calls.map(({ name }) => name), ["Task", "Bash"]);
      assert.deepEqual([text, stop, replies, reasoning], ["Hi", "finished", ["Hi"], ["Found it"]]);
      assert.ok(messages.every(({ role }) => role === "assistant") && !gaps?.calls);
    }
  }
  assert.match(readTranscript(main).gaps!.calls!, /sub-agent/);
  assert.equal(readTranscript(forms[1]).text, "Found it", "its own file");
});

Deno.test("Claude Code: tokens count once for a message, or are the latest totals", () => {
  const counting = (output_tokens: number) => ({
    model: "m",
    stop_reason: "end_turn",
    usage: { input_tokens: 10, output_tokens },
  });
  const lines = [claudeSays("a", "H", {}, counting(1)), claudeSays("a", "i", {}, counting(5))];
  assert.deepEqual(readTranscript(lines).usage, [{ model: "m", input: 10, output: 5 }]);
  const totals = (outputTokens: number) => ({
    ...RESULT,
    modelUsage: { m: { inputTokens: 20, cacheReadInputTokens: 4, outputTokens } },
  });
  assert.deepEqual(readTranscript([...lines, totals(7), claudeSays("b", "Hi"), totals(9)]).usage, [
    { model: "m", input: 24, output: 9, cacheRead: 4, isSum: true },
  ]);
});

Deno.test("Claude Code: how the run ended", () => {
  const hi = claudeSays("a", "Hi", { session_id: "s" });
  const ending = (...lines: Json[]) => {
    const { text, stop, error } = readTranscript([hi, ...lines]);
    return error ?? [text, stop];
  };
  assert.deepEqual(ending(RESULT), ["Hi", "finished"]);
  assert.deepEqual(ending(), ["Hi", "cut_off"]);
  assert.deepEqual(ending({ ...RESULT, structured_output: { a: 1 } }), ['{"a":1}', "finished"]);
  assert.equal(
    ending({ ...RESULT, subtype: "error_max_turns" }),
    "the run failed (error_max_turns)",
  );
  assert.equal(
    ending(claudeSays("b", "API Error", { isApiErrorMessage: true })),
    "the request failed",
  );
});

Deno.test("codex exec: commands and changes are calls, and a turn must complete", () => {
  const command = { type: "command_execution", command: "ls" };
  const lines = [
    { type: "turn.started" },
    codexItem("1", command, "item.started"),
    codexItem("2", { type: "file_change", changes: [{ path: "a" }], status: "declined" }),
    codexItem("1", { ...command, aggregated_output: "no", exit_code: 2 }),
    codexItem("3", { type: "web_search", query: "" }, "item.started"),
    codexItem("3", { type: "web_search", query: "q" }),
  ];
  const { calls, stop } = readTranscript(lines);
  assert.deepEqual(
    calls.map(({ name, args, result = null, failed }) => [name, args, result, failed]),
    [
      ["command_execution", { command: "ls" }, "no", true],
      ["file_change", { changes: [{ path: "a" }] }, null, true],
      ["web_search", { query: "q" }, null, false],
    ],
  );
  assert.deepEqual([stop, seen(lines)], ["cut_off", [2, 2, 3]]);
  assert.equal(readTranscript([...lines, { type: "turn.failed" }]).error, "the turn failed");
  const turn = [...lines, { type: "turn.completed", usage: { input_tokens: 2, output_tokens: 1 } }];
  const twice = readTranscript([...turn, ...turn]);
  assert.deepEqual([twice.calls.length, twice.usage.length, twice.stop], [6, 2, "finished"]);
});

const call = (call_id: string) => rolloutItem({ type: "function_call", call_id, name: "shell" });
const output = (call_id: string, output = "") =>
  rolloutItem({ type: "function_call_output", call_id, output });
const total = (input_tokens: number, output_tokens: number) =>
  rolloutEvent({
    type: "token_count",
    info: { total_token_usage: { input_tokens, output_tokens } },
  });

Deno.test("Codex rollouts: token counts tell one response from the next", () => {
  const [a, b] = [[call("1"), output("1")], [call("2"), output("2")]];
  assert.deepEqual(seen([total(1, 1), ...a, ...b]), [2, 2]);
  assert.deepEqual(seen([total(1, 1), ...a, total(2, 2), ...b]), [1, 2]);
  assert.deepEqual(seen([a[0], total(1, 1), a[1], b[0], total(2, 2), b[1]]), [1, 2]);
  const { usage } = readTranscript([...a, total(10, 1), total(10, 1), total(25, 3), total(7, 1)]);
  assert.deepEqual(usage.map(Object.values), [[10, 1], [15, 2], [7, 1]]);
});

Deno.test("Codex rollouts: an exit code marks a failure, but not one that a command prints", () => {
  const outputs: [string, boolean][] = [
    ['{"output":"","metadata":{"exit_code":1}}', true],
    ["Exit code: 127\nWall time: 0 seconds\nOutput:\n", true],
    ["Chunk ID: 1\nProcess exited with code 1\nOutput:\n", true],
    ["Exit code: 0\nOutput:\nExit code: 1\n", false],
  ];
  for (const [text, failed] of outputs) {
    assert.equal(readTranscript([call("1"), output("1", text)]).calls[0].failed, failed, text);
  }
  assert.equal(readTranscript([rolloutEvent({ type: "task_started" }), call("1")]).stop, "cut_off");
});

Deno.test("ADK: partial events count only where no whole one follows", () => {
  const { replies, calls, usage, stop } = readTranscript(ADK_SESSION);
  assert.deepEqual(
    [replies, calls.map(({ name, failed }) => [name, failed]), usage, stop],
    [[LOOKING, SORRY], [["refund", true]], [{ input: 10, output: 5 }], "finished"],
  );
  const broken = readTranscript(ADK_SESSION.events.slice(0, -2));
  assert.deepEqual([broken.text, broken.stop], ["Sor", "cut_off"]);
  const ending = (error_code: string) =>
    readTranscript([...ADK_SESSION.events, { author: "clerk", error_code }]);
  assert.equal(ending("SAFETY").stop, "refused");
  assert.equal(ending("UNAVAILABLE").error, "the response failed (UNAVAILABLE)");
});

Deno.test("ATIF: embedded sub-agents count, and totals add only what the steps lack", () => {
  const metrics = { prompt_tokens: 10, completion_tokens: 1 };
  const step = (function_name: string, more = {}) => ({
    source: "agent",
    message: function_name,
    tool_calls: [{ function_name }],
    metrics,
    ...more,
  });
  const results = [{ subagent_trajectory_ref: [{ trajectory_id: "sub" }] }];
  const main = {
    schema_version: "ATIF-v1.7",
    steps: [step("delegate", { observation: { results } }), step("finish")],
    final_metrics: { total_prompt_tokens: 35, total_completion_tokens: 3 },
  };
  const { calls, usage, replies, gaps } = readTranscript({
    ...main,
    subagent_trajectories: [{ trajectory_id: "sub", steps: [step("search")] }],
  });
  assert.deepEqual(calls.map(({ name }) => name), ["delegate", "search", "finish"]);
  assert.deepEqual(usage.map(({ input }) => input), [10, 10, 10, 5]);
  assert.deepEqual([replies, gaps], [["delegate", "finish"], undefined]);
  assert.match(readTranscript(main).gaps!.calls!, /another file/);
});

Deno.test("a transcript, or a part of one, is told by its shape", () => {
  for (const sample of [SAMPLES, AGENT_SAMPLES, STREAMS].flatMap(Object.values)) {
    assert.notEqual(transcriptKind(sample), undefined);
    if (Array.isArray(sample)) {
      assert.deepEqual([sample, sample[0]].map(transcriptKind), ["whole", "part"]);
    }
  }
  assert.deepEqual([ADK_SESSION, 'data: {"a":1}'].map(transcriptKind), ["whole", "whole"]);
  const others = ["Hi", [], { id: 1, actual: "Hi" }, { id: 1, error: "late" }, { role: "admin" }];
  for (const other of [...others, others]) assert.equal(transcriptKind(other), undefined);
});
