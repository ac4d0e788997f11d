/** Drives page.ts, for the tests of the view and for the pictures that are made with it. */

import { execFileSync } from "node:child_process";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import type { Look } from "../../../clients/web/src/view/look";
import { type Daemon, startBrowser, startDaemon } from "../browser/rig";
import { Print } from "./print";

const ESBUILD = "clients/web/node_modules/.bin/esbuild";
const BUNDLE = ["tests/web/studio/page.ts", "--bundle", "--loader:.glsl=text", "--minify", "--log-level=warning"];

/** A frame of a session. */
export interface Moment {
  id: string;
  frame: number;
}

interface Encoding {
  /** To show first. Given here it is drawn once, where showing it beforehand would draw it twice. */
  frame?: number;
  shrink?: number;
  /** From 0 to 1. */
  quality?: number;
}

/** A daemon, and a page with a bare viewer. */
export class Studio {
  /** Errors in the page's console, shaders' among them. */
  private readonly complaints: string[] = [];

  private constructor(
    private readonly daemon: Daemon,
    private readonly browser: Browser,
    readonly page: Page,
  ) {
    page.on("console", (message) => message.type() === "error" && this.complaints.push(message.text()));
    page.on("pageerror", (error) => this.complaints.push(error.message));
  }

  static async start(options: BrowserContextOptions): Promise<Studio> {
    const content = execFileSync(ESBUILD, BUNDLE, { encoding: "utf8", maxBuffer: 2 ** 24 });
    const browser = await startBrowser();
    const page = await (await browser.newContext({ ...options, bypassCSP: true })).newPage();
    const studio = new Studio(await startDaemon(), browser, page);
    await page.route("**/favicon.ico", (route) => route.fulfill({ status: 204 }));
    await page.goto(`${studio.daemon.url}healthz`); // any page of the daemon's origin
    await page.addScriptTag({ content });
    return studio;
  }

  /** Runs a scene up to a time, in seconds. */
  async run(scene: { time: { fps: number } }, seconds: number): Promise<Moment> {
    const { id } = await this.daemon.post(scene, "?paused=true&record=true");
    const frame = Math.round(seconds * scene.time.fps);
    if (frame > 0) await this.daemon.ask(`v1/sessions/${id}/step?frames=${frame}`, { method: "POST" });
    return { id, frame };
  }

  async runBuiltIn(name: string, seconds: number): Promise<Moment> {
    return this.run(await this.daemon.ask(`v1/scenes/${name}`), seconds);
  }

  /** Puts the frame on a new viewer. */
  open(moment: Moment): Promise<void> {
    return this.page.evaluate(({ id, frame }) => setUpEasel(id).then(() => easel.show(frame)), moment);
  }

  /** Resolves once the page has been told. */
  async prefer(colorScheme: "dark" | "light"): Promise<void> {
    await this.page.emulateMedia({ colorScheme });
    await this.page.waitForFunction((scheme) => toldScheme === scheme, colorScheme);
  }

  setPose(pose: number[]): Promise<void> {
    return this.page.evaluate((pose) => {
      easel.viewer.pose = pose;
    }, pose);
  }

  setLook(look: Partial<Look>): Promise<void> {
    return this.page.evaluate((look) => easel.viewer.setLook(look), look);
  }

  /** The picture as a file, such as one of type image/png. */
  async encode(type: string, options: Encoding = {}): Promise<Buffer> {
    const dataUrl = await this.page.evaluate(
      async ({ type, frame, shrink, quality }) => {
        if (frame !== undefined) await easel.show(frame);
        return (await easel.copy(shrink)).toDataURL(type, quality);
      },
      { type, ...options },
    );
    this.checkConsole();
    return Buffer.from(dataUrl.slice(dataUrl.indexOf(",") + 1), "base64");
  }

  async print(): Promise<Print> {
    const [base64, width] = await this.page.evaluate(async () => [await easel.bytes(), innerWidth] as const);
    this.checkConsole();
    return new Print(Buffer.from(base64, "base64"), width);
  }

  async stop(): Promise<void> {
    await this.browser.close();
    await this.daemon.stop();
  }

  private checkConsole(): void {
    if (this.complaints.length > 0) throw new Error(this.complaints.splice(0).join("\n"));
  }
}

/** The body of a program that makes pictures. */
export async function inStudio(options: BrowserContextOptions, work: (studio: Studio) => Promise<void>): Promise<void> {
  const studio = await Studio.start(options);
  await work(studio).finally(() => studio.stop());
}
