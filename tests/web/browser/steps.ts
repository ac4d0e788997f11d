/** What the tests of the dashboard's pages have in common. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import type { Browser, BrowserContextOptions, FrameLocator, Page } from "playwright-core";
import { type Daemon, startBrowser, startDaemon } from "./rig";

const PATIENCE_MILLISECONDS = 90_000;

/** Wide enough for both side panels. */
export const WIDE = { viewport: { width: 1240, height: 420 } };

let sharedBrowser: Promise<Browser> | undefined;
after(async () => (await sharedBrowser)?.close());

interface Conditions {
  /** Errors that the console may show. */
  expected?: RegExp;
  token?: string;
  /** Drawing in software is most of a test's cost, so one that does not look at the picture goes without. */
  webgl?: boolean;
  context?: BrowserContextOptions;
}

function withholdWebGl(): void {
  const real = HTMLCanvasElement.prototype.getContext;
  Object.assign(HTMLCanvasElement.prototype, {
    getContext(this: HTMLCanvasElement, kind: string) {
      return kind === "webgl2" ? null : real.call(this, kind);
    },
  });
}

/** Runs `body` with a new daemon and page. Whatever else the page complains of fails the test. */
export function browserTest(
  name: string,
  body: (daemon: Daemon, page: Page) => Promise<void>,
  { expected = /^$/, token = "", webgl = true, context }: Conditions = {},
): void {
  test(name, async (run) => {
    sharedBrowser ??= startBrowser();
    const profile = await (await sharedBrowser).newContext({
      viewport: { width: 800, height: 420 },
      colorScheme: "dark",
      permissions: ["clipboard-read", "clipboard-write"],
      ...context,
    });
    const daemon = await startDaemon(token);
    run.after(() => profile.close().finally(daemon.stop));
    const complaints: string[] = [];
    profile.setDefaultTimeout(PATIENCE_MILLISECONDS);
    profile.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
    profile.on("weberror", (thrown) => complaints.push(thrown.error().message));
    if (!webgl) await profile.addInitScript(withholdWebGl);
    await body(daemon, await profile.newPage());
    assert.deepEqual(
      complaints.filter((text) => !expected.test(text)),
      [],
    );
  });
}

/** Reads a value again and again until it will do. */
export async function until<T>(read: () => Promise<T>, willDo: (value: T) => unknown): Promise<T> {
  for (const start = Date.now(); ; await sleep(30)) {
    const value = await read();
    if (willDo(value)) return value;
    assert.ok(Date.now() - start < PATIENCE_MILLISECONDS, `${willDo} never held for ${JSON.stringify(value)}`);
  }
}

export async function finished(daemon: Daemon, scene: object) {
  const { links } = await daemon.post(scene, "?pace=fast");
  return until(
    () => daemon.ask(links.self),
    ({ state }) => state === "finished",
  );
}

export const drawn = (page: Page | FrameLocator, frame?: number) =>
  page.locator(frame === undefined ? "canvas[data-frame]" : `canvas[data-frame="${frame}"]`).waitFor();

export const says = (page: Page, text: string | RegExp) => page.getByRole("alert").filter({ hasText: text }).waitFor();

export const shows = (page: Page, selector: string, hasText: string | RegExp) =>
  page.locator(selector, { hasText }).first().waitFor();

export const press = (page: Page | FrameLocator, name: string | RegExp) =>
  page.getByRole("button", { name, exact: true }).click();

export async function choose(page: Page, menu: string, item: string): Promise<void> {
  await page.locator("summary", { hasText: menu }).click();
  await page
    .getByRole("button")
    .filter({ has: page.getByText(item, { exact: true }) })
    .click();
}

/** The path of the session that the page shows. */
export async function sessionOn(page: Page): Promise<string> {
  await page.waitForURL(/#\/sessions\/\w+/);
  return `v1/sessions/${/#\/sessions\/(\w+)/.exec(page.url())?.[1]}`;
}

export async function savedBy(page: Page, deed: () => Promise<void>): Promise<{ name: string; bytes: Buffer }> {
  const [download] = await Promise.all([page.waitForEvent("download"), deed()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

export async function copied(page: Page, what: string): Promise<string> {
  await shows(page, ".toast", `Copied ${what}`);
  return page.evaluate(() => navigator.clipboard.readText());
}

/** Gives a function that takes the numbers of the frames that have been drawn since it was last called. */
export async function noteDraws(page: Page): Promise<() => Promise<number[]>> {
  await page.addInitScript(() => {
    const frames: number[] = [];
    const note = () => frames.push(Number(document.querySelector("canvas[data-frame]")?.getAttribute("data-frame")));
    new MutationObserver(note).observe(document, { subtree: true, attributeFilter: ["data-frame"] });
    Object.assign(window, { takeDraws: () => frames.splice(0) });
  });
  return () => page.evaluate("takeDraws()");
}
