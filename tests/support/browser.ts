/** Drives a real browser: the Chromium that CHROMIUM names, or one on PATH. */

import type { BrowserContextOptions, Page } from "playwright-core";
import { findProgram } from "./programs.ts";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "chrome.exe"];

/** The browser's path. Tests that need it are ignored when there is none. */
export const CHROMIUM = Deno.env.get("CHROMIUM") ||
  findProgram(...NAMES);

/** Chromium would otherwise call home as it starts. */
const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/**
 * The address bar's pop-ups, and a spare renderer, are half the cost of every window. This list
 * takes the place of Playwright's, so it repeats those that call home or upset a test.
 */
const UNWANTED = [
  ...["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess"],
  ...["AimEnabled", "LensOverlay", "MediaRouter", "NetworkTimeServiceQuerying"],
  ...["OptimizationHints", "PreconnectToSearch", "HttpsUpgrades", "PaintHolding"],
  ...["AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose"],
  ...["AvoidCorsURLLoaderRestartOnRedirect", "HttpsFirstBalancedModeAutoEnable"],
];

/**
 * Gives `work` a page in a new browser, and closes it afterwards. `options` are those of a
 * Playwright context, such as `viewport` and `colorScheme`. A start takes about a second, so let
 * the steps of one test share it.
 */
export async function withPage<T>(
  work: (page: Page) => Promise<T>,
  options: BrowserContextOptions = {},
): Promise<T> {
  const { chromium } = await import("playwright-core");
  const args = [...QUIET, `--disable-features=${UNWANTED}`];
  const browser = await chromium.launch({ executablePath: CHROMIUM, args });
  try {
    return await work(await (await browser.newContext(options)).newPage());
  } finally {
    await browser.close();
  }
}
