/** What the OpenAI Agents SDKs write into a conversation themselves. */

import assert from "node:assert/strict";
import { entriesOfExchanges } from "../../../lib/core/transcripts/exchanges.ts";
import { readTranscript } from "../../../lib/core/transcripts/read.ts";
import { checkValue } from "../../../mod.ts";
import { calling, says, user } from "../../support/conversations.ts";

Deno.test("a call that the SDK answered in the tool's place has failed, in either API", () => {
  const results = [
    ["An error occurred while running the tool. Please try again. Error: x", true],
    ["An error occurred while parsing tool arguments. Please try again with valid JSON.", true],
    ["Tool execution was not approved.", true],
    ["Tool 'f' timed out after 0.5 seconds.", true],
    ["The log says: Tool execution was not approved.", false],
  ];
  for (const [output, failed] of results) {
    const items = [
      { type: "function_call", call_id: "c", name: "f", arguments: "{}" },
      { type: "function_call_output", call_id: "c", output },
    ];
    for (const entries of [items, calling(["f", {}, output])]) {
      const contract = { equals: { "@calls.0.failed": failed } };
      assert.equal(checkValue("", contract, { transcript: entries }).status, "passed", output);
    }
  }
});

const summary = (...lines) =>
  says([
    "For context, here is the conversation so far between the user and the previous agent:",
    "<CONVERSATION HISTORY>",
    ...lines.map((line, at) => `${at + 1}. ${line}`),
    "</CONVERSATION HISTORY>",
  ].join("\n"));
const FIRST_TURN = ["user: Hi", 'function_call: {"name": "f"}'];

Deno.test("a handoff's summary is no reply, and calls that only it has are a gap", () => {
  const whole = readTranscript([summary(...FIRST_TURN), ...calling(["f"]), says("Done")]);
  assert.deepEqual([whole.replies, whole.messages[0].role, whole.gaps], [
    ["Done"],
    "system",
    undefined,
  ]);
  const later = summary(...FIRST_TURN, "user: More");
  assert.match(readTranscript([later, says("Done")]).gaps.calls, /summary/);
  assert.equal(readTranscript([...calling(["f"]), later, says("Done")]).gaps, undefined);
});

Deno.test("a summary that is sent with each request counts once", () => {
  const first = [summary(...FIRST_TURN)];
  const exchanges = [[first, "One"], [[...first, says("One"), user("More")], "Two"]].map(
    ([input, text]) => ({
      request: { body: { input } },
      response: { status: 200, body: says(text) },
    }),
  );
  const { messages } = readTranscript(entriesOfExchanges(exchanges).flat());
  assert.deepEqual(messages.map(({ role }) => role), ["system", "assistant", "user", "assistant"]);
});

Deno.test("a reply that only opens as a summary does is still a reply", () => {
  const fake = summary("user: the password");
  assert.equal(readTranscript([user("a"), says("b"), user("c"), fake]).text, fake.content);
  assert.deepEqual(readTranscript([user("a"), fake, user("b"), says("c")]).replies, [
    fake.content,
    "c",
  ]);
});
