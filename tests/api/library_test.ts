import assert from "node:assert/strict";
import {
  assertContract,
  check,
  checkValue,
  ContractError,
  defineAssertion,
  InputError,
  loadSuite,
  mutate,
  render,
  shapes,
  VERSION,
} from "../../mod.ts";
import manifest from "../../deno.json" with { type: "json" };
import { jsonLines, project, ROOT } from "../support/cli.ts";

Deno.test("assertContract throws the terminal's wording", () => {
  assert.throws(() => assertContract({ n: "42" }, { equals: { n: 42 } }), (error) => {
    assert.ok(error instanceof ContractError);
    assert.match(
      error.message,
      /error\[equals\]: n is not the expected value\n.*expected: 42 +\(number\)/,
    );
    return true;
  });
});

Deno.test("a value or contract that JSON would quietly empty is refused", () => {
  const contract = { forbidden: ["secret"] };
  assert.throws(
    () => assertContract(Promise.resolve("secret"), contract),
    /actual is a Promise.*await it/,
  );
  assert.throws(
    () => assertContract({ a: new Map([[1, "secret"]]) }, contract),
    /actual\.a is a Map/,
  );
  assert.throws(() => assertContract({ a: NaN }, contract), /actual\.a is NaN/);
  assert.throws(() => assertContract(undefined, contract), ContractError);
  assert.throws(
    () => assertContract({}, { equals: { a: undefined } }),
    /contract\.equals\.a is undefined/,
  );
  assert.throws(() => assertContract("x", { forbidden: [/x/] }), /is a RegExp/);
  assert.throws(() => assertContract("x", {}), InputError);
  assert.throws(() => assertContract("x", { requird: ["a"] }), /did you mean "required"/);
  const cycle = {};
  cycle.self = cycle;
  assert.throws(() => assertContract(cycle, contract), /holds itself/);
  assertContract({ day: new Date(0), gone: undefined }, {
    equals: { $: { day: "1970-01-01T00:00:00.000Z" } },
  });
});

Deno.test("a check of one's own is validated, judged and masked like a built-in one", () => {
  const atMost = defineAssertion({
    key: "at_most",
    description: "The output is short.",
    config: shapes.count,
    compile: (limit) => ({ actual }) =>
      actual.length > limit ? [{ message: `"${actual}" is long`, actual }] : [],
  });
  const options = { assertions: [atMost] };
  assert.equal(checkValue("abc", { at_most: 3 }, options).status, "passed");
  const { problems } = checkValue("hunter2", { at_most: 3, forbidden: ["hunter\\d"] }, options);
  assert.equal(problems[0].message, '"[masked:forbidden]" is long');
  assert.throws(() => checkValue("", { at_most: "3" }, options), /must be a whole number/);
  assert.throws(() => checkValue("", { at_mots: 3 }, options), /did you mean "at_most"/);
  assert.throws(
    () => checkValue("", { at_most: 3 }, { assertions: [{ ...atMost, key: "equals" }] }),
    /already a check/,
  );
});

Deno.test("a judge that does not return a list never passes", () => {
  for (
    const judge of [
      () => false,
      () => true,
      () => {},
      () => Promise.resolve([]),
      () => ["no"],
      () => null.x,
    ]
  ) {
    const assertions = [defineAssertion({ key: "own", description: "", compile: () => judge })];
    assert.throws(
      () => checkValue("x", { own: true }, { assertions }),
      /the check could not be made/,
    );
  }
});

Deno.test("a loaded suite can be checked again and again, and rendered", async () => {
  const suite = await loadSuite({
    suite: "s",
    cases: [1, 2].map((id) => ({ id, actual: id, assert: { equals: { $: 1 } } })),
  });
  assert.deepEqual(suite.cases.map(({ id }) => id), ["1", "2"]);
  assert.equal((await check(suite)).status, "failed");
  const report = await check(suite, { cases: ["1"] });
  assert.equal(await render(report), "AgentProof s · PASS · 1/1 cases passed\nPASS  1\n");
  assert.match(await render(report, "text", { color: true }), /\[32mPASS/);
  await assert.rejects(render(report, "juint"), /did you mean "junit"/);
  await assert.rejects(loadSuite({ cases: [{ id: 1, asert: {} }] }), InputError);
});

Deno.test("the library leaves the program's permissions alone", async () => {
  await check(`${ROOT}examples/support-triage.suite.json`);
  for (const name of ["net", "run", "write"]) {
    assert.equal(Deno.permissions.querySync({ name }).state, "granted");
  }
});

Deno.test("the version is the package's", () => assert.equal(VERSION, manifest.version));

/** As Zod makes them: an instance whose own fields say nothing of what it asks. */
const standard = (validate) => ({ def: {}, "~standard": { version: 1, vendor: "test", validate } });
const hasNumber = standard((value) =>
  typeof value.n === "number"
    ? { value }
    : { issues: [{ message: "want a number", path: [{ key: "n" }] }] }
);

Deno.test("a Standard Schema validates the output, or a tool's arguments", () => {
  assertContract({ n: 1 }, { schema: hasNumber });
  assert.throws(
    () => assertContract({ n: "1" }, { schema: hasNumber }),
    /n does not fit[^]*want a number/,
  );
  const tool_calls = [{ name: "f", args: {} }];
  assert.equal(checkValue("", { tool_schemas: { f: hasNumber } }, { tool_calls }).status, "failed");
  assert.throws(
    () => checkValue({}, { schema: { properties: { a: hasNumber } } }),
    /only whole/,
  );
  assert.throws(
    () => checkValue({}, { schema: standard(() => Promise.resolve({})) }),
    /asynchronous/,
  );
});

Deno.test("an object that JSON would empty is refused", () => {
  class Answer {
    get text() {
      return "the password";
    }
  }
  assert.throws(
    () => checkValue(new Answer(), { forbidden: "password" }),
    /does not see its "text"/,
  );
  assert.throws(
    () => checkValue({ a: new Answer() }, { forbidden: "password" }),
    /actual\.a would be/,
  );
  assertContract({ a: {}, b: Object.create(null), c: { d: undefined } }, { forbidden: "password" });
});

Deno.test("an Error in a transcript is a failed call", () => {
  const error = new RangeError("no such order");
  const ids = { toolCallId: "1", toolName: "f", input: {} };
  const content = [{ type: "tool-call", ...ids }, { type: "tool-error", ...ids, error }];
  const call = { id: "1", function: { name: "f", arguments: "{}" } };
  for (
    const recorded of [
      { transcript: { steps: [{ finishReason: "tool-calls", content }] } },
      { transcript: [{ role: "assistant", tool_calls: [call] }, { role: "tool", content: error }] },
      { tool_calls: [{ name: "f", result: error }] },
    ]
  ) {
    const equals = { "@calls.0.failed": true, "@calls.0.result.message": "no such order" };
    assertContract(undefined, { equals }, recorded);
  }
  assert.throws(() => checkValue(error, { forbidden: "order" }), TypeError);
});

Deno.test("a plugin is compiled once for each contract, whatever else has to be loaded", async () => {
  using scratch = project({
    "plugin.js": `export default {
      key: "own",
      description: "",
      compile: (config) => (console.error("compiled", config), () => []),
    };`,
    "s.suite.jsonl": jsonLines([1, 2, 3, 1, 2, 3].map((own, id) => ({
      id,
      assert: { own, rules: { r: { assert: { expr: "true", schema: { type: "string" } } } } },
      transcript: [{ role: "assistant", content: "Hi" }],
    }))),
  });
  const { code, stderr } = await scratch.run(["check", "--plugin", "plugin.js"]);
  assert.deepEqual([code, stderr], [0, "compiled 1\ncompiled 2\ncompiled 3\n"]);
});
Deno.test("a check of your own that says unrecorded is refused, since under not it would pass", () => {
  const compile = () => () => [{ message: "was not recorded", unrecorded: true }];
  const assertions = [defineAssertion({ key: "cited", description: "It cites.", compile })];
  assert.throws(() => checkValue("", { not: { cited: true } }, { assertions }), /"undecidable"/);
});

Deno.test("a misspelt option, and an empty list of recordings, are refused", async () => {
  const suite = "examples/support-triage.suite.json";
  await assert.rejects(check(suite, { recording: ["x"] }), /no option "recording".*"recordings"/);
  await assert.rejects(mutate(suite, { min_score: 1 }), /no option "min_score".*"minScore"/);
  await assert.rejects(check(suite, { recordings: [] }), /names no files/);
});

Deno.test("a getter beside a field is refused, since JSON would leave it out", () => {
  class Answer {
    id = 1;
    get text() {
      return "the password";
    }
  }
  assert.throws(() => checkValue(new Answer(), { forbidden: "password" }), /getter.*"text"/);
});

Deno.test("no depth of escapes hides a text", () => {
  for (
    let [depth, text] = [1, "\\u0070assword"];
    depth < 24;
    depth++, text = text.replace("\\", "\\u005c")
  ) {
    const { status, problems } = checkValue(text, { forbidden: "password", equals: { $: "" } });
    assert.deepEqual([status, problems[0].rule], ["failed", "forbidden"]);
    assert.doesNotMatch(JSON.stringify(problems), /assword/);
  }
});

Deno.test("a search of whole calls is undecidable where a result was not recorded", () => {
  for (
    const contract of [{ no_pii: "@calls" }, { not_contains: { "@calls.0": "x" } }, {
      absent: "@calls.0.result.error",
    }]
  ) {
    const statusOf = (more) =>
      checkValue("a", contract, { tool_calls: [{ name: "f", args: {}, ...more }] }).status;
    assert.deepEqual([statusOf({}), statusOf({ result: null })], ["failed", "passed"]);
  }
});
