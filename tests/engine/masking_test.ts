import assert from "node:assert/strict";
import { checked } from "../support/suites.ts";

const numbered = (count, prefix) => Array.from({ length: count }, (_, index) => prefix + index);

/** What a failed `equals` shows as the actual value of `shown`. */
async function shown(actual, forbidden) {
  const { cases } = await checked({
    cases: [{ id: "a", actual, assert: { forbidden, equals: { shown: "other" } } }],
  });
  return cases[0].problems.find(({ rule }) => rule === "equals").evidence.find(({ label }) =>
    label === "actual"
  ).text;
}

Deno.test("a match is hidden out of its context, however many came before it", async () => {
  const actual = { list: [...numbered(300, "pw=word"), "pw=hunter2"], shown: "hunter2" };
  assert.equal(await shown(actual, "(?<=pw=)\\w+"), '"[masked:forbidden]"');
});

Deno.test("many matches that need no context leave other text readable", async () => {
  const actual = { list: numbered(300, "pw=word"), shown: "see pw=word299 here" };
  assert.equal(await shown(actual, "pw=\\w+"), '"see [masked:forbidden] here"');
});

Deno.test("past 10,000 matches in one text, the rest of it is hidden", async () => {
  const actual = { shown: `${"7".repeat(10_000)} and 7 more` };
  assert.equal(await shown(actual, "7"), '"[masked:forbidden]"');
});
