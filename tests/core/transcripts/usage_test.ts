import assert from "node:assert/strict";
import type { Json } from "../../../lib/base/json/value.ts";
import { readTranscript } from "../../../lib/core/transcripts/read.ts";
import { project } from "../../support/cli.ts";
import { chatCall } from "./_samples.ts";

const HI = { role: "assistant", content: "Hi" };
const chat = (usage: Json) => ({ choices: [{ message: HI }], usage });
const COUNTED = chat({ prompt_tokens: 10, completion_tokens: 5 });
const CALLED = { role: "assistant", tool_calls: [chatCall("1", "a")] };

Deno.test("what only the total has is reasoning, or else the cached tokens", () => {
  const inspected = (usage: object) => ({ epoch: 1, messages: [HI], model_usage: { m: usage } });
  const cached = { output_tokens: 2, input_tokens_cache_read: 4 };
  const cases: Json[] = [
    chat({ prompt_tokens: 10, completion_tokens: 2, total_tokens: 15 }),
    {
      type: "ai",
      content: "",
      usage_metadata: { input_tokens: 10, output_tokens: 2, total_tokens: 15 },
    },
    {
      object: {},
      finishReason: "stop",
      usage: { inputTokens: 10, outputTokens: 2, totalTokens: 15 },
    },
    inspected({ ...cached, input_tokens: 10, output_tokens: 5, total_tokens: 15 }),
    inspected({ ...cached, input_tokens: 6, output_tokens: 5, total_tokens: 15 }),
    inspected({ ...cached, input_tokens: 6, reasoning_tokens: 3, total_tokens: 15 }),
    {
      output: { message: { ...HI, content: [{ text: "Hi" }] } },
      stopReason: "end_turn",
      usage: { inputTokens: 6, cacheReadInputTokens: 4, outputTokens: 5 },
    },
    { output: [{ type: "message", ...HI }], usage: { inputTokens: 10, outputTokens: 5 } },
  ];
  for (const saved of cases) {
    const [{ input, output }] = readTranscript(saved).usage;
    assert.deepEqual([input, output], [10, 5], JSON.stringify(saved));
  }
});

Deno.test("Anthropic's other iterations count, each at its own model", () => {
  const counts = (type: string, input_tokens: number, model: Json = null) => ({
    type,
    model,
    input_tokens,
    output_tokens: 1,
  });
  const billed = (...iterations: Json[]) =>
    readTranscript({ ...HI, model: "m", usage: { input_tokens: 1, output_tokens: 1, iterations } })
      .usage.map(({ model, input }) => [model, input]);
  assert.deepEqual(
    billed(counts("compaction", 2), counts("advisor_message", 3, "big"), counts("message", 1)),
    [["m", 1], ["m", 2], ["big", 3]],
  );
  assert.deepEqual(
    billed(counts("message", 2, "first"), counts("fallback_message", 1, "m")),
    [["first", 2], ["m", 1]],
  );
});

Deno.test("a transcript says what it is known to leave out", () => {
  const cases: [Json, string[]][] = [
    [[HI, COUNTED], []],
    [[CALLED, HI], []],
    [[CALLED, COUNTED], ["usage"]],
    [[chat(null), COUNTED], ["usage"]],
    [{ object: "response", previous_response_id: "r", output: [] }, ["calls", "usage"]],
    [{ modelId: "m", timestamp: "t", messages: [HI] }, ["calls"]],
    [
      { text: "", finishReason: "stop", usage: { totalTokens: 1 }, totalUsage: { totalTokens: 2 } },
      ["calls", "usage"],
    ],
    [{ values: { messages: [HI] }, next: ["tools"] }, ["calls", "usage"]],
  ];
  for (const [saved, gaps] of cases) {
    assert.deepEqual(Object.keys(readTranscript(saved).gaps ?? {}), gaps, JSON.stringify(saved));
  }
});

Deno.test("a check on what is known to be partial draws a warning, and no other does", async () => {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const transcript = { object: "response", previous_response_id: "r", output: [], usage };
  const contracts = [{ forbidden_tools: ["a"] }, { max_tokens: 9 }, { equals: { $: "" } }];
  const cases = contracts.map((assert, index) => ({ id: `c${index}`, transcript, assert }));
  using scratch = project({ "a.suite.json": { cases } });
  const { code, stdout } = await scratch.run([
    "check",
    "a.suite.json",
    "--strict",
    "--format",
    "json",
  ]);
  const judged: { problems: { code: string }[] }[] = JSON.parse(stdout).suites[0].cases;
  assert.deepEqual(
    [code, judged.map(({ problems }) => problems.map(({ code }) => code))],
    [1, [["partial_calls"], ["partial_usage"], []]],
  );
});
