import assert from "node:assert/strict";
import { Journal } from "../../../lib/features/journal/journal.ts";
import { bench } from "../run/_harness.ts";
import { syntheticKey } from "../../support/keys.ts";

Deno.test("a log holds the conversation, masked even of leaks that were found later", async () => {
  const key = syntheticKey();
  const said = { early: `I am ann@example.org, of Bluebird. ${key}`, late: "Codename Bluebird" };
  const transcript = (text) => [
    { role: "user", content: text },
    {
      role: "assistant",
      content: null,
      tool_calls: [{ id: "1", function: { name: "find", arguments: JSON.stringify({ text }) } }],
    },
    { role: "tool", tool_call_id: "1", content: text },
    { role: "assistant", content: text },
  ];
  await using b = await bench();
  const cases = [
    { id: "early", input: "early", assert: { no_pii: true } },
    { id: "late", input: "late", assert: { forbidden: ["Bluebird"] } },
  ];
  const command = [
    Deno.execPath(),
    "eval",
    `
    const said = ${JSON.stringify(said)};
    console.log(JSON.stringify({
      transcript: (${transcript})(said[(await new Response(Deno.stdin.readable).text()).trim()]),
    }));`,
  ];
  await b.run({ target: { provider: "command", command, returns: "record" }, cases }, {
    concurrency: 1,
  });
  const [{ messages }] = Journal.open(b.scratch.path("logs")).logs(assert.fail);
  assert.deepEqual(messages.map(({ role }) => role), ["user", "assistant", "assistant"]);
  assert.match(messages[0].text, /^I am \[.+\], of \[.+\]\. \[.+\]$/);
  const [{ args, result }] = messages[1].calls;
  assert.deepEqual([args.text, result], [messages[0].text, messages[0].text]);
  for (const hidden of [key, "ann@example.org", "Bluebird"]) {
    assert.ok(!b.logTexts().join().includes(hidden), hidden);
  }
});
