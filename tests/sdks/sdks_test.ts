/** Records and replays agents on the vendors' real packages. */

import assert from "node:assert/strict";
import { bench, statuses } from "../features/run/_harness.ts";
import { MOCK_KEY } from "../support/mock_api.ts";
import { inEveryApi } from "../support/model_apis.ts";
import { ignore, targetOf } from "./_agents.ts";

const shop = inEveryApi(({ text }) =>
  text.includes("shipped")
    ? { text: "Order A17 is on its way." }
    : { call: { name: "get_order", args: { id: "A17" } } }
);

function suiteFor(sdk, system) {
  return {
    target: targetOf("agents.js", sdk),
    prices: { scripted: { input: 1, output: 10 } },
    defaults: {
      assert: {
        equals: {
          "$": "Order A17 is on its way.",
          "@messages.0.text": system,
          "@metrics.input_tokens": 200,
          "@metrics.cost_usd": 0.0006,
        },
        contains: { "@messages.1.text": "Where is A17?" },
        not_empty: "@calls.0.result",
        tool_calls: { expect: [{ name: "get_order", args: { id: "A17" } }] },
      },
    },
    cases: [false, true].map((stream) => ({
      id: stream ? "streamed" : "whole",
      input: { system, task: "Where is A17?", stream },
    })),
  };
}

for (const sdk of ["openai", "anthropic", "genai", "ai-openai", "ai-anthropic", "agents"]) {
  Deno.test(`${sdk}: an unchanged agent is recorded and replayed, and a changed prompt is a miss`, {
    ignore,
  }, async () => {
    await using test = await bench(shop);
    const suite = suiteFor(sdk, "Be brief.");
    const env = { GOOGLE_GEMINI_BASE_URL: test.mock.url };
    const problems = ({ cases }) => cases.flatMap(({ problems }) => problems);

    assert.deepEqual(problems(await test.run(suite, { env, cassettes: "record" })), []);
    const replayed = await test.run(suite, { env });
    assert.deepEqual([replayed.status, problems(replayed)], ["passed", []]);

    const changed = await test.run(suiteFor(sdk, "Be rude."), { env });
    assert.deepEqual(statuses(changed.cases), ["errored", "errored"]);
    for (const { rule, evidence: [{ lines }] } of problems(changed)) {
      assert.equal(rule, "cassette");
      assert.match(lines.join("\n"), /^-.*Be brief.*\n\+.*Be rude/m);
    }
    assert.equal(test.mock.requests.length, 4);
    for (const name of ["whole", "streamed"]) {
      assert.ok(!test.scratch.read(`cassettes/${name}.json`).includes(MOCK_KEY));
    }
  });
}
