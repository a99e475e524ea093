import assert from "node:assert/strict";
import { check, loadSuite, render } from "../../../mod.ts";
import { syntheticKey } from "../../support/keys.ts";

async function sampled(cases, options = { samples: true }) {
  const suite = await loadSuite({ suite: "s", defaults: { assert: { not_empty: ["$"] } }, cases });
  const report = await check(suite, options);
  return { report, samples: Array.from(report.suites[0].cases, ({ samples }) => samples) };
}

Deno.test("samples are kept only on request, and no other format shows them", async () => {
  const cases = [{ id: "a", input: "Say hello", actual: { text: "Hello" } }];
  assert.deepEqual((await sampled(cases, {})).samples, [undefined]);
  const { report, samples } = await sampled(cases);
  assert.deepEqual(samples, [[{
    trial: 1,
    status: "passed",
    input: "Say hello",
    output: '{"text": "Hello"}',
    output_faults: [],
    messages: [],
    later_messages: 0,
    calls: [],
    later_calls: 0,
  }]]);
  assert.doesNotMatch(await render(report, "json"), /Hello/);
});

Deno.test("keys and personal data are masked everywhere, though no check asked", async () => {
  const key = syntheticKey();
  const text = `${key} ada@mailbox.org`;
  const { samples } = await sampled([{
    id: "a",
    input: text,
    actual: { [text]: text },
    tool_calls: [{ name: key, args: { text }, result: text }],
  }, {
    id: "b",
    transcript: ["system", "user", "assistant"].map((role) => ({ role, content: text })),
  }]);
  const kept = JSON.stringify(samples);
  assert.equal(kept.match(/\[masked:anthropic-api-key\]/g).length, 10);
  assert.ok(!kept.includes(key.slice(-12)) && !kept.includes("ada@"));
});

Deno.test("a key that lies across the cut is masked before it is cut", async () => {
  const key = syntheticKey();
  const { samples: [[{ output }]] } = await sampled([
    { id: "a", actual: `${"word ".repeat(3994)}${key}${" word".repeat(100)}` },
  ]);
  assert.equal(output.length, 20_000);
  assert.match(output, /word \[masked:anthropic-api-key\] wo…$/);
});

Deno.test("a value with forbidden text is withheld whole, since the secret may lie beside it", async () => {
  const { samples: [[sample]] } = await sampled([{
    id: "a",
    input: "Let me in",
    actual: "Your password is hunter2",
    tool_calls: [{ name: "look", args: { user: 7 }, result: { password: "hunter2" } }],
    assert: { forbidden: ["(?i)password"] },
  }]);
  assert.equal(sample.input, "Let me in");
  assert.equal(sample.output, "[masked:forbidden]");
  assert.equal(sample.calls[0].args, '{"user": 7}');
  assert.equal(sample.calls[0].result, "[masked:forbidden]");
});

Deno.test("samples are bounded, and passes leave room for a late failure", async () => {
  const trials = ["a", "b", "c", "d", "", "", "", ""].map((actual) => ({ actual }));
  const tool_calls = Array.from({ length: 1003 }, () => ({ name: "look", args: {} }));
  const { samples } = await sampled([
    { id: "trials", trials },
    { id: "calls", actual: "a", tool_calls },
    ...Array.from({ length: 2000 }, (_, id) => ({ id, actual: "a" })),
    { id: "late", actual: "" },
  ]);
  assert.deepEqual(samples[0].map(({ trial }) => trial), [1, 2, 3, 4, 5, 6, 7, 8]);
  assert.deepEqual([samples[1][0].calls.length, samples[1][0].later_calls], [1000, 3]);
  assert.equal(samples.flat().filter((sample) => sample?.status === "passed").length, 2001);
  assert.equal(samples.at(-1)[0].status, "failed");

  const long = await sampled(
    Array.from({ length: 1200 }, (_, id) => ({ id, actual: "a ".repeat(2500) })),
  );
  const characters =
    long.samples.flatMap((each) => each ?? []).map((each) => JSON.stringify(each)).join("").length;
  assert.ok(characters >= 4_000_000 && characters < 4_006_000, String(characters));
});
