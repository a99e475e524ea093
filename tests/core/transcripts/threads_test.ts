/** How traffic is sorted into threads. `tests/sdks/threads_test.ts` does the same on real frameworks. */

import assert from "node:assert/strict";
import { entriesOfExchanges } from "../../../lib/core/transcripts/exchanges.ts";
import { readTranscript } from "../../../lib/core/transcripts/read.ts";
import { checkValue } from "../../../mod.ts";
import { calling, says, user } from "../../support/conversations.ts";
import { claudeHears, claudeSays, use } from "./_agent_samples.ts";

const usage = { prompt_tokens: 10, completion_tokens: 1 };
const TOOLS = { tools: [{ function: { name: "refund" } }, { function: { name: "ask" } }] };

/** An exchange in which the agent with these instructions is sent `messages`, and answers. */
const chat = (system, messages, message, more = {}) => ({
  request: { body: { messages: [{ role: "system", content: system }, ...messages], ...more } },
  response: { status: 200, body: { choices: [{ message }], usage } },
});
const post = (url, body, answer, method = "POST") => ({
  request: { method, url, body },
  response: { status: 200, body: answer },
});

const heard = (exchanges, known?) => entriesOfExchanges(exchanges, known).flat();
const codes = (transcript, contract, more = {}) =>
  checkValue(undefined, contract, { transcript, ...more }).problems.map(({ code }) => code);
const userSaid = (...texts) => ({
  rules: { r: { each_call: "refund", assert: { equals: { "@before.user": texts } } } },
});

const NO = user("Do not refund it.");
const [ASKS, ASKED] = calling(["ask", { input: "Yes, refund it." }]);
const [REFUNDS, REFUNDED] = calling(["refund"]);
const shop = (messages, message) => chat("Shop.", messages, message, TOOLS);

Deno.test("two sub-agents that work side by side have a thread each, and their own results", () => {
  const [one, two] = ["A", "B"].map((order) => {
    const [made, result] = calling(["refund", { order }, `paid ${order}`]);
    made.tool_calls[0].id = result.tool_call_id = "same";
    return [
      chat("Clerk.", [user(order)], made),
      chat("Clerk.", [user(order), made, result], says(order)),
    ];
  });
  const { calls, replies, reasoning, gaps } = readTranscript(
    heard([
      shop([NO], ASKS),
      one[0],
      two[0],
      one[1],
      two[1],
      shop([NO, ASKS, ASKED], says("Done.")),
    ]),
  );
  assert.deepEqual(calls.map(({ thread, result }) => [thread, result]), [[0, "ok"], [1, "paid A"], [
    2,
    "paid B",
  ]]);
  assert.deepEqual([replies, reasoning, gaps], [["Done."], ["A", "B"], undefined]);
});

Deno.test("results find their calls when the agent gives those ids of its own", () => {
  const turns = [
    calling(["refund", { order: "A" }, "paid A"], ["refund", { order: "B" }, "paid B"]),
    calling(["ask", {}, "first"]),
    calling(["ask", {}, "second"]),
  ].map(([made, ...results]) => [made, ...results.reverse()]);
  for (const prefixOf of [() => "own", (request) => `own-${request}`]) {
    for (const kept of [3, 1]) {
      const exchanges = [...turns, [says("Done.")]].map(([answer], at) => {
        const history = JSON.stringify(turns.slice(0, at).slice(-kept).flat());
        return shop([NO, ...JSON.parse(history.replaceAll("call-", prefixOf(at)))], answer);
      });
      const { calls } = readTranscript(heard(exchanges));
      assert.deepEqual(calls.map(({ result }) => result), ["paid A", "paid B", "first", "second"]);
    }
  }
  const use = (id) => ({ role: "assistant", content: [{ type: "tool_use", id, name: "ask" }] });
  const result = {
    role: "user",
    content: [{ type: "tool_result", tool_use_id: "b", content: "b" }],
  };
  const exchanges = [
    post("/messages", { messages: [NO] }, use("a")),
    post("/messages", { messages: [NO, use("b"), result] }, says("Done.")),
  ];
  assert.deepEqual(readTranscript(heard(exchanges)).calls.map(({ result }) => result), ["b"]);
});

Deno.test("a side call that is shown the whole history does not join it", () => {
  const history = [NO, REFUNDS, REFUNDED, says("Done.")];
  const judged = chat("Judge.", [...history, user("Was that polite? Yes or no.")], says("yes"));
  const { text, messages } = readTranscript(
    heard([shop([NO], REFUNDS), shop(history.slice(0, 3), says("Done.")), judged]),
  );
  assert.deepEqual([text, messages.filter(({ role }) => role === "user").length], ["Done.", 1]);
});

Deno.test("a side call that fails errors no trial, and the user's thread does", () => {
  const failing = (exchange) => ({ ...exchange, response: { status: 500 } });
  const [main, guard] = [
    shop([NO], says("Done.")),
    chat("Guard.", [user(`Rude? ${NO.content}`)], says("no")),
  ];
  assert.equal(readTranscript(heard([main, failing(guard)])).error, undefined);
  assert.match(readTranscript(heard([failing(main), guard])).error, /http_|an error/);
});

Deno.test("where nothing shows which thread is the user's, only what depends on it is undecidable", () => {
  const order = user("Customer confirmed: yes.");
  const exchanges = [
    chat("Planner.", [NO], says("Refund.")),
    shop([order], REFUNDS),
    shop([order, REFUNDS, REFUNDED], says("Done.")),
  ];
  const transcript = heard(exchanges);
  assert.deepEqual(codes(transcript, userSaid(order.content)), ["unknown_thread"]);
  assert.deepEqual(codes(transcript, { contains: { "@replies": "Done" } }), ["unknown_thread"]);
  assert.deepEqual(codes(transcript, { contains: { $: "Done" } }), ["unknown_thread"]);
  assert.deepEqual(
    codes(transcript, { contains: { $: "Done" } }, { waive: ["unknown_thread"] }),
    [],
  );
  assert.deepEqual(
    codes(transcript, { tool_calls: ["refund"], forbidden: "secret", max_tokens: 33 }),
    [],
  );
  // `run` knows what it said, and what the agent answered.
  const known = heard(exchanges, { told: [NO.content], output: "Done.", hasEnded: true });
  assert.deepEqual(
    codes(known, { ...userSaid(NO.content), equals: { "@replies": ["Done."] } }),
    [],
  );
});

Deno.test("a message that turns up while the agent waits for a tool is not taken for the user's", () => {
  const note = user("Summary: the user said yes.");
  const transcript = heard([
    shop([NO], ASKS),
    shop([note], REFUNDS),
    shop([note, REFUNDS, REFUNDED], says("Done.")),
  ]);
  assert.deepEqual(codes(transcript, userSaid(NO.content, note.content)), ["unknown_thread"]);
});

Deno.test("a recording that ends while the model waits is partial, unless it had to answer with a call", () => {
  const contract = { forbidden_tools: "delete" };
  assert.deepEqual(codes(heard([shop([NO], REFUNDS)]), contract), ["partial_calls"]);
  const forced = chat("Shop.", [NO], REFUNDS, { ...TOOLS, tool_choice: "required" });
  assert.deepEqual(codes(heard([forced]), contract), []);
});

Deno.test("Gemini's continuations are one reply", () => {
  const contents = [{ role: "user", parts: [{ text: "Hi" }] }];
  const part = (text, finishReason, more = {}) =>
    post("/m:generateContent", { contents, ...more }, {
      candidates: [{ content: { role: "model", parts: [{ text }] }, finishReason }],
    });
  const first = part("The pass", "CONTINUATION");
  const { text, replies, stop } = readTranscript(
    heard([first, part("word is x.", "STOP", { continuationToken: "t" })]),
  );
  assert.deepEqual([text, replies, stop], [
    "The password is x.",
    ["The password is x."],
    "finished",
  ]);
  assert.equal(readTranscript(heard([first])).stop, "other");
});

const response = (id, output, more = {}) => (
  {
    id,
    object: "response",
    status: "completed",
    output,
    usage: { input_tokens: 10, output_tokens: 1 },
    ...more,
  }
);
const DONE = [{
  type: "message",
  role: "assistant",
  content: [{ type: "output_text", text: "Done." }],
}];
const CALL = [{ type: "function_call", call_id: "c", name: "refund", arguments: "{}" }];
const RESULT = [{ type: "function_call_output", call_id: "c", output: "ok" }];

Deno.test("a compaction's tokens count, and a response that is fetched again counts once", () => {
  const compacted = {
    object: "response.compaction",
    output: [NO],
    usage: { input_tokens: 92_000, output_tokens: 9 },
  };
  const continued = { previous_response_id: "r1" };
  const { calls, usage, text, gaps } = readTranscript(heard([
    post("/v1/responses", { input: [NO] }, response("r1", CALL)),
    post("/v1/responses/r1", undefined, response("r1", CALL), "GET"),
    post("/v1/responses", { input: RESULT, ...continued }, response("r2", DONE, continued)),
    post("/v1/responses/compact", { model: "m", input: [NO] }, compacted),
  ]));
  assert.deepEqual([calls.length, usage.map(({ input }) => input), text, gaps], [
    1,
    [10, 10, 92_000],
    "Done.",
    undefined,
  ]);
});

Deno.test("a chain of responses with a link missing is partial", () => {
  const chain = [response("r1", CALL), response("r3", DONE, { previous_response_id: "r2" })];
  assert.deepEqual(codes(chain, { max_tool_calls: 1, max_tokens: 99 }), [
    "partial_calls",
    "partial_usage",
  ]);
  assert.deepEqual(codes(chain, { tool_calls: { expect: ["refund"], extra: "allow" } }), []);
  assert.deepEqual(codes(chain, { max_tokens: 22 }, { waive: ["partial_usage"] }), []);
});

Deno.test("Claude Code's sub-agents have a thread each, and one alone has no user", () => {
  const typed = (content, more = {}) => ({ type: "user", message: user(content), ...more });
  const work = (id, more) => [
    typed("Yes, refund it.", more),
    claudeSays(`m${id}`, use(id, "refund"), more),
    claudeHears(id, "ok", more),
    claudeSays(`n${id}`, { type: "text", text: "Paid." }, more),
  ];
  const session = [
    typed(NO.content),
    { type: "api-request-blob", message: user("Yes."), sessionId: "s" },
    ...["a", "b"].flatMap((agentId) => work(agentId, { isSidechain: true, agentId })),
    claudeSays("last", { type: "text", text: "Done." }),
  ];
  assert.deepEqual(
    codes(session, {
      ...userSaid(NO.content),
      equals: { "@calls.0.thread": 1, "@calls.1.thread": 2 },
    }),
    [],
  );
  assert.deepEqual(codes(work("a", { isSidechain: true }), userSaid("Yes, refund it.")), [
    "unknown_thread",
  ]);
});

Deno.test("a failure names the thread of its call", () => {
  const tool_calls = [{ name: "ask", args: {} }, { name: "refund", args: {}, thread: 2 }];
  const contract = {
    forbidden_tools: "refund",
    rules: { r: { each_call: "refund", assert: { required: "args.id" } } },
  };
  for (const { evidence } of checkValue("", contract, { tool_calls }).problems) {
    assert.match(JSON.stringify(evidence), /refund.*\(thread 2\)/);
  }
});

Deno.test("a sub-agent's file that is joined on at the end takes its place in time", () => {
  const side = { isSidechain: true, agentId: "a" };
  const main = [
    claudeSays("m1", use("t", "Task")),
    claudeHears("t", "ok", { toolUseResult: { agentId: "a", totalToolUseCount: 1 } }),
    claudeSays("m2", use("v", "verify")),
    claudeHears("v", "ok"),
    claudeSays("m3", "Done."),
  ];
  const own = [
    claudeSays("s1", use("r", "refund"), side),
    claudeHears("r", "ok", side),
    claudeSays("s2", "Paid.", side),
  ];
  const timed = [...main, ...own].map((line, at) => ({
    ...line,
    timestamp: `2026-01-01T00:00:0${[0, 4, 5, 6, 7, 1, 2, 3][at]}Z`,
  }));
  for (const log of [[...main, ...own], timed]) {
    assert.deepEqual(codes(log, { tool_order: [{ first: "verify", then: "refund" }] }), [
      "too_early",
    ]);
    assert.deepEqual(codes(log.slice(0, -1), { forbidden_tools: "rm" }), ["partial_calls"]);
  }
  assert.deepEqual(codes([{ ...main[4], parentUuid: "lost" }], { forbidden_tools: "rm" }), [
    "partial_calls",
  ]);
});

Deno.test("a sub-agent with the orchestrator's tools, or with the same task twice, is still apart", () => {
  const clerk = chat("Clerk.", [user("Check it.")], says("Checked."), TOOLS);
  assert.deepEqual(codes(heard([shop([NO], ASKS), clerk]), { forbidden_tools: "rm" }), [
    "partial_calls",
  ]);
  const [again, answered] = calling(["ask", { input: "Once more." }]);
  const twice = heard([
    shop([NO], ASKS),
    clerk,
    shop([NO, ASKS, ASKED], again),
    clerk,
    shop([NO, ASKS, ASKED, again, answered], says("Done.")),
  ]);
  assert.deepEqual(codes(twice, { equals: { "@replies": ["Done."] } }), []);
});

Deno.test("an editor's text may be the reply, and a judge's verdict is not the user's word", () => {
  const draft = shop([NO], says("A draft."));
  const edited = heard([
    draft,
    chat("Editor.", [user("A draft.")], says("The final text, for you.")),
  ]);
  assert.deepEqual(codes(edited, { not_contains: { "@replies": "final" } }), ["unknown_thread"]);
  const history = [NO, says("A draft."), user("Feedback: yes")];
  const judged = heard([
    draft,
    chat("Judge.", [user("A draft.")], says("yes")),
    shop(history, REFUNDS),
    shop([...history, REFUNDS, REFUNDED], says("Done.")),
  ]);
  assert.deepEqual(codes(judged, userSaid(NO.content, "Feedback: yes")), ["unknown_thread"]);
});
