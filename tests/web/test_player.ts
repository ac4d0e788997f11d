import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as turn } from "node:timers/promises";
import { FrameCache } from "../../clients/web/src/time/frame-cache";
import { Player } from "../../clients/web/src/time/player";
import { Speedometer } from "../../clients/web/src/time/speedometer";

const frameOf = (frame: number) => ({ stats: { frame } });

/** A player that has been streamed frame 5 of a run. Its clock moves by a frame at each paint. */
function playerOf(state: string, { recorded = true, steers = true } = {}) {
  const [shown, loaded, verbs] = [[] as number[], [] as number[], [] as string[]];
  const load = async (index: number) => {
    loaded.push(index);
    await turn();
    return frameOf(index);
  };
  const steer = async (verb: string) => {
    verbs.push(verb);
    return { state: verb === "resume" ? "running" : "paused", frame: 5 };
  };
  let now = 0;
  const player = new Player(
    { recorded, fps: 1, load, steer: steers ? steer : undefined },
    { show: ({ stats }) => shown.push(stats.frame), changed() {}, fail: assert.ifError },
    () => turn().then(() => now++),
  );
  player.connect({ state, frame: 5 });
  player.receive(frameOf(5));
  shown.length = 0;
  return { player, shown, loaded, verbs };
}

async function turnUntil(isSo: () => boolean): Promise<void> {
  for (let turns = 0; !isSo(); turns++) {
    assert.ok(turns < 1000, `${isSo} never held`);
    await turn();
  }
}

test("at the newest frame, pause, step and play steer the run", async () => {
  const { player, verbs } = playerOf("running");
  await player.toggle();
  await player.step(1);
  await player.toggle();
  assert.deepEqual(verbs, ["pause", "step", "resume"]);
});

test("looking back leaves the run to go on, and a replay catches up with it", async () => {
  const { player, shown, verbs } = playerOf("running");
  await player.seek(3);
  player.receive(frameOf(6));
  assert.deepEqual(shown, [3]);
  await player.toggle();
  await turnUntil(() => player.isLive);
  player.receive(frameOf(7));
  assert.deepEqual([[...new Set(shown)], verbs], [[3, 4, 5, 6, 7], []]);
});

test("of the frames sought while one loads, only the last is fetched", async () => {
  const { player, loaded, shown } = playerOf("finished");
  await Promise.all([1, 2, 3, 99].map((index) => player.seek(index)));
  assert.deepEqual(loaded, [1, 5]);
  assert.equal(shown.at(-1), 5);
});

test("a loop starts again, and does not resume a paused run", async () => {
  const { player, shown, verbs } = playerOf("paused");
  player.loops = true;
  await player.seek(4);
  await player.toggle();
  await turnUntil(() => shown.includes(1));
  player.stop();
  assert.deepEqual([shown, verbs], [[4, 4, 5, 0, 1], []]);
});

test("a viewer that may only look pauses its own picture", async () => {
  const { player, shown } = playerOf("running", { recorded: false, steers: false });
  await player.toggle();
  player.receive(frameOf(6));
  assert.deepEqual(shown, []);
  await player.toggle();
  assert.deepEqual(shown, [6]);
});

test("without a recording there is no going back", async () => {
  const { player, loaded } = playerOf("paused", { recorded: false });
  await player.step(-1);
  assert.deepEqual([player.position, loaded], [5, []]);
});

test("a run that comes back at an earlier frame shortens the timeline", () => {
  const { player } = playerOf("running");
  player.connect({ state: "running", frame: 2 });
  assert.equal(player.newest, 2);
});

test("the cache forgets the frame that was used longest ago", async () => {
  const fetched: number[] = [];
  const fetch = async (index: number) => {
    fetched.push(index);
    return { bytes: 10 };
  };
  const cache = new FrameCache(fetch, 25);
  for (const index of [0, 1, 0, 2, 0, 1]) await cache.load(index);
  assert.deepEqual(fetched, [0, 1, 2, 1]);
});

test("the speed is that of the last few seconds", () => {
  const meter = new Speedometer();
  meter.note(0, 0);
  assert.equal(meter.speed, undefined);
  for (let wall = 1; wall <= 20; wall++) meter.note(wall, wall <= 10 ? wall : 10 + (wall - 10) / 4);
  assert.equal(meter.speed, 0.25);
});
