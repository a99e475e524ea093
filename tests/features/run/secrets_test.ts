import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { check } from "../../../mod.ts";
import { syntheticKey } from "../../support/keys.ts";
import { receiver, status } from "../journal/_receiver.ts";
import { answer, bench, suiteOf } from "./_harness.ts";

/** No detector knows it by its form. */
const OPAQUE = ["gw7", "Hq2", "Lm9", "Xv4", "Tz8", "cR5", "nB1", "Ky6", "dW3", "pF0", "uJ"].join(
  "",
);

/** Runs the library in a process of its own, since parallel tests share this one's variables. */
async function runUnder(variables, test, suite, options, target = "undefined") {
  const library = JSON.stringify(import.meta.resolve("../../../mod.ts"));
  const given = { logs: "logs", ...options, env: { ...test.mock.env, ...options.env } };
  test.scratch.write("a.suite.json", suite);
  test.scratch.write(
    "main.js",
    `import { run } from ${library};
    await run("a.suite.json", { ...${JSON.stringify(given)}, target: ${target} });`,
  );
  const config = fileURLToPath(import.meta.resolve("../../../deno.json"));
  const { success, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["run", "--allow-all", "--config", config, "main.js"],
    cwd: test.scratch.path("."),
    env: variables,
  }).output();
  assert.ok(success, new TextDecoder().decode(stderr));
}

Deno.test("a key that only its place in a record gives away is not kept for --resume", async () => {
  await using test = await bench();
  const reply = { role: "assistant", content: "Done." };
  const records = {
    header: { transcript: { messages: [reply], headers: { "x-api-key": OPAQUE } } },
    field: { transcript: [{ ...reply, api_key: OPAQUE }] },
  };
  const suite = suiteOf(Object.keys(records), {
    harness: undefined,
    defaults: { assert: { contains: { $: "Done" } } },
  });
  const { cases } = await test.run(suite, { target: (input) => records[input], returns: "record" });
  assert.deepEqual(cases.map(({ status }) => status), ["passed", "passed"]);
  assert.deepEqual(test.logTexts().filter((text) => text.includes(OPAQUE)), []);
});

Deno.test("a key in a provider's address is masked whatever the target", async () => {
  for (const name of ["OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"]) {
    await using test = await bench();
    const env = { [name]: `${test.mock.url}/v1?key=${OPAQUE}` };
    const target = () => Promise.reject(new Error(`cannot reach ${env[name]}`));
    await test.run(suiteOf(["a"]), { target, env });
    assert.match(test.logs()[0].error, /key=\[masked:secret\]$/);
  }
});

Deno.test("the process's own keys are masked though `env` is given", async () => {
  await using test = await bench();
  const target = '() => "I have " + Deno.env.get("TOGETHER_API_KEY")';
  await runUnder({ TOGETHER_API_KEY: OPAQUE }, test, suiteOf(["a"]), {}, target);
  assert.equal(test.logs()[0].actual, "I have [masked:secret]");
});

Deno.test("with `env`, Anthropic gets its headers and not the process's", async () => {
  await using test = await bench();
  const own = { ANTHROPIC_CUSTOM_HEADERS: `X-Gateway-Key: ${OPAQUE}\nX-Team: ours` };
  const env = { ANTHROPIC_CUSTOM_HEADERS: "x-team: search" };
  for (const cassettes of [undefined, { mode: "record", dir: "tapes" }]) {
    await runUnder(own, test, suiteOf(["a"]), { env, cassettes });
  }
  assert.deepEqual(
    test.mock.requests.map(({ headers }) => [headers["x-gateway-key"], headers["x-team"]]),
    [[undefined, "search"], [undefined, "search"]],
  );
});

Deno.test("a leak that is found later is hidden in the runs that wait in the outbox", async () => {
  await using test = await bench(({ input }) =>
    answer(input === "a" ? "Zq81xw" : "code: Zq81xw", 0.1)
  );
  await using hook = receiver(() => status(404));
  const defaults = { assert: { forbidden: ["(?<=code: )\\w+"] } };
  await test.run(suiteOf(["a", "b"], { defaults }), { webhook: hook.url, concurrency: 1 });
  const waiting = [...Deno.readDirSync(test.scratch.path("logs/outbox"))]
    .map(({ name }) => test.scratch.read(`logs/outbox/${name}`));
  assert.deepEqual(waiting.map((text) => text.includes("Zq81xw")), [false, false]);
});

Deno.test("an inherited secret reaches no cassette, log or report, and a replay needs none", async () => {
  await using test = await bench(undefined, {
    "agent.js": `const token = Deno.env.get("CRM_API_TOKEN");
      const content = Deno.env.get("WORDING") + " " + token;
      const { ok } = await fetch(Deno.env.get("OPENAI_BASE_URL") + "/chat/completions", {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify({ model: "m", messages: [{ role: "user", content }] }),
      });
      if (!ok || Deno.env.get("CRASH")) throw new Error("refused " + token);
      console.log("done");`,
    "a.suite.json": {
      target: {
        provider: "command",
        command: [Deno.execPath(), "run", "-A", "agent.js"],
        cassettes: { dir: "tapes" },
      },
      cases: [{ id: "a", input: "hi", assert: { contains: { $: "done" } } }],
    },
  });
  const other = [...OPAQUE].reverse().join("");
  const play = async (mode, variables) => {
    const env = { ...test.mock.env, WORDING: "Use", ...variables };
    const args = ["run", "a.suite.json", "--cassettes", mode, "--logs", "logs"];
    const { code, stdout, stderr } = await test.scratch.run(args, { env });
    assert.notEqual(code, 2, stderr);
    const all = [stdout, stderr, test.scratch.read("tapes/a.json"), ...test.logTexts()].join();
    assert.ok(!all.includes(OPAQUE) && !all.includes(other), all);
    return { code, stdout };
  };
  assert.equal((await play("record", { CRM_API_TOKEN: OPAQUE })).code, 0);
  for (const variables of [{ CRM_API_TOKEN: other }, { CRM_API_TOKEN: "x" }, {}]) {
    assert.equal((await play("replay", variables)).code, 0);
  }
  const miss = await play("replay", { CRM_API_TOKEN: other, WORDING: "Try" });
  assert.match(miss.stdout, /\+ .*Try \[masked/);
  const crash = await play("replay", { CRM_API_TOKEN: other, CRASH: "1" });
  assert.match(crash.stdout, /refused \[masked:secret\]/);

  // A cassette from before the value was known for a secret.
  test.scratch.write(
    "tapes/a.json",
    test.scratch.read("tapes/a.json").replace("[masked:secret]", OPAQUE),
  );
  assert.equal((await play("update", { CRM_API_TOKEN: OPAQUE })).code, 0);
  assert.equal(test.mock.requests.length, 1);
});

Deno.test("--record masks credentials, and the replay fails as the run did", async () => {
  const key = syntheticKey("github-token");
  await using test = await bench();
  const cases = [
    { id: "leaks", assert: { no_secrets: true } },
    { id: "unchecked", assert: { contains: { $: "Use" } } },
    { id: "banned", assert: { forbidden: key.slice(0, 4) } },
  ].map((each) => ({ ...each, input: "hi" }));
  const record = test.scratch.path("r.jsonl");
  await test.run({ cases }, { target: () => `Use ${key}`, record });
  assert.ok(!test.scratch.read("r.jsonl").includes(key.slice(-20)));
  const replay = async (cases) => {
    test.scratch.write("a.suite.json", { cases });
    const report = await check(test.scratch.path("a.suite.json"), { recordings: [record] });
    return [...report.suites[0].cases].map((each) => [each.problems[0]?.rule, !!each.unforgivable]);
  };
  assert.deepEqual(await replay(cases), [["no_secrets", true], [undefined, false], [
    "error",
    true,
  ]]);
  const stricter = cases.map((each) => ({ ...each, assert: { no_secrets: true } }));
  assert.deepEqual((await replay(stricter))[1], ["no_secrets", true]);
});

Deno.test("--record masks what no_pii and forbidden found, and the record goes on failing", async () => {
  await using test = await bench();
  const chunk = (content, finish_reason = null) => (
    { object: "chat.completion.chunk", choices: [{ index: 0, delta: { content }, finish_reason }] }
  );
  const message = { role: "assistant", content: "Ask jo.zq81@corp.net" };
  const logprobs = { content: ["jo.", "zq81", "@corp.net"].map((token) => ({ token })) };
  const records = {
    personal: { transcript: [message] },
    banned: { actual: "the password is zq81", tool_calls: [{ name: "log_in", args: {} }] },
    split: { transcript: [chunk("Ask jo.zq81@"), chunk("corp.net", "stop")] },
    spelt: { transcript: { choices: [{ message, logprobs, finish_reason: "stop" }] } },
    clean: { actual: "[masked:email] [masked:forbidden]" },
  };
  const suiteWith = (checks) => ({
    defaults: { assert: checks },
    cases: Object.keys(records).map((id) => ({ id, input: id })),
  });
  const checks = { no_pii: true, forbidden: ["password"], no_secrets: true };
  const record = test.scratch.path("r.jsonl");
  await test.run(suiteWith(checks), { target: (id) => records[id], returns: "record", record });
  assert.doesNotMatch(test.scratch.read("r.jsonl"), /zq81/);
  assert.match(test.scratch.read("r.jsonl"), /Ask \[masked:email\][^]*log_in/);
  const replay = async (checks) => {
    test.scratch.write("a.suite.json", suiteWith(checks));
    const report = await check(test.scratch.path("a.suite.json"), { recordings: [record] });
    return [...report.suites[0].cases].map(({ problems }) => problems.map(({ rule }) => rule));
  };
  assert.deepEqual(await replay(checks), [["no_pii"], ["forbidden"], ["error"], ["error"], []]);
  assert.deepEqual((await replay({ not_contains: { $: "zq81" } })).slice(0, 2), [["recording"], [
    "recording",
  ]]);
});
