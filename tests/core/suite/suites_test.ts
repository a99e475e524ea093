import assert from "node:assert/strict";
import * as fc from "fast-check";
import { SuiteParser } from "../../../lib/core/suite/_recurring_contracts.ts";
import { Mistakes } from "../../../lib/core/records/mistakes.ts";
import { parseLines, parseSource } from "../../../lib/core/records/source.ts";
import { holds } from "../../support/property.ts";
import { check } from "../../../mod.ts";
import { SCHEMA_FILE, suiteSchemaText } from "../../../tools/suite_schema.ts";
import { compileSchema } from "../../../lib/core/assertions/jsonschema/compile.ts";
import { jsonLines, project, ROOT } from "../../support/cli.ts";
import { encodings } from "../../support/encodings.ts";
import { checked, refusal, statuses } from "../../support/suites.ts";

const good = (id, more) => ({ id, actual: "ok", assert: { equals: { $: "ok" } }, ...more });

Deno.test("a suite that could pass without checking anything is refused", async () => {
  for (
    const [suite, expected] of [
      [{ cases: [] }, /the suite has no cases/],
      [{ cases: [{ id: "a", actual: 1 }] }, /there are no checks in case a/],
      [{ cases: [good("a", { assert: { required: [], equals: {} } })] }, /no checks/],
      [{ cases: [good("a", { skip: "later" })] }, /every case is skipped/],
      [{ cases: [good(7), good("7")] }, /the id "7" is repeated \(it is also on line 4;/],
      [{ cases: [good(undefined)] }, /a case has no "id"/],
      [{ cases: [good("a", { skip: true })] }, /"skip" must be a reason/],
      [
        { cases: [good("a", { trials: [{ actual: 1 }] })] },
        /"trials" stands beside a single trial/,
      ],
      [
        { cases: [good("a", { asert: {} })] },
        /unknown key "asert" in case a \(did you mean "assert"\?\)/,
      ],
      [{ cases: [good("a")], budgets: { max_total_cost: 1 } }, /did you mean "max_total_cost_usd"/],
      [{ cases: [good("a")], version: 2 }, /format version 2 \(upgrade/],
      [
        { defaults: { assert: { required: ["a"] } }, cases: [good("a", { waive: ["requird"] })] },
        /did you mean "required"/,
      ],
      [{
        defaults: { assert: { required: ["a"] } },
        cases: [{ id: 1, actual: 1, waive: ["required"] }],
      }, /no checks/],
      [{ "a.json": "[]" }, /a suite must be an object, not a list/],
      [{ "a.json": "" }, /expected a value, but the text ends/],
      [{ "a.csv": "id,actual" }, /CSV is not a supported format for a suite/],
    ]
  ) {
    const mistakes = await refusal(suite);
    assert.equal(mistakes.length, 1, mistakes.join("\n"));
    assert.match(mistakes[0], expected);
  }
});

Deno.test("a filter that selects nothing is refused, even beside one that does", async () => {
  const suite = {
    cases: [
      good("refund", { tags: ["billing"] }),
      good("login-1"),
      good("login-2", { skip: "later" }),
    ],
  };
  assert.deepEqual(statuses(await checked(suite, { tags: ["billing"] })), { refund: "passed" });
  assert.deepEqual(statuses(await checked(suite, { cases: ["login-*"] })), {
    "login-1": "passed",
    "login-2": "skipped",
  });
  assert.match(
    (await refusal(suite, { cases: ["login-1", "refnud"] }))[0],
    /did you mean "refund"/,
  );
  assert.match((await refusal(suite, { tags: ["biling"] }))[0], /did you mean "billing"/);
  assert.match(
    (await refusal(suite, { cases: ["login-1"], tags: ["billing"] }))[0],
    /no case is selected/,
  );
  assert.match((await refusal(suite, { cases: ["login-2"] }))[0], /no case is selected/);
});

Deno.test("suites read alike in every format, encoding and line ending", async () => {
  const texts = {
    json: '{"cases": [\n\n{"id": "größe", "actual": "ü",\n"assert": {"equals": {"$": "u"}}}]}\n',
    yaml: "cases:\n- id: größe\n  actual: ü\n  assert: {equals: {$: u}}\n",
    jsonl: '\n\n\n{"id": "größe", "actual": "ü", "assert": {"equals": {"$": "u"}}}\n',
  };
  for (const [extension, text] of Object.entries(texts)) {
    for (
      const bytes of ["\n", "\r\n", "\r"].map((ending) => text.replaceAll("\n", ending)).flatMap((
        text,
      ) => Object.values(encodings(text)))
    ) {
      const { report, cases: [{ id, problems }] } = await checked({
        [`prüfung 一.suite.${extension}`]: bytes,
      });
      assert.deepEqual([
        report.suites[0].suite,
        id,
        problems[0].place.line,
        problems[0].evidence[1].text,
      ], ["prüfung 一", "größe", 4, '"ü"']);
    }
  }
});

Deno.test("a folder gives its suites at any depth, each once", async () => {
  using scratch = project({
    "a.suite.json": { cases: [good("a")] },
    "a.baseline.json": {},
    "deep/b.suite.jsonl": jsonLines([good("b")]),
    "empty/notes.txt": "",
  });
  const { suites } = await check([scratch.root, scratch.path("*.suite.json")]);
  assert.deepEqual(suites.map(({ suite }) => suite), ["a", "b"]);
  await assert.rejects(
    check([scratch.root, scratch.path("empty")]),
    /no suite was found in .*empty/,
  );
  await assert.rejects(check(scratch.path("*.yaml")), /no suite was found/);
  await assert.rejects(check([]), /no case is selected/);
});

Deno.test("YAML is 1.2, with exact integers, anchors and merges", async () => {
  const { status } = await checked({
    "a.yaml": `---
meta: &shared { required: [no], equals: { no: "no" } }
cases:
  - id: 1.10
    actual: { no: no, on: 2024-01-01, id: 1234567890123456789, text: !!str 12, 1.10: ~, __proto__: 1 }
    assert:
      <<: *shared
      not_equals: { id: 1234567890123456788 }
      equals: { on: "2024-01-01", text: "12", '1\\.10': null, __proto__: 1 }
`,
  });
  assert.equal(status, "passed");
});

Deno.test("YAML that is broken, repeats a key or explodes is refused without being quoted", async () => {
  const bomb = Array.from(
    { length: 12 },
    (_, n) => `k${n}: &k${n} [${Array(9).fill(n ? `*k${n - 1}` : "x")}]`,
  );
  for (
    const [text, expected] of [
      ["suite: a\ncases: hunter2: b\n", /^2:\d+ not valid YAML/],
      ['suite: "hunter2\\d"', /^1:\d+ .*single quotes/],
      ["suite: a\nsuite: b\n", /^2:1 the key "suite" is repeated/],
      ["suite: *hunter2", /^1:8 .*no finished anchor/],
      ["meta: &a [*a]", /no finished anchor/],
      ["suite: !hunter2 a", /^1:8 .*tag is not supported/],
      ["suite: !hunter2!x a", /not valid YAML/],
      ["meta: .nan", /not finite/],
      ["suite: {{ name }}", /a key is not text/],
      ["suite: a\n---\nsuite: b", /^3:1 .*second document/],
      [bomb.join("\n"), /aliases expand to over 10,000,000 values/],
      [`meta: ${"[".repeat(5000)}`, /nesting/],
      ["# nothing\n", /a suite must be an object, not null/],
    ]
  ) {
    const [first] = await refusal({ "a.yaml": text });
    assert.match(first, expected);
    assert.doesNotMatch(first, /hunter2/);
  }
});

Deno.test("schemas resolve through files beside them and through the suite's own list", async () => {
  const suite = (schema, more) => ({
    "suites/a.json": {
      schemas: {
        "https://example.com/id": { type: "integer" },
        "urn:day": "../shared/day.json",
        "urn:unused": "gone.json",
      },
      cases: [{ id: 1, actual: { id: "x", day: "31 May", n: -1 }, assert: { schema } }],
      ...more,
    },
    "shared/day.json": { format: "date" },
    "shared/order.json": {
      properties: {
        id: { $ref: "https://example.com/id" },
        day: { $ref: "urn:day" },
        n: { $ref: "count.json" },
      },
    },
    "shared/count.json": { minimum: 0 },
    "shared/broken.json": '{\n  "minimum": "0"\n}',
  });
  const paths = async (...args) =>
    (await checked(suite(...args))).cases[0].problems.map(({ path }) => path);
  assert.deepEqual(await paths("../shared/order.json"), ["id", "day", "n"]);
  assert.deepEqual(await paths({ $ref: "../shared/order.json" }, { schema_formats: false }), [
    "id",
    "n",
  ]);
  assert.match((await refusal(suite("../shared/broken.json")))[0], /shared\/broken\.json:2:14: /);
  assert.match(
    (await refusal(suite("gone.json")))[0],
    /cannot read .*gone\.json: there is no such file/,
  );
});

Deno.test("a repeated id is found among many, with both its lines", async () => {
  const cases = Array.from({ length: 5000 }, (_, n) => good(n === 4000 ? "777" : n));
  assert.deepEqual(await refusal({ "a.jsonl": jsonLines(cases) }), [
    '4001:7 the id "777" is repeated (it is also on line 778; rename one, or make them "trials" of one case)',
  ]);
});

Deno.test("reusing a recurring contract changes nothing that is read", async () => {
  const contract = fc.constantFrom('{"a":1}', '{"a":1}', '{"a":2}', '{"a":1,"a":1}', "{}", "null");
  const line = fc.tuple(
    fc.constantFrom(
      '{"id":1,"assert":X}',
      '{"assert": X , "actual":Y}',
      '{"actual":Y,"assert":X}',
      '{"actual":{"assert":X}}',
      '{"assert":X,"assert":Y}',
      '{"assert":X.0}',
      '{"actual":"X"}',
      "X",
    ),
    contract,
    contract,
  ).map(([template, x, y]) => template.replace("X", x).replace("Y", y));
  await holds(fc.array(line, { minLength: 20 }), (lines) => {
    const read = (parse) => {
      const mistakes = new Mistakes();
      const sources = [...parseLines([lines], { file: "a", kind: "suite", mistakes }, parse)];
      return [
        mistakes.count,
        sources.map((source) => [source.value, source.place(["assert", "a"])]),
      ];
    };
    assert.deepEqual(read(new SuiteParser().parse), read());
  });
  await holds(
    fc.array(
      fc.oneof({ arbitrary: fc.constant('{"assert":{"a":1}}'), weight: 3 }, {
        arbitrary: line,
        weight: 1,
      }),
    ),
    (lines) => {
      const read = (parse) => {
        const mistakes = new Mistakes();
        const text = `{"meta": ${lines[1] ?? 1}, "cases": [${lines}], "defaults": ${
          lines[0] ?? 1
        }}`;
        const source = parse(text, { file: "a", kind: "suite", mistakes });
        return [mistakes.count, source?.value];
      };
      assert.deepEqual(read(new SuiteParser().parse), read(parseSource));
    },
  );
});

Deno.test("the editor schema is fresh, accepts the examples and flags a misspelling", () => {
  assert.equal(Deno.readTextFileSync(SCHEMA_FILE), suiteSchemaText(), "run deno task schema");
  const validate = compileSchema(JSON.parse(suiteSchemaText()));
  const examples = [...Deno.readDirSync(`${ROOT}examples`)].filter(({ name }) =>
    name.endsWith(".suite.json")
  );
  for (const { name } of examples) {
    assert.deepEqual(
      validate(JSON.parse(Deno.readTextFileSync(`${ROOT}examples/${name}`))),
      [],
      name,
    );
  }
  const [fault] = validate({ cases: [good("a", { assert: { equal: {} } })] });
  assert.deepEqual(fault.path, ["cases", 0, "assert", "equal"]);
});

Deno.test("a YAML suite that would take gigabytes is refused, with the cure", async () => {
  const [said] = await refusal({ "a.suite.yaml": `# ${"x".repeat(32 * 2 ** 20)}\ncases: []` });
  assert.match(
    said,
    /over the limit of 32 MiB for a suite in YAML \(move the cases to a JSON Lines/,
  );
});

Deno.test("in YAML, an id or a tag is text as written, and other numbers are numbers", async () => {
  const { status, cases } = await checked({
    "a.suite.yaml": `defaults: { assert: { equals: { id: 1.10 } } }
budgets: { by_tag: { 1.10: { min_cases: 1 } } }
cases:
  - { id: 007, actual: { id: 1.1 }, tags: [1.10] }
  - { id: 7, actual: { id: 1.1 } }
  - { id: 1e3, actual: { id: 1.1 } }
`,
  });
  assert.equal(status, "passed");
  assert.deepEqual(cases.map(({ id }) => id), ["007", "7", "1e3"]);
});
