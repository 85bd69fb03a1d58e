import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";

/** The headless shell is the same engine without a window's furniture, and opens a page for much less. */
const NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
const NO_CALLS_HOME = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

/** `CHROMIUM_PATH` is taken on trust, so that a wrong one fails the tests rather than skipping them. */
export const CHROMIUM =
  process.env.CHROMIUM_PATH ||
  NAMES.flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name))).find(
    existsSync,
  );

export function launchBrowser(): Promise<Browser> {
  return chromium.launch({ executablePath: CHROMIUM, args: NO_CALLS_HOME });
}

/** A page for one test, which fails if it logs an error, opens a dialog or asks another origin for anything. */
export async function openPage(browser: Browser, baseURL: string, options: BrowserContextOptions = {}): Promise<Page> {
  const context = await browser.newContext({ baseURL, ...options });
  const page = await context.newPage();
  const faults: string[] = [];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(`A dialog opened: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (request) => request.url().startsWith(baseURL) || faults.push(`It asked for ${request.url()}`));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  return page;
}

/** What axe finds, of any impact, and whether the page scrolls sideways. */
export async function flawsOf(page: Page): Promise<string[]> {
  await page.evaluate(axe.source);
  return page.evaluate(async () => {
    const { violations } = await window.axe.run({ resultTypes: ["violations"] });
    const flaws = violations.map(({ id, impact, nodes }) => `${impact} ${id} at ${nodes[0].target}`);
    return document.documentElement.scrollWidth > window.innerWidth ? [...flaws, "It scrolls sideways"] : flaws;
  });
}
