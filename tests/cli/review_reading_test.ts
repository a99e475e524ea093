import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { Journal } from "../../lib/features/journal/journal.ts";
import { doubtful, request } from "../features/journal/_logs.ts";
import { syntheticKey } from "../support/keys.ts";
import { serving } from "../support/review_page.ts";
import { named, pageTest } from "./_review_page.ts";

const KEY = syntheticKey();
const LETTER = "Dear customer, thank you for writing to us about your order. ".repeat(5);
const HEBREW = "שלום, ההזמנה\u200f תגיע מחר.";
const call = { name: "find_order", args: { id: 7 }, result: "in transit", failed: false };

pageTest("every item can be found on the page", [
  [
    "by paging, by keys, by search and by a link",
    Array.from(
      { length: 620 },
      (_, at) => doubtful(`answer ${at}`, { case: `c${at}`, input: `${LETTER} parcel ${at} lost` }),
    ),
    async ({ open, logs, reviews }) => {
      const tab = await open();
      for (const from of [101, 201, 301, 401, 501]) {
        await tab.page.click("#later");
        await tab.shows("#range", `${from}–${from + 99} of 620`);
      }
      await tab.page.click("#queue button:has-text('c599')");
      await tab.at("c599");
      await tab.press("j");
      await tab.at("c600");
      await tab.shows("#range", "601–620 of 620");
      await tab.shows('#queue [aria-current="true"]', "c600");

      await tab.press("/", ...'"PARCEL 61 lost"');
      await tab.shows("#range", "1–1 of 1");
      await tab.page.fill("#search", "c61");
      await tab.press("Enter");
      await tab.at("c61");
      await tab.page.fill("#search", "nowhere");
      await tab.shows("#range", "No item matches");

      const { id } = reviews.reject(logs[619].run_id, { note: "rude" });
      await tab.page.fill("#search", "rude");
      await tab.shows("#queue", /^c619/);
      await tab.page.fill("#search", "");
      await tab.page.selectOption("#filter", "pending");
      await tab.shows("#range", "of 619");
      await (await open(`#item=${id}`)).at("c619");
      const astray = await open("#item=0000000000000000");
      await astray.shows("#status", "not in the queue");
      await astray.at("c0");
      await astray.page.selectOption("#order", "newest");
      await astray.at("c618");
      await astray.page.reload();
      await astray.shows("#queue", /^c618.*c617/);
    },
  ],
  [
    "as runs are logged and deleted",
    named("one", "two"),
    async ({ open, logs, scratch, states }) => {
      const journal = Journal.open(scratch.path("logs"));
      const remove = ({ run_id }) => rmSync(scratch.path(`logs/${run_id}.json`));
      const tab = await open();
      await tab.press("n", ..."half");
      const [again, three, four] = named("one", "three", "four");
      journal.write(again);
      journal.write(three);
      await tab.shows("#summary", "3 pending");
      await tab.shows("#phrases", "2 runs");
      await tab.press(..." a note", "Escape");
      assert.equal(await tab.page.inputValue("#note"), "half a note");

      [again, logs[1]].forEach(remove);
      await tab.shows("#summary", "2 pending");
      assert.deepEqual(await tab.texts("#queue b"), ["one", "three"]);
      remove(logs[0]);
      await tab.shows("#gone");
      await tab.shows("#sections", "one?");
      await tab.press("a");
      await tab.shows("#status", /Not saved.*deleted/);
      await tab.press("j");
      await tab.at("three");
      assert.deepEqual(states(), ["pending"]);
      await tab.press("a");
      await tab.shows("#done", "Nothing awaits review");
      journal.write(four);
      await tab.at("four");
    },
  ],
]);

pageTest("an item can be read on the page", [
  [
    "prose has its line breaks and its direction, and the conversation is in order",
    [
      doubtful(`Hello "there",\n\n${HEBREW}\nsafe\u202eevil`, {
        tool_calls: [call],
        messages: [
          { role: "system", text: LETTER.repeat(3), calls: [] },
          { role: "user", text: `<i>Where is it?</i> ${KEY}`, calls: [] },
          { role: "assistant", text: "Let me look.", calls: [call] },
        ],
      }),
      doubtful(HEBREW, { case: "hebrew" }),
    ],
    async ({ open }) => {
      const tab = await open();
      const answer = tab.page.locator("pre.prose", { hasText: "Hello" });
      assert.equal(await answer.innerText(), `Hello "there",\n\n${HEBREW}\nsafe\\u202eevil`);
      const [latin, hebrew] = await answer.evaluate((node, starts) =>
        starts.map((start) => {
          const range = new Range();
          range.setStart(node.firstChild, node.textContent.indexOf(start));
          range.setEnd(node.firstChild, range.startOffset + 1);
          const [letter, box] = [range, node].map((one) => one.getBoundingClientRect());
          return Math.round((letter.x - box.x) / box.width);
        }), ["Hello", HEBREW]);
      assert.deepEqual([latin, hebrew], [0, 1]);
      await tab.shows("#queue li:last-child .preview:dir(rtl)");

      assert.deepEqual((await tab.texts(".talk > *")).slice(1), [
        "user<i>Where is it?</i> [masked:anthropic-api-key]",
        "assistantLet me look.",
        'calls find_order{"id": 7}',
        "find_order gavein transit",
      ]);
      assert.ok(await tab.page.isHidden(".system pre"));
      await tab.page.click(".system summary");
      await tab.shows(".system pre", "Dear customer");
      await tab.page.fill("#search", KEY.slice(-12));
      await tab.shows("#range", "No item matches");
    },
  ],
  [
    "its requests are shown, and a rejection can be of them",
    [doubtful("Paid.", { requests: [request("POST", "/<b>pay</b>", { amount: 43, key: KEY })] })],
    async ({ open }) => {
      const tab = await open();
      await tab.shows(
        "section",
        /^RequestsPOST \(200\).*<b>pay<\/b> \{"amount": 43, "key": "\[masked/,
      );
      assert.equal(await tab.page.inputValue("#wrong"), "calls");
    },
  ],
  [
    "its reasons show what was expected, and the reviewer's name outlasts a change of port",
    [doubtful("Sydney", {
      routing_reasons: ["equals: result is not the expected value"],
      problems: [{
        rule: "equals",
        message: "result is not the expected value",
        evidence: [{ label: "expected", text: '"Canberra"' }],
      }],
    })],
    async ({ open, scratch }) => {
      const tab = await open();
      await tab.shows("section", /Why it is here.*not the expected valueexpected"Canberra"/);
      await tab.page.fill("#reviewer", "Zoë; a+b=100%");
      await using restarted = await serving(scratch);
      await tab.page.goto(restarted.url);
      await tab.at("capital");
      assert.equal(await tab.page.inputValue("#reviewer"), "Zoë; a+b=100%");
    },
  ],
  [
    "rows tell the outputs of one case apart",
    [doubtful(`${LETTER}We will refund it.`), doubtful(`${LETTER}We will replace it.`), doubtful()],
    async ({ open }) => {
      const tab = await open();
      await tab.shows("#queue button");
      assert.deepEqual(await tab.texts("#queue i, #queue .preview"), [
        " output 1 of 3",
        "…We will refund it. (confidence 0.4)",
        " output 2 of 3",
        "…We will replace it. (confidence 0.4)",
        " output 3 of 3",
        "Sydney (confidence 0.4)",
      ]);
    },
  ],
  [
    "at 200% zoom, and on a phone, the item has most of the window",
    [doubtful(LETTER.repeat(20), { case: "long" }), ...named("short")],
    async ({ open, states }) => {
      const tab = await open();
      for (const [width, height] of [[640, 360], [960, 470], [320, 568]]) {
        await tab.page.setViewportSize({ width, height });
        await tab.page.evaluate("main.scrollTop = document.documentElement.scrollTop = 200");
        const seen = await tab.page.evaluate(() =>
          Array.from(
            { length: innerHeight },
            (_, y) => document.elementFromPoint(innerWidth - 60, y),
          )
            .filter((node) => node?.closest("#item")).length
        );
        assert.ok(seen > height * 0.75, `${seen} of ${height} pixels`);
        assert.equal(await tab.page.evaluate("document.documentElement.scrollWidth"), width);
        const { y } = await tab.page.locator("#approve").boundingBox();
        assert.ok(y > 0 && y < height);
      }
      await tab.page.click("#unfold");
      await tab.press("a");
      await tab.page.click("#queue button:has-text('short')");
      await tab.at("short");
      assert.ok(await tab.page.isHidden("#queue"));
      assert.deepEqual(states(), ["pending", "pending"]);
    },
  ],
]);
