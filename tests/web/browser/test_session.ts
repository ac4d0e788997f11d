/** A session's page: time, touch, plots and sharing. */

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";
import { paintOn } from "./rig";
import { lasting, MARKUP, TAP, TARP } from "./scenes";
import {
  browserTest,
  choose,
  copied,
  drawn,
  finished,
  noteDraws,
  press,
  savedBy,
  says,
  sessionOn,
  shows,
  until,
  WIDE,
} from "./steps";

const IN_MID_DRAG = {
  strip: { ...TAP.cloths.strip, pins: { ...TAP.cloths.strip.pins, "pointer-drag": { vertices: [6] } } },
};

async function frameOn(page: Page): Promise<number> {
  return Number(await page.locator("canvas[data-frame]").getAttribute("data-frame"));
}

async function middleOfPicture(page: Page): Promise<[number, number]> {
  const box = await page.locator("canvas[data-frame]").boundingBox();
  assert.ok(box);
  return [box.x + box.width / 2, box.y + box.height / 2];
}

browserTest("a posted scene shows water in a tarp, its plots and its name as text", async (daemon, page) => {
  await page.goto((await daemon.post(TARP)).url);
  await drawn(page, 10);
  const { water, cloth } = await paintOn(page);
  assert.ok(water.pixels > 200 && cloth.pixels > 2000, JSON.stringify({ water, cloth }));
  assert.equal(await page.locator("h1").textContent(), MARKUP);
  await shows(page, ".plots", /Free8\.00 L.*tarp · rim[1-9][\d.]* N.*Greatest strain/);
  await shows(page, ".clock", "1.00 s frame 10");

  await press(page, "Particles");
  await press(page, "Wetness");
  await shows(page, ".legends", /Speed.*Wetness|Wetness.*Speed/);
});

browserTest("a finished session plays from its start, rests, plays again, and loops", async (daemon, page) => {
  const takeDraws = await noteDraws(page);
  await page.goto((await finished(daemon, lasting(0.4))).url);
  await drawn(page, 4);
  await page.getByRole("button", { name: "Play" }).waitFor();
  assert.ok((await takeDraws()).some((frame) => frame < 4));
  await until(
    () => sleep(300).then(takeDraws),
    (draws) => draws.length === 0,
  );

  await press(page, "Loop");
  await press(page, "Play");
  const draws: number[] = [];
  const returns = () => draws.filter((frame, at) => frame < (draws[at - 1] ?? 0)).length;
  await until(
    async () => draws.push(...(await takeDraws())),
    () => returns() >= 2,
  );
});

browserTest("the timeline, the keys and the plots go to a frame, and a fork starts there", async (daemon, page) => {
  const probes = { middle: { type: "vertex", cloth: "strip", index: 6 } };
  const session = await finished(daemon, { ...lasting(1), probes });
  await page.goto(`${session.url}?frame=3`);
  await drawn(page, 3);
  await shows(page, ".plots", /Supplied(2\.[5-9]|3\.[0-4])\d L\/m.*middle · x0\.500 m/);
  for (const [key, frame] of Object.entries({ ArrowRight: 4, End: 10, ",": 9, Home: 0 })) {
    await page.keyboard.press(key);
    await drawn(page, frame);
  }
  await page.keyboard.press("L");
  await page.getByRole("button", { name: "Loop", pressed: true }).click();
  await page.locator(".u-over").first().click();
  await drawn(page, 5);
  await page.getByLabel("Timeline").fill("7");
  await drawn(page, 7);
  await shows(page, ".plots", /Supplied(6\.[5-9]|7\.[0-4])\d L\/m/);
  assert.equal(await page.locator(".playhead").first().getAttribute("style"), "left: 70%;");

  await press(page, "Fork from here");
  await shows(page, ".badge", "paused");
  const fork = await sessionOn(page);
  assert.notEqual(fork, session.links.self);
  await drawn(page, 7);
  await press(page, "Step forward");
  await drawn(page, 8);
  assert.equal((await daemon.ask(fork)).frame, 8);
  await press(page, "Play");
  await shows(page, ".badge", "finished");
});

browserTest(
  "sliders edit the run, and follow the edits of others",
  async (daemon, page) => {
    const session = await daemon.post(TAP);
    const scene = () => daemon.ask(session.links.scene);
    await page.goto(session.url);
    await shows(page, ".pace", /[\d.]+× real time/);
    await page.keyboard.press("Space");
    await shows(page, ".badge", "paused");

    await page.getByLabel("Taps: tap").fill("80");
    await page.getByLabel("Wind: Along x").press("End");
    await page.getByLabel("Gravity: Along y").fill("45");
    await page.getByLabel("Cloth · strip: Preset").selectOption("silk");
    await page.getByLabel("Cloth · strip: Weight").press("End");
    const { sources, air, gravity, cloths } = await until(scene, ({ cloths }) => cloths.strip.material.density === 5);
    assert.deepEqual(
      [sources.tap.rate, air.wind, gravity, cloths.strip.material.preset],
      [0.02, [12, 0], [0, -5], "silk"],
    );

    await daemon.ask(session.links.scene, { method: "PATCH", body: '{"gravity": [0, -1.62]}' });
    await shows(page, ".slider", "-1.62 m/s²");
  },
  { context: WIDE, webgl: false },
);

browserTest(
  "an edit's warning is shown",
  async (daemon, page) => {
    const strip = { ...TAP.cloths.strip, material: "cotton", wetness: 0.5 };
    await page.goto((await daemon.post({ ...TAP, cloths: { strip } }, "?paused=true")).url);
    await page.getByLabel("Cloth · strip: Preset").selectOption("tarp");
    await says(page, /^\/cloths\/strip\/wetness: .*absorbs nothing.*"cotton"/);
  },
  { context: WIDE, webgl: false },
);

browserTest("a frame that a job did not record is said to be so, and the others are drawn", async (daemon, page) => {
  const body = JSON.stringify({ scene: lasting(0.2), runs: [{}], record: { every: 2 } });
  const { id, sessions } = await daemon.ask("v1/jobs", { method: "POST", body });
  await until(
    () => daemon.ask(`v1/jobs/${id}`),
    ({ state }) => state === "finished",
  );
  await page.goto(`${daemon.url}#/sessions/${sessions[0]}?frame=1`);
  await shows(page, ".remark", "did not record");
  await press(page, "Step forward");
  await drawn(page, 2);
});

browserTest(
  "a finished run takes no changes and no fork at its end, and can be run again without end or drag",
  async (daemon, page) => {
    const sources = { tap: { ...TAP.sources.tap, stop: 0.1 } };
    await page.goto(`${(await finished(daemon, { ...lasting(0.2), sources, cloths: IN_MID_DRAG })).url}?frame=0`);
    await press(page, "Touch");
    await shows(page, ".slider", "10.0 L/s/m");
    await page.keyboard.press("End");
    await shows(page, ".slider", "tap0 L/s/m");
    await press(page, "Fork from here");
    await shows(page, ".toast", "Go back");
    assert.ok(await page.getByLabel("Taps: tap").isDisabled());
    await press(page, "Run again, without end");
    await shows(page, ".badge", "running");
    const { time, cloths } = await daemon.ask(`${await sessionOn(page)}/scene`);
    assert.deepEqual([time.duration, Object.keys(cloths.strip.pins)], [undefined, ["ends"]]);
  },
  { webgl: false },
);

browserTest(
  "a cloth that was left in mid-drag can be let go",
  async (daemon, page) => {
    const session = await daemon.post({ ...TAP, cloths: IN_MID_DRAG }, "?paused=true");
    await page.goto(session.url);
    await press(page, "Let go of the cloth");
    await page.getByRole("button", { name: "Let go of the cloth" }).waitFor({ state: "hidden" });
    assert.deepEqual(Object.keys((await daemon.ask(session.links.scene)).cloths.strip.pins), ["ends"]);
  },
  { context: WIDE, webgl: false },
);

browserTest("a drag lifts the running cloth, and lets go of it", async (daemon, page) => {
  const strip = { ...TAP.cloths.strip, material: { preset: "rubber", stretch: 100, max_strain: 1 } };
  const probes = { middle: { type: "vertex", cloth: "strip", index: 6 } };
  const session = await daemon.post({ ...lasting(600), sources: {}, gravity: [0, 0], cloths: { strip }, probes });
  await page.goto(session.url);
  await shows(page, ".badge", "running");
  const [x, y] = await middleOfPicture(page);
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x, y - 45, { steps: 3 });
  await until(
    () => daemon.ask(session.links.stats),
    (frames) => frames.at(-1).probes.middle[1] > 0.6,
  );
  await page.mouse.up();
  await until(
    () => daemon.ask(session.links.scene),
    ({ cloths }) => Object.keys(cloths.strip.pins).join() === "ends",
  );
  assert.doesNotMatch(page.url(), /camera/);
});

browserTest("a link brings back the frame, the camera and the look", async (daemon, page) => {
  await page.goto(`${(await finished(daemon, TARP)).url}?frame=6&liquid=particles`);
  await drawn(page, 6);
  const picture = async () => (await savedBy(page, () => choose(page, "Share", "Save picture"))).bytes;
  const before = await picture();
  await page.locator("canvas[data-frame]").press("ArrowLeft");
  await press(page, "Tension");
  await page.waitForURL(/frame=6&camera=[^&]+&liquid=particles&cloth=tension/);
  const after = await picture();
  await choose(page, "Share", "Copy link");
  const link = await copied(page, "the link");

  await page.goto("about:blank");
  await page.goto(link);
  await drawn(page, 6);
  await choose(page, "Share", "Copy link");
  assert.equal(await copied(page, "the link"), link);
  assert.equal(after.toString("latin1", 1, 4), "PNG");
  assert.ok(!after.equals(before));
  await shows(page, ".legend", "Tension");
});

/** What a browser makes of a video: its length in seconds, and whether its first and last pictures differ. */
async function playBack(page: Page, mp4: Buffer): Promise<{ seconds: number; moves: boolean }> {
  await page.goto("about:blank");
  return page.evaluate(async (base64) => {
    const video = Object.assign(document.createElement("video"), { src: `data:video/mp4;base64,${base64}` });
    const pictureAt = async (time: number) => {
      video.currentTime = time;
      await new Promise((resolve) => video.addEventListener("seeked", resolve));
      const canvas = document.createElement("canvas");
      canvas.getContext("2d")?.drawImage(video, 0, 0, canvas.width, canvas.height);
      return canvas.toDataURL();
    };
    await new Promise((resolve, reject) => Object.assign(video, { onloadeddata: resolve, onerror: reject }));
    return { seconds: video.duration, moves: (await pictureAt(0.01)) !== (await pictureAt(video.duration - 0.01)) };
  }, mp4.toString("base64"));
}

browserTest("a video lasts as long as the recording, however slowly it is drawn", async (daemon, page) => {
  await page.goto(`${(await finished(daemon, lasting(0.4))).url}?frame=2`);
  await drawn(page, 2);
  const { name, bytes } = await savedBy(page, () => choose(page, "Share", "Save video"));
  assert.equal(name, "tap.mp4");
  assert.deepEqual(await playBack(page, bytes), { seconds: 0.5, moves: true });
});

browserTest("a run without a recording is filmed until it is told to stop", async (daemon, page) => {
  await page.goto((await daemon.post(TAP)).url);
  await drawn(page);
  await choose(page, "Share", "Save video");
  await shows(page, ".filming", /[1-9]/);
  const { bytes } = await savedBy(page, () => press(page, /^Stop and save/));
  assert.ok((await playBack(page, bytes)).seconds >= 0.2);
});

browserTest(
  "the page says that the daemon is away, and carries on when it is back",
  async (daemon, page) => {
    const session = await daemon.post(lasting(600));
    await page.goto(session.url);
    await drawn(page);
    await daemon.crash();
    await says(page, "The daemon does not answer");
    const lost = await frameOn(page);
    await daemon.restart();
    await page.locator(".trouble").waitFor({ state: "detached" });
    await until(
      () => frameOn(page),
      (frame) => frame > lost + 2,
    );
    await press(page, "Pause");
    await shows(page, ".badge", "paused");
    assert.equal((await daemon.ask(session.links.self)).state, "paused");
  },
  { expected: /ERR_CONNECTION|ERR_EMPTY_RESPONSE|WebSocket connection/ },
);

browserTest(
  "a session without a duration comes back with its edits, and one with record=false is said to be gone",
  async (daemon, page) => {
    const passing = await page.context().newPage();
    await passing.goto((await daemon.post(TAP, "?paused=true&record=false")).url);
    await shows(passing, ".badge", "paused");
    const { url, links } = await daemon.post(TAP, "?paused=true");
    await page.goto(url);
    await page.getByLabel("Gravity: Along y").fill("45");
    await until(
      () => daemon.ask(links.scene),
      ({ gravity }) => gravity[1] === -5,
    );
    await daemon.crash();
    await says(page, "The daemon does not answer");
    await daemon.restart();
    await page.locator(".trouble").waitFor({ state: "detached" });
    await press(page, "Play");
    await shows(page, ".badge", "running");
    await shows(page, ".slider", "-5.00 m/s²");
    await says(passing, "This session is gone");
  },
  { expected: /ERR_CONNECTION|ERR_EMPTY_RESPONSE|WebSocket connection|404/, context: WIDE, webgl: false },
);
