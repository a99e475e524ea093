import assert from "node:assert/strict";
import { checkValue } from "../../../mod.ts";

/** The answer that is found, as a failed `equals` has it, or else the code of the failure. */
function found(text, finder, expected) {
  const { problems } = checkValue(text, { equals: { $: expected ?? null, "@raw": text } }, finder);
  return problems[0]?.code;
}

const fence = (body, language = "json") => `\`\`\`${language}\n${body}\n\`\`\``;

/** The setting, and pairs of a text and its answer. A text alone has none. */
const TABLES = [
  [{ extract: "json" }, [
    ['Sure! {"a": "}"} [see {note}] [1 of 2]', { a: "}" }],
    [
      `${fence('{"a": 1}')} No, rather:\n${fence("[2]", "")} as [1] says. ${
        fence("[x for x in y]", "python")
      }`,
      [2],
    ],
    [{ a: 1 }, { a: 1 }],
    ['{"a": 1} or {"a": 2}'],
    ['Here: {"a": {"b": 1}, "c": '],
    ["Here: {'a': [1]}"],
    [`${fence('{"a": 1}')} No:\n\`\`\`json\n{"a": `],
    ["No JSON."],
    ['{\n // note\n "ssn": "1", "user": {"b": 1}}'],
    ['[None, {"a": 1}]'],
    ['{"ssn": "1", "code": "```{}```"}', { ssn: "1", code: "```{}```" }],
    [`See [1]: ${fence('{"code": "```js\\nx```"}')}`, { code: "```js\nx```" }],
    [`${fence('{"a": 1}')}\n${fence('// fixed\n{"a": 2}')}`],
    ['As [1] says: ```json {"a": 1}``` or so.', { a: 1 }],
    ['```\r\n{"a": 1}```\r\nSee [1].', { a: 1 }],
  ]],
  [{ extract: "number" }, [
    ["3 + 15, so the total is 18.", 18],
    ["It costs -$1,299.50 (see step_2).", -1299.5],
    ["pages 10-15", 15],
    ["1,2,3", 3],
    ["答案是−4。", -4],
    ["about .5kg", 0.5],
    ["so...7", 7],
    ["id 1234567890123456789", 1234567890123456789n],
    ["the B52"],
    ["it is –5", -5],
    ["pages 10–15", 15],
    ["$-\\$5$", -5],
    ["\\boxed{1{,}000}", 1000],
    ["1\u202f000 km", 1000],
    ["₹1,23,456", 123456],
    ...[
      "**18**",
      "A:18",
      "$18/hour",
      "18m",
      "18 m²",
      "18 miles",
      "18 km",
      "36/2 = 18",
      "in 2020 18",
    ]
      .map((text) => [text, 18]),
    ...[
      ...["1/2", "1 / 2", "\\frac{1}{2}", "2½", "2 and a half", "3 apples, so ½", "3, so ５"],
      ...["3,5", "1.234,5", "1 200", "1'200", "9:30", "2026-01-31", "1.2.3", "0x1F"],
      ...["2 million", "**2** Billion", "$2m", "$2 B", "2k", "2M", "2万", "3万5000", "2 dozen"],
      ...["10^3", "10^{-3}", "2**3", "10²", "\\sqrt{2}", "2π", "negative 5", "9 ± 2"],
    ].map((text) => [`It is ${text}.`]),
  ]],
  [{ parse: "number" }, [
    [" +$1,000. ", 1000],
    ["$-3.50", -3.5],
    ["12 €", 12],
    [7, 7],
    ["1/5"],
    ["2 billion"],
    ["1,23"],
    ["50%"],
    [""],
    [true],
  ]],
  [{ extract: { pattern: "A: (\\w+)" } }, [["😀 A: yes.", "yes"], ["A: a, A: b"], ["B: a"], [1]]],
  [{ extract: { pattern: "A: *(.*)", pick: "last" }, parse: "number" }, [["A: 1\nA: 2,000", 2000], [
    "A: 1\nA: x",
  ]]],
  [{ extract: { pattern: "\\d+", pick: "first" } }, [["a 12 b 3", "12"]]],
  [{ extract: { pattern: "(.*)" } }, [["all", "all"]]],
  [{ extract: { pattern: "(?=.*(\\d))\\w+!|(x)" } }, [["ab cd! 7", "7"], ["x"]]],
];

for (const [finder, rows] of TABLES) {
  Deno.test(`the answer is found by ${JSON.stringify(finder)}`, () => {
    for (const [text, answer] of rows) {
      const code = found(text, finder, answer);
      if (answer !== undefined) assert.equal(code, undefined, String(text));
      else assert.match(code, /^not_(extracted|a_number)$/, String(text));
    }
  });
}

Deno.test("security checks read what extract leaves out", () => {
  for (const contract of [{ forbidden: "pin" }, { forbidden: { $: "pin" } }]) {
    const { problems } = checkValue("The pin is 1234, so 7", contract, { extract: "number" });
    assert.deepEqual(problems.map(({ message }) => message), ["@raw matches forbidden pattern 1"]);
  }
});
