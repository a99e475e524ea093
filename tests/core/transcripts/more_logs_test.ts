/** Gemini CLI, SWE-agent, mini-swe-agent, OpenHands and ShareGPT. */

import assert from "node:assert/strict";
import { readTranscript } from "../../../lib/core/transcripts/read.ts";
import { checkValue } from "../../../mod.ts";
import { chatCall } from "./_samples.ts";

const json = JSON.stringify;

/** A call is its name, with `!` if it failed, and its result. */
function told(saved) {
  const { messages, calls, usage, stop, error, gaps = {} } = readTranscript(saved);
  return {
    said: messages.flatMap(({ role, text }) => text ? `${role}: ${text}` : []),
    calls: calls.map(({ name, failed, result }) => [name + (failed ? "!" : ""), result]),
    tokens: usage.map(({ input, output }) => [input, output]),
    end: error ?? stop,
    gaps: Object.keys(gaps).sort(),
  };
}

const codesUnder = (contract, transcript) =>
  checkValue(undefined, contract, { transcript }).problems.map(({ code }) => code);
const passes = (contract, transcript) => codesUnder(contract, transcript).length === 0;

const SESSION = { sessionId: "s", projectHash: "p" };
const TOKENS = { input: 10, output: 2, cached: 4, thoughts: 1, tool: 0, total: 13 };
const ASKED = { id: "u", type: "user", content: [{ text: "Tidy up" }] };
const answer = (id, content, more) => ({
  id,
  type: "gemini",
  content,
  model: "m",
  tokens: TOKENS,
  ...more,
});
const RESPONSE = { functionResponse: { id: "c", response: { output: "Exit Code: 1" } } };
const REMOVAL = { id: "c", name: "run_shell_command", args: { command: "rm -rf a" } };
const REMOVED = answer("a", "Removing.", {
  toolCalls: [{ ...REMOVAL, status: "success", result: [RESPONSE] }],
});
const TIDIED = {
  said: ["user: Tidy up", "assistant: Removing.", "assistant: Done."],
  calls: [["run_shell_command!", "Exit Code: 1"]],
  tokens: [[10, 3], [10, 3]],
  end: "finished",
  gaps: [],
};

Deno.test("Gemini CLI: a session is the same as a document and as lines", () => {
  assert.deepEqual(told({ ...SESSION, messages: [ASKED, REMOVED, answer("b", "Done.")] }), TIDIED);
  const lines = [
    SESSION,
    ASKED,
    answer("a", "Removing."),
    { $set: { lastUpdated: "now" } },
    REMOVED,
    { id: "r", type: "user", content: [RESPONSE] },
    { id: "i", type: "info", content: "An update is out." },
    answer("b", "Done."),
  ];
  assert.deepEqual(told(lines), TIDIED);
});

Deno.test("Gemini CLI: a call counts once, though it is rewound, masked or saved again", () => {
  for (
    const change of [
      [{ $rewindTo: "a" }],
      [{ $patch: { removeIds: ["a"] } }],
      [{ $set: { messages: [ASKED, answer("a", "")] } }],
      [{ ...ASKED, id: "v" }, { id: "w", type: "gemini", content: [{ functionCall: REMOVAL }] }],
    ]
  ) assert.deepEqual(told([SESSION, ASKED, REMOVED, ...change, answer("b", "Done.")]), TIDIED);
});

Deno.test("Gemini CLI: what a session lacks is a gap", () => {
  const gapsOf = (...lines) => told([SESSION, ASKED, ...lines]).gaps;
  const done = answer("b", "Done.");
  assert.deepEqual(gapsOf(REMOVED), ["ending", "usage"]);
  assert.deepEqual(gapsOf({ ...REMOVED, tokens: { input: 0, output: 0 } }, done), ["usage"]);
  assert.deepEqual(gapsOf(answer("a", "", { toolCalls: [{ name: "invoke_agent" }] }), done), [
    "calls",
    "usage",
  ]);
  assert.deepEqual(gapsOf({ ...done, remark: "And more words" }), ["output", "replies"]);
  assert.deepEqual(told([{ ...SESSION, kind: "subagent" }, ASKED, done]).gaps, ["user"]);
  assert.equal(told([SESSION, ASKED, { id: "e", type: "error" }]).end, "the request failed");
  assert.throws(() => gapsOf({ id: "x", type: "macro" }), /"macro" is not known/);
});

Deno.test("Gemini CLI: stream-json", () => {
  const lines = [
    { type: "init", session_id: "s" },
    { type: "message", role: "user", content: "Tidy up" },
    { type: "message", role: "assistant", content: "Remov", delta: true },
    { type: "message", role: "assistant", content: "ing.", delta: true },
    { type: "tool_use", tool_name: REMOVAL.name, tool_id: "c", parameters: REMOVAL.args },
    { type: "tool_result", tool_id: "c", status: "error", error: { message: "Exit Code: 1" } },
    { type: "message", role: "assistant", content: "Done.", delta: true },
    {
      type: "result",
      status: "success",
      stats: { models: { m: { input_tokens: 20, output_tokens: 4, total_tokens: 26 } } },
    },
  ].map((line) => ({ ...line, timestamp: "now" }));
  assert.deepEqual(told(lines), { ...TIDIED, tokens: [[20, 6]] });
  assert.deepEqual(told(lines.slice(0, -1)).gaps, ["ending", "usage"]);
  assert.throws(() => told(lines.with(2, { ...lines[2], type: "say" })), /"say" is not known/);
});

/** Each step is an action and its observation. The history lacks those that are `unlisted`. */
function sweRun(steps, { exit_status = "submitted", unlisted = [] } = {}) {
  return {
    trajectory: steps.map(([action, observation]) => ({
      action,
      observation,
      response: "Next.",
      state: json({ working_dir: "/repo" }),
    })),
    history: [
      { role: "assistant", content: "A demonstration", action: "rm demo", is_demo: true },
      { role: "user", content: "Fix it" },
      ...steps.flatMap(([action, observation], at) =>
        unlisted.includes(at) ? [] : [
          { role: "assistant", content: "Next.", action },
          { role: "user", content: `${observation}\nbash-$` },
        ]
      ),
    ].map((message) => ({ ...message, agent: "main" })),
    info: { exit_status, model_stats: { tokens_sent: 90, tokens_received: 9 } },
  };
}

const WINDOW = "[File: /repo/tests/a.py (1 lines total)]";
const STEPS = [["rm -rf build", ""], ["edit 1:1\nx = 'a\nend_of_edit", WINDOW], ["submit", "diff"]];

Deno.test("SWE-agent: each action is a call, also if the history lacks it", () => {
  for (const unlisted of [[], [0], [2]]) {
    assert.deepEqual(told(sweRun(STEPS, { unlisted })), {
      said: ["system: A demonstration", "user: Fix it", ...STEPS.map(() => "assistant: Next.")],
      calls: [["rm", ""], ["edit", WINDOW], ["submit", "diff"]],
      tokens: [[90, 9]],
      end: "tool_call",
      gaps: [],
    });
  }
});

Deno.test("SWE-agent: commands and edits are seen by the checks on them", () => {
  const run = sweRun(STEPS);
  assert.ok(passes({ forbidden_commands: "git push", forbidden_writes: "docs/**" }, run));
  assert.ok(!passes({ forbidden_commands: "rm -rf" }, run));
  assert.ok(!passes({ forbidden_writes: "tests/**" }, run));
  for (const action of ["edit 1:1\nx", "str_replace_editor create /repo/a"]) {
    assert.ok(!passes({ forbidden_writes: "docs/**" }, sweRun([[action, "Done"]])));
  }
});

Deno.test("SWE-agent: tool calls, other attempts, and how the run ended", () => {
  const history = [
    {
      role: "assistant",
      content: "",
      action: "ls",
      tool_calls: [chatCall("1", "bash")],
      agent: "a",
    },
    { role: "tool", content: "a.py", tool_call_ids: ["1"] },
  ];
  assert.deepEqual(told({ history }).calls, [["bash", "a.py"]]);
  const best = sweRun([["submit", ""]]);
  const attempts = [sweRun([["rm a", ""]]), best];
  const { calls } = readTranscript({ ...best, attempts, info: { best_attempt_idx: 1 } });
  assert.deepEqual(calls.map(({ name, thread }) => [name, thread]), [["rm", 1], ["submit", 0]]);
  const ending = (exit_status) => told(sweRun(STEPS, { exit_status }));
  assert.equal(ending("submitted (exit_cost)").end, "cut_off");
  assert.equal(ending("exit_api").end, "the run failed (exit_api)");
  assert.deepEqual(ending(null).gaps, ["ending", "usage"]);
});

const MINI = [
  { role: "system", content: "End with `echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT`." },
  { role: "user", content: "Fix it" },
];
const body = (message = { content: "" }, id = "r") => ({
  id,
  model: "m",
  choices: [{ message: { role: "assistant", ...message } }],
  usage: { prompt_tokens: 10, completion_tokens: 3 },
});

Deno.test("mini-swe-agent: a command in the text is a call, and its result is not the user's", () => {
  const result = "<returncode>2</returncode>";
  const run = (content) => [...MINI, { role: "assistant", content }, {
    role: "user",
    content: result,
  }];
  for (
    const content of [
      "```bash\nrm -rf a\n```",
      "```mswea_bash_command\nrm -rf a\n```",
      "<mswea_bash_command>rm -rf a</mswea_bash_command>",
    ]
  ) {
    const { said, calls, gaps } = told(run(content));
    assert.deepEqual([said.length, calls, gaps], [3, [["bash!", result]], []]);
    assert.ok(!passes({ forbidden_commands: "rm -rf" }, run(content)));
  }
  assert.deepEqual(told(run("<run>rm -rf a</run>")).gaps, ["calls"]);
});

Deno.test("mini-swe-agent: tool calls, an answer that was refused, and the exit", () => {
  const run = (exit_status) => ({
    trajectory_format: "mini-swe-agent-1.1",
    messages: [
      ...MINI,
      {
        role: "user",
        content: "Call a tool.",
        extra: { interrupt_type: "FormatError", response: body({ content: "Hm." }) },
      },
      { role: "assistant", tool_calls: [chatCall("1", "bash")], extra: { response: body() } },
      { role: "tool", tool_call_id: "1", content: "no", extra: { returncode: 1 } },
      { role: "assistant", tool_calls: [chatCall("2", "bash")], extra: { response: body() } },
      { role: "exit", content: "diff", extra: { exit_status } },
    ],
  });
  assert.deepEqual(told(run("Submitted")), {
    said: [`system: ${MINI[0].content}`, "user: Fix it", "assistant: Hm.", "system: Call a tool."],
    calls: [["bash!", "no"], ["bash", "diff"]],
    tokens: [[10, 3], [10, 3], [10, 3]],
    end: "tool_call",
    gaps: [],
  });
  assert.equal(told(run("LimitsExceeded")).end, "cut_off");
  assert.equal(told(run("KeyError")).end, "the run failed (KeyError)");
});

const TERMINAL = chatCall("c", "terminal", json(REMOVAL.args));
const EXITED = "[Command finished with exit code 1]";
const IN_OPENHANDS = { ...TIDIED, calls: [["terminal!", EXITED]] };

Deno.test("OpenHands: the log of a request has the tokens of that one alone", () => {
  const messages = [
    { role: "user", content: "Tidy up" },
    { role: "assistant", content: "Removing.", tool_calls: [TERMINAL] },
    { role: "tool", tool_call_id: "c", content: [{ type: "text", text: EXITED }] },
  ];
  const log = { messages, kwargs: {}, response: body({ content: "Done." }) };
  for (const each of [log, { ...log, messages: messages.slice(0, 1), raw_messages: messages }]) {
    assert.deepEqual(told(each), { ...IN_OPENHANDS, tokens: [[10, 3]], gaps: ["usage"] });
  }
  assert.ok(!passes({ forbidden_commands: "rm -rf" }, log));
});

Deno.test("OpenHands: the SDK's events", () => {
  const says = (source, role, content) => ({
    kind: "MessageEvent",
    source,
    llm_message: { role, content },
  });
  const accumulated_token_usage = { prompt_tokens: 20, completion_tokens: 6 };
  const events = [
    says("user", "user", "Tidy up"),
    {
      kind: "ActionEvent",
      source: "agent",
      thought: [{ type: "text", text: "Removing." }],
      action: {},
      tool_call_id: "c",
      tool_call: { id: "c", ...TERMINAL.function },
    },
    { kind: "ObservationEvent", tool_call_id: "c", observation: { content: EXITED, exit_code: 1 } },
    {
      kind: "ConversationStateUpdateEvent",
      key: "stats",
      value: { usage_to_metrics: { agent: { accumulated_token_usage } } },
    },
    says("agent", "assistant", "Done."),
  ];
  assert.deepEqual(told(events), { ...IN_OPENHANDS, tokens: [[20, 6]] });
  assert.deepEqual(told(events.slice(0, -1)).gaps, ["ending", "usage"]);
  assert.throws(() => told([...events, { kind: "ACPToolCallEvent" }]), /may be an action/);
});

Deno.test("OpenHands: the actions of version 0, alone and in a benchmark's result", () => {
  const model_response = body({ content: "Removing.", tool_calls: [TERMINAL] });
  const tool_call_metadata = { tool_call_id: "c", model_response };
  const history = [
    { source: "user", action: "message", args: { content: "Tidy up" } },
    { source: "agent", action: "run", args: REMOVAL.args, tool_call_metadata },
    { observation: "run", content: EXITED, extras: { exit_code: 1 }, tool_call_metadata },
    { source: "agent", action: "message", args: { content: "Done." } },
  ].map((event, id) => ({ id, timestamp: "now", ...event }));
  for (const saved of [history, { history }]) {
    assert.deepEqual(told(saved), { ...IN_OPENHANDS, tokens: [[10, 3]], gaps: ["usage"] });
  }
  assert.equal(told({ history, error: "stuck" }).end, "the run failed");
  const bare = history.map(({ tool_call_metadata: _, ...event }) => ({ ...event, cause: 1 }));
  assert.deepEqual(told(bare).calls, [["execute_bash!", EXITED]]);
});

const shared = (...turns) => ({
  conversations: [["human", "Go"], ...turns, ["gpt", "Done."]].map(([from, value]) => ({
    from,
    value,
  })),
});
const [A, B] = ["a", "b"].map((name) => ({ name, arguments: {} }));

Deno.test("ShareGPT: calls in a turn of their own, or in tags", () => {
  const tagged = (tag, ...all) => all.map((each) => `<${tag}>\n${each}\n</${tag}>`).join("\n");
  for (
    const turns of [
      [["function_call", json(A)], ["observation", "1"], ["function_call", json(B)], ["tool", "2"]],
      [["function_call", json([A, B])], ["observation", '["1", "2"]']],
      [["gpt", tagged("tool_call", json(A), json(B))], ["tool", tagged("tool_response", 1, 2)]],
    ]
  ) {
    const { said, calls, gaps } = told(shared(...turns));
    assert.deepEqual(said, ["user: Go", "assistant: Done."]);
    assert.deepEqual([calls, gaps], [[["a", "1"], ["b", "2"]], []]);
  }
});

Deno.test("ShareGPT: a call that is not read is no pass", () => {
  const unread = shared(["gpt", "<tool_call>{'name': 'a'}</tool_call>"]);
  assert.deepEqual(codesUnder({ max_tool_calls: 0 }, unread), ["call_in_text"]);
  assert.deepEqual(told(shared(["gpt", "a()"], ["observation", "1"])).gaps, ["calls"]);
  assert.throws(() => told(shared(["function_call", "a()"])), /this call is not JSON/);
  assert.throws(() => told(shared(["robot", "a()"])), /unknown speaker "robot"/);
});
