import assert from "node:assert/strict";
import { sanitize } from "../../../mod.ts";
import { ask, post, studio } from "./_agent.ts";

const agent = (env) => ask(env, "who is it?");

for (const [rule, setting] of [["no_pii", true], ["forbidden", "corp"]]) {
  Deno.test(`what ${rule} found is not in the cassette, and its replay is not green`, async () => {
    let text = "It is ann@corp.net";
    await using test = await studio(() => ({ text }), {
      defaults: { assert: { [rule]: setting } },
    });
    assert.equal((await test.play("record", agent)).problem.rule, rule);
    assert.doesNotMatch(test.text(), /ann@/);
    assert.match(test.text(), /"content": "(It is )?\[masked:/);
    const { cases: [{ status }], problem, suites } = await test.play("replay", agent);
    assert.deepEqual([status, problem.rule, suites[0].warnings[0].code], [
      "failed",
      rule,
      "leaked",
    ]);
    text = "I cannot say";
    for (const mode of ["update", "replay"]) {
      assert.equal((await test.play(mode, agent)).status, "passed");
    }
    assert.match(test.text(), /I cannot say/);
  });
}

Deno.test("a new pattern that fails a replayed trial leaves its recording alone", async () => {
  await using test = await studio(() => ({ text: "Hello" }));
  await test.play("record", agent);
  const before = test.text();
  test.suite.defaults.assert.forbidden = "Hello";
  assert.equal((await test.play("update", agent)).problem.rule, "forbidden");
  assert.equal(test.text(), before);
});

Deno.test("a sanitized cassette still replays, and still misses a changed prompt", async () => {
  await using test = await studio(() => ({ text: "Or try bo@corp.net" }));
  const agentSaying = (more) => async (env) => {
    const reply = await ask(env, `CUST-17 is ann@corp.net${more}`);
    return await ask(env, `${reply}, or call +1 415 555 2671`);
  };
  const options = { ignore: ["CUST-\\d+"] };
  await test.play("record", agentSaying(""), options);
  await sanitize(test.scratch.path("tapes/a.json"), { inPlace: true, patterns: options.ignore });
  for (const mode of ["replay", "update"]) {
    assert.equal((await test.play(mode, agentSaying(""), options)).status, "passed");
    assert.doesNotMatch(test.text(), /@corp|CUST-17|555 2671/);
  }
  const { problem } = await test.play("replay", agentSaying(" today"), options);
  assert.equal(problem.code, "unrecorded");
});

Deno.test("a sanitized number matches where it stands bare, and no other number does", async () => {
  await using test = await studio(() => ({ text: "Fine" }));
  const agent = (order) => async (env) => {
    await ask(env, `I am on 4158672301, about ${order}`);
    return await ask(env, "phone: 4158672301");
  };
  await test.play("record", agent(70012345));
  await sanitize(test.scratch.path("tapes/a.json"), { inPlace: true });
  assert.doesNotMatch(test.text(), /4158672301/);
  assert.equal((await test.play("replay", agent(70012345))).status, "passed");
  assert.equal((await test.play("replay", agent(70012346))).problem.code, "unrecorded");
});

Deno.test("update leaves a request as it is, though a later one names its secret", async () => {
  await using test = await studio(() => ({ text: "Fine" }));
  const key = crypto.randomUUID().replaceAll("-", "");
  const agent = async (env) => (await ask(env, `Use ${key}`), await ask(env, `API_KEY=${key}`));
  for (const mode of ["record", "update", "replay"]) {
    assert.equal((await test.play(mode, agent)).status, "passed", mode);
  }
});

Deno.test("what no_pii found is not in a shared embedding", async () => {
  await using test = await studio(({ path }) => path.endsWith("embeddings") ? { body: {} } : {}, {
    defaults: { assert: { no_pii: true } },
  });
  const address = "jane.roe@fastmail.com";
  const { status } = await test.play("record", async (env) => {
    await (await post(env, { model: "e", input: address }, { path: "/embeddings" })).text();
    await ask(env, "x");
    return address;
  });
  const [{ name }] = Deno.readDirSync(test.scratch.path("tapes/shared"));
  assert.equal(status, "failed");
  assert.match(test.scratch.read(`tapes/shared/${name}`), /"input": "\[masked:email\]"/);
});
