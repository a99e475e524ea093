import assert from "node:assert/strict";
import { render } from "../../../mod.ts";
import { MOCK_KEY, startMock } from "../../support/mock_api.ts";
import { answer, bench, numbered, statuses, suiteOf } from "./_harness.ts";

const SOON = { "retry-after-ms": "1" };

Deno.test("anthropic: the request holds what was asked for, and nothing else", async () => {
  await using b = await bench();
  const tools = [{ name: "look_up", input_schema: { type: "object" } }];
  const target = {
    provider: "anthropic",
    model: "m",
    system: "Be brief.",
    max_tokens: 50_000,
    tools,
  };
  await b.run({ target, harness: true, cases: [{ id: "a", input: { n: 1 } }] }, { model: "other" });
  const [{ body: { system, ...body }, headers }] = b.mock.requests;
  const messages = [{ role: "user", content: '{"n":1}' }];
  assert.deepEqual(body, { model: "other", max_tokens: 50_000, tools, messages });
  assert.match(system, /^Be brief\.\n\n.*"confidence"/s);
  assert.equal(headers.authorization, `Bearer ${MOCK_KEY}`);
  assert.match(headers["user-agent"], /^Anthropic\/JS/);
  assert.deepEqual(Object.keys(headers).filter((name) => /stainless|trace/.test(name)), []);
});

Deno.test("openai: a server of one's own needs no key, and gets params as they are", async () => {
  await using b = await bench();
  const target = { provider: "openai", model: "m", max_tokens: 9, params: { temperature: 0 } };
  const cases = [{ id: "a", input: "hi", assert: { contains: { $: "Paris" } } }];
  const { status } = await b.run({ target, cases }, { env: { OPENAI_API_KEY: "" } });
  const [{ body, headers }] = b.mock.requests;
  const messages = [{ role: "user", content: "hi" }];
  assert.deepEqual(body, { temperature: 0, model: "m", max_tokens: 9, messages });
  assert.equal(headers.authorization, undefined);
  assert.equal(status, "passed");
});

for (const provider of ["anthropic", "openai"]) {
  const target = { provider, model: "m" };

  Deno.test(`${provider}: text is joined, and cached tokens are counted and priced once`, async () => {
    const usage = provider === "anthropic"
      ? { input_tokens: 100, cache_read_input_tokens: 900, output_tokens: 10 }
      : {
        prompt_tokens: 1000,
        prompt_tokens_details: { cached_tokens: 900 },
        completion_tokens: 10,
      };
    await using b = await bench(() => ({ text: ['{"result": 1, ', '"confidence": 1}'], usage }));
    const prices = { m: { input: 1, output: 5, cache_read: 0.1 } };
    const { status, cases } = await b.run(suiteOf(["a"], { target, prices }));
    const { latency_ms: _, ...metrics } = cases[0].metrics;
    assert.equal(status, "passed");
    assert.deepEqual(metrics, { input_tokens: 1000, output_tokens: 10, cost_usd: 0.00024 });
  });

  Deno.test(`${provider}: passing faults are retried, and lasting ones fail one task`, async () => {
    const once = {
      limited: { status: 429, headers: SOON },
      overloaded: { status: 529, headers: { "retry-after": "0" } },
      dropped: "drop",
    };
    const always = {
      down: { status: 500, headers: SOON },
      invalid: {
        status: 400,
        headers: { "x-should-retry": "true" },
        body: { error: { message: "too long" } },
      },
      declined: { status: 503, headers: { "x-should-retry": "false" } },
      quota: { status: 429, headers: { "retry-after": "86400" } },
      page: { headers: { "content-type": "text/html" }, body: "<html>Sign in</html>" },
      foreign: { body: { hello: "world" } },
      garbled: { body: "{" },
    };
    await using b = await bench(({ input, attempt }) =>
      always[input] ?? (attempt > 1 ? {} : once[input])
    );
    const inputs = Object.keys({ ...once, ...always });
    await b.run(suiteOf(inputs, { target }));
    const outcome = (id) => [
      b.mock.requests.filter(({ input }) => input === id).length,
      b.logs().find((log) => log.case === id).error?.replace(/(unreadable).*/, "$1"),
    ];
    assert.deepEqual(Object.fromEntries(inputs.map((id) => [id, outcome(id)])), {
      limited: [2, undefined],
      overloaded: [2, undefined],
      dropped: [2, undefined],
      down: [3, "HTTP 500, after 3 attempts"],
      invalid: [1, "HTTP 400: too long"],
      declined: [1, "HTTP 503"],
      quota: [1, "HTTP 429, and 86,400 s is too long to wait"],
      page: [1, "the server answered with an HTML page"],
      foreign: [1, "the answer is unreadable"],
      garbled: [1, "the response is not JSON"],
    });
  });

  Deno.test(`${provider}: the time limit covers the headers and the body`, async () => {
    await using b = await bench(({ input }) => input);
    const suite = suiteOf(["stall", "stall in the body"], {
      target: { ...target, timeout_ms: 50 },
    });
    await b.run(suite, { retries: 0 });
    const errors = b.logs().map(({ error }) => error);
    assert.deepEqual(errors, Array(2).fill("there was no answer in 0.05 s"));
  });

  Deno.test(`${provider}: a rejected key or a spending cap stops the run`, async () => {
    const capped = provider === "anthropic"
      ? { details: { error_code: "enforced_spend_limit_reached" } }
      : { code: "insufficient_quota" };
    for (const [status, error, said] of [[401, {}, /refused access/], [429, capped, /spending/]]) {
      const body = { error: { ...error, message: `bad key ${MOCK_KEY.slice(0, 9)}` } };
      await using b = await bench(() => ({ status, body }));
      await assert.rejects(
        b.run(suiteOf(numbered(5), { target }), { concurrency: 1 }),
        ({ name, message }) =>
          name === "InputError" && said.test(message) && !/orange/.test(message),
      );
      assert.equal(b.mock.requests.length, 1);
      assert.deepEqual(b.logs(), []);
    }
  });

  Deno.test(`${provider}: an error that comes with status 200 is named as one`, async () => {
    const body = { type: "error", error: { message: `no route for ${MOCK_KEY}` } };
    await using b = await bench(() => ({ status: 200, body }));
    const { cases } = await b.run(suiteOf(["a"], { target }));
    assert.deepEqual(statuses(cases), ["errored"]);
    assert.equal(b.logs()[0].error, "the provider answered with an error");
    assert.doesNotMatch(b.logTexts()[0], /orange/);
  });

  Deno.test(`${provider}: a redirect is not followed`, async () => {
    await using elsewhere = await startMock();
    await using b = await bench(({ path }) => ({
      status: 307,
      headers: { location: elsewhere.url + path },
    }));
    await b.run(suiteOf(["a"], { target }));
    assert.match(b.logs()[0].error, /redirect is not followed/);
    assert.deepEqual(elsewhere.requests, []);
  });

  Deno.test(`${provider}: an echoed key reaches no log, recording or report`, async () => {
    const replies = {
      error: { status: 400, body: { error: { message: `${"x ".repeat(992)}${MOCK_KEY}` } } },
      output: answer(`it is ${MOCK_KEY}`),
      escaped: { text: `no JSON: ${MOCK_KEY.replace("/", "\\/")} ${encodeURIComponent(MOCK_KEY)}` },
      call: { ...answer("a"), calls: [{ name: MOCK_KEY, args: { [MOCK_KEY]: MOCK_KEY } }] },
    };
    await using b = await bench(({ input }) => replies[input]);
    const defaults = { assert: { equals: { result: "a" }, max_tool_calls: 0 } };
    const { report } = await b.run(suiteOf(Object.keys(replies), { target, defaults }), {
      record: b.scratch.path("out.jsonl"),
      samples: true,
    });
    const formats = ["text", "json", "markdown", "junit", "sarif", "github", "html"];
    const reports = await Promise.all(formats.map((format) => render(report, format)));
    for (const text of [...reports, ...b.logTexts(), b.scratch.read("out.jsonl")]) {
      assert.match(text, /./);
      assert.doesNotMatch(text, /orange|canoe/);
    }
  });

  Deno.test(`${provider}: a refusal or a cut-off is no success, harness or not`, async () => {
    await using b = await bench(({ input }) => ({ stop: input }));
    const stops = ["refusal", "max_tokens"];
    const harnessed = await b.run(suiteOf(stops, { target }));
    for (const { problems } of harnessed.cases) assert.equal(problems[0].rule, "agent_success");
    const bare = (assert) =>
      b.run(suiteOf(stops, { target, harness: false, defaults: { assert } }));
    const unjudged = await bare({ contains: { $: "Paris" } });
    assert.deepEqual(statuses(unjudged.cases), ["errored", "errored"]);
    const judged = await bare({ equals: { "@stop": "refused" } });
    assert.deepEqual(statuses(judged.cases), ["passed", "failed"]);
  });
}

Deno.test("a missing or unsendable key is refused by name", async () => {
  await using b = await bench();
  const withKey = (ANTHROPIC_API_KEY) => b.run(suiteOf(["a"]), { env: { ANTHROPIC_API_KEY } });
  await assert.rejects(withKey(" "), /ANTHROPIC_API_KEY is not set/);
  await assert.rejects(withKey("one\ntwo"), /^InputError: ANTHROPIC_API_KEY holds a character/);
  assert.deepEqual(b.mock.requests, []);
});

Deno.test("latency is that of the last attempt, without the wait before it", async () => {
  const times = [];
  await using b = await bench(({ attempt }) => {
    times.push(performance.now());
    return attempt > 1 ? {} : { status: 429, headers: { "retry-after": "0.6" } };
  });
  let finished;
  await b.run(suiteOf(["a"]), { onProgress: () => finished = performance.now() });
  // However slow the machine, the wait lies between the first request and the last attempt.
  assert.ok(b.logs()[0].metrics.latency_ms <= finished - times[0] - 590);
});

Deno.test("a model that answers under another name is priced as the one asked for", async () => {
  const message = { role: "assistant", ...{ content: answer(1).text } };
  const usage = { prompt_tokens: 1000, completion_tokens: 0 };
  await using b = await bench(() => ({ body: { model: "f.gguf", choices: [{ message }], usage } }));
  const keys = {
    target: { provider: "openai", model: "m" },
    prices: { m: { input: 2, output: 2 } },
  };
  assert.equal((await b.run(suiteOf(["a"], keys))).cases[0].metrics.cost_usd, 0.002);
});

Deno.test("an empty account stops the run at once, and routes nothing", async () => {
  const errors = [
    [429, { code: "credit_balance_exhausted" }],
    [429, { code: "organization_spend_limit_exceeded" }],
    [429, { code: "project_spend_limit_exceeded" }],
    [429, { code: "organization_usage_limit_exceeded" }],
    [403, { code: "billing_not_active" }],
    [429, { type: "insufficient_quota", code: null }],
    [400, { type: "invalid_request_error", message: "Your credit balance is too low to go on." }],
  ];
  for (const [status, error] of errors) {
    await using test = await bench(() => ({ status, body: { error } }));
    await assert.rejects(test.run(suiteOf(["a", "b"]), { concurrency: 1 }), /spending limit/);
    assert.deepEqual([test.mock.requests.length, test.logs()], [1, []]);
  }
});

Deno.test("a moderated prompt is a refusal, and the others go on", async () => {
  const replies = {
    router: { status: 403, body: { error: { code: 403, metadata: { reasons: ["violence"] } } } },
    azure: { status: 400, body: { error: { code: "content_filter" } } },
  };
  await using test = await bench(({ input }) => replies[input]);
  const keys = {
    target: { provider: "openai", model: "m" },
    prices: { m: { input: 1, output: 1 } },
  };
  const { cases } = await test.run(suiteOf(["router", "azure", "fine"], keys), { maxCost: 1 });
  assert.deepEqual(statuses(cases), ["failed", "failed", "passed"]);
  assert.deepEqual(test.logs().map(({ stop }) => stop).sort(), ["finished", "refused", "refused"]);
});

Deno.test("the variables that the vendors' SDKs honour are honoured", async () => {
  await using test = await bench(({ path }) => ({
    body: { choices: [{ message: { content: path } }] },
  }));
  const gatewayKey = ["gate", "way", "word"].join("-");
  await test.run(suiteOf(["a"]), {
    env: { ANTHROPIC_API_KEY: "", ANTHROPIC_AUTH_TOKEN: MOCK_KEY },
  });
  await test.run(suiteOf(["a"], { target: { provider: "openai", model: "m" } }), {
    env: {
      OPENAI_BASE_URL: `${test.mock.url}/openai/v1/?api-version=preview&key=${gatewayKey}`,
      OPENAI_ORG_ID: "org-1",
      OPENAI_PROJECT_ID: "proj-1",
      OPENAI_CUSTOM_HEADERS: "X-Team: search\r\nX-Url: http://inside",
    },
  });
  const [{ headers: claude }, { path, headers }] = test.mock.requests;
  assert.equal(claude.authorization, `Bearer ${MOCK_KEY}`);
  assert.equal(path, `/openai/v1/chat/completions?api-version=preview&key=${gatewayKey}`);
  assert.deepEqual(
    ["openai-organization", "openai-project", "x-team", "x-url"].map((name) => headers[name]),
    ["org-1", "proj-1", "search", "http://inside"],
  );
  assert.ok(!test.logTexts().join().includes(gatewayKey));
});
