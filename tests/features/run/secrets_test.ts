import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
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
