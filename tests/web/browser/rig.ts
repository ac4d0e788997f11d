/** A daemon of the test's own, and Chromium to look at it with. */

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";

export async function startDaemon(token = "") {
  const data = mkdtempSync(join(tmpdir(), "drench-browser-"));
  const child = spawn(process.env.DRENCH ?? "build/drench", ["serve", "--listen", "127.0.0.1:0", "--data", data], {
    env: { ...process.env, DRENCH_TOKEN: token },
  });
  const exited = once(child, "exit");
  const url = await new Promise((resolve, reject) => {
    let said = "";
    const hear = (text) => {
      said += text;
      const address = /(http:\/\/127\.0\.0\.1:\d+)\D/.exec(said);
      if (address) resolve(`${address[1]}/`);
    };
    child.stdout.on("data", hear);
    child.stderr.on("data", hear);
    exited.then(() => reject(new Error(`the daemon ended: ${said}`)), reject);
  });

  const ask = async (path, options = {}) => {
    const response = await fetch(url + path, {
      ...options,
      headers: token ? { Authorization: `Bearer ${token}` } : {},
    });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.status === 204 ? null : response.json();
  };
  return {
    url,
    ask,
    post: (scene, query = "") => ask(`v1/sessions${query}`, { method: "POST", body: JSON.stringify(scene) }),
    async stop() {
      child.kill();
      await exited;
      rmSync(data, { recursive: true, force: true });
    },
  };
}

/** WebGL runs in software, so that every machine draws the same. */
export function startBrowser(...args) {
  const program = process.env.CHROMIUM || "chromium";
  const executablePath = execFileSync("sh", ["-c", 'command -v "$0"', program], { encoding: "utf8" }).trim();
  return chromium.launch({
    executablePath,
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic", ...args],
  });
}

/** Counts the canvas's pixels that are blue, orange and light grey, and gives each kind's mean height from 0 to 1. */
export async function paintOn(page) {
  const png = (await page.locator("canvas").screenshot()).toString("base64");
  const blank = await page.context().newPage();
  const paint = await blank.evaluate(async (base64) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    const find = (matches) => {
      let pixels = 0;
      let heights = 0;
      for (let at = 0; at < data.length; at += 4) {
        if (!matches(data[at], data[at + 2])) continue;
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
