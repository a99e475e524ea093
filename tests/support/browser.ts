/** Drives a real browser: the Chromium that CHROMIUM names, or one on PATH. */

import type { Browser, BrowserContext, BrowserContextOptions, Page } from "playwright-core";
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

/** A start takes about a second, so the tests of a module share one browser. */
let browser: Promise<Browser> | undefined;

async function launch(): Promise<Browser> {
  const { chromium } = await import("playwright-core");
  const args = [...QUIET, `--disable-features=${UNWANTED}`];
  return await chromium.launch({ executablePath: CHROMIUM, args });
}

export async function closeBrowser(): Promise<void> {
  await (await browser)?.close();
}

Deno.test.afterAll(closeBrowser);

/** A profile that shares nothing with any other. `options` are such as `viewport` and `colorScheme`. */
export async function newContext(options: BrowserContextOptions = {}): Promise<BrowserContext> {
  return await (await (browser ??= launch())).newContext(options);
}

/** Gives `work` a page in a new context, and closes it afterwards. */
export async function withPage<T>(
  work: (page: Page) => Promise<T>,
  options: BrowserContextOptions = {},
): Promise<T> {
  await using context = await newContext(options);
  return await work(await context.newPage());
}
