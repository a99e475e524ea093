import assert from "node:assert/strict";
import { acting, call, doubtful, runLog } from "../features/journal/_logs.ts";
import { named, pageTest } from "./_review_page.ts";

const isSave = (request) => request.method() === "POST";
const isLoad = (request) => request.method() === "GET" && /items\/\w+$/.test(request.url());

async function exported(reviews) {
  return (await reviews.export()).suite.cases.map((one) => one.assert);
}

async function correct(tab, text, key = "r") {
  await tab.press("c");
  await tab.page.keyboard.insertText(text);
  await tab.press("Escape", key);
}

pageTest("two reviewers share the page", [
  [
    "the next item is one that is pending now, and overruling is deliberate and told",
    named("one", "two", "three"),
    async ({ open, states, standing }) => {
      const [first, second] = [await open(), await open()];
      await first.page.fill("#reviewer", "first");
      await first.press("Escape");
      await second.page.fill("#reviewer", "second");
      await second.press("Escape", "j");
      await second.at("two");
      await second.press("n", ..."wrong", "Escape");
      await correct(second, "Canberra");
      await second.at("three");

      await first.press("a");
      await first.at("three");
      await first.press("k");
      await first.at("two");
      await first.shows("#standing", /rejected by second.*wrong.*Canberra/s);
      await first.press("a", "a", ..."road");
      await first.shows("dialog[open]", /rejected by second.*wrong.*Canberra.*dropped from/s);
      await first.press("Enter");
      await first.page.locator("dialog").waitFor({ state: "hidden" });
      assert.deepEqual(states(), ["approved", "rejected", "pending"]);

      await first.pause();
      await first.press("a", "O");
      await first.at("three");
      assert.deepEqual([standing(1).state, standing(1).reviewer], ["approved", "first"]);
      await second.shows("#overruled", /Your rejection of two was overruled.*approved by first/);
      assert.ok(await first.page.isHidden("#overruled"));
      await second.page.reload();
      await second.page.click("#overrulings button");
      await second.shows("#sections", /rejected by second.*\(overruled\).*Canberra/s);
      await second.page.click("#dismiss");
      await second.page.reload();
      await second.shows("#queue button");
      assert.ok(await second.page.isHidden("#overruled"));
    },
  ],
  [
    "it is the same under one name, but a tab may change its own mind",
    named("one", "two", "three"),
    async ({ open, states }) => {
      const [first, second] = [await open(), await open()];
      await first.press("a");
      await first.at("two");
      await first.press("k");
      await first.at("one");
      await first.press("r");
      await first.at("two");
      assert.equal(states()[0], "rejected");

      await second.shows("#state", "rejected");
      await second.page.click("#approve");
      await second.page.click("#overrule");
      await second.at("two");
      await first.shows("#overruled", "Your rejection of one was overruled");
      assert.ok(await second.page.isHidden("#overruled"));

      // The notice outlasts a second decision under that name, and a change of name.
      await second.press("k");
      await second.at("one");
      await correct(second, "Canberra", "a");
      await first.shows("#overruled", /Your rejection of one.*with a correction/);
      await first.page.fill("#reviewer", "first");
      await first.page.reload();
      await first.shows("#overruled", "Your rejection of one");
    },
  ],
  [
    "a correction of an approval, and the loss of a note, are told too",
    named("one", "two", "three"),
    async ({ open, logs, reviews }) => {
      const tab = await open();
      await tab.press("a");
      await tab.at("two");
      await tab.press("n", ..."rude", "Escape", "r");
      await tab.at("three");
      reviews.approve(logs[0].run_id, { reviewer: "other", corrected: "Canberra" });
      reviews.reject(logs[1].run_id, { reviewer: "other" });
      await tab.shows("#overruled", /Your approval of one was overruled.*with a correction/);
      await tab.shows("#overruled", /Your note on two was overruled: it is rejected by other/);
    },
  ],
  [
    "a decision that comes in during a slow save, or a slow load, is not overruled",
    named("one", "two", "three", "four"),
    async ({ open, logs, reviews, states, standing }) => {
      const tab = await open();
      const save = tab.delay(isSave);
      await tab.press("n", ..."mine", "Escape", "a");
      await save.held;
      reviews.reject(logs[0].run_id, { reviewer: "other" });
      save.release();
      await tab.shows("#status", /Not saved: someone else.*rejected by other/);
      assert.equal(await tab.page.inputValue("#note"), "mine");

      await tab.press("a");
      reviews.reject(logs[0].run_id, { reviewer: "third" });
      await tab.press("O");
      await tab.shows("#status", /Not saved: someone else.*rejected by third/);

      const { id } = reviews.show(logs[1].run_id);
      const load = tab.delay((request) => request.url().endsWith(`items/${id}`));
      await tab.press("a", "O");
      await load.held;
      reviews.reject(id, { reviewer: "other" });
      load.release();
      await tab.at("three");
      assert.deepEqual(states(), ["approved", "rejected", "pending", "pending"]);
      assert.equal(standing(0).note, "mine");
    },
  ],
]);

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

pageTest("a slip on the page does no harm", [
  [
    "words that are typed outside a field decide nothing and undo nothing",
    named("one", "two", "three"),
    async ({ open, states }) => {
      const tab = await open();
      await tab.press("a");
      await tab.at("two");
      for (const words of ["amount is wrong", "a refund", "Refund", "unclear"]) {
        await tab.page.keyboard.type(words);
        await tab.pause();
        assert.deepEqual(states(), ["approved", "pending", "pending"]);
      }
      assert.equal(await tab.page.inputValue("#note"), "");
    },
  ],
  [
    "undo goes back through the tab's decisions, after a reload too, but past nobody else's",
    named("one", "two", "three"),
    async ({ open, logs, reviews, states }) => {
      const tab = await open();
      await tab.press("n", ..."why", "Escape", "r");
      for (const name of ["two", "three"]) {
        await tab.at(name);
        await tab.press("a");
      }
      await tab.shows("#done");
      reviews.reject(logs[1].run_id, { reviewer: "tester" });
      await tab.page.reload();
      await tab.page.click("#undo");
      await tab.at("three");
      await tab.press("u");
      await tab.shows("#status", /Not undone: someone else/);
      await tab.press("u");
      await tab.at("one");
      assert.equal(await tab.page.inputValue("#note"), "why");
      assert.deepEqual(states(), ["pending", "rejected", "pending"]);
      assert.ok(await tab.page.isHidden("#undo"));
    },
  ],
  [
    "a decision whose reply is lost is known to be saved, and one that never arrived is not",
    named("one", "two"),
    async ({ open, server, states }) => {
      const tab = await open();
      let arrives = false;
      await tab.page.route(/items.*receipt/, async (route) => {
        const headers = { origin: new URL(server.url).origin };
        const request = { method: "POST", headers, body: route.request().postData() };
        if (arrives) await (await fetch(route.request().url(), request)).text();
        await route.abort();
      });
      await tab.press("a");
      await tab.shows("#status", "Not saved");
      await tab.settled();
      arrives = true;
      await tab.press("a");
      await tab.shows("#status", "one is approved");
      await tab.at("two");
      assert.deepEqual(states(), ["approved", "pending"]);
    },
  ],
  [
    "the keys work under Caps Lock, and in an Arabic or a French layout",
    named("one", "two", "three", "four"),
    async ({ open, states }) => {
      const tab = await open();
      const strike = (key, code, more = {}) =>
        tab.page.evaluate(
          (init) => document.body.dispatchEvent(new KeyboardEvent("keydown", init)),
          { key, code, bubbles: true, ...more },
        );
      const capsLock = { modifierCapsLock: true };
      await strike("A", "KeyA", capsLock);
      await tab.at("two");
      await strike("ق", "KeyR");
      await tab.at("three");
      await strike("a", "KeyQ");
      await tab.at("four");
      assert.deepEqual(states(), ["approved", "rejected", "approved", "pending"]);

      await strike("ن", "KeyK");
      await tab.at("three");
      await tab.page.fill("#reviewer", "other");
      await tab.press("Escape");
      await strike("R", "KeyR", capsLock);
      await strike("O", "KeyO", capsLock);
      await tab.pause();
      assert.equal(states()[2], "approved");
      await strike("×", "KeyO", { shiftKey: true });
      await tab.at("four");
      assert.equal(states()[2], "rejected");
    },
  ],
]);

pageTest("what an agent did is reviewed on the page", [
  [
    "other calls are another item, and a rejection says what it is for",
    [43, 99999, 7].map((amount) => acting(call("refund", { amount }))),
    async ({ open, reviews, standing }) => {
      const tab = await open();
      await tab.press("a");
      await tab.shows('#item[aria-busy="false"]', "99999");
      assert.equal(await tab.page.inputValue("#wrong"), "calls");
      await tab.page.fill("#corrected", "Sorry.");
      assert.equal(await tab.page.inputValue("#wrong"), "output");
      await tab.page.selectOption("#wrong", "both");
      await tab.page.reload();
      await tab.settled();
      await tab.page.click("#reject");
      await tab.shows("#summary", "1 rejected");
      assert.equal(standing(1).wrong, "both");
      assert.match(JSON.stringify(await exported(reviews)), /"amount":43.*"not".*99999/);
    },
  ],
]);
