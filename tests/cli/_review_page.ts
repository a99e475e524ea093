import assert from "node:assert/strict";
import { openReviews } from "../../mod.ts";
import { doubtful, withLogs } from "../features/journal/_logs.ts";
import { CHROMIUM, newContext } from "../support/browser.ts";
import { openTab, PATIENCE_MS, serving } from "../support/review_page.ts";

/** An item for each name, which is also that of its case. */
export const named = (...names) => names.map((name) => doubtful(`${name}?`, { case: name }));

export const isSave = (request) => request.method() === "POST";
export const isLoad = (request) => request.method() === "GET" && /items\/\w+$/.test(request.url());

export async function exported(reviews) {
  return (await reviews.export()).suite.cases.map((one) => one.assert);
}

export async function correct(tab, text, key = "r") {
  await tab.press("c");
  await tab.page.keyboard.insertText(text);
  await tab.press("Escape", key);
}

/** One test of steps. Each step is `[name, logs, work]`, and has its own server and profile. */
export function pageTest(title, steps) {
  Deno.test(title, { ignore: !CHROMIUM }, async (test) => {
    for (const [name, logs, work] of steps) {
      await test.step(name, async () => {
        using scratch = withLogs(logs);
        await using server = await serving(scratch);
        await using context = await newContext();
        context.setDefaultTimeout(PATIENCE_MS);
        const faults = [];
        const reviews = await openReviews(scratch.path("logs"));
        await work({
          logs,
          scratch,
          server,
          reviews,
          states: () => reviews.list({ all: true }).items.map(({ state }) => state),
          standing: (at) => reviews.show(logs[at].run_id).decisions.at(-1),
          open: (hash = "") => openTab(context, server.url + hash, faults),
        });
        assert.deepEqual(faults, []);
      });
    }
  });
}
