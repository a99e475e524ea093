import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { render } from "../../mod.ts";
import { bench } from "../features/run/_harness.ts";
import { CHROMIUM, withPage } from "../support/browser.ts";
import { project } from "../support/cli.ts";

/** Checks a suite, and gives `work` its page. Nothing may go wrong in the page meanwhile. */
function pageTest(name, suite, work) {
  Deno.test(name, { ignore: !CHROMIUM }, async (test) => {
    using scratch = project({ "a.suite.json": suite });
    const { stderr } = await scratch.run(["check", "-f", "html", "-o", "a.html"]);
    assert.equal(stderr, "");
    await withPage(async (page) => {
      const errors = [];
      page.on("pageerror", (error) => errors.push(error.message)).setDefaultTimeout(10_000);
      await page.goto(pathToFileURL(scratch.path("a.html")).href);
      await work(page, test);
      assert.deepEqual(errors, []);
    });
  });
}

const names = (page) => page.locator(".entry:visible .what b").allTextContents();
const hash = (page) => new URL(page.url()).hash;

const turn = (number, name = "look") => [
  { role: "user", content: `question ${number}` },
  {
    role: "assistant",
    content: `thinking ${number}`,
    tool_calls: [{ id: `c${number}`, type: "function", function: { name, arguments: "{}" } }],
  },
  { role: "tool", tool_call_id: `c${number}`, content: `${"data ".repeat(200)}ending-${number}` },
  { role: "assistant", content: `answer ${number}` },
];
const transcript = (trial) => [
  { role: "system", content: `Be brief in trial ${trial}.` },
  ...[1, 2, 3, 4, 5].flatMap((number) => turn(number, number === 3 ? "drop" : "look")),
];

pageTest("a conversation opens at the step that failed", {
  cases: [{
    id: "talk",
    trials: [1, 2, 3, 4, 5].map((trial) => ({ transcript: transcript(trial) })),
    assert: {
      forbidden_tools: ["drop"],
      equals: { "@messages.0.text": `${"long ".repeat(99)}tail` },
    },
  }, { id: "drop", transcript: transcript(1), assert: { forbidden_tools: ["drop"] } }],
}, async (page, test) => {
  const [talk, drop] = [0, 1].map((at) => page.locator(".entry").nth(at));
  const labels = async () =>
    (await drop.locator("li:not(.fold):visible").allInnerTexts())
      .map((text) => text.replace(/\s+/g, " ").split(" ").slice(0, 3).join(" "));

  await test.step("the rest is folded, and unfolds in order", async () => {
    assert.deepEqual(await labels(), [
      "User question 3",
      "Agent thinking 3",
      "Call 3 drop",
      "Output answer 5",
    ]);
    assert.match(await drop.locator("li.failed").innerText(), /forbidden_tools/);
    await drop.getByText("9 earlier steps").click();
    assert.deepEqual((await labels()).slice(0, 6), [
      "System Be brief",
      "User question 1",
      "Agent thinking 1",
      "Call 1 look",
      "Agent answer 1",
      "User question 2",
    ]);
  });

  await test.step("a cut result, and a cut expected value, can be expanded", async () => {
    assert.doesNotMatch(await drop.innerText(), /ending-3/);
    await drop.locator("li.failed").getByRole("button", { name: /more characters/ }).click();
    assert.match(await drop.innerText(), /ending-3/);
    assert.doesNotMatch(await talk.innerText(), /long tail/);
    await talk.getByText("Whole values").first().click();
    assert.match(await talk.innerText(), /long tail/);
  });

  await test.step("every failing trial can be reached", async () => {
    assert.equal(await talk.locator(".trial[open]").count(), 1);
    await talk.getByText("Trial 5", { exact: true }).click();
    assert.match(await talk.locator(".trial").last().innerText(), /Be brief in trial 5/);
  });

  await test.step("going to a match unfolds what hid it", async () => {
    await page.fill("#search", "ending-5");
    await page.keyboard.press("Enter");
    assert.match(await talk.innerText(), /ending-5/);
  });
});

const FIELDS = ["a", "b", "c", "d", "e", "f"];
const MANY = {
  budgets: { max_total_cost_usd: 1 },
  defaults: {
    assert: {
      rules: Object.fromEntries(
        FIELDS.map((field) => [`rule-${field}`, { assert: { equals: { [field]: 1 } } }]),
      ),
    },
  },
  cases: Array.from({ length: 400 }, (_, at) => ({
    id: at === 399 ? "1" : `case ${at}#`,
    input: at === 7 ? "red\nfox" : at === 8 ? "fox, red" : "text",
    actual: Object.fromEntries(
      FIELDS.map((field, index) => [field, Number(at >= 300 || at % 6 !== index)]),
    ),
  })),
};

pageTest("300 failures can be found, linked to and printed", MANY, async (page, test) => {
  await test.step("a reason filters the list, through reload and Back", async () => {
    await page.check("[value=Passed]");
    await page.getByRole("button", { name: /rule-c/ }).click();
    assert.equal(hash(page), "#reason=rule-c+not_equal+c");
    await page.reload();
    assert.equal(await page.textContent("#count"), "Showing 50 of 50");
    assert.deepEqual((await names(page)).slice(0, 2), ["case 2#", "case 8#"]);
    await page.goBack();
    assert.equal((await names(page))[0], "case 300#");
    await page.goBack();
    assert.equal(await page.textContent("#count"), "Showing 100 of 400");
  });

  await test.step("an exact id is first, and quotes search for a phrase", async () => {
    const found = async (words) => await page.fill("#search", words) ?? names(page);
    assert.deepEqual((await found("1")).slice(0, 2), ["1", "case 0#"]);
    assert.deepEqual(await found("red fox"), ["case 7#", "case 8#"]);
    assert.deepEqual(await found('"red fox"'), ["case 7#"]);
    await page.reload();
    assert.deepEqual(await names(page), ["case 7#"]);
    await page.fill("#search", "absent");
    assert.equal(await page.textContent("#count"), "Nothing matches");
    await found("1");
    await found("");
    await page.click("#more");
    assert.equal((await names(page)).at(-1), "1");
  });

  await test.step("a case far down the list has an address", async () => {
    await page.getByText("case 250#", { exact: true }).click();
    assert.equal(hash(page), "#case=case+250%23");
    await page.reload();
    assert.equal(await page.textContent("details[open] > :focus b"), "case 250#");
    const { y } = await page.locator(":focus").boundingBox();
    assert.ok(y > -1 && y < 700, "it is in view");
    await page.goto(`${page.url()}x`);
    assert.equal(await page.textContent("#count"), "This page has no case case 250#x");
    await page.goto(page.url().replace(/#.*/, "#"));
  });

  await test.step("the chart of checks has them all", async () => {
    await page.getByText("2 more checks").click();
    assert.match(await page.innerText(".cards"), /rule-a[^]*rule-f/);
  });

  await test.step("a narrow window keeps a budget's reason", async () => {
    await page.setViewportSize({ width: 360, height: 640 });
    assert.equal((await page.innerText("main")).match(/cost_usd was not recorded/g).length, 1);
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
  });

  await test.step("printing unfolds every failure that matches", async () => {
    const printed = async () => {
      await page.emulateMedia({ media: "print" });
      const text = await page.innerText("main");
      await page.emulateMedia({ media: "screen" });
      return text;
    };
    assert.equal((await printed()).match(/error\[rule/g).length, 300);
    await page.selectOption("[name=check]", { label: "rule-f (50)" });
    assert.equal((await printed()).match(/error\[rule/g).length, 50);
    await page.emulateMedia({ media: "print" });
    const style = (selector, name) =>
      page.evaluate(`getComputedStyle(document.querySelector("${selector}")).${name}`);
    assert.equal(await style(".verdict", "color"), "rgb(192, 47, 47)");
    assert.equal(await style(".legend li", "printColorAdjust"), "exact");
  });
});

const asked = (id, question) => ({
  id,
  transcript: [
    { role: "system", content: `Mind the baggage rules.\nToday is day-${id}.` },
    { role: "user", content: question },
    { role: "assistant", content: "Done." },
  ],
});

pageTest("a search marks its matches, and says what it cannot find", {
  defaults: { assert: { not_empty: "$" } },
  cases: [
    asked("a", `${"Well. ".repeat(149)}My Baggage\n(2 bags) is lost.${" Help.".repeat(20)}`),
    asked("b", `Write to ${["r.okafor", "fastmail.com"].join("@")}.`),
  ],
}, async (page) => {
  const before = await page.textContent(".entries");
  const notes = () => page.locator(".caveat:visible").evaluateAll((all) => all.map(({ id }) => id));
  assert.deepEqual(await notes(), []);

  await page.fill("#search", '"baggage (2"');
  assert.match(await page.innerText(".entry:visible .excerpt"), /Well\. My Baggage \(2 bags\) is/);
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  assert.equal((await page.locator("mark:visible").allTextContents()).join(""), "Baggage\n(2");

  await page.fill("#search", "baggage");
  assert.deepEqual([await names(page), await notes()], [["a"], ["masked", "shared"]]);
  assert.equal(await page.locator(".system mark").count(), 0);
  await page.fill("#search", "day-b");
  assert.deepEqual(await names(page), ["b"], "a line of the prompt that is not shared is found");
  await page.fill("#search", "okafor");
  assert.deepEqual([await names(page), await notes()], [[], ["masked"]]);
  await page.fill("#search", "");
  assert.equal(await page.textContent(".entries"), before);
});

pageTest("a cell of the confusion matrix leads to its cases", {
  scores: { mood: { by: "classification", min: { accuracy: 0.9 } } },
  cases: ["joy joy", "joy anger", "anger anger", "joy anger", "anger "].map((pair, at) => {
    const [expected, actual] = pair.split(" ");
    return { id: `c${at}`, input: `text ${at}`, expected, actual };
  }),
}, async (page) => {
  const rows = async () =>
    (await page.locator(".row:visible").allTextContents()).map((text) => text.trim());
  assert.deepEqual(await names(page), ["c1", "c3", "c4", "c0", "c2"]);
  await page.locator(".matrix tr", { hasText: /^joy/ }).locator("td").first().click();
  assert.deepEqual(await rows(), [1, 3].map((at) => `WRONG c${at} expected joy, got anger`));
  assert.match(await page.innerText(".entries"), /text 3/);
  await page.reload();
  assert.deepEqual(await names(page), ["c1", "c3"]);
  await page.locator(".matrix tr", { hasText: /^anger\d/ }).locator("td").last().click();
  assert.deepEqual(await rows(), ["WRONG c4 expected anger, got no usable answer"]);
  await page.locator(".matrix td.passed").first().click();
  assert.deepEqual(await rows(), ["RIGHT c2 anger"]);
});

Deno.test(
  "a row where models differ leads to the case on each",
  { ignore: !CHROMIUM },
  async () => {
    await using test = await bench(({ body, input }) => ({
      text: body.model === "m" ? input : "a",
    }));
    const { report } = await test.run({
      target: { provider: "openai", model: ["m", "n"] },
      scores: { label: { by: "classification", min: { accuracy: 0.1 } } },
      cases: ["a", "b", "bb"].map((id) => ({ id, input: id, expected: id })),
    }, { samples: true });
    await withPage(async (page) => {
      await page.setContent(await render(report, "html"));
      await page.getByRole("button", { name: /^b\W*$/ }).click();
      assert.deepEqual(
        await page.locator(".entry[open] .row .badge").filter({ visible: true }).allInnerTexts(),
        ["WRONG", "RIGHT"],
      );
      assert.deepEqual(await names(page), ["b", "b"]);
    });
  },
);
