import assert from "node:assert/strict";
import { cpSync, readdirSync, rmSync, utimesSync } from "node:fs";
import { itemId } from "../../../lib/features/journal/item_id.ts";
import { Journal } from "../../../lib/features/journal/journal.ts";
import { encodeRunLog } from "../../../lib/features/journal/run_log.ts";
import { openReviews, readHistory } from "../../../mod.ts";
import { acting, call, doubtful, request, runLog, withLogs } from "../journal/_logs.ts";
import { syntheticKey } from "../../support/keys.ts";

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

Deno.test("an approval covers no run that did or said anything else", async () => {
  const refund = call("refund", { amount: 43, order: "A17" });
  const said = (...texts) => texts.map((text) => ({ role: "assistant", text, calls: [] }));
  const asked = (...texts) => texts.map((text) => ({ role: "user", text, calls: [] }));
  const [first, ...others] = [
    acting(refund),
    acting(call("refund", { amount: 99999, order: "A17" })),
    acting(refund, call("delete_account")),
    acting({ ...refund, failed: true }),
    acting(),
    { ...acting(refund), messages: said("You are a fool.", "Refunded.") },
    { ...acting(refund), messages: said("Refunded, you fool.") },
    { ...acting(refund), messages: [...asked("Refund it.", "No, stop!"), ...said("Refunded.")] },
    { ...acting(refund), requests: [request("DELETE", "/accounts/7")] },
  ];
  const same = {
    ...acting(call("refund", { order: "A17", amount: 43 }, { result: "receipt 2" })),
    messages: [...asked("Refund it."), ...said("", "Refunded.")],
    requests: [],
  };
  using scratch = withLogs([first, ...others, same]);
  const reviews = await open(scratch);
  assert.equal(reviews.approve(first.run_id).runs, 2);
  const { items } = reviews.list();
  assert.deepEqual(items.map(({ run_id }) => run_id), others.map(({ run_id }) => run_id));
  assert.match(items[0].output.preview, /99999/);
  assert.match(items[1].output.preview, /delete_account/);
  assert.match(items.at(-1).output.preview, /DELETE .*accounts/);
  assert.equal(reviews.list({ search: "accounts/7" }).items.length, 1);
});

Deno.test("an approval covers no run that may differ under a mask", async () => {
  const twice = (make) => [make(), make()];
  const asked = (task_key) => doubtful("No.", { input: "[masked:forbidden]", task_key });
  for (
    const [logs, pending] of [
      [twice(() => doubtful("[masked:forbidden]")), 1],
      [twice(() => acting(call("mail", { to: "[masked:email]" }))), 1],
      [twice(() => ({ ...acting(), requests: [request("GET", "/[masked:card]")] })), 1],
      [[asked("one"), asked("other")], 1],
      [twice(() => asked("one")), 0],
      [twice(() => acting(call("look", {}, { result: "[masked:email]" }))), 0],
    ]
  ) {
    using scratch = withLogs(logs);
    const reviews = await open(scratch);
    reviews.approve(logs[0].run_id);
    assert.equal(reviews.list().items.length, pending, JSON.stringify(logs[0]));
  }
});

Deno.test("a decision under a former id covers what its reviewer saw, and no more", async () => {
  const refunding = (amount) => acting(call("refund", { amount }));
  const logs = [refunding(7), refunding(43), refunding(43), refunding(99999), acting()];
  const former = itemId(logs[4]);
  const decision = {
    version: 1,
    decision_id: "d",
    item: former,
    run_id: logs[2].run_id,
    state: "approved",
    reviewer: "first",
    decided_at: logs[3].started_at,
    replaces: [],
  };
  using scratch = withLogs(logs, { "logs/decisions/d.json": decision });
  const reviews = await open(scratch);
  const approved = logs.map(({ run_id }) => reviews.show(run_id).state === "approved");
  assert.deepEqual(approved, [false, true, true, false, false]);
  const { reviews: totals } = await readHistory({ logs: scratch.path("logs") });
  assert.deepEqual([totals.approved, totals.pending], [1, 3]);

  const remove = (at) => rmSync(scratch.path(`logs/${logs[at].run_id}.json`));
  remove(4);
  assert.throws(() => reviews.show(former), /could be/);
  [0, 3].forEach(remove);
  assert.equal(reviews.reject(former).decisions.length, 2);
});

Deno.test("a decision by the output alone lapses with the run that its reviewer saw", async () => {
  const [idle, seen, later] = [acting(), acting(call("refund")), acting()];
  const stored = (decision_id, { run_id }, state, replaces) => ({
    [`logs/decisions/${decision_id}.json`]: {
      ...{ version: 1, decision_id, item: itemId(idle), run_id, state, replaces },
      ...{ reviewer: "first", decided_at: later.started_at },
    },
  });
  for (
    const files of [
      stored("a", seen, "approved", []),
      { ...stored("a", idle, "approved", []), ...stored("b", seen, "rejected", ["a"]) },
    ]
  ) {
    using scratch = withLogs([idle, later], files);
    const reviews = await open(scratch);
    assert.equal(reviews.show(later.run_id).state, "pending");
    assert.equal((await readHistory({ logs: scratch.path("logs") })).reviews.pending, 1);
    reviews.approve(later.run_id);
    rmSync(scratch.path(`logs/${later.run_id}.json`));
    assert.equal(reviews.show(idle.run_id).state, "approved");
  }
});

Deno.test("a decision by the output alone outlives its log once a run has been made", async () => {
  const [idle, seen, later] = [acting(), acting(call("refund")), acting(call("refund"))];
  const decision = {
    ...{ version: 1, decision_id: "a", item: itemId(idle), run_id: seen.run_id, replaces: [] },
    ...{ state: "rejected", note: "Too soon", reviewer: "first", decided_at: later.started_at },
  };
  using scratch = withLogs([idle, seen], { "logs/decisions/a.json": decision });
  Journal.create(scratch.path("logs")).write(later);
  const reviews = await open(scratch);
  const notes = ({ run_id }) => reviews.show(run_id).decisions.map(({ note }) => note);
  assert.deepEqual([idle, later].map(notes), [[], ["Too soon"]]);
  rmSync(scratch.path(`logs/${seen.run_id}.json`));
  assert.deepEqual([idle, later].map(notes), [[], ["Too soon"]]);
});

Deno.test("undo brings back what stood before, and outlasts a merge", async () => {
  const log = doubtful();
  using scratch = withLogs([log]);
  const reviews = await open(scratch);
  reviews.reject(log.run_id, { reviewer: "first", corrected: "Canberra" });
  reviews.approve(log.run_id, { reviewer: "second" });
  cpSync(scratch.path("logs"), scratch.path("copy"), { recursive: true });
  assert.throws(() => reviews.undo(log.run_id, { reviewer: "first" }), /no decision to undo/);
  const { state, decisions } = reviews.undo(log.run_id, { reviewer: "second" });
  assert.deepEqual([state, decisions.map(({ corrected }) => corrected)], ["rejected", [{
    result: "Canberra",
  }]]);
  assert.deepEqual(reviews.list({ reviewer: "first" }).overruled, []);
  reviews.undo(log.run_id, { reviewer: "first" });
  cpSync(scratch.path("copy"), scratch.path("logs"), { recursive: true });
  assert.equal(reviews.show(log.run_id).state, "pending");
  assert.throws(() => reviews.undo(log.run_id), /it is pending/);
});

Deno.test("a reviewer is told of whatever a later decision takes from theirs", async () => {
  for (
    const [verb, first, second, isTold] of [
      ["approve", {}, { corrected: "Canberra" }, true],
      ["approve", {}, { note: "agreed" }, false],
      ["reject", { note: "why" }, {}, true],
      ["reject", { note: "why" }, { note: "why" }, false],
      ["reject", {}, { corrected: "Canberra" }, false],
      ["reject", { wrong: "calls" }, { wrong: "output" }, true],
      ["reject", { wrong: "calls" }, {}, false],
    ]
  ) {
    const log = acting();
    using scratch = withLogs([log]);
    const reviews = await open(scratch);
    reviews[verb](log.run_id, { ...first, reviewer: "first" });
    reviews[verb](log.run_id, { ...second, reviewer: "second" });
    assert.equal(reviews.list({ reviewer: "first" }).overruled.length > 0, isTold);
  }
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

Deno.test("masking a decision again on the way out changes nothing", async () => {
  const log = doubtful();
  using scratch = withLogs([log]);
  const note = `api_key = "${syntheticKey()}"`;
  const { decisions } = (await open(scratch)).reject(log.run_id, { note });
  const [name] = readdirSync(scratch.path("logs/decisions"));
  assert.equal(decisions[0].note, 'api_key = "[masked:anthropic-api-key]"');
  assert.equal(JSON.parse(scratch.read(`logs/decisions/${name}`)).note, decisions[0].note);
});

Deno.test("deciding again keeps the correction and the note, unless told otherwise", async () => {
  const log = doubtful();
  using scratch = withLogs([log]);
  const reviews = await open(scratch);
  for (
    const [verb, options, result, note] of [
      ["reject", { corrected: "Canberra" }, "Canberra"],
      ["reject", { note: "why" }, "Canberra", "why"],
      ["reject", { corrected: "ACT" }, "ACT", "why"],
      ["reject", { reviewer: "second" }, "ACT"],
      ["reject", { dropCorrection: true }],
      ["approve", { corrected: "Sydney, once", note: "near" }, "Sydney, once", "near"],
      ["approve", { note: "" }, "Sydney, once"],
      ["reject", {}, "Sydney, once"],
      ["approve", {}],
      ["approve", { corrected: log.actual }, "Sydney"],
      ["reject", {}],
    ]
  ) {
    const standing = reviews[verb](log.run_id, options).decisions.at(-1);
    assert.deepEqual([standing.corrected?.result, standing.note], [result, note]);
  }
});

Deno.test("a reviewer learns what was overruled, and can refuse to overrule", async () => {
  const logs = ["verdict", "correction", "agreed", "own"].map((name) =>
    doubtful(1, { case: name })
  );
  using scratch = withLogs(logs);
  const reviews = await open(scratch);
  const ids = logs.map(({ run_id }) =>
    reviews.reject(run_id, { reviewer: "first", corrected: 2, ifPending: true }).id
  );
  assert.throws(() => reviews.approve(ids[0], { ifPending: true }), /rejected by first/);
  reviews.approve(ids[0], { reviewer: "second" });
  reviews.reject(ids[1], { reviewer: "second", corrected: 3 });
  reviews.reject(ids[2], { reviewer: "second" });
  reviews.approve(ids[3], { reviewer: "first" });
  const told = (reviewer) => reviews.list({ reviewer }).overruled.map((one) => one.case).sort();
  assert.deepEqual([told("first"), told("second")], [["correction", "verdict"], []]);
  reviews.reject(ids[0], { reviewer: "first" });
  assert.deepEqual([told("first"), told("second")], [["correction"], ["verdict"]]);
});

Deno.test("an open queue follows files that are deleted, rewritten and mended", async () => {
  const logs = [doubtful(), doubtful(), doubtful("a leak"), doubtful("Perth")];
  const file = (at) => `logs/${logs[at].run_id}.json`;
  using scratch = withLogs(logs, { "logs/copy.json": encodeRunLog(logs[0]), [file(3)]: "{" });
  const reviews = await open(scratch);
  const now = () => {
    const { items, damaged } = reviews.list();
    const shown = items.map(({ id, runs }) => `${runs} ${reviews.show(id).actual.result}`);
    return [...shown, damaged.length];
  };
  // A folder that has long been still is not listed again.
  utimesSync(scratch.path("logs"), 1, 1);
  assert.deepEqual(now(), ["2 Sydney", "1 a leak", 1]);
  scratch.write(file(3), encodeRunLog(logs[3]));
  assert.deepEqual(now(), ["2 Sydney", "1 a leak", "1 Perth", 0]);

  scratch.write(file(3), "");
  assert.throws(() => reviews.show(logs[3].run_id), /not a readable run log/);
  assert.deepEqual(now(), ["2 Sydney", "1 a leak", 1]);

  [0, 1, 3].forEach((at) => rmSync(scratch.path(file(at))));
  Journal.open(scratch.path("logs")).write({ ...logs[2], actual: { result: "a [masked:part]" } });
  assert.deepEqual(now(), ["1 Sydney", "1 a [masked:part]", 0]);
  assert.doesNotMatch(JSON.stringify(reviews.list()), /leak/);

  reviews.approve(logs[0].run_id);
  rmSync(scratch.path("logs/decisions"), { recursive: true });
  assert.equal(reviews.list().summary.pending, 2);
  rmSync(scratch.path("logs"), { recursive: true });
  assert.deepEqual(now(), [0]);
});

Deno.test("a search takes words in any order, phrases and ids, and finds no key", async () => {
  const key = syntheticKey();
  const said = (text) => ({ messages: [{ role: "user", text, calls: [] }] });
  const logs = [
    doubtful("red\nfox", { case: "a10", ...said(`Café ${key}`) }),
    doubtful("fox, red", { case: "a1" }),
  ];
  using scratch = withLogs(logs);
  const reviews = await open(scratch);
  const { id } = reviews.reject(logs[1].run_id, { note: "rude" });
  for (
    const [search, ...found] of [
      ["FOX red", "a10", "a1"],
      ['"red fox"', "a10"],
      ["cafe\u0301", "a10"],
      ["a1", "a1", "a10"],
      [id.slice(0, 6), "a1"],
      [logs[0].run_id, "a10"],
      ["rude fox", "a1"],
      ["rude café"],
      [key.slice(-12)],
    ]
  ) assert.deepEqual(reviews.list({ all: true, search }).items.map((one) => one.case), found);
});

Deno.test("a preview is masked before it is cut", async () => {
  const keys = [syntheticKey(), syntheticKey()];
  using scratch = withLogs(keys.map((key, at) => doubtful(`${"word ".repeat(36)}${key} ${at}`)));
  const previews = (await open(scratch)).list().items.map(({ output }) => output.preview);
  assert.deepEqual(previews, ["…0 (confidence 0.4)", "…1 (confidence 0.4)"]);
});
