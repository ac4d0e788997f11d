/** What is behind the sliders, the plots, the table of runs and the address. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { parseAddress } from "../../clients/web/src/addresses";
import type { Material, Patch, Scene, Stats } from "../../clients/web/src/api/types";
import { sortedRows, tellingColumns } from "../../clients/web/src/job/runs";
import { chartsOf, readingsOf } from "../../clients/web/src/plots/charts";
import { History } from "../../clients/web/src/plots/history";
import { readBookmark, writeBookmark } from "../../clients/web/src/session/bookmark";
import { EditQueue } from "../../clients/web/src/touch/edit-queue";
import { knobsOf } from "../../clients/web/src/touch/knobs";

const scene: Scene = {
  domain: { size: [1, 1], origin: [0, 0] },
  time: { fps: 10 },
  gravity: [0, -9.81],
  air: { wind: [0, 0] },
  sources: { tap: { shape: { type: "mesh" }, rate: 0.004, start: 0, stop: 3 } },
  probes: { gauge: { type: "pressure" }, cup: { type: "volume" } },
};

function statsOf(frame: number, more: Partial<Stats> = {}): Stats {
  const liquid = { particles: 0, particle_volume: 0, initial: 0, emitted: frame, free: frame, absorbed: 0, drained: 0 };
  return { frame, time: frame / 10, liquid, cloths: {}, obstacles: {}, probes: {}, ...more };
}

test("a tap that has shut reads 0, and turning it opens it again", () => {
  const [open, shut] = [1, 3].map((time) => knobsOf(scene, time)[0]?.knobs[0]);
  assert.deepEqual([open?.value, open?.patch(2)], [4, { sources: { tap: { rate: 0.002 } } }]);
  assert.deepEqual([shut?.value, shut?.patch(2)], [0, { sources: { tap: { rate: 0.002, stop: null } } }]);
});

test("a slider shows the mean of warp and weft, and keeps their ratio", () => {
  const material: Material = {
    preset: "silk",
    density: 1,
    stretch: [100, 300],
    bend: 1e-5,
    permittivity: 0,
    loss_coefficient: 0,
    absorbency: 0,
  };
  const knobs = knobsOf({ ...scene, cloths: { c: { material } } } as unknown as Scene, 0).at(-1)?.knobs ?? [];
  const [stretch, bend] = ["Stretch", "Bend"].map((word) => knobs.find(({ label }) => label.startsWith(word)));
  assert.deepEqual([stretch?.value, stretch?.patch(50)], [200, { cloths: { c: { material: { stretch: [25, 75] } } } }]);
  assert.deepEqual([bend?.value, bend?.patch(2e-5)], [1e-5, { cloths: { c: { material: { bend: 2e-5 } } } }]);
});

test("edits go in order, a newer one overtakes one that waits, and a refusal stops nothing", async () => {
  const [sent, failures] = [[] as unknown[], [] as unknown[]];
  const send = async ({ value }: Patch) => {
    sent.push(value);
    if (value === 0) throw "refused";
  };
  await new Promise<void>((rest) => {
    const queue = new EditQueue(send, (error) => failures.push(error), rest);
    for (const [value, topic] of ["grasp", "drag", "drag", "release"].entries()) queue.push(topic, { value });
  });
  assert.deepEqual([sent, failures], [[0, 2, 3], ["refused"]]);
});

test("a load is the length of its force, a probe has its type's unit, and 2D is per metre", () => {
  const stats = statsOf(0, { obstacles: { wall: { force: [3, -4] } }, probes: { gauge: 981, cup: 0.02, gone: 1 } });
  const readings = readingsOf(stats, scene).filter(({ chart }) => chart !== "Liquid");
  assert.deepEqual(
    readings.map(({ label, value, unit }) => `${label} ${value} ${unit}`),
    ["wall 5 N/m", "gauge 981 Pa", "cup 20 L/m", "gone 1 "],
  );
});

test("the ledger starts before the tap's first drop, and a late probe has a gap", () => {
  const charts = chartsOf([statsOf(0), statsOf(1, { probes: { gauge: 7 } })], scene);
  assert.deepEqual(charts.get("Liquid")?.series.get("Supplied"), [0, 1000]);
  assert.deepEqual(charts.get("Pressure")?.series.get("gauge"), [null, 7]);
  assert.equal(chartsOf([statsOf(0)], { ...scene, sources: {} }).size, 0);
});

test("the recording fills the gaps of a slow viewer's history", () => {
  const history = new History();
  for (const frame of [2, 5, 5, 1]) history.append(statsOf(frame));
  history.fill([0, 1, 2, 3].map((frame) => statsOf(frame)));
  assert.equal(history.frames.map(({ frame }) => frame).join(), "0,1,2,3,5");
});

test("an endless history stays small, and covers the whole run evenly", () => {
  const history = new History();
  for (let frame = 0; frame <= 100_000; frame++) history.append(statsOf(frame));
  const frames = history.frames.map(({ frame }) => frame);
  assert.ok(frames.length <= 8000);
  assert.deepEqual([frames[0], frames.at(-1)], [0, 100_000]);
  assert.ok(frames.every((frame, at) => frame - (frames[at - 1] ?? 0) <= 32));
});

test("runs sort by value with empty cells last, and show the columns that differ", () => {
  const rows = ["0,,1,10", "1,,1,", "2,,1,9"].map((row) => row.split(","));
  const order = (descending: boolean) => sortedRows(rows, { column: 3, descending }).map(([run]) => run);
  assert.deepEqual([order(false).join(), order(true).join()], ["2,0,1", "0,2,1"]);
  assert.deepEqual(tellingColumns({ names: ["run", "error", "time", "probes.a"], rows }), [0, 3]);
});

test("a bookmark reads back, and what makes no sense in one is passed over", () => {
  const bookmark = { frame: 0, camera: [1, -2.5, 3], look: { cloth: "tension", guides: false }, loop: true } as const;
  const { steps, query } = parseAddress(
    `#/sessions/abc${writeBookmark({ ...bookmark, camera: [...bookmark.camera] })}`,
  );
  assert.deepEqual([steps, readBookmark(query)], [["sessions", "abc"], bookmark]);
  assert.equal(writeBookmark(readBookmark(new URLSearchParams("frame=-1&cloth=constructor&loop=2"))), "");
});
