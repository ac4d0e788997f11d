/** A daemon of the test's own, and Chromium to look at it with. */

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium, type Page } from "playwright-core";

/** Resolves once it listens. */
async function serve(port: string, data: string, token: string) {
  const child = spawn(
    process.env.DRENCH ?? "build/drench",
    ["serve", "--listen", `127.0.0.1:${port}`, "--data", data],
    {
      env: { ...process.env, DRENCH_TOKEN: token },
    },
  );
  const exited = once(child, "exit");
  const url = await new Promise<string>((resolve, reject) => {
    let said = "";
    const hear = (text: Buffer) => {
      said += text;
      const address = /(http:\/\/127\.0\.0\.1:\d+)\D/.exec(said);
      if (address) resolve(`${address[1]}/`);
    };
    child.stdout.on("data", hear);
    child.stderr.on("data", hear);
    exited.then(() => reject(new Error(`the daemon ended: ${said}`)), reject);
  });
  const end = async (signal?: NodeJS.Signals) => {
    child.kill(signal);
    await exited;
  };
  return { url, end };
}

export type Daemon = Awaited<ReturnType<typeof startDaemon>>;

export async function startDaemon(token = "") {
  const data = mkdtempSync(join(tmpdir(), "drench-browser-"));
  let server = await serve("0", data, token);
  const { url } = server;
  const ask = async (path: string, options: RequestInit = {}) => {
    const response = await fetch(url + path, {
      ...options,
      headers: { Connection: "close", ...(token && { Authorization: `Bearer ${token}` }) },
    });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.status === 204 ? null : response.json();
  };
  return {
    url,
    ask,
    post: (scene: object, query = "") => ask(`v1/sessions${query}`, { method: "POST", body: JSON.stringify(scene) }),
    crash: () => server.end("SIGKILL"),
    /** At the same address, and with the same data. */
    async restart() {
      server = await serve(new URL(url).port, data, token);
    },
    async stop() {
      await server.end();
      rmSync(data, { recursive: true, force: true });
    },
  };
}

/** WebGL runs in software, so that every machine draws the same. */
export function startBrowser(...args: string[]) {
  const program = process.env.CHROMIUM || "chromium";
  const executablePath = execFileSync("sh", ["-c", 'command -v "$0"', program], { encoding: "utf8" }).trim();
  return chromium.launch({
    executablePath,
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic", ...args],
  });
}

/** Counts the canvas's pixels that are blue, orange and light grey, and gives each kind's mean height from 0 to 1. */
export async function paintOn(page: Page) {
  const png = (await page.locator(".viewport canvas").screenshot()).toString("base64");
  const blank = await page.context().newPage();
  const paint = await blank.evaluate(async (base64) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]));
    const context = new OffscreenCanvas(image.width, image.height).getContext(
      "2d",
    ) as OffscreenCanvasRenderingContext2D;
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    const find = (matches: (red: number, blue: number) => boolean) => {
      let pixels = 0;
      let heights = 0;
      for (let at = 0; at < data.length; at += 4) {
        if (!matches(data[at] ?? 0, data[at + 2] ?? 0)) continue;
        pixels++;
        heights += 1 - at / 4 / image.width / image.height;
      }
      return { pixels, height: heights / pixels };
    };
    return {
      water: find((red, blue) => blue > red + 70),
      cloth: find((red, blue) => red > blue + 50),
      solid: find((red, blue) => red > 80 && Math.abs(blue - red) < 40),
    };
  }, png);
  await blank.close();
  return paint;
}
