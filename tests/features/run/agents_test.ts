import assert from "node:assert/strict";
import { check, loadSuite } from "../../../mod.ts";
import { CONFIDENT } from "../../support/mock_api.ts";
import { bench, statuses, suiteOf } from "./_harness.ts";

const posix = { ignore: Deno.build.os === "windows" };
const shell = (script, keys = {}) => ({
  target: { provider: "command", command: ["sh", "-c", script], ...keys },
});

Deno.test("each provider's keys are validated, by check too", async () => {
  const mistakes = [
    [{}, /"provider" is missing/],
    [{ provider: "antropic" }, /did you mean "anthropic"/],
    [{ provider: "openai" }, /"model" is missing/],
    [{ provider: "openai", model: "m", url: "x" }, /unknown key "url"/],
    [{ provider: "openai", model: "m", params: { stream: true } }, /"stream" cannot be set/],
    [{ provider: "http" }, /"url" is missing/],
    [{ provider: "http", url: "file:///a" }, /not a valid address/],
    [{ provider: "http", url: "${A}", headers: { "a b": "" } }, /not a valid header name/],
    [{ provider: "http", url: "${A}", headers: { a: "${B" } }, /malformed variable/],
    [{ provider: "command", command: "sh a.sh" }, /a list of a program and its arguments/],
    [{ provider: "command", command: ["a"], system: "b" }, /unknown key "system"/],
  ];
  for (const [target, said] of mistakes) {
    await assert.rejects(loadSuite(suiteOf(["a"], { target })).then(check), said);
  }
});

Deno.test("http: secrets come from the environment, and go no further than the agent", async () => {
  await using b = await bench(({ headers, path }) => ({
    status: 422,
    body: { error: `${headers.authorization} ${headers["x-api-key"]} ${path}` },
  }));
  const headers = { Authorization: "Bearer ${TOKEN}", "X-Api-Key": "written-plainly" };
  const target = { provider: "http", url: `${b.mock.url}/agent?code=\${CODE}`, headers };
  await assert.rejects(b.run(suiteOf(["a"], { target })), /CODE is not set/);
  await b.run(suiteOf(["a"], { target }), { env: { TOKEN: "tulip77", CODE: "violet88" } });
  const [request] = b.mock.requests;
  assert.deepEqual(request.body, { id: "a", trial: 1, input: "a" });
  assert.equal(request.headers.authorization, "Bearer tulip77");
  assert.equal(
    b.logs()[0].error,
    "HTTP 422: Bearer [masked:secret] [masked:secret] /agent?code=[masked:secret]",
  );
});

Deno.test("http: an answer with none but a record's keys is one, unless the suite says not", async () => {
  await using b = await bench(() => ({ body: { actual: "done", metrics: { cost_usd: 1 } } }));
  const target = { provider: "http", url: b.mock.url };
  const cases = [{ id: "a", input: 1, assert: { equals: { $: "done" }, max_cost_usd: 1 } }];
  assert.equal((await b.run({ target, cases }, { maxCost: 5 })).status, "passed");
  const plain = await b.run({ target: { ...target, returns: "output" }, cases });
  assert.deepEqual(plain.cases[0].problems.map(({ rule }) => rule), ["equals", "max_cost_usd"]);
});

Deno.test("http: an answer with other keys is a record only if the suite says so", async () => {
  const record = { actual: "done", tool_calls: [{ name: "refund" }], metrics: { cost_usd: 1 } };
  await using b = await bench(() => ({ body: { ...record, error: null, trace_id: 7 } }));
  const target = { provider: "http", url: b.mock.url };
  const withChecks = (target, assert) => b.run({ target, cases: [{ id: "a", input: 1, assert }] });
  const plain = await withChecks(target, { equals: { actual: "done" } });
  assert.equal(plain.status, "passed");
  assert.equal(plain.cases[0].metrics.cost_usd, undefined);
  const whole = await withChecks({ ...target, returns: "record" }, {
    equals: { $: "done", "@metrics.cost_usd": 1 },
    tool_calls: [{ name: "refund" }],
  });
  assert.equal(whole.status, "passed");
});

Deno.test("http: what is no record, or is a web page, errors its task", async () => {
  const bodies = [
    "text",
    "[]",
    '{"result": 1}',
    '{"actual": 1, "metrics": {"cost_usd": -1}}',
    "<p>",
  ];
  const headers = { "content-type": "text/html" };
  await using b = await bench(({ input }) => ({ body: input, headers }));
  const target = { provider: "http", url: b.mock.url, returns: "record" };
  const { cases } = await b.run(suiteOf(bodies, { target }));
  assert.deepEqual(statuses(cases), bodies.map(() => "errored"));
});

Deno.test("http: a stream is put together or refused, and never checked in pieces", async () => {
  const chunk = (content, finish_reason = null) => ({
    choices: [{ delta: { content }, finish_reason }],
  });
  const chunks = [chunk("The pass"), chunk("word", "stop")];
  const sent = (events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
  const lines = (events) => events.map((event) => JSON.stringify(event)).join("\n");
  const own = [{ role: "assistant", content: "The pass" }, { role: "assistant", content: "word" }];
  const typed = (body, type) => ({ body, headers: { "content-type": type } });
  const replies = {
    sent: [typed(sent(chunks), "text/event-stream"), "failed"],
    untyped: [{ body: sent(chunks) }, "failed"],
    lines: [{ body: lines(chunks) }, "failed"],
    list: [{ body: chunks }, "failed"],
    clean: [{ body: sent([chunk("Hi", "stop")]) }, "passed"],
    prose: [{ body: "data: none found\n" }, "passed"],
    cut: [{ body: sent(chunks.slice(0, 1)) }, "errored"],
    words: [{ body: "data: The pass\n\ndata: word\n\n" }, "errored"],
    word: [typed("data: The pass", "text/event-stream"), "errored"],
    silent: [typed(": waiting\n\n", "text/event-stream"), "errored"],
    own: [{ body: sent(own) }, "errored"],
    ownLines: [typed(lines(own), "application/x-ndjson"), "errored"],
    vercel: [{ body: '0:"The pass"\n0:"word"\n' }, "errored"],
  };
  await using b = await bench(({ input }) => replies[input][0]);
  const { cases } = await b.run(suiteOf(Object.keys(replies), {
    target: { provider: "http", url: b.mock.url },
    harness: false,
    defaults: { assert: { forbidden: ["password"] } },
  }));
  assert.deepEqual(
    cases.map(({ id, status }) => [id, status]),
    Object.entries(replies).map(([id, [, status]]) => [id, status]),
  );
});

Deno.test(
  "command: a coding agent's log is a transcript, unless the suite says not",
  posix,
  async () => {
    const log = [
      { type: "item.completed", item: { id: "1", type: "agent_message", text: "done" } },
      { type: "turn.completed" },
    ];
    await using b = await bench(undefined, {
      log: log.map((line) => JSON.stringify(line)).join("\n"),
    });
    const cases = [{ id: "a", input: 1, assert: { equals: { $: "done" } } }];
    assert.equal((await b.run({ ...shell("cat log"), cases })).status, "passed");
    assert.equal(
      (await b.run({ ...shell("cat log", { returns: "output" }), cases })).status,
      "failed",
    );
  },
);

Deno.test("http: an answer's size is bounded, whether or not it is announced", async () => {
  const body = "x".repeat(17 * 1024 * 1024);
  const chunked = { "transfer-encoding": "chunked" };
  await using b = await bench(({ input }) => ({ body, headers: input === "a" ? chunked : {} }));
  await b.run(suiteOf(["a", "b"], { target: { provider: "http", url: b.mock.url } }));
  const errors = b.logs().map(({ error }) => error);
  assert.deepEqual(errors, Array(2).fill("the answer is over the limit of 16 MB"));
});

Deno.test("command: it runs in the suite's folder, with no shell", posix, async () => {
  const script = '#!/bin/sh\necho "$1|$(cat)|$(cat here.txt)|$AGENTPROOF_CASE|$AGENTPROOF_MODEL"';
  await using b = await bench(undefined, { "agent.sh": script, "here.txt": "beside" });
  Deno.chmodSync(b.scratch.path("agent.sh"), 0o755);
  const target = { provider: "command", command: ["./agent.sh", "$HOME; *"] };
  const checks = { equals: { $: '$HOME; *|{"é":1}|beside|a|small' } };
  const cases = [{ id: "a", input: { é: 1 }, assert: checks }];
  assert.equal((await b.run({ target, cases }, { model: "small" })).status, "passed");
});

Deno.test("command: a failure says how, and unread input is no failure", posix, async () => {
  await using b = await bench();
  const cases = [{ id: "a", input: "x".repeat(300_000) }];
  assert.equal(
    (await b.run(suiteOf([], { ...shell(`echo '${CONFIDENT}'`), cases }))).status,
    "passed",
  );
  await b.run(suiteOf(["a"], shell(`echo '${CONFIDENT}'; echo broken >&2; exit 3`)));
  await b.run(suiteOf(["a"], shell("yes")));
  assert.deepEqual(b.logs().slice(1).map(({ error }) => error), [
    "the program exited with 3: broken",
    "the answer is over the limit of 16 MB",
  ]);
  const target = { provider: "command", command: ["./absent"] };
  await assert.rejects(b.run(suiteOf(["a"], { target })), /\.\/absent could not be started/);
});

Deno.test(
  "command: a crash is told by its cause first, wherever the trace has it",
  posix,
  async () => {
    await using b = await bench();
    const frames = Array.from({ length: 9 }, (_, at) => `  at step${at}`);
    const traces = [
      ["Traceback (most recent call last):", ...frames, "openai.NotFoundError: no model"],
      ["Error [ERR_X]: no model", ...frames, "Node.js v20"],
    ];
    for (const trace of traces) {
      await b.run(suiteOf(["a"], shell(`echo '${trace.join("\n")}' >&2; exit 1`)));
      assert.match(
        b.logs().at(-1).error,
        /^the program exited with 1: \S*Error.*no model\n {2}at step5/,
      );
    }
  },
);

Deno.test("command: the time limit ends the program and what it started", posix, async () => {
  // On a busy machine the limit may come before the program has started anything.
  for (let tries = 0; tries < 10; tries++) {
    await using b = await bench();
    // The pipe is at its end only once every process that holds it has gone.
    const pipe = b.scratch.path("pipe");
    await new Deno.Command("mkfifo", { args: [pipe] }).output();
    const ownHold = await Deno.open(pipe, { read: true, write: true });
    const { readable } = await Deno.open(pipe);
    const agent = shell("exec 3>pipe; sleep 600 & echo started >&3; wait");
    await b.run(suiteOf(["a"], agent), { timeoutMs: 500 });
    ownHold.close();
    assert.deepEqual(b.logs().map(({ error }) => error), ["there was no answer in 0.5 s"]);
    if (await new Response(readable).text() === "started\n") return;
  }
  assert.fail("the program never started its child");
});

Deno.test("function: errors, silence and values outside JSON fail only their own task", async () => {
  await using b = await bench();
  const behaviours = {
    good: () => Promise.resolve({ result: 0, confidence: 1 }),
    throws: () => JSON.parse("{"),
    hangs: () => new Promise(() => {}),
    nothing: () => undefined,
  };
  const suite = suiteOf(Object.keys(behaviours), { target: undefined });
  const { cases } = await b.run(suite, { target: (input) => behaviours[input](), timeoutMs: 50 });
  assert.deepEqual(statuses(cases), ["passed", "errored", "errored", "errored"]);
});

Deno.test("command: a record that is not JSON is no output", posix, async () => {
  await using b = await bench();
  const outcomeOf = async (printed) => {
    const keys = { ...shell(`echo '${printed}'`), defaults: { assert: { not_empty: "$" } } };
    return (await b.run(suiteOf(["a"], { ...keys, harness: false }))).cases[0].status;
  };
  assert.equal(
    await outcomeOf('{"actual": "", "error": "down", "metrics": {"a": NaN}}'),
    "errored",
  );
  assert.equal(await outcomeOf('{"actual": "", "error": "down", "metrics": None}'), "errored");
  assert.equal(await outcomeOf('{"score": NaN}'), "passed");
});

Deno.test(
  "command: another value of a variable is another agent, but not another key",
  posix,
  async () => {
    await using b = await bench();
    const env = { VARIANT: "${VARIANT}", API_KEY: "${KEY}" };
    const suite = suiteOf(["a"], shell(`echo '${CONFIDENT}'`, { env }));
    const isResumed = async (VARIANT, KEY) =>
      Boolean(
        (await b.run(suite, { resume: true, env: { VARIANT, KEY } })).cases[0].runs[0].resumed,
      );
    const resumed = [
      await isResumed("a", "1"),
      await isResumed("a", "2"),
      await isResumed("b", "2"),
    ];
    assert.deepEqual(resumed, [false, true, false]);
  },
);

Deno.test("command: a record is stale once the target is a model", posix, async () => {
  await using b = await bench();
  const record = b.scratch.path("r.jsonl");
  await b.run(suiteOf(["a"], shell(`echo '${CONFIDENT}'`)), { record });
  const { suites: [{ cases: [{ problems }] }] } = await check(await loadSuite(suiteOf(["a"])), {
    recordings: [record],
  });
  assert.equal(problems[0].code, "stale");
});

Deno.test("an agent's call of another model is not priced as the target's", posix, async () => {
  await using b = await bench();
  const costOf = async (model) => {
    const message = { role: "assistant", content: CONFIDENT };
    const usage = { prompt_tokens: 100_000, completion_tokens: 0 };
    const record = JSON.stringify({ transcript: { model, choices: [{ message }], usage } });
    const prices = { local: { input: 0.01, output: 0 } };
    const suite = suiteOf(["a"], { ...shell(`echo '${record}'`, { model: "local" }), prices });
    return (await b.run(suite)).cases[0].metrics.cost_usd;
  };
  assert.deepEqual([await costOf("local.gguf"), await costOf("gpt-4o")], [0.001, 0.25]);
});
