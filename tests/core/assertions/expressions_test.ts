/** Where `expr` departs from its library: division, times, texts, equality and long loops. */

import assert from "node:assert/strict";
import * as fc from "fast-check";
import { checkValue } from "../../../mod.ts";
import { holds } from "../../support/property.ts";

const codes = (...args) => checkValue(...args).problems.map(({ code }) => code);
const outcome = (expr, it = 0) => codes(it, { expr })[0] ?? "true";

function allAre(right, expressions, it) {
  for (const expr of expressions) assert.equal(outcome(expr, it), right, expr);
}

Deno.test("division is exact", () => {
  allAre("true", [
    "size(it) / 4 == 0.75",
    "-7 / 2 == -3.5",
    "7u / 2u == 3.5",
    "int(7 / 2) == 3",
    "it[4 / 2] == 9",
    "18014398509481986 / 2 == 9007199254740993",
  ], [7, 8, 9]);
  allAre("not_evaluated", ["1 / 0 > 1", "0 / 0 != 1", "'6' / 2 == 3", "null / 2 == 0"]);
});

Deno.test("times have nanoseconds, and the machine's zone does not count", () => {
  const zone = Deno.env.get("TZ");
  try {
    Deno.env.set("TZ", "Europe/Berlin");
    allAre("true", [
      "timestamp('2026-07-01T12:00:00Z').getDayOfYear() == 181",
      "timestamp('2026-03-29T02:30:00Z').getHours('UTC') == 2",
      "timestamp('2026-03-29T01:30:00Z').getHours('Europe/Berlin') == 3",
      "timestamp('2026-01-01T01:00:00Z').getDayOfYear('America/New_York') == 364",
      "timestamp('2026-01-01T01:00:00Z').getMinutes('-02:30') == 30",
      "timestamp('2026-01-01T00:00:00.0008Z') > timestamp('2026-01-01T00:00:00Z')",
      "timestamp('2026-01-01T00:00:00.0008Z') != timestamp('2026-01-01T00:00:00Z')",
      "timestamp('2026-01-01T02:00:00+02:00') in [timestamp('2026-01-01T00:00:00Z')]",
      "duration('1s') - duration('1500ms') == duration('-500ms')",
      "string(duration('-1m0.5s')) == '-60.5s' && duration('1.5h').getMinutes() == 90",
      "string(timestamp(0) - duration('1us')) == '1969-12-31T23:59:59.999999Z'",
      "int(timestamp('2009-02-13T23:31:30Z')) == 1234567890",
    ]);
  } finally {
    if (zone === undefined) Deno.env.delete("TZ");
    else Deno.env.set("TZ", zone);
  }
  allAre("not_evaluated", [
    ...["h", "", "#", "1d", "1h 2m"].map((text) => `duration('${text}') < duration('9h')`),
    "timestamp(0).getHours('Mars/Olympus') == 0",
    "timestamp(999999999999) > timestamp(0)",
  ]);
  assert.throws(() => outcome("timestamp(1, 2) == 1"), /'timestamp\(/);
});

Deno.test("an index into a text counts characters, as size does", () => {
  allAre("true", [
    "it.indexOf('b') == 2 && it.indexOf('a', 2) == 4 && it.indexOf('z') == -1",
    "it.lastIndexOf('a') == 4 && it.lastIndexOf('a', 3) == 1",
    "it.substring(1, 3) == 'ab' && it.substring(size(it) - 1) == 'a'",
  ], "😀ab😀a");
  allAre("not_evaluated", ["it.substring(2) == ''", "it.substring(1, 0) == ''"], "😀");
});

Deno.test("zip pairs two lists of one size, and findAll gives every match", () => {
  const it = { a: [1, 2], b: [3, 2], text: "See [1] and [23]." };
  allAre("true", [
    "zip(it.a, it.b) == [[1, 3], [2, 2]]",
    String.raw`findAll(it.text, r"\[\d+\]") == ["[1]", "[23]"]`,
    String.raw`findAll(it.text, r"\[(\d+)\]").map(n, int(n)) == [1, 23]`,
    "findAll(it.text, 'z') == []",
    "findAll('😀a1 😀b 😀c3', '[a-c]([0-9])?') == ['1', '', '3']",
  ], it);
  allAre("not_evaluated", ["zip(it.a, []).all(p, false)", "findAll(it.a, 'z') == []"], it);
  assert.throws(() => outcome("findAll(it, '(') == []"), /pattern in it is not valid/);
  for (const pattern of [String.raw`'\b' + it`, String.raw`'\d'`]) {
    assert.throws(() => outcome(`!it.matches(${pattern})`), /put r before the quotes/);
  }
});

Deno.test("a key named constructor is like any other", () => {
  allAre("true", [
    "it.teams.exists(t, t.constructor == 'Ferrari' && has(t.points) && size(t) == 2)",
    "it.teams[0] == {'constructor': 'Ferrari', 'points': 25}",
    "it.teams[0] != {'constructor': 'Lotus', 'points': 25}",
    "'constructor' in it.teams[0] && !has(it.constructor)",
  ], { teams: [{ constructor: "Ferrari", points: 25 }] });
  const tool_calls = [{ name: "f", args: {}, result: '{"constructor": null, "n": 1}' }];
  assert.deepEqual(codes("", { expr: "calls[0].result.n == 1" }, { tool_calls }), []);
});

Deno.test("a number or a boolean against its own text never gives a pass", () => {
  const it = { n: "500", b: "True", list: ["500", 1], version: "1.10" };
  const tool_calls = [{ name: "f", args: { force: "true", n: 1 } }];
  const passes = (contract) => checkValue(it, contract, { tool_calls }).status === "passed";
  for (const [n, b, isOther] of [[500, true, false], [501, false, true]]) {
    for (
      const contract of [
        { not_equals: { n } },
        { not_equals: { list: [n, 1] } },
        { not: { equals: { b } } },
        { not: { one_of: { n: [n, 404] } } },
        { not: { same_items: { list: [1, n] } } },
        { not: { tool_calls: [{ name: "f", args: { force: b } }] } },
        { rules: { r: { when: { equals: { b } }, assert: { required: "gone" } } } },
        ...[`it.n != ${n}`, `!(it.b == ${b})`, `!(${n} in it.list)`, `it.list != [${n}, 1]`]
          .map((expr) => ({ expr })),
      ]
    ) assert.equal(passes(contract), isOther, JSON.stringify(contract));
  }
  assert.ok(passes({
    not_equals: { version: "1.1", list: [500, 2] },
    expr: ["it.n in [500, '500']", "it.n == 500 || it.n == '500'", "int(it.n) == 500"],
  }));
});

Deno.test("a loop that puts numbers in order is sifted, and comes out the same", () => {
  const codesOf = (expr, numbers) => {
    const tool_calls = numbers.map((n) => ({ name: "f", args: { n } }));
    const rules = { r: { each_call: "f", assert: { expr } } };
    return checkValue("", { rules }, { tool_calls }).problems.map(({ code }) => code);
  };
  const rising = (length) => Array.from({ length }, (_, at) => at);
  const rises = "before.calls.all(c, c.args.n < it.args.n)";
  assert.deepEqual(codesOf(rises, rising(4000)), []);
  for (const expr of [rises, "!before.calls.exists(c, it.args.n <= c.args.n)"]) {
    assert.deepEqual(codesOf(expr, [...rising(20), 19]), ["false"]);
    assert.deepEqual(codesOf(expr, [...rising(20), "20"]), codesOf(expr, [0, "20"]));
  }
});

Deno.test("a rule that looks back over 10,000 calls is within the step limit", () => {
  const tool_calls = Array.from({ length: 10_000 }, (_, at) => ({
    name: at % 2 ? "refund" : "lookup",
    args: { order: `A-${at >> 1}` },
  }));
  tool_calls.push({ name: "refund", args: { order: "B-1" } }, tool_calls[1]);
  const rule = (expr) => ({ each_call: "refund", assert: { expr } });
  const when = { matches: { "args.order": "^(A-4[5-9]..|A-0|B-1)$" } };
  const late = (expr) => ({ ...rule(expr), when });
  const rules = {
    known: rule("before.calls.exists(c, c.name == 'lookup' && c.args.order == it.args.order)"),
    once: rule("before.calls.all(c, c.name != 'refund' || c.args.order != it.args.order)"),
    among: late(
      "it.args.order in before.calls.filter(c, c.name.startsWith('look')).map(c, c.args.order)",
    ),
    clean: late("!before.calls.exists(c, c.args.order.matches('^B') || c.name in ['drop'])"),
  };
  const { problems } = checkValue("", { rules }, { tool_calls });
  assert.deepEqual(problems.map(({ rule, code }) => [rule, code]), [
    ["known", "false"],
    ["once", "false"],
    ["among", "false"],
    ["clean", "false"],
  ]);
});

Deno.test("ruling items out of a loop changes no outcome", async () => {
  const value = fc.constantFrom(1, 2, "1", "a", true, "true", null, [1], { a: 1 });
  const item = fc.oneof(fc.record({ a: value, b: value }, { requiredKeys: [] }), value);
  const test = fc.constantFrom(
    ...["c.a == it.x", "c.a != it.x", "1 == c.b", "c.b != 'a'", "has(c.a)", "!has(c.b)"],
    ...["c == it.x", "c.a == c.b", "c.a.a == it.gone", "!(c.a == null)"],
    ...["c.a > 1", "c.b.startsWith('a')", "c.a in [1, 2]"],
  );
  const body = fc.tuple(test, fc.constantFrom(" && ", " || "), test).map((parts) => parts.join(""));
  const loop = fc.constantFrom(
    "@.exists(c, #)",
    "@.all(c, #)",
    "size(@.filter(c, #)) == 16",
    "true in @.map(c, #)",
  );
  await holds(item, item, value, body, loop, (usual, odd, x, body, loop) => {
    const it = { x, list: [...Array(16).fill(usual), odd] };
    const of = (body) => outcome(loop.replace("@", "it.list").replace("#", body), it);
    assert.equal(of(body), of(`(${body}) ? true : size([it]) == 0`));
  });
});

Deno.test("in gives the same for a long list as for a short one", () => {
  for (const [x, right] of [[1, "true"], [2, "false"], ["1", "not_evaluated"], [[3], "true"]]) {
    for (const length of [1, 20]) {
      const list = [...Array(length).fill("a"), 1, [3]];
      assert.equal(outcome("it.x in it.list", { x, list }), right);
    }
  }
});

Deno.test("a fraction may open with its point, and a field be in back-quotes", () => {
  allAre("true", [
    ".5 + 1.5 == 2 && [.25][0] == 0.25",
    "it.`a-b` == 1 && has(it.`a-b`) && !has(it.`c.d`)",
    String.raw`size(".5") == 2 && size('\' .5') == 4 && size(r"a") + .5 == 1.5`,
    "size('it.`a`') == 6",
  ], { "a-b": 1 });
});

Deno.test("results gives the JSON of a tool's calls that worked", () => {
  const tool_calls = [
    { name: "get_a", args: {}, result: '{"n": 1}' },
    { name: "get_a", args: {}, result: "Error: no" },
    { name: "get_b", args: {}, result: { n: 2 } },
    { name: "put", args: {} },
  ];
  const of = (expr) => codes("", { expr }, { tool_calls });
  assert.deepEqual(of("calls.results('get_*').map(r, r.n) == [1, 2]"), []);
  assert.deepEqual(of("size(calls.results('put')) == 0"), ["not_evaluated"]);
});
