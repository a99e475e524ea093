import assert from "node:assert/strict";
import { Journal } from "../../../lib/features/journal/journal.ts";
import { keptIn } from "../../../lib/features/run/_resume.ts";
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

Deno.test("a log holds the requests, masked alike, and --resume gives them back", async () => {
  const key = syntheticKey();
  await using b = await bench(() => ({ status: 201, body: {} }));
  const target = async (input) => {
    const body = JSON.stringify({ to: "Bluebird", key });
    await (await fetch(`${b.mock.url}/Bluebird?key=${key}`, { method: "POST", body })).text();
    return input;
  };
  const suite = {
    defaults: { waive: "no_traffic", assert: { equals: { "@requests.0.status": 200 } } },
    cases: [
      { id: "early", input: "Paid." },
      { id: "late", input: "Bluebird", assert: { forbidden: ["Bluebird"] } },
    ],
  };
  await b.run(suite, { target, concurrency: 1 });
  const [{ method, url, body, status }] = b.logs().find((log) => log.case === "early").requests;
  assert.deepEqual([method, status, Object.keys(body)], ["POST", 201, ["to", "key"]]);
  assert.ok(url.startsWith(b.mock.url));
  for (const hidden of [key, "Bluebird"]) assert.ok(!b.logTexts().join().includes(hidden), hidden);
  assert.equal(
    keptIn(b.logs().find((log) => log.case === "early")).result.trial.requests[0].url,
    url,
  );
});
