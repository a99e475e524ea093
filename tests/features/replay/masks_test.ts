/** What a cassette masks, and what may still pass on it. */

import assert from "node:assert/strict";
import { check } from "../../../mod.ts";
import { syntheticKey } from "../../support/keys.ts";
import { ask, studio } from "./_agent.ts";

/** A studio whose mock is also a service. `check` can read the cassettes that a function records. */
async function withService(respond, checks, reply = (request) => ({ body: respond(request) })) {
  const test = await studio(
    (request) => request.path.startsWith("/v1/") ? { text: "Fine" } : reply(request),
    {
      target: { provider: "command", command: ["agent"], cassettes: "tapes" },
      defaults: { assert: checks },
    },
  );
  return Object.assign(test, {
    call: async (path, body = {}) =>
      (await fetch(test.mock.url + path, { method: "POST", body: JSON.stringify(body) })).json(),
    /** What `run` and `check` make of the case. */
    async verdicts(agent, options = {}) {
      const { cases: [ran] } = await test.play("replay", agent);
      const [checked] = (await check(test.scratch.path("a.suite.json"), options)).suites[0].cases;
      return [ran, checked].map(({ status, problems }) => problems[0]?.code ?? status);
    },
  });
}

Deno.test("only a check that held on the real text may pass on a mask", async () => {
  const secret = syntheticKey("npm-token").slice(4, 28) + 1;
  for (const name of ["access_token", "sessionId"]) {
    await using test = await withService(() => ({ [name]: secret }), { contains: { $: "Use" } });
    const agent = async (env) => (await ask(env, "x"), `Use ${(await test.call("/cart"))[name]}`);
    const record = test.scratch.path("answers.jsonl");
    await test.play("record", agent, { record });
    const { assert: checks } = test.suite.defaults;
    for (
      const [added, verdict] of [
        [{}, "passed"],
        [{ max_tool_calls: 0 }, "passed"],
        [{ not_contains: { $: secret.slice(0, 6) } }, "masked"],
        [{ forbidden: secret.slice(0, 6) }, "masked"],
      ]
    ) {
      test.suite.defaults.assert = { ...checks, ...added };
      assert.deepEqual(await test.verdicts(agent), [verdict, verdict], JSON.stringify(added));
    }
    const [, recorded] = await test.verdicts(agent, { recordings: [record] });
    assert.equal(recorded, "masked");
  }
});

Deno.test("a session's id is not kept, however large its response, and the wrong one is a miss", async () => {
  const [ids, password] = [[1, 2].map(() => crypto.randomUUID()), "pw-173"];
  for (const padding of ["", "a row ".repeat(180_000)]) {
    await using test = await withService(
      ({ path }) =>
        path === "/carts"
          ? { padding, password, carts: [{ sessionId: ids[0] }, { token: ids[1] }] }
          : {},
      { no_secrets: true, matches: { $: "^[0-9a-f-]{36}$" } },
    );
    const agent = (at) => async (env) => {
      const [id] = Object.values((await test.call("/carts")).carts[at]);
      await test.call(`/carts/${id}`, { sessionId: id });
      return await ask(env, id) && id;
    };
    await test.play("record", agent(0));
    const shared = padding ? [...Deno.readDirSync(test.scratch.path("tapes/shared"))] : [];
    const kept = test.text() + shared.map(({ name }) => test.scratch.read(`tapes/shared/${name}`));
    assert.deepEqual([...ids, password].filter((each) => kept.includes(each)), []);
    assert.deepEqual(await test.verdicts(agent(0)), ["passed", "passed"]);
    assert.equal((await test.play("replay", agent(1))).problem.code, "unrecorded");
  }
});

Deno.test("an id that the agent or the case had first stays, and update sends no made-up one unsaid", async () => {
  const [own, named, issued] = [1, 2, 3].map(() => crypto.randomUUID());
  await using test = await withService(
    () => ({ session: { id: own }, session_id: named, token: issued }),
    { equals: { $: named } },
  );
  const agent = (next) => async (env) => {
    const { session_id, token } = await test.call(`/carts/${own}`);
    await test.call(next, { token });
    return await ask(env, "x") && session_id;
  };
  await test.play("record", agent("/pay"));
  assert.deepEqual([own, named, issued].map((id) => test.text().includes(id)), [true, true, false]);
  assert.equal((await test.play("update", agent("/pay"))).status, "passed");
  assert.equal((await test.play("update", agent("/refund"))).problem.code, "expired");
});

Deno.test("an issued id has one stand-in wherever it goes, and shows in no output", async () => {
  const answers = {
    "/api/sessions": (id) => ({ id }),
    "/login": (id) => ({ access_token: id }),
    "/list": (id) => ({ tokens: ["first", id] }),
    "/text": (id) => ({ text: `Session token: ${id}` }),
  };
  const issued = [];
  const issue = () => (issued.push(`cs_test_${crypto.randomUUID().slice(9)}+/Q=`), issued.at(-1));
  await using test = await withService(({ path }) => answers[path]?.(issue()) ?? {}, {
    no_secrets: true,
    matches: { $: "^(cs_test_\\S{31} ?){4}$" },
  });
  const agent = (inHeader) => async (env) => {
    const ids = [];
    for (const path in answers) {
      ids.push(/cs_test_[^"]+/.exec(JSON.stringify(await test.call(path)))[0]);
    }
    const query = new URLSearchParams(ids.map((id) => ["sessionId", id]));
    const headers = { "x-session-id": ids[inHeader], "x-own-session-id": crypto.randomUUID() };
    await (await fetch(`${test.mock.url}/use?${query}`, { headers })).text();
    return await ask(env, `${ids}`) && ids.join(" ");
  };
  const result = await test.play("record", agent(0), { record: test.scratch.path("r.jsonl") });
  const shown = JSON.stringify([result, test.logs(), test.text(), test.scratch.read("r.jsonl")]);
  assert.deepEqual(issued.filter((id) => shown.includes(id.slice(8, -4))), []);
  assert.deepEqual(await test.verdicts(agent(0)), ["passed", "passed"]);
  assert.equal((await test.play("replay", agent(1))).problem.code, "unrecorded");
  const standIns = () => test.text().match(/[\w-]+0ff0ff/g);
  const before = standIns();
  assert.equal((await test.play("update", agent(0))).status, "passed");
  assert.deepEqual([issued.length, standIns()], [5, before]);
});

Deno.test("a mask that an agent puts in an address matches, and a stand-in fails no check", async () => {
  const key = syntheticKey("npm-token");
  await using test = await withService(() => ({ token: "Zq7".repeat(7) }), {
    matches: { $: "^Z" },
  });
  const agent = (first) => async (env) => {
    const { token } = await test.call(
      `/use/${encodeURIComponent(first)}?${new URLSearchParams({ first })}`,
    );
    return await ask(env, "x") && token;
  };
  await test.play("record", agent(key));
  const { problem } = await test.play("replay", agent("[masked:npm-token]"));
  assert.match(problem.message, /cannot be judged without it; keep it out/);
});

Deno.test("a session that a client kept from another trial does not count", async () => {
  await using test = await withService(() => ({}), { not_empty: "$" });
  const agent = (id) => async (env) => {
    await (await fetch(`${test.mock.url}/use`, { headers: { "mcp-session-id": id } })).text();
    return await ask(env, "x");
  };
  await test.play("record", agent(crypto.randomUUID()));
  assert.equal((await test.play("replay", agent("5d41402abc4b0ff0ff"))).status, "passed");
});

Deno.test("a leak that only draws a warning lets nothing pass on its mask", async () => {
  await using test = await withService(() => ({ user: "ann@corp.net" }), { not_empty: "$" });
  test.suite.defaults.warn = { no_pii: true };
  const agent = async (env) => await ask(env, "x") && (await test.call("/me")).user;
  await test.play("record", agent);
  test.suite.defaults.assert.not_contains = { $: "corp" };
  assert.deepEqual(await test.verdicts(agent), ["leaked", "masked"]);
});

/** A service whose `/login` answers with these headers. */
const withLogin = (headers, checks = { not_empty: "$" }, body = {}) =>
  withService(
    undefined,
    checks,
    ({ path }) => path === "/login" ? { headers, body } : { body: {} },
  );
const logIn = async (test) => (await fetch(`${test.mock.url}/login`, { method: "POST" })).headers;

Deno.test("a token in a header or a cookie is hidden as one in a body is", async () => {
  const token = crypto.randomUUID().replaceAll("-", "");
  for (
    const [name, value, form] of [
      ["set-cookie", `sessionid=${token}; Path=/`, /^sessionid=\w+; Path=\/$/],
      ["set-cookie", `connect.sid=s%3A${token}.A%2F9`, /^connect\.sid=\w+$/],
      ["set-cookie", `cart=a%3A${token}`, /^cart=[\w-]+$/],
      ["authorization", `Bearer ${token}`, /^Bearer [\w-]+$/],
      ["x-subject-token", token, /^\w+$/],
    ]
  ) {
    await using test = await withLogin({ [name]: value }, { no_secrets: true });
    let given;
    const agent = (leaks) => async (env) => {
      given = (await logIn(test)).get(name);
      await (await fetch(`${test.mock.url}/orders`, { headers: { cookie: given } })).text();
      return await ask(env, "x") && (leaks ? given : "Done");
    };
    await test.play("record", agent(false));
    const recorded = test.text();
    assert.ok(!recorded.includes(token), value);
    assert.equal((await test.play("update", agent(false))).status, "passed");
    assert.equal(test.text(), recorded);
    assert.match(given, form);
    const { problem } = await test.play("replay", agent(true));
    assert.equal(problem.rule, given.includes("0ff0ff") ? "cassette" : "no_secrets", value);
    await test.play("record", agent(true));
    assert.ok(!(test.text() + test.logTexts()).includes(token), value);
  }
});

Deno.test("update sends nothing with a login that was only replayed", async () => {
  const token = crypto.randomUUID();
  for (
    const [issued, sent] of [
      ["x-subject-token", "x-auth-token"],
      ["authorization", "authorization"],
      ["set-cookie", "cookie"],
    ]
  ) {
    const headers = { [issued]: sent === "cookie" ? `sid=${token}` : token };
    await using test = await withLogin(headers);
    const agent = (path) => async (env) => {
      const headers = { [sent]: (await logIn(test)).get(issued) };
      await (await fetch(test.mock.url + path, { headers })).text();
      return await ask(env, "x");
    };
    await test.play("record", agent("/orders"));
    const recorded = test.text();
    assert.equal((await test.play("update", agent("/refunds"))).problem.code, "expired", issued);
    assert.ok(!test.mock.requests.some(({ path }) => path === "/refunds"));
    assert.equal(test.text(), recorded);
  }
});

Deno.test("a replayed cookie does not expire, unless it was meant to be deleted", async () => {
  const [later, past] = [Date.now() + 60_000, 0].map((time) => new Date(time).toUTCString());
  const cookies = [`a=1; Expires=${later}; Path=/`, `b=1; Expires=${past}`];
  await using test = await withLogin({ "set-cookie": cookies });
  let attributes;
  const agent = async (env) => {
    attributes = (await logIn(test)).getSetCookie().map((cookie) => cookie.split("; ").slice(1));
    return await ask(env, "x");
  };
  await test.play("record", agent);
  await test.play("replay", agent);
  assert.deepEqual(attributes, [["Path=/"], [`Expires=${past}`]]);
});

Deno.test("what goes back as a session's id gets a stand-in, under whatever name it came", async () => {
  const ids = [1, 2, 3].map(() => crypto.randomUUID());
  await using test = await withService(({ path }) => path === "/rpc" ? { result: ids } : {}, {
    not_empty: "$",
  });
  const agent = (at) => async (env) => {
    const { result } = await test.call("/rpc");
    await test.call("/hosts", { auth: result[at], key: result[2] });
    const headers = { "vmware-api-session-id": result[1] };
    await (await fetch(`${test.mock.url}/machines`, { headers })).text();
    return await ask(env, "x");
  };
  await test.play("record", agent(0), { record: test.scratch.path("r.jsonl") });
  const kept = test.text() + test.logTexts() + test.scratch.read("r.jsonl");
  assert.deepEqual(ids.map((id) => kept.includes(id)), [false, false, true]);
  assert.deepEqual(await test.verdicts(agent(0)), ["passed", "passed"]);
  assert.equal((await test.play("replay", agent(1))).problem.code, "unrecorded");
});

Deno.test("a token in a page's hidden field or meta tag is not kept", async () => {
  const ids = [1, 2].map(() => crypto.randomUUID());
  const body = `<meta name="csrf-token" content="${ids[0]}">
    <input type='hidden' name='authenticity_token' value='${ids[1]}'>`;
  await using test = await withService(undefined, { not_empty: "$" }, () => ({ body }));
  const agent = async (env) => {
    const page = await (await fetch(`${test.mock.url}/form`)).text();
    await (await fetch(`${test.mock.url}/order?proof=${/value='(.*)'/.exec(page)[1]}`)).text();
    return await ask(env, "x");
  };
  await test.play("record", agent);
  assert.deepEqual(ids.filter((id) => test.text().includes(id)), []);
  assert.deepEqual(await test.verdicts(agent), ["passed", "passed"]);
});

Deno.test("a cookie that is a setting stays, and the network's does not stand in update's way", async () => {
  const settings = ["lang=de", "seen=2026-12-31T10:00:00Z"];
  await using test = await withLogin({
    "set-cookie": [...settings, `__cf_bm=${crypto.randomUUID()}`],
  });
  let cookies;
  const agent = (path) => async (env) => {
    cookies = (await logIn(test)).getSetCookie();
    await (await fetch(test.mock.url + path, { headers: { cookie: cookies.join("; ") } })).text();
    return await ask(env, cookies[1]);
  };
  await test.play("record", agent("/orders"));
  assert.doesNotMatch(test.text(), /masked|__cf_bm/);
  assert.equal((await test.play("update", agent("/refunds"))).status, "passed");
  assert.deepEqual(cookies, settings);
});

Deno.test("an id that is also a cookie has a stand-in of its own, so the other one is a miss", async () => {
  const carts = [1, 2].map(() => crypto.randomUUID());
  const headers = { "set-cookie": carts.map((id, at) => `cart${at}=${id}`) };
  await using test = await withLogin(headers, { no_secrets: true }, { carts });
  const agent = (at) => async (env) => {
    const id = (await test.call("/login")).carts[at];
    await test.call(`/carts/${id}`);
    return await ask(env, "x") && id;
  };
  await test.play("record", agent(0));
  assert.deepEqual(await test.verdicts(agent(0)), ["passed", "passed"]);
  assert.equal((await test.play("replay", agent(1))).problem.code, "unrecorded");
});

Deno.test("no login is kept that came in a body and goes back as a cookie, nor a short one", async () => {
  const [ticket, short] = [crypto.randomUUID(), "5d41402abc4b2a"];
  for (const name of ["session", "pve"]) {
    await using test = await withLogin({ "set-cookie": `remember=${short}` }, undefined, {
      ticket,
    });
    const agent = async (env) => {
      const { ticket } = await test.call("/login");
      const headers = { cookie: `${name}=${ticket}` };
      await (await fetch(`${test.mock.url}/orders`, { headers })).text();
      return await ask(env, "x") && ticket;
    };
    await test.play("record", agent);
    const kept = test.text() + test.logTexts();
    assert.deepEqual([ticket, short].filter((each) => kept.includes(each)), []);
    assert.deepEqual(await test.verdicts(agent), ["passed", "passed"]);
  }
});
