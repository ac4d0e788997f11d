import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";
import { thumbnailOf } from "../../clients/web/src/thumbnails";

function prefer(isDark: boolean): void {
  Object.assign(globalThis, { matchMedia: () => ({ matches: isDark }) });
}

test("the thumbnails are those of the built-in scenes, in dark and in light", () => {
  const wanted = [true, false].flatMap((isDark) => {
    prefer(isDark);
    return readdirSync("scenes").map((file) => thumbnailOf(basename(file, ".json")));
  });
  const drawn = readdirSync("clients/web/src/thumbnails").filter((file) => file.endsWith(".webp"));
  assert.deepEqual(wanted.sort(), drawn.sort());
});

test("any other name has none", () => {
  prefer(true);
  assert.deepEqual(["mine", "constructor"].map(thumbnailOf), [undefined, undefined]);
});
