import assert from "node:assert/strict";
import { check, loadSuite, mutate, renderMutation } from "../../../mod.ts";
import { CHROMIUM, withPage } from "../../support/browser.ts";
import { CORPUS, jsonLines, project } from "../../support/cli.ts";
import { syntheticKey } from "../../support/keys.ts";
import { ANYTHING, invoice, many, mutated, refund, survivorAt } from "./_helpers.ts";

const SUITE = `recordings: { files: [out.jsonl] }
defaults:
  assert:
    absent: ["@metrics.none"]
    # defaults.assert
    rules:
      own: { assert: { absent: ["@metrics.none"] } }
      # defaults.assert.rules
budgets:
  min_case_pass_rate: 1
  # budgets
mutation:
  accept:
    - { kind: slow, reason: It is a batch job. }
    # mutation.accept
`;

/** As an editor pastes: only the first line is set in to where the cursor is. */
const pasted = ([lead, text]) => SUITE.replace(`# ${/[\w.]+$/.exec(lead)}\n`, () => `${text}\n`);

const snippetsIn = (markdown) =>
  Array.from(markdown.matchAll(/^(.*):\n\n```yaml\n([^]*?)\n```/gm), (match) => match.slice(1));

function refunds() {
  return project({ "a.suite.yaml": SUITE, "out.jsonl": jsonLines(many(refund, 6)) });
}

Deno.test("all that Markdown offers can be pasted into a YAML suite, and works", async () => {
  using scratch = refunds();
  const file = scratch.path("a.suite.yaml");
  const report = await mutate(file);
  const snippets = snippetsIn(await renderMutation(report, "markdown", { verbose: true }));
  assert.equal(snippets.length, report.survivors.length);
  assert.ok(snippets.some(([, text]) => text.length > 110));
  for (const [at, snippet] of snippets.entries()) {
    scratch.write("a.suite.yaml", pasted(snippet));
    assert.equal((await check(file, { strict: true })).status, "passed", snippet[1]);
    if (!snippet[0].endsWith("accept")) continue;
    const { accepted } = await mutate(file, { suggest: false });
    assert.ok(accepted.some(({ kind }) => kind === report.survivors[at].kind), snippet[1]);
  }
});

Deno.test("one click on the page selects the same text", { ignore: !CHROMIUM }, async () => {
  using scratch = refunds();
  const report = await mutate(scratch.path("a.suite.yaml"));
  const snippets = snippetsIn(await renderMutation(report, "markdown", { verbose: true }));
  await withPage(async (page) => {
    await page.setContent(await renderMutation(report, "html"));
    await page.click("#expand");
    const lines = page.locator(".snippet div");
    assert.deepEqual(await lines.allInnerTexts(), snippets.map(([, text]) => text));
    const longest = snippets.findIndex(([, text]) => text.length > 110);
    await lines.nth(longest).click();
    assert.equal((await page.evaluate("String(getSelection())")).trim(), snippets[longest][1]);
  });
});

Deno.test("so can all that is offered for tau-bench", { ignore: !CORPUS }, async () => {
  const report = await mutate(`${CORPUS}/tau-bench/policy.suite.yaml`);
  const snippets = snippetsIn(await renderMutation(report, "markdown", { verbose: true }));
  assert.equal(snippets.length, report.survivors.length);
  using scratch = refunds();
  for (const snippet of snippets) {
    scratch.write("a.suite.yaml", pasted(snippet));
    await loadSuite(scratch.path("a.suite.yaml"));
  }
});

const damaged = (cases, assert = ANYTHING) =>
  mutated({ cases, defaults: { assert } }, { samples: true, suggest: false });

Deno.test("a survivor with no suggestion shows its damage, but not in JSON", async () => {
  const report = await damaged([...many(invoice, 2), ...many(refund, 2)]);
  const damageAt = (site) => survivorAt(report, site).damage;
  assert.deepEqual(damageAt("scale_number total"), [
    "- @output.total: 10",
    "+ @output.total: 1000",
  ]);
  assert.deepEqual(damageAt("change_argument refund args.amount"), [
    "- args.amount: 40",
    "+ args.amount: 41",
  ]);
  assert.deepEqual(damageAt("drop_call get_order"), [
    '  user "Please refund order A-07."',
    '- get_order {"order": "A-07"}',
  ]);
  for (const format of ["text", "markdown", "html", "json"]) {
    const text = await renderMutation(report, format, { verbose: true });
    assert.equal(text.includes("@output.total: "), format !== "json", format);
  }
});

Deno.test("damage gives away no secret, though a mutant alters it, cuts it or moves it", async () => {
  const key = syntheticKey("github-token");
  const [card, password] = ["4242424242424242", ["q7Zp2Lx9Vb4Kd8Rw", "n3Hs6Tc1Jm5Gy0Fa"].join("")];
  const cases = [
    { id: "a", actual: { token: key, card, note: `It is ${key} as of now`, word: "plain" } },
    {
      id: "b",
      actual: { token: "none", card: "none", note: "There is none", word: password },
      tool_calls: [{ name: "log_in", args: { password: password, card: Number(card) } }],
    },
  ];
  const report = await damaged(cases);
  assert.ok(report.survivors.filter(({ damage }) => damage?.length).length > 15);
  const text = JSON.stringify(report);
  for (const part of [key.slice(4, 14), card.slice(0, 12), password.slice(2, -2)]) {
    assert.ok(!text.includes(part), part);
  }
});
