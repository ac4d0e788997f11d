/** Draws the gallery's thumbnails: those of the scenes that are named as arguments, or else all. */

import { writeFileSync } from "node:fs";
import { thumbnailFile } from "../../../clients/web/src/thumbnails";
import moments from "../../../clients/web/src/thumbnails/moments.json";
import { inStudio } from "./studio";

const FOLDER = "clients/web/src/thumbnails";
/** Drawn at twice their size, which smooths the liquid's outline. */
const DRAWN = { width: 1120, height: 700 };
const SAVED = { shrink: 2, quality: 0.8 };

interface Shot {
  time: number;
  pose?: number[];
}

const named = process.argv.slice(2);

inStudio({ viewport: DRAWN }, async (studio) => {
  for (const [name, { time, pose }] of Object.entries<Shot>(moments)) {
    if (named.length > 0 && !named.includes(name)) continue;
    await studio.open(await studio.runBuiltIn(name, time));
    if (pose) await studio.setPose(pose);
    for (const colorScheme of ["dark", "light"] as const) {
      await studio.prefer(colorScheme);
      const file = `${FOLDER}/${thumbnailFile(name, colorScheme)}`;
      writeFileSync(file, await studio.encode("image/webp", SAVED));
      console.log(`  DRAW   ${file}`);
    }
  }
});
