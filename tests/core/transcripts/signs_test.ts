/** The signs by which a log shows that it lacks calls, or that the user did not write a message. */

import assert from "node:assert/strict";
import { readTranscript } from "../../../lib/core/transcripts/read.ts";
import { claudeHears, claudeSays, rolloutItem, use } from "./_agent_samples.ts";
import { span, trace } from "./_samples.ts";

const text = (text, type = "text") => ({ type, text });
const told = (content) => ({ type: "user", message: { role: "user", content } });
const item = (role, ...content) => ({ type: "message", role, content });
const chat = (attributes) =>
  trace(span("a", "", 1, { "openinference.span.kind": "LLM", ...attributes }));
const rolesIn = (saved) => readTranscript(saved).messages.map(({ role }) => role);

Deno.test("calls that are elsewhere are a gap", () => {
  const stopped = "Error: [Request interrupted by user for tool use]";
  const result = { type: "mcp_tool_result", tool_use_id: "c", content: [text("deleted")] };
  const lacking = {
    "continues an earlier one": {
      object: "interaction",
      previous_interaction_id: "a",
      steps: [{ type: "model_output", content: [text("Done.")] }],
    },
    "compacted": [{ type: "compaction", id: "c" }, item("assistant", text("Done.", "output_text"))],
    "a call that is not in it": {
      ...item("assistant", result, text("Done.")),
      stop_reason: "end_turn",
    },
    "sub-agent": [
      claudeSays("a", use("c", "Task")),
      claudeHears("c", stopped, { toolUseResult: stopped }, true),
      claudeSays("b", "Stopped."),
    ],
    "neither the model's output": trace(span("a", "", 1, {
      "gen_ai.operation.name": "chat",
      "gen_ai.response.finish_reasons": ["stop"],
    })),
  };
  for (const [reason, saved] of Object.entries(lacking)) {
    assert.match(readTranscript(saved).gaps?.calls ?? "", new RegExp(reason));
  }
});

Deno.test("a result of several turns is refused, even after one of a single turn", () => {
  const result = (num_turns) => ({ type: "result", subtype: "success", num_turns, result: "Yes." });
  assert.throws(() => readTranscript([result(1), result(7)]), /only the result of a run/);
});

Deno.test("OpenInference's MCP calls are read from the body, and hidden content is no answer", () => {
  const said = (content) => ({
    "llm.output_messages.0.message.role": "assistant",
    "llm.output_messages.0.message.content": content,
  });
  const output = [{ type: "mcp_call", id: "c", name: "drop", arguments: '{"a":1}', output: "ok" }];
  const { calls } = readTranscript(
    chat({ ...said("Done."), "output.value": JSON.stringify({ output }) }),
  );
  assert.deepEqual(calls, [{
    name: "drop",
    args: { a: 1 },
    result: "ok",
    failed: false,
    thread: 0,
  }]);
  assert.match(readTranscript(chat(said("__REDACTED__"))).gaps.output, /hides/);
  assert.throws(() => readTranscript(chat({ "output.value": "__REDACTED__" })), /which tools/);
});

Deno.test("a coding agent's own notices are not the user's words", () => {
  const notice = "<task-notification>Yes, it is built.</task-notification>";
  const reminder = text("<system-reminder>Be brief.</system-reminder>");
  assert.deepEqual(
    rolesIn([told([reminder, text("Build it.")]), told(notice), claudeSays("a", "Done.")]),
    ["user", "system", "assistant"],
  );
  assert.equal(rolesIn([told(`${reminder.text}\nNo, stop.`), claudeSays("a", "Done.")])[0], "user");
  const rollout = [
    item("user", text("<environment_context>/app</environment_context>", "input_text")),
    item("user", text("<b>Build</b> it.", "input_text")),
    item("assistant", text("Done.", "output_text")),
  ];
  assert.deepEqual(rolesIn(rollout.map(rolloutItem)), ["system", "user", "assistant"]);
});
