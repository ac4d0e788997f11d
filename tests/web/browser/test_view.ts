/** The viewer alone, without the dashboard's pages. */

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { thumbnailFile } from "../../../clients/web/src/thumbnails";
import { brightness, mean, type Pixel } from "../studio/print";
import { Studio } from "../studio/studio";

const VIEWPORT = { width: 300, height: 200 };
const FROM_ABOVE = [0.5, 2.6, 0.501, 0.5, 0.5, 0.5];
const FROM_BELOW = [0.5, -1.5, 0.501, 0.5, 0.5, 0.5];

const box = (min: number[], max: number[]) => ({ shape: { type: "box", min, max } });
const sheet = (x: number, width: number) => ({
  shape: { type: "sheet", origin: [x, 0.5, 0.15], u: [width, 0, 0], v: [0, 0, 0.7], resolution: [13, 13] },
  pins: { rim: { at: ["border"] } },
});
const room = { domain: { size: [1, 1, 1], cell: 0.05 }, time: { fps: 10 } };
const pond = { ...room, fills: { water: box([0.3, 0.51, 0.3], [0.7, 0.61, 0.7]) }, cloths: { tarp: sheet(0.15, 0.7) } };
/** A pool, away from the origin. The domain is 1 / 1.1 of the picture's height. */
const flat = {
  domain: { size: [1, 1], origin: [5, -3], cell: 0.05 },
  time: { fps: 10 },
  fills: { pool: box([5, -3], [6, -2.7]) },
};

const isBlue = ({ red, blue }: Pixel) => blue > red + 70;
const isOrange = ({ red, blue }: Pixel) => red > blue + 50;
const isGreen = ({ red, green, blue }: Pixel) => green > red + 30 && green > blue + 10;
const isRed = ({ red, green }: Pixel) => red > green + 30;
const isPurple = ({ red, green, blue }: Pixel) => red > green + 20 && blue > green + 20;
const isGrey = ({ red, blue }: Pixel) => red > 80 && Math.abs(blue - red) < 40;

let studio: Studio;
before(async () => {
  studio = await Studio.start({ viewport: VIEWPORT, colorScheme: "dark", hasTouch: true });
});
after(() => studio.stop());

const open = async <Scene extends typeof room>(scene: Scene, seconds = 0) =>
  studio.open(await studio.run(scene, seconds));
const found = async (matches: (pixel: Pixel) => boolean) => (await studio.print()).where(matches);
const legends = () => studio.page.evaluate(() => easel.viewer.legends());
const pose = () => studio.page.evaluate(() => easel.viewer.pose);
const edit = (change: object) =>
  studio.page.evaluate((change) => easel.viewer.setScene({ ...easel.hello.scene, ...change }, {}), change);

function assertNear(value: number, wanted: number, tolerance: number): void {
  assert.ok(Math.abs(value - wanted) <= tolerance, `${value} is not ${wanted}`);
}

test("a pond on a tarp", async (pondTest) => {
  await open(pond, 0.1);

  await pondTest.test("is one surface, through which the weave shows", async () => {
    await studio.setPose(FROM_ABOVE);
    const middle = (await studio.print()).around(0.5, 0.5, 0.08);
    assert.ok(middle.every(isBlue));
    const usual = mean(middle, brightness);
    const onLines = middle.filter((pixel) => brightness(pixel) < 0.97 * usual);
    assert.ok(onLines.length > 0.1 * middle.length, `${onLines.length} of ${middle.length}`);
  });

  for (const liquid of ["surface", "particles"] as const) {
    await pondTest.test(`as ${liquid}, does not show through to the tarp's lit underside`, async () => {
      await studio.setLook({ liquid });
      await studio.setPose(FROM_BELOW);
      const print = await studio.print();
      assert.equal(print.where(isBlue).length, 0);
      assert.ok(print.around(0.5, 0.5, 0.15).every(isOrange));
    });
  }

  await pondTest.test("has a legend for each quantity that is shown by colour", async () => {
    // The top of the tension's scale is as orange as plain cloth. Its lower half is purple, as the slack corners are.
    assert.deepEqual(await found(isPurple), []);
    await studio.setLook({ liquid: "particles", cloth: "tension" });
    const slack = await found(isPurple);
    assert.ok(slack.length > 500, `${slack.length} pixels`);
    const [speed, tension] = await legends();
    assert.deepEqual([speed.unit, tension.unit], ["m/s", "N/m"]);
    assert.ok(speed.high >= 0.5 && tension.high > 10, `${speed.high}, ${tension.high}`);
    await studio.setLook({ liquid: "surface", cloth: "plain" });
    assert.deepEqual(await legends(), []);
  });
});

test("lone drops show, and water shows through a mesh that may hold it", async () => {
  const rain = { ...box([0.2, 0.6, 0.2], [0.8, 0.7, 0.8]), rate: 0.002, velocity: [0, -1, 0] };
  const vertices = [0, 1, 2, 3].map((corner) => [corner % 2, 0.8, Math.floor(corner / 2)]);
  const triangles = [0, 1].map((first) => [first, first + 1, first + 2]);
  await open({ ...room, sources: { rain }, obstacles: { lid: { shape: { type: "mesh", vertices, triangles } } } }, 0.2);
  await studio.setLook({ guides: false });
  await studio.setPose(FROM_ABOVE);
  const drops = await found(({ red, green }) => green > red + 30);
  assert.ok(drops.length > 50 && drops.length < 1000, `${drops.length} pixels`); // there are 25 drops
  await studio.setPose([0.5, 6, 0.501, 0.5, 0.5, 0.5]);
  assert.deepEqual(await found((pixel) => brightness(pixel) < 15), [], "a drop of one pixel is not black");
});

test("a round jet has a nozzle behind it, while guides are on", async () => {
  const jet = { shape: { type: "sphere", center: [0.5, 0.5, 0.5], radius: 0.05 }, rate: 0.001, velocity: [1, 0, 0] };
  await open({ ...room, sources: { jet } });
  await studio.setPose(FROM_ABOVE);
  const metal = await found(isGrey);
  assert.ok(metal.length > 100, `${metal.length} pixels`);
  assert.ok(mean(metal, ({ x }) => x) < 0.48, "it lies upstream");
  await studio.setLook({ guides: false });
  assert.deepEqual(await found(isGrey), []);
});

test("cloth is darker where it is wet, can be coloured by its wetness, and shades the ground", async () => {
  const towel = (x: number, wetness: number) => ({ ...sheet(x, 0.35), material: "towel", wetness });
  await open({ ...room, cloths: { dry: towel(0.1, 0), wet: towel(0.55, 1) }, view: { colors: { cloth: "#b08060" } } });
  await studio.setPose(FROM_ABOVE);
  const plain = await studio.print();
  const [dry, wet] = [0.37, 0.63].map((x) => mean(plain.around(x, 0.5), brightness));
  assert.ok(wet < 0.7 * dry, `${wet} against ${dry}`);
  // The sun is on the left and in front, so the shadow falls on the right and behind.
  const [lit, shaded] = [0.3, 0.7].map((x) => mean(plain.around(x, 0.87), brightness));
  assert.ok(shaded < 0.8 * lit, `${shaded} against ${lit}`);

  await studio.setLook({ cloth: "wetness" });
  const coloured = await studio.print();
  const blueness = [0.37, 0.63].map((x) => mean(coloured.around(x, 0.5), ({ red, blue }) => blue - red));
  assert.ok(blueness[0] < 0 && blueness[1] > 50, String(blueness));
  assert.equal((await legends())[0].title, "Wetness");
});

test("cloth is lit alike whichever side faces the sun, and shows under water", async () => {
  const hanging = (x: number, width: number) => ({
    shape: { type: "sheet", origin: [x, 0.1, 0.8], u: [width, 0, 0], v: [0, 0.8, 0], resolution: [5, 9] },
  });
  const cloths = { front: hanging(0.1, 0.35), back: hanging(0.9, -0.35) };
  await open({ ...room, cloths, fills: { pool: box([0, 0, 0], [1, 0.5, 1]) }, view: { colors: { cloth: "#f08a3c" } } });
  await studio.setPose([0.5, 0.5, 3, 0.5, 0.5, 0.5]);
  const print = await studio.print();
  const redAt = (x: number, y: number) => mean(print.around(x, y), ({ red }) => red);
  assertNear(redAt(0.37, 0.7), redAt(0.63, 0.7), 8);
  assert.ok(redAt(0.37, 0.3) > redAt(0.5, 0.12) + 60, `${redAt(0.37, 0.3)} against ${redAt(0.5, 0.12)}`);
});

test("the guides are the pins, the domain, and a sink where its mesh is placed", async () => {
  const vertices = [0, 1, 2, 3].map((corner) => [1, 2, 3].map((axis) => Number(corner === axis)));
  const triangles = [0, 1, 2, 3].map((first) => [first, (first + 1) % 4, (first + 2) % 4]);
  const shape = { type: "mesh", vertices, triangles, scale: 0.2, rotation: [0, 180, 0], offset: [0.9, 0.5, 0.9] };
  const colors = { cloth: "#2040c0", background: "#000000" };
  const tarp = { ...sheet(0.1, 0.35), pins: { peg: { vertices: [0] } } };
  await open({ ...room, cloths: { tarp }, sinks: { drain: { shape } }, view: { colors } });
  await studio.setPose(FROM_BELOW); // which leaves out the ground
  const isWhite = ({ red, green }: Pixel) => red > 90 && green > 0.9 * red;
  const isOutside = (pixel: Pixel) => pixel.x < 0.24 && brightness(pixel) > 10;
  const print = await studio.print();
  const middleOf = (matches: (pixel: Pixel) => boolean) => mean(print.where(matches), ({ x }) => x);
  assertNear(middleOf(isWhite), 0.27, 0.03);
  assertNear(middleOf(isRed), 0.7, 0.03);
  assert.ok(print.where(isOutside).length > 20, "the domain's near edges");
  await studio.setLook({ guides: false });
  assert.deepEqual(await found((pixel) => isWhite(pixel) || isRed(pixel) || isOutside(pixel)), []);
});

test("in 2D, a film of liquid on a wall shows", async () => {
  const drip = { ...box([5.2, -3], [5.8, -2.999]), rate: 0.04 };
  await open({ ...flat, fills: {}, sources: { drip } }, 0.1);
  await studio.setLook({ guides: false });
  const film = await found(({ red, blue }) => blue > red + 40);
  assert.ok(film.length > 60, `${film.length} pixels`);
});

test("particles have the colour that the legend gives their speed", async () => {
  const slab = (x: number, speed: number) => ({ ...box([x, -2.7], [x + 0.3, -2.3]), velocity: [0, speed] });
  await open({ ...flat, fills: { still: slab(5.1, 0), fast: slab(5.6, 2) } });
  await studio.setLook({ liquid: "particles" });
  const print = await studio.print();
  const [{ high, colors }] = await legends();
  assert.equal(high, 2);
  for (const [x, color] of [
    [0.35, colors[0]],
    [0.65, colors[colors.length - 1]],
  ] as const) {
    const brightest = Math.max(...print.around(x, 0.5).map(({ green }) => green));
    assertNear(brightest, Number.parseInt(color.slice(3, 5), 16), 8);
  }
});

test("a tank shows the liquid in it, and in 2D is an outline", async () => {
  const tank = box([0.2, 0.2, 0.2], [0.8, 0.8, 0.8]);
  const fills = { water: box([0.3, 0.3, 0.3], [0.7, 0.5, 0.7]) };
  await open({ ...room, fills, obstacles: { tank: { ...tank, solid: false } } });
  await studio.setPose(FROM_ABOVE);
  assert.ok((await studio.print()).around(0.5, 0.5, 0.05).every(({ red, blue }) => blue > red + 40));

  const ring = { shape: { type: "sphere", center: [5.5, -2.5], radius: 0.15 }, solid: false };
  await open({ ...flat, obstacles: { ring } });
  await studio.setLook({ guides: false });
  const radii = (await found(isGrey)).map(({ x, y }) => 1.1 * Math.hypot(1.5 * (x - 0.5), y - 0.5));
  assert.ok(radii.length > 50, `${radii.length} pixels`);
  for (const radius of radii) assertNear(radius, 0.15, 0.02);
});

test("a 2D scene", async (flatTest) => {
  const lift = { ...box([5.4, -2.5], [5.9, -2.3]), motion: [{ time: 0.5, offset: [0, 0.2] }] };
  await open({ ...flat, obstacles: { lift } }, 0.5);
  const inPicture = (height: number) => 0.5 + (height - 0.5) / 1.1;

  await flatTest.test("has its liquid's area, and an obstacle where that has moved to", async () => {
    const print = await studio.print();
    assertNear(print.where(isBlue).length / (VIEWPORT.height / 1.1) ** 2, 0.3, 0.02);
    assertNear(
      mean(print.where(isGrey), ({ y }) => y),
      inPicture(0.8),
      0.02,
    );
  });

  await flatTest.test("shows the sources and sinks of an edit, while guides are on", async () => {
    const tap = { ...box([5.1, -2.6], [5.2, -2.5]), rate: 1, motion: [{ time: 1, offset: [0, 0.4] }] };
    await edit({ sources: { tap }, sinks: { drain: box([5.1, -2.2], [5.2, -2.1]) } });
    const print = await studio.print();
    assertNear(
      mean(print.where(isGreen), ({ y }) => y),
      inPicture(0.65),
      0.02,
    );
    assertNear(
      mean(print.where(isRed), ({ y }) => y),
      inPicture(0.85),
      0.02,
    );
    await studio.setLook({ guides: false });
    assert.deepEqual(await found((pixel) => isGreen(pixel) || isRed(pixel)), []);
  });

  await flatTest.test("is panned by a drag, and zoomed by a pinch", async () => {
    await drag("left", [0, VIEWPORT.height / 2]);
    const [x, y, zoom] = await pose();
    assert.deepEqual([x, zoom], [5.5, 1]);
    assertNear(y, -2.5 + 1.1 / 2, 0.01);
    await swipe([130, 170], [110, 190]);
    await studio.page.waitForFunction(() => easel.viewer.pose[2] > 1.5);
    await studio.page.evaluate(() => easel.viewer.resetCamera());
  });

  await flatTest.test("follows light and dark, unless it has colours of its own", async () => {
    const margin = async () => mean((await studio.print()).around(0.05, 0.5), brightness);
    assert.ok((await margin()) < 40);
    await studio.prefer("light");
    assert.ok((await margin()) > 220);
    await edit({ view: { colors: { liquid: "#e07020", background: "#000000" } } });
    assert.equal(await margin(), 0);
    assertNear(
      mean(await found(isOrange), ({ y }) => y),
      inPicture(0.15),
      0.02,
    );
    await studio.prefer("dark");
  });
});

async function drag(button: "left" | "right", [right, down]: number[]): Promise<void> {
  const { mouse } = studio.page;
  await mouse.move(20, 20);
  await mouse.down({ button });
  await mouse.move(20 + right, 20 + down);
  await mouse.up({ button });
}

/** Fingers start at `from` and end at `to`: pixels from the left, half-way down. */
async function swipe(from: number[], to: number[]): Promise<void> {
  const input = await studio.page.context().newCDPSession(studio.page);
  const steps = [
    ["touchStart", from],
    ["touchMove", to],
    ["touchEnd", []],
  ] as const;
  for (const [type, places] of steps) {
    await input.send("Input.dispatchTouchEvent", { type, touchPoints: places.map((x, id) => ({ x, y: 100, id })) });
  }
}

/** Which of the camera's direction, distance and target a gesture changes. */
async function movesOf(gesture: () => Promise<void>): Promise<string[]> {
  await studio.setPose([0.5, 0.5, 3.5, 0.5, 0.5, 0.5]);
  await gesture();
  await studio.page.waitForFunction(() => easel.viewer.pose.join() !== "0.5,0.5,3.5,0.5,0.5,0.5");
  const [x, y, z, ...target] = await pose();
  const arm = [x - target[0], y - target[1], z - target[2]];
  const changes = { orbit: arm[0], zoom: Math.hypot(...arm) - 3, pan: target[0] - 0.5 };
  return Object.entries(changes).flatMap(([name, change]) => (Math.abs(change) > 0.05 ? [name] : []));
}

test("the mouse, fingers and keys each orbit, pan and zoom", async () => {
  await open(room);
  const { mouse, keyboard } = studio.page;
  await studio.page.locator("canvas").focus();
  const gestures = {
    orbit: [() => drag("left", [20, 0]), () => swipe([100], [130]), () => keyboard.press("ArrowLeft")],
    pan: [() => drag("right", [20, 0]), () => swipe([100, 200], [130, 230]), () => keyboard.press("Shift+ArrowLeft")],
    zoom: [() => mouse.wheel(0, -300), () => swipe([130, 170], [125, 175]), () => keyboard.press("+")],
  };
  for (const [move, ways] of Object.entries(gestures)) {
    for (const way of ways) assert.deepEqual(await movesOf(way), [move], String(way));
  }
});

test("the usual camera sees the whole domain, on a narrow canvas too", async () => {
  await open({ ...room, obstacles: { block: box([0, 0, 0], [1, 1, 1]) }, view: { colors: { background: "#000000" } } });
  for (const viewport of [{ width: 100, height: 200 }, VIEWPORT]) {
    await studio.page.setViewportSize(viewport);
    const reach = Math.max(...(await found(isGrey)).flatMap(({ x, y }) => [Math.abs(x - 0.5), Math.abs(y - 0.5)]));
    assertNear(reach, 0.37, 0.11);
  }
});

test("the daemon serves the thumbnails as pictures", async () => {
  const served = await studio.page.evaluate(
    async (url) => {
      const blob = await (await fetch(url)).blob();
      const { width, height } = await createImageBitmap(blob);
      return [blob.type, width / height];
    },
    thumbnailFile("tarp", "dark"),
  );
  assert.deepEqual(served, ["image/webp", 8 / 5]);
});

test("it draws once for many changes, and not at all for none", async () => {
  await open(flat);
  const draws = await studio.page.evaluate(async () => {
    await easel.drawnAfter(() => easel.viewer.resetCamera());
    let count = 0;
    easel.viewer.addEventListener("drawn", () => count++);
    await easel.drawnAfter(() => [1, 2, 3].map(() => easel.viewer.resetCamera()));
    for (let paint = 0; paint < 20; paint++) await new Promise(requestAnimationFrame);
    return count;
  });
  assert.equal(draws, 1);
});

test("on a slow GPU it falls back to particles and says so, unless the surface is insisted on", async () => {
  await open(flat);
  const outcomes = await studio.page.evaluate(async () => {
    const { viewer } = easel;
    let [clock, told] = [0, 0];
    performance.now = () => (clock += 1000); // by which every draw takes a second
    viewer.addEventListener("slow", () => told++);
    const outcomeOf = async (insist: boolean) => {
      viewer.setLook({ liquid: "surface" }, { insist });
      for (let draw = 0; draw < 8; draw++) await easel.drawnAfter(() => viewer.resetCamera());
      return `${viewer.look.liquid}, told ${told}`;
    };
    return [await outcomeOf(true), await outcomeOf(false)];
  });
  assert.deepEqual(outcomes, ["surface, told 0", "particles, told 1"]);
});
