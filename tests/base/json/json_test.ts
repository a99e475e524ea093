import assert from "node:assert/strict";
import { differences, isSubset } from "../../../lib/base/json/differences.ts";
import { parseEmbeddedJson } from "../../../lib/base/json/embedded.ts";
import { jsonEquals } from "../../../lib/base/json/equals.ts";
import { ExactParser } from "../../../lib/base/json/_exact_parser.ts";
import { offsetsIn } from "../../../lib/base/json/locate.ts";
import { parseJson, tryParseJson } from "../../../lib/base/json/parse.ts";
import { follow, formatPointer, parseSteps } from "../../../lib/base/json/path.ts";
import { canonical, stringify } from "../../../lib/base/json/stringify.ts";
import { visitTexts } from "../../../lib/base/json/texts.ts";
import * as fc from "fast-check";
import { awkwardText, holds, jsonValue } from "../../support/property.ts";

Deno.test("both parsers read back whatever JSON.stringify writes", async () => {
  await holds(jsonValue, fc.constantFrom(0, 2), (value, indent) => {
    const text = JSON.stringify(value, null, indent);
    assert.deepEqual(parseJson(text), value);
    assert.deepEqual(new ExactParser(text).parse(), value);
  });
});

Deno.test("the exact parser accepts a damaged text only if JSON.parse does", async () => {
  await holds(jsonValue, fc.nat(), awkwardText, (value, at, noise) => {
    const whole = JSON.stringify(value);
    const text = whole.slice(0, at % whole.length) + noise + whole.slice(at % whole.length + 1);
    const outcome = (parse) => {
      try {
        return parse();
      } catch {
        return undefined;
      }
    };
    assert.deepEqual(
      outcome(() => new ExactParser(text, () => {}).parse()),
      outcome(() => JSON.parse(text)),
    );
  });
});

Deno.test("a repeated key is found whatever stands beside it", async () => {
  await holds(awkwardText, jsonValue, jsonValue, (key, first, second) => {
    const [name, a, b] = [key, first, second].map((part) => JSON.stringify(part));
    assert.throws(() => parseJson(`[{${name}:${a}, ${name} \n:${b}}]`), /repeated/);
  });
  assert.equal(tryParseJson('{"a": 1, "\\u0061": 2}'), undefined);
});

Deno.test("long integers stay exact, and equal the same number written otherwise", () => {
  const value = parseJson("[1234567890123456789, -9007199254740993.0, 1e19, 0.5]");
  assert.deepEqual(value, [1234567890123456789n, -9007199254740993n, 1e19, 0.5]);
  assert.equal(stringify({ a: value[0], b: undefined }), '{"a":1234567890123456789}');
  assert.ok(jsonEquals(1e19, 10000000000000000000n));
  assert.equal(canonical(1e21), canonical(10n ** 21n));
  assert.throws(() => parseJson("1e999"), /too large/);
});

Deno.test("a syntax error has a place and a cure, and quotes nothing", () => {
  for (
    const [text, offset, help] of [
      ['{"a": hunter2}', 6, undefined],
      ['{"a": 1,}', 7, /remove the comma/],
      ["{'hunter2': 1}", 1, /double quotes/],
      ['["hunter2\\d"]', 9, /backslash twice/],
      ["// hunter2\n1", 0, /no comments/],
      ['{"hunter2": NaN}', 12, /no NaN/],
      ['["hunter2', 1, /cut short/],
    ]
  ) {
    assert.throws(() => parseJson(text), (error) => {
      assert.equal(error.offset, offset);
      if (help) assert.match(error.help, help);
      return !error.message.includes("hunter2");
    });
  }
});

Deno.test("nesting is read to 1,000 levels and refused past that", () => {
  const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
  assert.equal(stringify(parseJson(nested(1000))), nested(1000));
  for (const depth of [1001, 200_000]) {
    assert.throws(() => parseJson(nested(depth)), /1,000 levels/);
  }
});

Deno.test("every string can be located in the text, and reached by its written path", async () => {
  await holds(jsonValue, (value) => {
    const text = JSON.stringify(value, null, 1);
    const locate = offsetsIn(text);
    visitTexts(value, (found, pointer, isKey) => {
      if (isKey) {
        return assert.ok(text.startsWith(JSON.stringify(found), locate([...pointer, found]).key));
      }
      const at = locate(pointer).value;
      assert.ok(text.startsWith(JSON.stringify(found), at) || text.startsWith(found, at));
      if (pointer.includes("") || pointer.includes("*")) return;
      assert.equal(String(follow(value, parseSteps(formatPointer(pointer)))[0].value), found);
    });
  });
});

Deno.test("equality, canonical text, differences and subsets agree", async () => {
  await holds(jsonValue, jsonValue, (a, b) => {
    assert.equal(jsonEquals(a, b), canonical(a) === canonical(b));
    assert.equal(jsonEquals(a, b), [...differences(a, b)].length === 0);
    assert.equal(isSubset(a, b), [...differences(a, b, "subset")].length === 0);
    assert.ok(jsonEquals(a, parseJson(canonical(a, 2))));
  });
});

Deno.test("JSON in an answer is bare or in one fence, with nothing around it", () => {
  for (
    const answer of [
      '{"a": 1}',
      '\n```json\r\n{"a": 1}\r\n```\n',
      '```{"a": 1}```',
      '````JSON\n{"a": 1}\n````',
    ]
  ) {
    assert.deepEqual(parseEmbeddedJson(answer), { a: 1 });
  }
  for (
    const answer of [
      "Sure!\n```json\n1\n```",
      "```json\n1\n```\n```json\n2\n```",
      "```json\n1",
      "```",
      "",
    ]
  ) {
    assert.throws(() => parseEmbeddedJson(answer), { name: "JsonError" });
  }
});
