/** Where a trial's cost comes from. The list prices are those that the vendors publish. */

import assert from "node:assert/strict";
import { check, checkValue, loadSuite, render } from "../../../mod.ts";

const chat = (model, usage = {}, more = {}) => ({
  model,
  choices: [{ message: { role: "assistant", content: "Done." } }],
  usage: { prompt_tokens: 1000, completion_tokens: 100, ...usage },
  ...more,
});

const claude = (model, usage = {}) => ({
  role: "assistant",
  model,
  content: [{ type: "text", text: "Done." }],
  stop_reason: "end_turn",
  usage: { input_tokens: 1000, output_tokens: 100, ...usage },
});

const gemini = (modelVersion, usage) => ({
  modelVersion,
  candidates: [{ content: { role: "model", parts: [{ text: "Done." }] }, finishReason: "STOP" }],
  usageMetadata: { promptTokenCount: 1000, candidatesTokenCount: 100, ...usage },
});

const grounded = (model, ...webSearchQueries) => {
  const body = gemini(model);
  return {
    ...body,
    candidates: [{ ...body.candidates[0], groundingMetadata: { webSearchQueries } }],
  };
};

const response = (type) => ({
  object: "response",
  model: "gpt-4o",
  output: [{ type, status: "completed" }, { type: "message", role: "assistant", content: "Done." }],
  usage: { input_tokens: 1000, output_tokens: 100 },
});

const langfuse = (usageDetails, costDetails) => [{
  ...{ id: "o", traceId: "t", type: "GENERATION", startTime: "2026-01-05T09:00:00Z" },
  ...{ model: "gpt-4o", input: "Go", output: "Done.", usageDetails, costDetails },
}];

const claudeCode = (model, total) => [
  { type: "system", subtype: "init", session_id: "s" },
  { type: "assistant", session_id: "s", message: { id: "m", ...claude(model) } },
  {
    type: "result",
    subtype: "success",
    session_id: "s",
    result: "Done.",
    modelUsage: { [model]: { inputTokens: 1000, outputTokens: 100, ...total } },
  },
];

async function checked(cases, suite = {}) {
  return await check(
    await loadSuite({ defaults: { assert: { not_empty: "$" } }, cases, ...suite }),
  );
}

async function costOf(transcript, { prices = {}, metrics = {} } = {}) {
  const { suites: [{ cases, cost_sources = [] }] } = await checked(
    [{ id: "a", transcript, metrics }],
    { prices },
  );
  return [[...cases][0].metrics.cost_usd, ...cost_sources];
}

const OWN = { input: 1, output: 10 };

Deno.test("a record's cost comes first, then the bill, the suite's prices and the list", async () => {
  const [prices, billed] = [{ "gpt-4o": OWN }, chat("gpt-4o", { cost: 0.5 })];
  assert.deepEqual(await costOf(billed, { prices, metrics: { cost_usd: 2 } }), [2, "recorded"]);
  assert.deepEqual(await costOf(billed, { prices }), [0.5, "billed"]);
  assert.deepEqual(await costOf(chat("gpt-4o"), { prices }), [0.002, "prices"]);
  assert.deepEqual(await costOf(chat("gpt-4o")), [0.0035, "list"]);
  const both = [{ role: "user", content: "Go" }, billed, chat("gpt-4o")];
  assert.deepEqual(await costOf(both), [0.5035, "billed", "list"]);
});

Deno.test("what a log's writer worked out yields to the suite's prices alone", async () => {
  const log = claudeCode("claude-sonnet-4-0", { costUSD: 0.25 });
  assert.deepEqual(await costOf(log), [0.25, "recorded"]);
  assert.deepEqual(await costOf(log, { prices: { "claude-sonnet-4-0": OWN } }), [0.002, "prices"]);
  assert.deepEqual(await costOf(claudeCode("claude-sonnet-4-0", { costUSD: 0 })), [0.0045, "list"]);
});

const AUDIO = { completion_tokens_details: { audio_tokens: 90 } };
const LONG = { promptTokenCount: 300_000 };

for (
  const [name, transcript, usd, prices] of [
    ["a dated name", chat("gpt-4o-2024-08-06"), 0.0035],
    ["a provider before the name", chat("openai/gpt-4o"), 0.0035],
    ["LiteLLM's proxy", chat("litellm_proxy/anthropic/claude-sonnet-4-20250514"), 0.0045],
    ["Bedrock's name", claude("us.anthropic.claude-sonnet-4-20250514-v1:0"), 0.0045],
    [
      "Vertex's name",
      gemini("projects/p/locations/l/publishers/google/models/gemini-2.5-pro"),
      0.00225,
    ],
    ["an unknown model", chat("my-model"), undefined],
    ["a model of Ollama's", chat("deepseek-r1:7b"), undefined],
    ["an open model with no host", chat("gpt-oss-120b"), undefined],
    ["the dearest hour", chat("deepseek-chat"), 0.00038],
    ["cached tokens", chat("gpt-4o", { prompt_tokens_details: { cached_tokens: 800 } }), 0.0025],
    ["audio", chat("gpt-audio", AUDIO), 0.00836],
    ["audio that the list has no price for", chat("gpt-4o-audio-preview", AUDIO), undefined],
    ["audio that is not counted apart", chat("gpt-audio"), undefined],
    ["audio at a suite's price", chat("m", AUDIO), 0.0101, { m: { ...OWN, output_audio: 100 } }],
    ["audio that only the list prices", chat("gpt-audio", AUDIO), 0.00836, { "gpt-audio": OWN }],
    [
      "a drawing",
      gemini("gemini-2.5-flash-image", {
        candidatesTokensDetails: [{ modality: "IMAGE", tokenCount: 100 }],
      }),
      0.0033,
    ],
    ["a long prompt", gemini("gemini-2.5-pro", LONG), 0.7515],
    ["a long prompt, and the price of short ones", gemini("gemini-2.5-pro", LONG), 0.7515, {
      "gemini-2.5-pro": { input: 1.25, output: 10 },
    }],
    ["a long prompt, and a price of one's own", gemini("gemini-2.5-pro", LONG), 0.301, {
      "gemini-2.5-pro": OWN,
    }],
    [
      "a total that may hold a long prompt",
      claudeCode("claude-sonnet-4-5", { inputTokens: 300_000 }),
      undefined,
    ],
    ["priority", chat("gpt-4o", {}, { service_tier: "priority" }), 0.00595],
    ["priority that is not listed", chat("gpt-4", {}, { service_tier: "priority" }), undefined],
    ["fast mode", claude("claude-opus-4-6", { speed: "fast" }), undefined],
    ["fast mode at a suite's price", claude("m", { speed: "fast" }), 0.002, { "m:fast": OWN }],
    ["a batch", { custom_id: "a", response: { body: chat("gpt-4o") } }, 0.00175],
    ["flex at a suite's price", chat("m", {}, { service_tier: "flex" }), 0.002, { m: OWN }],
    [
      "web searches",
      {
        ...claude("claude-sonnet-4-0", { server_tool_use: { web_search_requests: 1 } }),
        content: [{ type: "server_tool_use", name: "web_search", input: {} }],
      },
      0.0145,
    ],
    [
      "no web search",
      claude("claude-sonnet-4-0", { server_tool_use: { web_search_requests: 0 } }),
      0.0045,
    ],
    ["Google's searches, each", grounded("gemini-3-pro-preview", "a", "b"), 0.0312],
    ["Google's searches, as one", grounded("gemini-2.5-pro", "a", "b"), 0.03725],
    [
      "Google's searches in an interaction",
      {
        object: "interaction",
        model: "gemini-3-pro-preview",
        steps: [{ type: "google_search_call", id: "c", arguments: { queries: ["a", "b"] } }],
        usage: { total_input_tokens: 1000, total_output_tokens: 100 },
      },
      0.0312,
    ],
    ["a search model", chat("gpt-4o-search-preview"), undefined],
    ["OpenAI's image tool", response("image_generation_call"), undefined],
    ["its code interpreter", response("code_interpreter_call"), undefined],
    ["its file search", response("file_search_call"), undefined],
    ["its file search, at a suite's price", response("file_search_call"), 0.0035, {
      "gpt-4o": { input: 2.5, output: 10 },
    }],
    [
      "cache writes that a suite's copy of the price omits",
      claude("claude-sonnet-4-0", { cache_creation_input_tokens: 1000 }),
      0.00825,
      { "claude-sonnet-4-0": { input: 3, output: 15 } },
    ],
    [
      "what Langfuse priced whole",
      langfuse({ input: 1000, output: 100, total: 1100 }, { input: 1, output: 1, total: 2 }),
      2,
    ],
    [
      "tokens that Langfuse did not name",
      langfuse({ input: 1000, output: 1, total: 1100 }, { input: 0.0025, total: 0.0025 }),
      0.0035,
    ],
    [
      "tokens that Langfuse had no price for",
      langfuse({ input: 1000, output: 0, output_reasoning: 100 }, { input: 0.0025, total: 0.0025 }),
      0.0035,
    ],
    ["a free call", chat("gpt-4o", { cost: 0 }), 0],
    ["xAI's bill", chat("m", { cost_in_usd_ticks: 25_000_000 }), 0.0025],
    [
      "OpenRouter's fee and the bill for one's own key",
      chat("m", { cost: 0.05, is_byok: true, cost_details: { upstream_inference_cost: 1 } }),
      1.05,
    ],
  ]
) {
  Deno.test(`the cost of ${name}`, async () => {
    assert.equal((await costOf(transcript, { prices }))[0], usd);
  });
}

Deno.test("a forked Codex session pays for its own calls, if its parent is counted", async () => {
  const turn = (total, last) => [
    { type: "response_item", payload: { type: "message", role: "assistant", content: "Done." } },
    {
      type: "event_msg",
      payload: {
        type: "token_count",
        info: {
          total_token_usage: { input_tokens: total, output_tokens: total },
          last_token_usage: { input_tokens: last, output_tokens: last },
        },
      },
    },
  ];
  const session = (id, forked_from_id, ...turns) => ({
    id,
    transcript: [{ type: "session_meta", payload: { id, forked_from_id } }, ...turns.flat()],
  });
  const tokens = async (...cases) =>
    [...(await checked(cases)).suites[0].cases].map(({ metrics }) => metrics.input_tokens);
  const fork = (id) => session(id, "a", turn(100, 100), turn(105, 5));
  assert.deepEqual(await tokens(session("a", null, turn(100, 100)), fork("b"), fork("c")), [
    100,
    5,
    5,
  ]);
  assert.deepEqual(await tokens(fork("b")), [105]);
  assert.deepEqual(await tokens(session("b", "a", turn(105, 5))), [5]);
});

Deno.test("every way to read a cost gets it from the list", () => {
  const options = { transcript: chat("gpt-4o") };
  for (
    const contract of [
      { max_cost_usd: 0.004 },
      { equals: { "@metrics.cost_usd": 0.0035 } },
      { expr: "metrics.cost_usd < 0.004" },
      { any_of: [{ max_cost_usd: 0.004 }, { max_tokens: 1 }] },
    ]
  ) assert.deepEqual(checkValue("Done.", contract, options).problems, []);
  assert.equal(checkValue("Done.", { max_cost_usd: 0.003 }, options).status, "failed");
});

Deno.test("reports say where costs came from", async () => {
  const report = await checked([{ id: "a", transcript: chat("gpt-4o") }]);
  for (const format of ["text", "markdown", "html"]) {
    assert.match(await render(report, format), /Costs are from the built-in list/);
  }
});
