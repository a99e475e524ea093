import assert from "node:assert/strict";
import { doubtful, runLog } from "../features/journal/_logs.ts";
import { correct, exported, isLoad, isSave, named, pageTest } from "./_review_page.ts";

pageTest("nothing that is typed on the page is lost or misread", [
  [
    "letters typed during a slow save decide nothing, even those that come after it",
    named("one", "two", "three"),
    async ({ open, states }) => {
      const tab = await open();
      const save = tab.delay(isSave);
      await tab.press("a");
      await save.held;
      await tab.shows("#status", "Saving one");
      await tab.press(..."ra");
      save.release();
      const busy = tab.page.locator('#item[aria-busy="true"]');
      while (await busy.count() > 0) await tab.press("r");
      await tab.press(..."are area");
      await tab.shows("#status", "too soon");
      await tab.pause();
      assert.deepEqual(states(), ["approved", "pending", "pending"]);
      // The page's own timer keeps this a double stroke, however busy the machine is.
      await tab.page.evaluate(() => {
        const strike = () =>
          document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "r", bubbles: true }));
        for (const delay of [0, 200, 500, 900]) setTimeout(strike, delay);
      });
      await tab.at("three");
      await tab.pause();
      assert.deepEqual(states(), ["approved", "rejected", "pending"]);
    },
  ],
  [
    "a note that is begun while an item loads goes to that item, whole",
    named("one", "two", "three"),
    async ({ open, states, standing }) => {
      const tab = await open();
      const load = tab.delay(isLoad);
      await tab.press("n", ..."first", "Escape", "j", "n", ..."a rare");
      await load.held;
      load.release();
      await tab.at("two");
      const save = tab.delay(isSave);
      await tab.press(..." error", "Escape", "r");
      await save.held;
      await tab.press("c", ..."Can");
      save.release();
      await tab.at("three");
      await tab.press(..."berra", "Escape", "r");
      await tab.at("one");
      assert.equal(await tab.page.inputValue("#note"), "first");
      assert.deepEqual(states(), ["pending", "rejected", "rejected"]);
      assert.deepEqual([standing(1).note, standing(1).corrected], ["a rare error", undefined]);
      assert.deepEqual(standing(2).corrected, { result: "Canberra" });

      const last = tab.delay(isSave);
      await tab.press("a");
      await last.held;
      await tab.press("n", ..."and also");
      last.release();
      await tab.shows("#status", "one is approved");
      assert.ok(await tab.page.isVisible("#note"));
      assert.equal(await tab.page.inputValue("#note"), "and also");
    },
  ],
  [
    "a reload keeps each tab's name, drafts, search and place",
    named("one", "two").concat(doubtful("line\n".repeat(200), { case: "two-long" })),
    async ({ open, server, standing }) => {
      const [tab, other] = [await open(), await open()];
      await tab.page.fill("#reviewer", "first");
      await other.page.reload();
      await other.at("one");
      assert.equal(await other.page.inputValue("#reviewer"), "tester");
      await other.page.fill("#reviewer", "second");
      await tab.page.fill("#note", "for one");
      await tab.page.fill("#search", "two");
      await tab.page.click("#queue button:has-text('two-long')");
      await tab.at("two-long");
      await tab.page.fill("#corrected", "[1]");
      await tab.page.selectOption("#notation", "json");
      await tab.page.evaluate("main.scrollTop = 1500");
      await tab.page.reload();
      await tab.at("two-long");
      const values = ["#reviewer", "#search", "#corrected"].map((one) => tab.page.inputValue(one));
      assert.deepEqual(await Promise.all(values), ["first", "two", "[1]"]);
      assert.equal(await tab.page.evaluate("main.scrollTop"), 1500);
      await tab.page.goBack();
      await tab.at("one");
      assert.equal(await tab.page.inputValue("#note"), "for one");
      await tab.page.goForward();
      await tab.at("two-long");
      await tab.press("r");
      await tab.at("two");
      assert.deepEqual([standing(2).reviewer, standing(2).corrected], ["first", { result: [1] }]);
      assert.equal(await (await open()).page.inputValue("#reviewer"), "second");

      await server.stop();
      await tab.shows("#offline");
      await tab.press("n", ..."kept", "Escape", "a");
      await tab.shows("#status", /may not have been saved.*does not answer/);
      assert.equal(await tab.page.inputValue("#note"), "kept");
    },
  ],
  [
    "deciding again keeps the correction, unless it is dropped",
    named("one", "two"),
    async ({ open, reviews, standing }) => {
      const tab = await open();
      const back = async () => {
        await tab.at("two");
        await tab.press("k");
        await tab.at("one");
      };
      await correct(tab, "Canberra");
      await back();
      await tab.press("n", ..."why", "Escape", "c");
      assert.equal(await tab.page.inputValue("#corrected"), "Canberra");
      await tab.press("Escape", "r");
      await back();
      assert.equal(standing(0).note, "why");
      assert.deepEqual(await exported(reviews), [{ equals: { result: "Canberra" } }]);

      await tab.press("a");
      await tab.shows("dialog[open]", "dropped from the export");
      await tab.press("Escape");
      await tab.page.check("#drop");
      await tab.page.click("#reject");
      await back();
      assert.deepEqual(await exported(reviews), [{ not_equals: { result: "one?" } }]);
    },
  ],
  [
    "a correction is the answer itself, and keeps its type",
    [
      doubtful({ result: "lost", score: 1 }, { case: "nested" }),
      doubtful('{"result": "old"}', { case: "like-json" }),
      doubtful("see the list", { case: "text" }),
      runLog({ case: "lines", harness: false, actual: "a\r\nb\r\n" }),
      runLog({ case: "none", actual: null, error: "timed out" }),
      doubtful(1968, { case: "number" }),
    ],
    async ({ open, reviews }) => {
      const tab = await open();
      for (
        const [name, typed] of [
          ["nested", '{"result": "won"}'],
          ["like-json", '{"result": "new"}'],
          ["text", '["a"] \n'],
          ["lines", "a\nc\n"],
          ["none", "4"],
          ["number", "about 1969"],
        ]
      ) {
        await tab.at(name);
        await correct(tab, typed);
      }
      await tab.shows("#status", "not valid JSON");
      await tab.page.selectOption("#notation", "text");
      await tab.page.click("#reject");
      await tab.shows("#done", "Nothing awaits review");
      assert.deepEqual((await exported(reviews)).map(({ equals }) => equals), [
        { result: { result: "won" } },
        { result: '{"result": "new"}' },
        { result: '["a"]' },
        { $: "a\r\nc\r\n" },
        { result: 4 },
        { result: "about 1969" },
      ]);
    },
  ],
]);
