/** Drives page.ts, for the tests of the view and for the pictures that are made with it. */

import { execFileSync } from "node:child_process";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";

const BUNDLE = ["tests/web/studio/page.ts", "--bundle", "--loader:.glsl=text", "--minify", "--log-level=warning"];

export interface Studio {
  page: Page;
  /** Errors in the page's console, shaders' among them. */
  complaints: string[];
  /** Puts a frame of a session on a new viewer. */
  open(id: string, frame: number): Promise<void>;
  /** The picture as a file, such as one of type image/png. */
  encode(type: string, options?: { shrink?: number; quality?: number }): Promise<Buffer>;
}

/** `url` is the daemon's root. */
export async function openStudio(browser: Browser, url: string, options: BrowserContextOptions): Promise<Studio> {
  const content = execFileSync("clients/web/node_modules/.bin/esbuild", BUNDLE, {
    encoding: "utf8",
    maxBuffer: 2 ** 24,
  });
  const page = await (await browser.newContext({ ...options, bypassCSP: true })).newPage();
  await page.route("**/favicon.ico", (route) => route.fulfill({ status: 204 }));
  await page.goto(`${url}healthz`); // any page of the daemon's origin
  const complaints: string[] = [];
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  await page.addScriptTag({ content });
  return {
    page,
    complaints,
    open: (id, frame) => page.evaluate(({ id, frame }) => setUpEasel(id).then(() => easel.show(frame)), { id, frame }),
    async encode(type, { shrink, quality } = {}) {
      const dataUrl = await page.evaluate(
        async ({ type, shrink, quality }) => (await easel.copy(shrink)).toDataURL(type, quality),
        { type, shrink, quality },
      );
      return Buffer.from(dataUrl.slice(dataUrl.indexOf(",") + 1), "base64");
    },
  };
}
