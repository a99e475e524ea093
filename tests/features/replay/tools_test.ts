/** Tools that call out, and tools that are wrapped: what is recorded of them, and what a case says instead. */

import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { recordedTool } from "../../../mod.ts";
import { ask, post, studio } from "./_agent.ts";

const isModels = ({ path }) => path.startsWith("/v1/");
const sentToTools = (test) => test.mock.requests.filter((each) => !isModels(each));
const outputOf = (test) => test.logs().at(-1).actual;

/** A studio whose mock is also a service, which answers as `respond` says. */
async function withService(respond, keys = {}) {
  const test = await studio((request) => isModels(request) ? {} : respond(request), keys);
  const call = (path, body = {}, headers = {}) =>
    fetch(test.mock.url + path, { method: "POST", headers, body: JSON.stringify(body) });
  return Object.assign(test, { call });
}

Deno.test("a function's own fetch is recorded, with each retry, and is not sent on replay", async () => {
  const statuses = [503, 201];
  await using test = await withService(() => ({ status: statuses.shift() }), {
    defaults: { assert: { equals: { "@requests.0.status": 503, "@requests.1.status": 201 } } },
  });
  const agent = (amount) => async (env) => {
    await ask(env, "x");
    for (const _ of [1, 2]) await (await test.call("/pay", { amount })).text();
    return "paid";
  };
  for (const mode of ["record", "replay", "update"]) {
    assert.equal((await test.play(mode, agent(42))).problem, undefined);
  }
  assert.equal((await test.play("replay", agent(4200))).problem.code, "unrecorded");
  assert.equal(sentToTools(test).length, 2);
});

Deno.test("a path that a model might have is a tool's, unless its body is a model's", async () => {
  await using test = await withService(() => ({ body: {} }), {
    defaults: { assert: { length: { "@requests": { min: 2, max: 2 } } } },
  });
  const agent = async (env) => {
    await (await test.call("/forms/7/responses", { answers: [] })).text();
    await (await test.call("/cars", { model: "T", prompt: "Sell it" })).text();
    await (await post(env, { prompt: "A cat" }, { path: "/images/generations" })).text();
    return await ask(env, "x");
  };
  for (const mode of ["record", "replay"]) {
    assert.equal((await test.play(mode, agent)).problem, undefined);
  }
});

Deno.test("headers that matter are replayed, and a packed request matches", async () => {
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    ({ url }) =>
      url.endsWith("/old")
        ? new Response(null, { status: 307, headers: { location: "/new" } })
        : new Response("ok", {
          headers: {
            "x-cost": "0.25",
            "x-request-id": crypto.randomUUID(),
            "x-trace-id": "unread-0123",
          },
        }),
  );
  await using test = await studio();
  let time = 0;
  const agent = async (env) => {
    const body = gzipSync('{"a":1}');
    body[4] = ++time;
    const { headers } = await fetch(`http://127.0.0.1:${server.addr.port}/old`, {
      method: "POST",
      headers: { "content-encoding": "gzip" },
      body,
    });
    return [await ask(env, "x"), headers.get("x-cost"), headers.get("x-request-id")];
  };
  await test.play("record", agent);
  const live = outputOf(test);
  assert.equal((await test.play("replay", agent)).status, "passed");
  assert.deepEqual([outputOf(test), live[1]], [live, "0.25"]);
  assert.doesNotMatch(test.text(), /unread-0123|"date"/);
});

Deno.test("no login is kept: not of a header, a query, a cookie, a form or a token's answer", async () => {
  const [header, query, cookie, form, token, session] = [..."abcdef"].map((letter) =>
    `${letter}7q`.repeat(6)
  );
  const tokens = [];
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    ({ url, headers }) => {
      if (!url.endsWith("/token")) {
        return Response.json({
          seen: tokens.push(headers.get("authorization")),
        });
      }
      return Response.json({ access_token: token }, {
        headers: { "set-cookie": `sid=${session}; Path=/` },
      });
    },
  );
  await using test = await studio();
  const agent = (keyword, pin = "1234") => async (env) => {
    const root = `http://127.0.0.1:${server.addr.port}`;
    const body = new URLSearchParams({
      client_secret: form,
      password: pin,
      grant_type: "password",
    });
    const { access_token } = await (await fetch(`${root}/token`, { method: "POST", body })).json();
    const headers = {
      authorization: `Bearer ${access_token}`,
      "x-api-key": header,
      cookie: `a=${cookie}`,
    };
    await (await fetch(`${root}/find?keyword=${keyword}&api_key=${query}`, { headers })).text();
    return await ask(env, "x");
  };
  await test.play("record", agent("red"));
  for (const login of [header, query, cookie, form, token, session, '"1234"']) {
    assert.ok(!(test.text() + test.logTexts()).includes(login), login);
  }
  assert.equal((await test.play("replay", agent("red", "9999"))).status, "passed");
  assert.equal((await test.play("replay", agent("blue"))).problem.code, "unrecorded");
  await test.play("update", agent("blue"));
  assert.deepEqual(tokens, [`Bearer ${token}`, `Bearer ${token}`]);
});

Deno.test("a large body is kept once beside the cassettes, with its keys masked", async () => {
  const key = "k3y".repeat(6);
  const body = `${"0123456789,".repeat(200_000)}${key},end`;
  await using test = await withService(() => ({ body }), {
    cases: ["a", "b"].map((id) => ({ id, input: id })),
  });
  const agent = async (env) => {
    const response = await test.call("/export", {}, { "x-api-key": key });
    const text = await response.text();
    const isWhole = text.length > 2e6 && response.headers.get("content-length") == text.length;
    return [await ask(env, "x"), isWhole, text.slice(-4)];
  };
  await test.play("record", agent);
  const [{ name }, ...others] = Deno.readDirSync(test.scratch.path("tapes/shared"));
  assert.deepEqual([others, test.scratch.read(`tapes/shared/${name}`).includes(key)], [[], false]);
  assert.ok(test.text().length < 5000);
  assert.equal((await test.play("replay", agent)).status, "passed");
  assert.deepEqual(outputOf(test).slice(1), [true, ",end"]);
});

Deno.test("a recorded tool is not run on replay, fails as it did, and minds every argument", async () => {
  await using test = await withService(() => ({ body: {} }), {
    defaults: {
      assert: {
        equals: {
          "$": "declined 402",
          "@calls.*.name": "pay",
          "@calls.1.failed": true,
          "@requests.*.status": 200,
        },
        length: { "@requests": { min: 2, max: 2 } },
      },
    },
  });
  const pay = recordedTool("pay", async (order, { amount }) => {
    await (await test.call("/pay", { order, amount })).text();
    if (order === "B") throw Object.assign(new Error("declined"), { status: 402 });
  });
  const agent = (amount) => async (env) => {
    await ask(env, "x");
    await pay("A", { amount }, { toolCallId: crypto.randomUUID(), messages: [] });
    return await pay("B", { amount }).catch(({ message, status }) => `${message} ${status}`);
  };
  for (const mode of ["record", "replay"]) {
    assert.equal((await test.play(mode, agent(42))).problem, undefined);
  }
  const { problem } = await test.play("replay", agent(4200));
  assert.equal(problem.message, "the agent made a tool call that is not in its cassette");
  assert.equal(sentToTools(test).length, 2);
});

Deno.test("a tool that runs with other arguments than the model's is a call of its own", async () => {
  const calls = [{ name: "mcp__shop__refund", args: { amount: 42 } }];
  await using test = await studio(() => ({ text: "", stop: "tool_use", calls }), {
    defaults: { assert: { max_tool_calls: 1 } },
  });
  const agent = (amount) => async (env) => [
    await ask(env, "x"),
    await recordedTool("refund", () => "ok")({ amount }),
  ];
  assert.equal((await test.play("record", agent(42))).problem, undefined);
  assert.equal((await test.play("record", agent(4200))).problem.rule, "max_tool_calls");
});

Deno.test("a case answers for a service and a tool, with cassettes and without", async () => {
  const what = {
    http_results: [
      { request: "POST */pay*", status: 503, body: { error: "down" } },
      { request: "POST */pay*", body: "paid" },
    ],
    tool_results: { read_ticket: { result: "gone", failed: true } },
  };
  await using test = await withService(assert.fail, {
    cases: [{
      id: "a",
      input: "a",
      ...what,
      assert: { equals: { $: ['503 {"error":"down"}', "200 paid", "200 paid", "gone"] } },
    }],
  });
  const agent = async (env) => {
    const seen = [];
    for (const _ of [1, 2, 3]) {
      const response = await test.call("/pay?again");
      seen.push(`${response.status} ${await response.text()}`);
    }
    await ask(env, "x");
    return [
      ...seen,
      await recordedTool("read_ticket", assert.fail)().catch(({ message }) => message),
    ];
  };
  for (const mode of ["record", "replay", "off"]) {
    assert.equal((await test.play(mode, agent)).problem, undefined);
  }
  delete test.suite.cases[0].http_results;
  assert.equal((await test.play("replay", agent)).problem.code, "unrecorded");
  assert.deepEqual(sentToTools(test), []);
});

Deno.test("an answer that nothing asked for is an error, in a case and in the defaults", async () => {
  for (
    const what of [{ http_results: { request: "https://pay.example.com/*" } }, {
      tool_results: { pay: { result: 1 } },
    }]
  ) {
    await using test = await studio(undefined, { cases: [{ id: "a", input: "a", ...what }] });
    const { status, problem } = await test.play("record", (env) => ask(env, "x"));
    assert.deepEqual([status, problem.rule, problem.code], [
      "failed",
      Object.keys(what)[0],
      "unused",
    ]);
    test.suite.cases = [{ id: "a", input: "a" }];
    Object.assign(test.suite.defaults, what);
    await assert.rejects(test.play("record", (env) => ask(env, "x")), /was never used/);
  }
});

Deno.test("a failure that the agent catches replaces no good recording", async () => {
  let failing;
  await using test = await studio(({ path }) =>
    path === failing?.path ? { status: failing.status } : {}
  );
  const agent = async (env) => {
    await (await fetch(`${test.mock.url}/orders`)).text();
    return await ask(env, "x").catch(() => "sorry");
  };
  await test.play("record", agent);
  const before = test.text();
  for (
    const [path, status] of [["/v1/chat/completions", 400], ["/v1/chat/completions", 404], [
      "/orders",
      503,
    ], ["/orders", 404]]
  ) {
    failing = { path, status };
    assert.deepEqual([(await test.play("record", agent)).problem.code, test.text()], [
      "not_kept",
      before,
    ]);
  }
  Deno.removeSync(test.scratch.path("tapes/a.json"));
  failing = { path: "/v1/chat/completions", status: 400 };
  for (const mode of ["record", "replay"]) await test.play(mode, agent);
  assert.equal(outputOf(test), "sorry");
  failing = undefined;
  await test.play("update", agent);
  assert.notEqual(outputOf(test), "sorry");
});

Deno.test("no change hides behind a login's name, a header, a form's parts or a set", async () => {
  await using test = await withService(() => ({
    body: { cards: ["tok_1listedcard00000", "tok_2listedcard00000"] },
  }));
  const form = (text) => {
    const body = new FormData();
    body.set("text", text);
    return fetch(`${test.mock.url}/send`, { method: "POST", body });
  };
  const changes = {
    unlisted: (n) => test.call("/charge", { token: `tok_${n}othercard000000` }),
    listed: (n) => test.call("/charge", { token: `tok_${n}listedcard00000` }),
    query: (n) => test.call(`/objects?key=customers-202${n}-all.csv`),
    header: (n) => test.call("/", {}, { "x-amz-target": `DynamoDB.Item${n}` }),
    set: (n) => recordedTool("bill", () => 0)("a", { usage: new Set([n]) }),
  };
  for (const [name, change] of Object.entries(changes)) {
    const agent = (n) => async (env) => {
      await (await test.call("/cards")).text();
      await (await change(n)).text?.();
      return await ask(env, "x");
    };
    const codes = [];
    for (const [mode, n] of [["record", 1], ["replay", 1], ["replay", 2]]) {
      codes.push((await test.play(mode, agent(n))).problem?.code);
    }
    assert.deepEqual(codes, [undefined, undefined, "unrecorded"], name);
    assert.doesNotMatch(test.text(), /othercard/);
  }
  test.suite.cases[0].http_results = { request: "*/send" };
  test.suite.cases[0].assert = { not_contains: { "@requests": "4111" } };
  const { problem } = await test.play("record", async (env) => [
    (await form("card 4111")).status,
    await ask(env, "x"),
  ]);
  assert.equal(problem.rule, "not_contains");
});

Deno.test("a length is replayed, and an agent that goes on after a miss is stopped", async () => {
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => new Response("x".repeat(12)),
  );
  await using test = await studio();
  const agent = (path) => async (env, _, { signal }) => {
    const { ok, headers } = await fetch(`http://127.0.0.1:${server.addr.port}/${path}`, {
      method: "HEAD",
    });
    if (!ok) await new Promise((resolve) => signal.addEventListener("abort", resolve));
    return [await ask(env, "x"), headers.get("content-length")];
  };
  for (const mode of ["record", "replay"]) {
    await test.play(mode, agent("a"));
    assert.equal(outputOf(test)[1], "12");
  }
  assert.equal(
    (await test.play("replay", agent("b"), { timeoutMs: 86_400_000 })).problem.code,
    "unrecorded",
  );
});

Deno.test("a server's text is replayed as it was written", async () => {
  const texts = {
    "/json": ["application/json", '{"2026": "\\u00fc", "2025": 1}\n'],
    "/events": ["text/event-stream", "id: 7\ndata: a\n\nevent: done\n\n"],
  };
  await using test = await withService(({ path }) => (
    { status: 200, headers: { "content-type": texts[path][0] }, body: texts[path][1] }
  ));
  const agent = async (env) => {
    for (const path in texts) await ask(env, await (await test.call(path)).text());
    return "Done";
  };
  for (const mode of ["record", "replay"]) {
    assert.equal((await test.play(mode, agent)).problem, undefined);
  }
});

Deno.test("of tools that run side by side, none stands for another", async () => {
  await using test = await withService(() => ({ body: {} }));
  const agent = (query) => async (env) => {
    const began = Promise.withResolvers();
    const audit = recordedTool("audit", () => "noted");
    const pay = recordedTool("pay", async () => {
      if (query) await began.promise;
      await (await test.call("/pay")).text();
      return await audit();
    });
    const search = recordedTool("search", () => (began.resolve(), paid.then(() => "found")));
    const paid = pay();
    await Promise.all([paid, query && search(query)]);
    return await ask(env, "x");
  };
  const problemOf = async (mode, query) => (await test.play(mode, agent(query))).problem?.message;
  assert.equal(await problemOf("record", "red"), undefined);
  assert.equal(await problemOf("replay", "red"), undefined);
  assert.match(await problemOf("replay", ""), /did not make a tool call/);
  assert.match(await problemOf("update", "blue"), /side by side/);
});

Deno.test("a tool's own requests stay its own in a what-if case and through an update", async () => {
  const whatIf = (
    status,
  ) => [{ id: "a", input: "a", http_results: [{ request: "*/pay", status }] }];
  await using test = await withService(() => ({ body: {} }), {
    defaults: { assert: { length: { "@requests": { min: 2, max: 2 } } } },
    cases: whatIf(503),
  });
  const agent = (amount) => async (env) => {
    await recordedTool("pay", async () => {
      for (const path of ["/rates", "/pay"]) await (await test.call(path)).text();
    })(amount);
    return await ask(env, "x");
  };
  for (const [mode, amount] of [["record", 1], ["replay", 1], ["update", 2], ["replay", 2]]) {
    assert.equal((await test.play(mode, agent(amount))).problem, undefined, mode);
  }
  test.suite.cases = whatIf(500);
  assert.match((await test.play("replay", agent(2))).problem.message, /another answer/);
});

Deno.test("a tool's request is not lost with a shorter call that was made beside it", async () => {
  for (const tool_results of [undefined, { lookup: { result: "given" } }]) {
    await using test = await withService(() => ({ body: {} }), {
      defaults: { assert: { length: { "@requests": { max: 0 } } } },
      cases: [{ id: "a", input: "a", tool_results }],
    });
    const agent = (query) => async (env) => {
      const [began, looked] = [Promise.withResolvers(), Promise.withResolvers()];
      const refunded = recordedTool("refund", async () => {
        began.resolve();
        await looked.promise;
        await (await test.call("/refunds")).text();
      })();
      await Promise.race([began.promise, refunded]);
      looked.resolve(await recordedTool("lookup", () => "found")(query));
      await refunded;
      return await ask(env, "x");
    };
    const codeOf = async (mode, query) => (await test.play(mode, agent(query))).problem.code;
    assert.deepEqual(
      [await codeOf("record", "a"), await codeOf("replay", "a"), await codeOf("update", "b")],
      ["above_max", "above_max", tool_results ? "above_max" : "expired"],
    );
  }
});

Deno.test("an ignored value is paired in a server's text, however that escapes it", async () => {
  await using test = await withService(({ body }) => (
    { status: 200, headers: {}, body: `{"at": "${body.at.replace("/", "\\/")}"}` }
  ));
  const agent = (at) => async (env) => {
    await ask(env, "x");
    return (await (await test.call("/echo", { at })).json()).at;
  };
  const options = { ignore: ["\\d\\d/\\d{4}"] };
  await test.play("record", agent("01/2026"), options);
  await test.play("replay", agent("02/2026"), options);
  assert.equal(outputOf(test), "02/2026");
});
