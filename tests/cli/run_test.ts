import assert from "node:assert/strict";
import { join } from "node:path";
import { COMMAND, environment, project, ROOT, spawn } from "../support/cli.ts";
import { MOCK_KEY, startMock } from "../support/mock_api.ts";

const posix = { ignore: Deno.build.os === "windows" };
const example = (name) => join(ROOT, "examples", `${name}.suite.json`);

const SUITE = {
  target: { provider: "openai", model: "m" },
  harness: true,
  cases: ["a", "b", "c", "d"].map((id) => ({ id, input: id })),
};

function logsIn(scratch) {
  return [...Deno.readDirSync(scratch.path("logs"))]
    .filter(({ name, isFile }) => isFile && name !== ".gitignore")
    .map(({ name }) => JSON.parse(scratch.read(`logs/${name}`)));
}

Deno.test("the rule-based example runs with no key, and replays", posix, async () => {
  using scratch = project();
  const { code, stdout } = await scratch.run(["run", example("rule-agent"), "--record", "o.jsonl"]);
  assert.equal(code, 0);
  assert.match(stdout, /^PASS {2}vague · [\d.,]+ ms · routed to a human$/m);
  assert.match(stdout, /^ {6}warn {2}confidence_threshold +confidence 0\.3 is below 0\.7$/m);
  assert.match(stdout, /^3 runs · 1 routed to a human/m);
  assert.equal(scratch.read("logs/.gitignore"), "*\n");
  const replay = await scratch.run(["check", example("rule-agent"), "-r", "o.jsonl"]);
  assert.equal(replay.stdout.split("\n")[0], stdout.split("\n")[0]);
});

Deno.test("the Claude example: reports, the webhook, and a silent SDK", async () => {
  const unsure = { text: '{"result": 2, "confidence": 0.1}' };
  await using mock = await startMock(({ input }) => /Lisbon/.test(input) ? unsure : {});
  await using queue = await startMock();
  using scratch = project();
  const env = { ...mock.env, ANTHROPIC_LOG: "debug", AGENTPROOF_WEBHOOK_SECRET: "a shared secret" };
  const flags = ["-f", "json", "--report", "markdown=out.md", "--webhook", queue.url];
  const ran = await scratch.run(["run", example("agent-pipeline"), ...flags], { env });
  assert.deepEqual([ran.code, ran.stderr], [0, ""]);
  const { cases } = JSON.parse(ran.stdout).suites[0];
  assert.deepEqual(cases.map(({ runs }) => runs[0].validations.length), [7, 7, 7, 7, 7]);
  assert.deepEqual(cases.filter(({ runs }) => runs[0].routed_to_human).map(({ id }) => id), [
    "forecast",
  ]);
  assert.match(
    scratch.read("out.md"),
    /\| PASS \| forecast \| .* ms · \\\$0\.00002 · routed to a human/,
  );
  assert.deepEqual(queue.requests.map(({ body }) => body.run.case), ["forecast"]);
  assert.ok(queue.requests[0].headers["webhook-signature"]);
});

Deno.test("--task needs no file, and a failure exits with 1", async () => {
  await using mock = await startMock(() => ({ text: "Paris" }));
  using scratch = project();
  const { code, stdout } = await scratch.run(["run", "--task", "Capital?"], { env: mock.env });
  assert.equal(code, 1);
  assert.match(stdout, /fail {2}output_is_json/);
  assert.deepEqual([mock.requests[0].input, mock.requests[0].body.model], [
    "Capital?",
    "claude-haiku-5-5",
  ]);
});

Deno.test("a bad command line or key exits with 2", async () => {
  const body = { error: { message: `${MOCK_KEY} is wrong` } };
  await using mock = await startMock(() => ({ status: 401, body }));
  using scratch = project({ "s.json": SUITE });
  const refused = async (args, said, env = {}) => {
    const ran = await scratch.run(["run", ...args], { env: { ...mock.env, ...env } });
    assert.deepEqual([ran.code, ran.stdout], [2, ""]);
    assert.match(ran.stderr, said);
    assert.ok(!ran.stderr.includes(MOCK_KEY));
  };
  await refused([], /needs a suite or a task/);
  await refused([join(ROOT, "examples/refund-agent.suite.yaml"), "--task", "a"], /--cassettes off/);
  await refused(["s.json", "--shard", "0/2"], /--shard cannot be/);
  await refused(
    ["s.json", "--record", "o.json", "-o", "./o.json"],
    /would overwrite o\.json, which is another output/,
  );
  await refused(["s.json", "--report", "json=s.json/out.json"], /cannot write/);
  await refused(["--task", "a"], /ANTHROPIC_API_KEY is not set/, { ANTHROPIC_API_KEY: "" });
  assert.deepEqual(mock.requests, []);
  await refused(["--task", "a"], /refused access.*check ANTHROPIC_API_KEY/s);
});

for (const signal of ["SIGINT", "SIGKILL"]) {
  Deno.test(`${signal} loses no finished run, and --resume sends the rest`, posix, async () => {
    const reached = Promise.withResolvers();
    await using mock = await startMock(({ input, attempt }) => {
      if (input !== "c" || attempt > 1) return {};
      reached.resolve();
      return "stall";
    });
    using scratch = project({ "s.json": SUITE });
    const child = spawn(["run", "s.json", "-j", "1"], { cwd: scratch.root, env: mock.env });
    await Promise.all([child.stdin.close(), reached.promise]);
    child.kill(signal);
    // Once the first is acknowledged, a second interrupt gives up the call under way.
    const stderr = child.stderr.getReader();
    if ((await stderr.read()).value) child.kill(signal);
    const stdout = await new Response(child.stdout).text();
    const { code } = await child.status;
    await stderr.cancel();
    if (signal === "SIGINT") {
      assert.equal(code, 2);
      assert.match(stdout, /FAIL · 2\/4 cases passed · 2 errored/);
    }
    assert.deepEqual(logsIn(scratch).map((log) => log.case).sort(), ["a", "b"]);
    const resumed = await scratch.run(["run", "s.json", "--resume", "-j", "1"], { env: mock.env });
    assert.equal(resumed.code, 0);
    assert.equal(mock.requests.map(({ input }) => input).join(""), "abccd");
  });
}

Deno.test("shards share a folder, and --resume joins them into one verdict", async () => {
  await using mock = await startMock();
  using scratch = project({ "s.json": SUITE });
  const run = (...flags) => scratch.run(["run", "s.json", ...flags], { env: mock.env });
  const shards = await Promise.all([run("--shard", "1/2"), run("--shard", "2/2")]);
  assert.deepEqual(shards.map(({ code }) => code), [0, 0]);
  assert.match((await run("--resume")).stdout, /^4 runs · 4 resumed/m);
  assert.equal(mock.requests.length, 4);
});

Deno.test("a command's time limit holds though its child keeps the pipes open", posix, async () => {
  const target = { provider: "command", command: ["sh", "-c", "sleep 20; echo late"] };
  using scratch = project({ "s.json": { ...SUITE, target } });
  const { code, stdout } = await scratch.run(["run", "s.json", "--case", "a", "--timeout", "0.1"]);
  assert.equal(code, 1);
  assert.match(stdout, /agent_success +there was no answer in 0\.1 s/);
});

Deno.test("two runs that resume at once send each task once", async () => {
  await using mock = await startMock(undefined, { delayMs: 300 });
  using scratch = project({ "s.json": SUITE });
  const run = () => scratch.run(["run", "s.json", "--resume", "-j", "1"], { env: mock.env });
  for (const { code, stdout } of await Promise.all([run(), run()])) {
    assert.equal(code, 0);
    assert.match(stdout, /4\/4 cases passed/);
  }
  assert.equal(mock.requests.map(({ input }) => input).join(""), "abcd");
  assert.equal([...Deno.readDirSync(scratch.path("logs"))].length, 5);
});

for (const launcher of [[], ["nohup"]]) {
  const outcome = launcher.length > 0
    ? "is ignored under nohup"
    : "logs the call under way, and stops";
  Deno.test(`SIGHUP ${outcome}`, posix, async () => {
    await using mock = await startMock(async ({ input }) => {
      if (input !== "b") return;
      for (const _ of [1, 2]) {
        child.kill("SIGHUP");
        await new Promise((resolve) => setTimeout(resolve, 300));
      }
    });
    using scratch = project({ "s.json": SUITE });
    const [program, ...args] = [...launcher, ...COMMAND, "run", "s.json", "-j", "1"];
    const env = environment(mock.env);
    const child = new Deno.Command(program, {
      args,
      env,
      cwd: scratch.root,
      stdin: "null",
      stdout: "null",
      stderr: "null",
    }).spawn();
    const { code } = await child.status;
    const logged = logsIn(scratch).map((log) => log.case).sort().join("");
    assert.deepEqual([code, logged], launcher.length > 0 ? [0, "abcd"] : [2, "ab"]);
  });
}

Deno.test("a program does not get the webhook's secret, and cannot print it", posix, async () => {
  const secret = ["plum", "tree", "signal"].join("-");
  const script = 'echo "own:$AGENTPROOF_WEBHOOK_SECRET:$(cat secret):$KEPT"';
  const target = { provider: "command", command: ["sh", "-c", script] };
  using scratch = project({ "s.json": { ...SUITE, target }, secret });
  const env = { AGENTPROOF_WEBHOOK_SECRET: secret, KEPT: "kept" };
  const { stdout } = await scratch.run(["run", "s.json", "--case", "a"], { env });
  assert.equal(logsIn(scratch)[0].actual, "own::[masked:secret]:kept");
  assert.ok(!stdout.includes(secret));
});

Deno.test(
  "on replay a program has placeholders for keys, and no host that passes the proxy by",
  posix,
  async () => {
    const script = "env > env.txt; echo done";
    const target = { provider: "command", command: ["sh", "-c", script], cassettes: "tapes" };
    const suite = {
      target,
      cases: [{ id: "a", input: "a", waive: "no_traffic", assert: { equals: { $: "done" } } }],
    };
    using scratch = project({ "s.json": suite });
    const names = ["OPENAI_API_KEY", "ANTHROPIC_AUTH_TOKEN", "GOOGLE_API_KEY", "GROQ_API_KEY"];
    const env = {
      ...Object.fromEntries(names.map((name) => [name, MOCK_KEY])),
      NO_PROXY: "inside",
    };

    const recorded = await scratch.run(["run", "s.json", "--cassettes", "record"], { env });
    assert.equal(recorded.code, 0);
    assert.ok(scratch.read("env.txt").includes(`OPENAI_API_KEY=${MOCK_KEY}`));

    assert.equal((await scratch.run(["run", "s.json"], { env })).code, 0);
    const seen = scratch.read("env.txt");
    assert.ok(!seen.includes(MOCK_KEY));
    for (const name of [...names, "ANTHROPIC_API_KEY"]) {
      assert.match(
        seen,
        new RegExp(`^${name}=.+`, "m"),
      );
    }
    assert.match(seen, /^NO_PROXY=$/m);
    assert.match(seen, /^HTTPS_PROXY=http:\/\/agentproof:[\da-f-]{36}@127\.0\.0\.1:\d+$/m);
    assert.doesNotMatch(seen, /_BASE_URL=/);
  },
);
