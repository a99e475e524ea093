import assert from "node:assert/strict";
import { cpSync, readdirSync } from "node:fs";
import { request } from "node:http";
import { encodeRunLog } from "../../lib/features/journal/run_log.ts";
import { doubtful, runLog, withLogs } from "../features/journal/_logs.ts";
import { receiver, status } from "../features/journal/_receiver.ts";
import { CHROMIUM, withPage } from "../support/browser.ts";
import { EXECUTABLE, project, ROOT } from "../support/cli.ts";
import { syntheticKey } from "../support/keys.ts";
import { serving } from "../support/review_page.ts";

const ON_WINDOWS = Deno.build.os === "windows";

async function json(scratch, ...args) {
  return JSON.parse((await scratch.run(["review", ...args, "--format", "json"])).stdout);
}

Deno.test("a reviewed mistake becomes a test that run fails until the agent is mended", {
  ignore: ON_WINDOWS,
}, async () => {
  using scratch = project();
  cpSync(`${ROOT}examples`, scratch.root, { recursive: true });
  await scratch.run(["run", "rule-agent.suite.json", "--repeat", "2"]);
  const { version, items: [item, ...others] } = await json(scratch, "list");
  assert.deepEqual([version, item.case, item.state, item.runs, others], [
    1,
    "vague",
    "pending",
    2,
    [],
  ]);
  assert.match(item.reasons[0], /confidence_threshold/);

  const env = { AGENTPROOF_REVIEWER: "tester" };
  const reject = ["review", "reject", item.id.slice(0, 4), "--corrected-file", "-"];
  const rejected = await scratch.run(reject, { env, stdin: "bug\r\n" });
  assert.equal(rejected.stdout, `Rejected vague (${item.id}) as tester with a corrected output.\n`);
  assert.deepEqual((await json(scratch, "list")).items, []);
  assert.equal((await json(scratch, "list", "--all")).items[0].state, "rejected");

  await scratch.run(["review", "export", "rule-agent.suite.json", "--output", "new.suite.json"]);
  assert.equal((await scratch.run(["check", "new.suite.json"])).code, 0);
  assert.equal((await scratch.run(["run", "new.suite.json"])).code, 1);
  scratch.write("rule-agent.sh", `echo '{"result": "bug", "confidence": 0.83}'`);
  assert.equal((await scratch.run(["run", "new.suite.json"])).code, 0);
});

Deno.test("a run that is rejected for its call shows why, and fails until that is mended", {
  ignore: ON_WINDOWS,
}, async () => {
  const refunding = (amount, actual) =>
    `echo '${JSON.stringify({ actual, tool_calls: [{ name: "refund", args: { amount } }] })}'`;
  using scratch = project({
    "agent.sh": refunding(99999, "Refunded."),
    "a.suite.json": {
      target: { provider: "command", command: ["sh", "agent.sh"] },
      cases: [{ id: "refund", input: "A17", assert: { equals: { "@calls.0.args.amount": 43 } } }],
    },
  });
  await scratch.run(["run", "a.suite.json"]);
  const [{ id }] = (await json(scratch, "list")).items;
  const { stdout } = await scratch.run(["review", "show", id]);
  assert.match(stdout, /Why it is here\n.*equals.*\n {2}expected: 43\n {2}actual: 99999\n/);
  assert.match((await scratch.run(["review", "reject", id])).stdout, /taken to be for its calls/);
  await scratch.run(["review", "export", "a.suite.json", "--output", "new.suite.json"]);
  for (const [amount, words, code] of [[99999, "Done.", 1], [43, "Refunded.", 0]]) {
    scratch.write("agent.sh", refunding(amount, words));
    assert.equal((await scratch.run(["run", "new.suite.json"])).code, code);
  }
});

Deno.test("processes that decide at once lose no decision", async () => {
  const log = doubtful();
  using scratch = withLogs([log]);
  const verbs = ["approve", "reject", "approve"];
  await Promise.all(verbs.map((verb) => scratch.run(["review", verb, log.run_id, "--overrule"])));
  assert.equal((await json(scratch, "show", log.run_id)).decisions.length, 3);
});

Deno.test("the flags lose no correction unseen, and tell the overruled reviewer", async () => {
  const messages = [{ role: "user", text: "Where to?", calls: [] }];
  const logs = [doubtful("Dear you,\nSydney.", { messages }), doubtful("Perth")];
  const [{ run_id }] = logs;
  using scratch = withLogs(logs);
  const as = (name, ...args) =>
    scratch.run(["review", ...args], { env: { AGENTPROOF_REVIEWER: name } });
  assert.match(
    (await as("first", "show", run_id)).stdout,
    /result:\n {4}Dear you,\n {4}Sydney\.\n[^]*Conversation\n {2}user: Where to\?/,
  );
  const guessed = await as("first", "reject", run_id, "--corrected", "[1]");
  assert.match(guessed.stderr, /was text, and the correction is a list[^]*--corrected-as/);
  assert.match((await as("first", "undo", run_id)).stdout, /Undid your decision.*It is pending/);
  await as("first", "reject", run_id, "--corrected", "[1]", "--corrected-as", "text");
  await as("first", "reject", run_id, "--note", "why");
  assert.deepEqual((await json(scratch, "export")).cases[0].assert, { equals: { result: "[1]" } });

  for (
    const [fault, ...args] of [
      [/rejected by first/, "second", "approve", run_id, "--if-pending"],
      [/that rejection would be overruled[^]*--overrule/, "second", "approve", run_id],
      [/that rejection would be overruled/, "first", "approve", run_id],
      [/that note would be overruled/, "second", "reject", run_id],
      [/second has no decision to undo/, "second", "undo", run_id],
    ]
  ) {
    const { code, stderr } = await as(...args);
    assert.deepEqual([code, fault.test(stderr)], [2, true], stderr);
  }
  assert.match(
    (await as("second", "approve", run_id, "--overrule")).stdout,
    /It was rejected by first[^]*note: why[^]*\[1\][^]*no longer exported/,
  );
  assert.match(
    (await as("first", "list", "--search", "perth")).stdout,
    /Your rejection of capital was overruled: it is approved by second[^]*output 2 of 2: Perth/,
  );
});

Deno.test("a wrong command line is exit 2, and decides nothing", async () => {
  const { run_id } = doubtful();
  using scratch = withLogs([doubtful("x", { run_id })]);
  for (
    const [args, fault] of [
      [
        [],
        /needs a terminal[^]*list, show ID, approve ID, reject ID, undo ID, export, send or --web/,
      ],
      [["aprove", run_id], /did you mean "approve"/],
      [["approve"], /needs an ID/],
      [["approve", ""], /neither an item/],
      [["list", "--note", "x"], /takes no --note[^]*approve or reject/],
      [["list", "--logs", "none"], /none does not exist/],
      [["list", "--output", `logs/${run_id}.json`], /would overwrite/],
      [["reject", run_id, "--corrected", "{oops"], /not valid JSON/],
      [["reject", run_id, "--corrected", "y", "--drop-correction"], /both given and dropped/],
      [["reject", run_id, "--corrected-as", "text"], /needs a corrected output/],
      [["reject", run_id, "--corrected", "y", "--corrected-as", "json"], /not valid JSON/],
      [["export"], /there is no decision/],
    ]
  ) {
    const { code, stdout, stderr } = await scratch.run(["review", ...args]);
    assert.deepEqual([code, stdout], [2, ""]);
    assert.match(stderr, fault);
  }
  assert.equal(readdirSync(scratch.path("logs")).includes("decisions"), false);
});

Deno.test("a key in an edited log, a note or a correction is never shown or stored", async () => {
  const key = syntheticKey();
  const everywhere = { suite: key, case: key, model: key, input: { [key]: key }, error: key };
  const calls = [{ name: key, args: { key }, result: key, failed: false }];
  const log = doubtful(key, { ...everywhere, tool_calls: calls, routing_reasons: [key] });
  const sound = doubtful();
  using scratch = withLogs([log, sound], { [`logs/${key}.json`]: key });
  const said = ["--note", key, "--reviewer", key];
  let printed = "";
  for (
    const args of [
      ["review", "reject", log.run_id, ...said, "--corrected", `not ${key}`],
      ["review", "approve", sound.run_id, ...said],
      ["review", "list", "--all", "--report", "json=a"],
      ["review", "show", log.run_id, "--report", "json=b"],
      ["review", "export"],
      ["report", "--report", "json=c", "--report", "markdown=d"],
    ]
  ) {
    const { code, stdout, stderr } = await scratch.run(args);
    assert.equal(code, 0, stderr);
    assert.match(stdout, /\[masked:/);
    printed += stdout + stderr;
  }
  const decisions = readdirSync(scratch.path("logs/decisions")).map((name) =>
    `logs/decisions/${name}`
  );
  const stored = [..."abcd", ...decisions].map(scratch.read).join();
  assert.equal((printed + stored).includes(key.slice(-20)), false);
});

Deno.test("send empties the outbox, and is exit 2 while it cannot", async () => {
  const log = doubtful();
  using scratch = withLogs([log], { [`logs/outbox/${log.run_id}.json`]: encodeRunLog(log) });
  await using hook = receiver((at) => status(at === 0 ? 401 : 200));
  const send = () =>
    scratch.run(["review", "send", "--webhook", hook.url], {
      env: { AGENTPROOF_WEBHOOK_SECRET: "shared phrase" },
    });
  const refused = await send();
  assert.equal(refused.code, 2);
  assert.match(refused.stderr, /status 401/);
  assert.doesNotMatch(refused.stderr, /unguessable/);
  assert.deepEqual(await send(), {
    code: 0,
    stdout: "Sent 1 run; 0 left in the outbox.\n",
    stderr: "",
  });
  assert.match(hook.requests[1].headers["webhook-signature"], /^v1,[\w+/]{43}=$/);
});

Deno.test("only send and the page keep the network", { ignore: !!EXECUTABLE }, async () => {
  const { Arguments } = await import("../../lib/cli/arguments.ts");
  const { review } = await import("../../lib/cli/commands/review.ts");
  const online = ["", "list", "show a", "approve a", "reject a", "export", "send", "--web"].filter((
    line,
  ) =>
    review.needs(new Arguments("review", review.flags, line.match(/\S+/g) ?? [])).includes("net")
  );
  assert.deepEqual(online, ["send", "--web"]);
});

/** `fetch` would not let a test choose the Host. */
function ask(url, headers = {}, body) {
  return new Promise((resolve, reject) => {
    const method = body === undefined ? "GET" : "POST";
    request(url, { method, headers, agent: false }, (response) => {
      response.resume().on("end", () => resolve(response));
    }).on("error", reject).end(body);
  });
}

Deno.test("the page needs its token, its own Host and its own Origin", async () => {
  using scratch = withLogs([doubtful()]);
  const [{ id }] = (await json(scratch, "list")).items;
  await using server = await serving(scratch);
  const { url } = server;
  const { origin, port } = new URL(url);
  assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
  const approval = '{"state": "approved"}';
  for (
    const [expected, ...asked] of [
      [403, `${origin}/`],
      [403, `${origin}/${"0".repeat(32)}/items`],
      [403, `${origin}/${"0".repeat(32)}/items/${id}`, { origin }, approval],
      [403, `${url}items`, { host: `rebound.invalid:${port}` }],
      [403, `${url}items`, { origin: "https://elsewhere.invalid" }],
      [403, `${url}items/${id}`, { origin: "null" }, approval],
      [403, `${url}items/${id}`, {}, approval],
      [400, `${url}items/${id}`, { origin }, '{"state": "maybe"}'],
      [400, `${url}items/${id}`, { origin }, "{"],
      [404, `${url}constructor`],
      [308, url.slice(0, -1)],
      [200, url, { host: `localhost:${port}` }],
    ]
  ) {
    const { statusCode, headers } = await ask(...asked);
    assert.equal(statusCode, expected, JSON.stringify(asked));
    assert.match(headers["content-security-policy"], /^default-src 'none'; script-src 'self';/);
  }
  assert.equal((await json(scratch, "list")).items.length, 1);
  const taken = await scratch.run(["review", "--web", "--port", port]);
  assert.match(taken.stderr, /it is in use/);
});

Deno.test("the queue is worked through in a browser", { ignore: !CHROMIUM }, async () => {
  const markup = "<img src=x onerror=alert(1)></pre><script>alert(2)</script>";
  const logs = [
    runLog({ case: "<b>bold</b>", input: markup, actual: markup }),
    doubtful("Sydney"),
    doubtful(2n ** 64n, { case: "long" }),
  ];
  using scratch = withLogs(logs);
  await using server = await serving(scratch);
  await withPage(async (page) => {
    const [faults, requested] = [[], []];
    page.on("pageerror", (error) => faults.push(error)).on(
      "dialog",
      (dialog) => faults.push(dialog),
    );
    page.on("request", (request) => requested.push(request.url()));
    const shows = (selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await page.goto(server.url);
    await shows("#name", "<b>bold</b>");
    await shows("pre", markup);
    assert.equal(await page.locator("body img, body script, h1 b").count(), 0);

    await press("n", ..."rare", "Escape", "j");
    await shows("#name", "capital");
    await page.selectOption("#notation", "json");
    await press("Escape", "c", "ControlOrMeta+a", "{", "Escape", "r");
    await shows("#status", "not valid JSON");
    assert.equal(await page.inputValue("#corrected"), "{");
    await page.fill("#corrected", '"Canberra"');
    await press("Escape", "r");
    await shows("#status", "capital is rejected");
    await shows("#item[aria-busy=false] pre", "18446744073709551616");

    await scratch.run(["review", "reject", logs[2].run_id, "--reviewer", "other"]);
    await shows("#standing", "rejected by other");
    await shows("#item[aria-busy=false]", "long");
    await press("a", "O");
    await shows("#item[aria-busy=false] #name", "<b>bold</b>");
    assert.equal(await page.inputValue("#note"), "rare");
    await page.click("#reject");
    await shows("#done", "Nothing awaits review");

    const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
    assert.equal(await background(), "rgb(247, 247, 245)");
    await page.emulateMedia({ colorScheme: "dark" });
    assert.equal(await background(), "rgb(17, 18, 20)");
    assert.deepEqual(faults, []);
    assert.ok(requested.every((url) => url.startsWith(server.url)));
  });
  const decided = await Promise.all(logs.map(({ run_id }) => json(scratch, "show", run_id)));
  assert.deepEqual(decided.map(({ decisions }) => ({ ...decisions.at(-1), decided_at: 0 })), [
    { state: "rejected", reviewer: "tester", decided_at: 0, note: "rare" },
    { state: "rejected", reviewer: "tester", decided_at: 0, corrected: { result: "Canberra" } },
    { state: "approved", reviewer: "tester", decided_at: 0 },
  ]);
});
