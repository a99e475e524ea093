import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { claudeHears, claudeSays, use } from "../core/transcripts/_agent_samples.ts";
import { runLog, withLogs } from "../features/journal/_logs.ts";
import { CHROMIUM, withPage } from "../support/browser.ts";
import { agentproof, CORPUS, jsonLines, project } from "../support/cli.ts";
import { calling, says, user } from "../support/conversations.ts";
import { syntheticKey } from "../support/keys.ts";

const talk = (id, ...calls) => ({
  id,
  messages: [user(`Help with ${id}.`), ...calls.flatMap((call) => calling(call)), says("Done.")],
});
const refund = (order) => ["refund", { order }, `Error: order ${order} is not paid`];
const TALKS = [
  talk("calm", ["look_up", { order: "A1" }]),
  talk("stuck", ["look_up", { order: "A2" }], refund("A2"), refund("A2"), refund("A2")),
  talk("calm", refund("B77")),
];

const billed = (model, stop_reason) => ({
  model,
  stop_reason,
  usage: { input_tokens: 1000, output_tokens: 100 },
});
const side = { parent_tool_use_id: "t1" };
const session = (model = "claude-haiku-4-5", stop = "end_turn") =>
  jsonLines([
    { type: "user", message: { role: "user", content: "Count the files." } },
    claudeSays("m1", use("t1", "Task", { prompt: "Count." }), {}, billed(model, "tool_use")),
    claudeSays("m2", "I will list them.", side, billed(model, "tool_use")),
    claudeSays("m2", use("t2", "Bash", { command: "ls" }), side, billed(model, "tool_use")),
    claudeHears("t2", "a.txt", side),
    claudeHears("t1", "One."),
    claudeSays("m3", "There is one.", {}, billed(model, stop)),
  ]);

const LOGS = {
  "logs/talks.jsonl": jsonLines(TALKS),
  "logs/sessions/count.jsonl": session("claude-haiku-4-5", "max_tokens"),
  "logs/a.suite.json": {},
};

async function shown(scratch, ...args) {
  const { code, stdout, stderr } = await scratch.run(["show", ...args, "-f", "json"]);
  assert.deepEqual([code, stderr], [0, ""]);
  return JSON.parse(stdout);
}

Deno.test("a folder of logs in several formats makes one screen", async () => {
  using scratch = project(LOGS);
  const { code, stdout } = await scratch.run(["show", "logs"]);
  assert.equal(code, 0);
  assert.equal(
    stdout,
    `AgentProof logs · 4 conversations · 8 calls, 4 failed · over $0.0045

Tokens   3,000 in · 300 out
Cost     over $0.0045; not known for 3 conversations
Looping  1 conversation (stuck)
Cut off  1 conversation (count)

Tool     Calls    Failed  Conversations
refund       4  4 (100%)              2
look_up      2         0              2
Task         1         0              1
Bash         1         0              1

Commonest errors:
  4  refund · Error: order A2 is not paid (stuck, calm#2)

Model             Conversations  Input tokens  Output tokens     Cost
claude-haiku-4-5              1         3,000            300  $0.0045
Costs are from the built-in list prices of 2026-12-31.

Dearest  Messages  Calls  Tokens     Cost
count           4      2   3,300  $0.0045

Longest  Messages  Calls  Tokens     Cost
stuck           6      4       –        –
count           4      2   3,300  $0.0045
calm            3      1       –        –

To read one: agentproof show logs --case stuck
To hold the agent to 1 of these files: agentproof init logs/sessions/count.jsonl
`,
  );
  const { summary, tools, conversations } = await shown(scratch, "logs");
  assert.deepEqual(
    [
      summary.conversations,
      summary.calls,
      summary.failed_calls,
      summary.input_tokens,
      summary.output_tokens,
    ],
    [4, 8, 4, 3000, 300],
  );
  assert.deepEqual(tools[0], { name: "refund", calls: 4, failed: 4, conversations: 2 });
  assert.deepEqual(conversations.map(({ id }) => id), ["count", "calm", "stuck", "calm#2"]);
});

Deno.test("a cost that is known only in part is not given as the whole", async () => {
  using scratch = project({ "a.jsonl": session(), "b.jsonl": session("a-model-of-our-own") });
  assert.equal((await shown(scratch, "a.jsonl")).summary.cost_usd, 0.0045);
  const { summary, models } = await shown(scratch, ".");
  assert.deepEqual([summary.cost_usd, summary.known_cost_usd], [null, 0.0045]);
  assert.deepEqual(models.map(({ cost_usd }) => cost_usd), [0.0045, null]);
});

Deno.test("what was not recorded is shown as no figure, and nothing is dearest without a cost", async () => {
  using scratch = project({
    "a.jsonl": session("my-own-model"),
    "b.jsonl": session("my-own-model"),
    "c.jsonl": jsonLines([{ ...talk("paid"), metrics: { cost_usd: 0.5 } }]),
  });
  const { stdout: unpriced } = await scratch.run(["show", "a.jsonl", "b.jsonl"]);
  assert.match(unpriced, /^Largest +Messages/m);
  assert.doesNotMatch(unpriced, /Dearest/);
  const { stdout: mixed } = await scratch.run(["show", "a.jsonl", "c.jsonl"]);
  assert.match(mixed, /^\(not named\) +1 +– +– +\$0\.50?$/m);
});

Deno.test("a traceback is known by its exception, even inside tags", async () => {
  const trace = (error) => `Traceback (most recent call last):\n  File "a.py", line 1\n${error}\n`;
  const results = [
    trace("KeyError: 0"),
    `<output>\n${trace("ZeroDivisionError: by zero")}\n</output>`,
  ];
  const tool_calls = results.map((result) => ({ name: "bash", args: {}, result, failed: true }));
  using scratch = project({ "a.jsonl": jsonLines([{ id: "a", actual: "Done.", tool_calls }]) });
  const { errors } = await shown(scratch, "a.jsonl");
  assert.deepEqual(errors.map(({ message }) => message), [
    "KeyError: 0",
    "ZeroDivisionError: by zero",
  ]);
});

Deno.test("--case prints one conversation, with its threads", async () => {
  using scratch = project(LOGS);
  assert.equal(
    (await scratch.run(["show", "logs", "--case", "count"])).stdout,
    `AgentProof count · 4 messages · 2 calls · 2 threads · cut off · 3,000 in · 300 out · $0.0045
logs/sessions/count.jsonl:1

user      Count the files.
call 1    Task {"prompt": "Count."}
          → One.
call 2    │ thread 1: Bash {"command": "ls"}
          │ → a.txt
agent     There is one.

Reasoning, and what other threads said:
aside     I will list them.
`,
  );
  const { conversations } = await shown(scratch, "logs", "--case", "calm#2");
  assert.deepEqual(conversations.map(({ timeline }) => timeline.calls[0].args), [
    '{"order": "B77"}',
  ]);
  const { code, stderr } = await scratch.run(["show", "logs", "--case", "stuk"]);
  assert.equal(code, 2);
  assert.match(stderr, /did you mean "stuck"/);
});

Deno.test("a loop is one call made over and over, and not a test that is run after each edit", async () => {
  const rounds = (round) => [0, 1, 2].flatMap(round);
  using scratch = project({
    "a.jsonl": jsonLines([
      talk("polls", ...rounds((at) => [["poll", {}, `waited ${at} s`]])),
      talk("circles", ...rounds((at) => [["edit", { at }], ["test", {}, "1 failed"]])),
      talk("mends", ...rounds((at) => [["edit", { at }], ["test", {}, `${2 - at} failed`]])),
      talk("retries", ["poll"], ["poll"]),
    ]),
  });
  assert.deepEqual((await shown(scratch, "a.jsonl")).conversations.map(({ loops }) => loops), [
    [{ tool: "poll", calls: [0, 1, 2] }],
    [{ tool: "test", calls: [1, 3, 5] }],
    [],
    [],
  ]);
});

Deno.test("a file that cannot be read is named, and the commands at the end work", async () => {
  using scratch = project({
    "my logs/x/good.jsonl": session(),
    "my logs/y/good.jsonl": session(),
    "my logs/package.json": { name: "agent", private: true },
    "my logs/torn.ndjson": `${jsonLines(TALKS)}{"id": "cut`,
    "my logs/empty.json": "",
  });
  const { summary, unread, init, read_command } = await shown(scratch, "my logs", "gone.json");
  assert.equal(summary.conversations, 5);
  assert.deepEqual(unread.map(({ place, message }) => place?.file ?? message), [
    "no file matches gone.json",
    ...["empty.json", "package.json", "torn.ndjson"].map((name) => `my logs/${name}`),
  ]);
  assert.equal(read_command, "agentproof show 'my logs' gone.json --case stuck");
  assert.equal(init.command, "agentproof init 'my logs/x/good.jsonl' 'my logs/y/good.jsonl'");
  assert.equal(
    (await shown(scratch, "my logs")).init.command,
    "agentproof init 'my logs/**/*.jsonl'",
  );
  assert.equal((await scratch.run(["init", "my logs/**/*.jsonl"])).code, 0);

  const refused = await scratch.run(["show", "my logs/package.json"]);
  assert.deepEqual([refused.code, refused.stdout], [2, ""]);
  const kept = await scratch.run(["show", "my logs", "-o", "my logs/x/good.jsonl"]);
  assert.deepEqual([kept.code, scratch.read("my logs/x/good.jsonl")], [2, session()]);
});

Deno.test("a pipe, a map and the logs of run are read too", async () => {
  const piped = await agentproof(["show", "-", "--map", "transcript=messages"], {
    stdin: jsonLines(TALKS),
  });
  assert.match(piped.stdout, / 3 conversations · 6 calls, 4 failed\n/);
  assert.doesNotMatch(piped.stdout, /agentproof init/);

  const call = { name: "look_up", args: {}, failed: true, thread: 0 };
  const messages = [{ role: "assistant", text: "", calls: [call] }];
  const log = runLog({ tool_calls: [call], messages, metrics: { cost_usd: 0.5 } });
  using scratch = withLogs([log], { [`logs/outbox/${log.run_id}.json`]: log });
  const { conversations, models, unread } = await shown(scratch, "logs");
  assert.deepEqual(conversations.map(({ id, failed_calls }) => [id, failed_calls]), [[
    "capital",
    1,
  ]]);
  assert.deepEqual([models[0].model, models[0].cost_usd, unread], ["small", 0.5, []]);
});

Deno.test("no two conversations get one id, though a log has such an id of its own", async () => {
  using scratch = project({
    "a.jsonl": jsonLines(["a", "a", "a#2", "a#3", "a"].map((id) => talk(id))),
  });
  const { conversations } = await shown(scratch, "a.jsonl");
  assert.deepEqual(conversations.map(({ id }) => id), ["a", "a#2", "a#2#2", "a#3", "a#3#2"]);
});

Deno.test("no format shows a secret, and recorded text stays text", async () => {
  const [key, mail] = [syntheticKey("github-token"), ["r.okafor", "fastmail.com"].join("@")];
  const hostile = "<img src=x>\x1b[31m\n::error::```";
  const cut = `Error: ${"-".repeat(100)} ${key}`;
  using scratch = project({
    "a.jsonl": jsonLines([
      talk(`${hostile} ${key} ${mail}`, [`${hostile} ${key}`, { key, mail }, cut]),
      { ...talk("b"), error: cut },
    ]),
    "b.jsonl": session(key),
    [`${key}.json`]: `{"${key}": `,
  });
  const formats = ["text", "markdown", "json", "html"];
  for (const more of [[], ["--case", "*"]]) {
    const reports = formats.flatMap((format) => ["--report", `${format}=out/${format}`]);
    assert.equal((await scratch.run(["show", ".", "-v", ...more, ...reports])).code, 0);
    for (const format of formats) {
      const text = scratch.read(`out/${format}`);
      assert.ok(text.includes("src=x") && text.includes("[masked:"), format);
      assert.ok(!text.includes(key.slice(0, 9)) && !text.includes("okafor"), format);
      assert.ok(!text.includes("\x1b") && !/^\s*::/m.test(text), format);
      if (format === "html") assert.ok(!text.includes("<img"));
    }
  }
});

Deno.test(
  "the page leads from a tool or an error to its conversations",
  { ignore: !CHROMIUM },
  async () => {
    using scratch = project(LOGS);
    await scratch.run(["show", "logs", "--report", "html=a.html"]);
    await withPage(async (page) => {
      const names = () => page.locator(".entry:visible .what b").allTextContents();
      await page.goto(pathToFileURL(scratch.path("a.html")).href);
      assert.deepEqual(await names(), ["count", "stuck", "calm#2", "calm"]);
      await page.getByRole("button", { name: /is not paid/ }).click();
      assert.deepEqual(await names(), ["stuck", "calm#2"]);
      assert.match(await page.innerText(".entries"), /loop, 3 of 3/);
      await page.getByRole("button", { name: /^Bash/ }).click();
      assert.deepEqual(await names(), ["count"]);
      assert.match(await page.innerText(".entries"), /thread 1/);
      await page.selectOption("[name=tool]", "");
      await page.getByLabel("Failed calls").check();
      await page.fill("#search", "b77");
      assert.deepEqual(await names(), ["calm#2"]);
      await page.setViewportSize({ width: 360, height: 640 });
      assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
    });
  },
);

Deno.test(
  "tau-bench's calls and failures are counted as in its file",
  { ignore: !CORPUS },
  async () => {
    const file = `${CORPUS}/tau-bench/gpt-4o-airline.json`;
    const results = JSON.parse(Deno.readTextFileSync(file)).flatMap(({ traj }) => traj)
      .filter(({ role }) => role === "tool");
    const { summary } = JSON.parse((await agentproof(["show", file, "-f", "json"])).stdout);
    assert.deepEqual(
      [summary.conversations, summary.calls, summary.failed_calls],
      [200, results.length, results.filter(({ content }) => content.startsWith("Error")).length],
    );
  },
);
