import assert from "node:assert/strict";
import { cpSync, readdirSync } from "node:fs";
import { Journal } from "../../lib/journal/journal.ts";
import { parseCorrection } from "../../lib/review/answer.ts";
import { openReviews } from "../../mod.ts";
import { doubtful, runLog, withLogs } from "../journal/_logs.ts";
import { syntheticKey } from "../support/keys.ts";

const open = (scratch) => openReviews(scratch.path("logs"));

Deno.test("the same output is queued once, and a changed one anew", async () => {
  const logs = [doubtful(), runLog(), doubtful()];
  using scratch = withLogs(logs);
  const reviews = await open(scratch);
  const [{ id, runs, run_id, queued_at }, ...others] = reviews.list().items;
  assert.deepEqual([runs, run_id, queued_at, others], [2, logs[2].run_id, logs[0].started_at, []]);

  reviews.approve(id);
  const journal = Journal.open(scratch.path("logs"));
  journal.write(doubtful());
  assert.deepEqual(reviews.list().items, []);
  journal.write(doubtful("Perth"));
  assert.deepEqual(reviews.list({ all: true }).items.map(({ state, runs }) => [state, runs]), [
    ["approved", 3],
    ["pending", 1],
  ]);
});

Deno.test("an item is named by its id, a unique prefix or one of its runs", async () => {
  const logs = Array.from({ length: 17 }, (_, at) => doubtful(`answer ${at}`));
  const passed = runLog();
  using scratch = withLogs([...logs, passed]);
  const reviews = await open(scratch);
  const ids = reviews.list().items.map(({ id }) => id);
  const { run_id } = logs[0];
  for (const name of [ids[0], ids[0].slice(0, 6).toUpperCase(), run_id, `logs/${run_id}.json`]) {
    assert.equal(reviews.show(name).id, ids[0]);
  }
  const shared = ids.map((id) => id[0]).find((digit, at, all) => all.indexOf(digit) < at);
  assert.throws(() => reviews.approve(shared), /could be \w{16}.* or \w{16}/);
  for (const name of ["", "zz", passed.run_id]) {
    assert.throws(() => reviews.approve(name), /neither an item nor a routed run/);
  }
});

Deno.test("a decision records who and when, and changes no log or earlier decision", async () => {
  const log = doubtful();
  using scratch = withLogs([log]);
  const before = scratch.read(`logs/${log.run_id}.json`);
  const reviews = await open(scratch);
  reviews.approve(log.run_id, { reviewer: "first" });
  const { state, decisions } = reviews.reject(log.run_id, { reviewer: "second", corrected: 0 });
  assert.equal(state, "rejected");
  assert.deepEqual(decisions.map(({ reviewer, corrected }) => [reviewer, corrected]), [
    ["first", undefined],
    ["second", { result: 0 }],
  ]);
  assert.ok(decisions.every(({ decided_at }) => new Date(decided_at).toISOString() === decided_at));
  assert.equal(scratch.read(`logs/${log.run_id}.json`), before);
  assert.equal(readdirSync(scratch.path("logs/decisions")).length, 2);
  assert.throws(() => reviews.reject(log.run_id, { corrected: log.actual }), /being rejected/);
});

Deno.test("folders that were reviewed apart merge by copying, either way round", async () => {
  const log = doubtful();
  using here = withLogs([log]);
  using there = withLogs([log, doubtful()]);
  (await open(here)).approve(log.run_id);
  (await open(there)).reject(log.run_id);
  cpSync(there.path("logs"), here.path("logs"), { recursive: true });
  cpSync(here.path("logs"), there.path("logs"), { recursive: true });
  const item = (await open(here)).show(log.run_id);
  assert.deepEqual([item.runs, item.decisions.length], [2, 2]);
  assert.deepEqual((await open(there)).show(log.run_id), item);
});

Deno.test("a damaged decision is named, and its item is pending", async () => {
  using scratch = withLogs([doubtful()], { "logs/decisions/a.json": "{" });
  const { items, damaged } = (await open(scratch)).list();
  assert.equal(items.length, 1);
  assert.match(damaged[0].message, /not a readable decision/);
});

Deno.test("a correction is JSON or text, as the answer was", () => {
  const [text, number] = [doubtful("1968"), doubtful(1968)];
  const prose = runLog({ harness: false, actual: "Hello" });
  for (
    const [typed, item, corrected] of [
      ["1969", text, "1969"],
      ["1969", number, 1969],
      ['"1969"', number, "1969"],
      ["about 1969\n", number, "about 1969"],
      ['{"result": 1}', text, { result: 1 }],
      ["[1] says so", text, "[1] says so"],
      ["{name}, hello", prose, "{name}, hello"],
    ]
  ) assert.deepEqual(parseCorrection(typed, item), corrected);
  assert.throws(() => parseCorrection('{"result": ', text), /not valid JSON/);
  assert.throws(() => parseCorrection("[1, 2", number), /not valid JSON/);
});

Deno.test("masking a decision again on the way out changes nothing", async () => {
  const log = doubtful();
  using scratch = withLogs([log]);
  const note = `api_key = "${syntheticKey()}"`;
  const { decisions } = (await open(scratch)).reject(log.run_id, { note });
  const [name] = readdirSync(scratch.path("logs/decisions"));
  assert.equal(decisions[0].note, 'api_key = "[masked:anthropic-api-key]"');
  assert.equal(JSON.parse(scratch.read(`logs/decisions/${name}`)).note, decisions[0].note);
});
