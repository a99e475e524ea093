import assert from "node:assert/strict";
import { acting, call } from "../features/journal/_logs.ts";
import { correct, exported, isSave, named, pageTest } from "./_review_page.ts";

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
