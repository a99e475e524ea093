import assert from "node:assert/strict";
import { parseCorrection } from "../../../lib/features/review/answer.ts";
import { doubtful, runLog } from "../journal/_logs.ts";

Deno.test("a correction is JSON or text, as the answer was", () => {
  for (
    const [answer, typed, result] of [
      ["1968", "1969", "1969"],
      [1968, "1969", 1969],
      [1968, '"1969"', "1969"],
      [1968, "about 1969\n", "about 1969"],
      ["1968", '{"result": 1}', 1],
      ["1968", "[1] says so", "[1] says so"],
      ["1968", '""', ""],
      ["[1]", "[2]", "[2]"],
      ["[1]", '"[2]"', "[2]"],
      ['"Hi"', '"Hello"', '"Hello"'],
      ['{"a": 1}', '{"a": 2}', '{"a": 2}'],
      ['{"a": 1}', '{"a": ', '{"a":'],
      ['{"a": 1}', '{"result": "b"}', "b"],
      ['{"result": 1}', '{"result": 2}', '{"result": 2}'],
    ]
  ) assert.deepEqual(parseCorrection(typed, doubtful(answer)), { result });
  const prose = runLog({ harness: false, actual: "Hello" });
  assert.equal(parseCorrection("{name}, hello", prose), "{name}, hello");
  assert.throws(() => parseCorrection('{"result": ', doubtful("1968")), /not valid JSON/);
  assert.throws(() => parseCorrection("[1, 2", doubtful(1968)), /not valid JSON/);
});

Deno.test("a correction with a result key is the answer or the output, whichever it is like", () => {
  for (
    const [answer, corrected, isOutput] of [
      [{ result: 1 }, { result: 2 }, false],
      [{ result: 1, confidence: 1 }, { result: 2, confidence: 1 }, false],
      [{ score: 1 }, { score: 1, result: "won" }, false],
      [{ score: 1 }, { result: { score: 2 } }, true],
      [{ result: 1 }, { result: { result: 2 } }, true],
      [{ result: 1 }, { result: 2, confidence: 1 }, true],
    ]
  ) {
    const [typed, item] = [JSON.stringify(corrected), doubtful(answer)];
    assert.deepEqual(parseCorrection(typed, item), isOutput ? corrected : { result: corrected });
    assert.deepEqual(parseCorrection(typed, item, "json"), { result: corrected });
  }
});

Deno.test("a correction has white space at its ends only as the answer had", () => {
  for (
    const [answer, typed, result] of [
      ["Sydney", " Canberra \n", "Canberra"],
      ["Sydney", "Canberra\u00a0", "Canberra"],
      ["Sydney\n", "Canberra\n\n", "Canberra\n"],
      ["Sydney ", "Sydney", "Sydney"],
      ["  a\n  b", "  a\n  c\n", "  a\n  c"],
      [1968, "about 1969 ", "about 1969"],
    ]
  ) assert.deepEqual(parseCorrection(typed, doubtful(answer), "text"), { result });
  assert.deepEqual(parseCorrection('"a "', doubtful("a"), "json"), { result: "a " });
});
