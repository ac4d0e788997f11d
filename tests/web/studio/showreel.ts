/** Draws built-in scenes side by side as an animated WebP, into the file that is its argument. */

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inStudio, type Studio } from "./studio";

/** Each loops by itself, and opens at a frame that makes a good still. Widths are in pixels. */
const PANELS = [
  { scene: "tarp", width: 440, opensAt: 66, pose: [1.02, 1.14, 1.56, 0.48, 0.49, 0.5] },
  { scene: "curtain", width: 560, opensAt: 17, pose: [1.88, 1.08, 2.15, 0.89, 0.26, 0.25] },
  { scene: "honey", width: 220, opensAt: 38, pose: [0.118, 0.12, 0.2, 0.075, 0.065, 0.075] },
];
const HEIGHT = 400;
const GAP = 6;
const SECONDS = 2.5;
/** Of each frame. The scenes have 30 a second, so this is a little slower than life. */
const MILLISECONDS = 45;
const QUALITY = 78;
/** Frames are drawn this much larger, which smooths the liquid's outline. */
const SHRINK = 1.5;

/** A PNG for each frame, in base64. */
async function film(studio: Studio, { scene, width, opensAt, pose }: (typeof PANELS)[number]): Promise<string[]> {
  const end = await studio.runBuiltIn(scene, SECONDS);
  await studio.page.setViewportSize({ width: SHRINK * width, height: SHRINK * HEIGHT });
  await studio.open(end);
  await studio.setPose(pose);
  const frames: string[] = [];
  for (let count = 0; count < end.frame; count++) {
    const frame = 1 + ((opensAt - 1 + count) % end.frame);
    frames.push((await studio.encode("image/png", { frame, shrink: SHRINK })).toString("base64"));
  }
  console.log(`  DRAW   ${scene}`);
  return frames;
}

/** Runs in the browser. Takes and gives PNGs in base64. */
async function sideBySide({ pngs, gap }: { pngs: string[]; gap: number }): Promise<string> {
  const decode = (png: string) => createImageBitmap(new Blob([Uint8Array.from(atob(png), (c) => c.charCodeAt(0))]));
  const panels = await Promise.all(pngs.map(decode));
  const leftOf = (index: number) => panels.slice(0, index).reduce((left, { width }) => left + width + gap, 0);
  const size = { width: leftOf(panels.length) - gap, height: panels[0].height };
  const canvas = Object.assign(document.createElement("canvas"), size);
  for (const [index, panel] of panels.entries()) canvas.getContext("2d")?.drawImage(panel, leftOf(index), 0);
  return canvas.toDataURL().split(",")[1];
}

inStudio({ colorScheme: "dark" }, async (studio) => {
  const films: string[][] = [];
  for (const panel of PANELS) films.push(await film(studio, panel));
  const folder = mkdtempSync(join(tmpdir(), "drench-showreel-"));
  const files = films[0].map((_, frame) => join(folder, `${frame}.png`));
  for (const [frame, file] of files.entries()) {
    const pngs = films.map((frames) => frames[frame]);
    writeFileSync(file, await studio.page.evaluate(sideBySide, { pngs, gap: GAP }), "base64");
  }
  const options = ["-min_size", "-lossy", "-m", "6", "-q", String(QUALITY), "-d", String(MILLISECONDS)];
  execFileSync("img2webp", [...options, ...files, "-o", process.argv[2]]);
  rmSync(folder, { recursive: true });
});
