import assert from "node:assert/strict";
import { renderComparison } from "../../../mod.ts";
import { syntheticKey } from "../../support/keys.ts";
import { compared, many } from "./_helpers.ts";

const LONG = "word ".repeat(60);
const ANY = { not_empty: ["$"] };
const pageOf = async (before, after) =>
  await renderComparison(await compared(before, after, { samples: true }), "html");
const wholeValues = (page) => page.match(/<details class="values">[^]*?<\/details>/g) ?? [];

Deno.test("both sides of a cut diff can be had whole, on the page and nowhere else", async () => {
  const suite = (word) => [{
    id: "a",
    actual: `${word} ${LONG}${word}-answer`,
    tool_calls: [{ name: "note", args: { text: `${word} ${LONG}${word}-argument` } }],
    assert: ANY,
  }, { id: "short", actual: word, assert: ANY }];
  const comparison = await compared(suite("old"), suite("new"), { samples: true });
  const [values, ...others] = wholeValues(await renderComparison(comparison, "html"));
  assert.match(values, /old-answer[^]*new-answer[^]*old-argument[^]*new-argument/);
  assert.deepEqual(others, []);
  for (const format of ["text", "markdown", "json", "junit", "sarif"]) {
    assert.doesNotMatch(await renderComparison(comparison, format), /-answer|-argument/, format);
  }
});

Deno.test("a case that newly fails shows its conversation, and its problem's whole values", async () => {
  const suite = (content) =>
    ["fell", ...content === "yes" ? [] : ["new"]].map((id) => ({
      id,
      transcript: [{ role: "user", content: `asked-${id}` }, { role: "assistant", content }],
      assert: { any_of: [{ equals: { $: "yes" } }, { equals: { $: `${LONG}${LONG}wanted` } }] },
    }));
  const comparison = await compared(suite("yes"), suite("no"), { samples: true });
  const page = await renderComparison(comparison, "html");
  assert.match(page, /What newly fails[^]*asked-fell[^]*asked-new/);
  assert.match(wholeValues(page)[0], /2\. expected.*wanted/);
  assert.doesNotMatch(await renderComparison(comparison, "json"), /asked-|wanted/);
});

Deno.test("whole values are masked, and withheld beside a leak that is found later", async () => {
  const key = syntheticKey();
  const suite = (word) => [
    { id: "a", actual: `${word} ${LONG}${key} ada@mailbox.org`, assert: { equals: { $: "x" } } },
    { id: "b", actual: `${word} ${LONG}passphrase opensesame`, assert: ANY },
    { id: "c", actual: word === "new" ? "passphrase" : "", assert: { forbidden: ["pass[a-z]+"] } },
  ];
  const page = await pageOf(suite("old"), suite("new"));
  assert.match(wholeValues(page)[0], /\[masked:anthropic-api-key\] \[masked:email\]/);
  assert.ok(!page.includes(key.slice(-12)));
  assert.doesNotMatch(page, /mailbox|passphrase|opensesame/);
});

Deno.test("whole values stop at the page's limit, and say so", async () => {
  const suite = (word) => many(60, (id) => ({ id, actual: `${word} `.repeat(6000), assert: ANY }));
  const page = await pageOf(suite("old"), suite("new"));
  assert.equal(wholeValues(page).length, 50);
  assert.equal(page.match(/Whole values not kept/g).length, 10);
});

Deno.test("with only scores, no format for people shows a pass rate", async () => {
  const suite = (second, checks?) => ({
    scores: { pet: { by: "classification", min: { accuracy: 0.9 } } },
    cases: ["cat", second].map((actual, at) => (
      { id: `c${at}`, expected: "cat", actual, assert: checks }
    )),
  });
  const checks = { equals: { $: "cat" } };
  const scored = await compared(suite("cat"), suite("dog"));
  const checked = await compared(suite("cat", checks), suite("dog", checks));
  for (const format of ["text", "markdown", "html"]) {
    assert.doesNotMatch(await renderComparison(scored, format), /pass rate/i);
    assert.match(await renderComparison(checked, format), /pass rate/i);
  }
  assert.match(await renderComparison(scored, "html"), /Accuracy of pet<.*?>-50 points</);
});

Deno.test("a rare reason is not crowded out of a comment by a common one", async () => {
  const suite = (word) => [
    ...many(600, (id) => ({ id, actual: word, assert: { equals: { $: "old" } } })),
    { id: "rare", actual: word, assert: { contains: { $: "old" } } },
  ];
  const markdown = await renderComparison(await compared(suite("old"), suite("new")), "markdown");
  assert.match(markdown, /### REGRESSED rare[^]*more changes not listed/);
});
