import assert from "node:assert/strict";
import * as fc from "fast-check";
import { pairInAnyOrder } from "../../../lib/core/assertions/_pairing.ts";
import { BUILT_IN } from "../../../lib/core/assertions/built_in.ts";
import { checkValue } from "../../../mod.ts";
import { holds } from "../../support/property.ts";
import { checked, refusal } from "../../support/suites.ts";
import { Recorded, Refusal, TABLES } from "./tables.ts";

for (const [key, rows] of Object.entries(TABLES)) {
  Deno.test(`${key} agrees with its table`, () => {
    rows.forEach(([config, given, ...expected], row) => {
      const { actual, ...recorded } = given instanceof Recorded ? given : { actual: given };
      const judge = () => checkValue(actual, { [key]: config }, recorded);
      if (expected[0] instanceof Refusal) return assert.throws(judge, expected[0].pattern);
      const { status, problems } = judge();
      assert.deepEqual(
        { row, status, problems: problems.map(({ rule, message }) => [rule, message]) },
        {
          row,
          status: expected.length ? "failed" : "passed",
          problems: expected.map((text) => [key, text]),
        },
      );
    });
  });
}

Deno.test("every check has a file, a place in the list, a table and a row in the reference", () => {
  const files = [...Deno.readDirSync(new URL("../../../lib/core/assertions", import.meta.url))]
    .filter(({ isFile }) => isFile).map(({ name }) => name.replace(".ts", ""))
    .filter((name) =>
      !/^_|^(all|assertion|built_in|acting|packages|check|compile|path|schema_config|violation)$/
        .test(
          name,
        )
    );
  const keys = [...BUILT_IN.keys()];
  for (const [key, check] of BUILT_IN) {
    assert.ok(check.isLoaded, `${key} is not in all.ts`);
    assert.equal(check.code.key, key);
  }
  assert.deepEqual(files.toSorted(), keys.toSorted());
  assert.deepEqual(Object.keys(TABLES), keys);
  const read = (file) => Deno.readTextFileSync(new URL(`../../../${file}`, import.meta.url));
  for (const key of keys) {
    assert.ok(read("docs/checks.md").includes(`| \`${key}\``), `${key} is not in docs/checks.md`);
    assert.ok(read("lib/api/checks.ts").includes(` ${key}?:`), `${key} is not in the Checks type`);
  }
});

Deno.test("a failure points at the very entry that it breaks", async () => {
  const { cases } = await checked({
    "a.suite.yaml": `cases:
  - id: a
    actual: { text: hello, n: 9 }
    tool_calls: [{ name: f, args: { x: 1 } }]
    assert:
      required: [text, gone]
      contains: { text: [hello, bye] }
      forbidden: [nothing, ell]
      range: { n: { min: 0, max: 5 } }
      schema: { properties: { n: { type: string } } }
      tool_calls: [{ name: f, args: { x: 2 } }]
`,
  });
  const places = cases[0].problems.map(({ place }) => `${place.line}:${place.column}`);
  assert.deepEqual(places, ["6:24", "7:33", "8:28", "9:34", "10:42", "11:42"]);
});

Deno.test("pairing finds as many pairs as trying every assignment does", async () => {
  const best = ([row, ...rest], used = []) =>
    row === undefined ? 0 : Math.max(
      best(rest, used),
      ...row.map((fits, call) =>
        fits && !used.includes(call) ? 1 + best(rest, [...used, call]) : 0
      ),
    );
  await holds(
    fc.array(fc.array(fc.boolean(), { minLength: 5, maxLength: 5 }), { maxLength: 6 }),
    (fits) => {
      const pairing = pairInAnyOrder(fits.length, 5, (expected, call) => fits[expected][call]);
      const used = pairing.filter((call) => call !== -1);
      assert.ok(pairing.every((call, expected) => call === -1 || fits[expected][call]));
      assert.equal(new Set(used).size, used.length);
      assert.equal(used.length, best(fits));
    },
  );
});

Deno.test("a thousand calls pair up, and a failure shows only those around the closest", () => {
  const tool_calls = Array.from({ length: 1000 }, (_, n) => ({ name: "f", args: { n } }));
  const loose = tool_calls.map((call, n) => n < 500 ? { name: "f" } : tool_calls[n - 500] ?? call);
  assert.equal(checkValue("", { tool_calls: loose }, { tool_calls }).status, "passed");
  const { problems } = checkValue("", {
    tool_calls: tool_calls.with(700, { name: "f", args: { n: -1 } }),
  }, { tool_calls });
  assert.equal(problems.length, 1);
  const { lines } = problems[0].evidence.at(-1);
  assert.equal(lines.length, 14);
  assert.equal(lines[7], '> 701  f  {"n": 700}  closest match');
});

Deno.test("the closest call is found late among many of the same tool", () => {
  const tool_calls = Array.from(
    { length: 1000 },
    (_, n) => ({ name: "f", args: { a: n, b: n, c: n } }),
  );
  const expect = [{ name: "f", args: { a: 900, b: 900, c: 0 } }];
  const { problems } = checkValue("", { tool_calls: { expect, extra: "allow" } }, { tool_calls });
  assert.deepEqual(problems.map(({ message }) => message), ["f was called with the wrong c"]);
});

Deno.test("tool definitions are read as each provider writes them", async () => {
  const schema = { type: "object", properties: { n: { type: "number" } } };
  const gemini = { type: "OBJECT", properties: { n: { type: "NUMBER" } } };
  const suite = (tools) => ({
    "a.suite.json": {
      defaults: { assert: { tool_schemas: "tools.json" } },
      cases: [["f", 1], ["f", "1"], ["g", 1]].map(([name, n], id) => ({
        id,
        tool_calls: [{ name, args: { n } }],
      })),
    },
    "tools.json": tools,
  });
  for (
    const tools of [
      [{ name: "f", input_schema: schema }, { type: "web_search" }],
      [{ type: "function", function: { name: "f", parameters: schema } }],
      [{ type: "function", name: "f", parameters: schema }],
      { tools: [{ name: "f", inputSchema: schema }] },
      [{ functionDeclarations: [{ name: "f", parameters: gemini }] }],
      [{ name: "f", parameters: { anyOf: [gemini] } }],
    ]
  ) {
    const { cases } = await checked(suite(tools));
    assert.deepEqual(cases.map(({ problems }) => problems[0]?.message), [
      undefined,
      "@calls.0.args.n must be a number, not text",
      "g was called, but is not defined in tools.json",
    ]);
  }
  for (
    const unread of [{ params: schema }, { parameters: JSON.stringify(schema) }, {
      parameters: [{ name: "n" }],
    }]
  ) {
    const [message] = await refusal(suite([{ name: "f", ...unread }]));
    assert.match(message, /not a list of tool definitions/);
  }
});

Deno.test("found_in gives each of many values the verdict that it gets alone", async () => {
  const text = fc.array(fc.constantFrom("ab", "b", "1", "12", " ", " ", "-", ".", "é", "世"), {
    minLength: 1,
    maxLength: 6,
  })
    .map((parts) => parts.join(""));
  const faults = (actual, input) =>
    checkValue(actual, { found_in: { $: "@input" } }, { input }).status;
  await holds(fc.array(text, { minLength: 1 }), fc.oneof(text, fc.nat(12)), (passages, value) => {
    // Enough that are found by searching come first for the passages to be indexed.
    const many = [...new Array(101).fill("the end"), value];
    return faults(many, [...passages, "at the end"]) ===
      faults([value], [...passages, "at the end"]);
  });
});

Deno.test("among many calls of one tool, each expected call finds its own", () => {
  const tool_calls = Array.from(
    { length: 200 },
    (_, id) => ({ name: "get", args: { of: { ids: [id] }, all: true } }),
  );
  const problems = (...ids) =>
    checkValue("", {
      tool_calls: {
        expect: ids.map((id) => ({ name: "g*", args: { of: { ids: [id] } } })),
        extra: "allow",
      },
    }, { tool_calls }).problems.length;
  assert.deepEqual([problems(199, 0, 57), problems(57, 57), problems(200, "57")], [0, 1, 2]);
});
