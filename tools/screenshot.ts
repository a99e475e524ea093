/**
 * Takes the README's picture of the HTML report. It needs Chromium, as the browser tests do.
 *
 * usage: deno run --allow-all tools/screenshot.ts
 */

import { check, render } from "../mod.ts";
import { closeBrowser, withPage } from "../tests/support/browser.ts";

const report = await check("examples/support-agent.suite.yaml", {
  recordings: ["examples/regressions/support-agent.recordings.json"],
  samples: true,
});
await withPage(async (page) => {
  await page.setContent(await render(report, "html"));
  await page.screenshot({ path: "docs/report.png", fullPage: true });
}, { viewport: { width: 1140, height: 600 } });
await closeBrowser();
