/** Holds a real HTTP client to the promise of replay, with an agent that asks a model and then pays. */

import assert from "node:assert/strict";
import { project, ROOT } from "./cli.ts";
import { startInternet } from "./internet.ts";
import { MOCK_KEY } from "./mock_api.ts";
import { inEveryApi } from "./model_apis.ts";

export const CLIENTS = `${ROOT}tests/fixtures/clients`;

const model = inEveryApi(() => ({ text: "Yes." }));

/** `command` is given the amount as its last argument. `keys` are variables that only recording has. */
export async function paysOnlyOnce(command, { payAt = "https://pay.example.com", keys = [] } = {}) {
  await using internet = await startInternet((request) =>
    request.path === "/refunds"
      ? { status: 201, body: { paid: request.body.amount } }
      : model(request)
  );
  const suite = (amount) => ({
    target: { provider: "command", command: [...command, amount], cassettes: "cassettes" },
    cases: [{
      id: "pay",
      input: "Pay.",
      assert: {
        equals: {
          paid: 42,
          "@requests": [{
            method: "POST",
            url: `${payAt}/refunds`,
            body: { amount: 42 },
            status: 201,
          }],
        },
      },
    }],
  });
  using scratch = project({ "a.suite.json": suite("42") });
  const secrets = Object.fromEntries(["PAY_API_KEY", ...keys].map((name) => [name, MOCK_KEY]));
  const run = (flags, env) =>
    scratch.run(["run", "a.suite.json", ...flags], { env: { ...internet.env, ...env } });

  const recorded = await run(["--cassettes", "record"], { PAY_URL: payAt, ...secrets });
  assert.equal(recorded.code, 0, recorded.stdout + recorded.stderr);
  for (const spelling of [MOCK_KEY, btoa(`${MOCK_KEY}:`)]) {
    assert.ok(!scratch.read("cassettes/pay.json").includes(spelling));
  }
  const replayed = await run([]);
  assert.equal(replayed.code, 0, replayed.stdout + replayed.stderr);
  scratch.write("a.suite.json", suite("4200"));
  const changed = await run([]);
  assert.equal(changed.code, 1);
  assert.match(changed.stdout, /^ +- amount: 42\n +\+ amount: 4200$/m);
  assert.equal(internet.requests.length, 2);
  return internet.requests;
}
