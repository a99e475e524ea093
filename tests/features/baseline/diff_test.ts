import assert from "node:assert/strict";
import * as fc from "fast-check";
import { diffCalls } from "../../../lib/features/baseline/_call_diff.ts";
import { diffLines } from "../../../lib/base/text/diff.ts";
import { holds } from "../../support/property.ts";

const LONG = "the same opening words ".repeat(10);
const call = (name, last = 1) => ({ name, args: { first: LONG, last } });
const changed = (lines) => lines.filter((line) => line[0] !== " ");

Deno.test("a changed argument names its tool, whatever other calls came or went", () => {
  assert.deepEqual(diffCalls([call("book")], [call("book", 2)]), [
    "- book @calls.0.args.last: 1",
    "+ book @calls.0.args.last: 2",
  ]);
  const look = { name: "look", args: {} };
  assert.deepEqual(diffCalls([call("book"), look], [{ ...look, name: "ask" }, call("book", 2)]), [
    "+ ask {}",
    "- book @calls.1.args.last: 1",
    "+ book @calls.1.args.last: 2",
    "- look {}",
  ]);
  assert.deepEqual(changed(diffCalls([look, call("book")], [call("book"), look])), [
    "- look {} (was call 1)",
    "+ look {} (now call 2)",
  ]);
});

Deno.test("different calls always show a change, and no - line reads as a + line", async () => {
  const calls = fc.array(
    fc.tuple(fc.constantFrom("book", "look", "ask"), fc.constantFrom(1, 2, `${LONG}a`, `${LONG}b`))
      .map(([name, last]) => call(name, last)),
    { maxLength: 5 },
  );
  await holds(fc.tuple(calls, calls), ([before, after]) => {
    const lines = changed(diffCalls(before, after));
    assert.equal(lines.length === 0, JSON.stringify(before) === JSON.stringify(after));
    for (const line of lines) assert.match(line, /^[-+] (book |look |ask |\(no calls\))/);
    const removed = lines.filter((line) => line[0] === "-").map((line) => `+${line.slice(1)}`);
    assert.deepEqual(lines.filter((line) => removed.includes(line)), []);
  });
});

Deno.test("each of several changed lines is cut around its own difference", () => {
  const lines = diffLines(`a ${LONG}one\nb ${LONG}two`, `a ${LONG}uno\nb ${LONG}dos`);
  assert.deepEqual(lines.map((line) => line[0] + line.slice(-3)), ["-one", "-two", "+uno", "+dos"]);
});

Deno.test("a call that both moved and changed is cut at its difference, and not said to have moved", () => {
  const others = [call("a"), call("b")];
  const [gone, come] = changed(diffCalls([call("book"), ...others], [...others, call("book", 2)]));
  assert.match(gone, /^- book ….*"last": 1\}$/);
  assert.match(come, /^\+ book ….*"last": 2\}$/);
});
