/** Tests of the installed library, which node:test and vitest both run. */

import * as library from "@agentproof/cli";
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { Script } from "node:vm";
import { gzipSync } from "node:zlib";

const { approve, check, compare, InputError, loadSuite, run } = library;

const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "agentproof-")));
const at = (name) => join(scratch, name);
fs.cpSync("smoke", scratch, { recursive: true });
fs.cpSync("examples", scratch, { recursive: true });
export const cleanUp = () => fs.rmSync(scratch, { recursive: true });

const logs = at("logs");
const problems = (report) =>
  report.suites.flatMap(({ cases }) => [...cases]).flatMap(({ problems }) => problems)
    .map((problem) => JSON.stringify(problem)).join("\n");
const asking = (target) =>
  loadSuite({
    ...target && { target },
    cases: [{ id: "a", input: "Paris", assert: { equals: { $: "Paris" } } }],
  });
const command = (...command) => ({ provider: "command", command });
const node = (source) => command(process.execPath, "-e", source);

function nodePrints(source, input) {
  const { stdout, stderr } = spawnSync(process.execPath, ["-e", source], { input });
  return `${stdout}${stderr}`;
}

/** A page's policy lets its script and its style run, and the script needs no bundler's helper. */
function assertLive(page) {
  const [style, script] = ["style", "script"]
    .map((tag) => new RegExp(`<${tag}>(.*)</${tag}>`, "s").exec(page)[1]);
  for (const text of [style, script]) {
    assert.ok(page.includes(`sha256-${createHash("sha256").update(text).digest("base64")}`));
  }
  assert.doesNotMatch(script, /\b__\w+\(/);
  new Script(script);
}

async function withModel(respond, use) {
  const server = createServer(respond);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  const keys = { OPENAI_API_KEY: "made-up", ANTHROPIC_API_KEY: "made-up" };
  try {
    await use({ OPENAI_BASE_URL: `${url}/v1`, ANTHROPIC_BASE_URL: url, ...keys });
  } finally {
    server.close().closeAllConnections();
  }
}

/** Answers as the cassettes of the smoke test do, compressed as a real API would. */
function asRecorded(request, response) {
  const api = request.url === "/v1/messages" ? "anthropic" : "openai";
  const [{ exchanges }] = JSON.parse(fs.readFileSync(`smoke/${api}/capital.json`)).takes;
  response.writeHead(200, { "content-type": "application/json", "content-encoding": "gzip" });
  response.end(gzipSync(JSON.stringify(exchanges[0].response.body)));
}

export const TESTS = {
  "importing it, or requiring it, leaves the process as it was"() {
    const source = `
      const state = () => JSON.stringify([Reflect.ownKeys(globalThis), process.eventNames()]);
      const before = state();
      const { check } = require("@agentproof/cli");
      const loaded = process.moduleLoadList.filter((name) => / (net|tty|http|child_process)$/.test(name));
      console.log(typeof check, state() === before, typeof Deno, loaded.length);`;
    assert.equal(nodePrints(source), "function true undefined 0\n");
  },

  "contracts pass and fail"() {
    const { assertContract, checkValue, ContractError } = library;
    const contract = { schema: { required: ["draft"] }, forbidden: ["(?i)password"], no_pii: true };
    assertContract({ draft: "Hello" }, contract);
    assert.throws(() => assertContract({ draft: "Your PASSWORD" }, contract), ContractError);
    assert.throws(() => assertContract("text", { requried: "a" }), InputError);
    const transcript = [{ role: "assistant", content: "Done" }];
    assert.equal(checkValue(undefined, { equals: { $: "Done" } }, { transcript }).status, "passed");
    assert.equal(checkValue(2, { expr: ["it > 3"] }).status, "failed");
  },

  async "check reads YAML, CSV, expr, archives and globs"() {
    const report = await check([at("tab*.suite.yaml"), at("archive.suite.yaml")]);
    assert.deepEqual([report.status, report.summary.passed], ["passed", 3]);
    assertLive(await library.render(report, "html"));
  },

  "check reads standard input"() {
    const source = `process.stdin; import("@agentproof/cli").then(async ({ check }) => console.log(
      (await check("smoke/archive.suite.yaml", { recordings: ["-"] })).status))`;
    assert.equal(nodePrints(source, '{"id": 1, "actual": "Rome"}\n'), "failed\n");
  },

  async "a file that cannot be used is an InputError"() {
    await assert.rejects(check(at("none.json")), /none\.json: there is no such file/);
    const baseline = at("table.csv/baseline.json");
    await assert.rejects(approve(at("table.suite.yaml"), { baseline }), InputError);
  },

  async "compare finds what has regressed since approve"() {
    const suite = at("support-triage.suite.json");
    await approve(suite);
    assert.equal((await compare(suite)).status, "passed");
    const recordings = [at("regressions/support-triage.recordings.jsonl")];
    const comparison = await compare(suite, { recordings });
    assert.equal(comparison.changes[0].change, "regressed");
    assertLive(await library.renderComparison(comparison, "html"));
  },

  async "scan finds a key that only the history holds"() {
    const key = ["AKIA", "Q7RZ3M5K", "T2WX6JHB"].join("");
    const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
    const git = (...args) => execFileSync("git", [...identity, ...args], { cwd: at("repository") });
    fs.mkdirSync(at("repository"));
    git("init", "--quiet");
    for (const text of [`key = ${key}\n`, "gone\n"]) {
      fs.writeFileSync(at("repository/settings"), text);
      git("add", ".");
      git("commit", "--quiet", "--message", "Change");
    }
    const result = await library.scan(at("repository"));
    assert.equal(result.findings.length, 1);
    assert.ok(!(await library.renderScan(result, "sarif")).includes(key));
  },

  async "sanitize replaces a file, and keeps its mode"() {
    fs.writeFileSync(at("raw.json"), '{"actual": "Call +44 20 7946 0958"}', { mode: 0o600 });
    await library.sanitize(at("raw.json"), { inPlace: true });
    assert.equal(fs.readFileSync(at("raw.json"), "utf8"), '{"actual": "Call [phone-1]"}');
    assert.equal(fs.statSync(at("raw.json")).mode & 0o777, 0o600);
    assert.equal(process.listeners("exit").filter(({ name }) => name === "unload").length, 0);
  },

  async "a draft in YAML passes, and mutate finds what it misses"() {
    const file = at("draft.suite.yaml");
    const { text } = await library.draftSuite(at("support-agent.recordings.json"), { file });
    fs.writeFileSync(file, text);
    assert.equal((await check(file)).status, "passed");
    const report = await library.mutate(file);
    assert.ok(report.survivors.length > 0);
    assertLive(await library.renderMutation(report, "html"));
  },

  async "a function's doubtful answer reaches the reviews and the history"() {
    const logs = at("reviewed");
    const suite = await loadSuite({ harness: true, cases: [{ id: "sum", input: "2 + 2" }] });
    await run(suite, { target: () => ({ result: 5, confidence: 0.5 }), logs });
    const reviews = await library.openReviews(logs);
    const [{ id }] = reviews.list().items;
    assert.equal(reviews.reject(id, { corrected: 4, reviewer: "test" }).state, "rejected");
    assert.deepEqual(reviews.list().items, []);
    assert.ok(await reviews.export());
    const history = await library.readHistory({ logs });
    assert.equal(history.summary.routed_to_human, 1);
    assertLive(await library.renderHistory(history, "html"));
  },

  async "a command answers, fails, or cannot be started"() {
    assert.equal((await run(await asking(command("cat")), { logs })).status, "passed");
    const failed = await run(await asking(node("process.exit(3)")), { logs });
    assert.match(problems(failed), /exited with 3/);
    for (
      const [program, help] of [["no-such-program", /on PATH/], [at("table.csv"), /executable/]]
    ) {
      const said = await run(await asking(command(program)), { logs })
        .then(JSON.stringify, ({ diagnostics }) => JSON.stringify(diagnostics));
      assert.match(said, help);
    }
  },

  async "a command that takes too long is killed, with what it started"() {
    const target = command("sh", "-c", `sleep 600 & echo $! > ${at("pid")}; wait`);
    const report = await run(await asking(target), { logs, timeoutMs: 1000, retries: 0 });
    assert.equal(report.summary.errored, 1);
    const state = spawnSync("ps", ["-o", "stat=", "-p", fs.readFileSync(at("pid"), "utf8").trim()]);
    assert.match(`${state.stdout}`, /^(Z.*\n)?$/);
  },

  async "both model targets are recorded, and then replayed"() {
    for (const provider of ["anthropic", "openai"]) {
      const suite = at(`${provider}.suite.yaml`);
      fs.rmSync(at(provider), { recursive: true });
      await withModel(asRecorded, async (env) => {
        assert.equal((await run(suite, { env, logs, cassettes: "record" })).status, "passed");
      });
      assert.equal((await run(suite, { env: {}, logs })).status, "passed");
    }
  },

  async "a command is replayed, and a changed prompt is a miss"() {
    const suite = at("refund-agent.suite.yaml");
    assert.equal((await run(suite, { logs })).status, "passed");
    fs.appendFileSync(at("refund-agent/prompt.txt"), "Be brief.");
    assert.match(problems(await run(suite, { logs })), /not in its cassette/);
  },

  async "a recorded tool is not run on replay, and other arguments are a miss"() {
    const paid = [];
    const pay = library.recordedTool("pay", ({ amount }) => (paid.push(amount), "Paris"));
    const suite = await loadSuite({
      cases: [{ id: "a", input: "a", waive: "no_traffic", assert: { equals: { $: "Paris" } } }],
    });
    const play = (mode, amount) =>
      run(suite, { target: () => pay({ amount }), logs, cassettes: { mode, dir: at("tools") } });
    assert.equal((await play("record", 42)).status, "passed");
    assert.equal((await play("replay", 42)).status, "passed");
    assert.match(problems(await play("replay", 4200)), /not in its cassette/);
    assert.deepEqual(paid, [42]);
  },

  async "the guard denies a forbidden command, and allows another"() {
    fs.writeFileSync(at("policy.yaml"), "defaults: { assert: { forbidden_commands: rm -rf } }");
    const guard = await library.loadGuard(at("policy.yaml"));
    const decide = (command) => guard.decide([], { name: "Bash", args: { command } }).decision;
    assert.deepEqual(["sudo rm -fr a", "ls"].map(decide), ["deny", "allow"]);
  },

  async "a function gets a stream as it comes, and its recording is replayed"() {
    const event = (content, finish_reason = null) => {
      const choices = [{ index: 0, delta: { role: "assistant", content }, finish_reason }];
      return `data: ${JSON.stringify({ object: "chat.completion.chunk", choices })}\n\n`;
    };
    let finish;
    const stream = (_, response) => {
      response.writeHead(200, { "content-type": "text/event-stream" }).write(event("Par"));
      finish = () =>
        response.writableEnded || response.end(`${event("is", "stop")}data: [DONE]\n\n`);
    };
    async function target(content, { env }) {
      const body = JSON.stringify({ stream: true, messages: [{ role: "user", content }] });
      const url = `${env.OPENAI_BASE_URL}/chat/completions`;
      let text = "";
      for await (const chunk of (await fetch(url, { method: "POST", body })).body) {
        text += new TextDecoder().decode(chunk);
        finish();
      }
      return [...text.matchAll(/"content":"(\w+)"/g)].map(([, part]) => part).join("");
    }
    const status = async (mode, env) =>
      (await run(await asking(), { target, env, logs, cassettes: { mode, dir: at("streams") } }))
        .status;
    await withModel(stream, async (env) => assert.equal(await status("record", env), "passed"));
    assert.equal(await status("replay", {}), "passed");
  },
};
