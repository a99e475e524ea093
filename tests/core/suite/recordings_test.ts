import assert from "node:assert/strict";
import { CORPUS, jsonLines } from "../../support/cli.ts";
import { checked, refusal, statuses } from "../../support/suites.ts";

const suite = (more) => ({
  defaults: { assert: { equals: { $: "ok" } } },
  recordings: { files: ["out.*"] },
  ...more,
});

Deno.test("records are read from JSON Lines, an array or one object, under any name", async () => {
  const records = [{ id: 1, actual: "ok", model: "m", error: null }, { id: 2, actual: "no" }];
  for (const name of ["out.json", "out.jsonl", "out.log"]) {
    for (const content of [jsonLines(records), records, JSON.stringify(records)]) {
      assert.deepEqual(statuses(await checked({ "a.json": suite(), [name]: content })), {
        1: "passed",
        2: "failed",
      });
    }
    assert.equal((await checked({ "a.json": suite(), [name]: records[0] })).summary.passed, 1);
  }
});

Deno.test("records join cases by id, and replace inline trials", async () => {
  const files = {
    "a.json": suite({
      cases: [{ id: "twice" }, { id: "inline", actual: "ok" }, { id: "later", skip: "why" }],
    }),
    "out.1": jsonLines([{ id: "twice", actual: "ok" }, { id: "extra", actual: "ok" }, {
      id: "later",
      actual: "no",
    }]),
    "out.2": jsonLines([{ id: "twice", actual: "no" }, { id: "broken", error: { code: 500 } }]),
    "other.jsonl": jsonLines([{ id: "twice", actual: "ok" }]),
  };
  const result = await checked(files);
  assert.deepEqual(statuses(result), {
    twice: "failed",
    inline: "errored",
    later: "skipped",
    extra: "passed",
    broken: "errored",
  });
  assert.equal(result.cases[0].trials, 2);
  assert.match(result.cases[0].problems[0].evidence[0].text, /out\.2:1$/);
  assert.deepEqual(
    statuses(await checked(files, { recordings: ["other.jsonl"], cases: ["twice"] })),
    { twice: "passed" },
  );
});

Deno.test("a map finds a trial's keys in a foreign record", async () => {
  const map = {
    id: "task.n",
    "actual.ids": "hits.*.id",
    "actual.all": "$",
    "metrics.latency_ms": "ms",
    input: "q",
  };
  const { status } = await checked({
    "a.json": {
      recordings: { files: "out.jsonl", map },
      defaults: {
        assert: {
          equals: {
            ids: [1, 2],
            "all.ms": 5,
            "@input": "why?",
            "@metrics": { cost_usd: 1, latency_ms: 5 },
          },
        },
      },
    },
    "out.jsonl": jsonLines([{
      task: { n: 1 },
      hits: [{ id: 1 }, { id: 2 }],
      ms: 5,
      q: "why?",
      metrics: { cost_usd: 1 },
    }]),
  });
  assert.equal(status, "passed");
});

Deno.test("batch results need no map", async () => {
  const message = {
    type: "message",
    role: "assistant",
    content: [{ type: "text", text: "ok" }],
    stop_reason: "end_turn",
  };
  const lines = [{ custom_id: "a", result: { type: "succeeded", message } }, {
    custom_id: "b",
    result: { type: "expired" },
  }];
  assert.deepEqual(statuses(await checked({ "a.json": suite(), "out.jsonl": jsonLines(lines) })), {
    a: "passed",
    b: "errored",
  });
});

Deno.test("recordings that cannot be used are refused with the place and the cure", async () => {
  const record = '{"id": 1, "actual": "ok"}\n';
  for (
    const [files, expected] of [
      [{}, /no file matches out\.\*/],
      [{ "out.jsonl": "" }, /the file is empty \(record it again/],
      [
        { "out.jsonl": `${record}\n{"id": 2, "actual": hunter2}\n${record}` },
        /^3:21 not valid JSON: expected a value$/,
      ],
      [{ "out.jsonl": `{"id": \n${record}` }, /^1:\d+ not valid JSON/],
      [
        { "out.jsonl": '{"id": 1, "actual": {"hunter2": 1, "hunter2": 2}}' },
        /^1:36 a key is repeated/,
      ],
      [{ "out.jsonl": `${record}7` }, /^2:1 a record must be an object/],
      [
        { "out.jsonl": '{"id": 1, "actual": 1, "metrics": {"latency_ms": "12"}}' },
        /^1:50 "latency_ms" must be a number from 0 up/,
      ],
      [
        { "out.jsonl": '{"task_id": 1, "output": 1}\n'.repeat(9) },
        /keys are "task_id" and "output" .*\{"map": \{"id": "task_id", "actual": "output"\}\}/,
      ],
      [
        { "out.jsonl": '{"name": {}, "answer": 1, "trace": "t-1"}' },
        /\{"map": \{"actual": "answer"\}\}/,
      ],
      [
        { "out.jsonl": '{"id": 1, "response": "Done.", "trajectory": [{"did": "rm"}]}' },
        /a transcript that no "map" can read \(an object with "did"/,
      ],
      [
        { "out.jsonl": '{"id": 1, "blob": 1}' },
        /no output, transcript or tool calls; its keys are "id" and "blob"/,
      ],
      [{ "out.csv": "id,actual\n" }, /a header and no rows/],
      [{ "out.xlsx": "PK" }, /Excel is not a supported format.*CSV/],
      [{ "out.txt": "id;actual\n" }, /looks like CSV/],
      [
        { "a.json": suite({ defaults: {} }), "out.jsonl": record },
        /the record "1" has no case, and so no checks/,
      ],
      [
        { "a.json": suite({ recordings: { files: "a.json", map: { actaul: "x" } } }) },
        /did you mean "actual"/,
      ],
    ]
  ) assert.match((await refusal({ "a.json": suite(), ...files }))[0], expected);
});

const TAU = `${CORPUS}/tau-bench/gpt-4o-airline.json`;

Deno.test("tau-bench gives its published pass^k", { ignore: !CORPUS }, async () => {
  const { summary } = await checked({
    recordings: { files: TAU, map: { id: "task_id", "actual.reward": "reward" } },
    defaults: { assert: { equals: { reward: 1 } } },
    cases: [],
  });
  assert.deepEqual(Object.values(summary.pass_hat_k).map((chance) => chance.toFixed(3)), [
    "0.420",
    "0.273",
    "0.220",
    "0.200",
  ]);
});

Deno.test("tau-bench's conversations give the known answers", { ignore: !CORPUS }, async () => {
  const tasks = new Map(
    JSON.parse(Deno.readTextFileSync(TAU)).map(({ task_id, info }) => [task_id, info.task.actions]),
  );
  const passing = async (contract) => {
    const { summary } = await checked({
      recordings: { files: TAU, map: { id: "task_id", transcript: "traj" } },
      cases: [...tasks].map(([id, actions]) => ({
        id,
        assert: contract(actions.map(({ name, kwargs }) => ({ name, args: kwargs }))),
      })),
    });
    assert.equal(summary.trials, 200);
    return summary.trials_passed;
  };
  const updates = ["flights", "baggages", "passengers"].map((part) => `update_reservation_${part}`);
  const only = ["book_reservation", "cancel_reservation", "send_certificate", ...updates];
  assert.equal(await passing(() => ({ forbidden_tools: ["transfer_to_human_agents"] })), 152);
  assert.equal(
    await passing((expect) => ({ tool_calls: { expect, args: "exact", extra: "allow" } })),
    76,
  );
  assert.equal(
    await passing(() => ({
      tool_order: [{ first: "get_reservation_details", then: "cancel_reservation" }],
    })),
    198,
  );
  assert.equal(
    await passing((actions) => ({
      tool_calls: {
        expect: actions.filter(({ name }) => only.includes(name)),
        only,
        extra: "forbid",
        ignore_failed: "^Error",
      },
    })),
    88,
  );
});

Deno.test("a map whose error path leads nowhere keeps the record's own error", async () => {
  const files = {
    "a.json": suite({ recordings: { files: "out.json", map: { error: "falure" } } }),
    "out.json": { id: 1, actual: "ok", error: "cut short" },
  };
  assert.deepEqual(statuses(await checked(files)), { 1: "errored" });
});
