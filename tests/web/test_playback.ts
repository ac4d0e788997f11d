import assert from "node:assert/strict";
import { test } from "node:test";
import { play } from "../../clients/web/src/time/playback";

/** Plays frames 0 to 8, at 4 a second, on a clock that moves by `gap(paint)` seconds at each paint. */
async function playWith(gap: (paint: number) => number, onLoad?: (index: number, stop: AbortController) => void) {
  const stop = new AbortController();
  const shown: { frame: number; now: number }[] = [];
  let paints = 0;
  let now = 0;
  const load = async (index: number) => {
    onLoad?.(index, stop);
    return index;
  };
  const clock = async () => {
    now += gap(paints++);
    return now;
  };
  const show = (frame: number) => shown.push({ frame, now });
  await play({ firstFrame: 0, fps: () => 4, lastFrame: () => 8, load, show }, stop.signal, clock);
  return { frames: shown.map(({ frame }) => frame), ended: shown.at(-1)?.now };
}

test("a quick screen shows each frame once, at real speed", async () => {
  const { frames, ended } = await playWith(() => 1 / 64);
  assert.deepEqual(frames, [0, 1, 2, 3, 4, 5, 6, 7, 8]);
  assert.equal(ended, 2 + 1 / 64);
});

test("a slow screen skips frames, but not the last", async () => {
  assert.deepEqual((await playWith(() => 0.75)).frames, [0, 3, 6, 8]);
});

test("a hidden tab does not miss the run", async () => {
  assert.deepEqual((await playWith((paint) => (paint === 2 ? 600 : 0.25))).frames, [0, 1, 5, 6, 7, 8]);
});

test("a frame that arrives after the stop is not shown", async () => {
  const stopAtThree = (index: number, stop: AbortController) => index === 3 && stop.abort();
  assert.deepEqual((await playWith(() => 0.25, stopAtThree)).frames, [0, 1, 2]);
});
